"""Names what a verdict is about, so that any run that meets the same thing finds the verdict."""

from collections.abc import Mapping, Sequence
from typing import Any

from xxhash import xxh3_64_hexdigest

from db import browsing
from sensemill.language.spelling import key_of
from sensemill.runs import Run


def subject_of(kind: str, naming: str, model: str, language: str, word: str, *rest: Any) -> str:
    """16 hexadecimal digits. The last arguments are an item's identity, as in `db.browsing`."""
    of_model = kind == "link" or (kind == "finding" and rest[0] != "unattested sense" and rest[1] != "")
    # A lexicon tells Turkey from turkey, and a model does not.
    parts = [
        kind,
        naming,
        model if of_model else "",
        language,
        word if kind == "usual" else key_of(word),
        *map(str, rest),
    ]
    return xxh3_64_hexdigest("\0".join(parts).encode())


def _scope(resources: Mapping[str, Sequence[str]]) -> str:
    """A prototype's number holds for one model, and a change for one pair of corpora."""
    if "against" in resources:
        return " ".join([*resources["corpus"], *resources["against"]])
    return resources.get("model", [""])[0]


class Subjects:
    """Gives the subject of a run's row, which ends in its identity."""

    def __init__(self, run: Run):
        self.width = len(browsing.identity(run.kind))
        self.kind = browsing.review_of(run.kind).verdict
        self._settings = {
            part.language: (self.kind, part.naming, _scope(part.resources)) for part in run.languages
        }

    def __call__(self, row: Sequence[Any]) -> str:
        identity = row[-self.width :]
        return subject_of(*self._settings[identity[0]], *identity)
