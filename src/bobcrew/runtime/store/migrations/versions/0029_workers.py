"""The workers and homes of a team, which worker has a job, and how long each lease lasts."""

import sqlalchemy as sa
from alembic import op

revision = "0029"
down_revision = "0028"


def upgrade() -> None:
    op.add_column("leases", sa.Column("seconds", sa.Double()))
    op.add_column("jobs", sa.Column("worker", sa.Text()))
    op.create_table(
        "homes", sa.Column("id", sa.Text(), primary_key=True), sa.Column("machine", sa.Text(), nullable=False)
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("home", sa.Text(), nullable=False),
        sa.Column("pid", sa.Integer(), nullable=False),
        sa.Column("places", sa.Integer(), nullable=False),
        sa.Column("draining", sa.Boolean(), nullable=False),
        sa.Column("lacks", sa.JSON(), nullable=False),
        sa.Column("started", sa.Double(), nullable=False),
    )
