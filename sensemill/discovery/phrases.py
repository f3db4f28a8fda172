"""Finds the fixed phrase, if any, that most of some uses stand in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sensemill.language.grammar import grammar_of
from sensemill.language.spelling import stop_words, unified
from sensemill.language.tags import CLOSED_CLASSES
from sensemill.records import Use

_BEFORE = re.compile(r"(?:[^\W\d_]+[ -])*$")
_AFTER = re.compile(r"(?:[ -][^\W\d_]+)*")
_REACH = 3  # words on each side
_MOST = 0.6  # of the uses
_BEFORE_NOUN = ("adposition",)  # as in "in turn"
_AFTER_VERB = ("adposition", "particle")  # as in "figure out"

Frame = tuple[tuple[str, ...], tuple[str, ...]]
"""The words before a use, and those after it."""


def fixed_phrase(uses: Sequence[Use], lemma: str, word_class: str) -> str:
    """The longest one. A verb stands in it as its lemma, and any other word as it is mostly written."""
    forms: dict[Frame, Counter[str]] = defaultdict(Counter)
    for use in uses:
        for frame in _frames(use):
            forms[frame][use.text[use.start : use.end].lower()] += 1
    common = [frame for frame, own in forms.items() if own.total() >= _MOST * len(uses)]
    phrases = [frame for frame in common if _is_phrase(frame, word_class, uses[0].language)]
    if not phrases:
        return ""
    before, after = best = max(phrases, key=lambda frame: (len(frame[0]) + len(frame[1]), forms[frame].total()))
    return " ".join([*before, lemma if word_class == "v" else forms[best].most_common(1)[0][0], *after])


def _frames(use: Use) -> Iterator[Frame]:
    left = _BEFORE.search(use.text[: use.start][-60:])
    right = _AFTER.match(use.text, use.end or 0)
    before, after = (tuple(re.findall(r"\w+", found[0].lower())) if found else () for found in (left, right))
    for back in range(min(_REACH, len(before)) + 1):
        for forward in range(min(_REACH, len(after)) + 1):
            if back or forward:
                yield before[len(before) - back :], after[:forward]


def _is_phrase(frame: Frame, word_class: str, language: str) -> bool:
    """Grammar puts "the" before any noun, and "of" after it, so those make no phrase at its ends."""
    before, after = ([_closed_class(word, language) for word in side] for side in frame)
    opens = not before or not before[0] or (word_class != "v" and before[0] in _BEFORE_NOUN)
    closes = not after or not after[-1] or (after[-1] in _AFTER_VERB and (word_class == "v" or bool(before)))
    return opens and closes


def _closed_class(word: str, language: str) -> str:
    """Empty for a content word. The verbs that also serve as auxiliaries count as closed."""
    grammar = grammar_of(language)
    counts = grammar.forms.get(unified(word, language), {})
    name = max(counts, key=counts.__getitem__, default="").rpartition("|")[2]
    if name in CLOSED_CLASSES:
        return name
    is_closed = word in stop_words(language) or word in grammar.function_words
    return {"r": "particle"}.get(name, "pronoun") if is_closed else ""
