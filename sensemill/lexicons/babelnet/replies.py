"""Reduces BabelNet's replies to what sensemill uses, which is also what the cache keeps."""

import re
from typing import Any, TypedDict

from sensemill.language.spelling import plain
from sensemill.lexicons.princeton import synset_id

GOOD = "good"
REDIRECTION = "redirection"
TRANSLATION = "translation"

_QUALITY_BY_TYPE = {"POTENTIAL_NEAR_SYNONYM_OR_WORSE": REDIRECTION, "AUTOMATIC_TRANSLATION": TRANSLATION}
_QUALITY_BY_SOURCE = {
    **dict.fromkeys(["WIKIRED", "WIKIDATA_ALIAS", "WIKIQUREDI"], REDIRECTION),
    **dict.fromkeys(["WNTR", "WIKITR"], TRANSLATION),
}
# Best first. Any other pointer of the hypernym group follows them, and automatic ones come last.
_POINTERS = (("@", "@i"), ("oewn@", "oewn@i", "wn2020@", "wn2020@i"))
_QUALIFIER = re.compile(r"[_ ]\(.*\)$")


class Member(TypedDict):
    """A word in a synset, as one source lists it. `wordnet` is the WordNet 3.0 id, where that is the source."""

    synset: str
    lemma: str
    language: str
    source: str
    quality: str
    wordnet: str


class Concept(TypedDict):
    """A synset. `glosses` and `examples` are by language."""

    members: list[Member]
    glosses: dict[str, list[str]]
    examples: dict[str, list[str]]
    wordnet: str
    named_entity: bool


def members(reply: Any) -> list[Member]:
    """From `getSenses`."""
    return [_member(sense["properties"]) for sense in _listed(reply)]


def concept(reply: Any) -> Concept:
    """From `getSynset`. It lists an offset for each wordnet, in no fixed order."""
    offsets = [offset["id"] for offset in reply.get("wnOffsets") or () if offset.get("version") == "WN_30"]
    return {
        "members": members(reply["senses"]),
        "glosses": _by_language(reply.get("glosses"), "gloss"),
        "examples": _by_language(reply.get("examples"), "example"),
        "wordnet": synset_id(offsets[0].removeprefix("wn:")) if offsets else "",
        "named_entity": reply.get("synsetType") == "NAMED_ENTITY",
    }


def hypernyms(reply: Any) -> list[str]:
    """From `getOutgoingEdges`: each target of the most reliable kind of pointer once, in any language."""
    edges = [
        (_unreliability(edge["pointer"]), edge["target"])
        for edge in _listed(reply)
        if edge["pointer"].get("relationGroup") == "HYPERNYM"
    ]
    best = min((rank for rank, _ in edges), default=0)
    return sorted({target for rank, target in edges if rank == best})


def _listed(reply: Any) -> list[Any]:
    if not isinstance(reply, list):
        raise TypeError("not a list")
    return reply


def _member(sense: dict[str, Any]) -> Member:
    source = sense.get("source", "")
    lemma = sense.get("lemma") or {}
    # `simpleLemma` may have lost its capitals.
    written = _QUALIFIER.sub("", sense.get("fullLemma") or lemma.get("lemma") or sense["simpleLemma"])
    return {
        "synset": (sense.get("synsetID") or {}).get("id", ""),
        "lemma": plain(written),
        "language": sense["language"].lower(),
        "source": source,
        "quality": _QUALITY_BY_TYPE.get(lemma.get("type", "")) or _QUALITY_BY_SOURCE.get(source, GOOD),
        "wordnet": synset_id(sense.get("wordNetOffset") or "") if source == "WN" else "",
    }


def _by_language(texts: list[dict[str, Any]] | None, name: str) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for text in texts or ():
        if words := " ".join(text[name].split()):
            grouped.setdefault(text["language"].lower(), []).append(words)
    return {language: list(dict.fromkeys(group)) for language, group in grouped.items()}


def _unreliability(pointer: dict[str, Any]) -> int:
    other = len(_POINTERS) + bool(pointer.get("isAutomatic"))
    return next((rank for rank, symbols in enumerate(_POINTERS) if pointer.get("fSymbol") in symbols), other)
