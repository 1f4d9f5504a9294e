"""Takes a message's files in, and says what became of those that no flow took. None goes unmentioned."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.bots import enclosures
from bobcrew.crew import enclosing, intent, replies, rooms
from bobcrew.crew.flow import Flow, Move, Phase
from bobcrew.crew.replies import Meaning
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import outbox
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.outbox import SYSTEM, OutboxRow, Reply
from bobcrew.runtime.received.kinds import Kind, Received, listed

_HANDS_OVER = re.compile(
    r"\W*(?:(?:and|also|hi|hello|hey|ok|bob)\W+)*(?:here|this is|these are|attached|see|fyi|my|our)\b[^?]{0,60}",
    re.IGNORECASE,
)
_NO_SIGHT = "I cannot see what a picture shows, but I can put it on a website or in a Word document."


@contextmanager
def taken_in(sitting: Sitting) -> Iterator[None]:
    """Around the routing of a message."""
    brought = _put(sitting)
    yield
    with sitting.home.store.read() as session:
        if not sitting.tray.waiting(session):
            return
    with sitting.writing() as session:
        for told in _account(sitting, session, brought):
            outbox.post(session, sitting.room, Reply(bot=SYSTEM, text=told))


def only_hands_over(text: str) -> bool:
    """As "here is my logo" does."""
    return bool(_HANDS_OVER.fullmatch(text)) and not intent.asks_for_work(text) and not re.search(r"[,.:] +\w", text)


def keep(sitting: Sitting, flow: Flow) -> None:
    """Say that the files are kept, and ask what they are for."""
    with sitting.home.store.read() as session:
        files = sitting.tray.waiting(session)
    sitting.routed("files that wait for a request.")
    sitting.files_told = True
    them, example = _them(files), f"build {files[-1].name}" if files[-1].kind is Kind.SCHEMATIC else ""
    if flow.phase is Phase.EXECUTION:
        example = example or f"use {files[-1].name}"
        then = f'The work under way does not use {them}. Once that has ended, say "{example}".'
    else:
        then = f"What shall I do with {them}?"
    sitting.tell(flow.awake().with_reminder(f"{_kept(files)} {then}"))


def opened_with(sitting: Sitting, session: Session, move: Move) -> Move:
    """The first move of a flow, with the files that are meant for it."""
    flow = enclosing.joined(move.flow, sitting.tray.meant(session, move.flow.request.text, anew=True))
    sitting.tray.release(session, flow)
    taken = {file.hash for file in flow.request.files}
    if not (left := [file for file in sitting.tray.waiting(session) if file.hash not in taken]):
        return Move(flow, move.replies)
    sitting.tray.set_aside(session, left)
    told = f'I am not using {listed(left)}, which you sent earlier. If I should, say "use {left[0].name}".'
    return Move(flow, (Reply(bot=SYSTEM, text=told), *move.replies))


def _put(sitting: Sitting) -> list[Received]:
    if not sitting.message.files:
        return []
    from bobcrew.runtime.received import reading

    files = [reading.opened(sitting.home.store, file, sitting.message.id) for file in sitting.message.attached]
    with sitting.writing() as session:
        if len(enclosing.merged(sitting.tray.waiting(session), files)) > enclosing.MAX_FILES:
            raise BadInput(
                f"I keep at most {enclosing.MAX_FILES} files for a request, so I have not acted on that message. Say "
                "what the others are for, or say cancel to drop them."
            )
        sitting.tray.put(session, files)
    return files


def _account(sitting: Sitting, session: Session, brought: Sequence[Received]) -> Iterator[str]:
    message, flow, tray = sitting.message, rooms.current(session, sitting.room).flow, sitting.tray
    if replies.read_reply(message.text) is Meaning.CANCEL:
        tray.remove(session, dropped := tray.waiting(session))
        yield f"I have dropped {listed(dropped)}, unused."
        return
    answers = select(OutboxRow.id).filter_by(room=sitting.room, answers=message.id)
    if flow.phase in (Phase.IDLE, Phase.REVIEW) and session.scalar(answers.limit(1)):
        shown = tray.in_view(session, flow)
        tray.set_aside(session, [file for file in shown if file.text])
        yield from (f"Of {file.name}, {cut}." for file, cut in enclosures.cuts(shown).items())
    taken = {file.hash for file in flow.request.files} if flow.is_open else set()
    waiting = [file for file in tray.waiting(session) if file.hash not in taken]
    left = waiting if sitting.jobs else [file for file in waiting if brought and file.message == message.id]
    if left and not sitting.files_told:
        yield f"{_kept(left)} Nothing uses {_them(left)} yet."


def _kept(files: Sequence[Received]) -> str:
    sight = f" {_NO_SIGHT}" * any(file.kind is Kind.PICTURE for file in files)
    return f"I have {listed(files)}, and keep {_them(files)} for a day.{sight}"


def _them(files: Sequence[Received]) -> str:
    return "it" if len(files) == 1 else "them"
