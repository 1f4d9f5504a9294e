"""Who is in the team: its homes, and the workers that run in them."""

import socket
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import leases
from bobcrew.runtime.home import Home
from bobcrew.runtime.store import clock
from bobcrew.runtime.store.tables import Key, Table

WORKER_LEASE = "worker "
PLACES = 8
MAX_PLACES = 64
FORGOTTEN_SECONDS = 7 * 86_400
"""A worker that has been silent for less may only be on a machine that sleeps."""


class HomeRow(Table):
    __tablename__ = "homes"

    id: Mapped[Key]
    machine: Mapped[str]


class Worker(Table):
    __tablename__ = "workers"

    id: Mapped[Key]
    home: Mapped[str]
    pid: Mapped[int]
    places: Mapped[int]
    """How many jobs it carries at once."""
    draining: Mapped[bool] = mapped_column(default=False)
    lacks: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """For each job without a process that it has looked at, what it lacks. Empty if nothing."""
    started: Mapped[float]


def live(session: Session) -> list[Worker]:
    held = leases.held(session, WORKER_LEASE)
    ids = [resource.removeprefix(WORKER_LEASE) for resource in held]
    return list(session.scalars(select(Worker).where(Worker.id.in_(ids)).order_by(Worker.started, Worker.id)))


def ready(session: Session) -> list[Worker]:
    """The live ones that still take jobs."""
    return [worker for worker in live(session) if not worker.draining]


def gone(session: Session) -> list[str]:
    """The ids of the workers that have stopped, or have been silent for long."""
    row = leases.LeaseRow
    over = row.holder.is_(None) | (row.heartbeat < clock.now(session) - FORGOTTEN_SECONDS)
    names = session.scalars(select(row.resource).where(row.resource.startswith(WORKER_LEASE), over))
    return [name.removeprefix(WORKER_LEASE) for name in names]


def forget(session: Session, worker: str) -> None:
    session.execute(delete(Worker).where(Worker.id == worker))
    session.execute(delete(leases.LeaseRow).where(leases.LeaseRow.resource == WORKER_LEASE + worker))


def introduce(session: Session, home: Home) -> None:
    """Let the other homes call this one by its machine's name."""
    session.merge(HomeRow(id=home.id, machine=socket.gethostname()))


def name_of(session: Session, home: str) -> str:
    """One machine may have several homes, so the id is part of the name."""
    row = session.get(HomeRow, home)
    return f"{row.machine if row else 'home'}/{home[:6]}"
