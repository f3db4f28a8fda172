"""The job `score`: its options, its row and its function in the library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from sensemill.calls import Uses, call, keywords_of
from sensemill.evidence.options import (
    JudgedUse,
    PrototypeOptions,
    RhoTarget,
    ids_option,
    judged_option,
    listed_option,
    rho_on_option,
)
from sensemill.kinds import AnswerBatch, JobKind, Review
from sensemill.options import option

if TYPE_CHECKING:
    from sensemill.inputs.choice import Choice
    from sensemill.inputs.opened import Chosen, Inputs


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(PrototypeOptions):
    listed: Mapping[str, Sequence[str]] = listed_option()
    judged: Sequence[JudgedUse] = judged_option()
    rho: float | None = option(
        None, "Count as unlisted the prototypes that link leaves unlinked at this rho.", ge=0, le=1
    )
    rho_on: RhoTarget = rho_on_option()
    ids: bool = ids_option()
    sample: bool = option(False, "The uses were drawn at random, to be judged blind.", flags=())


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
    lemma: str = ""
    gloss: str = ""
    sense_key: str = ""
    synset_name: str = ""
    ili: str = ""
    synonyms: str = ""
    english_synonyms: str = ""


def _choose(choice: "Choice", options: PrototypeOptions) -> "Chosen":
    return (
        choice.in_context() if options.method == "best" else choice.with_model(pretrained=False, corpus=False)
    )


def _open(inputs: "Inputs", options: ScoreOptions) -> AnswerBatch:
    from sensemill.scoring.scorer import Scorer

    scorer = Scorer.of(inputs, options)
    return lambda uses: [[row] for row in scorer.score(uses)]


SCORE = JobKind(
    name="score",
    title="Scored uses",
    summary="Give each use its likeliest sense, and the probability that the lexicon lacks its sense.",
    question="Which sense does each sentence have, if any?",
    reads="uses",
    roles=("lexicon", "vectors", "model", "corpus", "encoder"),
    options=ScoreOptions,
    choose=_choose,
    open=_open,
    batch_size=2000,
    row=Score,
    table="use_scores",
    # The input's own columns `start` and `end` stand beside these in an export.
    stored_as={"start": "found_start", "end": "found_end"},
    terminal="word sense+status probability unlisted gloss text",
    review=Review(verdict="use", item="use", by_weight="Likeliest unlisted first"),
)


@keywords_of(SCORE)
def score(uses: Uses, **keywords: Any) -> list[Score]:
    """For each (word, text) pair, its likeliest listed sense and the probability of an unlisted one.

    With a `corpus`, senses are taken to be as common as they are there. A `model` adds its evidence, and
    reads its own corpus unless another is named or `corpus=[]`.
    """
    return call(SCORE, uses, keywords)
