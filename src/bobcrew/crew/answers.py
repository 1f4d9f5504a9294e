"""Questions that belong to no flow of this room, listed and answered in it. No model is needed."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.crew import execution, pointing, projects, rooms
from bobcrew.crew.flow import Flow, Kind, Phase
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import decisions, outbox, questions, reasons
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import hosts, records, workers
from bobcrew.runtime.outbox import SYSTEM, OutboxRow, Reply
from bobcrew.runtime.store.tables import Key, Table
from bobcrew.workshops import answering, waiting
from bobcrew.workshops.waiting import Wait


class Showing(Table):
    """A reply that showed a question."""

    __tablename__ = "showings"

    reply: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    question: Mapped[Key]


def take(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Whether the message asks what waits, or answers something that does."""
    if not sitting.is_at_the_terminal:
        return False
    for told in answering.finish_all(sitting.home):
        sitting.tell(told, settles=False)
    if pointing.asks_what_waits(text):
        _list(sitting, flow)
        return True
    waits = waiting.answerable(sitting.home)
    if said := pointing.addressed(text):
        return _by_name(sitting, flow, waits, said)
    offering = pointing.offering(waits, text)
    return bool(offering) and _by_option(sitting, flow, text, offering)


def follow_up(home: Home, job: records.Job, room: str) -> None:
    """Tell a room how a job stands that was answered in it, and that reports to no room or to another."""
    with home.store.write() as session:
        if job.result:
            outbox.post(session, room, Reply(bot=SYSTEM, text=job.result.report, files=job.result.files))
        elif decision := decisions.open_for(session, job.id):
            wait = waiting.of_decision(job, decision)
            _show(session, room, _in_words(wait), [wait])
        else:
            state = records.status(session, job)
            told = f"Job {job.id} is {state}. {records.next_step(job, state)}"
            outbox.post(session, room, Reply(bot=SYSTEM, text=told))


def _list(sitting: Sitting, flow: Flow) -> None:
    waiting.withdraw_overtaken(sitting.home)
    waits = waiting.nearest_first(waiting.everything(sitting.home), sitting.place)
    sitting.routed("a question about what waits, answered from the records.")
    told = flow.awake().with_reminder("\n\n".join(map(_in_words, waits))).strip()
    with sitting.writing(settles=True) as session:
        _show(session, sitting.room, told or "No question waits for you.", waits)


def _by_name(sitting: Sitting, flow: Flow, waits: Sequence[Wait], said: pointing.Addressed) -> bool:
    wait = next((wait for wait in waits if wait.id == said.id), None)
    if wait is None:
        if said.certain:
            raise BadInput(f"Nothing waits as '{said.id}'. Ask \"what's waiting?\", or see `bob why {said.id}`.")
        return False
    option = pointing.option_named(wait, said.reply)
    if not (option or said.certain or (said.likely and not flow.queue and _is_near(sitting, wait))):
        return False
    if not (option or wait.open_ended):
        option = next((named for _, named in pointing.offering([wait], said.reply)), None)
    if option or wait.open_ended:
        _give(sitting, flow, wait, option or said.reply)
    else:
        _ask_again(sitting, flow, "That is not one of the answers.", [wait])
    return True


def _by_option(sitting: Sitting, flow: Flow, text: str, offering: Sequence[tuple[Wait, str]]) -> bool:
    """An option alone counts only where it can be meant for nothing else."""
    awake = flow.awake()
    awaits_words = awake.phase not in (Phase.IDLE, Phase.EXECUTION, Phase.REVIEW) or awake.queue
    if awaits_words or (flow.is_open and awake.kind is Kind.EXPLORE) or execution.is_an_option(sitting, flow, text):
        return False
    meant = [(wait, option) for wait, option in offering if _may_be_meant(sitting, flow, wait, option)]
    if len(meant) == 1:
        _give(sitting, flow, *meant[0])
    elif meant:
        _ask_again(sitting, flow, "Several questions have that answer. Name one.", [wait for wait, _ in meant])
    return bool(meant)


