"""Which home has each repository, and the commits of sprints that any home may carry."""

import sqlalchemy as sa
from alembic import op

from bobcrew.runtime.store.tables import WHOLE

revision = "0032"
down_revision = "0031"


def upgrade() -> None:
    op.add_column("repositories", sa.Column("home", sa.Text()))
    op.create_table(
        "sprint_bundles",
        sa.Column("id", WHOLE, primary_key=True),
        sa.Column("job", sa.Text(), sa.ForeignKey("jobs.id"), nullable=False, index=True),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
