"""The prior that fits a source of senses."""

from collections.abc import Sequence

from sensemill.evidence.prior.lexical import LexicalPrior
from sensemill.evidence.prior.senses import ShareMethod
from sensemill.lexicons import Lexicon, LexiconSource
from sensemill.resources.store import Store
from sensemill.vectors import Vectors


def prior_for(source: LexiconSource, vectors: Sequence[Vectors], store: Store, *, blind: bool) -> ShareMethod:
    if isinstance(source, Lexicon):
        return LexicalPrior(source, vectors, store, blind=blind)
    from sensemill.evidence.prior.babelnet import BabelNetPrior
    from sensemill.lexicons.babelnet import BabelNet

    assert isinstance(source, BabelNet)
    return BabelNetPrior(source, vectors, store, blind=blind)
