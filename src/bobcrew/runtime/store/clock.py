"""The one clock that all machines of a team agree on: the database's."""

import time

from sqlalchemy import ColumnElement, extract, func
from sqlalchemy.orm import Session

_NOW = "now"


def now(session: Session) -> float:
    """Seconds since the epoch. PostgreSQL is asked once in a transaction."""
    if session.get_bind().dialect.name == "sqlite":
        return time.time()
    if _NOW not in session.info:
        asked = session.connection().exec_driver_sql("SELECT extract(epoch FROM clock_timestamp())")
        session.info[_NOW] = asked.scalar_one()
    return float(session.info[_NOW])


def in_statement(*, shared: bool) -> ColumnElement[int] | float:
    return extract("epoch", func.clock_timestamp()) if shared else time.time()
