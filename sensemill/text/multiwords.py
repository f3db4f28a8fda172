"""Finds a lexicon's multiword entries in a run of tokens."""

from collections.abc import Sequence

import numpy as np

from sensemill.arrays import Array


class Multiwords:
    """A trie of entries, walked for all tokens at once. `pieces` numbers the words that entries are made of."""

    def __init__(self, entries: Sequence[str]):
        self.entries = entries
        self.pieces: dict[str, int] = {}
        edges: dict[int, int] = {}
        complete = {}
        for number, entry in enumerate(entries):
            state = 0
            for word in entry.split():
                piece = self.pieces.setdefault(word, len(self.pieces))
                state = edges.setdefault(state << 32 | piece, len(edges) + 1)
            complete[state] = number
        self._edges = np.array(sorted(edges), np.int64)
        self._targets = np.array([edges[edge] for edge in self._edges.tolist()], np.int64)
        self._complete = np.full(len(edges) + 1, -1)
        self._complete[list(complete)] = list(complete.values())
        self._openings = np.append(self._follow(np.arange(len(self.pieces))), 0)

    def _follow(self, edges: Array) -> Array:
        """The state that each edge leads to, or 0."""
        places = np.searchsorted(self._edges, edges).clip(max=len(self._edges) - 1)
        return np.where(self._edges[places] == edges, self._targets[places], 0)

    def find(self, forms: Array, lemmas: Array, runs_on: Array) -> Array:
        """Rows of (first token, last token, entry), taking the longest entry from left to right.

        `forms` and `lemmas` hold each token's pieces, or -1. Either may match, but the form is preferred.
        """
        readings = [forms, np.where(lemmas == forms, -1, lemmas)]
        states = np.concatenate([self._openings[pieces] for pieces in readings])
        lasts = np.flatnonzero(states)
        states = states[lasts]
        lasts = lasts % max(1, len(forms))
        found = [np.empty((0, 3), np.int64)]
        length = 1
        while len(states):
            going = runs_on[lasts]
            states = states[going]
            lasts = lasts[going] + 1
            length = length + 1
            edges = np.concatenate([states << 32 | pieces[lasts] for pieces in readings])  # -1 stays -1
            tried = np.flatnonzero(edges >= 0)
            states = self._follow(edges[tried])
            lasts = np.tile(lasts, 2)[tried]
            lasts = lasts[states > 0]
            states = states[states > 0]
            entries = self._complete[states]
            found.append(np.column_stack([lasts - length + 1, lasts, entries])[entries >= 0])
        return _leftmost_longest(np.concatenate(found))


def _leftmost_longest(matches: Array) -> Array:
    matches = matches[np.lexsort([-matches[:, 1], matches[:, 0]])]
    kept = []
    reached = -1
    for row, (first, last) in enumerate(matches[:, :2].tolist()):
        if first > reached:
            kept.append(row)
            reached = last
    return matches[kept]
