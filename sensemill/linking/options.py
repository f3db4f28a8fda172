"""What link, score and discover runs can be asked for, and the rows they give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NotRequired, TypedDict

from sensemill.errors import InputError
from sensemill.mfs.options import METHODS

RHO_TARGETS = ("prior", "link")
KINDS = ("missing sense", "name", "foreign", "debris", "missing headword", "unattested sense")
FALSE_SENSE = ""

Example = Sequence[Any]  # [text, start, end]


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


class Rejection(TypedDict):
    """A finding that must not come back. Its prototype is found as a `Correction`'s is."""

    word: str
    kind: str
    sense: NotRequired[str]  # of an unattested sense
    model: NotRequired[str]
    prototype: NotRequired[int | None]
    examples: NotRequired[Sequence[Example]]


@dataclass(frozen=True, kw_only=True)
class LinkOptions:
    """`neighbours` nearest words describe a prototype.

    A prototype stays unlinked unless its prior is above `rho`, or, with `rho_on="link"`, the probability
    of its link. Of two `corrections` to one prototype, the later holds.
    """

    method: str = "best"
    neighbours: int = 10
    rho: float = 0.01
    rho_on: str = "prior"
    corrections: Sequence[Correction] = ()

    def __post_init__(self) -> None:
        _choose("the method", self.method, METHODS)
        _choose("rho_on", self.rho_on, RHO_TARGETS)
        _whole("neighbours", self.neighbours, 1, 100)
        _share("rho", self.rho)
        object.__setattr__(self, "corrections", _verdicts("correction", self.corrections, "sense"))
        for correction in self.corrections:
            if "prototype" in correction:
                _whole("a correction's prototype", correction["prototype"], 1, 64)
            _share("a correction's prior", correction.get("prior", 1))
            if not (correction.get("examples") or (correction.get("model") and "prototype" in correction)):
                raise InputError("a correction needs examples, or a model's id and a prototype")


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(LinkOptions):
    """For the words in `listed`, only those senses exist."""

    listed: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.listed, Mapping) or not all(
            isinstance(word, str) and isinstance(senses, list | tuple) and all(type(s) is str for s in senses)
            for word, senses in self.listed.items()
        ):
            raise InputError("listed must give each word a list of sense ids")


@dataclass(frozen=True, kw_only=True)
class DiscoverOptions(LinkOptions):
    """A finding rests on at least `min_uses` uses, and shows `examples` of them. Only `kinds` are given."""

    kinds: Sequence[str] = KINDS
    min_uses: int = 20
    examples: int = 5
    rejected: Sequence[Rejection] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.kinds or isinstance(self.kinds, str):
            raise InputError("kinds must be a list of at least one kind of finding")
        for kind in self.kinds:
            _choose("a finding's kind", kind, KINDS)
        _whole("min_uses", self.min_uses, 1, 10**9)
        _whole("examples", self.examples, 0, 50)
        object.__setattr__(self, "rejected", _verdicts("rejected finding", self.rejected, "kind"))
        for rejection in self.rejected:
            _choose("a rejected finding's kind", rejection["kind"], KINDS)


class Link(NamedTuple):
    """One prototype of a word, numbered from 1, or the reason (`status`) why the word has no links.

    `sense` is empty for an unlinked prototype, and `probability` is then that of the false sense.
    `probabilities` is a JSON object with each sense of the word, and the false sense under "".
    `neighbours` and `sense_neighbours` are the model's and the lexicon's side of the evidence.
    """

    language: str
    word: str
    status: str = "ok"
    prototype: int | None = None
    prior: float | None = None
    neighbours: str = ""
    sense: str = ""
    probability: float | None = None
    gloss: str = ""
    sense_neighbours: str = ""
    probabilities: str = ""
    uses: int | None = None
    basis: str = ""  # the method, or "corrected"


class Score(NamedTuple):
    """A use's likeliest listed `sense`, that sense's `probability`, and the probability of none of them.

    `start` and `end` say where the word was found in the text.
    """

    language: str
    word: str
    status: str = "ok"
    sense: str = ""
    unlisted: float | None = None
    probability: float | None = None
    prototype: int | None = None
    start: int | None = None
    end: int | None = None


class Finding(NamedTuple):
    """Something for a lexicographer to look at. A higher `score` comes first, across a whole run.

    It accounts for `share` of the word's uses, between `low` and `high` (95%), which makes `uses` of the
    word's `total`. `sense` is the unattested sense, or else the nearest listed one. `suggestion` is a
    descriptor or hypernym for a new entry, as a sense id. `examples` is a JSON list of [text, start, end].
    """

    language: str
    word: str
    status: str = "ok"
    kind: str = ""
    sense: str = ""
    prototype: int | None = None
    score: float | None = None
    share: float | None = None
    low: float | None = None
    high: float | None = None
    uses: int | None = None
    neighbours: str = ""
    suggestion: str = ""
    examples: str = ""
    total: int | None = None
    gloss: str = ""  # of `sense`
    suggestion_words: str = ""


def _choose(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be {' or '.join(choices)}, not {str(value)[:40]!r}")


def _whole(name: str, value: object, low: int, high: int) -> None:
    if type(value) is not int or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}")


def _share(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError(f"{name} must be a number from 0 to 1")


def _verdicts(name: str, given: object, key: str) -> tuple[Any, ...]:
    if not isinstance(given, list | tuple):
        raise InputError(f"each {name} must be an item of a list")
    for verdict in given:
        if not isinstance(verdict, Mapping) or any(type(verdict.get(k)) is not str for k in ("word", key)):
            raise InputError(f"a {name} needs a word and a {key}")
        examples = verdict.get("examples", ())
        if not isinstance(examples, list | tuple) or not all(map(_is_example, examples)):
            raise InputError(f"a {name}'s examples must each be [text, start, end]")
    return tuple(given)


def _is_example(example: object) -> bool:
    match example:
        case [str(text), int(start), int(end)]:
            return 0 <= start < end <= len(text)
        case [str(), None, None]:
            return True
    return False
