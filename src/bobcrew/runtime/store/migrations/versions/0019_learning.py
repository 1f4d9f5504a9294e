"""Outcomes, hints and retrospectives."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "hints",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("repository", sa.Integer(), sa.ForeignKey("repositories.id"), nullable=True),
        sa.Column("project", sa.Text(), nullable=True),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("wish", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
    )
    op.create_table(
        "outcomes",
        sa.Column("job", sa.Text(), sa.ForeignKey("jobs.id"), primary_key=True),
        sa.Column("facts", sa.JSON(none_as_null=True), nullable=True),
    )
    op.create_table(
        "codebases",
        sa.Column("repository", sa.Integer(), sa.ForeignKey("repositories.id"), primary_key=True),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("lines", sa.BigInteger(), nullable=False),
        sa.Column("test_files", sa.Integer(), nullable=False),
    )
    op.create_table(
        "retros",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("ended", sa.Integer(), nullable=False),
        sa.Column("after", sa.Text(), nullable=True),
        sa.Column("sprints", sa.JSON(), nullable=False),
        sa.Column("new", sa.JSON(), nullable=False),
        sa.Column("still_open", sa.JSON(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
    )
