"""Accepted findings as a WN-LMF extension or as SALDO rows."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from lxml import etree
from xxhash import xxh3_64_hexdigest

from sensemill.errors import InputError
from sensemill.lexicons import Lexicon
from sensemill.lexicons.lexicon import is_own
from sensemill.records import Word
from sensemill.review.hypernyms import PRINCETON, Hypernym
from sensemill.review.verdicts import Verdict, one_line

LMF_HEADER = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n'
    b'<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.3.dtd">\n'
)
DUBLIN_CORE = "https://globalwordnet.github.io/schemas/dc/"
_SALDO_TAGS = {"n": "nn", "v": "vb", "a": "av", "r": "ab"}
_SALDO_ROOT = "PRIM..1"


def base_of(naming: str, about: Mapping[str, Any], extends: str = "") -> str:
    """The ID:VERSION of the wordnet that new senses extend; empty if they make a wordnet of their own."""
    if extends and not re.fullmatch(r"[A-Za-z][\w.-]*:[\w.+-]+", extends):
        raise InputError(f"the wordnet to extend is written like oewn:2024, not {extends[:40]!r}")
    if extends or naming in ("saldo", "babelnet", "wiktionary"):
        return extends
    if naming == "wordnet":
        return PRINCETON
    if not is_own(naming) and "specifier" not in about:  # several were merged
        raise InputError(f"say which wordnet these senses extend, as in {naming}:VERSION")
    return about.get("specifier", "")


def wn_lmf(
    senses: Sequence[Verdict],
    about: Mapping[str, Any],
    credits: Sequence[str],
    extends: str = "",
    targets: Mapping[str, Hypernym] = {},
) -> bytes:
    """An extension of the wordnet `extends`, or else a wordnet. `targets` has the possible hypernyms.

    `about` has the language, title and licence of the lexicon that the senses were judged in.
    """
    name = f"sensemill-{about['language']}"
    base, _, version = extends.partition(":")
    content = xxh3_64_hexdigest(repr([senses, extends, dict(targets)]).encode())[:8]
    root = etree.Element("LexicalResource", nsmap={"dc": DUBLIN_CORE})
    body = add_element(
        root,
        "LexiconExtension" if base else "Lexicon",
        id=name,
        label=f"New senses for {about['title']}",
        language=about["language"],
        email="",
        license=about.get("licence") or "",
        version=f"{datetime.now(UTC):%Y.%m.%d}+{content}",  # wn skips a version that it has
        note="; ".join(credits),
    )
    if base:
        add_element(body, "Extends", id=base, version=version)
    senses = [sense._replace(word=sense.entry[0]) for sense in senses]
    entries: dict[tuple[str, str], Any] = {}
    for sense in senses:
        if (sense.word, sense.pos) not in entries:
            entry = entries[sense.word, sense.pos] = add_element(
                body, "LexicalEntry", id=f"{name}-w{sense.subject}"
            )
            add_element(entry, "Lemma", writtenForm=sense.word, partOfSpeech=lmf_tag(sense.pos))
        ids = {"id": f"{name}-s{sense.subject}", "synset": f"{name}-{sense.subject}"}
        add_element(entries[sense.word, sense.pos], "Sense", **ids)
    hypernyms = set()
    for sense in senses:
        synset = add_element(
            body, "Synset", id=f"{name}-{sense.subject}", ili="", partOfSpeech=lmf_tag(sense.pos)
        )
        synset.set(f"{{{DUBLIN_CORE}}}contributor", sense.reviewer)
        if sense.gloss:
            add_element(synset, "Definition").text = sense.gloss
        # Only nouns and verbs have hypernyms.
        if (target := targets.get(sense.descriptor)) and sense.pos == target.pos in ("n", "v"):
            add_element(
                synset, "SynsetRelation", relType="hypernym", target=target.id or f"{name}-{target.ili}"
            )
            hypernyms.add(target)
        elif sense.descriptor:
            synset.set("note", clean_text(f"descriptor: {sense.descriptor}"))
        for text, _, _ in json.loads(sense.examples or "[]"):
            add_element(synset, "Example").text = clean_text(text)
    for target in sorted(hypernyms):
        if target.id:
            add_element(body, "ExternalSynset", id=target.id)
        else:
            add_element(
                body,
                "Synset",
                id=f"{name}-{target.ili}",
                ili=target.ili,
                partOfSpeech=target.pos,
                lexicalized="false",
            )
    return LMF_HEADER + etree.tostring(root, encoding="utf-8", pretty_print=True)


def saldo_rows(senses: Sequence[Verdict], lexicon: Lexicon, credits: Sequence[str]) -> bytes:
    """Rows to append to SALDO's tab file. Each sense takes its word's next free number.

    A gloss, which SALDO has no column for, stands in a comment. The paradigm is left for a person to fill in.
    """
    if senses[0].naming != "saldo":
        raise InputError(f"these senses were judged in {lexicon.meta['title']}; SALDO rows need SALDO")
    lines = [f"# {clean_text(credit)}" for credit in credits]
    numbers = Counter[str]()
    for sense in [own._replace(word=own.entry[0]) for own in senses]:
        name = "_".join(sense.word.split())
        numbers[name] += 1
        while lexicon.id_index.find([f"{name}..{numbers[name]}"])[0] >= 0:
            numbers[name] += 1
        lemgram = _lemgram(lexicon, sense.word, sense.pos)
        tag = lemgram.rsplit(".", 2)[1]
        cells = [f"{name}..{numbers[name]}", sense.descriptor, _SALDO_ROOT, lemgram, sense.word, tag, ""]
        if sense.gloss:
            lines.append(f"# {cells[0]}: {sense.gloss}")
        lines.append("\t".join(map(clean_text, cells)))
    return "".join(f"{line}\n" for line in lines).encode()


def _lemgram(lexicon: Lexicon, word: str, pos: str) -> str:
    found = lexicon.find([Word(word, pos)])
    for entry in found.entries[0].tolist() if found.matches[0] == "exact" else ():
        if lemgram := lexicon.lemgrams[lexicon.senses.starts[entry]]:
            return lemgram
    multiword = "m" if " " in word else ""
    return f"{'_'.join(word.split())}..{_SALDO_TAGS.get(pos, pos)}{multiword}.1"


def lmf_tag(pos: str) -> str:
    return {"pm": "n"}.get(pos, pos if pos in _SALDO_TAGS else "x")


def add_element(parent: Any, tag: str, **attributes: str) -> Any:
    return etree.SubElement(parent, tag, {name: clean_text(value) for name, value in attributes.items()})


def clean_text(text: str) -> str:
    return one_line(text, "", len(text))
