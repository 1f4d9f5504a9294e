"""Which home has the folder that a question is about."""

import sqlalchemy as sa
from alembic import op

revision = "0033"
down_revision = "0032"


def upgrade() -> None:
    op.add_column("questions", sa.Column("home", sa.Text()))
