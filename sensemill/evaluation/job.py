"""The jobs of `evaluate`: their options and rows. Each job measures a whole set of uses."""

import json
from collections.abc import Sequence
from dataclasses import MISSING, dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from sensemill.errors import InputError
from sensemill.evidence.options import PrototypeOptions
from sensemill.kinds import AnswerBatch, JobKind, Rows
from sensemill.mfs.job import MFS, BlindOptions, MfsOptions
from sensemill.options import Options, option
from sensemill.records import Label
from sensemill.scoring.job import SCORE, ScoreOptions

if TYPE_CHECKING:
    from sensemill.evaluation.auc import Judged
    from sensemill.inputs.opened import Inputs


@dataclass(frozen=True, kw_only=True)
class ReportOptions(Options):
    run: int = option(MISSING, "The id of a score run.")


class Measurement(NamedTuple):
    """A `Figure` of one language's usual senses."""

    language: str
    metric: str
    method: str
    value: float | None
    low: float | None
    high: float | None
    words: int | None
    uses: int | None
    status: str = "ok"


class AucLine(NamedTuple):
    """An `AucRow`, with its ROC curve as a JSON list of points."""

    level: str
    group: str
    word: str
    hidden: str
    n: int | None
    unlisted: int | None
    unscored: int | None
    auc: float | None
    low: float | None
    high: float | None
    note: str
    roc: str
    status: str = "ok"


def _open_accuracy(inputs: "Inputs", options: BlindOptions) -> AnswerBatch:
    from sensemill.evaluation.labels import in_own_ids
    from sensemill.evaluation.usual import report, words_of

    chosen = MfsOptions(**vars(options), all_senses=True)
    answer = MFS.open(inputs, chosen)
    # The paper's method leaves some listed words unanswered, which must not count against the baselines.
    answer_all = answer if options.method == "best" else MFS.open(inputs, replace(chosen, method="best"))
    method = f"{options.method}, blind" if options.blind else options.method

    def measure(labels: Sequence[Label]) -> Rows:
        labels = in_own_ids(labels, inputs.sense_names)
        words = words_of(labels)
        answers = dict(zip(words, answer(words), strict=True))
        listed = answers if answer_all is answer else dict(zip(words, answer_all(words), strict=True))
        figures = report(labels, answers, method, listed=listed)  # type: ignore[arg-type]
        return [Measurement(inputs.language, *figure) for figure in figures]

    return lambda sets: [measure(labels) for labels in sets]


def _open_hidden(inputs: "Inputs", options: PrototypeOptions) -> AnswerBatch:
    from sensemill.evaluation.labels import in_own_ids
    from sensemill.evaluation.unlisted import hidden_senses
    from sensemill.scoring.scorer import Scorer

    scorer = Scorer.of(inputs, ScoreOptions(**vars(options)))

    def measure(labels: Sequence[Label]) -> Rows:
        if not (judged := hidden_senses(in_own_ids(labels, inputs.sense_names), scorer)):
            raise InputError("no word has uses labelled with two senses of this lexicon")
        return _auc_lines(judged)

    return lambda sets: [measure(labels) for labels in sets]


def _open_report(inputs: "Inputs", options: ReportOptions) -> AnswerBatch:
    return lambda sets: [_auc_lines(judged) for judged in sets]


def _auc_lines(judged: "Sequence[Judged]") -> Rows:
    from sensemill.evaluation.auc import auc_report

    report = auc_report(judged)
    return [AucLine(*row, json.dumps(curve)) for row, curve in zip(report.rows, report.curves, strict=True)]


ACCURACY = JobKind(
    name="accuracy",
    command="evaluate mfs",
    title="Accuracy",
    summary="Accuracy, JSD and calibration of the usual sense, beside chance and the first sense.",
    reads="labels",
    roles=MFS.roles,
    options=BlindOptions,
    choose=MFS.choose,
    open=_open_accuracy,
    needs_hypernyms=MFS.needs_hypernyms,
    row=Measurement,
    table="measurements",
)

HIDDEN = JobKind(
    name="hidden",
    command="evaluate hidden",
    title="Hidden senses",
    summary="Hide each labelled sense of a word in turn, and measure how well `score` finds its uses.",
    reads="labels",
    roles=SCORE.roles,
    options=PrototypeOptions,
    choose=SCORE.choose,
    open=_open_hidden,
    row=AucLine,
    table="auc_reports",
)

REPORT = JobKind(
    name="report",
    command="evaluate auc",
    title="Unlisted senses",
    summary="How well a run's scores find the uses labelled unlisted, in its column `senses` or by verdicts.",
    reads="scores",
    roles=(),
    options=ReportOptions,
    choose=lambda choice, options: {},
    open=_open_report,
    row=AucLine,
    table="auc_reports",
)
