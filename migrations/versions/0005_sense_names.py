"""Store each sense's other names."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table in ("usual_senses", "tagged_words", "use_scores", "links", "findings", "changes"):
        for name in ("sense_key", "synset_name", "ili", "synonyms", "english_synonyms"):
            op.add_column(table, sa.Column(name, sa.Text(), server_default="", nullable=False))
