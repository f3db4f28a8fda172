"""Prometheus metrics, and the log of requests that change something."""

import logging
import time
from collections.abc import Iterator
from datetime import UTC, datetime

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.access import needs
from db import figures, presence, status
from db.database import Database

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
router = APIRouter(tags=["operations"])
log = logging.getLogger("sensemill.server")


@router.get("/metrics", response_class=Response, dependencies=[needs("read")])
def metrics(request: Request) -> Response:
    """The whole fleet's state, in Prometheus's format."""
    return Response(generate_latest(request.app.state.registry), media_type=CONTENT_TYPE_LATEST)


def registry_of(database: Database) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_Fleet(database))
    return registry


class _Fleet(Collector):
    """Everything comes from the database, so workers need no port of their own."""

    def __init__(self, database: Database):
        self._database = database

    def collect(self) -> Iterator[Metric]:
        runs = GaugeMetricFamily("sensemill_runs", "Stored runs", labels=["state"])
        jobs = GaugeMetricFamily("sensemill_jobs", "Ended jobs of stored runs", labels=["language", "state"])
        batches = GaugeMetricFamily("sensemill_batches", "Unfinished batches", labels=["queue", "state"])
        backlog = GaugeMetricFamily("sensemill_backlog_jobs", "Unfinished jobs", labels=["queue", "state"])
        slots = GaugeMetricFamily("sensemill_worker_processes", "Live workers", labels=["worker", "version"])
        age = 0.0
        with self._database.read() as connection:
            for state, count in figures.runs_by_state(connection):
                runs.add_metric([state], count)
            for language, done, failed in figures.jobs_by_language(connection):
                jobs.add_metric([language, "done"], done)
                jobs.add_metric([language, "failed"], failed)
            for *labels, count, size in figures.batches_by_queue(connection):
                batches.add_metric(labels, count)
                backlog.add_metric(labels, size)
            for worker in presence.alive(connection):
                slots.add_metric([worker.name, worker.version], worker.slots)
            for oldest in status.active(connection, limit=1):
                age = (datetime.now(UTC) - datetime.fromisoformat(oldest.created_at)).total_seconds()
        yield from (runs, jobs, batches, backlog, slots)
        yield GaugeMetricFamily("sensemill_oldest_run_seconds", "Age of the oldest active run", age)


class Watch:
    """Times every request. Labels and the log name the route, never the address, which holds users' words."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry):
        self._app = app
        self._seconds = Histogram(
            "sensemill_request_seconds", "Time to answer", ["method", "route", "status"], registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.monotonic()
        code = 500

        async def send_watched(message: Message) -> None:
            nonlocal code
            code = message.get("status", code)
            await send(message)

        try:
            await self._app(scope, receive, send_watched)
        finally:
            if scope["type"] == "http":
                self._record(scope, code, time.monotonic() - began)

    def _record(self, scope: Scope, code: int, seconds: float) -> None:
        method = scope["method"] if scope["method"] in _METHODS else "other"
        route = getattr(scope.get("route"), "path", "other")
        self._seconds.labels(method, route, code).observe(seconds)
        if method not in ("GET", "HEAD") or code in (401, 403) or code >= 500:
            about = {"status": code, "seconds": round(seconds, 3)}
            if caller := scope.get("state", {}).get("caller"):
                about["caller"] = caller.name
            if (run := str(scope.get("path_params", {}).get("run_id"))).isdecimal() and len(run) < 11:
                about["run"] = int(run)
            log.info("%s %s", method, route, extra=about)
