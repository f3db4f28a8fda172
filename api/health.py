"""For whatever watches the server."""

from fastapi import APIRouter, Depends, Response

from api.access import public
from api.context import Runs
from sensemill import __version__
from workers.service import checks

router = APIRouter(tags=["operations"], dependencies=[Depends(public)])


@router.get("/health")
async def health() -> dict[str, str]:
    """Whether the process answers."""
    return {"status": "ok", "version": __version__}


@router.get("/ready", responses={503: {"description": "The database or the disk cannot be used"}})
def ready(service: Runs, response: Response) -> dict[str, bool]:
    """Whether a submission would be accepted, which it is without Redis too. `sensemill doctor` says more."""
    backend = service.backend
    found = [checks.database(backend.database), checks.home(backend.settings)]
    if not all(check.ok for check in found):
        response.status_code = 503
    return {check.part: check.ok for check in found}
