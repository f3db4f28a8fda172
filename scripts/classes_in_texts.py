"""Estimates from untagged text how a form's uses divide among classes, for scripts/fit_readings.py.

The forms that can have only one class show which tokens stand around each class. An ambiguous form's neighbours
are then a mixture of those.
"""

import lzma
import re
from collections import Counter

import numpy as np
from scipy.sparse import coo_array

from benchmarks import inputs
from sensemill.language.grammar import CAPITALISED_NOUNS, FUNCTION, Grammar
from sensemill.language.spelling import all_plain, all_unified
from sensemill.language.tags import CLOSED_CLASSES, NAME, OPEN_CLASSES
from sensemill.lexicons.readings.signs import Entries, Guesser
from sensemill.lexicons.readings.ways import FUNCTION_WORD, OTHER_WORD

CLASSES = (*OPEN_CLASSES, FUNCTION)
CHARACTERS = 15_000_000  # of each file
NEIGHBOURS = 500  # the commonest tokens; any other is known by its last two letters
FEWEST_USES = 15
MOST_FORMS = 4000
ROUNDS = 30
TOKEN = re.compile(r"\w+(?:-\w+)*['’]?|\S")


def shares_in_texts(grammar: Grammar) -> dict[str, dict[str, int]]:
    """For the commonest ambiguous forms, each class's per cent of the uses."""
    language = grammar.language
    forms, before, after, capitals = read_texts(language)
    possible = possible_classes(grammar)
    allowed = np.array([[name in possible.get(form, ()) for name in CLASSES] for form in forms])
    uses = before.sum(axis=1)
    common = uses >= FEWEST_USES
    sure = allowed * (common & (allowed.sum(axis=1) == 1))[:, None]
    chosen = np.flatnonzero(common & (allowed.sum(axis=1) > 1))[:MOST_FORMS]
    # The square root keeps a class's few commonest forms from speaking for all of it.
    profiles = [(table.T @ (sure / np.sqrt(uses.clip(min=1))[:, None])).T + 1e-3 for table in (before, after)]
    profiles = np.hstack([profile / profile.sum(axis=1, keepdims=True) for profile in profiles])
    counts = np.hstack([table[chosen].toarray() for table in (before, after)])
    shares = allowed[chosen] / allowed[chosen].sum(axis=1, keepdims=True)
    for _ in range(ROUNDS):
        shares *= counts / (shares @ profiles) @ profiles.T
        shares /= shares.sum(axis=1, keepdims=True)
    found = {}
    for place, row in zip(chosen, shares, strict=True):
        own = dict(zip(CLASSES, row, strict=True))
        # A capital within a sentence marks a name or, in German, a noun.
        marked = "n" if language in CAPITALISED_NOUNS else NAME
        unmarked = {name: share for name, share in own.items() if name != marked}
        own = {
            name: share / (sum(unmarked.values()) or 1) * (1 - capitals[place])
            for name, share in unmarked.items()
        }
        own[marked] = capitals[place]
        found[forms[place]] = {name: round(100 * share) for name, share in own.items() if share >= 0.005}
    return found


def read_texts(language: str):
    """The forms, commonest first, the neighbours of each on each side, and its share of capitals."""
    tokens = []
    for path in inputs.corpus_files(language):
        with lzma.open(path, "rt", encoding="utf-8", errors="replace") as file:
            tokens += TOKEN.findall(file.read(CHARACTERS))
    written = [token for token, _ in Counter(tokens).most_common()]
    keys = all_unified(all_plain(written), language)
    forms = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    places = {token: place for place, token in enumerate(written)}
    spelled = np.array([places[token] for token in tokens])
    ids = np.array([forms[key] for key in keys])[spelled]
    endings = Counter(form[-2:] for form in forms)
    ending_numbers = {
        ending: NEIGHBOURS + 1 + n for n, (ending, _) in enumerate(endings.most_common(NEIGHBOURS // 4))
    }
    kinds = np.array(
        [n if n < NEIGHBOURS else ending_numbers.get(form[-2:], NEIGHBOURS) for form, n in forms.items()]
    )[ids]
    shape = (len(forms), kinds.max() + 1)
    before, after = (
        coo_array((np.ones(len(ids)), (ids, np.roll(kinds, step))), shape).tocsr() for step in (1, -1)
    )
    within = np.roll(np.array([token[0].isalpha() or token == "," for token in written])[spelled], 1)
    capital = np.array([token[0].isupper() for token in written])[spelled]
    return list(forms), before, after, np.bincount(ids, within & capital) / np.bincount(ids, within).clip(min=1)


def possible_classes(grammar: Grammar) -> dict[str, set[str]]:
    entries = Entries(inputs.lexicon(grammar.language))
    forms, rows, _, _ = Guesser(entries, grammar).guesses()
    classes = [FUNCTION if own in CLOSED_CLASSES else own for own in entries.classes]
    return {
        form: {
            FUNCTION if entry == FUNCTION_WORD else classes[entry]
            for entry in rows[place]
            if entry != OTHER_WORD
        }
        for place, form in enumerate(forms)
    }
