"""Gives typed words their readings, the likeliest first."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, Index, Ragged, hashes_of, spans
from sensemill.language.headwords import Headword, headwords_in
from sensemill.language.segmenting import has_japanese, japanese_lemma
from sensemill.language.spelling import all_plain, all_unified, folded, unaccented
from sensemill.language.tags import CLOSED_CLASSES, Tag, class_of, read_pos, read_tag
from sensemill.lexicons.derived import lexicon_tables
from sensemill.lexicons.lexicon import Lexicon
from sensemill.lexicons.readings.ways import BY_RULE, FUNCTION_WORD, LEMMA, LISTED_FORM
from sensemill.records import Word
from sensemill.resources.store import Store

MATCHES = ("exact", "case", "inflected", "headword", "accent")
EXACT, CASE, INFLECTED, HEADWORD, ACCENT = range(len(MATCHES))

# How often a word of one kind is written in another's letter case.
_SENTENCE_START = 0.05
_ALL_CAPITALS = 0.02
_WITHOUT_ITS_CAPITAL = 0.3  # a name, or a German noun; some lists are all in lower case
# The least share of a reading that is shown, unless the word is its very lemma.
_SHOWN = 0.03
_SHOWN_WITH_TAG = 0.34  # a word with a tag mostly wants one answer
_LONGEST_PHRASE = 5  # words


class Readings(NamedTuple):
    """Each word's `entries`, among which `FUNCTION_WORD` can stand first. The arrays follow its values."""

    entries: Ragged
    shares: Array
    matches: Array  # places in `MATCHES`

    @classmethod
    def by_spelling(cls, lexicon: Lexicon, words: Sequence[Word]) -> "Readings":
        """For a lexicon with no table: each entry that a word's spelling finds, weighted by its senses."""
        entries, matches = lexicon.find(words)
        owners = entries.owners
        sizes = lexicon.senses.lengths[entries.values]
        order = np.lexsort((-sizes, owners))
        numbers = np.array([MATCHES.index(matches[owner]) for owner in owners.tolist()], int)
        shares = sizes / np.bincount(owners, sizes)[owners]
        return cls(Ragged(entries.starts, entries.values[order]), shares[order], numbers)

    def listed(self) -> "Readings":
        """Without the readings as function words."""
        kept = self.entries.values != FUNCTION_WORD
        if kept.all():
            return self
        rows = Ragged.grouped(self.entries.owners[kept], self.entries.values[kept], len(self.entries))
        return Readings(rows, self.shares[kept], self.matches[kept])


Recount = Callable[[str, Array, Array], Array]
"""From a form, its entries and their shares in general, to their shares in some text."""


class _Hits(NamedTuple):
    """Possible readings, in no order. `owners` are places among the words."""

    owners: Array
    entries: Array
    shares: Array
    ways: Array

    def where(self, kept: Array) -> "_Hits":
        return _Hits(*(column[kept] for column in self))

    def joined(self, more: "_Hits") -> "_Hits":
        return _Hits(*map(np.concatenate, zip(self, more, strict=True)))


