"""One spell at the keyboard: the preview starts, the agent opens with its context, and both end."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

from bobcrew.runtime import prompts
from bobcrew.runtime.agents.interactive import Opening
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.agents.protocol import Assignment, Attempt
from bobcrew.runtime.jobs import attendance
from bobcrew.runtime.jobs.context import Context, Suspended
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops.software import backlog, ports
from bobcrew.workshops.software.git import commit_of
from bobcrew.workshops.software.pairing import past
from bobcrew.workshops.software.pairing.preview import Preview
from bobcrew.workshops.software.plan import PlannedTask
from bobcrew.workshops.software.sprint import instructions
from bobcrew.workshops.software.sprint.runs import Run
from bobcrew.workshops.software.sprint.team import Team
from bobcrew.workshops.software.sprint.worktree import Worktree

FAILURES_TOLD = 3
FAILURE_OUTPUT_CHARACTERS = 2000
NO_TIMEOUT = 365 * 86400.0

render = partial(prompts.render, "bobcrew.workshops.software.pairing")


def require_the_user(context: Context) -> None:
    """Suspend the job unless a command in a terminal is carrying it."""
    context.check()
    if not attendance.is_attended(context.job.id):
        with context.write() as session:
            # A worker would take it up again and again.
            session.get_one(Job, context.job.id).detached = False
        context.progress("Pairing needs you at a terminal. Run `bob pair` in one to go on.")
        raise Suspended


@dataclass(frozen=True, kw_only=True)
class Sitting:
    team: Team
    task: PlannedTask
    worktree: Worktree
    draft: str
    """What the agent is told of work that the worktree began with."""
    news: str
    """Why the work is back with the agent, if it is."""

    def hold(self) -> Run:
        team, context, name = self.team, self.team.context, self.worktree.name
        require_the_user(context)
        command, log = team.site.config.preview, team.places.logs / f"{name}-preview.log"
        preview = Preview(command=command, worktree=self.worktree, log=log, context=context) if command else None
        with ports.reserved(context.home.store) as given, preview.running(given) if preview else nullcontext():
            told = render("preview", command=command, port=given["BOB_PORT"], log=log) if preview else ""
            heard = max((message.id for message in context.steering(self.task.id)), default=0)
            opening = self._opening(given, told)
            terminal = attendance.borrow(
                context,
                f"{self.task.id}: opening {opening.agent.name} in {self.worktree.folder}\n"
                "When you leave it, the work goes through the gates.",
            )
            self._remember(opening.assignment.earlier or Attempt())
            attempt = opening.run(terminal, lambda usage: context.spend(usage, f"pairing {self.task.id}"))
            self._remember(attempt)
            # An agent that left because the terminal hung up has not finished.
            require_the_user(context)
        return Run(**attempt.model_dump(), heard=heard)

    def _opening(self, variables: dict[str, str], preview: str) -> Opening:
        team, task, context, name = self.team, self.task, self.team.context, self.worktree.name
        news = instructions.joined(preview, self.news, instructions.steering(context.steering(task.id))).strip()
        known = instructions.opening(team, task, self.worktree.base, "")
        left = [cap.left for cap in team.budget.caps()]
        assignment = Assignment(
            title=task.title,
            opening=instructions.joined(known, self._failures(), self.draft, news),
            prompt=news,
            folder=self.worktree.folder,
            timeout=NO_TIMEOUT,
            watch=context.watch,
            earlier=context.recall(self._conversation, Attempt),
            log=team.places.logs / f"{name}.log",
            environment=variables,
            permissions=team.site.config.permissions,
            budget_usd=max(min(amount.usd for amount in left), 0),
            budget_tokens=max(int(min(amount.tokens for amount in left)), 0),
        )
        agent, file = agent_named(team.site.agent, context.home.settings), team.places.workspace / "context" / name
        return Opening(agent=agent, named=team.site.agent, assignment=assignment, file=file.with_suffix(".md"))

    @property
    def _conversation(self) -> str:
        agent = agent_named(self.team.site.agent, self.team.context.home.settings)
        return f"{self.worktree.name} conversation with {agent.name}"

    def _remember(self, attempt: Attempt) -> None:
        with self.team.context.write() as session:
            self.team.context.note(session, self._conversation, attempt)

    def _failures(self) -> str:
        with self.team.context.home.store.read() as session:
            tries = past.tries_at(session, self.team.standing.repository, self.task.id)
        told = []
        for tried in [tried for tried in tries if tried.outcome.status == backlog.FAILED][-FAILURES_TOLD:]:
            outcome = tried.outcome
            told.append(f"In sprint {tried.job}: {outcome.reason}")
            told.append(outcome.output and f"<output>\n{outcome.output[-FAILURE_OUTPUT_CHARACTERS:]}\n</output>")
            if outcome.saved and (saved := commit_of(self.team.site.root, outcome.saved)):
                told.append(f"`git show {saved}` shows that attempt.")
        return render("before", failures=instructions.joined(*told)) if told else ""
