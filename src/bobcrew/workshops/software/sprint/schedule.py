"""A sprint's next step: begin, start the tasks that can run, wait for them, or close."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bobcrew.runtime import crashes, processes
from bobcrew.runtime.errors import BobError, Refused
from bobcrew.runtime.jobs import outages
from bobcrew.runtime.jobs.context import SENDER, Cancelled, Context, Suspended
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.leases import LeaseLost
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops.software.backlog import FAILED
from bobcrew.workshops.software.plan import PlannedTask, Sprint
from bobcrew.workshops.software.roaming import stays
from bobcrew.workshops.software.sprint import (
    approvals,
    baseline,
    cleanup,
    closing,
    ending,
    opening,
    runs,
    saving,
    snags,
)
from bobcrew.workshops.software.sprint.history import SprintRow
from bobcrew.workshops.software.sprint.standing import STANDING, Outcome, Standing
from bobcrew.workshops.software.sprint.tasks import TaskRun
from bobcrew.workshops.software.sprint.team import Team

LOOK_SECONDS = 1.0
"""How soon a running sprint notices an approval or the end of a pause."""
_CAN_DELIVER, _BASE_CHECKED, _STRANDED = "can deliver", "base checked", "stranded"

Carry = Callable[[Team, PlannedTask], None]


def advance(planned: Sprint, context: Context, carry: Carry | None = None) -> Result | None:
    """`carry` does each task in place of an agent."""
    context.memory[SENDER] = f"Bob in {planned.site.root.name}"
    _arrive(planned, context)
    if context.recall(STANDING, Standing) is None:
        try:
            opening.begin(planned, context)
        except BobError as error:
            if not isinstance(error, Cancelled):
                outages.require_room(context, error)
            context.notify(f"The sprint did not start. {error}")
            raise
        context.memory[_CAN_DELIVER] = True
        with suppress(BobError, OSError):
            cleanup.clean(context.home)
    team = take_up(planned, context)
    if team.standing.halted:
        return ending.finish(team)
    try:
        context.check()
        return None if _work(team, carry) else closing.advance(team)
    except Suspended:
        context.parts.halt()
        if not context.closing.is_set():
            ending.publish(team)
        raise
    except (LeaseLost, StoreFailed):
        raise
    except Exception as error:
        if context.closing.is_set():
            raise Suspended from error
        if not isinstance(error, Cancelled):
            outages.require_room(context, error)
        _halt(team, error if isinstance(error, BobError) else BobError(crashes.report(error, context.home.path)))
        return None


def take_up(planned: Sprint, context: Context) -> Team:
    """The sprint's team in this process, made once what an earlier process left behind is put right."""
    if "team" not in context.memory:
        team = Team(context.recall(opening.SETTLED, Sprint) or planned, context, stays.of(planned, context))
        team.places.clear_locks()
        processes.remove_tree(team.places.scratch)
        runs.enter_lost_runs(context)
        with context.write() as session:
            if (standing := context.recall(STANDING, Standing, session)) and not session.get(SprintRow, context.job.id):
                session.add(SprintRow(job=context.job.id, repository=standing.repository, project=planned.project))
        context.memory["team"] = team
    made: Team = context.memory["team"]
    return made


def _arrive(planned: Sprint, context: Context) -> None:
    """A machine that cannot get the sprint's commits leaves it for later, or for another."""
    try:
        stays.of(planned, context)
    except (LeaseLost, StoreFailed):
        raise
    except (BobError, OSError) as error:
        context.check()
        told = f"The sprint cannot go on here yet. {error}"
        if context.recall(_STRANDED, str) != told:
            context.tell(told)
            with context.write() as session:
                context.note(session, _STRANDED, told)
        context.postpone()
        raise Suspended from error


def _work(team: Team, carry: Carry | None) -> bool:
    """Start what can start, or wait for what is running. False once no task can go further."""
    context, parts = team.context, team.context.parts
    while True:
        # Read in this order, a task that has just ended is seen either as running or by its outcome or fault.
        running = parts.running
        parts.raise_fault()
        context.check()
        _reopen_approved(team)
        standing = team.standing
        waiting = [task for task in standing.ready() if task.id not in running]
        paused, cap = context.paused, team.budget.reached() if waiting else None
        if not running:
            if paused:
                raise Suspended
            if standing.snag:
                context.memory[_CAN_DELIVER] = False
                snags.settle(team, standing.snag)
                return True
            if not waiting:
                return False
            if cap:
                team.budget.ask_to_raise(cap)
                return True
        room = 0 if paused or cap or standing.snag else max(team.site.config.parallel - len(running), 0)
        if waiting[:room]:
            _start(team, waiting[:room], carry)
            return True
        parts.wait(LOOK_SECONDS)


def _start(team: Team, tasks: list[PlannedTask], carry: Carry | None) -> None:
    context = team.context
    context.memory[_CAN_DELIVER] = context.memory.get(_CAN_DELIVER) or snags.can_deliver(team)
    if not context.memory[_CAN_DELIVER]:
        return
    if not (carry or context.memory.get(_BASE_CHECKED)):
        baseline.check(team)
        context.memory[_BASE_CHECKED] = True
    for task in tasks:
        context.progress(f"{task.id}: {task.title}")
        context.parts.start(task.id, partial(carry, team, task) if carry else _run_of(team, task).carry)


def _run_of(team: Team, task: PlannedTask) -> TaskRun:
    if not team.sprint.pairing:
        return TaskRun(team, task)
    # It needs a POSIX terminal even to be imported.
    from bobcrew.workshops.software.pairing.working import PairedTask

    return PairedTask(team, task)


def _reopen_approved(team: Team) -> None:
    standing = team.standing
    with team.context.home.store.read() as session:
        # An open question is about the sprint as it stands.
        approved = {} if standing.sealed or standing.snag else approvals.to_land(session, standing)
    for task, commit in approved.items():
        team.change(partial(Standing.reopened, task=task, commit=commit))


def _halt(team: Team, error: BobError) -> None:
    """Stop for good: the user cancelled, or something is wrong that no task would get past, such as a login."""
    team.context.parts.halt()
    if isinstance(error, Refused):
        team.context.veto("Stopped the sprint.", str(error), key="the refusal")
    for task in team.standing.remaining:
        if saving.worktrees(team, task) or saving.brought(team, task):
            stopped = team.standing.but(halted=str(error)).outcome_of(task)
            outcome = stopped if isinstance(error, Cancelled) else Outcome(status=FAILED, reason=str(error))
            team.end(task, outcome.model_copy(update={"saved": saving.save(team, task)}))
    team.change(lambda standing: standing.but(halted=str(error)))
