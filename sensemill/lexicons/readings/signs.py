"""Finds every reading that a form may have, and the signs that say how likely each is."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array, Index, Ragged, starts_of
from sensemill.language import lemmas
from sensemill.language.grammar import CAPITALISED_NOUNS, FUNCTION, Grammar, change_of
from sensemill.language.headwords import bare_headword
from sensemill.language.spelling import all_plain, all_unified, folded, stop_words, unified
from sensemill.language.tags import CLOSED_CLASSES, NAME, OPEN_CLASSES, class_of
from sensemill.lexicons.lexicon import Lexicon
from sensemill.lexicons.readings.ways import BY_RULE, FUNCTION_WORD, LEMMA, LISTED_FORM, OTHER_WORD

_COMMON_FORMS = 60_000  # they make 98% of running text; rarer ones are seldom ambiguous
_RAREST = 1e-8  # the least share of running text that wordfreq lists
_IRREGULAR = 1e-3  # the share of a change that the treebank does not show
_SIGN_CLASSES = (*OPEN_CLASSES, NAME, FUNCTION)


class Guesses(NamedTuple):
    """Possible readings. `entries` has a row for each form, and the other arrays follow its values."""

    forms: list[str]
    entries: Ragged
    ways: Array
    signs: Array


class Entries:
    """A lexicon's entries as readings need them. A class is empty where the lexicon gives none."""

    def __init__(self, lexicon: Lexicon):
        self.lexicon = lexicon
        self.lemmas = all_plain(lexicon.terms.take(lexicon.entry_terms))
        self.keys = all_unified(self.lemmas, lexicon.language)
        if lexicon.naming == "own":
            self.keys = _without_decorations(self.lemmas, self.keys, lexicon.language)
        self.by_key: dict[str, list[int]] = defaultdict(list)
        for entry, key in enumerate(self.keys):
            self.by_key[key].append(entry)
        by_tag = [class_of(tag, lexicon.language) for tag in lexicon.tags]
        self.classes = [by_tag[tag] for tag in lexicon.entry_tags.tolist()]
        capitals = np.array([term != term.lower() for term in lexicon.terms.take(lexicon.sense_terms)], bool)
        self.named = self.total(capitals) / lexicon.senses.lengths  # the share of senses written with a capital
        if lexicon.language in CAPITALISED_NOUNS:
            self.named[:] = 0

    def total(self, by_sense: Array) -> Array:
        return np.bincount(self.lexicon.senses.owners, by_sense, len(self.keys))


def _without_decorations(lemmas: list[str], keys: list[str], language: str) -> list[str]:
    """A user's dictionary may have `der Hund` for Hund. Beside an entry `run`, `to run` is one of its own."""
    taken = set(keys)
    bare = list(keys)
    for entry, lemma in enumerate(lemmas):
        if not lemma.isalpha() and (key := unified(bare_headword(lemma, language), language)) not in taken:
            bare[entry] = key or keys[entry]
    return bare


