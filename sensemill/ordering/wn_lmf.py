"""Reorders the senses of a WN-LMF document, and makes such a document of a lexicon that came as none."""

import io
import re
from pathlib import Path

import numpy as np
from lxml import etree

from sensemill.lexicons import Lexicon, princeton
from sensemill.lexicons.formats.markup import Element
from sensemill.lexicons.formats.wn_lmf import RELATION_TYPES
from sensemill.lexicons.relations import Relation
from sensemill.ordering.order import SenseOrder
from sensemill.review.new_senses import DUBLIN_CORE, LMF_HEADER, add_element, clean_text, lmf_tag

_NO_NAME = re.compile(r"[^A-Za-z0-9._-]")


def reordered(document: bytes, order: SenseOrder) -> bytes:
    """The same document, but for the order of each entry's senses and their counts."""
    tree = etree.parse(io.BytesIO(document), etree.XMLParser(resolve_entities=False, no_network=True))
    for entry in tree.iter("LexicalEntry"):
        lemma = entry.find("Lemma").get("writtenForm")
        senses = entry.findall("Sense")
        places = [(entry.index(sense), sense.tail, sense.get("n")) for sense in senses]
        for sense in senses:
            entry.remove(sense)
        senses.sort(key=lambda sense: order.rank(lemma, sense.get("synset")))
        for sense, (place, tail, number) in zip(senses, places, strict=True):
            entry.insert(place, sense)
            sense.tail = tail
            if number:  # WN-LMF 1.4 may state the order
                sense.set("n", number)
            _recount(sense, order.count(lemma, sense.get("synset")))
    # wn wants the declaration with these very quotes.
    declaration = LMF_HEADER.splitlines(keepends=True)[0]
    return declaration + etree.tostring(tree, encoding="utf-8", xml_declaration=False) + b"\n"


def _recount(sense: Element, count: int | None) -> None:
    if count is None:
        return
    for old in sense.findall("Count"):
        sense.remove(old)
    if count:
        add_element(sense, "Count").text = str(count)


def as_document(lexicon: Lexicon, order: SenseOrder, wordnet: Lexicon | None, path: Path) -> bytes:
    """All that the lexicon holds of its own. Synsets of `wordnet` get their interlingual ids."""
    name = _xml_name(f"sensemill-{path.name.partition('.')[0]}")
    root = etree.Element("LexicalResource", nsmap={"dc": DUBLIN_CORE})
    about = {"label": lexicon.meta["title"], "license": lexicon.meta.get("licence", "")}
    body = add_element(root, "Lexicon", id=name, language=lexicon.language, email="", version="1", **about)
    names = [f"{name}-{_xml_name(id)}" for id in lexicon.ids]
    tags = _add_entries(body, lexicon, order, names)
    ilis = {id: ili for ili, id in princeton.interlingual_ids(wordnet).items()} if wordnet else {}
    for synset in np.unique(lexicon.senses.values).tolist():
        ili = ilis.get(lexicon.wordnet_ids[synset], "")
        element = add_element(body, "Synset", id=names[synset], ili=ili, partOfSpeech=tags[synset])
        if topic := lexicon.topics[synset]:
            element.set("lexfile", topic)
        if gloss := lexicon.glosses[synset]:
            add_element(element, "Definition").text = clean_text(gloss)
        for kind, target in _relations(lexicon, synset):
            if target in tags:
                add_element(element, "SynsetRelation", relType=kind, target=names[target])
        for example in lexicon.examples[synset].splitlines():
            add_element(element, "Example").text = clean_text(example)
    return LMF_HEADER + etree.tostring(root, encoding="utf-8", pretty_print=True)


def _add_entries(body: Element, lexicon: Lexicon, order: SenseOrder, names: list[str]) -> dict[int, str]:
    """Return the part of speech of each synset that has a word."""
    tags = {}
    ids = list(lexicon.ids)
    synsets = lexicon.senses.values.tolist()
    written = lexicon.terms.take(lexicon.sense_terms)
    starts = lexicon.senses.starts.tolist()
    for number, (lemma, pos, _) in enumerate(lexicon.words()):
        entry = add_element(body, "LexicalEntry", id=f"{body.get('id')}-w{number}")
        add_element(entry, "Lemma", writtenForm=lemma, partOfSpeech=lmf_tag(pos))
        senses = range(starts[number], starts[number + 1])
        for sense in sorted(senses, key=lambda own: order.rank(written[own], ids[synsets[own]])):
            synset = synsets[sense]
            tags[synset] = lmf_tag(pos)
            element = add_element(entry, "Sense", id=f"{body.get('id')}-s{sense}", synset=names[synset])
            if key := lexicon.keys[sense]:
                element.set(f"{{{DUBLIN_CORE}}}identifier", key)
            count = order.count(written[sense], ids[synset])
            _recount(element, int(lexicon.counts[sense]) if count is None else count)
    return tags


def _relations(lexicon: Lexicon, synset: int) -> list[tuple[str, int]]:
    """WN-LMF has no derivation or pertainym between synsets, and calls what it lacks `other`."""
    own = slice(*lexicon.relations.starts[synset : synset + 2])
    found = []
    for kind, target in zip(
        lexicon.relation_kinds[own].tolist(), lexicon.relations.values[own].tolist(), strict=True
    ):
        is_between_words = kind in (Relation.DERIVATION, Relation.PERTAINYM)
        found.append(("other" if is_between_words else RELATION_TYPES.get(kind, "other").split()[0], target))
    return list(dict.fromkeys(found))


def _xml_name(text: str) -> str:
    return _NO_NAME.sub(lambda letter: f"-{ord(letter[0]):x}-", text)
