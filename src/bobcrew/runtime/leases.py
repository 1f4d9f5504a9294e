"""Exclusivity: one live holder for each resource, and an epoch that fences out the one before."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Mapped, Session

from bobcrew.runtime import processes
from bobcrew.runtime.errors import Busy, Refused
from bobcrew.runtime.settings import LEASE_SECONDS
from bobcrew.runtime.store import clock
from bobcrew.runtime.store.database import Store, StoreFailed
from bobcrew.runtime.store.tables import Key, Table

BEATS_PER_LEASE = 6


class LeaseRow(Table):
    __tablename__ = "leases"

    resource: Mapped[Key]
    job: Mapped[str | None]
    holder: Mapped[str | None]
    """A process's identity. A released lease keeps its row, so that its epoch never repeats."""
    epoch: Mapped[int]
    heartbeat: Mapped[float]
    """By the database's clock."""
    seconds: Mapped[float | None]
    """How long it lasts after a heartbeat. The holder says so, as only it knows how often it beats."""

    def is_live(self, now: float) -> bool:
        if self.holder is None or now - self.heartbeat > (self.seconds or LEASE_SECONDS):
            return False
        return processes.may_live(self.holder)


class LeaseLost(Refused):
    """Another process took over, so this one must change nothing more."""


@dataclass(frozen=True, kw_only=True)
class Lease:
    store: Store
    resource: str
    epoch: int

    def fence(self, session: Session) -> LeaseRow:
        """Stop the transaction unless this lease is still the current one."""
        row = session.get(LeaseRow, self.resource)
        if row is None or row.epoch != self.epoch or row.holder is None:
            raise self._lost()
        return row

    def confirm(self, session: Session) -> None:
        """Fence a change outside the store, which nobody can refuse once it is on its way.

        So a lease that is about to expire, as after a freeze, is renewed first.
        """
        if clock.now(session) - self.fence(session).heartbeat > self.store.lease_seconds / 2:
            self.renew()

    def renew(self) -> None:
        """It does not queue among the writers, so that one which is frozen cannot make the others' leases expire."""
        mine = LeaseRow.resource == self.resource, LeaseRow.epoch == self.epoch, LeaseRow.holder.is_not(None)
        beat = update(LeaseRow).where(*mine).values(heartbeat=clock.in_statement(shared=self.store.is_shared))
        if not self.store.touch(beat):
            raise self._lost()

    def release(self) -> None:
        with _or_let_expire(), self.store.write() as session:
            self.fence(session).holder = None

    def _lost(self) -> LeaseLost:
        return LeaseLost(f"Another Bob process took over {self.resource}. See `bob jobs`.")


def is_held(session: Session, resource: str) -> bool:
    row = session.get(LeaseRow, resource)
    return row is not None and row.is_live(clock.now(session))


def held(session: Session, prefix: str) -> list[str]:
    rows = session.scalars(select(LeaseRow).where(LeaseRow.resource.startswith(prefix), LeaseRow.holder.is_not(None)))
    return [row.resource for row in rows.all() if row.is_live(clock.now(session))]


def take(store: Store, resource: str, job: str | None = None) -> Lease:
    with store.write() as session:
        # Locked, so that no renewal slips in between the look and the taking.
        row = session.get(LeaseRow, resource, with_for_update=store.is_shared) or LeaseRow(resource=resource, epoch=0)
        if row.is_live(clock.now(session)):
            holder = f"job {row.job}" if row.job else "another Bob process"
            raise Busy(f"{resource} is in use by {holder}. Wait for it to finish; `bob jobs` shows what is running.")
        row.job, row.holder, row.epoch = job, processes.identity(), row.epoch + 1
        row.heartbeat, row.seconds = clock.now(session), store.lease_seconds
        session.add(row)
    return Lease(store=store, resource=resource, epoch=row.epoch)


@contextmanager
def hold(store: Store, resource: str, *, job: str | None = None, wait: float = 0) -> Iterator[Lease]:
    """Hold `resource` for the block, waiting up to `wait` seconds for it."""
    deadline = time.monotonic() + wait
    while True:
        try:
            lease = take(store, resource, job)
            break
        except Busy:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.1)
    done = threading.Event()
    threading.Thread(target=_beat, args=(lease, done), daemon=True).start()
    try:
        yield lease
    finally:
        done.set()
        lease.release()


def _beat(lease: Lease, done: threading.Event) -> None:
    while not done.wait(lease.store.lease_seconds / BEATS_PER_LEASE):
        with _or_let_expire():
            lease.renew()


@contextmanager
def _or_let_expire() -> Iterator[None]:
    try:
        yield
    except (LeaseLost, StoreFailed) as error:
        # A lease that cannot be renewed expires, and its holder learns of that at the next fence.
        logging.getLogger(__name__).debug("%s", error)
