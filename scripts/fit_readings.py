"""python -m scripts.fit_readings [--check]

Counts each language's grammar in the treebanks and corpora, and fits the network that weighs readings.
The network learns from each quarter of a treebank with the grammar of the other three, since it must judge
forms that the grammar has not seen. --check writes nothing, and prints figures cross-validated over forms.
"""

import json
import lzma
import sys
import zlib
from collections import Counter, defaultdict
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks import inputs
from scripts.classes_in_texts import shares_in_texts
from sensemill.arrays import Array, Ragged, starts_of
from sensemill.language import grammar
from sensemill.language.grammar import ENDING_LETTERS, FUNCTION, LONGEST_CHANGE, Grammar, change_of
from sensemill.language.spelling import plain, unified
from sensemill.language.tags import CLOSED_CLASSES, OPEN_CLASSES, read_tag
from sensemill.lexicons.readings.network import WEIGHTS, Network
from sensemill.lexicons.readings.signs import Entries, Guesser
from sensemill.lexicons.readings.ways import OTHER_WORD

LANGUAGES = ("en", "de", "es", "fr", "it", "ru", "sv")
FOLDS = 4
BLOCK = 25  # sentences that stay together, as a document's do
HIDDEN = 12
PENALTY = 2e-4
NEIGHBOURS = 150  # the commonest tokens, whose company tells a class


class Token(NamedTuple):
    written: str
    form: str
    lemma: str
    word_class: str  # empty for punctuation and the like


class Examples(NamedTuple):
    """Forms with their guessed readings' signs, and how many uses each reading has."""

    names: list[str]
    rows: Ragged
    signs: Array
    uses: Array


def read_treebank(language: str) -> list[list[Token]]:
    """A contraction such as French *du* is one token, with the reading of its first part."""
    sentences = []
    with lzma.open(inputs.DATA / "training" / f"{language}-ud.conllu.xz", "rt", encoding="utf-8") as file:
        for block in file.read().strip().split("\n\n"):
            rows = {cells[0]: cells for line in block.splitlines() if len(cells := line.split("\t")) == 10}
            tokens, last = [], 0
            for number, cells in rows.items():
                first, _, final = number.partition("-")
                if first.isdigit() and int(first) > last:
                    last = int(final or first)
                    tokens.append(token_of(cells[1], rows[first], language))
            sentences.append(tokens)
    return sentences


def token_of(written: str, cells: list[str], language: str) -> Token:
    is_modal = cells[3] == "AUX" and cells[4] == "MD"
    tag = read_tag("modal" if is_modal else cells[3])
    is_word = any(map(str.isalpha, written)) and "Typo=Yes" not in cells[5]
    word_class = tag.classes[0] if tag and tag.classes and is_word else ""
    return Token(written, unified(plain(written), language), unified(plain(cells[2]), language), word_class)


def form_counts(sentences: list[list[Token]]) -> dict[str, Counter]:
    forms = defaultdict(Counter)
    for token in (token for sentence in sentences for token in sentence if token.word_class):
        forms[token.form][f"{token.lemma}|{token.word_class}"] += 1
    return forms


def count_grammar(language: str, sentences: list[list[Token]], in_texts: dict) -> Grammar:
    forms = form_counts(sentences)
    changes, endings, stems = defaultdict(Counter), defaultdict(Counter), defaultdict(set)
    for form, counts in forms.items():
        for lemma, word_class in (reading.rsplit("|", 1) for reading in counts):
            for letters in range(1, ENDING_LETTERS + 1):
                endings[form[-letters:]][word_class] += 1
            if word_class in OPEN_CLASSES:
                change = change_of(lemma, form)
                changes[change][word_class] += 1
                stems[change].add(form[: len(form) - len(change.partition(">")[2])][-1:])
    totals = sum(changes.values(), Counter())
    regular = {
        change: {name: round(count / totals[name], 4) for name, count in counts.items() if count > 1}
        for change, counts in changes.items()
        if max(counts.values()) > 1 and max(map(len, change.split(">"))) <= LONGEST_CHANGE
    }
    # A form that was seen once adds little to what its other signs say.
    common = {form: dict(counts) for form, counts in forms.items() if counts.total() > 1}
    known_endings = {ending: dict(counts) for ending, counts in endings.items() if counts.total() > 1}
    last_letters = {change: "".join(sorted(stems[change])) for change in regular}
    return Grammar(language, common, regular, last_letters, known_endings, *count_contexts(sentences), in_texts)


def count_contexts(sentences: list[list[Token]]) -> tuple[dict, dict, dict]:
    """The classes that follow and precede each common token, and each class's share of capitals."""
    tokens = Counter(token.form for sentence in sentences for token in sentence)
    common = {form for form, _ in tokens.most_common(NEIGHBOURS)}
    before, after, capitals, within = defaultdict(Counter), defaultdict(Counter), Counter(), Counter()
    for sentence in sentences:
        around = [".", *(token.form if token.form in common else "" for token in sentence), "."]
        for place, token in enumerate(sentence):
            if name := FUNCTION if token.word_class in CLOSED_CLASSES else token.word_class:
                before[around[place]][name] += 1
                after[around[place + 2]][name] += 1
                within[name] += place > 0
                capitals[name] += place > 0 and token.written[0].isupper()
    shares = {name: round((capitals[name] + 1) / (count + 2), 4) for name, count in within.items()}
    return (
        {key: dict(own) for key, own in before.items()},
        {key: dict(own) for key, own in after.items()},
        shares,
    )


