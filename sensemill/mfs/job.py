"""The job `mfs`: its options, its row and its function in the library."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from sensemill.calls import Words, call, keywords_of
from sensemill.errors import InputError
from sensemill.evidence.options import JudgedUse, MethodOptions, ids_option, judged_option
from sensemill.kinds import AnswerBatch, JobKind, Review
from sensemill.options import option
from sensemill.records import Word

if TYPE_CHECKING:
    from sensemill.arrays import Array
    from sensemill.inputs.choice import Choice
    from sensemill.inputs.opened import Chosen, Inputs


@dataclass(frozen=True, kw_only=True)
class BlindOptions(MethodOptions):
    """What `mfs` shares with its evaluation."""

    blind: bool = option(False, "Use neither the lexicon's sense order nor its tag counts.")


@dataclass(frozen=True, kw_only=True)
class MfsOptions(BlindOptions):
    judged: Sequence[JudgedUse] = judged_option()
    all_senses: bool = option(False, "A row for every sense, not only the usual one.")
    all_words: bool = option(False, "Instead of a list, every word of the corpus, or else of the lexicon.")
    examples: int = option(0, "Good example sentences for each sense, from the corpus.", ge=0, le=50)
    ids: bool = ids_option()
    explain: bool = option(False, "Say what decided each answer.")
    min_similarity: float = option(
        0.35, "Paper's method: drop a bag's word below this mean cosine.", ge=-1, le=1
    )
    max_similarity: float = option(
        1.0, "Paper's method: drop a bag's word above this mean cosine.", ge=-1, le=1
    )
    margin: float = option(0.02, "Paper's method: stop once the best sense leads by more.", ge=0, le=2)
    keep_target: bool = option(False, "Paper's method: leave the word in its bags.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_similarity > self.max_similarity:
            raise InputError("min_similarity must not be above max_similarity")


class Answer(NamedTuple):
    """One sense of a word, or the reason (`status`) why the word has no answer.

    `probability` is the sense's expected share of the word's listed uses, and `basis` what that rests on.
    `reading_share` is how often the word as typed is this lemma and part of speech.
    `match` says how the lemma was found, `senses` how many the lexicon lists for it, and `listed` this
    one's place among them. `unlisted` is the share of a corpus's uses that fit none of them. A share that
    was counted in so many `uses` lies between `low` and `high` (95%), and `shares` then has every sense's, as
    JSON. `examples` is a JSON list of [text, start, end].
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
    reading_share: float | None = None
    low: float | None = None
    high: float | None = None
    uses: int | None = None
    shares: str = ""
    examples: str = ""
    sense_key: str = ""
    synset_name: str = ""
    ili: str = ""
    synonyms: str = ""
    english_synonyms: str = ""


def _choose(choice: "Choice", options: BlindOptions) -> "Chosen":
    reads = (
        bool(choice.all("corpus") or choice.all("model")) and options.method == "best" and choice.wants_encoder
    )
    if choice.all("corpus") and not reads:
        choice.model()  # says that one is needed, before the corpus is read
    if isinstance(options, MfsOptions) and options.examples and not (reads and choice.all("corpus")):
        raise InputError("examples need --corpus, the method best and an encoder")
    lexicon = choice.lexicon()
    return lexicon | choice.own_text(lexicon) | choice.vectors() | (choice.encoder() if reads else {})


def _open(inputs: "Inputs", options: MfsOptions) -> AnswerBatch:
    from sensemill.mfs.ranker import Ranker

    return Ranker.of(inputs, options).answer


def _all_words(inputs: "Inputs", options: MfsOptions) -> list[str]:
    from sensemill.evidence.vocabulary import listed_lemmas

    if inputs.corpora:
        return list(listed_lemmas(inputs.lexicon, inputs.corpora, inputs.store))
    return inputs.lexicon.headwords(inputs.lexicon.at_hand.lemmas())


def _certainty(inputs: "Inputs", options: MfsOptions) -> Callable[[Sequence[Word]], "Array"]:
    from sensemill.evidence.prior.lexical import LexicalPrior
    from sensemill.evidence.prior.senses import WordSenses
    from sensemill.lexicons.readings.finder import ReadingFinder

    assert inputs.vectors
    lexicon = inputs.lexicon.at_hand
    prior = LexicalPrior(lexicon, [inputs.vectors], inputs.store, blind=options.blind)
    readings = ReadingFinder(lexicon, inputs.store)
    return lambda words: prior.certainties(WordSenses(lexicon, words, readings.of(words).listed().entries))


MFS = JobKind(
    name="mfs",
    title="Usual sense",
    summary="Find the usual sense of each word.",
    question="Which sense of each word is the usual one?",
    reads="words",
    roles=("lexicon", "vectors", "model", "corpus", "encoder"),
    options=MfsOptions,
    choose=_choose,
    open=_open,
    all_words=_all_words,
    needs_hypernyms=lambda options: options.method == "paper",
    certainty=_certainty,
    row=Answer,
    table="usual_senses",
    terminal="word+lemma pos reading_share sense+status probability low high unlisted gloss+basis+explanation "
    "examples synset_name+synonyms+english_synonyms",
    review=Review(verdict="usual", item="result", by_weight="Most certain first", judged_by="doubt"),
)


@keywords_of(MFS)
def usual_senses(words: Words | None = None, **keywords: Any) -> list[Answer]:
    """The usual sense of each word, or (word, part of speech) pair, in order.

    >>> usual_senses([("bank", "noun")])[0].sense
    '08420278-n'

    With a `model` or a `corpus`, the shares are those of that text. Resources are downloaded and compiled on
    first use.
    """
    return call(MFS, words, keywords)
