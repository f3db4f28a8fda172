"""Linking a whole lexicon, beside a plain per-lemma implementation; and scoring uses.

    python -m benchmarks.linking

It uses SALDO and the model named sv, which it first trains if the store lacks it. The targets: all of SALDO
in under a minute, 20 times the plain implementation's words per second, and 20,000 uses a second.
"""

import json
import random
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from benchmarks import inputs
from sensemill.linking.job import Link, LinkOptions
from sensemill.linking.linker import Linker
from sensemill.scoring.job import ScoreOptions
from tests.modelled import default_inputs, linker_for, scorer_for
from tests.plain_linking import PlainLinker

PLAIN_WORDS = 1000
SHAPES = [(50, 1000), (2000, 10)]  # words, and uses of each
T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def link_all(linker: Linker) -> tuple[list[list[Link]], float]:
    links, seconds = timed(lambda: linker.link(linker.words()))
    linked = [rows for rows in links if rows[0].status == "ok"]
    method = linker.prototypes.options.method
    print(f"link, {method}: {len(linked):,} of {len(links):,} shared words in {seconds:.1f} s")
    return linked, seconds


def compare(linker: Linker) -> None:
    linked, seconds = link_all(linker)
    sample = random.Random(0).sample(linked, min(PLAIN_WORDS, len(linked)))
    senses = [
        list(linker.prototypes.lexicon.id_index.find(json.loads(rows[0].probabilities))[:-1]) for rows in sample
    ]
    plain = PlainLinker(linker.prototypes.lexicon, linker.prototypes.model, linker.options.neighbours)
    theirs, plain_seconds = timed(lambda: list(map(plain.link, [rows[0].word for rows in sample], senses)))
    same = sum(
        all(
            np.allclose([*json.loads(row.probabilities).values()], own[row.prototype], atol=1e-3)
            for row in rows
        )
        for rows, own in zip(sample, theirs, strict=True)
    )
    ours, others = len(linked) / seconds, len(sample) / plain_seconds
    print(
        f"  {ours:,.0f} words/s against {others:,.0f} for the plain implementation: {ours / others:.1f} times; "
        f"the same probabilities for {same:,} of {len(sample):,} words"
    )


def main() -> None:
    opened = default_inputs(inputs.model("sv"), inputs.SALDO, encoder=[])
    lexicon, model, vectors, [corpus] = opened.lexicon, opened.model, opened.vectors, opened.corpora
    best = linker_for(lexicon, model, vectors=vectors)
    words = [word for word in best.words() if word.isalpha()]
    scorer_for(lexicon, model, vectors=vectors).score(
        corpus.sentences(corpus.sample(corpus.find(words[:200]), 1).values)
    )

    compare(linker_for(lexicon, model, LinkOptions(method="paper")))
    link_all(best)
    ids = corpus.find(words)
    for count, each in SHAPES:
        common = ids[(ids >= 0) & (corpus.uses[ids] >= max(each, 20))]
        uses = corpus.sentences(
            corpus.sample(np.random.default_rng(0).permutation(common)[:count], each).values
        )
        model.contexts(uses, 1)  # each form is lemmatised once, and that is not charged to the first method
        for title, method, corpora in [
            ("paper", "paper", []),
            ("best", "best", [corpus]),
            ("best, no corpus", "best", []),
        ]:
            scorer = scorer_for(lexicon, model, ScoreOptions(method=method), vectors=vectors, corpora=corpora)
            _, seconds = timed(lambda scorer=scorer, uses=uses: scorer.score(uses))
            print(f"score, {title}: {len(uses):,} uses, {each:,} a word, at {len(uses) / seconds:,.0f} uses/s")


if __name__ == "__main__":
    main()
