"""The registry of the kinds of job. The command, the server, the pages and the database all read it."""

from sensemill.comparison.job import COMPARE, Change, compare
from sensemill.discovery.job import DISCOVER, Finding, discover
from sensemill.errors import InputError
from sensemill.evaluation.job import ACCURACY, HIDDEN, REPORT
from sensemill.kinds import JobKind
from sensemill.linking.job import LINK, Link, link
from sensemill.mfs.job import MFS, Answer, usual_senses
from sensemill.scoring.job import SCORE, Score, score
from sensemill.tagging.job import TAG, TaggedWord, tag, tag_lazily
from sensemill.training.job import TRAIN

JOBS = {kind.name: kind for kind in (MFS, TAG, DISCOVER, COMPARE, SCORE, LINK, TRAIN, ACCURACY, REPORT, HIDDEN)}

# What `sensemill` exports of the jobs.
__all__ = [
    "Answer",
    "Change",
    "Finding",
    "Link",
    "Score",
    "TaggedWord",
    "compare",
    "discover",
    "link",
    "score",
    "tag",
    "tag_lazily",
    "usual_senses",
]


def kind_named(name: str) -> JobKind:
    if name not in JOBS:
        raise InputError(f"the kind of job must be one of {', '.join(JOBS)}, not {name[:40]!r}")
    return JOBS[name]
