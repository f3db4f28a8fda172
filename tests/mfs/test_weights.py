import json

import pytest

from scripts.fit_weights import fitted
from sensemill.mfs.prior import WEIGHTS
from sensemill.mfs.signals.matrices import Profile
from sensemill.mfs.signals.similarity import Space


def test_the_script_reproduces_the_shipped_weights(wordnet, wordllama):
    shipped = json.loads(WEIGHTS.read_bytes())
    assert set(shipped) == set(Profile)
    assert fitted(wordnet, Profile.FULL, Space(wordllama, "en")) == pytest.approx(
        shipped[Profile.FULL], abs=0.01
    )
