"""For whatever watches the server."""

from fastapi import APIRouter, Depends

from api.access import public
from sensemill import __version__

router = APIRouter(tags=["operations"])


@router.get("/health", dependencies=[Depends(public)])
async def health() -> dict[str, str]:
    """Whether the process answers."""
    return {"status": "ok", "version": __version__}
