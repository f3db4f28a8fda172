"""The default method: a prior from the lexicon's structure, updated by tag counts."""

import numpy as np

from sensemill.lexicons import LexiconSource
from sensemill.mfs.batch import Batch, Shares
from sensemill.mfs.options import MfsOptions
from sensemill.resources.store import Store
from sensemill.vectors import Vectors


class Best:
    def __init__(self, source: LexiconSource, vectors: Vectors, options: MfsOptions, store: Store):
        self._options = options

    def shares(self, batch: Batch) -> Shares:
        starts = batch.lexicon.relations.starts
        relations = starts[batch.synsets + 1] - starts[batch.synsets]
        counts = batch.lexicon.counts[batch.numbers] * (not self._options.blind)
        tags = batch.total(counts)
        return Shares(
            (counts + 10 * batch.softmax(0.7 * np.log1p(relations))) / (tags + 10),
            [f"{n} tag counts" if n else "lexicon structure" for n in tags[batch.starts[:-1]].tolist()],
            lambda sense: f"{relations[sense]} relations; {counts[sense]} of {tags[sense]} tags",
        )
