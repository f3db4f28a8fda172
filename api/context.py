"""What routes ask FastAPI for."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request

from workers.service import Service

_LARGEST = 2**31 - 1


async def _service(request: Request) -> Service:
    return request.app.state.service


Runs = Annotated[Service, Depends(_service)]
RunId = Annotated[int, Path(ge=1, le=_LARGEST)]
Position = Annotated[int, Path(ge=0, le=_LARGEST - 1)]
Start = Annotated[int, Query(ge=0, le=_LARGEST - 100_000)]
