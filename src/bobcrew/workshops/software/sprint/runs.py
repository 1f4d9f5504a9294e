"""One run of an agent: its turn within the budget and the usage limit, and its entry in the ledger."""

import time
from collections.abc import Callable
from dataclasses import replace

from pydantic import BaseModel

from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.agents.protocol import Assignment, Attempt, UsageLimit
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.spend import Usage
from bobcrew.workshops.software import ports
from bobcrew.workshops.software.roaming import logs
from bobcrew.workshops.software.sprint.budget import Parked
from bobcrew.workshops.software.sprint.team import Team

FIRST_LIMIT_WAIT_SECONDS = 15.0
"""Where an agent does not say when its limit lifts, the wait starts at this and doubles."""
LONGEST_LIMIT_WAIT_SECONDS = 900.0
_UNDER_WAY, _LIMIT = "under way ", "usage limit"


class Run(Attempt, frozen=True):
    heard: int = 0
    """The id of the last of the user's messages that the agent has had."""
    unfinished: bool = False
    """Whether it has to go on before it is judged: a limit or a cap stopped it, or the user said more meanwhile."""
    moves: int = 0
    """How often the sprint had moved to another machine by then."""

    def after(self, moves: int) -> "Run":
        """An agent keeps its conversation on the machine that it ran on."""
        return self if moves == self.moves else self.model_copy(update={"conversation": None})


class _UnderWay(BaseModel):
    source: str
    purpose: str
    started: float
    timeout: float


class _Limit(BaseModel):
    until: float = 0.0
    waited: float = 0.0


def limit_wait(resets: float | None, now: float, waited: float) -> float:
    """Seconds until the next try. `waited` is the last wait, if the limit has held since."""
    if resets and resets > now:
        return resets - now
    return min(max(2 * waited, FIRST_LIMIT_WAIT_SECONDS), LONGEST_LIMIT_WAIT_SECONDS)


def run_agent(team: Team, agent_name: str, task: str, name: str, assign: Callable[[int], Assignment]) -> Run:
    """`assign` is called once the agent's turn has come, with the id of the user's last message."""
    context, agent = team.context, agent_named(agent_name, team.context.home.settings)
    _wait_out_limit(context)
    with (
        team.budget.allowance(lambda: len(team.standing.ready()) + len(team.contenders)) as given,
        ports.reserved(context.home.store) as environment,
    ):
        heard = _last_message(context, task)
        assignment, wall = assign(heard), team.site.task_timeout
        assignment = replace(
            assignment,
            timeout=min(wall, given.seconds),
            environment=environment,
            budget_usd=given.usd,
            budget_tokens=int(given.tokens),
        )
        under_way = _UnderWay(
            source=agent.name, purpose=f"task {task}", started=time.time(), timeout=assignment.timeout
        )
        with context.write() as session:
            context.note(session, f"{_UNDER_WAY}{name}", under_way)
        began = metered = time.monotonic()

        def meter(usage: Usage) -> None:
            nonlocal metered
            since, metered = metered, time.monotonic()
            context.spend(replace(usage, seconds=metered - since), under_way.purpose)

        try:
            attempt = agent.work(assignment, meter)
        except UsageLimit as limit:
            _note_limit(context, limit)
            return Run(**limit.attempt.model_dump(), heard=heard, unfinished=True)
        finally:
            with context.write() as session:
                context.forget(session, f"{_UNDER_WAY}{name}")
            if team.stay.roams and assignment.log:
                logs.share(context, assignment.log)
    with context.write() as session:
        if (limit_was := context.recall(_LIMIT, _Limit, session)) and limit_was.until < time.time():
            context.forget(session, _LIMIT)
    out_of_time = assignment.timeout < wall and time.monotonic() - began >= assignment.timeout
    unfinished = attempt.over_budget or out_of_time or _last_message(context, task) > heard
    return Run(**attempt.model_dump(), heard=heard, unfinished=unfinished)


def enter_lost_runs(context: Context) -> None:
    """Put the runs that a killed process left into the ledger. What they cost is unknown."""
    for key, lost in context.recall_all(_UNDER_WAY, _UnderWay).items():
        seconds = min(max(time.time() - lost.started, 0), lost.timeout)
        context.spend(Usage(source=lost.source, seconds=seconds), lost.purpose)
        with context.write() as session:
            context.forget(session, key)


def _last_message(context: Context, task: str) -> int:
    return max((message.id for message in context.steering(task)), default=0)


def _note_limit(context: Context, limit: UsageLimit) -> None:
    now = time.time()
    with context.write() as session:
        before = context.recall(_LIMIT, _Limit, session) or _Limit()
        if before.until > now:
            return
        wait = limit_wait(limit.resets, now, before.waited)
        context.note(session, _LIMIT, _Limit(until=now + wait, waited=wait))
    until = time.strftime("%a %H:%M:%S", time.localtime(now + wait))
    news = f"{limit} The sprint is paused, and goes on by itself on {until}."
    (context.progress if before.waited else context.tell)(news)


def _wait_out_limit(context: Context) -> None:
    while (limit := context.recall(_LIMIT, _Limit)) and limit.until > time.time():
        context.check()
        if context.paused or context.draining.is_set():
            raise Parked
        time.sleep(0.3)