def _may_be_meant(sitting: Sitting, flow: Flow, wait: Wait, option: str) -> bool:
    if pointing.is_a_verdict(option):
        return not flow.is_open and _was_shown(sitting, wait, last=True)
    if pointing.steers_work(option):
        unfinished = (one.flow for one in projects.known(sitting) if one.flow.is_open)
        rivals = [one for one in (flow, *unfinished) if one.awake().phase not in (Phase.IDLE, Phase.REVIEW)]
        if rivals or flow.is_open:
            return flow.phase is not Phase.EXECUTION and _was_shown(sitting, wait, last=True)
    return _is_near(sitting, wait)


def _is_near(sitting: Sitting, wait: Wait) -> bool:
    return (sitting.place is not None and wait.place == str(sitting.place)) or _was_shown(sitting, wait)


def _was_shown(sitting: Sitting, wait: Wait, *, last: bool = False) -> bool:
    """With `last`, in the last thing that the person was told before they spoke."""
    with sitting.home.store.read() as session:
        family = rooms.family(session, sitting.origin)
        heard = select(OutboxRow.id).where(OutboxRow.room.in_(family), OutboxRow.delivered <= sitting.message.as_of)
        heard = heard.order_by(OutboxRow.id.desc()).limit(1) if last else heard
        showings = select(Showing.reply).where(Showing.question == _name(wait), Showing.reply.in_(heard))
        return session.scalar(showings.limit(1)) is not None


def _give(sitting: Sitting, flow: Flow, wait: Wait, reply: str) -> None:
    sitting.routed(f"an answer to {wait.id}.")
    sitting.intent = "task"
    if wait.kind is waiting.Kind.DECISION:
        _give_to_job(sitting, wait, reply)
        return
    # Stored with the message, so that a kill can neither lose the answer nor have the words mean something else.
    with sitting.writing(settles=True) as session:
        if not (question := questions.find(session, wait.id)).is_pending:
            questions.settle(session, question, reply, why=reasons.in_room(sitting.room), room=sitting.room)
    outcome = answering.finish(sitting.home, wait.id) or f"{wait.id} has been settled elsewhere."
    sitting.tell(flow.awake().with_reminder(outcome))


def _give_to_job(sitting: Sitting, wait: Wait, option: str) -> None:
    with sitting.writing(settles=True) as session:
        job, decision = records.find(session, wait.id), decisions.open_for(session, wait.id)
        if decision is None or decision.key != wait.key:
            raise BadInput(f"Job {job.id} has been answered meanwhile. `bob jobs show {job.id}` shows how it stands.")
        decision.settle(option, reasons.in_room(sitting.room), room=sitting.room)
        job.paused, in_worker = False, job.detached and not hosts.is_hosted(session, job.resource)
        then = f" A worker is taking it: see `bob jobs show {job.id}`." * in_worker
        outbox.post(session, sitting.room, Reply(bot=SYSTEM, text=f'Job {job.id} has your answer, "{option}".{then}'))
        if not in_worker:
            sitting.carry(session, job.id)
    if in_worker:
        workers.ensure_one(sitting.home)


def _ask_again(sitting: Sitting, flow: Flow, fault: str, waits: Sequence[Wait]) -> None:
    sitting.routed("an answer that settles no question.")
    told = flow.awake().with_reminder("\n\n".join([fault, *map(_in_words, waits)]))
    with sitting.writing(settles=True) as session:
        _show(session, sitting.room, told, waits)


def _show(session: Session, room: str, text: str, waits: Sequence[Wait]) -> None:
    row = outbox.post(session, room, Reply(bot=SYSTEM, text=text))
    session.flush()
    session.add_all(Showing(reply=row.id, question=_name(wait)) for wait in waits if not wait.command)


def _in_words(wait: Wait) -> str:
    ways = [*(f"{wait.id} {option.name}" for option in wait.options), *[f"{wait.id}: YOUR WORDS"] * wait.open_ended]
    how = wait.how if wait.command else "Say " + " or ".join(f'"{way}"' for way in ways) + "."
    return f"{wait.shown}\n{how}"


def _name(wait: Wait) -> str:
    return f"{wait.id} {wait.key}"
