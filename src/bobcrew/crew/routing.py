"""Where a message goes. The first step that takes it settles it, and says why in the work log."""

import re

from bobcrew.bots import actions, memory, needs, reminders
from bobcrew.crew import (
    access,
    answers,
    attaching,
    bearing,
    cancelling,
    caps,
    continuing,
    educating,
    execution,
    intent,
    job_orders,
    keeping,
    mentions,
    opening,
    pressing,
    projects,
    replies,
    resuming,
    rooms,
    standing,
    talk,
)
from bobcrew.crew.classifying import intents
from bobcrew.crew.flow import Flow, Kind, Phase
from bobcrew.crew.mentions import Mentions
from bobcrew.crew.replies import Meaning
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import outbox, prompts
from bobcrew.runtime.outbox import LEADER

_SEND_IT = re.compile(r"(?:(?:yes|ok|okay|please)[ ,.!]+)*send(?: it| that)?(?:,? please)?[.!]*", re.IGNORECASE)
_DO_NOT_SEND = re.compile(r"(?:no\W+)?(?:don\W?t|do not) send(?: it| that)?\W*", re.IGNORECASE)
_OF_MEMORY = re.compile(r"remind|schedul|memor|remember|forget", re.IGNORECASE)


def route(sitting: Sitting) -> None:
    with keeping.taken_in(sitting):
        _route(sitting)


def _route(sitting: Sitting) -> None:
    if sitting.message.role == reminders.SCHEDULE:
        _scheduled(sitting)
        return
    if sitting.message.pressed:
        pressing.take(sitting)
        return
    whom = mentions.read(sitting.message.text, sitting.roster)
    text = whom.rest
    if (_is_for_bob(whom) and answers.take_verdict(sitting, text)) or _settles_an_action(sitting, text):
        return
    flow = _flow_in_hand(sitting, text, whom)
    while access.is_closed_to(sitting, flow):
        if not _steps_past(sitting, flow, text):
            return
        flow = sitting.flow()
    if _is_for_bob(whom) and attaching.take(sitting, flow, text):
        return
    if (
        (_is_for_bob(whom) and (educating.switch(sitting, flow, text) or answers.take(sitting, flow, text)))
        or job_orders.take(sitting, flow, text)
        or cancelling.cancel(sitting, flow, text)
        or _answers_the_job(sitting, flow, text)
        or caps.raise_cap(sitting, flow, text)
        or (_is_for_bob(whom) and _is_a_plain_order(sitting, flow, text))
        or (flow.is_open and _continues(sitting, flow, text, whom))
    ):
        return
    if whom and not (_is_for_bob(whom) and intent.asks_for_work(text)):
        talk.answer(sitting, _mentioned(sitting, whom), sitting.message.text, mentioned=True)
        return
    if whom.unknown:
        sitting.routed("a mention of no bot.")
        crew = ", ".join(f"@{bot}" for bot in sitting.roster.bots)
        sitting.tell(f"There is no bot @{whom.unknown[0]}. Mention one of {crew}, or @all or @crew.")
        return
    if not (continuing.reopen(sitting, text) or attaching.discuss(sitting, text)):
        opening.route(sitting, text)


def _flow_in_hand(sitting: Sitting, text: str, whom: Mentions) -> Flow:
    """Take the message to the room whose flow it may answer, and return that flow."""
    follows = sitting.message.follows
    with sitting.writing() as session:
        room = rooms.in_hand(session, sitting.origin if follows else sitting.room)
        flow = rooms.catch_up(session, room)
    if room == sitting.room:
        return flow
    # One who names a room stays in it, except to answer the project that was opened from it.
    if (
        follows
        or cancelling.ends(sitting, flow, text)
        or not (
            bearing.is_beside(sitting, flow.awake(), text, whom)
            or bearing.turns_away(sitting, flow.at_rest() if flow.phase is not Phase.REVIEW else flow, text)
        )
    ):
        with sitting.writing() as session:
            sitting.go(session, room)
    return sitting.flow()


def _steps_past(sitting: Sitting, flow: Flow, text: str) -> bool:
    """A guest may turn to something else once an owner's flow has had its say. Otherwise they are answered here."""
    if (flow.resting or flow.phase is Phase.REVIEW) and bearing.turns_away(sitting, flow, text):
        projects.leave(sitting, flow)
        return True
    if not standing.progress(sitting, flow, text):
        access.refuse(sitting, access.OWNERS_WORK, "For something of your own, write to me directly.")
    return False


