"""Which home a job came from, whether other homes may carry it, and which did so last."""

import sqlalchemy as sa
from alembic import op

revision = "0028"
down_revision = "0027"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("home", sa.Text()))
    op.add_column("jobs", sa.Column("roams", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("jobs", sa.Column("carrier", sa.Text()))
