"""BabelNet over its HTTP API, where every request costs."""

from sensemill.lexicons.babelnet.budget import Budget
from sensemill.lexicons.babelnet.client import Client
from sensemill.lexicons.babelnet.ranking import BabelNetRanker
from sensemill.lexicons.babelnet.senses import Included
from sensemill.lexicons.babelnet.source import BabelNet

__all__ = ["BabelNet", "BabelNetRanker", "Budget", "Client", "Included"]