class Guesser:
    """Guesses from the lexicon's lemmas and forms, the lemmatiser, and the treebank's forms and changes."""

    def __init__(self, entries: Entries, grammar: Grammar, *, blind: bool = False):
        self._blind = blind
        self._entries = entries
        self._grammar = grammar
        self._language = grammar.language
        shares = lemmas.frequencies(self._language)
        common = list(islice(shares, _COMMON_FORMS))
        self._shares: Counter[str] = Counter()
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for word, key in zip(common, all_unified(common, self._language), strict=True):
            self._shares[key] += shares[word]  # type: ignore[assignment]
            self._spellings[key].append(word)
        self._stop = set(all_unified(sorted(stop_words(self._language)), self._language))

    def forms(self) -> list[str]:
        """The keys that may have several readings: common forms, and lemmas of several entries or of a form."""
        by_key = self._entries.by_key
        keys = list(by_key)
        shared = (
            key for key, listed in zip(keys, self._listed(keys), strict=True) if listed or len(by_key[key]) > 1
        )
        closed = sorted(self._grammar.function_words or self._stop)
        return list(dict.fromkeys([*self._shares, *self._grammar.forms, *closed, *shared]))

    def guesses(self) -> Guesses:
        """Of the `forms`, those that have any reading."""
        forms = self.forms()
        by_form = {
            form: own
            for form, listed in zip(forms, self._listed(forms), strict=True)
            if (own := self._ways(form, listed))
        }
        if not by_form:  # a language without frequencies, whose lemmas each have one entry
            return Guesses([], Ragged.of([]), np.empty(0, np.int8), np.empty((0, 0), np.float32))
        forms = list(by_form)
        found = list(by_form.values())
        rows = Ragged(
            starts_of([len(own) for own in found]), np.array([e for own in found for e in own], np.int32)
        )
        ways = np.array([way for own in found for way in own.values()], np.int8)
        of_pair = np.array(
            [sign for form, own in zip(forms, found, strict=True) for sign in self._of_pairs(form, own)],
            np.float32,
        ).reshape(len(ways), -1)
        of_form = np.array([self._of_form(form) for form in forms], np.float32)[rows.owners]
        shares = np.array([self._shares.get(form, _RAREST) for form in forms])[rows.owners]
        signs = [
            of_pair,
            of_form,
            self._of_entries[rows.values],
            np.eye(3)[ways] * (rows.values >= 0)[:, None],
            self._from_other_forms(rows, ways, of_pair[:, 0], shares),
        ]
        return Guesses(forms, rows, ways, np.hstack(signs).astype(np.float32))

    def treebank_uses(self, counts: dict[str, int], guessed: Sequence[int]) -> list[float]:
        """A form's uses in a treebank, shared out among its guessed readings."""
        uses = dict.fromkeys(guessed, 0.0)
        for reading, count in counts.items():
            lemma, _, word_class = reading.rpartition("|")
            matching = self._matching(lemma, word_class, guessed)
            for entry in matching:
                uses[entry] += count / len(matching)
        return list(uses.values())

    def _matching(self, lemma: str, word_class: str, guessed: Sequence[int]) -> list[int]:
        entries = self._entries
        listed = [entry for entry in guessed if entry >= 0]
        if word_class in CLOSED_CLASSES:
            closed = [entry for entry in listed if entries.classes[entry] in CLOSED_CLASSES]
            alike = [entry for entry in closed if entries.classes[entry] == word_class] or closed
            if alike:
                return [entry for entry in alike if entries.keys[entry] == lemma] or alike
            return [FUNCTION_WORD if FUNCTION_WORD in guessed else OTHER_WORD]
        own = [entry for entry in listed if entries.keys[entry] == lemma]
        if word_class == NAME:
            alike = [
                e
                for e in own
                if entries.classes[e] == NAME or (entries.classes[e] == "n" and entries.named[e] > 0)
            ]
        else:
            alike = [entry for entry in own if entries.classes[entry] in (word_class, "")]
            alike = [entry for entry in alike if entries.named[entry] < 1] or alike
        # A modal or a question word that the lexicon lacks is a function word, whatever a treebank says.
        is_closed = FUNCTION_WORD in guessed and lemma in self._grammar.function_words
        return alike or [FUNCTION_WORD if is_closed else OTHER_WORD]

    def _listed(self, forms: Sequence[str]) -> list[list[int]]:
        """The entries whose forms, as the lexicon and the lemmatiser list them, include each one."""
        lexicon = self._entries.lexicon
        pairs = [(place, spelling) for place, form in enumerate(forms) for spelling in self._variants(form)]
        keys = lexicon.part("inflected.keys", Index).find(folded(spelling) for _, spelling in pairs)
        hits = lexicon.part("inflected.entries", Ragged).take(keys[keys >= 0])
        owners = np.array([place for place, _ in pairs], np.int64)[keys >= 0][hits.owners]
        listed: list[list[int]] = [[] for _ in forms]
        for owner, entry in zip(owners.tolist(), hits.values.tolist(), strict=True):
            listed[owner].append(entry)
        return listed

    def _variants(self, form: str) -> set[str]:
        """wordfreq writes ss for ß, which the lexicon's list of forms does not."""
        sharp = [form.replace("ss", "ß")] if self._language == "de" else []
        return {form, *sharp, *self._spellings.get(form, ())}

    def _ways(self, form: str, listed: list[int]) -> dict[int, int]:
        entries = self._entries
        ways = dict.fromkeys(entries.by_key.get(form, ()), LEMMA)
        seen = [reading.rsplit("|", 1) for reading in self._grammar.forms.get(form, ())]
        for entry in listed:
            ways.setdefault(entry, LISTED_FORM)
        by_rule = self._grammar.lemmas_by_rule(form) if form in self._shares else ()
        for way, readings in ((LISTED_FORM, seen), (BY_RULE, by_rule)):
            for lemma, word_class in readings:
                for entry in entries.by_key.get(lemma, ()):
                    if entries.classes[entry] in (word_class, ""):
                        ways.setdefault(entry, way)
        may_be_closed = self._is_closed(form) or any(word_class in CLOSED_CLASSES for _, word_class in seen)
        if may_be_closed and not any(entries.classes[entry] in CLOSED_CLASSES for entry in ways):
            ways[FUNCTION_WORD] = LEMMA
        if ways:
            ways[OTHER_WORD] = LEMMA
        return ways

    def _is_closed(self, form: str) -> bool:
        return form.isdecimal() or form in (self._grammar.function_words or self._stop)

    def _of_pairs(self, form: str, ways: dict[int, int]) -> Iterator[list[float]]:
        """The signs that depend on both the form and the reading. The first is the log share of its change."""
        entries = self._entries
        grammar = self._grammar
        counts = grammar.forms.get(form)
        uses = self.treebank_uses(counts, list(ways)) if counts else [0.0] * len(ways)
        total = sum(uses)
        lemmatised = self._lemmatised(form)
        for entry, count in zip(ways, uses, strict=True):
            counted = [math.log1p(count), (count + 0.01) / (total + 1), *self._in_texts(form, entry)]
            if entry < 0:
                yield [0, 0, 0, 0, 0, 0, *counted]
                continue
            key = entries.keys[entry]
            word_class = entries.classes[entry] or self._likeliest_class(key, form)
            change = grammar.changes.get(change_of(key, form), {}).get(word_class, 0)
            yield [
                math.log(change + _IRREGULAR) / 3,
                change == 0 and key != form,
                math.log(grammar.class_share(form, word_class) + 0.01) / 2,
                (key, word_class == "n" and self._language in CAPITALISED_NOUNS) in lemmatised,
                math.log(self._shares.get(key, _RAREST) / self._shares.get(form, _RAREST)) / 5,
                math.log1p(max(0, self._lemma_uses[key, word_class] - count)),
                *counted,
            ]

    def _likeliest_class(self, lemma: str, form: str) -> str:
        """For an entry with no class: the one that most often makes such a form."""
        shares = self._grammar.changes.get(change_of(lemma, form), {})
        return max(shares, key=shares.__getitem__, default="n")

    def _in_texts(self, form: str, entry: int) -> list[float]:
        """The share of the reading's class among the form's uses in untagged texts, and its logarithm."""
        if not (shares := self._grammar.in_texts.get(form)):
            return [0, 0]
        if entry < 0:
            word_class = FUNCTION if entry == FUNCTION_WORD else NAME
        else:
            word_class = self._entries.classes[entry]
            word_class = FUNCTION if word_class in CLOSED_CLASSES else word_class
        share = sum(shares.get(name, 0) for name in ([word_class] if word_class else OPEN_CLASSES)) / 100
        if entry >= 0 and word_class == "n":
            share += shares.get(NAME, 0) / 100 * self._entries.named[entry]
        return [2 * share, math.log(share + 0.02) / 2]

    def _lemmatised(self, form: str) -> set[tuple[str, bool]]:
        """The lemmatiser's lemmas, and whether each has a capital."""
        listed = lemmas.inflections(self._language)
        spellings = [own for variant in self._variants(form) for own in (variant, variant.capitalize())]
        found = [lemma for spelling in spellings if (lemma := listed.get(spelling))]
        return set(zip(all_unified(found, self._language), map(str.istitle, found), strict=True))

    def _of_form(self, form: str) -> list[float]:
        return [
            math.log(self._shares.get(form, _RAREST) * 1e5) / 3,
            self._is_closed(form),
            form in self._stop,
            min(len(form), 8) / 4,
            form in self._grammar.in_texts,
            math.log1p(sum(self._grammar.forms.get(form, {}).values())),
        ]

    def _from_other_forms(self, rows: Ragged, ways: Array, changes: Array, shares: Array) -> Array:
        """How common each entry's other forms are. *Said* is a verb because *says* is common."""
        listed = rows.values >= 0
        entries = rows.values[listed]
        owners = rows.owners[listed]
        fits = np.exp(3 * changes[listed]) * np.where(ways[listed] == BY_RULE, 0.1, 1)
        claims = fits * self._entries.lexicon.senses.lengths[entries]
        claims /= np.bincount(owners, claims)[owners]
        signs = np.zeros((len(listed), 2))
        # The second counts only forms that no other entry has much claim to.
        for column, masses in enumerate([claims * shares[listed], (claims > 0.9) * shares[listed]]):
            others = np.maximum(np.bincount(entries, masses)[entries] - masses, 0)
            signs[listed, column] = np.log(others / shares[listed] + 0.003).clip(max=6) / 3
        return signs

    @cached_property
    def _lemma_uses(self) -> Counter[tuple[str, ...]]:
        uses: Counter[tuple[str, ...]] = Counter()
        for counts in self._grammar.forms.values():
            uses.update({tuple(reading.rsplit("|", 1)): count for reading, count in counts.items()})
        return uses

    @cached_property
    def _of_entries(self) -> Array:
        """A row for each entry, then those of `OTHER_WORD` and `FUNCTION_WORD`, which count from the end."""
        entries = self._entries
        lexicon = entries.lexicon
        tagged = lexicon.counts
        if english := lexicon.english:
            tagged = np.sqrt(np.bincount(english.senses.values, english.counts, len(lexicon.ids)))[
                lexicon.senses.values
            ]
        # The network never saw an entry with no class, and most of those are nouns.
        classes = np.array([FUNCTION if own in CLOSED_CLASSES else own or "n" for own in entries.classes])
        columns = [
            np.log(lexicon.senses.lengths),
            np.log1p(entries.total(lexicon.counts) * (not self._blind)) / 2,
            np.log1p(entries.total(tagged) * (not self._blind)) / 2,
            np.log(entries.total(lexicon.sources.clip(min=1)) / lexicon.senses.lengths),
            np.log1p(entries.total(lexicon.neighbours.lengths[lexicon.senses.values])) / 2,
            entries.named,
            np.zeros(len(classes)),
            *(classes == own for own in _SIGN_CLASSES),
        ]
        unlisted = np.zeros((2, len(columns)))
        unlisted[0, -len(_SIGN_CLASSES) - 1] = 1
        unlisted[1, -1] = 1
        return np.vstack([np.column_stack(columns), unlisted])
