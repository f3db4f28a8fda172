"""Settings, each from the environment variable SENSEMILL_ plus its name in capitals."""

import os
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote

from sensemill.errors import InputError
from sensemill.resources.store import default_home


@dataclass(frozen=True, kw_only=True)
class Settings:
    home: Path = field(default_factory=default_home)
    database_url: str = field(default="", repr=False)
    broker_url: str = field(default="", repr=False)
    server: str = ""
    token: str = field(default="", repr=False)
    lease_seconds: float = 20.0
    babelnet_key: str = field(default="", repr=False)
    babelnet_url: str = ""
    babelnet_requests: int = 1000
    babelnet_reset: str = "00:00"

    @classmethod
    def from_environment(cls) -> Self:
        values: dict[str, Any] = {}
        for setting in fields(cls):
            name = f"SENSEMILL_{setting.name.upper()}"
            if setting.name != "home" and (text := os.environ.get(name, "").strip()):
                values[setting.name] = text if setting.type is str else _number(name, text, setting.type)
        return cls(**values)

    def __post_init__(self) -> None:
        if not 0.5 <= self.lease_seconds <= 3600:
            raise InputError("SENSEMILL_LEASE_SECONDS must be from 0.5 to 3600")

    @property
    def secrets(self) -> list[str]:
        """What no log may show. A short one is left out, as hiding it would garble ordinary words."""
        matches = (re.search(r"://[^:/]*:(.*)@", url) for url in (self.database_url, self.broker_url))
        passwords = [form for match in matches if match for form in (match[1], unquote(match[1]))]
        return [secret for secret in (self.token, self.babelnet_key, *passwords) if len(secret) >= 8]

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home / 'sensemill.db'}"

    @property
    def babelnet_reset_seconds(self) -> int:
        """How long after midnight UTC BabelNet's day starts."""
        match = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?", self.babelnet_reset)
        if not match:
            raise InputError("SENSEMILL_BABELNET_RESET must be a time of day in UTC, such as 00:00")
        hours, minutes, seconds = map(int, match.groups("0"))
        return 3600 * hours + 60 * minutes + seconds

    @property
    def beat_seconds(self) -> float:
        """How often leases are renewed and swept."""
        return self.lease_seconds / 5


def _number(name: str, text: str, kind: Any) -> float:
    try:
        if (number := kind(text)) >= 0:
            return number
    except ValueError:
        pass
    raise InputError(f"{name} must be a number, not {text[:40]!r}")
