"""An answer to something that waits, carried out from a room."""

from collections.abc import Sequence

from bobcrew.crew import notices, rooms, showing
from bobcrew.crew.chats import Chat
from bobcrew.crew.flow import Flow
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import decisions, outbox, questions, reasons
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs import hosts, records, workers
from bobcrew.runtime.outbox import SYSTEM, Reply
from bobcrew.workshops import answering, registry, waiting
from bobcrew.workshops.waiting import Kind, Wait

MAX_LISTED = 10
"""In a chat, where each has a message of its own."""
NOT_HERE = 'Guests may read this room, so ask me "what\'s waiting?" in a direct chat or on the web page.'
TOO_SOON = "You had not seen the job's question when you said that, so it still waits."
SEE_FIRST = "A protected change is approved only once its diff has been shown, so nothing was done."


def give(sitting: Sitting, flow: Flow, wait: Wait, reply: str) -> None:
    if _came_too_soon(sitting, wait):
        if sitting.is_in_private:
            show(sitting, flow, TOO_SOON, [wait])
        else:
            sitting.tell(f"{TOO_SOON} Read it, then answer again.")
        return
    if reply == questions.APPROVE and sitting.message.channel and not _has_seen_enough(sitting, wait):
        if sitting.is_in_private:
            show(sitting, flow, SEE_FIRST, [wait])
        else:
            sitting.tell(f"{SEE_FIRST} {NOT_HERE}")
        return
    sitting.routed(f"an answer to {wait.id}.")
    sitting.intent = "task"
    if wait.kind is Kind.DECISION:
        _to_job(sitting, wait, reply)
    else:
        outcome = (_to_held if wait.kind is Kind.APPROVAL else _to_question)(sitting, wait, reply)
        sitting.tell(flow.awake().with_reminder(outcome))


def show(sitting: Sitting, flow: Flow, opening: str, waits: Sequence[Wait]) -> None:
    """Settle the message by showing these. In a chat each comes alone, for the sake of its buttons."""
    if not (sitting.message.channel and waits):
        told = flow.awake().with_reminder("\n\n".join([opening, *map(showing.in_words, waits)]).strip()).strip()
        with sitting.writing(settles=True) as session:
            answerable = [wait for wait in waits if not wait.command]
            showing.post(
                session, sitting.room, Reply(bot=SYSTEM, text=told or "No question waits for you."), answerable
            )
        return
    replies = [(showing.for_a_chat(sitting.home, wait), [wait]) for wait in waits[:MAX_LISTED]]
    more = f"{len(waits)} questions wait. These are the first {MAX_LISTED}." * (len(waits) > MAX_LISTED)
    with sitting.writing(settles=True) as session:
        if opening or more:
            outbox.post(session, sitting.room, Reply(bot=SYSTEM, text=f"{opening} {more}".strip()))
        for reply, shown in replies:
            showing.post(session, sitting.room, reply, shown)


def _came_too_soon(sitting: Sitting, wait: Wait) -> bool:
    """A job asks each of its questions under the same name, so an answer may have been meant for something earlier."""
    message = sitting.message
    if wait.kind is not Kind.DECISION or not message.channel or message.pressed:
        return False
    with sitting.home.store.read() as session:
        # Outside a chat the question may have been read elsewhere, as in `bob jobs show`.
        family = rooms.family(session, sitting.origin) if session.get(Chat, sitting.origin) else []
        copies = outbox.deliveries(session, family, wait.offer)
    unheard = bool(copies) and not any(at is not None and at <= message.as_of for at in copies)
    return unheard or wait.asked > message.as_of


def _has_seen_enough(sitting: Sitting, wait: Wait) -> bool:
    if wait.kind is not Kind.APPROVAL and waiting.exhibit(sitting.home, wait) is None:
        return True
    with sitting.home.store.read() as session:
        seen = showing.seen(session, sitting.message, wait)
    return any(row.files and not row.files_withheld and row.reply.offer == wait.offer for row in seen)


def _to_question(sitting: Sitting, wait: Wait, reply: str) -> str:
    # Stored with the message, so that a kill can neither lose the answer nor have the words mean something else.
    with sitting.writing(settles=True) as session:
        if first := not (question := questions.find(session, wait.id)).is_pending:
            questions.settle(session, question, reply, why=reasons.in_room(sitting.room), room=sitting.room)
    if first and question.workshop == questions.CREW:
        return answering.passed_on(question).replace("`bob serve`", "Bob")
    return answering.finish(sitting.home, wait.id) or f"{wait.id} has been settled elsewhere."


def _to_held(sitting: Sitting, wait: Wait, reply: str) -> str:
    release = getattr(registry.named(sitting.home, wait.workshop), "release", None) if wait.workshop else None
    if release is None:
        return f"That can be settled only at the terminal. {wait.how}"
    released: waiting.Released = release(wait, approved=reply == questions.APPROVE, why=reasons.in_room(sitting.room))
    if released.job:
        with sitting.writing() as session:
            notices.follow(session, records.find(session, released.job), sitting.origin)
    return released.told


def _to_job(sitting: Sitting, wait: Wait, option: str) -> None:
    served = bool(sitting.message.channel)
    follows = served and sitting.is_in_private
    with sitting.writing(settles=True) as session:
        job, decision = records.find(session, wait.id), decisions.open_for(session, wait.id)
        if decision is None or decision.key != wait.key:
            raise BadInput(f"Job {job.id} has been answered meanwhile. `bob jobs show {job.id}` shows how it stands.")
        decision.settle(option, reasons.in_room(sitting.room), room=sitting.room)
        job.paused, in_worker = False, job.detached and not (served or hosts.is_hosted(session, job.resource))
        then = f" A worker is taking it: see `bob jobs show {job.id}`." * in_worker
        if follows and notices.follow(session, job, sitting.origin):
            then = " I will tell you here how it ends."
        outbox.post(session, sitting.room, Reply(bot=SYSTEM, text=f'Job {job.id} has your answer, "{option}".{then}'))
        if not in_worker:
            sitting.carry(session, job.id)
    if in_worker:
        workers.ensure_one(sitting.home, job.id)
