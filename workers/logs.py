"""The log of a server or worker: one JSON object a line, on standard error."""

import json
import logging
from collections.abc import Sequence
from datetime import UTC, datetime

_STANDARD = {*vars(logging.makeLogRecord({})), "message"}


class _JsonLines(logging.Formatter):
    def __init__(self, secrets: Sequence[str]):
        super().__init__()
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": self._hidden(record.getMessage().strip()),
        }
        if record.name.startswith("sensemill"):
            line |= {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info:
            line["traceback"] = self._hidden(self.formatException(record.exc_info))
        return json.dumps(line, default=str)

    def _hidden(self, text: str) -> str:
        """Our own messages hold no secret, but a library's might."""
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def start(secrets: Sequence[str]) -> None:
    """Libraries report only trouble: at the next level httpx logs addresses, which can hold a key."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("sensemill").setLevel(logging.INFO)
    # Celery's pool keeps its messages from the root logger.
    pool = logging.getLogger("multiprocessing")
    pool.handlers = [handler]
    pool.propagate = False
    logging.captureWarnings(True)
