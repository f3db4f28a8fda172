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


def counted(count: int, noun: str) -> str:
    """A number with its noun, as in "1 use" and "2 uses"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
