"""What the tasks of one running sprint share."""

import threading
from collections.abc import Callable
from functools import cached_property, partial

from sqlalchemy.orm import Session

from bobcrew.runtime import prompts, reasons
from bobcrew.runtime.jobs.context import Context
from bobcrew.workshops.software import backlog
from bobcrew.workshops.software.gates import Gates
from bobcrew.workshops.software.plan import PlannedTask, Sprint
from bobcrew.workshops.software.roaming.stays import Stay
from bobcrew.workshops.software.sprint import history
from bobcrew.workshops.software.sprint.budget import Budget
from bobcrew.workshops.software.sprint.lead import Lead
from bobcrew.workshops.software.sprint.standing import STANDING, Outcome, Standing
from bobcrew.workshops.software.sprint.worktree import Worktree

render = partial(prompts.render, "bobcrew.workshops.software.sprint")


class Team:
    def __init__(self, sprint: Sprint, context: Context, stay: Stay) -> None:
        self.sprint, self.context, self.stay, self.places = sprint, context, stay, stay.places
        self.site = stay.local(sprint.site)
        """With the repository that this process works in. `sprint.site` has the user's."""
        self.budget = Budget(context, sprint.site.config)
        self.lead = Lead(sprint, context, self.budget)
        self.landing = threading.Lock()
        """Held while a task is checked on the sprint's head and lands."""
        self.resolving = threading.Lock()
        """Held by one conflicted task at a time, as each that lands would undo the others' efforts."""
        self.contenders: set[str] = set()
        """The collaborators at work, who need places among the running agents as tasks do."""

    @property
    def standing(self) -> Standing:
        return self._standing(None)

    @property
    def gates(self) -> Gates:
        return Gates(
            home=self.context.home,
            root=self.site.root,
            config=self.site.config,
            scratch=self.places.scratch,
            watch=self.context.watch,
            ignored=frozenset(self.standing.ignored),
            founded=self.site.founded,
        )

    @cached_property
    def journals(self) -> list[str]:
        return history.journals(self.context.home.store, self.standing.repository, self.sprint.project)

    def worktree(self, name: str, base: str) -> Worktree:
        private = (*self.site.config.copy_files, *self.site.untracked)
        return Worktree(root=self.site.root, workspace=self.places.workspace, name=name, base=base, private=private)

    def change(self, how: Callable[[Standing], Standing], also: Callable[[Session], object] | None = None) -> Standing:
        """Change the standing, and the backlog with it, in one transaction."""
        with self.context.write() as session:
            before = self._standing(session)
            if also:
                also(session)
            after = how(before)
            self.context.note(session, STANDING, after)
            for task in after.tasks:
                outcome = after.outcomes.get(task.id)
                if outcome != before.outcomes.get(task.id) or (task.id in after.done and after.branch != before.branch):
                    _enter(session.get_one(backlog.Task, (after.repository, task.id)), outcome, after.branch)
        return after

    def end(self, task: PlannedTask, outcome: Outcome, also: Callable[[Session], object] | None = None) -> None:
        def with_its_reason(session: Session) -> None:
            if also:
                also(session)
            key = f"the end of {self._standing(session).name_of(task)}"
            self.context.reason(session, *_account(task, outcome, self.sprint), key=key)

        standing = self.change(lambda standing: standing.ended(task, outcome), with_its_reason)
        told = f"{task.id}: {outcome.status}. {outcome.reason or ''}".strip()
        self.context.progress(told, len(standing.outcomes) / len(standing.tasks))

    def _standing(self, session: Session | None) -> Standing:
        standing = self.context.recall(STANDING, Standing, session)
        assert standing is not None
        return standing


def _account(task: PlannedTask, outcome: Outcome, sprint: Sprint) -> tuple[reasons.Kind, str, str]:
    if outcome.commit:
        why = "It passed the gates" + ", which had no checks to run" * (not sprint.site.config.commands)
        why += ", with what you approved." if outcome.approved else "."
        why = "Discovery's documents are left to the last checks." if sprint.discovery else why
        return reasons.Kind.ACTED, f"{task.id}: Landed {task.title}, as {outcome.commit[:8]}.", why
    if outcome.held:
        return reasons.Kind.ASKED, f"{task.id}: Whether to allow the change for {task.title}.", str(outcome.reason)
    what = f"{task.id}: {'Gave up' if outcome.status == backlog.FAILED else 'Did not finish'} {task.title}."
    return reasons.Kind.ACTED, what, str(outcome.reason)


def _enter(row: backlog.Task, outcome: Outcome | None, branch: str | None) -> None:
    outcome = outcome or Outcome(status=backlog.OPEN)
    if row.status != backlog.REMOVED or outcome.commit:
        row.status, row.reason, row.commit = outcome.status, outcome.reason, outcome.commit
        row.branch = branch if outcome.commit else None
