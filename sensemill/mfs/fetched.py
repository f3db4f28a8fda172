"""Readings for a lexicon that is asked word by word, such as BabelNet, from the lexicon at hand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sensemill.language.spelling import key_of
from sensemill.lexicons import Lexicon
from sensemill.lexicons.readings.finder import EXACT, MATCHES, Readings, why_unlisted
from sensemill.lexicons.readings.ways import FUNCTION_WORD
from sensemill.mfs.job import Answer
from sensemill.records import Word

_WORTH_ASKING = 0.2  # each lemma costs requests, so a rare reading of another lemma is left out


class _LocalReading(NamedTuple):
    lemma: str
    pos: str
    share: float
    match: int


def lemmas_to_ask(lexicon: Lexicon, words: Sequence[Word], readings: Readings) -> list[list[Word]]:
    """For each word, itself if it is a lemma or unknown here, and the lemmas that it is often a form of."""
    asked = []
    for place, (word, own) in enumerate(zip(words, _each_word(lexicon, readings), strict=True)):
        if not len(readings.entries[place]):
            asked.append([word] if why_unlisted(word, lexicon) == "unknown" else [])
            continue
        lemmas = [word] if any(reading.match == EXACT for reading in own) else []
        others = (reading for reading in own if reading.match != EXACT)
        lemmas += [
            Word(reading.lemma, reading.pos)
            for reading in others
            if reading.share >= _WORTH_ASKING or reading is own[0]
        ]
        asked.append(lemmas)
    return asked


def with_readings(
    lexicon: Lexicon, words: Sequence[Word], readings: Readings, fetched: Sequence[list[Answer]]
) -> list[list[Answer]]:
    """The fetched rows under the typed words, with the shares and in the order of the readings at hand."""
    answers = []
    for word, own, rows in zip(words, _each_word(lexicon, readings), fetched, strict=True):
        places = {
            (key_of(reading.lemma), reading.pos): place for place, reading in reversed(list(enumerate(own)))
        }
        ranked = []
        for row in rows:
            place = places.get((key_of(row.lemma), row.pos), len(own))
            if place < len(own):
                row = row._replace(reading_share=own[place].share, match=MATCHES[own[place].match])
            elif own:
                row = row._replace(reading_share=0.0)
            ranked.append((place, row._replace(word=word.word)))
        answers.append([row for _, row in sorted(ranked, key=lambda pair: pair[0])])
    return answers


def _each_word(lexicon: Lexicon, readings: Readings) -> Iterator[list[_LocalReading]]:
    rows = readings.entries
    for word in range(len(rows)):
        yield [
            _LocalReading(
                lexicon.terms[lexicon.entry_terms[entry]],
                lexicon.tags[lexicon.entry_tags[entry]],
                float(readings.shares[place]),
                int(readings.matches[place]),
            )
            for place, entry in enumerate(rows[word].tolist(), rows.starts[word])
            if entry != FUNCTION_WORD
        ]
