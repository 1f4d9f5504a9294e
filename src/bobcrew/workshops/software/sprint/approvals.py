"""Changes that the gates let through only with the user's approval, which covers one diff."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import reasons
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import IN_THE_TERMINAL
from bobcrew.runtime.store.tables import Key, Table
from bobcrew.workshops.software import backlog
from bobcrew.workshops.software.git import git
from bobcrew.workshops.software.repository import own
from bobcrew.workshops.software.sprint.standing import Standing
from bobcrew.workshops.waiting import Kind, Wait

WAITING, APPROVED, REJECTED = "waiting", "approved", "rejected"
_OUTSTANDING = {(WAITING, backlog.BLOCKED), (WAITING, backlog.FAILED), (APPROVED, backlog.BLOCKED)}
_POSITIONS = re.compile(r"^(?:index \w+\.\.\w+|@@ ).*\n", re.MULTILINE)


class Approval(Table):
    __tablename__ = "approvals"

    repository: Mapped[int] = mapped_column(ForeignKey("repositories.id"), primary_key=True)
    task: Mapped[Key]
    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"))
    commit: Mapped[str]
    diff: Mapped[str]
    """Its `fingerprint`."""
    concerns: Mapped[list[str]]
    status: Mapped[str] = mapped_column(default=WAITING)


def fingerprint(root: Path, commit: str) -> str:
    """The same for the same change wherever in a file it falls, so that other tasks may land first."""
    patch = git(root, "diff-tree", "--patch", "--binary", "--unified=1", "--no-renames", f"{commit}^", commit)
    return hashlib.sha256(_POSITIONS.sub("", patch).encode(errors="surrogateescape")).hexdigest()


def granted(session: Session, repository: int, task: str) -> Approval | None:
    approval = session.get(Approval, (repository, task))
    return approval if approval and approval.status == APPROVED else None


def to_land(session: Session, standing: Standing) -> dict[str, str]:
    """The commits that a sprint holds back although they are approved by now, by task."""
    held = ((task, outcome.held) for task, outcome in standing.outcomes.items() if outcome.held)
    return {
        task: commit
        for task, commit in held
        if (approval := granted(session, standing.repository, task)) and approval.commit == commit
    }


def settle(session: Session, shown: Approval, *, approved: bool, why: str = IN_THE_TERMINAL) -> None:
    approval = session.get_one(Approval, (shown.repository, shown.task))
    if approval.commit != shown.commit:
        raise Refused(f"{shown.task} has another change by now. See it with `bob approve --show`.")
    approval.status = APPROVED if approved else REJECTED
    what = f"{shown.task}: The change {shown.commit[:8]} was {approval.status}. {' '.join(approval.concerns)}"
    reasons.record(session, reasons.Kind.ANSWERED, what, why, job=approval.job)
    if not approved:
        task = session.get_one(backlog.Task, (shown.repository, shown.task))
        task.details = "\n".join([task.details, "The user has refused a change in which:", *approval.concerns]).strip()
        task.status, task.reason = backlog.FAILED, "You rejected its change."


def waiting(session: Session, repository: int) -> Sequence[Approval]:
    """Those whose tasks have not landed: still unanswered, or approved too late for their sprint."""
    tasks = select(Approval, backlog.Task.status).join(
        backlog.Task, (backlog.Task.repository == Approval.repository) & (backlog.Task.id == Approval.task)
    )
    rows = session.execute(tasks.where(Approval.repository == repository).order_by(backlog.Task.position))
    return [approval for approval, status in rows if (approval.status, status) in _OUTSTANDING]


def unanswered(session: Session, job: str) -> list[str]:
    """The tasks whose changes, as that sprint made them, still wait for the user."""
    number = session.scalar(select(Approval.repository).filter_by(job=job).limit(1))
    outstanding = waiting(session, number) if number is not None else ()
    return [held.task for held in outstanding if (held.job, held.status) == (job, WAITING)]


def everywhere(home: Home) -> list[Wait]:
    """The changes of every repository that wait for `bob approve`."""
    with home.store.read() as session:
        return [
            Wait(
                id=held.task,
                kind=Kind.APPROVAL,
                text=" ".join([f"{session.get_one(backlog.Task, (row.id, held.task)).title}.", *held.concerns[:5]]),
                place=row.root,
                key=held.commit,
                workshop="software",
                command=f"bob approve {held.task}",
            )
            for row in own(session)
            for held in waiting(session, row.id)
            if held.status == WAITING and Path(row.root).exists()
        ]
