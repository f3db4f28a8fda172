"""Tie verdicts to lemmas, dictionaries and the senses that were seen. Add sessions, and usual language codes.

What needs the lexicons is done where they are, by `workers.queue.older_verdicts`.
"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_USUAL_CODES = {"arb": "ar", "cmn": "zh", "fil": "tl", "nb": "no", "zsm": "ms"}
_RESULTS = ("usual_senses", "tagged_words", "use_scores", "links", "findings", "changes")


def upgrade() -> None:
    for table in ("links", "findings", "changes"):
        op.add_column(table, _text("lemma"))
    for name in ("headword", "seen", "inventory", "batch"):
        op.add_column("verdicts", _text(name))
    op.create_index("verdicts_inventory", "verdicts", ["inventory"])
    op.add_column("runs", sa.Column("earlier", sa.Integer()))
    op.create_table(
        "dictionaries",
        sa.Column("lexicon", sa.Text(), nullable=False),
        _text("language"),
        _text("naming"),
        sa.Column("sample", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("lexicon", name=op.f("dictionaries_pkey")),
    )
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text(), nullable=False),
        _text("token"),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("sessions_pkey")),
    )
    for old, new in _USUAL_CODES.items():
        _rename_language(old, new)
    op.execute(
        "INSERT INTO dictionaries (lexicon, language, naming) "
        "SELECT lexicon, min(language), 'own' FROM verdicts WHERE naming = 'own' GROUP BY lexicon"
    )


def _rename_language(old: str, new: str) -> None:
    """A run that has both codes keeps both."""
    connection = op.get_bind()
    runs_with = sa.text("SELECT run_id FROM run_languages WHERE language = :code")
    having = [set(connection.scalars(runs_with, {"code": code})) for code in (old, new)]
    for run_id in having[0] - having[1]:
        columns = [(table, "language") for table in ("run_languages", "jobs", "batches", *_RESULTS)]
        for table, column in [*columns, ("batches", "queue")]:
            statement = f"UPDATE {table} SET {column} = :new WHERE run_id = :run AND {column} = :old"
            connection.execute(sa.text(statement), {"old": old, "new": new, "run": run_id})
    connection.execute(
        sa.text("UPDATE verdicts SET language = :new WHERE language = :old"), {"old": old, "new": new}
    )


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), server_default="", nullable=False)
