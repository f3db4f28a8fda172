"""The job `link`: its options, its row and its function in the library."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sensemill.calls import Words, call, keywords_of
from sensemill.evidence.options import PrototypeOptions, RhoTarget, ids_option, rho_on_option
from sensemill.kinds import JobKind, Review
from sensemill.options import option

if TYPE_CHECKING:
    from sensemill.inputs.choice import Choice
    from sensemill.inputs.opened import Chosen, Inputs
    from sensemill.inputs.refs import AnyRef, Refs
    from sensemill.linking.linker import Linker


@dataclass(frozen=True, kw_only=True)
class LinkOptions(PrototypeOptions):
    rho: float = option(0.01, "Leave a prototype unlinked at or below this.", ge=0, le=1)
    rho_on: RhoTarget = rho_on_option()
    ids: bool = ids_option()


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
    lemma: str = ""
    sense_key: str = ""
    synset_name: str = ""
    ili: str = ""
    synonyms: str = ""
    english_synonyms: str = ""


def _choose(choice: "Choice", options: LinkOptions) -> "Chosen":
    chosen = choice.with_model(pretrained=options.method == "best", corpus=False)
    if options.method == "best" and choice.wants_encoder:
        chosen |= choice.prior() | choice.encoder() | choice.examples()
    return chosen


def _linker(inputs: "Inputs", options: LinkOptions) -> "Linker":
    from sensemill.evidence.prototypes import Prototypes
    from sensemill.linking.linker import Linker

    return Linker(Prototypes.of(inputs, options), options)


LINK = JobKind(
    name="link",
    title="Links",
    summary="Link a model's prototypes to a lexicon's senses. Without WORDS, all words that both have.",
    question="Which sense does each of a model's prototypes stand for?",
    reads="words",
    roles=("model", "lexicon", "vectors", "corpus", "encoder"),
    options=LinkOptions,
    choose=_choose,
    open=lambda inputs, options: _linker(inputs, options).link,
    all_words=lambda inputs, options: _linker(inputs, options).words(),
    row=Link,
    table="links",
    terminal="word prototype prior sense+status probability neighbours",
    review=Review(verdict="link", item="prototype", by_weight="Most uses first", judged_by="doubt"),
)


@keywords_of(LINK)
def link(words: Words | None = None, **keywords: Any) -> list[Link]:
    """Link each prototype of these words, or of all, to a sense. It needs a `model`."""
    return call(LINK, words, keywords)


def write_sense_vectors(path: Path, model: "AnyRef", lexicon: "Refs | None") -> None:
    """Write a vector for each sense that a prototype links to, with the default options."""
    from sensemill.inputs.choice import Named
    from sensemill.inputs.opened import Inputs
    from sensemill.resources.store import Store

    options = LinkOptions()
    named = Named("", {"model": model, "lexicon": lexicon}, Store())
    inputs = Inputs(named.language, _choose(named.choice(named.language), options), named.store)
    _linker(inputs, options).write_vectors(path)
