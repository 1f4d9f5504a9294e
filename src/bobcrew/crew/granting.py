"""What follows from an owner's answer to a guest's request. Each step is one transaction under the room's lease."""

from sqlalchemy.orm import Session

from bobcrew.crew import notices, people, petitions, projects, rooms
from bobcrew.crew.flow import Phase, say
from bobcrew.crew.projects import Kept
from bobcrew.runtime import outbox, questions
from bobcrew.runtime.home import Home
from bobcrew.runtime.outbox import SYSTEM, Reply
from bobcrew.runtime.questions import Question
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Plan

VOID = "Its brief has since been changed, cancelled or started."


def follow(session: Session, home: Home, origin: str) -> None:
    """Withdraw each request whose brief no longer stands, and act on the answers to the others."""
    if not (asked := petitions.unsettled(session, origin)):
        return
    flows = [one for one in projects.of(session, origin) if one.flow.awake().phase is Phase.APPROVAL]
    standing = {one.flow.plan.hash: (one, one.flow.plan) for one in reversed(flows) if one.flow.plan}
    # A message that has yet to be read may cancel the brief.
    unread = any(message.channel for message in rooms.unhandled(session, origin))
    for question in asked:
        if (found := standing.get(question.about["plan"])) is None:
            _void(session, home, question)
        elif unread or not question.is_pending:
            continue
        elif question.answer == questions.APPROVE:
            _start(session, home, origin, question, *found)
        else:
            questions.close(session, question, "An owner has rejected it.")
            outbox.post(session, found[0].room, Reply(text=f"{found[0].flow.name}\n{petitions.REJECTED}"))


def _void(session: Session, home: Home, question: Question) -> None:
    questions.close(session, question, VOID)
    if question.answer == questions.APPROVE:
        for room in people.owners_rooms(session, home.settings):
            outbox.post(session, room, Reply(bot=SYSTEM, text=f"The yes to {question.name} started nothing. {VOID}"))


def _start(session: Session, home: Home, origin: str, question: Question, kept: Kept, plan: Plan) -> None:
    approval = f"{question.name} {question.asked}"
    room = projects.rehouse(session, origin, kept, approval) if kept.shelved else kept.room
    job = registry.submit(
        session, home, plan, approval, room=None if plan.for_guests else room, detached=True, queue=True
    )
    if not plan.for_guests:
        notices.watch_granted(session, job)
    flow = kept.flow.awake().but(phase=Phase.EXECUTION, job=job)
    rooms.save(session, room, say(flow, f"An owner has said yes to: {flow.name}\nStarting now."))
    questions.close(session, question, f"An owner has approved it, and it is job {job}.")
