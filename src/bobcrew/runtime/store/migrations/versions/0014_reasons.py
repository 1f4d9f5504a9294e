"""Why Bob did what it did, and questions that no job waits on."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("decisions", sa.Column("trade_offs", sa.JSON(), nullable=True))
    op.add_column("jobs", sa.Column("place", sa.Text(), nullable=True))
    _place_sprints()
    op.create_table(
        "showings",
        sa.Column("reply", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("question", sa.Text(), primary_key=True),
    )
    op.create_table(
        "reasons",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("why", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=True, index=True),
        sa.Column("job", sa.Text(), nullable=True),
        sa.Column("room", sa.Text(), nullable=True),
    )
    op.create_table(
        "questions",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("workshop", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=True, index=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("choices", sa.JSON(), nullable=False),
        sa.Column("open_ended", sa.Boolean(), nullable=False),
        sa.Column("default", sa.Text(), nullable=True),
        sa.Column("about", sa.JSON(), nullable=False),
        sa.Column("asked", sa.Double(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("closed", sa.Double(), nullable=True),
    )


def _place_sprints() -> None:
    jobs = sa.table("jobs", sa.column("id"), sa.column("workshop"), sa.column("plan", sa.JSON), sa.column("place"))
    store = op.get_bind()
    for job, plan in store.execute(sa.select(jobs.c.id, jobs.c.plan).where(jobs.c.workshop == "software")).all():
        root = plan.get("body", {}).get("site", {}).get("root")
        store.execute(jobs.update().where(jobs.c.id == job).values(place=root))
