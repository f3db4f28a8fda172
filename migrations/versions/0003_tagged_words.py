"""Store what `tag` finds, a score's lemma and gloss, and the interval of a share in a corpus."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    key = ("run_id", "position", "ordinal")
    op.create_table(
        "tagged_words",
        *(sa.Column(name, sa.Integer(), autoincrement=False, nullable=False) for name in key),
        _text("document"),
        *(sa.Column(name, sa.Integer()) for name in ("sentence", "start", "end")),
        *map(_text, ("word", "lemma", "pos", "status", "sense")),
        *(sa.Column(name, sa.Double()) for name in ("probability", "unlisted")),
        *map(_text, ("gloss", "language")),
        sa.PrimaryKeyConstraint(*key, name=op.f("tagged_words_pkey")),
    )
    for name in ("lemma", "gloss"):
        op.add_column("use_scores", _text(name))
    for name in ("low", "high"):
        op.add_column("usual_senses", sa.Column(name, sa.Double()))
    op.add_column("usual_senses", sa.Column("uses", sa.Integer()))


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), server_default="", nullable=False)
