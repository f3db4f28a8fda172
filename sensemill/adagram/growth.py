"""How the default preset gives words their prototypes.

Left to itself, AdaGram barely splits the words of a small corpus. So each word first learns one vector, is
then offered as many prototypes as its uses can support, and late in the training loses those it did not need.
"""

import numpy as np

from sensemill.arrays import Array
from sensemill.vectors.vectors import unit

SPLIT_AT = 0.25  # shares of the training
MERGE_AT = 0.75

_SECOND_PROTOTYPE = 3.0  # alpha times the uses that earn it; each doubling earns one more
_FALL = 0.7  # from one new prototype's count to the next one's
_INHERITED = 0.4  # of the word's vector; from near zero a prototype wins the uses that the first fits worst
_NOISE = 0.3
_FUNCTION_WORD = 1 / 3  # of its tokens survive subsampling, at most
_SAME_MEANING = 0.65  # a cosine
_FEWEST_USES = 8  # with fewer, a prototype has learned its contexts by heart
_WORDS_AT_ONCE = 4096


def split(vectors: Array, counts: Array, alpha: float, survival: Array, random: np.random.Generator) -> None:
    """Share out each word's count among new prototypes that start near its first."""
    uses = counts.sum(axis=1)
    slots = np.arange(counts.shape[1])
    offered = np.floor(np.log2(alpha * uses / _SECOND_PROTOTYPE) + 2).clip(1)
    offered[survival < _FUNCTION_WORD] = offered[survival < _FUNCTION_WORD].clip(max=2)
    shares = (slots < offered[:, None]) * _FALL**slots
    counts[:] = shares * (uses / shares.sum(axis=1))[:, None]
    for start in range(0, len(counts), _WORDS_AT_ONCE):
        batch = vectors[start : start + _WORDS_AT_ONCE]
        noise = unit(random.standard_normal(batch[:, 1:].shape, np.float32))
        batch[:, 1:] = _INHERITED * batch[:, :1] + _NOISE * noise


def merge(vectors: Array, counts: Array) -> None:
    """Fold each prototype that is too like another, or too little used, into the nearest one."""
    for start in range(0, len(counts), _WORDS_AT_ONCE):
        batch = slice(start, start + _WORDS_AT_ONCE)
        while _merge_once(vectors[batch], counts[batch]):
            pass
        # Stick-breaking expects the commonest first, and charges a prototype for each empty slot before it.
        order = np.argsort(-counts[batch], kind="stable")
        counts[batch] = np.take_along_axis(counts[batch], order, 1)
        vectors[batch] = np.take_along_axis(vectors[batch], order[..., None], 1)


def _merge_once(vectors: Array, counts: Array) -> bool:
    """Merge one pair of each word that has such a pair, and say whether any had."""
    slots = counts.shape[1]
    directions = unit(vectors)
    cosines = directions @ directions.transpose(0, 2, 1)
    smaller = np.minimum(counts[:, :, None], counts[:, None])
    pairs = np.triu((smaller > 0) & ((cosines > _SAME_MEANING) | (smaller < _FEWEST_USES)), 1)
    words = np.flatnonzero(pairs.any(axis=(1, 2)))
    best = np.where(pairs, cosines, -np.inf).reshape(len(counts), -1).argmax(axis=1)
    kept, folded = np.divmod(best[words], slots)
    total = counts[words, kept] + counts[words, folded]
    vectors[words, kept] += (vectors[words, folded] - vectors[words, kept]) * (counts[words, folded] / total)[
        :, None
    ]
    vectors[words, folded] = counts[words, folded] = 0
    counts[words, kept] = total
    return bool(len(words))
