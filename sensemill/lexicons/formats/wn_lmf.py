"""WN-LMF, the Global WordNet Association's XML, alone or in an archive of one or more wordnets."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from sensemill.errors import InputError
from sensemill.files.streams import open_bytes
from sensemill.language.codes import read_language
from sensemill.language.tags import read_pos
from sensemill.lexicons import princeton
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.formats import LexiconFile
from sensemill.lexicons.formats.markup import Element, attribute, elements
from sensemill.lexicons.relations import Relation
from sensemill.resources.archives import members

_LANGUAGE = re.compile(rb"""<Lexicon\s[^>]*?\blanguage=["']([\w-]+)""")
_TAGS = ("Lexicon", "LexiconExtension", "LexicalEntry", "ExternalLexicalEntry", "Synset", "ExternalSynset")
RELATION_TYPES: dict[int, str] = {
    Relation.HYPERNYM: "hypernym",
    Relation.HYPONYM: "hyponym",
    Relation.INSTANCE_OF: "instance_hypernym",
    Relation.INSTANCE: "instance_hyponym",
    Relation.HOLONYM: "holonym holo_member holo_part holo_substance holo_location holo_portion",
    Relation.MERONYM: "meronym mero_member mero_part mero_substance mero_location mero_portion",
    Relation.DOMAIN: "domain_topic",
    Relation.DOMAIN_MEMBER: "has_domain_topic",
    Relation.USAGE: "exemplifies",
    Relation.USAGE_MEMBER: "is_exemplified_by",
    Relation.REGION: "domain_region",
    Relation.REGION_MEMBER: "has_domain_region",
    Relation.PERTAINYM: "pertainym participle",
    Relation.ANTONYM: "antonym",
    Relation.SIMILAR: "similar",
    Relation.DERIVATION: "derivation",
}
_KINDS = {name: Relation(kind) for kind, names in RELATION_TYPES.items() for name in names.split()}
_OTHER_CLASSES = {"u": "", "x": "x"}  # unknown, and other


def matches(source: LexiconFile) -> bool:
    if source.names is None:
        return "<LexicalResource" in source.start
    return any(map(_is_xml, source.names))


def read(source: LexiconFile) -> Draft:
    reader = _Reader(source)
    for path, element in _elements(source):
        reader.add(element, path)
    return reader.finished()


def documents_in(source: LexiconFile) -> dict[Path, bytes]:
    """The file, or those of an archive that may be wanted. A collection holds dozens of wordnets."""
    if source.names is None:
        with open_bytes(source.path) as stream:
            return {source.path: stream.read()}
    files = members(source.path, _is_xml)
    stated = {name: _LANGUAGE.search(data, 0, 1 << 14) for name, data in files.items()}
    fitting = [
        n for n, found in stated.items() if found and read_language(found[1].decode()) == source.language
    ]
    # Of several in one language, such as omw-en and omw-en31, the shortest name is the main one.
    names = [min(fitting, key=lambda name: (len(name), name))] if fitting else sorted(files)
    return {source.path / name: files[name] for name in names}


def _is_xml(name: str) -> bool:
    return name.endswith(".xml") and not name.rpartition("/")[2].startswith(".")


