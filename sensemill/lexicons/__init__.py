"""Lexicons: wordnets, SALDO, BabelNet and users' dictionaries, behind one model."""

from sensemill.lexicons.lexicon import Feature, Lexicon, LexiconSource
from sensemill.lexicons.loading import load_lexicon
from sensemill.lexicons.relations import Relation

__all__ = ["Feature", "Lexicon", "LexiconSource", "Relation", "load_lexicon"]
