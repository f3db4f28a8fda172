"""Settings, each from the environment variable SENSEMILL_ plus its name in capitals."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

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

    @classmethod
    def from_environment(cls) -> Self:
        values: dict[str, Any] = {}
        for setting in fields(cls):
            name = f"SENSEMILL_{setting.name.upper()}"
            if setting.name != "home" and (text := os.environ.get(name, "").strip()):
                values[setting.name] = text if setting.type is str else _number(name, text, setting.type)
        return cls(**values)

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home / 'sensemill.db'}"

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