def _elements(source: LexiconFile) -> Iterator[tuple[Path, Element]]:
    if source.names is None:
        with open_bytes(source.path) as stream:
            yield from ((source.path, element) for element in elements(stream, source.path, *_TAGS))
        return
    for path, document in documents_in(source).items():
        yield from ((path, element) for element in elements(io.BytesIO(document), path, *_TAGS))


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _dublin_core(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


class _Reader:
    def __init__(self, source: LexiconFile):
        self.source = source
        self.draft = Draft(source.language)
        self.has_base = False
        self.entries: dict[str, tuple[str, str]] = {}  # the lemma and pos of each entry id, for extensions
        self.skipped: set[str] = set()
        self.ilis: dict[str, str] = {}
        self.senses: dict[str, tuple[str, str]] = {}  # the synset and lemma of each sense id
        self.sense_relations: list[tuple[str, str, Relation]] = []
        self.places: dict[tuple[str, str], int] = {}
        self.members: list[tuple[str, str, str, str, str]] = []

    def add(self, element: Element, path: Path) -> None:
        lexicon = element if element.tag.startswith("Lexicon") else element.getparent()
        if lexicon.tag == "Lexicon":
            self.has_base = True
        language = read_language(attribute(lexicon, "language", path))
        self.draft.language = self.draft.language or language
        if language != self.draft.language:
            if not self.source.language:
                raise InputError("it holds several languages; choose one with --lang", self.source.path)
            self.skipped.add(language)
        elif element.tag == "LexicalEntry":
            self._add_entry(element, path)
        elif element.tag == "ExternalLexicalEntry":
            if entry := self.entries.get(element.get("id")):
                self._add_senses(element, *entry, path)
        elif element.tag.endswith("Synset"):
            self._add_synset(element, path)
        elif element.tag == "Lexicon" and not self.draft.meta:
            title = f"{lexicon.get('label', path.name)} {lexicon.get('version', '')}"
            self.draft.meta = {"title": title.strip(), "licence": lexicon.get("license", "")}
            self.draft.meta["specifier"] = f"{lexicon.get('id')}:{lexicon.get('version')}"

    def _add_entry(self, entry: Element, path: Path) -> None:
        head = entry.find("Lemma")
        if head is None:
            raise InputError("<LexicalEntry> lacks a <Lemma>", path, entry.sourceline)
        lemma = princeton.lemma_of(attribute(head, "writtenForm", path))
        tag = head.get("partOfSpeech", "")
        pos = _OTHER_CLASSES.get(tag, read_pos(tag))
        if lemma:
            self.entries[entry.get("id", "")] = lemma, pos
            self._add_senses(entry, lemma, pos, path)

    def _add_senses(self, entry: Element, lemma: str, pos: str, path: Path) -> None:
        for form in entry.iterchildren("Form"):
            self.draft.inflect(lemma, pos, form.get("writtenForm", ""))
        for element in entry.iterchildren("Sense"):
            id = element.get("id", "")
            synset = attribute(element, "synset", path)
            sense = self.draft.sense(lemma, pos, synset)
            sense.key = _dublin_core(element, "identifier") or princeton.key_in(id, lemma)
            self.senses[id] = synset, lemma
            self.members.append((lemma, pos, synset, id, entry.get("id", "")))
            for child in element:
                if child.tag == "Count":
                    if not re.fullmatch(r"[0-9]{1,9}", _text(child)):
                        raise InputError("a <Count> must be a whole number", path, child.sourceline)
                    sense.count += int(_text(child))
                elif child.tag == "Example":
                    self.draft.synset(synset).examples += (_text(child),)
                elif child.tag == "SenseRelation" and child.get("relType") != "other":
                    kind = _KINDS.get(child.get("relType"), Relation.RELATED)
                    self.sense_relations.append((id, child.get("target"), kind))

    def _add_synset(self, element: Element, path: Path) -> None:
        id = attribute(element, "id", path)
        synset = self.draft.synset(id)
        synset.topic = element.get("lexfile") or _dublin_core(element, "subject") or synset.topic
        if re.fullmatch(r"i\d+", element.get("ili", "")):
            self.ilis[id] = element.get("ili")
        for place, member in enumerate(element.get("members", "").split(), 1):
            self.places[id, member] = place
        for child in element:
            if child.tag == "Definition" and read_language(child.get("language", "")) in (
                "",
                self.draft.language,
            ):
                synset.gloss = f"{synset.gloss}; {_text(child)}".strip("; ")
            elif child.tag == "Example":
                synset.examples += (_text(child).strip('"'),)
            elif child.tag == "SynsetRelation":
                kind = _KINDS.get(child.get("relType"), Relation.RELATED)
                verbs = kind == Relation.SIMILAR and element.get("partOfSpeech") == "v"
                self.draft.relate(id, child.get("target", ""), Relation.VERB_GROUP if verbs else kind)

    def finished(self) -> Draft:
        draft = self.draft
        if not self.has_base and draft.language:
            raise InputError("this only extends another wordnet; pass that one", self.source.path)
        if self.skipped and not draft.entries:
            languages = ", ".join(sorted(self.skipped))
            raise InputError(f"this is a lexicon of {languages}, not {draft.language}", self.source.path)
        # The schema has `members` list senses, and the Open English WordNet lists entries there.
        for lemma, pos, synset, *ids in self.members:
            draft.entries[lemma, pos][synset].place = max(self.places.get((synset, id), 0) for id in ids)
        structured = bool(draft.relations)
        for source, target, kind in self.sense_relations:
            (synset, word) = self.senses[source]
            (other, other_word) = self.senses.get(target, (target, ""))
            draft.relate(synset, other, kind, (word, other_word))
        if self.ilis:
            wordnet = self.source.english()
            princeton.identify(draft, self.ilis, wordnet)
            if draft.language == "en":
                princeton.carry_counts(draft, wordnet)
            if draft.language != "en" or not structured:
                princeton.borrow(draft, wordnet)
        return draft
