"""Which message set a reminder."""

import sqlalchemy as sa
from alembic import op

from bobcrew.runtime.store.tables import WHOLE

revision = "0034"
down_revision = "0033"


def upgrade() -> None:
    op.add_column("reminders", sa.Column("message", WHOLE))
