"""The discoveries that landed."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "discoveries",
        sa.Column("job", sa.Text(), sa.ForeignKey("jobs.id"), primary_key=True),
        sa.Column("repository", sa.Integer(), sa.ForeignKey("repositories.id"), nullable=False, index=True),
        sa.Column("branch", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("question", sa.Integer(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
    )
