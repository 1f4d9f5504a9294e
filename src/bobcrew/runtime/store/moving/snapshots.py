"""A store as it was at one moment, as a SQLite file in a folder of its own."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import column, func, select, table, update

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.leases import LeaseRow
from bobcrew.runtime.questions import CREW, Question
from bobcrew.runtime.store.database import Store, StoreFailed
from bobcrew.runtime.store.moving import rows

FILE = "bob.db"
STAGING = ".bob-store-"


@contextmanager
def staging(under: Path) -> Iterator[Path]:
    """A private folder. The system's own may be in memory, or on a disk from which nothing can be renamed."""
    try:
        folder = TemporaryDirectory(prefix=STAGING, dir=under)
    except OSError as error:
        raise BadInput(f"Cannot write in {under}: {error.strerror}. Check the path and its permissions.") from error
    with folder as name:
        yield Path(name)


def of_sqlite(source: sqlite3.Connection, place: str, folder: Path) -> None:
    try:
        with closing(source):
            source.execute("VACUUM INTO ?", [str(folder / FILE)])
    except sqlite3.Error as error:
        raise StoreFailed(f"Cannot copy {place}: {error}. Check the file, and the free space.") from error


def take(store: Store, folder: Path) -> None:
    if store.is_shared:
        with closing(Store(folder)) as snapshot:
            rows.carry(store, snapshot)
    else:
        of_sqlite(sqlite3.connect(store.place), store.place, folder)


def counted(snapshot: Store) -> rows.Carried:
    tables = rows.tables_of(snapshot)
    with snapshot.read() as session:
        return rows.Carried({each.name: session.scalar(select(func.count()).select_from(each)) or 0 for each in tables})


def hand_on(snapshot: Store, home: str) -> None:
    """No process holds anything in a copy. In a team, what is from before homes had ids must stay with this one."""
    with snapshot.write() as session:
        session.execute(update(LeaseRow).values(holder=None))
        session.execute(update(Job).where(Job.home.is_(None)).values(home=home))
        about_folders = Question.home.is_(None), Question.place.is_not(None), Question.workshop != CREW
        session.execute(update(Question).where(*about_folders).values(home=home))
        repositories = table("repositories", column("home"))
        session.execute(update(repositories).where(repositories.c.home.is_(None)).values(home=home))
        session.execute(update(Job).values(dispatched=None))
