"""Jobs as the store keeps them. All of a job's progress is here, so any later process can continue it."""

import hashlib
import time
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from pydantic import BaseModel
from sqlalchemy import ForeignKey, false, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import decisions, leases, outbox
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import BadInput, Busy
from bobcrew.runtime.store import clock
from bobcrew.runtime.store.tables import Key, Now, Table

JOB_LEASE = "job "


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"
    """For the user's answer to a decision."""
    PAUSED = "paused"
    INTERRUPTED = "interrupted"
    """Started, and no live process is carrying it."""
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def wants_a_process(self) -> bool:
        return self in (Status.QUEUED, Status.INTERRUPTED)


class Result(BaseModel, frozen=True):
    ok: bool
    report: str
    """What Bob verified, in words for the user."""
    files: tuple[Artifact, ...] = ()
    facts: dict[str, Any] = {}
    """The same for programs: the workshop's fields of `--json`."""
    held: bool = False
    """Whether all that it left unfinished was waiting for the user's approval, so that nobody calls it a failure."""


class Job(Table):
    __tablename__ = "jobs"

    id: Mapped[Key]
    workshop: Mapped[str]
    title: Mapped[str]
    plan: Mapped[dict[str, Any]]
    settings: Mapped[dict[str, Any]]
    resource: Mapped[str | None]
    """What the job needs to itself, such as a repository."""
    place: Mapped[str | None]
    """The folder that it concerns, such as a repository's root."""
    room: Mapped[str | None]
    """Where its questions and its result are told."""
    detached: Mapped[bool] = mapped_column(default=False)
    """Whether workers carry it. Otherwise it runs only while a command of the user's does."""
    home: Mapped[str | None]
    """The id of the home that submitted it. None if that was before homes had one, when a store had only one home."""
    roams: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether it needs no file of that home's, so that a worker of any home may carry it."""
    carrier: Mapped[str | None]
    """The id of the home that took it up last."""
    worker: Mapped[str | None]
    """The id of the worker that claimed it last. None if a command took it up since."""
    runs: Mapped[int] = mapped_column(default=0)
    """How many times a process has set out to carry it."""
    dispatched: Mapped[float | None]
    """When it was postponed, or claimed by a worker that has not yet taken it up, by the database's clock."""
    cancelling: Mapped[bool] = mapped_column(default=False)
    paused: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether the user has asked it to start nothing new."""
    interim: Mapped[dict[str, Any] | None]
    """What `Result.facts` would be, as the job stood when it last stopped unfinished."""
    ending: Mapped[str | None]
    outcome: Mapped[dict[str, Any] | None]
    created: Mapped[Now]
    finished: Mapped[float | None] = mapped_column(index=True)

    @property
    def lease(self) -> str:
        return JOB_LEASE + self.id

    @property
    def next_run(self) -> str:
        return f"{self.id}-{self.runs + 1}"

    @property
    def result(self) -> Result | None:
        return Result.model_validate(self.outcome) if self.outcome else None


class Note(Table):
    """The outcome of one finished step."""

    __tablename__ = "job_notes"

    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"), primary_key=True)
    key: Mapped[Key]
    value: Mapped[str]
    """JSON."""


_UNFINISHED = select(Job).where(Job.finished.is_(None)).order_by(Job.created, Job.id)


def id_for(approval: str, plan_hash: str) -> str:
    """The same approval of the same plan always names the same job, so it cannot start twice."""
    return hashlib.sha256(f"{approval}\n{plan_hash}".encode()).hexdigest()[:10]


def submit(session: Session, job: Job, *, queue: bool = False) -> None:
    """With `queue`, a job whose resource is taken waits for its turn. Otherwise it is refused."""
    if session.get(Job, job.id) is None:
        if job.resource and not queue:
            refuse_if_taken(session, job.resource)
        # The order of a line must not depend on the machines' clocks.
        job.created = clock.now(session) if job.created is None else job.created
        session.add(job)


def in_line(session: Session, resource: str) -> list[Job]:
    """The unfinished jobs that need `resource`. It is the first one's turn."""
    return lined_up(session, session.scalars(_UNFINISHED.where(Job.resource == resource)).all())


def lined_up(session: Session, jobs: Sequence[Job]) -> list[Job]:
    """In the order that they joined their lines. One that stands aside for an answer joins again when it has it."""
    joined: dict[str, list[float | None]] = {job.id: [job.created] for job in jobs}
    asked = select(decisions.Decision.job, decisions.Decision.answered).where(decisions.Decision.aside)
    for job_id, answered in session.execute(asked.where(decisions.Decision.job.in_(joined))) if jobs else ():
        joined[job_id].append(answered)
    waiting = [job for job in jobs if None not in joined[job.id]]
    return sorted(waiting, key=lambda job: max(filter(None, joined[job.id]), default=0))


def ahead_of(session: Session, job: Job) -> Job | None:
    line = in_line(session, job.resource) if job.resource else []
    return line[0] if line and line[0].id != job.id else None


def waiting_for(session: Session, job: Job) -> str:
    """Which job is ahead, in words. Empty if it is this one's turn."""
    other = ahead_of(session, job)
    return f"Waiting for job {other.id} ({other.title}), which is {status(session, other)}." if other else ""


def refuse_if_taken(session: Session, resource: str, advice: str = "") -> None:
    for other in in_line(session, resource):
        state, kind = status(session, other), resource.split()[0]
        message = f"Job {other.id} ({other.title}) is {state} in the same {kind}. {next_step(other, state)} {advice}"
        raise Busy(message.strip(), holder=other.id)


def next_step(job: Job, state: Status) -> str:
    """How the user moves an unfinished job on."""
    if state is Status.WAITING:
        first = f"See its question with `bob jobs show {job.id}`"
    elif state is Status.RUNNING:
        first = "Wait for it"
    else:
        first = f"Continue it with `bob jobs resume {job.id}`"
    return f"{first}, or end it with `bob jobs cancel {job.id}`."


def find(session: Session, job_id: str) -> Job:
    job = session.get(Job, job_id)
    if job is None:
        raise BadInput(f"There is no job '{job_id}'. `bob jobs` lists them.")
    return job


def unfinished(session: Session) -> Sequence[Job]:
    return session.scalars(_UNFINISHED).all()


def latest(session: Session, count: int) -> Sequence[Job]:
    """The newest jobs, unfinished ones first."""
    return session.scalars(select(Job).order_by(Job.finished.is_not(None), Job.created.desc()).limit(count)).all()


def status(session: Session, job: Job) -> Status:
    if job.ending:
        return Status(job.ending)
    if leases.is_held(session, job.lease):
        return Status.QUEUED if ahead_of(session, job) else Status.RUNNING
    if not job.cancelling and decisions.open_for(session, job.id):
        return Status.WAITING
    if job.paused and not job.cancelling:
        return Status.PAUSED
    return Status.QUEUED if job.detached and (job.runs == 0 or job.dispatched) else Status.INTERRUPTED


def finish(session: Session, job: Job, result: Result) -> None:
    job.ending = Status.DONE if result.ok else Status.CANCELLED if job.cancelling else Status.FAILED
    job.outcome, job.finished = result.model_dump(mode="json"), time.time()
    if job.room:
        outbox.post(session, job.room, outbox.Reply(text=result.report, files=result.files))
