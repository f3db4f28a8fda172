"""The order and the counts that the rows of `mfs` give each lemma's senses."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from sensemill.language.spelling import plain

_BY_VERDICT = 2.0  # above any share


class SenseOrder:
    """A sense that the rows do not name keeps its place behind those that they do."""

    def __init__(self, rows: Iterable[Mapping[str, Any]]):
        self._shares: dict[tuple[str, str], float] = {}
        self._counts: dict[tuple[str, str], int] = {}
        for row in rows:
            if row["status"] != "ok":
                continue
            lemma = plain(row["lemma"])
            counted = json.loads(row["shares"] or "{}")
            for sense, share in (counted or {row["sense"]: row["probability"]}).items():
                self._shares.setdefault((lemma, sense), share)
                if counted:
                    self._counts.setdefault((lemma, sense), round(share * row["uses"]))
            if row.get("verdict"):
                self._shares[lemma, row["verdict"]] = _BY_VERDICT

    def rank(self, lemma: str, sense: str) -> float:
        """What to sort an entry's senses by."""
        return -self._shares.get((plain(lemma), sense), -1)

    def count(self, lemma: str, sense: str) -> int | None:
        """The sense's part of the uses that were read, or None if none were."""
        return self._counts.get((plain(lemma), sense))
