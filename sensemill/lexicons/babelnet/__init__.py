"""BabelNet over its HTTP API, where every request costs."""

from sensemill.lexicons.babelnet.budget import Budget
from sensemill.lexicons.babelnet.client import BabelNetClient
from sensemill.lexicons.babelnet.senses import Included
from sensemill.lexicons.babelnet.source import BabelNet

__all__ = ["BabelNet", "BabelNetClient", "Budget", "Included"]
