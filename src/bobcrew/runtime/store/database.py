"""Connections and transactions, the same on SQLite and PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Update, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.orm import Session

from bobcrew.runtime.errors import BobError, Refused
from bobcrew.runtime.settings import LEASE_SECONDS
from bobcrew.runtime.store import postgres, untouched, waiting
from bobcrew.runtime.store.sessions import HOME, SHARED, Transaction, afterwards

REVISION = "0034"
"""The newest migration. Alembic is slow to import, so it loads only for a store at another revision."""
BUSY_SECONDS = 30
KEPT_CONNECTIONS = 40
_ONE_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
_OPENING = threading.Lock()
"""A process's connections to one SQLite file share their index of its log, which `untouched` opens read-only."""


class StoreFailed(BobError):
    """The database cannot be read or written."""


class Newer(Refused):
    is_logged = True
    """Nothing may be written there."""

    def __init__(self, place: str) -> None:
        super().__init__(f"{place} was written by a newer release of bobcrew, and is untouched. Upgrade bobcrew.")


class Store:
    def __init__(
        self, home: Path, postgres_url: str | None = None, lease_seconds: float = LEASE_SECONDS, *, migrate: bool = True
    ) -> None:
        self.lease_seconds = lease_seconds
        """How long this process may be silent before the others take over what it holds."""
        self.url = (
            postgres.address(postgres_url) if postgres_url else URL.create("sqlite", database=str(home / "bob.db"))
        )
        self._embedded = postgres_url is None
        self._about = {HOME: home, SHARED: not self._embedded}
        self.place = str(home / "bob.db") if self._embedded else self.url.set(query={}).render_as_string()
        """Where the data is, without any password."""
        if self._embedded:
            options = {"timeout": BUSY_SECONDS, "isolation_level": None}
            # The connection that was used last has the statements prepared, and the pages in its cache.
            self._engine = create_engine(
                self.url, connect_args=options, pool_size=KEPT_CONNECTIONS, max_overflow=-1, pool_use_lifo=True
            )
            event.listen(self._engine, "connect", _prepare_sqlite)
        else:
            self._engine = create_engine(
                self.url,
                pool_pre_ping=True,
                max_overflow=-1,
                json_serializer=postgres.as_json,
                connect_args=waiting.CONNECTING,
            )
            event.listen(self._engine, "connect", postgres.prepare)
        self._writing, self._patience = threading.Lock(), waiting.Patience()
        try:
            if self._revision_if_known() != REVISION and migrate:
                self._migrate()
        except BobError:
            self.close()
            raise

    @property
    def is_shared(self) -> bool:
        """Whether other homes may use it too."""
        return not self._embedded

    def read(self) -> AbstractContextManager[Session]:
        """A transaction that sees the store as it was at one moment."""
        return self._transaction("BEGIN" if self._embedded else _ONE_SNAPSHOT)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A transaction that no other writer overlaps, so that what it read still holds when it commits."""
        opening = "BEGIN IMMEDIATE" if self._embedded else waiting.writers_opening(self.lease_seconds)
        # SQLite has a writer sleep and try again, so among many threads one could wait for seconds.
        if not self._writing.acquire(timeout=2 * BUSY_SECONDS):
            raise StoreFailed(f"Cannot use Bob's database, {self.place}: it stays locked. Try again.")
        try:
            with self._transaction(opening) as session:
                yield session
        finally:
            self._writing.release()
        for call in afterwards(session):
            call()

    def touch(self, statement: Update) -> int:
        """Run one statement that depends on nothing read before, and count its rows. On PostgreSQL it takes no turn."""
        if self._embedded:
            with self.write() as session:
                return session.connection().execute(statement).rowcount
        with self._failing(), self._connect() as connection:
            return connection.execution_options(isolation_level="AUTOCOMMIT").execute(statement).rowcount

    def patient(self) -> AbstractContextManager[None]:
        """Meanwhile a server that is away is waited for, as long as a lease lasts, so that a restart stops no work."""
        return self._patience.lasting(self.lease_seconds)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Session]:
        with (
            self._failing(),
            self._connect() as connection,
            Transaction(connection, expire_on_commit=False, info=self._about) as session,
            session.begin(),
        ):
            session.connection().exec_driver_sql(opening)
            yield session

    def _connect(self) -> Connection:
        return self._engine.connect() if self._embedded else self._patience.get(self._engine.connect)

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DBAPIError as error:
            reason = str(error.orig).splitlines()[0]
            advice = "Check the file, its permissions and free space" if self._embedded else "Check BOB_DATABASE_URL"
            raise StoreFailed(f"Cannot use Bob's database, {self.place}: {reason}. {advice}.") from error

    def _revision_if_known(self) -> str | None:
        with _OPENING:
            if self._embedded:
                known(untouched.revision(Path(self.place)), self.place)
            with self.read() as session:
                return known(_revision(session.connection()), self.place)

    def _migrate(self) -> None:
        from bobcrew.runtime.store.upgrade import upgrade

        with self.write() as session:
            if known(_revision(session.connection()), self.place) != REVISION:
                upgrade(session.connection())


def known(revision: str | None, place: str) -> str | None:
    if revision and not (revision.isdigit() and int(revision) <= int(REVISION)):
        raise Newer(place)
    return revision


def is_current(session: Session) -> bool:
    """False once a newer release has upgraded a store that this process has open."""
    return bool(session.connection().exec_driver_sql("SELECT version_num FROM alembic_version").scalar() == REVISION)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version")) or None


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # SQLite's busy timeout does not cover the switch to WAL, which processes race for in a new home.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    connection.execute("PRAGMA foreign_keys=ON")
