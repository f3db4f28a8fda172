"""Counts a form's readings in corpora: by their lemmas and tags if they have any, else by its neighbours."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sensemill.arrays import Array
from sensemill.language.grammar import CAPITALISED_NOUNS, FUNCTION, grammar_of
from sensemill.language.spelling import plain, unified
from sensemill.language.tags import CLASSES, CLOSED_CLASSES, NAME, class_of
from sensemill.lexicons import Lexicon
from sensemill.text import Corpus

_SAMPLED = 200  # uses of each lemma; the sampling error of a share is then under 4 points
_PRIOR_USES = 4  # what the shares in general are worth beside the corpus's uses
_ROUNDS = 10  # of EM; the shares then move by less than a point
_SMOOTHING = 8  # uses that pull a neighbour's classes toward those of all words
_LAST_TOKEN = re.compile(r"(\w+['’]?|\S)\s*$")
_FIRST_TOKEN = re.compile(r"\s*(\w+|\S)")
_REACH = 40  # characters, in which a neighbour must end or begin
_SENTENCE_ENDS = '.!?:"“„«»–—'


class _Occurrence(NamedTuple):
    """A use of a form, standing for `weight` uses. Its class is empty unless the corpus has tags."""

    weight: float
    lemma: str
    word_class: str
    before: str
    after: str
    capitalised: bool | None  # None at the start of a sentence


class ReadingCounter:
    """Gives the shares of a form's readings in some corpora."""

    def __init__(self, lexicon: Lexicon, corpora: Sequence[Corpus]):
        self._lexicon = lexicon
        self._corpora = corpora
        self._grammar = grammar_of(lexicon.language)

    def shares(self, form: str, entries: Array, prior: Array) -> Array:
        """The `prior` shares of some entries, moved by the form's uses."""
        lexicon = self._lexicon
        lemmas = [
            lexicon.terms[lexicon.entry_terms[entry]] if entry >= 0 else form for entry in entries.tolist()
        ]
        classes = [self._class_of(entry) for entry in entries.tolist()]
        uses = [use for corpus in self._corpora for use in self._occurrences(corpus, form, lemmas)]
        if not uses:
            return prior
        keys = [self._key(lemma) for lemma in lemmas]
        likelihoods = np.array([self._likelihoods(use, keys, classes) for use in uses])
        weights = np.array([use.weight for use in uses])
        weights *= len(uses) / weights.sum()
        shares = prior
        for _ in range(_ROUNDS):
            posteriors = likelihoods * shares
            counts = weights / posteriors.sum(axis=1).clip(1e-300) @ posteriors + _PRIOR_USES * prior
            shares = counts / counts.sum()
        return shares

    def _class_of(self, entry: int) -> str:
        if entry < 0:
            return FUNCTION
        lexicon = self._lexicon
        own = class_of(lexicon.tags[lexicon.entry_tags[entry]], lexicon.language)
        written = lexicon.terms.take(lexicon.sense_terms[slice(*lexicon.senses.starts[entry : entry + 2])])
        is_name = (
            own == "n" and lexicon.language not in CAPITALISED_NOUNS and not any(map(str.islower, written))
        )
        return NAME if is_name else _coarse(own)

    def _occurrences(self, corpus: Corpus, form: str, lemmas: Sequence[str]) -> Iterator[_Occurrence]:
        """The corpus is indexed by lemma, so the form's uses are among those of its possible lemmas."""
        ids = np.unique(corpus.find([form, corpus.preparation.analyze(form)[0], *lemmas]))
        ids = ids[ids >= 0]
        sample = corpus.sample(ids, _SAMPLED)
        weights = (corpus.uses[ids] / sample.lengths.clip(min=1))[sample.owners].tolist()
        key = self._key(form)
        written = corpus.surroundings(sample.values, _REACH)
        for position, weight, (left, word, right) in zip(sample.values.tolist(), weights, written, strict=True):
            if self._key(word) != key:
                continue
            before = match[1] if (match := _LAST_TOKEN.search(left)) else "."
            after = match[1] if (match := _FIRST_TOKEN.match(right)) else "."
            number = 0 if corpus.classes is None else corpus.classes[position]
            lemma = self._key(corpus.words[corpus.tokens[position]])
            capitalised = None if before in _SENTENCE_ENDS else word[0].isupper()
            yield _Occurrence(
                weight, lemma, _coarse(CLASSES[number]), self._key(before), self._key(after), capitalised
            )

    def _likelihoods(self, use: _Occurrence, keys: Sequence[str], classes: Sequence[str]) -> list[float]:
        if not use.word_class:
            return [self._fit(use, own) for own in classes]
        fits = [own in (use.word_class, "") or (own, use.word_class) == ("n", NAME) for own in classes]
        whole = [fit and key == use.lemma for fit, key in zip(fits, keys, strict=True)]
        return [float(fit) for fit in (whole if any(whole) else fits)]

    def _fit(self, use: _Occurrence, word_class: str) -> float:
        """How much likelier the use's neighbours and letter case are for this class than for any."""
        grammar = self._grammar
        if not (usual := self._class_shares.get(word_class)):
            return 1.0
        fit = 1.0
        for table, neighbour in ((grammar.before, use.before), (grammar.after, use.after)):
            counts = table.get(neighbour, table[""])
            fit *= (counts.get(word_class, 0) / usual + _SMOOTHING) / (sum(counts.values()) + _SMOOTHING)
        if use.capitalised is not None:
            fit *= grammar.capitals[word_class] if use.capitalised else 1 - grammar.capitals[word_class]
        return fit

    @cached_property
    def _class_shares(self) -> dict[str, float]:
        tables = self._grammar.before.values()
        totals = {name: sum(counts.get(name, 0) for counts in tables) for name in self._grammar.capitals}
        return {name: total / sum(totals.values()) for name, total in totals.items()}

    def _key(self, word: str) -> str:
        return unified(plain(word), self._lexicon.language)


def _coarse(word_class: str) -> str:
    return FUNCTION if word_class in CLOSED_CLASSES else word_class