class ReadingFinder:
    """The first one for a lexicon prepares its table. A `blind` one ignores the lexicon's tag counts."""

    def __init__(self, lexicon: Lexicon, store: Store, *, blind: bool = False):
        self._blind = blind
        self.lexicon = lexicon
        self._language = lexicon.language
        self._store = store
        self._classes = [class_of(tag, lexicon.language) for tag in lexicon.tags]
        self._fits = lru_cache(1024)(self._fitting_tags)

    def of(self, words: Sequence[Word], recount: Recount | None = None) -> Readings:
        """A word with a tag has only the readings that fit it, and its own lemma first.

        A reading is left out if it is neither likely nor the word's own lemma.
        """
        if not len(self.lexicon.entry_terms):
            return Readings.by_spelling(self.lexicon, words)
        spellings = all_plain([word.word for word in words])
        tags = [word.pos for word in words]
        hits = self._hits(spellings)
        guessed = np.full(len(words), -1)
        missing = np.flatnonzero(np.bincount(hits.owners, minlength=len(words)) == 0)
        for place, (word, tag), match in self._guesses(spellings, missing.tolist()):
            spellings[place] = word
            tags[place] = tags[place] or tag
            guessed[place] = match
        if len(respelled := np.flatnonzero(guessed >= 0)):
            more = self._hits([spellings[place] for place in respelled.tolist()])
            hits = hits.joined(more._replace(owners=respelled[more.owners]))
        if recount:
            hits = _recounted(hits, spellings, recount)
        return self._ranked(hits, spellings, tags, guessed)

    def are_lemmas(self, words: Sequence[Word]) -> Array:
        """Whether each word is a lemma, perhaps with a capital added. Not *banks*, which only Banks is."""
        lexicon = self.lexicon
        entries, matches = lexicon.find(words)
        written = Ragged(lexicon.senses.starts, lexicon.sense_terms).take(entries.values)
        as_lemma = written.values == lexicon.entry_terms[entries.values][written.owners]
        terms = lexicon.terms.take(lexicon.entry_terms[entries.values])
        pairs = zip(terms, entries.owners.tolist(), strict=True)
        as_lemma &= np.array([term.islower() or matches[owner] == "exact" for term, owner in pairs], bool)[
            written.owners
        ]
        tags = (read_tag(word.pos, self._language) for word in words)
        plain = [
            match in ("exact", "case") and not (tag and tag.inflected)
            for match, tag in zip(matches, tags, strict=True)
        ]
        return np.array(plain, bool) & (np.bincount(entries.owners[written.owners], as_lemma, len(words)) > 0)

    def lemma_keys(self, forms: Sequence[str]) -> list[set[str]]:
        """The unified spelling of every lemma that each form can have, however seldom."""
        if not len(self.lexicon.entry_terms):
            return [set() for _ in forms]
        hits = self._hits(all_plain(list(forms)))
        hits = hits.where(hits.entries >= 0)
        lemmas = all_plain(self.lexicon.terms.take(self.lexicon.entry_terms[hits.entries]))
        keys: list[set[str]] = [set() for _ in forms]
        for owner, key in zip(hits.owners.tolist(), all_unified(lemmas, self._language), strict=True):
            keys[owner].add(key)
        return keys

    @cached_property
    def _table(self) -> dict[str, Array]:
        name = "blind readings" if self._blind else "readings"
        compute = partial(_reading_tables, blind=self._blind)
        return lexicon_tables(self.lexicon, name, compute, self._store)(self.lexicon)

    def _hits(self, spellings: list[str]) -> _Hits:
        """From the table or, for a form too rare to be there, from the lexicon's own list of forms."""
        table = self._table
        rows = Index(table["hashes"], table["numbers"]).find(all_unified(spellings, self._language))
        known = np.flatnonzero(rows >= 0)
        firsts = table["starts"][rows[known]]
        counts = table["starts"][rows[known] + 1] - firsts
        places = spans(firsts, counts)
        hits = _Hits(np.repeat(known, counts), *(table[name][places] for name in ("entries", "shares", "ways")))
        if not len(rare := np.flatnonzero(rows < 0)):
            return hits
        lexicon = self.lexicon
        keys = lexicon.part("inflected.keys", Index).find(folded(spellings[place]) for place in rare.tolist())
        listed = lexicon.part("inflected.entries", Ragged).take(keys[keys >= 0])
        sizes = lexicon.senses.starts[listed.values + 1] - lexicon.senses.starts[listed.values]
        more = _Hits(rare[keys >= 0][listed.owners], listed.values, sizes, np.full(len(sizes), LISTED_FORM))
        return hits.joined(more)

    def _guesses(self, spellings: list[str], places: list[int]) -> Iterator[tuple[int, Headword, int]]:
        """For each of these unknown words, the first spelling with a reading that it may stand for."""
        unusual = [place for place in places if not (spellings[place].isascii() and spellings[place].isalpha())]
        tried = [(place, *guess) for place in unusual for guess in self._respellings(spellings[place])]
        if not tried:
            return iter(())
        known = np.unique(self._hits([headword.word for _, headword, _ in tried]).owners)
        firsts = {tried[number][0]: tried[number] for number in known[::-1].tolist()}
        return iter(firsts.values())

    def _respellings(self, text: str) -> Iterator[tuple[Headword, int]]:
        headwords = list(headwords_in(text, self._language))
        yield from ((headword, HEADWORD) for headword in headwords if headword.word != text)
        pieces = text.replace("-", " ").split()
        if 1 < len(pieces) <= _LONGEST_PHRASE:
            if "-" in text:
                yield Headword(text.replace("-", "")), CASE
            for place, keys in enumerate(self.lemma_keys(pieces)):
                for key in sorted(keys):
                    yield Headword(" ".join([*pieces[:place], key, *pieces[place + 1 :]])), INFLECTED
        if self._language == "ja" and has_japanese():
            yield Headword(japanese_lemma(text)), INFLECTED
        for word, tag in headwords:
            if not word.isascii() and (bare := unaccented(word, self._language)) != word:
                yield Headword(bare, tag), ACCENT

    def _ranked(self, hits: _Hits, spellings: list[str], tags: list[str], guessed: Array) -> Readings:
        count = len(spellings)
        hits, exact = self._by_letter_case(hits, spellings)
        tagged = np.zeros(count, bool)
        if any(tags):
            kept, tagged = self._by_tags(hits, tags)
            hits = hits.where(kept)
            exact = exact[kept]
        owners = hits.owners
        shares = hits.shares / np.bincount(owners, hits.shares, count)[owners]
        top = np.zeros(count)
        np.maximum.at(top, owners, shares)
        is_function = hits.entries == FUNCTION_WORD
        is_lemma = (hits.ways == LEMMA) & ~is_function
        own = exact | (is_lemma & ~_any(owners, exact, count) & ~tagged[owners])
        likely = ~is_function & (shares >= np.where(tagged, _SHOWN_WITH_TAG, _SHOWN)[owners])
        is_tagged_lemma = tagged[owners] & _any(owners, exact, count)
        # With its tag, bard is not bar with an ending.
        likely = (likely | (shares == top[owners])) & ~(is_tagged_lemma & (hits.ways == BY_RULE))
        shown = np.flatnonzero(own | likely)
        leads = tagged[owners] & exact & ~self._is_name_in_lower_case(hits.entries)
        shown = shown[np.lexsort((hits.entries[shown], -shares[shown], ~leads[shown], owners[shown]))]
        owners = owners[shown]
        matches = np.where(exact[shown], EXACT, np.where(hits.ways[shown] == LEMMA, CASE, INFLECTED))
        matches = np.where(guessed[owners] >= 0, guessed[owners], matches)
        rows = Ragged.grouped(owners, hits.entries[shown], count)
        return Readings(rows, shares[shown] / np.bincount(owners, shares[shown], count)[owners], matches)

    def _by_letter_case(self, hits: _Hits, spellings: list[str]) -> tuple[_Hits, Array]:
        """The hits weighted by how each word was typed, and whether each is the very lemma that was."""
        table = self._table
        owners = hits.owners
        listed = hits.entries >= 0
        exact = listed & (table["lemma_hashes"][hits.entries] == hashes_of(spellings)[owners])
        capitalised = listed & table["capitalised"][hits.entries]
        weights = np.where(capitalised, _WITHOUT_ITS_CAPITAL, 1.0)
        if not "".join(spellings).islower():
            has_capital = ~np.fromiter(map(str.__eq__, spellings, map(str.lower, spellings)), bool)[owners]
            all_capitals = np.fromiter(map(str.isupper, spellings), bool)[owners]
            weights = np.where(has_capital, np.where(capitalised, 1, _SENTENCE_START), weights)
            weights = np.where(exact, 1, np.where(all_capitals, _ALL_CAPITALS, weights))
        # WordNet has London twice, with and without its capital. One is enough.
        repeated = listed & table["repeated"][hits.entries]
        has_twin = _any(owners, repeated & exact, len(spellings)) & self._is_name_in_lower_case(hits.entries)
        kept = ~(repeated & ~exact) & ~has_twin
        return hits._replace(shares=hits.shares * weights).where(kept), exact[kept]

    def _by_tags(self, hits: _Hits, tags: list[str]) -> tuple[Array, Array]:
        """Which hits fit their word's tag, and which words have a tag that names a class."""
        distinct = {tag: number for number, tag in enumerate(dict.fromkeys(tags))}
        numbers = np.fromiter(map(distinct.__getitem__, tags), np.int32, len(tags))
        owners = hits.owners
        columns = np.where(hits.entries >= 0, self.lexicon.entry_tags[hits.entries], -1)
        fits, falls_back = np.stack([self._fits(tag) for tag in distinct], axis=1)[:, numbers[owners], columns]
        kept = fits | (falls_back & ~_any(owners, fits, len(tags)))
        known = [read_tag(tag, self._language) for tag in distinct]
        says_inflected = np.array([bool(tag and tag.inflected) for tag in known])[numbers[owners]]
        # A plural may be its own lemma, as sheep is, so only a known form of another loses that reading.
        is_form = _any(owners, kept & (hits.ways == LISTED_FORM), len(tags))
        kept &= ~(says_inflected & is_form & (hits.ways != LISTED_FORM))
        return kept, np.array([tag != Tag() for tag in known])[numbers]

    def _fitting_tags(self, text: str) -> Array:
        """Whether a tag fits each of the lexicon's and then a function word; and the same for its fallback."""
        tag = read_tag(text, self._language)
        if tag == Tag():
            return np.ones((2, len(self._classes) + 1), bool)
        rows = []
        for wanted in (tag.classes, (tag.fallback,)) if tag else ((read_pos(text),), ()):
            is_closed = any(name in CLOSED_CLASSES for name in wanted)
            # Tag sets draw the lines between the closed classes in different places.
            fits = [own in wanted or (is_closed and own in CLOSED_CLASSES) or not own for own in self._classes]
            rows.append([*fits, is_closed])
        return np.array(rows, bool)

    def _is_name_in_lower_case(self, entries: Array) -> Array:
        return (entries >= 0) & self._table["only_names"][entries] & ~self._table["capitalised"][entries]


