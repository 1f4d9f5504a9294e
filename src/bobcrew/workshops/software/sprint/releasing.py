"""A protected change, seen and settled away from the terminal."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.workshops import registry
from bobcrew.workshops.software.git import git
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.roaming import departing, homecoming
from bobcrew.workshops.software.sprint import approvals, recovery, sequel
from bobcrew.workshops.software.sprint.approvals import Approval
from bobcrew.workshops.waiting import Exhibit, Kind, Released, Wait


def exhibit(home: Home, wait: Wait) -> Exhibit | None:
    """The diff of a held task, or of a whole sprint, under all that the gates object to."""
    with home.store.read() as session:
        held = _held(session, wait) if wait.kind is Kind.APPROVAL else None
        whole = recovery.standing_of(session, records.find(session, wait.id)) if wait.kind is Kind.DECISION else None
        job = records.find(session, held.job if held else wait.id) if held or whole else None
    if job is None:
        return None
    root = homecoming.readable(home, job, Path(str(wait.place)))
    if held:
        return _diff(wait, root, f"{held.commit}^", held.commit, held.concerns)
    return _diff(wait, root, whole.base, whole.head, whole.snag.concerns if whole.snag else ()) if whole else None


def release(home: Home, wait: Wait, *, approved: bool, why: str) -> Released:
    """If the change's sprint has ended, a worker lands it in a sprint of its own."""
    homecoming.collect(home, Repository(Path(str(wait.place))))
    with home.store.read() as session:
        held = _held(session, wait)
        ended, line = records.find(session, held.job), recovery.unfinished(session, Repository(Path(str(wait.place))))
        standing = recovery.standing_of(session, line[0]) if line else None
    plan = departing.plan_of(home, sequel.to(home, ended, held)) if approved and not line else None
    with home.store.write() as session:
        approvals.settle(session, _held(session, wait), approved=approved, why=why)
        if plan:
            job = registry.submit(session, home, plan, f"{held.task} {held.commit}", detached=True, queue=True)
            return Released(told=f"Approved. Sprint {job} lands {held.task}.", job=job)
    if not approved:
        return Released(told=f"Rejected the change. {held.task} stays in the backlog.")
    if line[0].id == held.job and standing and not standing.sealed:
        return Released(told=f"Approved. {held.task} lands in sprint {held.job}.", job=held.job)
    return Released(told=f"Approved. {held.task} lands in the next sprint that takes it.")


def _held(session: Session, wait: Wait) -> Approval:
    held = session.scalar(select(Approval).filter_by(task=wait.id, commit=wait.key, status=approvals.WAITING))
    if held is None:
        raise Refused(f'{wait.id} has been settled, or has another change by now. Ask "what\'s waiting?".')
    return held


def _diff(wait: Wait, root: Path, parent: str, commit: str, concerns: Sequence[str]) -> Exhibit:
    diff = git(root, "diff-tree", "--patch", "-M", parent, commit)
    text = "".join(f"- {concern}\n" for concern in concerns) + f"\n{diff}"
    # A phone opens a text file, and some services take no other kind.
    return Exhibit(name=f"{wait.id}-{commit[:8]}.diff.txt", data=text.encode(errors="replace"))
