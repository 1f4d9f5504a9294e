"""Whether a reply reached its chat without some of its files."""

import sqlalchemy as sa
from alembic import op

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("files_withheld", sa.Boolean(), nullable=False, server_default=sa.false()))
