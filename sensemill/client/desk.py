"""Verdicts on a server: `Client.desk`."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from sensemill.client.http import Connection, as_form
from sensemill.review.verdicts import Agreement, Imported, LabelChange, Verdict
from sensemill.runs import InputFile, Request, Run


class RemoteDesk:
    """Verdicts carry the token's name. Only an admin, or anyone on an open server, may set `reviewer`."""

    def __init__(self, server: Connection):
        self._server = server

    def judge(self, run_id: int, job: int, answer: str, **fields: Any) -> Verdict:
        """Judge a job's `row`, from 0. A new sense takes `gloss`, `descriptor`, `pos` and `headword`."""
        body = {"run": run_id, "job": job, "answer": answer, **fields}
        return Verdict(**self._server.json("POST", "/verdicts", json=body))

    def undo(self, verdict_id: int, *, reviewer: str = "") -> Verdict:
        return Verdict(**self._server.json("DELETE", f"/verdicts/{verdict_id}", params={"reviewer": reviewer}))

    def agreement(self) -> list[Agreement]:
        return [Agreement(**pair) for pair in self._server.json("GET", "/verdicts/agreement")]

    def conflicts(self, start: int = 0, limit: int = 100) -> list[Verdict]:
        found = self._server.json("GET", "/verdicts/conflicts", params={"start": start, "limit": limit})
        return [Verdict(**verdict) for verdict in found]

    def sample(self, request: Request, words: Sequence[str], size: int, seed: int) -> Run:
        """Start a score run on a random sample of each word's uses."""
        body = dataclasses.asdict(request) | {"words": list(words), "size": size, "seed": seed}
        return Run.from_json(self._server.submit("/verdicts/samples", json=body))

    def import_labels(
        self, request: Request, data: bytes, name: str, *, reviewer: str = "", **choices: bool
    ) -> Imported:
        """Store labelled uses as verdicts. The choices are `preview`, `confirmed` and `score`."""
        fields = {choice: str(value).lower() for choice, value in choices.items()}
        form = as_form(request, InputFile(data, name), reviewer=reviewer, **fields)
        imported = Imported(**self._server.submit("/verdicts/labels", **form))
        changes: Any = imported.changes
        return imported._replace(changes=[LabelChange(**change) for change in changes])

    def undo_import(self, batch: str, *, reviewer: str = "") -> int:
        path = f"/verdicts/labels/{quote(batch, safe='')}"
        return self._server.json("DELETE", path, params={"reviewer": reviewer})["removed"]

    def export(self, format: str = "tsv", **filters: str) -> Iterator[bytes]:
        """A file of the verdicts that stand, or of those of one `kind` or `language`."""
        return self._server.download("/verdicts", params={"format": format, **filters})

    def new_senses(self, format: str = "wn-lmf", **options: str) -> bytes:
        """The accepted new senses. The options are those of `GET /verdicts/senses`."""
        return b"".join(self._server.download("/verdicts/senses", params={"format": format, **options}))
