"""Where a message goes because of its files, or of those that were sent ahead of it."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from bobcrew.bots import needs
from bobcrew.crew import (
    enclosing,
    execution,
    hearing,
    intent,
    keeping,
    moving,
    pointing,
    projects,
    replies,
    rooms,
    talk,
)
from bobcrew.crew import flow as flows
from bobcrew.crew.classifying import verdicts
from bobcrew.crew.flow import Flow, Move, Phase
from bobcrew.crew.replies import Meaning
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import outbox
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.received.kinds import Kind, Received, listed
from bobcrew.workshops import interviews
from bobcrew.workshops.protocol import Fit, Request, to_use

ALBUM_SECONDS = 5.0
"""A chat service sends an album as several messages, at most this far apart."""
_ASKS_FOR_A_PICTURE = re.compile(r"\b(?:logo|picture|photo|image)s?\b", re.IGNORECASE)


def take(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Settle files that come with no words, and those that are a request in themselves, as a schematic is."""
    with sitting.home.store.read() as session:
        files = sitting.tray.meant(session, text, anew=not flow.is_open)
    if not files or replies.read_reply(text) is Meaning.CANCEL or (intent.inquires(text) and not sitting.message.files):
        return False
    bare = bool(sitting.message.files) and needs.is_greeting(text)
    listens = flow.phase in (Phase.DISCOVERY, Phase.SYNTHESIS, Phase.APPROVAL) and flow.kind is not flows.Kind.UNSURE
    if workshop := _claimant(sitting, files, text):
        words = "" if bare or pointing.is_a_verdict(text) else text
        if listens and flow.workshop == workshop:
            _go_on(sitting, _instead(enclosing.joined(flow, files), words))
        elif projects.can_leave(sitting, flow):
            _open(sitting, flow, workshop, files, words)
        else:
            keeping.keep(sitting, flow)
    elif not bare:
        return False
    elif _more_is_coming(sitting):
        sitting.routed("part of an album.")
        sitting.files_told = True
        sitting.settle()
    elif listens:
        _go_on(sitting, _without_words(sitting, flow, files))
    else:
        keeping.keep(sitting, flow)
    return True


def answer(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Settle an answer to `flow` that brings files, or turns some down. A brief that lacks them is not approved."""
    with sitting.home.store.read() as session:
        files = sitting.tray.meant(session, text, anew=False)
    after = enclosing.joined(flow, files, text)
    if after == flow or (flow.phase is Phase.REVIEW and _accepts(sitting, flow, text)):
        return False
    if flow.plan or flow.phase is Phase.REVIEW:
        new = after.request.new_files(flow.plan)
        _go_on(sitting, hearing.change(after, to_use(new) if new and pointing.is_a_verdict(text) else text))
    else:
        _go_on(sitting, hearing.hear(after, text, seen_plan=None))
    return True


def is_too_late(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Settle a change with files that comes while the job runs. Its agents would get the words without the files."""
    changes = replies.read_reply(text) is Meaning.CHANGE and not replies.means_again(text)
    if late := bool(sitting.message.files) and changes and not execution.is_an_option(sitting, flow, text):
        keeping.keep(sitting, flow)
    return late


def discuss(sitting: Sitting, text: str) -> bool:
    """Have the bots answer what is said about files, if it asks for no work."""
    scene = sitting.scene()
    if not scene.files or intent.asks_for_work(text):
        return False
    if sitting.message.files and keeping.only_hands_over(text):
        keeping.keep(sitting, sitting.flow())
        return True
    if not intent.inquires(text) and max(sitting.fits(text).values(), default=Fit.NONE) >= Fit.LIKELY:
        return False
    sitting.routed(f"talk about {listed(scene.files)}.")
    talk.answer(sitting, scene.present, text, situation=talk.offers(sitting))
    return True


def _claimant(sitting: Sitting, files: Sequence[Received], text: str) -> str | None:
    """The workshop that the files name, unless the words clearly ask for another."""
    alone = Request(text="", files=tuple(files))
    named = next((name for name, workshop in sitting.workshops.items() if workshop.fit(alone) >= Fit.NAMED), None)
    rivals = (fit for name, fit in sitting.fits(text).items() if name != named)
    return named if named and max(rivals, default=Fit.NONE) < Fit.CLEAR else None


def _open(sitting: Sitting, flow: Flow, workshop: str, files: Sequence[Received], words: str) -> None:
    sitting.routed(f"build, as its files are for the {workshop} workshop.")
    if flow.is_open:
        projects.leave(sitting, flow)
    request = sitting.request(words or f"Build {files[-1].name}").model_copy(update={"files": tuple(files)})
    opened = Flow(phase=Phase.DISCOVERY, kind=flows.Kind.UNDECIDED, request=request, workshop=workshop)
    moving.press_on(sitting, projects.begin(sitting, Move(opened.but(title=f"Build {files[-1].name}"))))


def _instead(after: Flow, words: str) -> Move:
    """The files take the place of whatever the workshop was asking about."""
    if after.plan:
        return hearing.change(after, words or to_use(after.request.new_files(after.plan)))
    return Move((after.answered(hearing.ADDED, words) if words else after).but(queue=()))


def _without_words(sitting: Sitting, flow: Flow, files: Sequence[Received]) -> Move:
    after = enclosing.joined(flow, files)
    if flow.plan:
        return hearing.change(after, to_use(after.request.new_files(flow.plan)))
    if not flow.queue:
        return Move(after)
    question = flow.queue[0]
    suits = any(file.kind is Kind.TEXT for file in files) or _ASKS_FOR_A_PICTURE.search(question.text)
    if suits and question.key == interviews.DETAIL and not question.options and _may_be_an_answer(sitting):
        return flows.ask_next(after.answered(question, to_use(files)), f"I have {listed(files)}.")
    return flows.ask_next(after, f"I have {listed(files)}.")


def _go_on(sitting: Sitting, move: Move) -> None:
    sitting.routed(f"files for: {move.flow.name}")
    moving.press_on(sitting, sitting.store(move))


def _accepts(sitting: Sitting, flow: Flow, text: str) -> bool:
    return (
        replies.thanks(text) or verdicts.read(sitting.home, text, request=flow.request.text).meaning is Meaning.APPROVE
    )


def _more_is_coming(sitting: Sitting) -> bool:
    with sitting.home.store.read() as session:
        later = [one for one in rooms.unhandled(session, sitting.origin) if one.id > sitting.message.id]
    return bool(later and later[0].sender == sitting.message.sender and later[0].files and not later[0].text)


def _may_be_an_answer(sitting: Sitting) -> bool:
    """Not if it was sent before the question came, nor if it is the rest of an album."""
    message = sitting.message
    with sitting.home.store.read() as session:
        own = select(Message).where(Message.room == sitting.room, Message.sender == message.sender)
        last = session.scalar(own.where(Message.id < message.id).order_by(Message.id.desc()).limit(1))
        heard = outbox.all_heard(session, sitting.room, by=message.as_of)
    return heard and not (message.channel and last and last.files and message.received - last.received < ALBUM_SECONDS)
