"""A message that may belong to a flow: one that is open, one that rests, or a project delivered earlier."""

from bobcrew.crew import (
    attaching,
    execution,
    exploring,
    finding,
    hearing,
    intent,
    moving,
    projects,
    replies,
    rooms,
    vouching,
)
from bobcrew.crew import flow as flows
from bobcrew.crew.classifying import verdicts
from bobcrew.crew.flow import Flow, Kind, Move, Phase
from bobcrew.crew.replies import Meaning
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import outbox
from bobcrew.workshops.protocol import Fit


def answer(sitting: Sitting, flow: Flow, text: str) -> None:
    """Take the message as the answer that the flow waits for."""
    sitting.routed(f"a reply to the {flow.phase} of: {flow.name}")
    if flow.phase is Phase.EXECUTION:
        if not attaching.is_too_late(sitting, flow, text):
            execution.take(sitting, flow, text)
        return
    message = sitting.message
    if flow.plan:
        flow = flow.but(request=flow.request.model_copy(update={"folder": sitting.request(text).folder}))
    # If this may have been meant as a new request, --yes must not approve the older one that it joins.
    joins = not flow.built and text != flow.request.text and intent.stands_alone(text)
    compared = flow.kind is Kind.EXPLORE and flow.phase is Phase.REVIEW
    if compared and (build := exploring.as_build(flow, text)):
        moving.press_on(sitting, projects.begin(sitting, Move(build), ending=flow))
        return
    message.yes = message.yes and not joins
    if attaching.answer(sitting, flow, text):
        return
    flow, meaning = flow.but(hurried=flow.hurried or message.yes), _meaning(sitting, flow, text)
    if compared:
        move = exploring.hear(flow, text, meaning)
    elif flow.phase is Phase.APPROVAL and meaning is Meaning.APPROVE and _last_heard_elsewhere(sitting):
        move = flows.say(flow, f"Is that a yes to the brief for {flow.name.rstrip('.')}? {flow.awaited}")
    elif flow.phase is Phase.APPROVAL and meaning is Meaning.APPROVE and vouching.asks_again(sitting, flow):
        return
    else:
        move = hearing.hear(flow, text, seen_plan=message.seen_plan, meaning=meaning)
    moving.press_on(sitting, sitting.store(move))


def reopen(sitting: Sitting, text: str) -> bool:
    """If the message asks for a change to something that was delivered, go to that project and make it."""
    undoes, changes = intent.takes_back(text), finding.asks_for_change(text)
    if not (undoes or changes or "option" in text.casefold()):
        return False
    known = [one for one in projects.known(sitting) if one.flow.lasts and one.flow.phase is not Phase.EXECUTION]
    if known and known[0].flow.options and exploring.picked(known[0].flow, text):
        return _reopen(sitting, known[0], text)
    delivered = [one for one in known if one.flow.request.delivered or (undoes and one.flow.job)]
    if not delivered or not (undoes or changes):
        return False
    if (place := finding.named(text, [one.flow for one in delivered])) is not None:
        return _reopen(sitting, delivered[place], text)
    # "It" is the last thing built only if nothing else has been asked for since.
    latest = projects.known(sitting)[0] == delivered[0]
    if undoes or (latest and intent.reopens(text)):
        return _reopen(sitting, delivered[0], text)
    if latest and finding.is_bare_change(text) and max(sitting.fits(text).values(), default=Fit.NONE) < Fit.LIKELY:
        # Which project is meant is a guess, so the user must see the brief.
        sitting.message.yes = False
        return _reopen(sitting, delivered[0], text)
    return False


def _reopen(sitting: Sitting, kept: projects.Kept, text: str) -> bool:
    if not projects.is_free(sitting, kept):
        return False
    flow = projects.take_up(sitting, kept)
    sitting.tell(f"Back to: {flow.name}", settles=False)
    answer(sitting, flow if flow.is_open else flow.but(phase=Phase.REVIEW), text)
    return True


def _last_heard_elsewhere(sitting: Sitting) -> bool:
    """If so, an "ok" may be for a reminder, a chat or another project's result."""
    with sitting.home.store.read() as session:
        family = rooms.family(session, sitting.origin)
        heard_in = outbox.last_heard_in(session, family, before=sitting.message.as_of)
    return not sitting.is_confined and any(room != sitting.room for room in heard_in)


def _meaning(sitting: Sitting, flow: Flow, text: str) -> Meaning:
    if flow.phase in (Phase.APPROVAL, Phase.REVIEW):
        return verdicts.read(sitting.home, text, request=flow.request.text).meaning
    return replies.read_reply(text)