def examples_of(language: str, sentences: list[list[Token]], in_texts: dict) -> list[Examples]:
    entries, examples = Entries(inputs.lexicon(language)), []
    for fold in range(FOLDS):
        held_out = [own for place, own in enumerate(sentences) if place // BLOCK % FOLDS == fold]
        others = [own for place, own in enumerate(sentences) if place // BLOCK % FOLDS != fold]
        guesser = Guesser(entries, count_grammar(language, others, in_texts))
        guesses = guesser.guesses()
        forms = guesses.forms
        labels = form_counts(held_out)
        places = np.array([n for n, form in enumerate(forms) if form in labels])
        uses = [guesser.treebank_uses(labels[forms[n]], guesses.entries[n].tolist()) for n in places]
        values = Ragged(guesses.entries.starts, np.arange(len(guesses.ways))).take(places).values
        names = [f"{language} {forms[place]}" for place in places]
        examples.append(
            Examples(names, guesses.entries.take(places), guesses.signs[values], np.concatenate(uses))
        )
    return examples


def joined(parts: list[Examples]) -> Examples:
    lengths = np.concatenate([part.rows.lengths for part in parts])
    rows = Ragged(starts_of(lengths), np.concatenate([part.rows.values for part in parts]))
    signs, uses = (np.concatenate([part[column] for part in parts]) for column in (2, 3))
    return Examples([name for part in parts for name in part.names], rows, signs, uses)


def fit(examples: Examples, chosen: Array) -> Network:
    """Fit to the `chosen` forms, each weighted by the square root of its uses."""
    rows, signs = examples.rows, examples.signs
    totals = np.bincount(rows.owners, examples.uses)
    weights = (np.sqrt(totals) * chosen / (np.sqrt(totals) @ chosen))[rows.owners]
    targets = examples.uses / totals[rows.owners]
    width = signs.shape[1]

    def unpacked(numbers: Array) -> Network:
        direct, inner, bias, outer = np.split(
            numbers.astype(np.float32), np.cumsum([width, width * HIDDEN, HIDDEN])
        )
        return Network(direct, inner.reshape(width, HIDDEN), bias, outer)

    def loss(numbers: Array) -> tuple[float, Array]:
        network = unpacked(numbers)
        shares, hidden = network.shares(rows, signs), network.hidden(signs)
        errors = (weights * (shares - targets)).astype(np.float32)
        inner = errors[:, None] * network.outer * (1 - hidden**2)
        slopes = np.concatenate([errors @ signs, (signs.T @ inner).ravel(), inner.sum(axis=0), errors @ hidden])
        return -(weights * targets) @ np.log(
            shares
        ) + PENALTY * numbers @ numbers, slopes + 2 * PENALTY * numbers

    start = np.random.default_rng(0).normal(0, 0.2, width + (width + 2) * HIDDEN)
    return unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300}).x)


def check(examples: Examples) -> None:
    """The share of forms whose likeliest listed reading is their commonest, where that one is listed."""
    rows = examples.rows
    folds = np.array([zlib.crc32(name.encode()) % FOLDS for name in examples.names])
    shares = np.zeros(len(examples.uses))
    for fold in range(FOLDS):
        own = (folds == fold)[rows.owners]
        shares[own] = fit(examples, folds != fold).shares(rows, examples.signs)[own]
    right, totals = Counter(), Counter()
    for place, name in enumerate(examples.names):
        own = slice(*rows.starts[place : place + 2])
        uses, listed = examples.uses[own], rows[place] != OTHER_WORD
        if listed[uses.argmax()] and uses.sum() > 1:
            totals[name[:2]] += uses.sum() ** 0.5
            right[name[:2]] += uses.sum() ** 0.5 * (uses[(shares[own] * listed).argmax()] == uses.max())
    figures = {language: right[language] / total for language, total in totals.items()}
    print(
        *(f"{language} {figure:.1%}" for language, figure in figures.items()),
        f"mean {np.mean([*figures.values()]):.1%}",
    )


def main() -> None:
    treebanks = {language: read_treebank(language) for language in LANGUAGES}
    in_texts = {
        language: shares_in_texts(count_grammar(language, own, {})) for language, own in treebanks.items()
    }
    examples = joined(
        [part for code, own in treebanks.items() for part in examples_of(code, own, in_texts[code])]
    )
    if "--check" in sys.argv:
        check(examples)
        return
    for language, sentences in treebanks.items():
        counted = {
            name: own
            for name, own in asdict(count_grammar(language, sentences, in_texts[language])).items()
            if name != "language"
        }
        text = json.dumps(counted, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
        (grammar.FOLDER / f"{language}.json").write_text(f"{text}\n", "utf-8")
    network = fit(examples, np.ones(len(examples.names)))
    rounded = {name: np.round(values.astype(float), 3).tolist() for name, values in network._asdict().items()}
    WEIGHTS.write_text(f"{json.dumps(rounded)}\n")


if __name__ == "__main__":
    main()
