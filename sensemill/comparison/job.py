"""The job `compare`: its options, its row and its function in the library."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from sensemill.calls import Words, call, keywords_of
from sensemill.errors import InputError
from sensemill.evidence.options import JudgedUse, ids_option, judged_option
from sensemill.kinds import JobKind, Review
from sensemill.options import Options, option

if TYPE_CHECKING:
    from sensemill.comparison.comparer import Comparer
    from sensemill.inputs.choice import Choice
    from sensemill.inputs.opened import Chosen, Inputs

CHANGE = "change"
"""The kind of finding that a verdict on a row is about."""


@dataclass(frozen=True, kw_only=True)
class CompareOptions(Options):
    no_lexicon: bool = option(False, "Compare groups of like uses, and no lexicon's senses.")
    min_uses: int = option(5, "The fewest uses that a word needs on each side.", ge=3, le=10**9)
    top: int = option(2000, "Without a list, compare this many of the commonest words.", ge=1, le=10**6)
    judged: Sequence[JudgedUse] = judged_option()
    ids: bool = ids_option()


class Change(NamedTuple):
    """A sense of a word, or a `group` of its uses that no sense fits, in two corpora.

    `change` is the word's, from 0 to 1, and lies between `low` and `high` (95%). `share` is the row's among the
    word's `uses` that were read in the corpus, and `against_share` that among the `against_uses`. Their
    difference lies between `shift_low` and `shift_high`, and `trend` is `more` or `less` if that leaves out 0.
    """

    word: str
    pos: str = ""
    status: str = "ok"
    change: float | None = None
    low: float | None = None
    high: float | None = None
    sense: str = ""
    gloss: str = ""
    share: float | None = None
    against_share: float | None = None
    uses: int | None = None
    against_uses: int | None = None
    trend: str = ""
    shift_low: float | None = None
    shift_high: float | None = None
    neighbours: str = ""
    examples: str = ""
    against_examples: str = ""
    group: str = ""
    language: str = ""
    lemma: str = ""
    sense_key: str = ""
    synset_name: str = ""
    ili: str = ""
    synonyms: str = ""
    english_synonyms: str = ""


def _choose(choice: "Choice", options: CompareOptions) -> "Chosen":
    if not (choice.all("corpus") and choice.all("against")):
        raise InputError("compare needs two corpora: --corpus and --against")
    if not choice.wants_encoder:
        raise InputError("compare needs an encoder")
    if not options.no_lexicon:
        lexicon = choice.lexicon()
        return lexicon | choice.two_corpora(lexicon) | choice.vectors() | choice.encoder()
    if choice.all("lexicon") or choice.all("model"):
        raise InputError(
            "no_lexicon cannot go with a lexicon, or with a model, which helps only to weigh senses"
        )
    return choice.two_corpora({}) | choice.encoder()


def _comparer(inputs: "Inputs", options: CompareOptions) -> "Comparer":
    from sensemill.comparison.comparer import Comparer

    return Comparer(inputs, options)


COMPARE = JobKind(
    name="compare",
    title="Changed senses",
    summary="Rank words by how their senses differ between two corpora. Without WORDS, the commonest.",
    question="Which words are used otherwise in one corpus than in another?",
    reads="words",
    roles=("corpus", "against", "lexicon", "vectors", "model", "encoder"),
    options=CompareOptions,
    choose=_choose,
    open=lambda inputs, options: _comparer(inputs, options).compare,
    all_words=lambda inputs, options: _comparer(inputs, options).words(),
    batch_size=100,
    row=Change,
    table="changes",
    ranked_by="change",
    terminal="word pos change sense+status share against_share trend gloss+neighbours",
    review=Review(
        verdict="finding", item="sense", by_weight="Most changed first", listed_by="weight", judged_by="weight"
    ),
)


@keywords_of(COMPARE)
def compare(words: Words | None = None, **keywords: Any) -> list[Change]:
    """How these words, or the commonest, differ between a `corpus` and the one that it is set `against`.

    The most changed word comes first, with a row for each of its senses and unlisted groups.
    """
    return call(COMPARE, words, keywords)
