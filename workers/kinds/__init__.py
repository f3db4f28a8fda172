"""The kinds of job. Each is a module that defines `KIND`, and has a table in `db.tables.RESULTS`."""

from importlib import import_module

from db.tables import RESULTS
from sensemill.errors import InputError
from workers.tasks import Kind


def kind_named(name: str) -> Kind:
    if name not in RESULTS:
        raise InputError(f"the kind of job must be one of {', '.join(RESULTS)}, not {name[:40]!r}")
    return import_module(f"{__name__}.{name}").KIND
