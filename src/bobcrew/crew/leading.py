"""The leader's decision on a piece of work: to do it alone, or to open a project and invite those it needs."""

import logging
import re
from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from bobcrew.bots import turn
from bobcrew.crew import exploring, intent, projects, quick
from bobcrew.crew import flow as flows
from bobcrew.crew.flow import Flow, Kind
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import prompts, worklog
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.outbox import LEADER
from bobcrew.runtime.unicode import storable
from bobcrew.workshops import interviews
from bobcrew.workshops.protocol import Fit

MAX_TEAM = 5
MAX_TITLE_CHARACTERS = 60
_CODER, _AUDITOR = "coder", "auditor"
_MANY_PARTS = re.compile(
    r"\b(?:write|make|create|compile|put together)(?: me| us)? an? (?:(?!(?:of|for|about|on) )[\w'-]+ ){0,3}"
    r"(?:(?:cook|hand|guide|e-?)?book|booklet|campaign)(?= (?:of|for|about|on|with|from|that)\b|\s*(?:[,.!?:]|$))",
    re.IGNORECASE,
)
_WANTS_A_FILE = re.compile(r"\b(?:docx|word (?:document|doc|file)|(?:as|in) (?:a )?word)\b", re.IGNORECASE)


class Triage(BaseModel):
    size: Literal["simple", "project"]
    questions: list[str] = Field(default=[], description="For a simple request: what you must know first, if anything.")
    workshop: str = Field(default="", description="For a project: the workshop's name.")
    title: str = Field(default="", description='For a project: two to four words, such as "Family recipe book".')
    specialists: list[str] = Field(default=[], description="For a project: the ids of the two or more that it needs.")


def move(sitting: Sitting, flow: Flow) -> Flow:
    if flow.intent == "explore":
        return _open(sitting, flow.but(kind=Kind.EXPLORE), exploring.TEAM)
    if flow.workshop:
        return _open(sitting, flow.but(kind=Kind.PROJECT), _usual(sitting, flow))
    fits = sitting.fits(flow.request.text)
    proposal = _proposal(sitting, flow, fits)
    if is_simple(flow, proposal, fits):
        sitting.log(worklog.Kind.DECIDED, "This is simple, so the leader does it alone.")
        return sitting.store(quick.asking(flow.but(kind=Kind.QUICK), proposal.questions if proposal else [], LEADER))
    proposal = proposal or Triage(size="project")
    title = " ".join(storable(proposal.title).split())
    flow = flow.but(title=title if len(title) <= MAX_TITLE_CHARACTERS else "")
    names = workshops_for(proposal.workshop, fits)
    if len(names) > 1:
        return sitting.store(flows.choose(flow, {name: sitting.workshops[name].offers for name in names}))
    flow = flow.but(kind=Kind.PROJECT, workshop=names[0])
    proposed = [bot.id for bot in map(sitting.roster.find, proposal.specialists) if bot]
    return _open(sitting, flow, team(proposed, _usual(sitting, flow)))


def is_simple(flow: Flow, proposal: Triage | None, fits: Mapping[str, Fit]) -> bool:
    """A thing to be built, which a workshop builds, is a project whatever the model says."""
    fitting = max(fits.values(), default=Fit.NONE) >= Fit.LIKELY
    if flow.request.answers_to(exploring.CHOSEN) or _WANTS_A_FILE.search(flow.request.text):
        return False
    if _MANY_PARTS.search(flow.request.text):
        return False
    if flow.intent == "build" and fitting:
        return False
    return proposal.size == "simple" if proposal else flow.intent == "task"


def workshops_for(proposed: str, fits: Mapping[str, Fit]) -> list[str]:
    """The model's choice stands unless the request's words point to another. More than one is put to the user."""
    best = max(fits.values(), default=Fit.NONE)
    name = proposed.strip().casefold()
    if name in fits and (best < Fit.LIKELY or fits[name] >= Fit.LIKELY):
        return [name]
    return [name for name in intent.candidates(fits) if best < Fit.CLEAR or fits[name] == best] or list(fits)


def team(proposed: Sequence[str], usual: Sequence[str]) -> tuple[str, ...]:
    """A coder comes exactly when the workshop has a use for one, and work that has an auditor keeps it."""
    wanted = [bot for bot in dict.fromkeys(proposed) if bot not in (LEADER, _CODER, _AUDITOR)]
    needed = [bot for bot in usual if bot in (_CODER, _AUDITOR)]
    return tuple([*wanted[: MAX_TEAM - len(needed)], *needed] if wanted else usual)


def _usual(sitting: Sitting, flow: Flow) -> tuple[str, ...]:
    workshop = sitting.workshops.get(flow.workshop or "")
    if choose := getattr(workshop, "team", None):
        return tuple(choose(flow.request))
    return tuple(getattr(workshop, "specialists", ()))


def _open(sitting: Sitting, flow: Flow, specialists: tuple[str, ...]) -> Flow:
    return projects.open_room(sitting, flow.but(request=flow.request.model_copy(update={"team": specialists})))


def _proposal(sitting: Sitting, flow: Flow, fits: Mapping[str, Fit]) -> Triage | None:
    prompt = prompts.render(
        "bobcrew.crew",
        "triage",
        workshops="\n".join(f"- {name}: {sitting.workshops[name].offers}" for name in fits),
        specialists="\n".join(
            f"- {bot.id}: {' '.join(bot.role.split())[: interviews.ROLE_CHARACTERS]}"
            for bot in sitting.roster.bots.values()
            if bot.id != LEADER
        ),
        request=interviews.told(flow.request),
    )
    try:
        return turn.take(
            sitting.scene(),
            LEADER,
            prompt,
            Triage,
            purpose="deciding",
            about=flow.request.text,
            history=True,
            max_tokens=quick.MAX_TOKENS,
        ).output
    except UnusableAnswer:
        logging.getLogger(__name__).info("The model's decision was unusable, so the request's words decide.")
        return None
