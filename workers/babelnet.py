"""The one way to BabelNet, with the replies and the budget that the database keeps for everyone."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from db import babelnet as shared
from sensemill.lexicons.babelnet import BabelNetClient, Budget
from sensemill.lexicons.babelnet.cache import CachedOnly
from sensemill.lexicons.babelnet.client import URL
from sensemill.resources.sources import digest_of
from workers.backend import Backend
from workers.settings import Settings

_backend = cache(Backend.open)


def client_for(backend: Backend, *, paying: bool = True) -> BabelNetClient:
    """Unless it is `paying`, the client raises `Unpaid` for a reply that is not in the cache."""
    settings = backend.settings
    ledger = partial(shared.ledger, backend.database, holder_of(settings))
    replies = shared.SharedCache(backend.database)
    return BabelNetClient(
        settings.babelnet_key,
        settings.babelnet_url or URL,
        cache=replies if paying else CachedOnly(replies),
        budget=Budget(settings.babelnet_requests, settings.babelnet_reset_seconds, ledger),
    )


def library_client(home: Path) -> BabelNetClient:
    """The client of the library's calls, which find this function through the package's entry points."""
    return client_for(_backend(replace(Settings.from_environment(), home=home)))


def holder_of(settings: Settings) -> str:
    """The name of the key's account, from which the key cannot be had."""
    return digest_of(["babelnet", settings.babelnet_key])[:16]
