"""Errors whose message is one line that tells a user what to do."""

import errno
from os import PathLike


class SensemillError(Exception):
    """A failure that the user can mend. Commands print it without a traceback."""


class InputError(SensemillError):
    """A file or an option cannot be used as given."""

    def __init__(self, problem: str, file: str | PathLike[str] | None = None, line: int | str | None = None):
        place = f"{file}, line {line}" if file and line else file
        super().__init__(f"{place}: {problem}" if place else problem)


class LimitError(InputError):
    """The input is past one of the stated limits."""


class ResourceError(SensemillError):
    """A resource is missing, damaged or of the wrong kind."""


class Unavailable(ResourceError):
    """A language's resource cannot be had. A run's other languages go on without it."""


class NotFoundError(SensemillError):
    """No run, job or resource has that name."""


class TransientError(SensemillError):
    """Something else failed, and the same call may work later."""


class Halted(SensemillError):
    """No job of the run can succeed until a person mends the cause, so the run stops."""


class Postponed(SensemillError):
    """The work cannot go on before `until` (seconds since the epoch). Waiting costs a job no attempt."""

    def __init__(self, reason: str, until: float):
        super().__init__(reason)
        self.until = until


def error_line(error: Exception) -> str:
    """What to tell a user. A failed write seldom names its file, so a full disk gets a line of its own."""
    if not isinstance(error, OSError):
        return str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT) and not error.filename:
        return (
            f"{error.strerror}: the disk of the temporary folder (set TMPDIR to choose another), "
            "of SENSEMILL_HOME or of the output is full"
        )
    return f"{error.filename}: {error.strerror}" if error.filename else str(error)
