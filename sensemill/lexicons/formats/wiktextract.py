"""Wiktionary, as the JSON Lines that wiktextract makes of an edition. Only the wanted language is held."""

import json
import re
import sys
from collections.abc import Iterator
from typing import Any

from xxhash import xxh3_64_hexdigest

from sensemill import limits, progress
from sensemill.errors import InputError, LimitError
from sensemill.files.streams import open_bytes
from sensemill.language.codes import names_of, read_language
from sensemill.language.spelling import plain
from sensemill.language.tags import read_pos
from sensemill.lexicons.draft import Draft
from sensemill.lexicons.formats import LexiconFile
from sensemill.lexicons.relations import Relation

Record = dict[str, Any]

_EXAMPLES = 2  # of a sense, the shortest; the encoder reads no more
_EXAMPLE_CHARACTERS = 200
_RELATED_WORDS = 8
_PLACEHOLDER = re.compile(r"definizione mancante|définition manquante|this term needs a|[\W_]*$", re.IGNORECASE)
_TAGS = {"unknown": "", "adj_noun": "a", "adnominal": "a", "character": "", "phrase": "", "abbrev": ""}
_NO_WORDS = ("romanization", "soft-redirect", "hard-redirect")
_OUTDATED = ("obsolete", "archaic")
_LABELS = frozenset(
    [
        "archaic",
        "childish",
        "colloquial",
        "dated",
        "derogatory",
        "dialectal",
        "euphemistic",
        "familiar",
        "figurative",
        "figuratively",
        "formal",
        "historical",
        "humorous",
        "informal",
        "jargon",
        "literary",
        "obsolete",
        "offensive",
        "poetic",
        "rare",
        "regional",
        "slang",
        "vulgar",
    ]
)
# What inflection tables hold besides the word's own forms.
_NO_FORMS = frozenset(
    [
        "abbreviation",
        "auxiliary",
        "class",
        "classifier",
        "counter",
        "diminutive",
        "error-unrecognized-form",
        "inflection-template",
        "multiword-construction",
        "romanization",
        "table-tags",
        "transliteration",
    ]
)


def matches(source: LexiconFile) -> bool:
    return source.start.lstrip("\ufeff \n").startswith("{") and '"lang_code"' in source.start


def read(source: LexiconFile) -> Draft:
    draft = Draft(source.language)
    outdated: set[str] = set()
    for line, record in _records(source):
        try:
            language = _language_of(record)
            draft.language = draft.language or language
            if language in names_of(draft.language):
                outdated.update(_add_entry(draft, record))
            elif language and not source.language:
                raise InputError("it holds several languages; choose one with --lang", source.path, line)
        except (AttributeError, LookupError, TypeError):
            raise InputError("this is not an entry as wiktextract writes it", source.path, line) from None
    if not draft.entries:
        raise InputError(f"it has no senses of {draft.language or 'any'} words", source.path)
    _relate(draft)
    # Some editions put the oldest sense first, and the order counts as evidence of use.
    for entry, senses in draft.entries.items():
        if not outdated.isdisjoint(senses):
            draft.entries[entry] = dict(sorted(senses.items(), key=lambda pair: pair[0] in outdated))
    draft.share_untagged()
    draft.meta = {"title": f"Wiktionary ({draft.language})", "licence": "CC BY-SA, Wiktionary"}
    return draft


def _records(source: LexiconFile) -> Iterator[tuple[int, Record]]:
    """A line that nowhere names the language is not parsed."""
    codes = "|".join(names_of(source.language)) if source.language else ""
    wanted = re.compile(rf'"lang_code" ?: ?"(?:{codes})'.encode())
    with open_bytes(source.path) as stream, progress.step("Reading Wiktionary's entries"):
        for number, line in enumerate(iter(lambda: stream.readline(limits.LINE_CHARACTERS), b""), 1):
            if len(line) == limits.LINE_CHARACTERS:
                raise LimitError(f"longer than {limits.LINE_CHARACTERS:,} bytes", source.path, number)
            if wanted.search(line) or not (line.isspace() or line.rstrip().endswith(b"}")):
                try:
                    yield number, json.loads(line)
                except (ValueError, RecursionError):
                    raise InputError("the line is not JSON, or is cut off", source.path, number) from None


