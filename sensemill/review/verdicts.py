"""What a verdict holds, and what several of them amount to."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sensemill.errors import InputError
from sensemill.files.readers import check_text

UNLISTED = "unlisted"
UNCLEAR = "unclear"
ACCEPTED = "accepted"
REJECTED = "rejected"
CONFLICT = "conflict"
LIKELY_UNLISTED = 0.5
"""From this score on, the machine's answer for a use is `unlisted`."""
NEW_SENSES = ("missing sense", "missing multiword", "missing headword", "name")
"""The kinds of finding that make a new sense when they are accepted."""


class Verdict(NamedTuple):
    """One person's `answer` about a `subject`: a usual sense, a link, a use or a finding (the `kind`).

    An answer is a sense id, `unlisted` or `unclear`; to a finding, `accepted`, `rejected` or `unclear`.
    `proposed` was the machine's. `naming` says whose sense ids these are. The fields after it describe the
    subject and any new sense, and `run` only records where the verdict was given.
    """

    kind: str
    language: str
    word: str
    answer: str
    reviewer: str
    created_at: str = ""
    proposed: str = ""
    naming: str = ""
    lexicon: str = ""
    pos: str = ""
    text: str = ""
    start: int | None = None
    end: int | None = None
    model: str = ""
    prototype: int | None = None
    prior: float | None = None
    finding: str = ""
    sense: str = ""  # the finding's own: the unattested one, or the nearest listed
    examples: str = ""  # a JSON list of [text, start, end]
    gloss: str = ""  # of the sense that was chosen or accepted
    descriptor: str = ""
    subject: str = ""
    run: int | None = None
    id: int | None = None


class Agreement(NamedTuple):
    """Of the `subjects` that two reviewers both gave a clear answer, the share with the `same` one.

    `kappa` is Cohen's, on listed against unlisted or accepted against rejected.
    """

    kind: str
    reviewer: str
    other: str
    subjects: int
    same: float
    kappa: float | None


class Imported(NamedTuple):
    """How many labels a file held, and the run that scores them, if a model was given."""

    labels: int
    run: int | None


def consensus(answers: Iterable[str]) -> str:
    """The answer that most reviewers gave. `unclear` is no vote, and a tie is a `conflict`."""
    votes = Counter(answer for answer in answers if answer != UNCLEAR).most_common(2)
    if not votes:
        return UNCLEAR
    return CONFLICT if len(votes) == 2 and votes[0][1] == votes[1][1] else votes[0][0]


def found_unlisted(answers: Iterable[str]) -> bool | None:
    """Whether most reviewers found a use unlisted; None if it is unclear or they are divided."""
    answer = consensus(answer if answer in (UNLISTED, UNCLEAR) else "listed" for answer in answers)
    return None if answer in (UNCLEAR, CONFLICT) else answer == UNLISTED


def by_subject(verdicts: Iterable[Verdict]) -> dict[str, list[Verdict]]:
    groups: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        groups.setdefault(verdict.subject, []).append(verdict)
    return groups


def prevailing(verdicts: Sequence[Verdict]) -> Verdict | None:
    """Of one subject's verdicts, oldest first, the last with the common answer; if any has a gloss, that."""
    answer = consensus(verdict.answer for verdict in verdicts)
    if answer in (UNCLEAR, CONFLICT):
        return None
    return max(
        (each for each in reversed(verdicts) if each.answer == answer), key=lambda each: bool(each.gloss)
    )


def kappa(counts: Mapping[tuple[bool, bool], int]) -> float | None:
    """Cohen's kappa from how often each pair of yes-or-no answers was given. None if neither person varied."""
    total = sum(counts.values())
    first, second = (sum(n for pair, n in counts.items() if pair[who]) / total for who in (0, 1))
    observed = sum(n for (one, other), n in counts.items() if one == other) / total
    expected = first * second + (1 - first) * (1 - second)
    return (observed - expected) / (1 - expected) if expected < 1 else None


def one_line(text: str, what: str, longest: int) -> str:
    """What a person typed, fit for a table's cell and for XML."""
    check_text(text)
    text = " ".join(re.sub("[\x00-\x1f\ufffe\uffff]", " ", text).split())
    if len(text) > longest:
        raise InputError(f"{what} may have at most {longest:,} characters")
    return text
