"""The AUC report as a page, and the ROC figure for any page."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

if TYPE_CHECKING:
    from sensemill.evaluation.auc import AucReport, Curve

_MOST_FIGURES = 60
_TEMPLATES = Environment(
    loader=PackageLoader("sensemill.evaluation"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def roc_figure(curve: "Curve", label: str) -> Markup:
    """An inline SVG that takes its container's width and colour. `label` is for screen readers."""
    points = " ".join(f"{100 * x:.1f},{100 - 100 * y:.1f}" for x, y in curve)
    return Markup(_TEMPLATES.get_template("roc.svg").render(points=points, label=label))


def report_page(report: "AucReport", title: str, credits: Sequence[str]) -> str:
    words = [(row, curve) for row, curve in zip(report.rows, report.curves, strict=True) if row.word and curve]
    shown = sorted(words, key=lambda pair: (pair[0].note != "inverted", -pair[0].n))[:_MOST_FIGURES]
    return _TEMPLATES.get_template("auc.html").render(
        title=title,
        credits=credits,
        report=report,
        inverted=[row for row, _ in words if row.note == "inverted"],
        figures=shown,
        cases=len(words),
        roc=roc_figure,
    )
