"""Questions that wait outside any flow of this room, listed and answered in it. No model is needed."""

from collections.abc import Sequence

from bobcrew.bots import actions
from bobcrew.crew import access, execution, petitions, pointing, projects, rooms, settling, showing
from bobcrew.crew.flow import Flow, Kind, Phase
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import decisions, outbox
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.outbox import SYSTEM, Reply
from bobcrew.workshops import answering, waiting
from bobcrew.workshops.waiting import Wait

SEVERAL = "More than one thing has come since you last wrote, so I have not taken that as an answer. The latest:"


def take(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Whether the message asks what waits, or answers something that does."""
    served = bool(sitting.message.channel)
    if served and not (pointing.asks_what_waits(text) or pointing.addressed(text) or waiting.may_be_any(sitting.home)):
        return False
    if not sitting.is_in_private:
        return (served or sitting.is_at_the_terminal) and _in_public(sitting, flow, text)
    for told in answering.finish_all(sitting.home):
        sitting.tell(told, settles=False)
    if pointing.asks_what_waits(text):
        waiting.withdraw_overtaken(sitting.home)
        sitting.routed("a question about what waits, answered from the records.")
        settling.show(sitting, flow, "", waiting.nearest_first(waiting.everything(sitting.home), sitting.place))
        return True
    if said := pointing.addressed(text):
        return _by_name(sitting, flow, (waiting.everything if served else waiting.answerable)(sitting.home), said)
    offering = pointing.offering(waiting.answerable(sitting.home), text)
    return bool(offering) and _by_option(sitting, flow, text, offering)


def take_verdict(sitting: Sitting, text: str) -> bool:
    """A bare yes or no, right after a question that came to a chat unasked. It must be meant for nothing else."""
    if not (sitting.message.channel and pointing.is_a_verdict(text) and sitting.is_in_private):
        return False
    with sitting.home.store.read() as session:
        if not (last := showing.last(session, sitting.message)):
            return False
        several = len(showing.since_they_spoke(session, sitting.message)) > 1
        flow = rooms.current(session, rooms.in_hand(session, sitting.room)).flow
        acting = actions.shown(session, rooms.family(session, sitting.origin), before=sitting.message.as_of)
    wait = next((one for one in waiting.everything(sitting.home) if showing.name(one) in last), None)
    if wait is None:
        sitting.tell(flow.awake().with_reminder("The last question that I showed you no longer waits."))
    elif several:
        _ask_again(sitting, flow, SEVERAL, [wait])
    elif acting or flow.phase in (Phase.DISCOVERY, Phase.APPROVAL):
        how = f'For {wait.id}, say "{wait.id} {(wait.choices or ["YOUR WORDS"])[0]}" or the like, or press its button.'
        sitting.tell(flow.with_reminder(f"That could answer two things, so I took it for neither. {how}"))
    elif option := pointing.verdict_among(wait, text):
        settling.give(sitting, flow, wait, option)
    else:
        _ask_again(sitting, flow, "That is not one of the answers.", [wait])
    return True


def follow_up(home: Home, job: records.Job, room: str) -> None:
    """Tell a room how a job stands that was answered in it, and that reports to no room or to another."""
    with home.store.write() as session:
        if job.result:
            outbox.post(session, room, Reply(bot=SYSTEM, text=job.result.report, files=job.result.files))
        elif decision := decisions.open_for(session, job.id):
            wait = waiting.of_decision(job, decision)
            showing.post(session, room, Reply(bot=SYSTEM, text=showing.in_words(wait)), [wait])
        else:
            state = records.status(session, job)
            told = f"Job {job.id} is {state}. {records.next_step(job, state)}"
            outbox.post(session, room, Reply(bot=SYSTEM, text=told))


def _in_public(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Where a guest speaks or reads, nothing is listed or answered."""
    said, asks = pointing.addressed(text), pointing.asks_what_waits(text)
    if not (asks or (said and (said.certain or pointing.is_a_verdict(said.reply)))):
        return False
    if not sitting.is_a_guests:
        sitting.tell(settling.NOT_HERE)
    elif asks:
        with sitting.home.store.read() as session:
            asked = flow.plan and petitions.is_open(session, sitting.origin, flow.plan)
        others = "Only an owner can list what waits elsewhere."
        sitting.tell(f"{flow.name}\n{petitions.WAITS}" if asked else flow.awake().with_reminder(others))
    else:
        access.refuse(sitting, "answer that")
    return True


def _by_name(sitting: Sitting, flow: Flow, waits: Sequence[Wait], said: pointing.Addressed) -> bool:
    named = [wait for wait in waits if wait.id == said.id]
    # Each repository numbers its own tasks.
    if len(named) > 1 and len(last := [wait for wait in named if _was_shown(sitting, wait, last=True)]) == 1:
        named = last
    if len(named) > 1:
        _ask_again(sitting, flow, "Several changes have that name. Words answer the one shown last.", named)
        return True
    if not named:
        if said.certain or (sitting.message.channel and pointing.is_a_verdict(said.reply)):
            raise BadInput(f"Nothing waits as '{said.id}'. Ask \"what's waiting?\", or see `bob why {said.id}`.")
        return False
    wait = named[0]
    option = pointing.option_named(wait, said.reply)
    if not (option or wait.open_ended) and sitting.message.channel:
        option = pointing.verdict_among(wait, said.reply)
    if not (option or said.certain or (said.likely and not flow.queue and _is_near(sitting, wait))):
        return False
    if not (option or wait.open_ended):
        option = next((named for _, named in pointing.offering([wait], said.reply)), None)
    if option or wait.open_ended:
        settling.give(sitting, flow, wait, option or said.reply)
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
        settling.give(sitting, flow, *meant[0])
    elif meant:
        _ask_again(sitting, flow, "Several questions have that answer. Name one.", [wait for wait, _ in meant])
    return bool(meant)


def _may_be_meant(sitting: Sitting, flow: Flow, wait: Wait, option: str) -> bool:
    if pointing.is_a_verdict(option):
        return not (flow.is_open or sitting.message.channel) and _was_shown(sitting, wait, last=True)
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
        if last:
            return showing.name(wait) in showing.last(session, sitting.message)
        return bool(showing.seen(session, sitting.message, wait))


def _ask_again(sitting: Sitting, flow: Flow, fault: str, waits: Sequence[Wait]) -> None:
    sitting.routed("an answer that settles no question.")
    settling.show(sitting, flow, fault, waits)
