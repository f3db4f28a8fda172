"""The encoding of users' files."""

import codecs

from sensemill.errors import InputError

_USUAL = "Windows-1252"
_OBSOLETE = "iso8859-4"  # it would turn Italian into Latvian


def encoding_of(data: bytes, stated: str = "", *, strays: int = 0) -> str:
    """The encoding in which a person saved this text. `stated` is theirs for files that are not UTF-8.

    UTF-8 with fewer stray bytes than accented letters, or with no more than `strays`, is still UTF-8.
    """
    if data.isascii() and b"\0" not in data and not stated:
        return "UTF-8"
    sound = data.decode("utf-8", "ignore")
    accented = len(sound) - len(sound.encode("ascii", "ignore"))
    stray = len(data) - len(sound.encode())
    if stated and stray >= accented:
        return checked_encoding(stated)
    if (stray < accented or stray <= strays) and b"\0" not in data:
        return "UTF-8"
    import chardet

    # A few words fit many encodings about equally well, and most such files come from a western Windows.
    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=len(data), exclude_encodings=[_OBSOLETE]
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * (1.5 if guess["encoding"] == _USUAL else 1))
    return best["encoding"] or "UTF-8"


def checked_encoding(name: str) -> str:
    """The name, if Python knows a text encoding by it."""
    try:
        "a".encode(codecs.lookup(name).name)
    except (LookupError, ValueError):
        raise InputError(f"{name[:40]!r} is not an encoding; try one such as cp1252 or mac-roman") from None
    return name
