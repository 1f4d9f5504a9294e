"""Chats, the people in them, and what their messages and replies carry."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("channel", sa.Text()))
    op.add_column("inbox", sa.Column("files", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("inbox", sa.Column("pressed", sa.Integer()))
    op.add_column("inbox", sa.Column("outcome", sa.JSON()))
    op.add_column("outbox", sa.Column("offer", sa.JSON()))
    op.add_column("outbox", sa.Column("parcels_sent", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_outbox_delivered", "outbox", ["delivered"])
    op.create_table(
        "chats",
        sa.Column("room", sa.Text(), primary_key=True),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("person", sa.Text()),
        sa.Column("thread", sa.JSON(), nullable=False),
        sa.Column("heard", sa.Double(), nullable=False),
        sa.Column("held", sa.Text()),
    )
    op.create_table(
        "people",
        sa.Column("channel", sa.Text(), primary_key=True),
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text()),
        sa.Column("code", sa.Text()),
        sa.Column("since", sa.Double(), nullable=False),
    )
    op.create_table(
        "arrivals",
        sa.Column("channel", sa.Text(), primary_key=True),
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("sender", sa.Text(), nullable=False),
        sa.Column("written", sa.Double(), nullable=False),
        sa.Column("too_fast", sa.Boolean(), nullable=False),
    )
    op.create_index("ix_arrivals_sender", "arrivals", ["channel", "sender", "written"])
    op.create_table(
        "bookmarks",
        sa.Column("channel", sa.Text(), primary_key=True),
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("value", sa.Text(), nullable=False),
    )
