"""Indexes for what `bob serve` looks up twice a second or for each message, and the job that a room waits for."""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.add_column("rooms", sa.Column("job", sa.Text()))
    rooms = sa.table("rooms", sa.column("job"), sa.column("flow", sa.JSON()))
    running = rooms.update().where(rooms.c.flow["phase"].as_string() == "execution")
    op.execute(running.values(job=rooms.c.flow["job"].as_string()))
    op.create_index("ix_rooms_job", "rooms", ["job"])
    op.create_index("ix_outbox_created", "outbox", ["room", "created"])
    op.create_index("ix_questions_closed", "questions", ["closed"])
    op.create_index("ix_chats_person", "chats", ["person"])
