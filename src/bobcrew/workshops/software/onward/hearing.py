"""What the words after `bob next` are: an answer, or something to build. Pure."""

from dataclasses import replace

from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import onboarding, repairing
from bobcrew.workshops.software.discovery import direction
from bobcrew.workshops.software.founding import approving, choosing
from bobcrew.workshops.software.onward import merging, milestones
from bobcrew.workshops.software.onward.routing import Route, Situation, Step, route

_OPTIONS = {
    Step.INIT: (onboarding.SET_UP, onboarding.LEAVE),
    Step.REPAIR_CONFIG: (repairing.REPAIR, repairing.LEAVE),
    Step.RESUME: ("continue", "review", "restart", "discard"),
    Step.MERGE: (merging.MERGE, merging.LEAVE),
    Step.PLAN: (choosing.COMPLETE, choosing.MORE),
    Step.DISCOVER: (),
    Step.CHOOSE: (direction.DEBT, direction.FEATURE, "1", "2"),
    Step.SPRINT: (milestones.SPRINT, milestones.PAIR),
}


def answer_in(said: str) -> str | None:
    """The words, if they can only be an answer. Planned as a feature, "merge" would cost money and start a project."""
    word = said.strip(" .!\n").casefold()
    return word if approving.choice(word) or any(word in names for names in _OPTIONS.values()) else None


def route_for(now: Situation, said: str) -> Route:
    """The step that follows, given the words. Raises if they are an answer that it would act without."""
    answer, chosen = answer_in(said), route(now)
    if said and now.undirected and (direction.meant(said) or (chosen.step is Step.SPRINT and not answer)):
        return Route(Step.CHOOSE, "You have answered the question that follows discovery.")
    if answer is None:
        return route(replace(now, wished=now.wished or (bool(said) and not now.undirected)))
    # The other steps do nothing without an answer of their own, or look at the open question themselves.
    acts = chosen.step in (Step.REPAIR_CONFIG, Step.DISCOVER, Step.CHOOSE) or (
        chosen.step is Step.SPRINT and now.free_tasks
    )
    if chosen.step is Step.INIT or (acts and answer not in _OPTIONS[chosen.step]):
        raise unasked(said)
    return chosen


def for_onboarding(said: str) -> str | None:
    """The answer to whether a folder is to become a repository, if the words are one."""
    if (answer := answer_in(said)) not in (None, *_OPTIONS[Step.INIT]):
        raise unasked(said)
    return answer


def unasked(said: str) -> BadInput:
    return BadInput(
        f"The next step asks nothing that '{said}' answers, so I did nothing. `bob next` alone takes that step, and "
        "`bob answer` lists what waits."
    )