def _settles_an_action(sitting: Sitting, text: str) -> bool:
    """A yes approves an action only if the last thing that the person was told came from the action's room."""
    meaning, received = replies.read_reply(text), sitting.message.as_of
    approved = meaning is Meaning.APPROVE or bool(_SEND_IT.fullmatch(text))
    if not (approved or meaning in (Meaning.REJECT, Meaning.CANCEL) or _DO_NOT_SEND.fullmatch(text)):
        return False
    with sitting.home.store.read() as session:
        family = rooms.family(session, sitting.origin)
        waiting = actions.shown(session, family, before=received)
        if waiting and meaning is not Meaning.CANCEL:
            waiting = actions.shown(session, outbox.last_heard_in(session, family, before=received), before=received)
    if not waiting:
        return False
    if sitting.is_a_guests:
        access.refuse(sitting, "allow or drop a bot's action")
        return True
    sitting.routed(f"a {'yes' if approved else 'no'} to a waiting action.")
    sitting.intent = "task"
    settled = meaning is not Meaning.CANCEL or not sitting.flow().is_open
    for action in waiting:
        told = actions.settle(sitting.home, action, approved=approved).text
        sitting.tell(told, settles=settled and action == waiting[-1])
    return settled


def _answers_the_job(sitting: Sitting, flow: Flow, text: str) -> bool:
    if answers := execution.is_an_option(sitting, flow, text):
        continuing.answer(sitting, flow, text)
    return answers


def _is_a_plain_order(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Progress, resuming, reminders and memory, which code settles with no model."""
    if standing.progress(sitting, flow, text) or resuming.resume(sitting, flow, text):
        return True
    # To "how often should it go out?", "every Monday, send it to all" is an answer.
    in_flow = flow.is_open and flow.resting is not Phase.REVIEW
    if in_flow and not _OF_MEMORY.search(text):
        return False
    if access.refuses_order(sitting, text):
        return True
    told = reminders.obey(
        sitting.home, sitting.origin, text, asked=sitting.message.received, message=sitting.message.id
    )
    told = told or memory.obey(sitting.home, sitting.origin, text, in_flow=in_flow)
    if told:
        sitting.routed("an order about memory or reminders, carried out with no model.")
        sitting.intent = "task"
        sitting.tell(flow.awake().with_reminder(told))
    return bool(told)


def _continues(sitting: Sitting, flow: Flow, text: str, whom: Mentions) -> bool:
    """Whether the open flow takes the message. If not, it has been left."""
    awake = flow.awake()
    if flow.kind is Kind.UNSURE:
        return opening.settle(sitting, flow, "" if whom else text)
    beside = bearing.is_beside(sitting, awake, text, whom)
    if not (whom and beside and not flow.resting) and bearing.turns_away(sitting, flow, text):
        projects.leave(sitting, flow)
        return False
    if not beside:
        continuing.answer(sitting, awake, text)
    elif whom:
        talk.aside(sitting, awake, _mentioned(sitting, whom), sitting.message.text, mentioned=True)
    else:
        sitting.routed(f"talk beside the {awake.phase} of: {flow.name}")
        asker = awake.queue[0].bot if awake.queue else LEADER
        talk.aside(sitting, awake, [asker if asker in sitting.roster.bots else LEADER], text)
    return True


def _mentioned(sitting: Sitting, whom: Mentions) -> list[str]:
    bots = [*whom.bots, *(sitting.roster.bots if whom.everyone else ())]
    if whom.crew:
        bots += mentions.relevant(sitting.home, sitting.roster, whom.rest)
    bots = list(dict.fromkeys(bots))
    sitting.intent = intents.guess(sitting.home, whom.rest).label if not needs.is_greeting(whom.rest) else "chat"
    sitting.routed(f"a mention, so it goes to {', '.join(bots)}.")
    return bots


def _is_for_bob(whom: Mentions) -> bool:
    return not (whom.everyone or whom.crew) and set(whom.bots) <= {LEADER}


def _scheduled(sitting: Sitting) -> None:
    """Nobody is there to answer questions, so it touches no flow."""
    text = sitting.message.text
    whom = mentions.read(text, sitting.roster)
    sitting.intent = intents.guess(sitting.home, text).label
    sitting.routed("a scheduled request.")
    bots = _mentioned(sitting, whom) if whom else [LEADER]
    talk.answer(sitting, bots, text, situation=prompts.render("bobcrew.crew", "scheduled"))
