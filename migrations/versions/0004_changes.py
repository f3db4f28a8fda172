"""Store what `compare` finds, what an entry for a finding needs, and each sense's share and examples."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    key = ("run_id", "position", "ordinal")
    op.create_table(
        "changes",
        *(sa.Column(name, sa.Integer(), autoincrement=False, nullable=False) for name in key),
        *map(_text, ("word", "pos", "status")),
        *(sa.Column(name, sa.Double()) for name in ("change", "low", "high")),
        *map(_text, ("sense", "gloss")),
        *(sa.Column(name, sa.Double()) for name in ("share", "against_share")),
        *(sa.Column(name, sa.Integer()) for name in ("uses", "against_uses")),
        _text("trend"),
        *(sa.Column(name, sa.Double()) for name in ("shift_low", "shift_high")),
        *map(_text, ("neighbours", "examples", "against_examples", "group", "language")),
        sa.PrimaryKeyConstraint(*key, name=op.f("changes_pkey")),
    )
    for name in ("pos", "headword", "substitutes", "nearest", "group"):
        op.add_column("findings", _text(name))
    for name in ("shares", "examples"):
        op.add_column("usual_senses", _text(name))


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), server_default="", nullable=False)
