"""Give, undo, compare, import and export verdicts."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, HTTPException, Path, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from api.access import Caller, Reviewer, needs
from api.context import LARGEST, Desk, Start
from api.gate import body_up_to
from api.runs import Key, download
from api.submissions import FileSubmission, Submission, content_of
from sensemill import limits
from sensemill.files.writing import FORMATS
from sensemill.language.codes import read_language
from sensemill.runs import Run

router = APIRouter(prefix="/verdicts", tags=["verdicts"], dependencies=[needs("read")])

Name = Annotated[str, Query(pattern=r"^[\w-]{0,100}$")]
_SENSE_FILES = {
    "wn-lmf": ("application/xml", "xml"),
    "saldo": ("text/plain; charset=utf-8", "txt"),
    "table": (FORMATS["tsv"].media_type, "tsv"),
}


class NewVerdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    run: int = Field(ge=1, le=LARGEST)
    job: int = Field(ge=0, le=LARGEST)
    row: int = Field(0, ge=0, description="Which of the job's rows, from 0")
    answer: str = Field(
        description="A sense id, unlisted or unclear; for a finding accepted, rejected or unclear"
    )
    reviewer: str = Field("", description="Another name than the token's, which only an admin may give")
    gloss: str = ""
    descriptor: str | None = Field(None, description="A new sense's hypernym or primary descriptor")
    pos: str = ""
    headword: str = ""


class NewSample(Submission):
    words: list[str]
    size: int = Field(50, description="Uses of each word")
    seed: int = 1


class LabelFile(FileSubmission):
    reviewer: str = ""
    preview: bool = Field(False, description="Store nothing, and only say what would happen")
    confirmed: bool = Field(False, description="Go on though verdicts are replaced or lines rejected")
    score: bool = Field(False, description="Also start a run that scores the uses")


def signed(caller: Caller, reviewer: str) -> str:
    if reviewer not in ("", caller.name) and not caller.can("admin"):
        raise HTTPException(403, "only an admin may give verdicts under another name than the token's")
    return reviewer or caller.name


@router.post("")
def judge(desk: Desk, caller: Reviewer, body: NewVerdict) -> dict[str, Any]:
    """Judge one result. The verdict is about the word, prototype, use or finding, and outlives the run."""
    fields: dict[str, Any] = body.model_dump(exclude={"run"}) | {"reviewer": signed(caller, body.reviewer)}
    return desk.judge(body.run, **fields)._asdict()


@router.delete("/{verdict_id}")
def undo(
    desk: Desk, caller: Reviewer, verdict_id: Annotated[int, Path(ge=1, le=LARGEST)], reviewer: str = ""
) -> dict[str, Any]:
    """Take a verdict back. The reviewer's earlier one on that subject stands again."""
    return desk.undo(verdict_id, reviewer=signed(caller, reviewer))._asdict()


@router.get("", response_class=StreamingResponse)
def export(
    desk: Desk,
    format: Literal["tsv", "csv", "jsonl", "parquet", "xlsx"] = "tsv",
    kind: Literal["", "usual", "link", "use", "finding"] = "",
    language: str = "",
) -> StreamingResponse:
    """The verdicts that stand, as a file."""
    chunks = desk.export(format, kind=kind, language=read_language(language))
    return download(chunks, FORMATS[format].media_type, f"verdicts.{format}")


@router.get("/agreement")
def agreement(desk: Desk) -> list[dict[str, Any]]:
    """How far each two reviewers agree."""
    return [pair._asdict() for pair in desk.agreement()]


@router.get("/conflicts")
def conflicts(
    desk: Desk, start: Start = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> list[dict[str, Any]]:
    """The verdicts on up to `limit` subjects on which no answer has the most votes."""
    return [verdict._asdict() for verdict in desk.conflicts(start, limit)]


@router.get("/senses", response_class=Response)
def new_senses(
    desk: Desk,
    format: Literal["wn-lmf", "saldo", "table"] = "wn-lmf",
    language: str = "",
    naming: Name = "",
    extends: str = "",
) -> Response:
    """Accepted new senses. `extends` names the wordnet, as in oewn:2024, if it is not the one judged in."""
    content = desk.new_senses(format, language=read_language(language), naming=naming, extends=extends)
    media_type, extension = _SENSE_FILES[format]
    return download(iter([content]), media_type, f"new-senses.{extension}")


@router.post("/samples", status_code=202, dependencies=[needs("submit")])
def sample(desk: Desk, body: NewSample, key: Key = "") -> Run:
    """Start a score run on a random sample of each word's uses, to be judged blind."""
    return desk.sample(body.request(), body.words, body.size, body.seed, key=key)


@router.post("/labels", dependencies=[needs("submit"), body_up_to(limits.TABLE_BYTES)])
def import_labels(
    desk: Desk,
    caller: Reviewer,
    form: Annotated[LabelFile, Form(media_type="multipart/form-data")],
    key: Key = "",
) -> dict[str, Any]:
    """Store a table of word, text and senses as verdicts. With a model, also start a run that scores it."""
    file = content_of(form.file)
    choices = form.model_dump(include={"preview", "confirmed", "score"})
    done = desk.import_labels(form.request(), *file, reviewer=signed(caller, form.reviewer), key=key, **choices)
    return done._asdict() | {"changes": [change._asdict() for change in done.changes]}


@router.delete("/labels/{batch}")
def undo_import(desk: Desk, caller: Reviewer, batch: str, reviewer: str = "") -> dict[str, int]:
    """Take an import back. The verdicts that it replaced stand again."""
    return {"removed": desk.undo_import(batch, reviewer=signed(caller, reviewer))}
