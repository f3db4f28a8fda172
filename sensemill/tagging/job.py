"""The job `tag`: its options, its row and its functions in the library."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sensemill.calls import keywords_of, stream
from sensemill.errors import InputError
from sensemill.evidence.options import JudgedUse, ids_option, judged_option, listed_option
from sensemill.kinds import AnswerBatch, JobKind, Review
from sensemill.options import Options
from sensemill.records import Sentence

if TYPE_CHECKING:
    from sensemill.inputs.choice import Choice
    from sensemill.inputs.opened import Chosen, Inputs

Texts = str | Path | Iterable[str | Path]


@dataclass(frozen=True, kw_only=True)
class TagOptions(Options):
    listed: Mapping[str, Sequence[str]] = listed_option()
    judged: Sequence[JudgedUse] = judged_option()
    ids: bool = ids_option()


class TaggedWord(NamedTuple):
    """A content word or multiword, with its likeliest listed `sense` or the reason (`status`) why it has none.

    `sentence` counts from 1 in the `document`, and `start` and `end` count its characters from 0.
    `probability` is that of the reading and the sense together, and `unlisted` that of no listed sense.
    """

    document: str
    sentence: int | None
    start: int | None
    end: int | None
    word: str
    lemma: str = ""
    pos: str = ""
    status: str = "ok"
    sense: str = ""
    probability: float | None = None
    unlisted: float | None = None
    gloss: str = ""
    language: str = ""
    sense_key: str = ""
    synset_name: str = ""
    ili: str = ""
    synonyms: str = ""
    english_synonyms: str = ""


def _choose(choice: "Choice", options: TagOptions) -> "Chosen":
    if not choice.wants_encoder:
        raise InputError("tag needs an encoder")
    return choice.in_context()


def _open(inputs: "Inputs", options: TagOptions) -> AnswerBatch:
    from sensemill.tagging.tagger import Tagger

    return Tagger.of(inputs, options).tag


TAG = JobKind(
    name="tag",
    title="Tagged text",
    summary="Give each content word of running text its sense.",
    question="Which sense does each word of a text have?",
    reads="text",
    roles=("lexicon", "vectors", "corpus", "encoder"),
    options=TagOptions,
    choose=_choose,
    open=_open,
    batch_size=500,
    row=TaggedWord,
    table="tagged_words",
    terminal="sentence word+lemma pos sense+status probability unlisted gloss "
    "synset_name+synonyms+english_synonyms",
    review=Review(verdict="use", item="word", by_weight="Likeliest unlisted first"),
)


@keywords_of(TAG)
def tag(texts: Texts, **keywords: Any) -> list[TaggedWord]:
    """The sense of each content word. A string is a text, and a `Path` a file or folder of texts.

    >>> [word.gloss for word in tag("We sat on the bank of the river.") if word.word == "bank"]
    ['sloping land (especially the slope beside a body of water)']

    A string's `document` is its number, from 1. With a `corpus`, senses are taken to be as common as they are
    there.
    """
    return list(tag_lazily(texts, **keywords))


@keywords_of(TAG)
def tag_lazily(texts: Texts, **keywords: Any) -> Iterator[TaggedWord]:
    """As `tag`, but reading the texts and giving the rows a batch at a time."""
    return stream(TAG, _sentences([texts] if isinstance(texts, str | Path) else texts, keywords), keywords)


def _sentences(texts: Iterable[str | Path], keywords: Mapping[str, Any]) -> Iterator[Sentence]:
    from sensemill.text.documents import sentences_in, sentences_of

    for number, text in enumerate(texts, 1):
        if isinstance(text, Path):
            yield from sentences_in(text, str(text), keywords.get("encoding", ""))
        elif isinstance(text, str):
            yield from sentences_of(text, str(number))
        else:
            raise InputError(f"text {number} must be a string or a Path, not {type(text).__name__}")
