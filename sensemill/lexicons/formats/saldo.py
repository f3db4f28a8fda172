"""SALDO, as LMF or in its tab format. Each sense is a synset of its own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sensemill.errors import InputError
from sensemill.files.streams import open_bytes
from sensemill.language.spelling import plain
from sensemill.language.tags import read_pos
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.formats import LexiconFile
from sensemill.lexicons.formats.markup import Element, attribute, elements
from sensemill.lexicons.relations import Relation

_ID = re.compile(r"(.+)\.\.(\d{1,9})")
_TAB_ROW = re.compile(r"^\S+\.\.\d+\t\S+\.\.\d+\t", re.MULTILINE)
_KINDS = {"primary": Relation.HYPERNYM, "secondary": Relation.SECONDARY}


class _Row(NamedTuple):
    sense: str
    lemgram: str
    form: str
    pos: str
    descriptors: list[tuple[Relation, str]]


def matches(source: LexiconFile) -> bool:
    return _is_lmf(source) or bool(_TAB_ROW.search(source.start))


def read(source: LexiconFile) -> Draft:
    draft = Draft("sv", meta={"licence": "CC BY, Språkbanken"})
    # The root has no word and so no row, and relations to it are dropped.
    for row in sorted(_lmf_rows(source) if _is_lmf(source) else _tab_rows(source), key=_order):
        sense = draft.sense(plain(row.form), read_pos(row.pos, "sv"), row.sense)
        sense.lemgram = sense.lemgram or row.lemgram
        for kind, target in row.descriptors:
            draft.relate(row.sense, target, kind)
    return draft


def _order(row: _Row) -> tuple[bool, int, str, str]:
    """The senses named after a word come first, by number, whatever the order of the file."""
    name, _, number = row.sense.rpartition("..")
    return plain(name) != row.form, int(number), name, row.lemgram


def _is_lmf(source: LexiconFile) -> bool:
    return "<LexicalResource" in source.start and "<FormRepresentation" in source.start


def _tab_rows(source: LexiconFile) -> Iterator[_Row]:
    for number, cells in source.tab_rows():
        if len(cells) < 7 or not _ID.fullmatch(cells[0]):
            raise InputError("expected SALDO's seven columns, the first like rock..1", source.path, number)
        sense, primary, secondaries, lemgram, form, pos = cells[:6]
        descriptors = [(Relation.SECONDARY, target) for target in secondaries.split()]
        yield _Row(sense, lemgram, form, pos, [(Relation.HYPERNYM, primary), *descriptors])


def _lmf_rows(source: LexiconFile) -> Iterator[_Row]:
    with open_bytes(source.path) as stream:
        for entry in elements(stream, source.path, "LexicalEntry"):
            forms = [_features(form) for form in entry.iter("FormRepresentation")]
            for sense in entry.iter("Sense"):
                id = attribute(sense, "id", source.path)
                if not _ID.fullmatch(id) or not all(form.get("writtenForm") for form in forms):
                    problem = "expected a SALDO entry, with a written form and a sense like rock..1"
                    raise InputError(problem, source.path, entry.sourceline)
                descriptors = [
                    (_KINDS.get(_features(relation).get("label", ""), Relation.RELATED), target)
                    for relation in sense.iter("SenseRelation")
                    for target in relation.get("targets", "").split()
                ]
                for form in forms:
                    pos = form.get("partOfSpeech", "")
                    yield _Row(id, form.get("lemgram", ""), form["writtenForm"], pos, descriptors)


def _features(element: Element) -> dict[str, str]:
    return {feature.get("att"): feature.get("val", "") for feature in element.iterchildren("feat")}
