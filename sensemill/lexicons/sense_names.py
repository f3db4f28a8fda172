"""The names that other tools give a sense: sense keys, NLTK's names, interlingual ids and offsets."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Index, Ragged
from sensemill.language.spelling import key_of
from sensemill.lexicons.lexicon import Lexicon, LexiconSource
from sensemill.lexicons.princeton import interlingual_ids, synset_id
from sensemill.records import Word

_OFFSET = re.compile(r"(?:wn:|eng-30-|omw-en-)?(\d{1,8})[-.]?([nvars])")
_ILI = re.compile(r"(?:ili:)?(i\d{1,6})")
_NLTK_NAME = re.compile(r"(.+)\.([nvars])\.(\d\d)")
_PRINTED = re.compile(r"""(?:synset|sense)\(["'](.+)["']\)""")
# In a list of words, 90s and i18 are no names.
_UNLIKE_A_WORD = re.compile(r"\d{7}|%[1-5]:|\.[nvars]\.\d\d|\w\.\.?\d|^(?:ili:i|i\d\d)\d|^wikt:", re.IGNORECASE)


class OtherNames(NamedTuple):
    """What `--ids` adds to a row."""

    sense_key: str = ""
    synset_name: str = ""
    ili: str = ""
    synonyms: str = ""
    english_synonyms: str = ""


def may_name_senses(words: Sequence[Word]) -> list[int]:
    """The places of the words that look like a sense's name."""
    return [
        place
        for place, word in enumerate(words)
        if not word.word.isalpha() and _UNLIKE_A_WORD.search(word.word)
    ]


class SenseNames:
    """Between a lexicon's ids and other names. `princeton()` opens WordNet 3.0, if it has to."""

    def __init__(self, source: LexiconSource, princeton: Callable[[], Lexicon]):
        self._source = source
        self._lexicon = source.at_hand
        self._princeton = princeton

    def ids_of(self, names: Iterable[str]) -> dict[str, str]:
        """The lexicon's id for each name that it knows."""
        distinct = list(dict.fromkeys(names))
        found = {name: name for name in compress(distinct, self._source.has_senses(distinct))}
        for name in distinct:
            if name not in found and (synset := self._synset(name)) >= 0:
                found[name] = self._lexicon.ids[synset]
        return found

    def word_of(self, name: str, id: str) -> Word | None:
        """The word that a sense's name holds, or else its synset's first. None if the language has no word."""
        lexicon = self._lexicon
        synset = lexicon.id_index.find([id])[0]
        senses = self._senses_by_synset[synset].tolist() if synset >= 0 else []
        if not senses:
            return None
        named = key_of(re.split(r"%|\.[nvars]\.\d", name)[0])
        lemmas = {sense: lexicon.terms[lexicon.sense_terms[sense]] for sense in senses}
        sense = min(
            senses, key=lambda own: (key_of(lemmas[own]) != named, lexicon.places[own], -lexicon.sources[own])
        )
        entry = lexicon.senses.starts.searchsorted(sense, "right") - 1
        return Word(lexicon.terms[lexicon.entry_terms[entry]], lexicon.tags[lexicon.entry_tags[entry]])

    def others(self, lexicon: Lexicon, lemma: str, id: str) -> OtherNames:
        """`lexicon` covers the lemma. Outside English, the key is that of the first English word."""
        synset = lexicon.synsets_named([id], lemma)[0]
        if synset < 0:
            return OtherNames()
        members = lexicon.terms.take(lexicon.members[synset])
        is_english = lexicon.language == "en"
        key = name = ili = ""
        english = members if is_english else []
        if offset := lexicon.wordnet_ids[synset]:
            wordnet = self._wordnet
            number = wordnet.id_index.find([offset])[0]
            if number >= 0:
                name, *keys = wordnet.aliases[number].split()
                by_word = {key_of(own.partition("%")[0]): own for own in reversed(keys)}
                key = by_word.get(key_of(lemma), "") if is_english else keys[0]
                ili = self._ilis[offset]
                english = english or wordnet.terms.take(wordnet.members[number])
                english.sort(key=lambda word: [*keys, ""].index(by_word.get(key_of(word), "")))
        if is_english and lexicon.whole and not lexicon.has("aliases"):
            key = self._own_key(lemma, synset) or key
        synonyms = ", ".join(word for word in members if key_of(word) != key_of(lemma))
        return OtherNames(key, name, ili, synonyms, ", ".join(english))

    def _own_key(self, lemma: str, synset: int) -> str:
        lexicon = self._lexicon
        senses = self._senses_by_synset[synset].tolist()
        own = (n for n in senses if key_of(lexicon.terms[lexicon.sense_terms[n]]) == key_of(lemma))
        return next((lexicon.keys[sense] for sense in own), "")

    def _synset(self, name: str) -> int:
        """-1 for an unknown name."""
        spelling = name.strip().casefold()
        if printed := _PRINTED.fullmatch(spelling):
            spelling = printed[1]
        if "%" in spelling and (sense := self._key_index.find([spelling])[0]) >= 0:
            return int(self._lexicon.senses.values[sense])
        if len(self._lexicon.wordnet_ids.utf8) and (offset := self._offset(spelling)):
            return int(self._offset_index.find([offset])[0])
        return int(self._folded_index.find([spelling])[0])

    def _offset(self, name: str) -> str:
        """The id in WordNet 3.0."""
        if match := _OFFSET.fullmatch(name):
            return synset_id(f"{match[1]:0>8}{match[2]}")
        if match := _ILI.fullmatch(name):
            return self._offsets_by_ili.get(match[1], "")
        match = _NLTK_NAME.fullmatch(name)
        if not (match or "%" in name):
            return ""
        name = name.replace(" ", "_")
        return self._offsets_by_alias.get(name) or (self._numbered(*match.groups()) if match else "")

    def _numbered(self, lemma: str, pos: str, number: str) -> str:
        """NLTK also takes a synset's other words. Before 3.9 it numbered satellites among all adjectives."""
        wordnet = self._wordnet
        for entry in wordnet.find([Word(lemma, pos.replace("s", "a"))]).entries.values[:1]:
            synsets = wordnet.senses[entry].tolist()
            satellites = [synset for synset in synsets if "%5:" in wordnet.aliases[synset]]
            for own in [satellites, synsets] if pos == "s" else [synsets]:
                if 0 < int(number) <= len(own):
                    return wordnet.ids[own[int(number) - 1]]
        return ""

    @cached_property
    def _wordnet(self) -> Lexicon:
        own = self._lexicon.english or self._lexicon
        return own if own.has("aliases") and own.meta.get("offsets") != "other" else self._princeton()

    @cached_property
    def _offsets_by_alias(self) -> dict[str, str]:
        pairs = zip(self._wordnet.ids, self._wordnet.aliases, strict=True)
        return {alias: id for id, aliases in pairs for alias in aliases.split()}

    @cached_property
    def _offsets_by_ili(self) -> dict[str, str]:
        return interlingual_ids(self._wordnet)

    @cached_property
    def _ilis(self) -> dict[str, str]:
        return {offset: ili for ili, offset in self._offsets_by_ili.items()}

    @cached_property
    def _offset_index(self) -> Index:
        return Index.of(self._lexicon.wordnet_ids)

    @cached_property
    def _key_index(self) -> Index:
        return Index.of(map(str.casefold, self._lexicon.keys))

    @cached_property
    def _folded_index(self) -> Index:
        return Index.of(map(str.casefold, self._lexicon.ids))

    @cached_property
    def _senses_by_synset(self) -> Ragged:
        synsets = self._lexicon.senses.values
        return Ragged.grouped(synsets, np.arange(len(synsets)), len(self._lexicon.ids))
