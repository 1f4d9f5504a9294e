"""A room's way from a request to a built thing. Everything here is pure: `turns` does the storing and calling."""

import textwrap
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from pydantic import BaseModel

from bobcrew.crew import briefs
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.outbox import SYSTEM, Reply
from bobcrew.workshops.protocol import Answer, Plan, Question, Request

MAX_QUESTIONS = 8
"""After this many answers, every question that has a default takes it."""

IDLE_SECONDS = 30 * 60
QUICK_IDLE_SECONDS = 10 * 60

APPROVAL_PROMPT = "Shall I go ahead? Say yes, tell me what to change, or say cancel."
REVIEW_PROMPT = "Are you happy with it? Say yes, or tell me what to change."
FAILED_PROMPT = 'Say "try again", tell me what to change, or say cancel.'
HELD_PROMPT = 'Ask "what\'s waiting?" to see what needs your approval, tell me what to change, or say cancel.'
OPTIONS_PROMPT = "Pick one to have us start on it, tell me what to weigh differently, or say thanks to stop here."
WHAT_TO_CHANGE = Question(key="crew.change", text="What should be different? Or say cancel to drop it.")
WHICH_WORKSHOP = "crew.workshop"


class Phase(StrEnum):
    IDLE = "idle"
    DISCOVERY = "discovery"
    SYNTHESIS = "synthesis"
    APPROVAL = "approval"
    EXECUTION = "execution"
    REVIEW = "review"


class Kind(StrEnum):
    PROJECT = "project"
    EXPLORE = "explore"
    QUICK = "quick"
    """At most two questions, and then an answer."""
    UNDECIDED = "undecided"
    """Work of which the leader has yet to say who does it."""
    UNSURE = "unsure"
    """A message whose intent the user has been asked for."""


class Option(BaseModel, frozen=True):
    """One of the ways forward that exploring compares."""

    name: str
    summary: str = ""
    first_piece: str = ""
    """What the crew could make to start on it."""


class Flow(BaseModel, frozen=True):
    phase: Phase = Phase.IDLE
    resting: Phase | None = None
    """If it is idle for want of an answer, the phase in which it goes on."""
    kind: Kind = Kind.PROJECT
    intent: str = "build"
    title: str = ""
    options: tuple[Option, ...] = ()
    request: Request = Request(text="")
    workshop: str | None = None
    queue: tuple[Question, ...] = ()
    """The questions still to be answered. The first has been asked."""
    hurried: bool = False
    """Whether the user has left the remaining questions to Bob."""
    plan: Plan | None = None
    planned_in: str | None = None
    """In a team, the id of the home whose folders the request and `plan` name."""
    built: bool = False
    """Whether `plan` has been carried out."""
    changes: tuple[str, ...] = ()
    """Every change asked for. In synthesis, the last is the one to make to `plan`."""
    job: str | None = None

    def but(self, **changed: Any) -> Self:
        return self.model_copy(update=changed)

    def answered(self, question: Question, text: str) -> Self:
        answers = (*self.request.answers, Answer(question=question, text=text))
        return self.but(request=self.request.model_copy(update={"answers": answers}), queue=self.queue[1:])

    def at_rest(self) -> Self:
        """Idle, with all that it holds kept. A job's flow never rests."""
        waits = self.phase not in (Phase.IDLE, Phase.EXECUTION)
        return self.but(phase=Phase.IDLE, resting=self.phase) if waits else self

    def after(self, seconds: float) -> Self:
        """The flow once it has gone unanswered for so long."""
        return self.at_rest() if seconds >= (IDLE_SECONDS if self.lasts else QUICK_IDLE_SECONDS) else self

    def awake(self) -> Self:
        return self.but(phase=self.resting, resting=None) if self.resting else self

    def with_reminder(self, told: str) -> str:
        """`told`, and then what is still awaited, so that an "ok" is not given to it unawares."""
        waits = self.phase is Phase.APPROVAL or (self.phase is Phase.DISCOVERY and self.queue)
        return f"{told}\n\nStill open: {self.awaited}" if waits else told

    @property
    def lasts(self) -> bool:
        """Whether it is work that the user may come back to, and not a passing question."""
        return self.kind not in (Kind.QUICK, Kind.UNSURE)

    @property
    def is_open(self) -> bool:
        """Whether it has not ended, though it may be resting."""
        return self.awake().phase is not Phase.IDLE

    @property
    def name(self) -> str:
        return self.title or textwrap.shorten(self.request.text, 80, placeholder="...")

    @property
    def awaited(self) -> str:
        """What the user is to say next, for one who comes back to an open request."""
        if self.queue:
            return self.queue[0].text
        if self.phase is Phase.REVIEW and self.kind is Kind.EXPLORE:
            return OPTIONS_PROMPT
        if self.phase is Phase.REVIEW:
            return prompt_after(self.request.delivered) if self.request.delivered else FAILED_PROMPT
        return APPROVAL_PROMPT if self.phase is Phase.APPROVAL else "Say continue, or cancel."

    @property
    def is_bobs_move(self) -> bool:
        return self.phase is Phase.SYNTHESIS or (self.phase is Phase.DISCOVERY and not self.queue)


