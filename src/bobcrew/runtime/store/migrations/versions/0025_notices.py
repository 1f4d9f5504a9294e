"""What the owners' chats have been told, and the rooms that follow a job."""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.create_table(
        "noticed", sa.Column("key", sa.Text(), primary_key=True), sa.Column("at", sa.Double(), nullable=False)
    )
    op.create_table(
        "followers", sa.Column("job", sa.Text(), primary_key=True), sa.Column("room", sa.Text(), primary_key=True)
    )
