"""The bodies of submissions."""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import Annotated, Any, NotRequired, TypeVar

from fastapi import UploadFile
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Json
from typing_extensions import TypedDict

from sensemill import limits
from sensemill.errors import InputError, LimitError
from sensemill.files.readers import checked_use, checked_word
from sensemill.jobs import JOBS
from sensemill.records import Use, Word
from sensemill.runs import InputFile, Request
from workers.service import intake

Item = TypeVar("Item")
Checked = TypeVar("Checked")

# The schema describes each job's options. The job itself checks them, as it does for every other way in.
_ALL_OPTIONS = reduce(operator.or_, [kind.options for kind in JOBS.values()])
KindName = Annotated[str, Field(json_schema_extra={"enum": list(JOBS)})]
JobOptions = Annotated[
    dict[str, Any], BeforeValidator(lambda given: given, json_schema_input_type=_ALL_OPTIONS)
]


class WordFields(TypedDict):
    word: str
    pos: NotRequired[str | None]
    language: NotRequired[str | None]


class UseFields(WordFields):
    text: str
    start: NotRequired[int | None]
    end: NotRequired[int | None]


class Submission(BaseModel):
    """A resource is a catalogue name, a name or id here, or an upload. `de=NAME` serves one language."""

    model_config = ConfigDict(extra="forbid")

    kind: KindName = Request.kind
    lang: str = Field("", description="The language of words that name none")
    lexicon: list[str] = []
    vectors: list[str] = []
    model: list[str] = []
    corpus: list[str] = []
    encoder: list[str] = []
    against: list[str] = Field([], description="The second corpus of a comparison")
    files: list[str] = Field([], description="Uploads to read, for a job that reads text")
    options: JobOptions = Field({}, description="The options of the job that `kind` names")
    title: str = Field("", max_length=500)
    encoding: str = Field("", description="That of the files that are not UTF-8; it is guessed if empty")

    def request(self) -> Request:
        return Request(**{name: getattr(self, name) for name in Submission.model_fields})


class JsonSubmission(Submission):
    # An error for each of millions of bad items would fill the memory.
    words: list[str | WordFields] | None = Field(None, fail_fast=True)
    uses: list[UseFields] | None = Field(None, fail_fast=True)
    texts: list[str] | None = Field(None, fail_fast=True, description="Running texts, each a document")

    def jobs(self) -> intake.Intake | None:
        if sum(items is not None for items in (self.words, self.uses, self.texts)) > 1:
            raise InputError("give only one of words, uses and texts")
        if self.texts is not None:
            return intake.of_texts(self.texts)
        if self.uses is not None:
            return intake.of_uses(_each("uses", self.uses, _use))
        return None if self.words is None else intake.of_words(_each("words", self.words, _word))


class FileSubmission(Submission):
    file: UploadFile
    options: Json[dict[str, Any]] = Field({}, description="As in a JSON submission, written as JSON")


def content_of(file: UploadFile) -> InputFile:
    if (file.size or 0) > limits.TABLE_BYTES:
        raise LimitError(f"larger than the limit of {limits.TABLE_BYTES >> 20:,} MiB", file.filename)
    return InputFile(file.file.read(), file.filename or "the file")


def _each(field: str, items: Iterable[Item], check: Callable[[Item], Checked]) -> Iterator[Checked]:
    for number, item in enumerate(items):
        try:
            yield check(item)
        except InputError as error:
            raise type(error)(f"{field}.{number}: {error}") from None


def _word(item: str | WordFields) -> Word:
    if isinstance(item, str):
        return checked_word(item)
    return checked_word(item["word"], item.get("pos") or "", item.get("language") or "")


def _use(item: UseFields) -> Use:
    return checked_use(_word(item), item["text"], item.get("start"), item.get("end"))
