"""Look up a word or tag a short text in one request. Nothing is stored."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

from api.access import needs
from api.context import AtOnce
from sensemill.records import ID_COLUMNS
from sensemill.runs import Request

# A first request may download resources, or spend BabelNet's budget, as a submission may.
router = APIRouter(tags=["answers"], dependencies=[needs("submit")])


class AskedAtOnce(BaseModel):
    """A resource is a catalogue name, or a name or id here."""

    model_config = ConfigDict(extra="forbid")

    lang: str = ""
    lexicon: list[str] = []
    vectors: list[str] = []
    corpus: list[str] = []
    ids: bool = Field(False, description="Add each sense's key, NLTK name, ILI and synonyms")

    def request(self, **options: Any) -> Request:
        roles = {"lexicon": self.lexicon, "vectors": self.vectors, "corpus": self.corpus}
        return Request(lang=self.lang, options={"ids": self.ids, **options}, **roles)  # type: ignore[arg-type]


class AskedWord(AskedAtOnce):
    word: str
    pos: str = ""
    all_senses: bool = False


class AskedText(AskedAtOnce):
    text: str


class AnswerRows(BaseModel):
    rows: list[dict[str, Any]]


@router.get("/lookup", response_model=AnswerRows)
def look_up(answers: AtOnce, asked: Annotated[AskedWord, Query()]) -> JSONResponse:
    """The rows that `mfs` gives for one word."""
    return _reply(answers.look_up(asked.request(all_senses=asked.all_senses), asked.word, asked.pos), asked)


@router.post("/tag", response_model=AnswerRows)
def tag(answers: AtOnce, asked: AskedText) -> JSONResponse:
    """The rows that `tag` gives for a short text."""
    return _reply(answers.tag(asked.request(), asked.text), asked)


def _reply(rows: Sequence[Any], asked: AskedAtOnce) -> JSONResponse:
    shown = slice(None if asked.ids else -len(ID_COLUMNS))
    return JSONResponse({"rows": [dict(zip(row._fields[shown], row, strict=False)) for row in rows]})
