"""Finds the words and multiwords of sentences, each with the readings that it may have."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sensemill import limits
from sensemill.arrays import starts_of
from sensemill.language.grammar import FUNCTION
from sensemill.language.spelling import all_plain, all_unified
from sensemill.language.tags import CLOSED_CLASSES, class_of, read_pos, read_tag
from sensemill.lexicons.readings.finder import INFLECTED, ReadingFinder
from sensemill.records import Sentence, Word
from sensemill.text.formats import conllu
from sensemill.text.multiwords import Multiwords
from sensemill.text.tokens import tokenize

_JOINERS = "-‐‑'’"
_PIECE = re.compile(f"[^{_JOINERS}]+")
_CLITIC = re.compile(r"(?<=\w['’])\w{1,2}\b|\w{1,2}['’]\w")
_LOOSE_CLITIC = re.compile(r"(?<=\w ['’])[a-z]{1,2}(?= )")  # as tokenised text has it: I 'm
_BETWEEN_PIECES = re.compile(rf"[{_JOINERS}\s]*")
_REMEMBERED_FORMS = 200_000
_AS_NAME = 0.3  # how often a capital that the sentence does not call for is all that a word's entry lacks


class Reading(NamedTuple):
    """A lemma and part of speech that a form can be. `tagged` is how often the lexicon's makers tagged it."""

    word: Word
    word_class: str
    share: float = 1.0
    tagged: int = 0


AS_FUNCTION_WORD = Reading(Word(""), FUNCTION)


class Spot(NamedTuple):
    """A token, or a multiword that covers the tokens of its `parts`. Offsets count in the sentence.

    A word that the lexicon lacks has no readings. `given` is the reading that the file gave it, if any.
    """

    sentence: int
    start: int
    end: int
    form: str
    readings: Sequence[Reading] = ()
    given: Word | None = None
    parts: range = range(0)

    @property
    def is_function_word(self) -> bool:
        return bool(self.readings) and all(reading.word_class == FUNCTION for reading in self.readings)


