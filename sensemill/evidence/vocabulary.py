"""The words of some corpora, for a job that is given no list."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sensemill.lexicons import Lexicon, LexiconSource
from sensemill.lexicons.readings.finder import ReadingFinder
from sensemill.records import Word
from sensemill.resources.store import Store
from sensemill.text import Corpus


def word_counts(corpora: Sequence[Corpus], fewest: int = 1) -> dict[str, int]:
    """The uses of each word that has a letter, the commonest first."""
    counts = Counter[str]()
    for corpus in corpora:
        ids = np.flatnonzero(corpus.uses >= (fewest if len(corpora) == 1 else 1))
        counts.update(dict(zip(corpus.words.take(ids), corpus.uses[ids].tolist(), strict=True)))
    pairs = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return {word: count for word, count in pairs if count >= fewest and any(map(str.isalpha, word))}


def listed_lemmas(
    source: LexiconSource, corpora: Sequence[Corpus], store: Store, fewest: int = 1
) -> dict[str, int]:
    """Of `word_counts`, those that the lexicon has. One that is asked word by word may have any."""
    counts = word_counts(corpora, fewest)
    if not isinstance(source, Lexicon):
        return counts
    entries = ReadingFinder(source, store).of(list(map(Word, counts))).listed().entries
    return {word: count for (word, count), found in zip(counts.items(), entries.lengths, strict=True) if found}
