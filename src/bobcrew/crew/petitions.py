"""A guest's yes to work that needs an owner. It is a question to the owners, bound to the plan's hash."""

import time
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.crew import briefs, people, showing
from bobcrew.runtime import questions
from bobcrew.runtime.asking import Option
from bobcrew.runtime.home import Home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.questions import APPROVE, CREW, REJECT, Question
from bobcrew.workshops import waiting
from bobcrew.workshops.protocol import Plan

MAX_AN_HOUR = 5
"""From one chat."""
MAX_FILES = 5
"""Of the guest's own, so many go to the owners. The brief names them all."""
REJECTION_SECONDS = 24 * 3600.0
"""For how long the same brief is not put to the owners again."""
WAITS = "This needs an owner's yes, and waits for one. I will tell you the answer."
REJECTED = "An owner has said no to this brief, so nothing has started. Tell me what to change, or say cancel."
_TOPIC = "guest"
_OPTIONS = (Option(name=APPROVE, trade_off="starts the work"), Option(name=REJECT, trade_off="the guest is told no"))


def put(session: Session, home: Home, message: Message, origin: str, plan: Plan) -> str:
    """Returns what to tell the guest."""
    if is_open(session, origin, plan):
        return WAITS
    now = time.time()
    lately = select(Question).where(Question.workshop == CREW, Question.asked > now - REJECTION_SECONDS)
    earlier = [one for one in session.scalars(lately) if one.about["origin"] == origin]
    if any(one.about["plan"] == plan.hash and one.answer == REJECT for one in earlier):
        return REJECTED
    if sum(one.asked > now - 3600 for one in earlier) >= MAX_AN_HOUR:
        return f"I ask the owners at most {MAX_AN_HOUR} times an hour for one chat. Say yes again later."
    shown = filter(None, [plan.brief.picture, *plan.files[:MAX_FILES]])
    files = [{"hash": file.hash, "name": file.name} for file in shown]
    question = questions.put(
        session,
        workshop=CREW,
        topic=_TOPIC,
        place=None,
        key=f"{origin} {plan.hash}",
        text=f"{message.sender}, a guest on {message.channel}, asks for your yes.\n\n{briefs.as_text(plan.brief)}",
        why="Only an owner can start software work, build on a server or approve spend.",
        options=_OPTIONS,
        about={"origin": origin, "plan": plan.hash, "files": files},
    )
    wait = waiting.of_question(question)
    if owners := people.owners_rooms(session, home.settings):
        session.add(showing.Noticed(key=wait.offer.about))
    for room in owners:
        showing.post(session, room, showing.for_a_chat(home, wait), [wait])
    return WAITS


def unsettled(session: Session, origin: str | None = None) -> Sequence[Question]:
    """Those of one chat or of all that wait for an answer, or for theirs to be acted on."""
    return [one for one in questions.waiting(session) if one.workshop == CREW and origin in (None, one.about["origin"])]


def is_open(session: Session, origin: str, plan: Plan) -> bool:
    return any(one.about["plan"] == plan.hash for one in unsettled(session, origin))


def answered(session: Session) -> set[str]:
    """The origins that have an owner's answer to follow."""
    return {one.about["origin"] for one in unsettled(session) if one.is_pending}
