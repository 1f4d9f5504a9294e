"""`bob approve`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bobcrew.cli import jobs, output, sprint
from bobcrew.runtime import decisions
from bobcrew.runtime.errors import BadInput, NeedsAnswer, Refused
from bobcrew.runtime.home import open_home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software import backlog, repository
from bobcrew.workshops.software.git import git
from bobcrew.workshops.software.roaming import homecoming
from bobcrew.workshops.software.sprint import approvals, recovery, sequel, snags

SHOWN_CHARACTERS = 200_000


def approve(
    task: str | None = None,
    /,
    *,
    show: bool = False,
    reject: bool = False,
    detach: bool = False,
    yes: Annotated[bool, Parameter(show=False)] = False,
) -> int:
    """Allow a change that the gates hold back, and land it. The approval covers that one diff.

    Parameters
    ----------
    task
        Whose change, if several wait.
    show
        Only show the diff, and what the gates object to.
    reject
        Refuse it. The task stays in the backlog.
    detach
        Hand the landing to a worker.
    """
    here, home = repository.here(), open_home()
    homecoming.collect(home, here)
    with home.store.write() as session:
        number, line = repository.register(session, here), recovery.unfinished(session, here)
        waiting = [
            held for held in approvals.waiting(session, number) if task is None or held.task == task.strip().lower()
        ]
        titles = {row.id: row.title for row in backlog.tasks(session, number)}
        decision = decisions.open_for(session, line[0].id) if line else None
        standing = recovery.standing_of(session, line[0]) if line else None
    if decision and standing and standing.snag and standing.snag.concerns and task is None:
        root = homecoming.readable(home, line[0], here.root)
        whole = _Change(None, "The whole sprint", standing.base, standing.head, standing.snag.concerns, root)
        if show:
            return _show([whole])
        _confirm(whole, reject=reject)
        return jobs.answer(decision.job, snags.KEEP if reject else snags.APPROVE)
    if not waiting:
        raise BadInput(f"{f'No change of {task}' if task else 'Nothing'} waits for approval. See `bob status`.")
    changes = [
        _Change(
            held.task, f"{held.task} ({titles[held.task]})", f"{held.commit}^", held.commit, held.concerns, here.root
        )
        for held in waiting
    ]
    if show:
        return _show(changes)
    if len(waiting) > 1:
        options = [held.task for held in waiting]
        raise NeedsAnswer(f"Several changes wait. Name one: `bob approve {'|'.join(options)}`.", options=options)
    held = waiting[0]
    _confirm(changes[0], reject=reject)
    with home.store.write() as session:
        approvals.settle(session, held, approved=not reject)
        ended, standing = records.find(session, held.job), recovery.standing_of(session, line[0]) if line else None
    if reject:
        output.result(f"Rejected the change. {held.task} stays in the backlog.", task=held.task, approved=False)
        return 0
    if line:
        in_time = line[0].id == held.job and standing and not standing.sealed
        when = f"in sprint {held.job}" if in_time else "in the next sprint that takes it"
        output.result(f"Approved. {held.task} lands {when}.", task=held.task, approved=True)
        return 0
    return sprint.start(home, sequel.to(home, ended, held), detach=detach)


def ask(tasks: Sequence[str], *, detach: bool) -> int:
    """For `bob next`. Unlike `bob approve` it is no approval in itself, so it needs a terminal."""
    if output.can_prompt():
        return approve(tasks[0], detach=detach)
    raise NeedsAnswer(
        f"Waiting for your approval: {', '.join(tasks)}. Read each diff with `bob approve --show`, "
        "then `bob approve TASK` or `bob approve TASK --reject`.",
        approvals=tasks,
        options=["approve", "reject"],
    )


@dataclass(frozen=True)
class _Change:
    task: str | None
    title: str
    parent: str
    commit: str
    concerns: Sequence[str]
    root: Path

    @cached_property
    def diff(self) -> str:
        return encodable(git(self.root, "diff-tree", "--patch", "-M", self.parent, self.commit))

    def __str__(self) -> str:
        cut = f"\nThere is more: `git diff {self.parent} {self.commit}`." * (len(self.diff) > SHOWN_CHARACTERS)
        concerns = "\n".join(f"- {concern}" for concern in self.concerns)
        return f"=== {self.title} needs approval:\n{concerns}\n\n{self.diff[:SHOWN_CHARACTERS]}{cut}"


def _show(changes: Sequence[_Change]) -> int:
    shown = [{"task": c.task, "commit": c.commit, "concerns": c.concerns, "diff": c.diff} for c in changes]
    output.result("\n\n".join(map(str, changes)), approvals=shown)
    return 0


def _confirm(change: _Change, *, reject: bool) -> None:
    output.note(change)
    if (
        not reject
        and output.can_prompt()
        and input(f"Approve this diff of {change.task or 'the sprint'}? [y/N] ").strip().lower() not in ("y", "yes")
    ):
        raise Refused("The change still waits for approval.")
