import json

import pytest

from scripts.fit_weights import fitted
from sensemill.evidence.prior.shares import WEIGHTS
from sensemill.evidence.prior.signals.matrices import Profile
from sensemill.evidence.prior.signals.similarity import CentredVectors


def test_the_script_reproduces_the_shipped_weights(wordnet, wordllama):
    shipped = json.loads(WEIGHTS.read_bytes())
    assert set(shipped) == set(Profile)
    assert fitted(wordnet, Profile.FULL, CentredVectors(wordllama, "en")) == pytest.approx(
        shipped[Profile.FULL], abs=0.01
    )
