"""Store what `evaluate mfs` measures and the shares of readings, and drop two options that did nothing."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_IDLE_OPTIONS = ("rho", "rho_on")


def upgrade() -> None:
    key = ("run_id", "position", "ordinal")
    op.create_table(
        "measurements",
        *(sa.Column(name, sa.Integer(), autoincrement=False, nullable=False) for name in key),
        *(
            sa.Column(name, sa.Text(), server_default="", nullable=False)
            for name in ("language", "metric", "method")
        ),
        *(sa.Column(name, sa.Double()) for name in ("value", "low", "high")),
        *(sa.Column(name, sa.Integer()) for name in ("words", "uses")),
        sa.Column("status", sa.Text(), server_default="", nullable=False),
        sa.PrimaryKeyConstraint(*key, name=op.f("measurements_pkey")),
    )
    op.add_column("usual_senses", sa.Column("reading_share", sa.Double()))
    runs = sa.table("runs", sa.column("id"), sa.column("kind"), sa.column("options", sa.JSON()))
    connection = op.get_bind()
    query = sa.select(runs.c.id, runs.c.options).where(runs.c.kind.in_(["score", "discover"]))
    for id, options in connection.execute(query).all():
        kept = {name: value for name, value in options.items() if name not in _IDLE_OPTIONS}
        connection.execute(runs.update().where(runs.c.id == id).values(options=kept))
