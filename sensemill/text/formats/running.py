"""Text that is not yet tokenised: plain, in JSON Lines, or in HTML."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from html.parser import HTMLParser

from sensemill import limits
from sensemill.errors import InputError
from sensemill.text.formats.sentences import BLOCK_CHARACTERS, PASSAGE_CHARACTERS, numbered_lines

HTML = re.compile(
    r"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype html|html)[\s>]|\s*<(head|body|div|p|h1)[\s>]"
)
_OTHER_MARKUP = re.compile(r"(?s)\s*<(?!s>|unk>)[a-zA-Z]\w*[\s>].*</\w+>")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_TEXT_FIELDS = ["text", "content", "body", "sentence", "raw_content", "article", "document"]
_UNSEEN = {"script", "style", "template", "svg"}
_INLINE = set("a abbr b cite code em font i mark q small span strong sub sup time u wbr".split())  # noqa: SIM905
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def is_json(opening: str) -> bool:
    return bool(_JSON.match(opening))


def chunks_of(file: io.TextIOWrapper, name: str, opening: str) -> Iterable[str]:
    """The text that a reader would see, in pieces of any length."""
    if is_json(opening):
        return _json_texts(file, name)
    chunks = iter(partial(file.read, BLOCK_CHARACTERS), "")
    if HTML.match(opening) or _OTHER_MARKUP.match(opening):
        return _without_markup(chunks, keeps_lines=not HTML.match(opening))
    return chunks


def blocks(file: io.TextIOWrapper, name: str, opening: str) -> Iterator[str]:
    rest = ""
    for text in chunks_of(file, name, opening):
        lines = (rest + text.replace("\ufeff", "")).split("\n")
        *passages, rest = (cut for line in lines for cut in _cut(line))
        yield "".join(f"{passage}\n" for passage in passages if passage)
    if rest:
        yield f"{rest}\n"


def _cut(line: str) -> Iterator[str]:
    """Cut a long line after a sentence, or else after a word."""
    start = 0
    while len(line) - start > PASSAGE_CHARACTERS:
        half = start + PASSAGE_CHARACTERS // 2
        most = start + PASSAGE_CHARACTERS
        places = (line.rfind(mark, half, most) + len(mark) for mark in (". ", " ", "\t"))
        end = next((place for place in places if place > half), most)
        yield line[start:end]
        start = end
    yield line[start:]


def json_records(file: io.TextIOWrapper, name: str) -> Iterator[tuple[int, str]]:
    """The text of each object, with its line's number."""
    lines = numbered_lines(file, name, limits.LINE_CHARACTERS)
    return ((number, _text_of(line, name, number)) for number, line in lines if line.strip())


def storable(text: str) -> str:
    """The text with a replacement for each character that no database stores."""
    return _NOT_TEXT.sub("\ufffd", text)


def _json_texts(file: io.TextIOWrapper, name: str) -> Iterator[str]:
    texts: list[str] = []
    size = 0
    for _, text in json_records(file, name):
        texts.append(f"{text}\n")
        size += len(texts[-1])
        if size >= BLOCK_CHARACTERS:
            yield "".join(texts)
            texts = []
            size = 0
    yield "".join(texts)


def _text_of(line: str, name: str, number: int) -> str:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError("a corpus in JSON needs one whole object on each line", name, number)
    fields = {key.casefold(): value for key, value in record.items()}
    for field in _TEXT_FIELDS:
        if isinstance(text := fields.get(field, 0), str | None):
            return storable(text or "").replace("\r", "\n")
    raise InputError('the object has no string under "text"', name, number)


def _without_markup(chunks: Iterable[str], *, keeps_lines: bool) -> Iterator[str]:
    parser = _VisibleText(keeps_lines)
    for chunk in chunks:
        parser.feed(chunk)
        yield parser.take()
    parser.close()
    yield parser.take()


class _VisibleText(HTMLParser):
    """Collects a line for each paragraph. In HTML a line break is only a space."""

    def __init__(self, keeps_lines: bool):
        super().__init__()
        self._keeps_lines = keeps_lines
        self._pieces: list[str] = []
        self._unseen = ""

    def take(self) -> str:
        text = "".join(self._pieces)
        self._pieces.clear()
        return text

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN and not self._unseen:
            self._unseen = tag
        self._break_at(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = ""
        self._break_at(tag)

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._pieces.append(data if self._keeps_lines else re.sub(r"\s+", " ", data))

    def _break_at(self, tag: str) -> None:
        if tag not in _INLINE:
            self._pieces.append("\n")
