"""What the user's message does to a room whose job has not ended."""

from sqlalchemy.orm import Session

from bobcrew.crew import access, pointing, replies, rooms, settling
from bobcrew.crew.flow import Flow, Move, Phase, cancelled, say
from bobcrew.crew.replies import Meaning
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import decisions, reasons
from bobcrew.runtime.jobs import records, steering
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.runtime.outbox import Reply
from bobcrew.workshops import waiting
from bobcrew.workshops.waiting import Wait


def take(sitting: Sitting, flow: Flow, text: str) -> None:
    sitting.intent = flow.intent
    if not access.may_direct(sitting, flow) and replies.read_reply(text) is not Meaning.CANCEL:
        access.refuse(sitting, "answer, change or resume this work", 'You can ask how it is going, or say "cancel".')
        return
    if sitting.message.channel and (wait := _question(sitting, flow)):
        if option := pointing.option_named(wait, text):
            settling.give(sitting, flow, wait, option)
            return
        if flow.plan and flow.plan.for_guests and replies.read_reply(text) is not Meaning.CANCEL:
            sitting.tell(settling.NOT_HERE)
            return
    with sitting.writing(settles=True) as session:
        job = records.find(session, str(flow.job))
        move, carry = hear(session, flow, job, text)
        rooms.save(session, sitting.room, move)
        if carry:
            sitting.carry(session, job.id)


def is_an_option(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Whether `text` is one of the answers that the job's open question offers."""
    wait = _question(sitting, flow) if flow.phase is Phase.EXECUTION else None
    return bool(wait and pointing.option_named(wait, text))


def _question(sitting: Sitting, flow: Flow) -> Wait | None:
    with sitting.home.store.read() as session:
        decision = decisions.open_for(session, str(flow.job))
        return waiting.of_decision(records.find(session, decision.job), decision) if decision else None


def hear(session: Session, flow: Flow, job: Job, text: str) -> tuple[Move, bool]:
    """The move, and whether the job now needs a process to carry it."""
    meaning, running = replies.read_reply(text), records.status(session, job) is Status.RUNNING
    if meaning is Meaning.CANCEL:
        job.cancelling = True
        return cancelled(flow), not running
    if running:
        return _while_running(session, flow, job, text, meaning), False
    decision = decisions.open_for(session, job.id)
    if decision and decision.option_for(text):
        decision.settle(text, reasons.in_room(str(job.room)))
        return Move(flow), True
    if decision:
        return Move(flow, (Reply(text=decision.prompt, offer=decision.offer),)), False
    if meaning is Meaning.APPROVE or replies.means_again(text):
        job.paused = False
        return say(flow, "Going on from where I stopped."), True
    return say(
        flow,
        f"I was {'paused' if job.paused else 'interrupted'} while working on: {job.title}. Say continue, or cancel.",
    ), False


def _while_running(session: Session, flow: Flow, job: Job, text: str, meaning: Meaning) -> Move:
    if meaning is Meaning.CHANGE and steering.is_heard(session, job.id) and replies.asks_for_edit(text):
        steering.send(session, job.id, text)
        return say(flow, f"I have passed that on to those who are working on: {job.title}.")
    return say(flow, f"I am still working on: {job.title}. Ask for any change once it ends, or say cancel.")
