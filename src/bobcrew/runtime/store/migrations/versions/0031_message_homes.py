"""Which home a message came in by."""

import sqlalchemy as sa
from alembic import op

revision = "0031"
down_revision = "0030"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("home", sa.Text()))
