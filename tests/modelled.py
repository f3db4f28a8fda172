"""A linker, a scorer or a discoverer from opened resources, for tests and benchmarks."""

from sensemill import Store
from sensemill.discovery.modelled.discoverer import ModelDiscoverer
from sensemill.evidence.prototypes import Prototypes
from sensemill.inputs.choice import Named
from sensemill.inputs.opened import Inputs
from sensemill.linking.linker import Linker
from sensemill.scoring.job import SCORE, ScoreOptions
from sensemill.scoring.scorer import Scorer


def linker_for(lexicon, model, options=None, **resources):
    return Linker(Prototypes(lexicon, model, options, **resources), options)


def scorer_for(lexicon, model, options=None, **resources):
    return Scorer.with_model(Prototypes(lexicon, model, options, **resources), options)


def discoverer_for(lexicon, model, options=None, **resources):
    return ModelDiscoverer(Prototypes(lexicon, model, options, **resources), options)


def default_inputs(model, lexicon=None, *, encoder=None, language=""):
    """What `score` opens for this model and lexicon."""
    named = Named(language, {"model": model, "lexicon": lexicon, "encoder": encoder}, Store())
    return Inputs(named.language, SCORE.choose(named.choice(named.language), ScoreOptions()), named.store)
