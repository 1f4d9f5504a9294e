"""Reading a SQLite store without changing a byte of its files."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path


def connect(path: Path) -> sqlite3.Connection:
    """An ordinary connection would fold the log into the file, and a read-only one would still make or renew others."""
    if not Path(f"{path}-wal").exists():
        how = "mode=ro&immutable=1"
    else:
        how = "mode=ro&readonly_shm=1" if Path(f"{path}-shm").exists() else "mode=ro"
    return sqlite3.connect(f"{path.absolute().as_uri()}?{how}", uri=True)


def revision(path: Path) -> str | None:
    """None if it cannot be told this way, as while another process makes the store."""
    with suppress(sqlite3.Error), closing(connect(path)) as database:
        for (found,) in database.execute("SELECT version_num FROM alembic_version"):
            return str(found)
    return None
