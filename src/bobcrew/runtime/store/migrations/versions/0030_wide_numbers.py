"""Whole numbers have 64 bits on PostgreSQL, as they do on SQLite. A later column takes the type `tables.WHOLE`."""

import sqlalchemy as sa
from alembic import op

revision = "0030"
down_revision = "0029"

_TABLES = """
actions approvals bounces codebases deliveries discoveries exchanges feedback forced_chunks hints inbox jobs
kept_files leases memories outbox progress projects pull_request_feedback pull_requests questions reasons reminders
repositories retros shelved_flows showings spend sprints steering summaries system_tasks tasks web_keys wishes
work_log
workers
"""


def upgrade() -> None:
    if op.get_bind().dialect.name != "postgresql":
        return
    for (_, table), columns in sa.inspect(op.get_bind()).get_multi_columns(filter_names=_TABLES.split()).items():
        whole = [column["name"] for column in columns if isinstance(column["type"], sa.Integer)]
        op.execute(f"ALTER TABLE {table} " + ", ".join(f'ALTER "{name}" TYPE bigint' for name in whole))
