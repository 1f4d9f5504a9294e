"""Copies an idle home's SQLite store into PostgreSQL, and leaves the source as it is."""

import sys
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

from bobcrew.runtime.errors import BadInput, Busy, Refused
from bobcrew.runtime.home import id_of, settings_of
from bobcrew.runtime.leases import LeaseRow
from bobcrew.runtime.store import untouched
from bobcrew.runtime.store.database import Store, known
from bobcrew.runtime.store.moving import rows, snapshots

_READERS_LOCK = (510, 0x40000002)
"""The length and start of the bytes on which every open SQLite connection holds a shared lock."""


def copy(home: Path) -> tuple[str, rows.Carried]:
    """Returns where the data now is, too."""
    source, url = home / snapshots.FILE, settings_of(home).database_url
    known(untouched.revision(source), str(source))
    if url is None:
        raise BadInput("Set BOB_DATABASE_URL to the empty PostgreSQL database that is to take the copy.")
    with closing(Store(home, url.get_secret_value(), migrate=False)):
        if not source.is_file():
            raise BadInput(f"There is no {source} to copy. Set BOB_HOME to a home that Bob has used with SQLite.")
    before = _stamp_if_closed(source)

    def still_idle() -> None:
        if _stamp_if_closed(source) != before:
            raise _in_use(source)

    with snapshots.staging(home) as folder:
        snapshots.of_sqlite(untouched.connect(source), str(source), folder)
        with closing(Store(folder)) as snapshot:
            with snapshot.read() as session:
                if any(row.is_live(time.time()) for row in session.scalars(select(LeaseRow))):
                    raise _in_use(source)
            snapshots.hand_on(snapshot, id_of(home))
            with closing(Store(home, url.get_secret_value())) as target:
                return target.place, rows.carry(snapshot, target, still_idle)


def _stamp_if_closed(source: Path) -> list[tuple[int, int]]:
    """A chat that waits at its prompt holds no lease, but would go on writing to the old store."""
    if sys.platform != "win32":
        import fcntl

        with source.open("r+b") as file:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, *_READERS_LOCK)
            except (BlockingIOError, PermissionError):
                raise _in_use(source) from None
    parts = [part.stat() for part in (source, Path(f"{source}-wal")) if part.exists()]
    return [(part.st_size, part.st_mtime_ns) for part in parts if part.st_size]


def _in_use(source: Path) -> Refused:
    advice = "Stop `bob serve`, `bob worker` and any open chat or command, then try again"
    return Busy(f"{source} is in use, so nothing is copied. {advice}.").as_logged()
