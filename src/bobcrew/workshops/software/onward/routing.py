"""From how a repository stands to the step that comes next. Pure."""

from dataclasses import dataclass
from enum import StrEnum

from bobcrew.runtime.jobs.records import Status
from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software import state


class Step(StrEnum):
    INIT = "init"
    REPAIR_CONFIG = "repair_config"
    WAIT = "wait"
    ANSWER = "answer"
    RESUME = "resume"
    APPROVE = "approve"
    MERGE = "merge"
    PLAN = "plan"
    DISCOVER = "discover"
    CHOOSE = "choose"
    SPRINT = "sprint"


@dataclass(frozen=True, kw_only=True)
class Situation:
    state: str
    damaged: bool = False
    """Whether there is a `.bob` folder without a configuration that loads."""
    sprint: Status | None = None
    """How the unfinished sprint stands whose turn it is."""
    held: tuple[str, ...] = ()
    """The tasks whose changes wait for approval."""
    unmerged: tuple[str, ...] = ()
    free_tasks: int = 0
    """The unfinished tasks of active projects that wait for no approval."""
    built: bool = False
    """Whether a sprint has delivered work, which the checkout need not show."""
    discovered: bool = False
    undirected: bool = False
    """Whether the question that follows discovery is open."""
    wished: bool = False
    """Whether words of the user's wait to be planned, or a plan waits for their yes."""


@dataclass(frozen=True)
class Route:
    step: Step
    reason: str


def route(now: Situation) -> Route:
    found = state.named(now.state)
    if now.sprint in (Status.RUNNING, Status.QUEUED):
        return Route(Step.WAIT, f"A sprint is {now.sprint}, and a repository has one at a time.")
    if now.sprint is Status.WAITING:
        return Route(Step.ANSWER, "A sprint waits for your answer.")
    if now.sprint:
        return Route(Step.RESUME, f"A sprint is {now.sprint}, and unfinished work comes first.")
    if now.held and (now.unmerged or not now.free_tasks):
        return Route(Step.APPROVE, f"The gates hold back {', '.join(now.held)}, which only you can allow.")
    if now.unmerged:
        verb, them = ("is", "it") if len(now.unmerged) == 1 else ("are", "them")
        branches = ", ".join(now.unmerged)
        return Route(Step.MERGE, f"{branches} {verb} finished, and later work would start without {them}.")
    if found == state.NO_CONFIG and now.damaged:
        return Route(Step.REPAIR_CONFIG, "There is a .bob folder, but no configuration that loads.")
    if found == state.NO_CONFIG:
        return Route(Step.INIT, "Bob is not set up here.")
    if found == state.GREENFIELD and not (now.built or now.free_tasks):
        return Route(Step.PLAN, "There is no code and no task yet.")
    if found == state.EXISTING_NO_DOCS and not now.discovered:
        return Route(Step.DISCOVER, "There is code, and no document that tells an agent how it fits together.")
    return _onward(now)


def _onward(now: Situation) -> Route:
    if now.wished:
        return Route(Step.PLAN, "You have said what you want, and it is not in the backlog yet.")
    if now.free_tasks:
        return Route(Step.SPRINT, f"The backlog has {counted(now.free_tasks, 'task')} to do.")
    if now.undirected:
        return Route(Step.CHOOSE, "Discovery is done, and you have not said what comes first.")
    return Route(Step.SPRINT, "No task is open, so the next milestone has to be planned first.")
