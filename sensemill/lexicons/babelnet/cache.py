"""Where BabelNet's replies are kept, so that each is paid for once."""

from collections.abc import Callable, Collection
from typing import Any, Protocol


class Cache(Protocol):
    """Replies are JSON values, kept under their request's address less the key."""

    def known(self, requests: Collection[str]) -> dict[str, Any]:
        """The replies to those requests that have one."""

    def obtain(self, request: str, pay: Callable[[], Any]) -> Any:
        """The reply, from `pay` unless someone else has it or is getting it. A failure is not kept."""


class Unpaid(Exception):
    """A reply is not in a cache that never pays."""


class CachedOnly:
    """Another cache's replies, and never a new one."""

    def __init__(self, cache: Cache):
        self._cache = cache

    def known(self, requests: Collection[str]) -> dict[str, Any]:
        return self._cache.known(requests)

    def obtain(self, request: str, pay: Callable[[], Any]) -> Any:
        raise Unpaid


class MemoryCache:
    """Lasts as long as the process."""

    def __init__(self) -> None:
        self._replies: dict[str, Any] = {}

    def known(self, requests: Collection[str]) -> dict[str, Any]:
        return {request: self._replies[request] for request in requests if request in self._replies}

    def obtain(self, request: str, pay: Callable[[], Any]) -> Any:
        if request not in self._replies:
            self._replies[request] = pay()
        return self._replies[request]
