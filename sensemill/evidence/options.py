"""The options that choose and correct the evidence, whichever job weighs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from sensemill.errors import InputError
from sensemill.options import Method, Options, method_option, option

FALSE_SENSE = ""

Example = Sequence[Any]  # [text, start, end]
RhoTarget = Literal["prior", "link"]


class Correction(TypedDict):
    """A person's word that a prototype belongs to `sense`, or to none if that is empty.

    `prototype` holds for the model whose id is `model`. In any other model, `examples` find the prototype,
    unless it has grown far beyond the `prior` that it had.
    """

    word: str
    sense: str
    model: NotRequired[str]
    prototype: NotRequired[int]
    prior: NotRequired[float]
    examples: NotRequired[Sequence[Example]]


class JudgedUse(TypedDict):
    """A person's word that a use has `sense`, or none if that is empty. Several senses have spaces between."""

    word: str
    sense: str
    text: str
    start: NotRequired[int | None]
    end: NotRequired[int | None]


@dataclass(frozen=True, kw_only=True)
class MethodOptions(Options):
    """What every job that can use a model takes."""

    method: Method = method_option()
    corrections: Sequence[Correction] = option(
        (),
        "The senses of some prototypes. Of two for one prototype, the later holds.",
        flags=(),
        verdicts="link",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for correction in self.corrections:
            check_examples("a correction", correction)
            if not (correction.get("examples") or (correction.get("model") and "prototype" in correction)):
                raise InputError("a correction needs examples, or a model's id and a prototype")
            if correction.get("prototype", 1) < 1 or not 0 <= correction.get("prior", 1) <= 1:
                raise InputError("a correction's prototype counts from 1, and its prior lies from 0 to 1")


@dataclass(frozen=True, kw_only=True)
class PrototypeOptions(MethodOptions):
    """What the jobs that link prototypes take."""

    neighbours: int = option(10, "Nearest words that describe a prototype.", ge=1, le=100)


def rho_on_option() -> Any:
    return option("prior", "What rho is compared with: the prototype's prior, or the probability of its link.")


def judged_option() -> Any:
    return option((), "Judged uses, which move the encoder's answers for like ones.", flags=(), verdicts="use")


def ids_option() -> Any:
    return option(False, "Add each sense's key, NLTK name, ILI and synonyms.")


def listed_option() -> Any:
    return option({}, "For some words, the only senses that exist.", read=_read_listed)


def _read_listed(path: Path) -> dict[str, list[str]]:
    from sensemill.files.readers import read_listed

    return read_listed(path)


def check_examples(name: str, verdict: Mapping[str, Any]) -> None:
    if not all(map(_is_example, verdict.get("examples", ()))):
        raise InputError(f"{name}'s examples must each be [text, start, end]")


def _is_example(example: object) -> bool:
    match example:
        case [str(text), int(start), int(end)]:
            return 0 <= start < end <= len(text)
        case [str(), None, None]:
            return True
    return False
