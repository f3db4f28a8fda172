"""What a verdict holds, and what several of them amount to."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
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
    headword: str = ""  # of an accepted sense, if the reviewer changed it
    seen: str = ""  # the word's senses when it was judged, with spaces between
    inventory: str = ""  # the lexicon, and a hash of the senses that were listed for the run, if any
    batch: str = ""  # the import that it came with

    @property
    def entry(self) -> tuple[str, str, str, str]:
        """An accepted sense's headword, part of speech, gloss and descriptor."""
        return self.headword or self.word, self.pos, self.gloss, self.descriptor


class Agreement(NamedTuple):
    """Of the `subjects` that two reviewers both gave a clear answer, the share with the `same` one.

    `kappa` is Cohen's, over their answers.
    """

    kind: str
    reviewer: str
    other: str
    subjects: int
    same: float
    kappa: float | None


class LabelChange(NamedTuple):
    """A line of a file of labels that would `replace` a verdict, or that the import would `reject`."""

    line: int | str
    action: str
    word: str
    reason: str


class Imported(NamedTuple):
    """What an import did or would do with so many `labels`. `batch` undoes it, and `run` scores them."""

    labels: int
    run: int | None
    added: int = 0
    replaced: int = 0
    rejected: int = 0
    unchanged: int = 0
    batch: str = ""
    changes: Sequence[LabelChange] = ()

    @property
    def summary(self) -> str:
        counts = (self.added, self.replaced, self.rejected, self.unchanged)
        return "{:,} to add, {:,} to replace, {:,} to reject and {:,} stored already".format(*counts)


def consensus(answers: Iterable[str]) -> str:
    """The answer that most reviewers gave. `unclear` is no vote, and a tie is a `conflict`."""
    votes = Counter(answer for answer in answers if answer != UNCLEAR).most_common(2)
    if not votes:
        return UNCLEAR
    return CONFLICT if len(votes) == 2 and votes[0][1] == votes[1][1] else votes[0][0]


def found_unlisted(answers: Iterable[str]) -> bool | None:
    """Whether most reviewers found a use unlisted; None if it is unclear or they are divided."""
    answer = consensus(answers)
    return None if answer in (UNCLEAR, CONFLICT) else answer == UNLISTED


def by_subject(verdicts: Iterable[Verdict]) -> dict[str, list[Verdict]]:
    groups: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        groups.setdefault(verdict.subject, []).append(verdict)
    return groups


def prevailing(verdicts: Sequence[Verdict]) -> Verdict | None:
    """Of one subject's verdicts, oldest first, one with the common answer.

    Of several wordings of a new sense, that of most reviewers holds, or else the first that has a gloss.
    """
    answer = consensus(verdict.answer for verdict in verdicts)
    if answer in (UNCLEAR, CONFLICT):
        return None
    agreeing = [each for each in verdicts if each.answer == answer]
    if answer != ACCEPTED:
        return agreeing[-1]
    votes = Counter(each.entry for each in agreeing)
    return max(agreeing, key=lambda each: (bool(each.gloss), votes[each.entry]))


def accepted_senses(findings: Iterable[Verdict]) -> list[Verdict]:
    """The wording that holds for each new sense. One that was accepted in several runs comes once."""
    settled = (prevailing(group) for group in by_subject(findings).values())
    senses = [each for each in settled if each and each.answer == ACCEPTED and each.finding in NEW_SENSES]
    distinct = {(*each.entry[:2], each.gloss or each.subject): each for each in reversed(senses)}
    return sorted(distinct.values(), key=lambda each: (each.entry[0], each.id or 0))


def kappa(subjects: int, same: int, matches: int) -> float | None:
    """Cohen's kappa. None if neither person varied.

    `matches` is the sum, over answers, of how often one person gave it times how often the other did.
    """
    expected = matches / subjects**2
    return (same / subjects - expected) / (1 - expected) if expected < 1 else None


def one_line(text: str, what: str, longest: int) -> str:
    """What a person typed, fit for a table's cell and for XML."""
    check_text(text)
    text = " ".join(re.sub("[\x00-\x1f\ufffe\uffff]", " ", text).split())
    if len(text) > longest:
        raise InputError(f"{what} may have at most {longest:,} characters")
    return text