def _language_of(record: Record) -> str:
    """Wiktionary has codes of its own, such as gem-pro."""
    code = record.get("lang_code", "")
    return read_language(code) if code in ("nb", "cmn", "arb") else code


def _add_entry(draft: Draft, record: Record) -> Iterator[str]:
    """Add a word's senses and forms, and give the ids of the senses that are out of use."""
    lemma = plain(record.get("word", ""))
    tag = record.get("pos", "")
    if not lemma or tag in _NO_WORDS:
        return
    pos = sys.intern(_TAGS[tag] if tag in _TAGS else read_pos(tag))
    senses = []
    for sense in record.get("senses", ()):
        for target in [*sense.get("form_of", ()), *sense.get("alt_of", ())]:
            draft.inflect(plain(target["word"]), pos, lemma)
        gloss = " ".join(" ".join(sense.get("glosses", ())).split())
        is_form = "form_of" in sense or "alt_of" in sense or "form-of" in sense.get("tags", ())
        if not is_form and not _PLACEHOLDER.match(gloss):
            senses.append((sense, gloss))
    for place, (sense, gloss) in enumerate(senses, 1):
        id = _sense_id(lemma, pos, sense, gloss)
        draft.sense(lemma, pos, id)
        synset = draft.synsets[id]
        labels = [*(own for own in sense.get("tags", ()) if own in _LABELS), *sense.get("topics", ())[:1]]
        synset.gloss = f"({', '.join(labels)}) {gloss}" if labels else gloss
        synset.examples = _examples(sense)
        index = "" if len(senses) == 1 else str(sense.get("sense_index", place))
        synset.members = _related(record, sense, "synonyms", index)
        synset.cues = _related(record, sense, "hypernyms", index)
        if any(label in _OUTDATED for label in labels):
            yield id
    if senses and (forms := list(_forms(record, lemma))):
        draft.inflect(lemma, pos, *forms)


def _sense_id(lemma: str, pos: str, sense: Record, gloss: str) -> str:
    """It rests on what a sense says and not on its place, which changes whenever one is added above it."""
    letters = re.sub(r"^\([^)]*\)|[\W_]", "", gloss.casefold()) or gloss
    fixed = "".join(sense.get("senseid", ())[:1])
    digest = xxh3_64_hexdigest((fixed or letters).encode("utf-8", "replace"))[:6]
    return f"wikt:{lemma.replace(' ', '_')}:{pos}:{digest}"


def _examples(sense: Record) -> tuple[str, ...]:
    texts = (" ".join(example.get("text", "").split()) for example in sense.get("examples", ()))
    return tuple(sorted((text for text in texts if 0 < len(text) <= _EXAMPLE_CHARACTERS), key=len)[:_EXAMPLES])


def _related(record: Record, sense: Record, kind: str, index: str) -> tuple[str, ...]:
    """The sense's own, and those that the entry gives for its `index`, or all for its only sense."""
    shared = [own for own in record.get(kind, ()) if not index or index in _indexes(own)]
    words = (plain(own.get("word", "")) for own in [*sense.get(kind, ()), *shared])
    return tuple(map(sys.intern, dict.fromkeys(filter(None, words))))[:_RELATED_WORDS]


def _indexes(related: Record) -> list[str]:
    return re.findall(r"\w+", str(related.get("sense_index", "")))


def _forms(record: Record, lemma: str) -> Iterator[str]:
    """German tables put an article or a pronoun before each form."""
    for form in record.get("forms", ()):
        words = form.get("form", "").rstrip("!").split()
        if record.get("lang_code") == "de" and record["pos"] == "noun" and " " not in lemma:
            words = words[-1:]
        is_own = _NO_FORMS.isdisjoint(form.get("tags", ())) and len(words) == lemma.count(" ") + 1
        if is_own and any(map(str.isalpha, words[0])):
            yield " ".join(words)


def _relate(draft: Draft) -> None:
    """Wiktionary names a hypernym by its word alone, which is enough if that has one sense."""
    for (_, pos), senses in draft.entries.items():
        for id in senses:
            for word in draft.synsets[id].cues:
                if len(above := draft.entries.get((word, pos), ())) == 1:
                    draft.relate(id, next(iter(above)), Relation.HYPERNYM)
