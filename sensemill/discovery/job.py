"""The job `discover`: its options, its row and its function in the library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NotRequired, get_args

from typing_extensions import TypedDict

from sensemill.calls import Words, call, keywords_of
from sensemill.errors import InputError
from sensemill.evidence.options import (
    Example,
    JudgedUse,
    PrototypeOptions,
    check_examples,
    ids_option,
    judged_option,
    listed_option,
)
from sensemill.kinds import JobKind, Review
from sensemill.options import option

if TYPE_CHECKING:
    from sensemill.discovery.discoverer import Discoverer
    from sensemill.discovery.modelled.discoverer import ModelDiscoverer
    from sensemill.inputs.choice import Choice
    from sensemill.inputs.opened import Chosen, Inputs

FindingKind = Literal[
    "missing sense", "missing multiword", "missing headword", "unattested sense", "name", "foreign", "debris"
]
KINDS = get_args(FindingKind)
"""In the order in which they are shown."""


class Rejection(TypedDict):
    """A finding that must not come back. Its examples find its group or its prototype again."""

    word: str
    kind: FindingKind
    sense: NotRequired[str]  # of an unattested sense
    model: NotRequired[str]
    prototype: NotRequired[int | None]
    examples: NotRequired[Sequence[Example]]


@dataclass(frozen=True, kw_only=True)
class DiscoverOptions(PrototypeOptions):
    kinds: Sequence[FindingKind] = option(
        KINDS,
        "Only this kind of finding, such as 'missing sense'; repeatable.",
        flags=("--kind",),
        min_length=1,
    )
    min_uses: int = option(20, "The fewest uses that a finding may rest on.", ge=1, le=10**9)
    examples: int = option(3, "Example sentences for each finding.", ge=0, le=50)
    listed: Mapping[str, Sequence[str]] = listed_option()
    judged: Sequence[JudgedUse] = judged_option()
    ids: bool = ids_option()
    rejected: Sequence[Rejection] = option(
        (), "Findings that must not come back.", flags=(), verdicts="finding"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for rejection in self.rejected:
            check_examples("a rejected finding", rejection)


class Finding(NamedTuple):
    """Something for a lexicographer to look at. Within a `kind`, a higher `score` comes first.

    It accounts for `share` of the word's uses, between `low` and `high` (95%), which makes `uses` of the
    word's `total`. `sense` is the unattested sense, or else the nearest listed one. `suggestion` is a
    descriptor or hypernym for a new entry, as a sense id. `examples` is a JSON list of [text, start, end],
    and `nearest` one of [id, words, gloss] for other words' senses. `group` names the group of uses.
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
    pos: str = ""
    headword: str = ""
    substitutes: str = ""
    nearest: str = ""
    group: str = ""
    lemma: str = ""
    sense_key: str = ""
    synset_name: str = ""
    ili: str = ""
    synonyms: str = ""
    english_synonyms: str = ""


def shown(
    findings: Sequence[Finding], language: str, word: str, lemma: str, options: DiscoverOptions
) -> list[Finding]:
    """A word's rows of the kinds that are asked for, or else one that says that it has none."""
    wanted = {"", *options.kinds}  # a row with a status has no kind
    kept = [row._replace(lemma=lemma) for row in findings if row.kind in wanted]
    return kept or [Finding(language, word, "no_finding", lemma=lemma)]


def _choose(choice: "Choice", options: DiscoverOptions) -> "Chosen":
    if options.method == "best" and choice.wants_encoder and (corpora := choice.corpora_to_read()):
        return corpora | choice.vectors() | choice.encoder()
    if not choice.all("model") and options.method == "best" and choice.wants_encoder:
        raise InputError("discover needs --corpus")
    return choice.with_model(pretrained=options.method == "best", corpus=True)


def _discoverer(inputs: "Inputs", options: DiscoverOptions) -> "Discoverer | ModelDiscoverer":
    if inputs.encoder:
        from sensemill.discovery.discoverer import Discoverer

        return Discoverer.of(inputs, options)
    from sensemill.discovery.modelled.discoverer import ModelDiscoverer
    from sensemill.evidence.prototypes import Prototypes

    return ModelDiscoverer(Prototypes.of(inputs, options), options)


DISCOVER = JobKind(
    name="discover",
    title="Missing senses",
    summary="Rank the senses and headwords that a lexicon seems to lack. Without WORDS, over the whole corpus.",
    question="Which senses and headwords does the lexicon lack?",
    reads="words",
    roles=("corpus", "lexicon", "vectors", "model", "encoder"),
    options=DiscoverOptions,
    choose=_choose,
    open=lambda inputs, options: _discoverer(inputs, options).discover,
    all_words=lambda inputs, options: _discoverer(inputs, options).words(),
    batch_size=250,
    row=Finding,
    table="findings",
    ranked_by="score",
    ranked_apart=KINDS,
    terminal="word+headword pos kind+status share uses neighbours substitutes+suggestion_words examples",
    review=Review(
        verdict="finding", item="finding", by_weight="Strongest first", listed_by="weight", judged_by="weight"
    ),
)


@keywords_of(DISCOVER)
def discover(words: Words | None = None, **keywords: Any) -> list[Finding]:
    """What the lexicon may lack for these words, or for all, best first.

    It needs a `corpus`. A `model` adds its evidence, and brings its own corpus unless another is named.
    """
    return call(DISCOVER, words, keywords)
