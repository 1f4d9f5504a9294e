"""One task, from a fresh worktree to a checked commit or a reason. Each paid or slow step is done only once."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from bobcrew.runtime import prompts
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.agents.protocol import Assignment, Attempt
from bobcrew.runtime.jobs.context import Context
from bobcrew.workshops.software import checks
from bobcrew.workshops.software.checkouts import Worktree
from bobcrew.workshops.software.checks import OUTPUT_CHARACTERS, Verdict
from bobcrew.workshops.software.git import git
from bobcrew.workshops.software.plan import ATTEMPTS, PlannedTask, Sprint

_render = partial(prompts.render, "bobcrew.workshops.software")


class Judgement(BaseModel, frozen=True):
    verdict: Verdict
    commit: str | None = None
    """The commit, if it passed."""


@dataclass(frozen=True, kw_only=True)
class TaskRun:
    context: Context
    sprint: Sprint
    task: PlannedTask
    worktree: Worktree
    scratch: Path

    def attempt(self) -> Judgement:
        """Have the agent try until the checks pass or its attempts are used up."""
        once, name = self.context.once, self.task.id
        judged, attempt = Judgement(verdict=once(f"{name} worktree", Verdict, self._set_up)), None
        if judged.verdict.failure:
            return judged
        for number in range(1, ATTEMPTS + 1):
            attempt = once(f"{name} attempt {number}", Attempt, partial(self._work, number, attempt, judged.verdict))
            judged = once(f"{name} judgement {number}", Judgement, partial(self._judge, attempt))
            if judged.commit:
                break
        return judged

    def _set_up(self) -> Verdict:
        self.worktree.create()
        setup = self.sprint.site.config.setup
        return checks.run_one(setup, self.worktree.folder, self.context.watch) if setup else Verdict()

    def _work(self, number: int, earlier: Attempt | None, verdict: Verdict) -> Attempt:
        self.context.check()
        site, agent = self.sprint.site, agent_named(self.sprint.site.agent)
        again = f" again, attempt {number} of {ATTEMPTS}. {verdict.failure}" if earlier else ""
        self.context.progress(f"{self.task.id}: the {agent.name} agent is working{again or '.'}")
        parts = [] if earlier and earlier.conversation else [self._prompt()]
        if earlier:
            parts.append(_render("retry", failure=verdict.failure, output=verdict.output))
        assignment = Assignment(
            title=self.task.title,
            prompt="\n\n".join(parts) + "\n",
            folder=self.worktree.folder,
            timeout=site.task_timeout,
            watch=self.context.watch,
            earlier=earlier,
        )
        return agent.work(assignment, partial(self.context.spend, purpose=f"task {self.task.id}"))

    def _prompt(self) -> str:
        sprint = self.sprint
        limits = (*sprint.constraints, *(f"Out of scope: {item}" for item in sprint.out_of_scope))
        return _render(
            "task",
            title=self.task.title,
            details=self.task.details,
            goal="\n\n".join(
                filter(
                    None,
                    (
                        sprint.goal,
                        sprint.request and f"In the words of the person who asked:\n{sprint.request}",
                        "\n".join(f"- {item}" for item in limits),
                    ),
                )
            ),
            checks="\n".join(f"    {check}" for check in sprint.site.config.checks) or "    (there are none)",
        )

    def _judge(self, attempt: Attempt) -> Judgement:
        if attempt.trouble:
            return _rejected(attempt.trouble, attempt.said)
        if not self.worktree.differs(self.worktree.stage()):
            return _rejected("The agent changed nothing.", attempt.said)
        committed = self.worktree.commit(f"{self.task.title}\n\n{self.task.details}", self.context.watch)
        if committed.code != 0:
            return _rejected("git refused the commit.", committed.tail(OUTPUT_CHARACTERS))
        commit = git(self.worktree.folder, "rev-parse", "HEAD")
        if self.sprint.site.config.checks:
            self.context.progress(f"{self.task.id}: running the checks.")
        verdict = checks.run(self.sprint.site, commit, self.scratch, self.context.watch)
        return Judgement(verdict=verdict, commit=None if verdict.failure else commit)


def _rejected(failure: str, output: str) -> Judgement:
    return Judgement(verdict=Verdict(failure=failure, output=output))
