"""XML with an element for each token, as Språkbanken's Sparv writes it."""

import io
import re
from collections.abc import Iterator

from sensemill.errors import InputError
from sensemill.files.xml import xml_error
from sensemill.text.formats.running import HTML
from sensemill.text.formats.sentences import PASSAGE_CHARACTERS, TokenList, append_spaced, first_lemma

_OPENING = re.compile(r"\s*<(?s:.*?)<(?:w|token)[\s>]")


def matches(opening: str) -> bool:
    return bool(_OPENING.match(opening)) or (opening.lstrip().startswith("<?xml") and not HTML.match(opening))


def sentences(stream: io.BufferedReader, name: str) -> Iterator[TokenList]:
    from lxml import etree

    sentence: TokenList = []
    empty = True
    try:
        for _, element in etree.iterparse(stream, resolve_entities=False, no_network=True, load_dtd=False):
            tag = element.tag.rpartition("}")[2]
            parent = element.getparent()
            if tag in ("w", "token"):
                empty = False
                lemma = first_lemma(element.get("lemma") or element.get("baseform") or "")
                append_spaced(sentence, element.text or "", lemma, element.get("pos") or "")
            if tag in ("sentence", "s") or len(sentence) >= PASSAGE_CHARACTERS:
                yield sentence
                sentence = []
            while parent is not None and element.getprevious() is not None:
                del parent[0]  # or the whole tree would stay in memory
    except etree.XMLSyntaxError as error:
        raise xml_error(error, name) from None
    if empty:
        raise InputError("the XML has no <token> or <w> elements; save its text as plain text", name)
    yield sentence
