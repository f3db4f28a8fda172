"""Long steps report here, and whoever called the library decides what to show."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], object]


class Reporter:
    """Shows nothing. Commands and workers override it."""

    def step(self, title: str, total: float | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda amount: None)

    def notice(self, message: str) -> None:
        pass


_SILENT = Reporter()
_reporter: ContextVar[Reporter] = ContextVar("reporter", default=_SILENT)


def current() -> Reporter:
    return _reporter.get()


def step(title: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """A long step; call what it yields with each amount done."""
    return _reporter.get().step(title, total)


def notice(message: str) -> None:
    """Tell the user something that is not an error."""
    _reporter.get().notice(message)


@contextmanager
def reporting(reporter: Reporter) -> Iterator[None]:
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)


@contextmanager
def collecting() -> Iterator[list[str]]:
    """Keep the block's notices in a list, for a caller who may be elsewhere. Steps are shown as before."""
    collector = _Collector(current())
    with reporting(collector):
        yield collector.notices


class _Collector(Reporter):
    def __init__(self, shown: Reporter):
        self.notices: list[str] = []
        self._shown = shown

    def step(self, title: str, total: float | None) -> AbstractContextManager[Advance]:
        return self._shown.step(title, total)

    def notice(self, message: str) -> None:
        self.notices.append(message)


def counted(count: int, noun: str) -> str:
    """A number with its noun, as in "1 use" and "2 uses"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
