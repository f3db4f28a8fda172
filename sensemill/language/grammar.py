"""What a treebank and untagged texts show of a language's forms. scripts/fit_readings.py counts it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from sensemill.language.spelling import unified

FOLDER = Path(__file__).with_name("grammars")
FUNCTION = "function"
"""The class that stands for all closed ones."""

CAPITALISED_NOUNS = ("de", "lb")
ENDING_LETTERS = 3
LONGEST_CHANGE = 6  # letters that inflection takes from a lemma or adds to it


@dataclass(frozen=True)
class Grammar:
    """Counts by class, over forms and lemmas in their `unified` spelling. A language with no treebank has none.

    A *change* turns a lemma into a form, and is written `y>ies`. No change is `>`.
    """

    language: str
    forms: dict[str, dict[str, int]] = field(default_factory=dict)  # uses of each `lemma|class`
    changes: dict[str, dict[str, float]] = field(default_factory=dict)  # the share of a class's uses
    stems: dict[str, str] = field(default_factory=dict)  # the last letters of those that take a change
    endings: dict[str, dict[str, int]] = field(default_factory=dict)  # forms of each class that end so
    before: dict[str, dict[str, int]] = field(default_factory=dict)  # uses of each class after a token
    after: dict[str, dict[str, int]] = field(default_factory=dict)
    capitals: dict[str, float] = field(default_factory=dict)  # a class's share of them within a sentence
    in_texts: dict[str, dict[str, int]] = field(default_factory=dict)  # a form's per cent in each class

    @cached_property
    def function_words(self) -> frozenset[str]:
        """The closed classes' forms, of which a small treebank shows only some."""
        path = FOLDER / f"{self.language}.txt"
        return (
            frozenset(unified(word, self.language) for word in path.read_text("utf-8").split())
            if path.exists()
            else frozenset()
        )

    def lemmas_by_rule(self, form: str) -> Iterator[tuple[str, str]]:
        """Each lemma and class of which a regular change makes this form."""
        for cut in range(max(2, len(form) - LONGEST_CHANGE), len(form) + 1):
            for removed, word_class in self._by_addition.get(form[cut:], ()):
                if form[cut - 1] in self.stems[f"{removed}>{form[cut:]}"]:
                    yield form[:cut] + removed, word_class

    def class_share(self, form: str, word_class: str) -> float:
        """The class's share of the forms that end like this one. Longer endings count for more."""
        share = 0.2
        for letters in range(1, ENDING_LETTERS + 1):
            counts = self.endings.get(form[-letters:], {})
            share = (counts.get(word_class, 0) + 2 * share) / (sum(counts.values()) + 2)
        return share

    @cached_property
    def _by_addition(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for change, classes in self.changes.items():
            removed, _, added = change.partition(">")
            found[added] += [(removed, word_class) for word_class in classes if removed or added]
        return found


@cache
def grammar_of(language: str) -> Grammar:
    path = FOLDER / f"{language}.json"
    return Grammar(language, **json.loads(path.read_bytes())) if path.exists() else Grammar(language)


def change_of(lemma: str, form: str) -> str:
    same = next(
        (place for place, (a, b) in enumerate(zip(lemma, form, strict=False)) if a != b),
        min(len(lemma), len(form)),
    )
    return f"{lemma[same:]}>{form[same:]}"