def why_unlisted(word: Word, lexicon: Lexicon) -> str:
    """The status of a word that has no entry: a tag that is not understood, a closed class, or no such word."""
    tag = read_tag(word.pos, lexicon.language)
    if tag is None:
        return "unknown" if read_pos(word.pos) in lexicon.tags else "unknown_tag"
    is_closed = bool(tag.classes) and all(name in CLOSED_CLASSES for name in tag.classes)
    return "function_word" if is_closed else "unknown"


def _recounted(hits: _Hits, spellings: list[str], recount: Recount) -> _Hits:
    shares = hits.shares.astype(np.float64)
    places = Ragged.grouped(hits.owners, np.arange(len(shares)), len(spellings))
    for word in np.flatnonzero(places.lengths > 1).tolist():
        own = places[word]
        shares[own] = recount(spellings[word], hits.entries[own], shares[own] / shares[own].sum())
    return hits._replace(shares=shares)


def _any(owners: Array, flags: Array, count: int) -> Array:
    """For each hit, whether any hit of its word has the flag."""
    return np.bincount(owners[flags], minlength=count)[owners] > 0


def _reading_tables(lexicon: Lexicon, *, blind: bool) -> dict[str, Array]:
    from sensemill.lexicons.readings.table import reading_tables

    return reading_tables(lexicon, blind=blind)
