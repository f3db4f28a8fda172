"""Lexicons: wordnets, SALDO, BabelNet and users' dictionaries, behind one model."""

from sensemill.lexicons.lexicon import Feature, Lexicon, LexiconSource
from sensemill.lexicons.relations import Relation

__all__ = ["Feature", "Lexicon", "LexiconSource", "Relation"]
