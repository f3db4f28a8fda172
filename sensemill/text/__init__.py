"""Corpora, and the preparation of text for a model."""

from sensemill.text.corpus import Corpus
from sensemill.text.preparation import Preparation

__all__ = ["Corpus", "Preparation"]
