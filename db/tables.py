"""The schema. Text that does not apply is empty, and a number that does not apply is NULL."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

from sensemill.jobs import JOBS
from sensemill.kinds import JobKind

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_name)s_key",
    }
)


def text(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, nullable=False, server_default="") for name in names]


def counter(*names: str) -> list[Column[Any]]:
    return [Column(name, Integer, nullable=False, server_default="0") for name in names]


def _run_id(**options: Any) -> Column[Any]:
    return Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, **options)


def _key(*names: str) -> list[Column[Any]]:
    """The only index of a large table. A foreign key would make loading it several times slower."""
    return [Column(name, Integer, primary_key=True, autoincrement=False) for name in names]


runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    *text("kind", "title", "state", "version"),
    Column("request", JSON, nullable=False),
    Column("options", JSON, nullable=False),  # with every default filled in
    Column("input_columns", JSON, nullable=False),
    Column("notices", JSON, nullable=False),
    Column("credits", JSON, nullable=False),
    Column("error", Text),
    Column("idempotency_key", Text, unique=True),
    *text("digest"),  # of the whole submission, to tell a repeat from a reused key
    *counter("last_turn"),
    Column("earlier", Integer),  # the run that this one repeats
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("finished_at", DateTime(timezone=True)),
    sqlite_autoincrement=True,  # a link to a deleted run must never lead to another
)

run_languages = Table(
    "run_languages",
    metadata,
    _run_id(primary_key=True),
    Column("language", Text, primary_key=True),
    Column("resources", JSON(none_as_null=True)),
    *counter("total", "done", "failed"),
    *text("naming"),
    Column("verdicts", JSON, nullable=False, server_default="{}"),  # those in force, as options of the method
)

jobs = Table(
    "jobs",
    metadata,
    *_key("run_id", "position"),
    *text("language", "word", "pos"),
    Column("text", Text),  # a sentence, or the labels that a job measures, in JSON
    Column("start", Integer),
    Column("end", Integer),
    Column("cells", Text),  # a use's row as submitted, in JSON, less its text; a sentence's number and CoNLL-U
)

# Only unfinished work: a batch's row goes in the transaction that stores its results.
batches = Table(
    "batches",
    metadata,
    Column("id", Integer, primary_key=True),
    _run_id(),
    *text("queue", "language", "version"),
    *counter("first", "last", "size"),
    Column("positions", JSON(none_as_null=True)),  # NULL: all from first to last
    *counter("turn", "round", "attempts"),
    Column("held", Boolean, nullable=False),
    Column("not_before", Double, nullable=False, server_default="0"),
    Column("reason", Text),
    Column("lease", Text),
    Column("expires", Double),
    Column("overdue", Boolean),  # the lease ran out, and was extended once
    Column("activity", Text),
    Index("batches_turn", "turn"),
    Index("batches_run", "run_id", "first"),
    sqlite_autoincrement=True,
)

failures = Table("failures", metadata, *_key("run_id", "position"), *text("error"))

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    *text("version"),
    Column("languages", JSON, nullable=False),  # empty: all
    *counter("slots"),
    Column("expires", Double, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    *text("name"),
    Column("roles", JSON, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("revoked_at", DateTime(timezone=True)),
)

# A browser that has signed in. Both secrets are known only by their hashes.
sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    *text("token"),
    Column("expires", Double, nullable=False),
)

# `request` is the address less the key. A row with a claim has no reply yet: someone is paying for it.
babelnet_replies = Table(
    "babelnet_replies",
    metadata,
    Column("request", Text, primary_key=True),
    Column("reply", JSON),
    Column("claim", Text),
    Column("expires", Double),
)

babelnet_accounts = Table(
    "babelnet_accounts",
    metadata,
    Column("holder", Text, primary_key=True),  # a hash of the key
    *counter("spent"),
    *(Column(name, Double, nullable=False) for name in ("day", "accepted_at", "refused_until")),
)

# The columns of `sensemill.review.verdicts.Verdict`. Nothing ties them to a run, so they outlive it.
verdicts = Table(
    "verdicts",
    metadata,
    Column("id", Integer, primary_key=True),
    *text("kind", "language", "word", "answer", "reviewer", "proposed", "naming", "lexicon", "pos", "text"),
    *(Column(name, Integer) for name in ("start", "end", "prototype", "run")),
    Column("prior", Double),
    *text("model", "finding", "sense", "examples", "gloss", "descriptor", "subject"),
    *text("headword", "seen", "inventory", "batch"),
    *text("key"),  # the word in lower case
    Column("standing", Boolean, nullable=False),  # false once its reviewer has replaced it
    Column("created_at", DateTime(timezone=True), nullable=False),
    Index("verdicts_subject", "subject", "reviewer"),
    Index("verdicts_key", "key"),
    Index("verdicts_inventory", "inventory"),
    sqlite_autoincrement=True,
)

# The versions of a user's dictionary share a naming. `sample` has hashes of some of a version's senses.
dictionaries = Table(
    "dictionaries",
    metadata,
    Column("lexicon", Text, primary_key=True),
    *text("language", "naming"),
    Column("sample", JSON(none_as_null=True)),
)

RESULT_KEY = ("run_id", "position", "ordinal")
_NUMBERS = {int: Integer, float: Double}


def _results(kind: JobKind) -> Table:
    """A kind of job's results, with a column for each field of its row. `ordinal` numbers one job's rows."""
    if kind.table in metadata.tables:  # kinds with the same row may share a table
        return metadata.tables[kind.table]
    columns = [
        text(name)[0] if type_ is str else Column(name, _NUMBERS[type_]) for name, type_ in kind.columns.items()
    ]
    return Table(kind.table, metadata, *_key(*RESULT_KEY), *columns)


RESULTS = {name: _results(kind) for name, kind in JOBS.items()}
"""Where each kind of job keeps its results."""