@dataclass(frozen=True)
class Move:
    """The flow's next state and what to say, stored together."""

    flow: Flow
    replies: tuple[Reply, ...] = ()
    approved: bool = False
    """Whether the plan is to become a job."""


def say(flow: Flow, text: str) -> Move:
    return Move(flow, (Reply(text=text),))


def notice(flow: Flow, text: str) -> Move:
    return Move(flow, (Reply(bot=SYSTEM, text=text),))


def choose(flow: Flow, offers: dict[str, str]) -> Move:
    """Give the flow its workshop, or ask which. `offers` says what each workshop that fits it builds."""
    if len(offers) == 1:
        return Move(flow.but(workshop=next(iter(offers))))
    choices = "\n".join(f"{number}. {name}: {what}" for number, (name, what) in enumerate(offers.items(), start=1))
    question = Question(key=WHICH_WORKSHOP, text=f"Which kind of work is this?\n{choices}", options=tuple(offers))
    return ask_next(flow.but(queue=(question,)))


def ask_next(flow: Flow, preface: str = "") -> Move:
    """Ask the first question that has to be asked. Those before it take their defaults."""
    while flow.queue:
        question = flow.queue[0]
        if question.default is None or not (flow.hurried or len(flow.request.answers) >= MAX_QUESTIONS):
            hint = f'\n(Say "you choose" for: {question.default})' if question.default and flow.lasts else ""
            return Move(flow, (Reply(bot=question.bot, text=f"{preface} {question.text}{hint}".lstrip()),))
        flow = flow.answered(question, question.default)
    return Move(flow)


def questioned(flow: Flow, questions: list[Question]) -> Move:
    """Go on with the workshop's next questions, or to the brief if it has none."""
    # A workshop that never runs out of questions must not keep the user here, or Bob in a loop.
    if not questions or len(flow.request.answers) >= 2 * MAX_QUESTIONS:
        return Move(flow.but(phase=Phase.SYNTHESIS))
    return ask_next(flow.but(queue=tuple(questions)))


def briefed(flow: Flow, plan: Plan, *, approved: bool = False, opening: str = "") -> Move:
    opening = opening or ("Here is the revised brief." if flow.plan else "Here is the brief.")
    closing, offer = ("", None) if approved else (APPROVAL_PROMPT, briefs.offer(plan))
    reply = briefs.as_reply(briefs.shown(plan), opening=opening, closing=closing, offer=offer)
    return Move(flow.but(phase=Phase.APPROVAL, plan=plan, built=False, queue=()), (reply,), approved)


def declined(flow: Flow, reason: str) -> Move:
    """Step back from something that the workshop cannot do."""
    if flow.plan is None:
        return ask_next(flow.but(phase=Phase.DISCOVERY, queue=(WHAT_TO_CHANGE,)), reason)
    if flow.built:
        return say(flow.but(phase=Phase.REVIEW), f"{reason} What I built stands. {REVIEW_PROMPT}")
    return say(flow.but(phase=Phase.APPROVAL), f"{reason} The brief stands as it was. {APPROVAL_PROMPT}")


def finished(flow: Flow, result: Result, *, cancelled: bool) -> Move:
    """The job has ended, and has told the room its result."""
    if cancelled:
        return Move(flow.but(phase=Phase.IDLE))
    if flow.plan and flow.plan.for_guests:
        how = "is done" if result.ok else "waits for an owner's approval" if result.held else "has ended unfinished"
        return say(flow.but(phase=Phase.IDLE, built=True), f"This work {how}: {flow.name}\nThe owners have its report.")
    request = flow.request.model_copy(update={"delivered": result})
    return say(flow.but(phase=Phase.REVIEW, request=request, built=True), prompt_after(result))


def prompt_after(result: Result) -> str:
    return REVIEW_PROMPT if result.ok else HELD_PROMPT if result.held else FAILED_PROMPT


def cancelled(flow: Flow) -> Move:
    text = {
        Phase.IDLE: "There is nothing to cancel.",
        Phase.EXECUTION: "Cancelled. I am stopping the work; what is finished is kept.",
    }.get(flow.phase, "Closed. What I built is kept." if flow.request.delivered else "Cancelled. Nothing was built.")
    return say(flow.but(phase=Phase.IDLE, queue=()), text if flow.lasts or not flow.is_open else "Cancelled.")
