"""What to tell a user whose XML cannot be parsed."""

from pathlib import Path

from sensemill.errors import InputError, LimitError


def xml_error(error: SyntaxError, file: str | Path) -> InputError:
    if "Excessive depth" in error.msg:
        return LimitError("XML elements may lie at most 256 deep in one another", file, error.lineno)
    return InputError(f"the XML is damaged or cut off ({error.msg})", file, error.lineno)