class SpotFinder:
    """It remembers the readings of the forms that it has met."""

    def __init__(self, finder: ReadingFinder):
        self._finder = finder
        self._lexicon = finder.lexicon
        self._language = finder.lexicon.language
        self._readings: dict[Word, list[Reading]] = {}

    def spots(self, sentences: Sequence[Sentence]) -> list[Spot]:
        """Every token in order, and then the multiwords, whose `parts` are places in this list."""
        if len(self._readings) > _REMEMBERED_FORMS:
            self._readings = {}
        tokens = [*self._of_raw_text(sentences), *self._of_conllu(sentences)]
        tokens.sort(key=lambda token: token.sentence)
        return [*tokens, *self._multiwords_among(tokens, sentences)]

    def _of_raw_text(self, sentences: Sequence[Sentence]) -> Iterator[Spot]:
        """A token with a hyphen or an apostrophe falls into pieces, unless it is known as a whole."""
        texts = ["" if sentence.conllu else sentence.text for sentence in sentences]
        tokens = tokenize("".join(f"{text}\n" for text in texts), self._language)
        offsets = starts_of([len(text) + 1 for text in texts])
        owners = np.searchsorted(offsets, tokens.starts, "right") - 1
        self._look_up(Word(piece) for form in set(tokens.forms) for piece in [form, *_PIECE.findall(form)])
        starts = (tokens.starts - offsets[owners]).tolist()
        for sentence, start, form in zip(owners.tolist(), starts, tokens.forms, strict=True):
            readings = self._readings[Word(form)]
            if _LOOSE_CLITIC.match(texts[sentence], start):
                readings = [AS_FUNCTION_WORD]
            if readings:
                yield Spot(sentence, start, start + len(form), form, readings)
                continue
            for piece in _PIECE.finditer(form):
                is_clitic = _CLITIC.match(form, piece.start())
                readings = [AS_FUNCTION_WORD] if is_clitic else self._readings[Word(piece[0])]
                yield Spot(sentence, start + piece.start(), start + piece.end(), piece[0], readings)

    def _of_conllu(self, sentences: Sequence[Sentence]) -> Iterator[Spot]:
        """The file's lemma is believed if the lexicon has it, and its tag always."""
        tokens = []
        for number, sentence in enumerate(sentences):
            for line in conllu.written_out(sentence.conllu.split("\n"))[1]:
                form = sentence.text[line.start : line.end]
                if any(map(str.isalnum, form)):
                    tag = line.tag if read_tag(line.tag, self._language) else ""
                    tokens.append((Spot(number, line.start, line.end, form), line.lemma, tag))
        self._look_up(
            Word(word, own)
            for spot, lemma, tag in tokens
            for word, own in _spellings(spot.form, lemma, tag, self._language)
        )
        for spot, lemma, tag in tokens:
            found = (self._readings[Word(*word)] for word in _spellings(spot.form, lemma, tag, self._language))
            readings = next(filter(None, found), [])
            if _word_class(tag, self._language) == FUNCTION:
                readings = [AS_FUNCTION_WORD]
            elif lemma and tag:
                readings = readings[:1]
            if tag.upper() == "AUX":  # a copula is a verb to a wordnet
                readings = [*readings, AS_FUNCTION_WORD]
            yield spot._replace(readings=readings, given=Word(lemma, read_pos(tag, self._language)))

    def _look_up(self, words: Iterable[Word]) -> None:
        """A capital may only be that of a sentence or a title, so the form counts in lower case too."""
        new = [word for word in set(words) if word not in self._readings]
        lowered = [word._replace(word=word.word.lower()) for word in new]
        for word, typed, lower in zip(new, self._found(new), self._found(lowered), strict=True):
            known = {reading.word for reading in typed}
            others = [own._replace(share=own.share * _AS_NAME) for own in lower if own.word not in known]
            is_word = any(map(str.isalpha, word.word)) and len(word.word) <= limits.WORD_CHARACTERS
            self._readings[word] = [*typed, *others] if is_word else [AS_FUNCTION_WORD]

    def _found(self, words: Sequence[Word]) -> list[list[Reading]]:
        found: list[list[Reading]] = [[] for _ in words]
        if not words:
            return found
        lexicon = self._lexicon
        entries, shares, matches = self._finder.of(words)
        for owner, entry, share, match in zip(
            entries.owners.tolist(), entries.values.tolist(), shares.tolist(), matches.tolist(), strict=True
        ):
            if entry < 0:
                found[owner].append(AS_FUNCTION_WORD._replace(share=share))
            elif match <= INFLECTED or words[owner].word.isalpha():
                tag = lexicon.tags[lexicon.entry_tags[entry]]
                word = Word(lexicon.terms[lexicon.entry_terms[entry]], tag)
                tagged = int(lexicon.counts[slice(*lexicon.senses.starts[entry : entry + 2])].sum())
                found[owner].append(Reading(word, _word_class(tag, self._language), share, tagged))
        return found

    def _multiwords_among(self, tokens: Sequence[Spot], sentences: Sequence[Sentence]) -> Iterator[Spot]:
        if not (tokens and self._multiword_lemmas):
            return
        runs_on = [
            token.sentence == following.sentence
            and bool(_BETWEEN_PIECES.fullmatch(sentences[token.sentence].text, token.end, following.start))
            for token, following in pairwise(tokens)
        ]
        pieces = self._multiwords.pieces
        forms, lemmas = (
            np.array([pieces.get(key, -1) for key in self._keys(words)])
            for words in ([token.form for token in tokens], list(map(_other_lemma, tokens)))
        )
        matches = self._multiwords.find(forms, lemmas, np.array([*runs_on, False])).tolist()
        words = [Word(self._multiword_lemmas[self._multiwords.entries[entry]]) for _, _, entry in matches]
        self._look_up(words)
        for (first, last, _), word in zip(matches, words, strict=True):
            sentence, start = tokens[first][:2]
            end = tokens[last].end
            if readings := self._readings[word]:
                form = sentences[sentence].text[start:end]
                yield Spot(sentence, start, end, form, readings, parts=range(first, last + 1))

    def _keys(self, words: list[str]) -> list[str]:
        return all_unified(all_plain(words), self._language)

    @cached_property
    def _multiword_lemmas(self) -> dict[str, str]:
        """By their pieces, with spaces between them."""
        lemmas = [lemma for lemma in self._lexicon.lemmas() if not lemma.isalnum()]
        keys = (key.replace("'", " ").split() for key in self._keys(lemmas))
        return {" ".join(key): lemma for key, lemma in zip(keys, lemmas, strict=True) if len(key) > 1}

    @cached_property
    def _multiwords(self) -> Multiwords:
        return Multiwords(list(self._multiword_lemmas))


def _spellings(form: str, lemma: str, tag: str, language: str) -> list[tuple[str, str]]:
    """What to look up for a token of CoNLL-U, in order. A lemma is not inflected, whatever its tag says."""
    return [(lemma, read_pos(tag, language)), (form, tag)] if lemma else [(form, tag)]


def _word_class(tag: str, language: str) -> str:
    name = class_of(tag, language)
    return FUNCTION if name in CLOSED_CLASSES else name


def _other_lemma(token: Spot) -> str:
    """The likeliest lemma that is not spelled like the form."""
    lemmas = (reading.word.word for reading in token.readings)
    return next((lemma for lemma in lemmas if lemma and lemma.lower() != token.form.lower()), token.form)
