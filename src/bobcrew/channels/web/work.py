"""The jobs and the questions that wait, as the page shows them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from bobcrew.runtime import secrets, spend
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.runtime.progress import Progress
from bobcrew.workshops import registry, statuses
from bobcrew.workshops.protocol import Board
from bobcrew.workshops.waiting import Kind, Wait

MAX_UNFINISHED = 20
MAX_ENDED = 3
ENDED_SECONDS = 24 * 3600.0
"""A job of another room that ended longer ago is not shown."""


@dataclass(frozen=True, kw_only=True)
class Work:
    id: str
    title: str
    status: Status
    status_in_words: str
    room: str | None
    place: str | None
    lately: str
    cost: str
    board: Board


@dataclass(frozen=True, kw_only=True)
class Question:
    id: str
    about: str
    text: str
    place: str | None
    choices: Sequence[tuple[str, str]]
    """Each with its trade-off."""
    held: bool
    """Whether it is a change, which is settled in a room once its diff has been shown there."""
    open_ended: bool
    files: Sequence[Artifact]


def jobs(home: Home, room: str) -> list[Work]:
    """The unfinished, the last that ended in `room`, and others that ended lately."""
    ended = select(Job).where(Job.finished.is_not(None)).order_by(Job.finished.desc())
    with home.store.read() as session:
        found = [
            *records.unfinished(session)[:MAX_UNFINISHED],
            *session.scalars(ended.filter_by(room=room).limit(1)),
            *session.scalars(ended.where(Job.finished > time.time() - ENDED_SECONDS).limit(MAX_ENDED)),
        ]
    return [_work(home, job) for job in dict.fromkeys(found)]


def question(wait: Wait) -> Question:
    return Question(
        id=wait.id,
        about=wait.offer.about,
        text=secrets.redact_talk(wait.text),
        place=wait.place,
        choices=[(option.name, option.trade_off) for option in wait.options],
        held=wait.kind is Kind.APPROVAL,
        open_ended=wait.open_ended,
        files=wait.files,
    )


def _work(home: Home, job: Job) -> Work:
    with home.store.read() as session:
        status, in_words = records.status(session, job), statuses.in_words(session, home, job)
        last = session.scalar(select(Progress).filter_by(job=job.id).order_by(Progress.id.desc()).limit(1))
        ahead = records.waiting_for(session, job) if status is Status.QUEUED else ""
    spent, board = spend.totals(home.store, job=job.id), _board(home, job)
    if job.result:
        lately = job.result.report.partition("\n")[0]
    elif status is Status.RUNNING:
        # A task's own line has what is said of it.
        lately = last.text if last and not last.text.startswith(tuple(f"{one.id}: " for one in board.tasks)) else ""
    else:
        lately = records.next_step(job, status) if status in (Status.PAUSED, Status.INTERRUPTED) else ahead
    return Work(
        id=job.id,
        title=job.title,
        status=status,
        status_in_words=in_words,
        room=job.room,
        place=job.place,
        lately=secrets.redact_talk(lately),
        cost=spend.describe(spent) if spent else "",
        board=board,
    )


def _board(home: Home, job: Job) -> Board:
    """One job that its workshop cannot read must not cost the user the page."""
    try:
        board: Board = getattr(registry.named(home, job.workshop), "board", lambda job: Board())(job)
    except Exception as error:
        return Board(verdict=(f"Its tasks cannot be shown ({type(error).__name__}). See `bob jobs show {job.id}`.",))
    return board
