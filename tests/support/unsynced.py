"""No test cuts the power, and a killed process loses nothing that it wrote, so no test waits for the disk."""

import sqlite3
from contextlib import suppress

from sqlalchemy import Engine, event


def skip_the_disk():
    """For every SQLite database that this process opens through SQLAlchemy, DBOS's included."""

    @event.listens_for(Engine, "connect")
    def unsynced(connection, _):
        if isinstance(connection, sqlite3.Connection):
            # A database that is damaged or locked is for the code under test to find.
            with suppress(sqlite3.Error):
                connection.execute("PRAGMA synchronous=OFF")
