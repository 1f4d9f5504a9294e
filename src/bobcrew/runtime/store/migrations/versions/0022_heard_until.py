"""How much of the conversation a message's sender had seen."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("heard_until", sa.Double()))
