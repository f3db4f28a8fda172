"""Finds the sentences of running text."""

import re
from collections.abc import Iterable, Iterator

_CLOSERS = "\"'”’»)]"
STOP = re.compile(
    r"""(?:[!?…؟।]|(?<!\b\w)(?<!\b[A-Z][a-z])(?<!Mrs)\.)["'”’»)]*\s+(?=[-–—"'“”«»(\s]*(\w))|[。！？][」』）]*\s*(?=(\w))"""
)
"""What may end a sentence. It does unless the letter that it captures is in lower case."""

_LONGEST = 2000  # characters; text with no stops is cut between words
_LINE = re.compile(r"[^\n]*\n?")
_FINAL = (".", "!", "?", "…", ":", "。", "！", "？")
_WRAPPED = range(55, 101)  # the usual lengths of a line that a program has broken
_TITLE = 20  # characters; a shorter line was not broken for its length
_ITEM = re.compile(r"[-*•#>|]|\d+[.)] ")
_HELD = 1 << 16  # characters of one paragraph, beyond which its first sentences are let go


def ends_sentence(stop: re.Match[str]) -> bool:
    return not (stop[1] or stop[2]).islower()


def split_sentences(chunks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each sentence with its offset in the joined chunks. Whatever has no letter or digit is left out."""
    offset = 0
    text = ""
    for chunk in chunks:
        text += chunk
        *whole, (last, _) = _paragraphs(text)
        spans = [span for paragraph in whole for span in _sentences(text, *paragraph)]
        if len(text) - last > _HELD:
            *more, (last, _) = _sentences(text, last, len(text))
            spans += more
        yield from _trimmed(text, spans, offset)
        offset += last
        text = text[last:]
    yield from _trimmed(text, _sentences(text, 0, len(text)), offset)


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """A line is a paragraph, unless it was only wrapped. The last may be unfinished."""
    start = 0
    before = ""
    for match in _LINE.finditer(text):
        line = match[0].strip()
        is_undecided = not line and not match[0].endswith("\n")
        if match.start() and not is_undecided and not _runs_on(before, line):
            yield start, match.start()
            start = match.start()
        before = line
    yield start, len(text)


def _runs_on(line: str, following: str) -> bool:
    if not line or not following or line.rstrip(_CLOSERS + " ").endswith(_FINAL) or _ITEM.match(following):
        return False
    is_wrapped = len(line) in _WRAPPED or (len(line) > _TITLE and following[0].islower() and not line.islower())
    return is_wrapped or line.endswith(",")


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    stops = [stop.end() for stop in STOP.finditer(text, start, end) if ends_sentence(stop)]
    for stop in [*stops, end]:
        while stop - start > _LONGEST:
            cut = text.rfind(" ", start + _LONGEST // 2, start + _LONGEST) + 1 or start + _LONGEST
            yield start, cut
            start = cut
        yield start, stop
        start = stop


def _trimmed(text: str, spans: Iterable[tuple[int, int]], offset: int) -> Iterator[tuple[int, str]]:
    for start, end in spans:
        sentence = text[start:end].lstrip()
        if any(map(str.isalnum, sentence)):
            yield offset + end - len(sentence), sentence.rstrip()
