"""Fit the weights in sensemill/evidence/static.py, on labels that cost nothing.

    python scripts/fit_linking.py MODEL=LEXICON...

Words with one sense are merged into pseudo-words throughout the model's corpus, and a new model is trained
on most of it. In the rest, each use of a pseudo-word is known to have the sense of the word it replaced.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import minimize

from sensemill import Store, load_corpus, load_lexicon, load_model, load_vectors, train
from sensemill.adagram.model import Model
from sensemill.arrays import Array
from sensemill.evidence.prototypes import Prototypes
from sensemill.evidence.static import link_features
from sensemill.evidence.targets import WIDTH, Target
from sensemill.records import Word
from sensemill.text import Corpus
from sensemill.vectors.vectors import unit

PSEUDO_WORDS = 700
UNLISTED_SHARE = 0.2
BLOCK, HELD_OUT = 20_000, 6  # every sixth block of tokens
TESTED = 20  # uses of each word at most
ABSENT = (0, 0, 1, 2)  # how many senses without any use a pseudo-word may get

Groups = list[list[Target]]
Case = tuple[Target, Array, Array]


def choose_groups(prototypes: Prototypes) -> Groups:
    """Two or three words each, in every other group related ones, and as many words that stay alone."""
    model, random = prototypes.model, np.random.default_rng(0)
    words = prototypes.targets([*map(Word, filter(str.isalpha, prototypes.words()))])
    pool = [word for word in words if len(word.own) == 1 and 60 <= model.frequencies[word.id] <= 5000]
    pool = [
        word for word in pool if prototypes.lexicon.terms[prototypes.lexicon.members[word.own[0]][0]].islower()
    ]
    vectors, free = (
        unit(prototypes.likeness.space.words[[word.id for word in pool]]),
        random.permutation(len(pool)),
    )
    groups = []
    while len(groups) < PSEUDO_WORDS and len(free) > 300:
        related = free[1:][np.argsort(-vectors[free[1:]] @ vectors[free[0]])[20:200]]
        others = random.choice(related if len(groups) % 2 else free[1:], random.integers(1, 3), replace=False)
        groups.append([pool[place] for place in (free[0], *others)])
        free = free[1:][~np.isin(free[1:], others)]
    return groups + [[pool[place]] for place in free[:PSEUDO_WORDS]]


def merged_corpus(corpus: Corpus, model: Model, groups: Groups, store: Store) -> tuple[Corpus, Array]:
    names = np.array(list(corpus.words), object)
    for number, group in enumerate(groups):
        names[corpus.find(model.words[word.id] for word in group)] = f"pseudo{number}word"
    with TemporaryDirectory() as folder:
        with (path := Path(folder) / "merged.txt").open("w") as file:
            for start, stop in zip(corpus.passage_starts[:-1], corpus.passage_starts[1:], strict=True):
                if start // BLOCK % HELD_OUT:
                    file.write(" ".join(names[corpus.tokens[start:stop]]) + "\n")
        return load_corpus(path, like=model, store=store), names


def cases(prototypes: Prototypes, corpus: Corpus, names: Array, model: Model, groups: Groups) -> Iterator[Case]:
    """Each pseudo-word, with held-out contexts and the place of each one's true sense.

    A lexicon also lists senses that a corpus never shows, so some borrow a few from other pseudo-words.
    """
    ids, random = np.append(prototypes.model.find(names), -1), np.random.default_rng(0)
    spare = np.unique([word.own[0] for group in groups for word in group])
    for group in groups:
        originals = corpus.find(model.words[word.id] for word in group)
        id, found = ids[originals[0]], corpus.sample(originals, TESTED * HELD_OUT)
        held = corpus.passage_starts[corpus.passage_of(found.values)] // BLOCK % HELD_OUT == 0
        senses = np.concatenate([*(word.own for word in group), random.choice(spare, random.choice(ABSENT))])
        if id >= 0 and held.any() and len(set(senses)) == len(senses):
            contexts = ids[corpus.contexts(found.values[held], WIDTH)]
            yield Target("ok", id, prototypes.lexicon, "", senses, senses), contexts, found.owners[held]


def fit(examples: list[tuple[Array, Array]]) -> tuple[float, ...]:
    """An example has features and true shares, both by use and sense. Each sense is hidden once."""
    cells, sizes, truths, unlisted = [], [], [], []
    for features, shares in examples:
        for hidden in [[], *np.argwhere(shares.any(axis=0) & (shares.shape[1] > 1))]:
            listed = np.delete(features, hidden, axis=1)
            cells.append(listed.reshape(-1, listed.shape[2]))
            sizes += [listed.shape[1]] * len(listed)
            truths.append(np.delete(shares, hidden, axis=1).ravel())
            unlisted.append(shares[:, hidden].sum(axis=1))
    x, y, none = map(np.concatenate, (cells, truths, unlisted))
    none *= UNLISTED_SHARE / (1 - UNLISTED_SHARE) * y.sum() / none.sum()
    rows = np.repeat(np.arange(len(sizes)), sizes)
    mass = np.bincount(rows, y) + none

    def loss(weights: Array) -> tuple[float, Array]:
        odds = np.exp(logits := x @ weights)
        totals = 1 + np.bincount(rows, odds)
        return (mass @ np.log(totals) - y @ logits) / mass.sum(), (
            (mass / totals)[rows] * odds - y
        ) @ x / mass.sum()

    return tuple(minimize(loss, np.zeros(x.shape[1]), jac=True).x.round(1).tolist())


def examples_of(prototypes: Prototypes, tests: Iterable[Case]) -> dict[str, list[tuple[Array, Array]]]:
    likeness, model, examples = prototypes.likeness, prototypes.model, defaultdict(list)
    for target, contexts, truths in tests:
        senses, shares = likeness.sense_vectors([target]), np.eye(len(target.senses))[truths]
        posteriors = model.posteriors(np.full(len(contexts), target.id), model.windows(contexts))
        for name, peers in (("use", contexts[:0]), ("use with peers", likeness.peers([target])[0])):
            examples[name].append(
                (likeness.features(likeness.profile(target.id, senses, peers), contexts, posteriors), shares)
            )
        real = model.rows[target.id] >= 0
        rows = model.rows[target.id, real]
        vectors = likeness.prototype_vectors(rows, model.neighbours(rows, prototypes.options.neighbours).rows)
        examples["link"].append((link_features(vectors, senses), posteriors[:, real].T @ shares))
    return examples


def main() -> None:
    store, examples = Store(), defaultdict(list)
    for name, lexicon_name in (argument.split("=", 1) for argument in sys.argv[1:]):
        model = load_model(name, store=store)
        lexicon = load_lexicon(lexicon_name, language=model.language, store=store)
        corpus = load_corpus(model.corpus_id, store=store)
        groups = choose_groups(Prototypes(lexicon, model, store=store))
        merged, names = merged_corpus(corpus, model, groups, store)
        vectors = load_vectors(store=store) if model.language == "en" else None
        prototypes = Prototypes(
            lexicon, train(merged, store=store), vectors=vectors, corpora=[merged], store=store
        )
        for kind, own in examples_of(prototypes, cases(prototypes, corpus, names, model, groups)).items():
            examples[kind] += own
    print({kind: fit(own) for kind, own in examples.items()})


if __name__ == "__main__":
    main()
