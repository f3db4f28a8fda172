"""What a usual-sense run can be asked for, and the rows it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sensemill.errors import InputError

METHODS = ("best", "paper")


@dataclass(frozen=True, kw_only=True)
class MfsOptions:
    """`blind` answers without the lexicon's sense order and tag counts.

    With a model, `corrections` fix links as in `LinkOptions`.

    The other four belong to the paper's method. It keeps a bag's word if its mean cosine to the rest of
    the bag lies between `min_similarity` and `max_similarity`, and adds bags until the two best senses
    are more than `margin` apart. `keep_target` leaves the word itself in its bags.
    """

    method: str = "best"
    blind: bool = False
    all_senses: bool = False
    explain: bool = False
    min_similarity: float = 0.35
    max_similarity: float = 1.0
    margin: float = 0.02
    keep_target: bool = False
    corrections: Sequence[Any] = ()

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"the method must be best or paper, not {str(self.method)[:40]!r}")
        for name in ("blind", "all_senses", "explain", "keep_target"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be true or false")
        for name, low, high in (("min_similarity", -1, 1), ("max_similarity", -1, 1), ("margin", 0, 2)):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
                raise InputError(f"{name} must be a number from {low} to {high}")
        if self.corrections not in ((), []):
            from sensemill.linking.options import LinkOptions  # which is built on this module

            LinkOptions(corrections=self.corrections)
        if self.min_similarity > self.max_similarity:
            raise InputError("min_similarity must not be above max_similarity")


class Answer(NamedTuple):
    """One sense of a word, or the reason (`status`) why the word has no answer.

    `probability` is the sense's expected share of the word's listed uses, and `basis` what that rests on.
    `match` says how the lemma was found, `senses` how many the lexicon lists for it, and `listed` this
    one's place among them. `unlisted` is the share of a corpus's uses that fit none of them.
    """

    language: str
    word: str
    lemma: str = ""
    pos: str = ""
    status: str = "ok"
    rank: int | None = None
    sense: str = ""
    probability: float | None = None
    basis: str = ""
    gloss: str = ""
    match: str = ""
    lemgram: str = ""
    wordnet: str = ""
    senses: int | None = None
    listed: int | None = None
    unlisted: float | None = None
    explanation: str = ""
