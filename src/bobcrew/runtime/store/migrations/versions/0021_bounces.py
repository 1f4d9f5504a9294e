"""Parcels that a chat service took, and then could not deliver."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.create_table(
        "bounces",
        sa.Column("channel", sa.Text(), primary_key=True),
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("reply", sa.Integer(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("refusal", sa.Text()),
        sa.Column("wait", sa.Double(), nullable=False),
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("made_good", sa.Boolean(), nullable=False),
    )
    op.create_index("ix_bounces_reply", "bounces", ["reply"])
