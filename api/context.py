"""What routes ask FastAPI for."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request

from workers.review import desk
from workers.service.answers import Answers
from workers.service.service import Service

LARGEST = 2**31 - 1


async def _service(request: Request) -> Service:
    return request.app.state.service


async def _desk(request: Request) -> desk.Desk:
    return request.app.state.desk


async def _answers(request: Request) -> Answers:
    return request.app.state.answers


AtOnce = Annotated[Answers, Depends(_answers)]
Runs = Annotated[Service, Depends(_service)]
Desk = Annotated[desk.Desk, Depends(_desk)]
RunId = Annotated[int, Path(ge=1, le=LARGEST)]
Position = Annotated[int, Path(ge=0, le=LARGEST - 1)]
Start = Annotated[int, Query(ge=0, le=LARGEST - 100_000)]
