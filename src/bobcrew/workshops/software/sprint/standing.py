"""How a sprint stands, and which tasks can run. Pure."""

from collections.abc import Collection
from typing import Any, Self

from pydantic import BaseModel

from bobcrew.workshops.software.backlog import BLOCKED, DONE
from bobcrew.workshops.software.plan import PlannedTask

STANDING = "standing"
"""The job's note that holds it."""


class Outcome(BaseModel, frozen=True):
    status: str
    reason: str | None = None
    output: str = ""
    commit: str | None = None
    saved: str | None = None
    """The ref or commit, or failing that the folder, that holds work which did not land."""
    held: str | None = None
    """The commit that waits for `bob approve`."""
    approved: tuple[str, ...] = ()
    """What the gates objected to, and the user allowed."""
    flaky: tuple[str, ...] = ()


class Snag(BaseModel, frozen=True):
    """What keeps the sprint from going on, until the user says how to go on."""

    question: str
    options: tuple[str, ...]
    concerns: tuple[str, ...] = ()
    """What the answer "approve" allows."""


class Standing(BaseModel, frozen=True):
    repository: int
    base: str
    tasks: tuple[PlannedTask, ...]
    """With their backlog ids."""
    head: str
    """The base, with every finished task's commit on top."""
    outcomes: dict[str, Outcome] = {}
    """In the order in which the tasks ended."""
    rounds: dict[str, int] = {}
    """How often a task has been opened again."""
    carried: dict[str, str] = {}
    """For such a task, the commit that it starts from."""
    ignored: tuple[str, ...] = ()
    """Checks that fail on the base, and that the user said to ignore."""
    repairs: tuple[str, ...] = ()
    """Tasks that were added to mend what the last checks found."""
    approved: tuple[str, ...] = ()
    """What the last checks objected to, and the user allowed for as long as nothing more lands."""
    target: str | None = None
    """The branch that the work has been brought up to date with."""
    sealed: bool = False
    """Whether `head` has passed the last checks, so that only its delivery remains."""
    snag: Snag | None = None
    snags: int = 0
    halted: str | None = None
    """Why nothing more is done."""
    branch: str | None = None
    branch_at: str | None = None
    """Where Bob last put the local branch. Found anywhere else, it is the user's."""

    @property
    def remaining(self) -> list[PlannedTask]:
        return [task for task in self.tasks if task.id not in self.outcomes]

    @property
    def done(self) -> list[str]:
        return [task for task, outcome in self.outcomes.items() if outcome.status == DONE]

    @property
    def allowed(self) -> set[str]:
        return {*self.approved, *(concern for outcome in self.outcomes.values() for concern in outcome.approved)}

    def ready(self) -> list[PlannedTask]:
        """The tasks that wait for no other in this sprint. Carried commits go in turn, as each builds on the last."""
        free = {task.id: task for task in self.remaining if not self.blockers(task)}
        later = [task for task in self.carried if task in free][1:]
        return [task for task in free.values() if task.id not in later]

    def blockers(self, task: PlannedTask) -> list[str]:
        unfinished = {other.id for other in self.tasks}.difference(self.done)
        return [earlier for earlier in task.after if earlier in unfinished]

    def lacks_only(self, held: Collection[str]) -> bool:
        """Whether the `held` tasks, and those that come after them, are all that is unfinished."""
        unfinished = [task for task in self.tasks if task.id not in self.done]
        return bool(held) and not self.halted and all(task.id in held or self.blockers(task) for task in unfinished)

    def outcome_of(self, task: PlannedTask) -> Outcome:
        """How it ended, or why it has not."""
        if task.id in self.outcomes:
            return self.outcomes[task.id]
        blockers, reason = self.blockers(task), "The sprint has not finished it yet."
        if blockers:
            reason = f"It comes after {', '.join(blockers)}, which did not finish."
        return Outcome(status=BLOCKED, reason=self.halted or reason, saved=self.carried.get(task.id))

    def name_of(self, task: PlannedTask) -> str:
        """What the task's notes and worktree go by. Each round has its own."""
        return f"{task.id}-round{self.rounds[task.id] + 1}" if task.id in self.rounds else task.id

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def ended(self, task: PlannedTask, outcome: Outcome) -> Self:
        ended = self.but(outcomes=self.outcomes | {task.id: outcome})
        return ended.but(head=outcome.commit, approved=()) if outcome.commit else ended

    def reopened(self, task: str, commit: str) -> Self:
        return self.but(
            outcomes={other: outcome for other, outcome in self.outcomes.items() if other != task},
            rounds=self.rounds | {task: self.rounds.get(task, 0) + 1},
            carried={other: kept for other, kept in self.carried.items() if other != task} | {task: commit},
            target=None,
        )

    def rewritten(self, head: str, commits: dict[str, str]) -> Self:
        """After a rebase, which gave `commits` new ids."""
        outcomes = {
            task: outcome.model_copy(update={"commit": commits.get(outcome.commit, head)})
            if outcome.commit
            else outcome
            for task, outcome in self.outcomes.items()
        }
        return self.but(head=head, outcomes=outcomes)

    def rows(self) -> list[dict[str, Any]]:
        shown = {"status", "reason", "commit", "saved"}
        return [
            {"id": task.id, "title": task.title, **self.outcome_of(task).model_dump(include=shown)}
            for task in self.tasks
        ]
