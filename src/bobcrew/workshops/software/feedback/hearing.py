"""Stores what the user says, before anything reads it."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from bobcrew.runtime import questions
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.unicode import storable
from bobcrew.workshops.software import backlog, projects, repository
from bobcrew.workshops.software.feedback import records, system, wording
from bobcrew.workshops.software.feedback.records import APPLIED, BOB, NOTED, PROJECT, UNREAD, WAITING, Feedback
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.sprint import history

MAX_CHARACTERS = 20_000


def begin(session: Session, here: Repository | None, about: str | None, project: str | None) -> Feedback:
    """Feedback with no words yet. It is stored with its first answer."""
    if here is None:
        if about == PROJECT or project:
            raise BadInput("Outside a git repository, feedback can only be about Bob. Change to the project's folder.")
        return Feedback(answers=[], given={}, about=BOB)
    number = repository.register(session, here)
    name = projects.select(session, number, project, here.root).name if project else _lately(session, number)
    given = {key: value for key, value in {"about": about, "project": project and name}.items() if value}
    return Feedback(repository=number, project=name, answers=[], given=given, about=about or PROJECT)


def hear(home: Home, row: Feedback, answer: Mapping[str, str]) -> Feedback:
    with home.store.write() as session:
        return _add(session, session.get_one(Feedback, row.id) if row.id else row, answer)


def line(session: Session, new: Feedback, text: str) -> Feedback:
    """The same line as before is the same feedback, for as long as it waits or its tasks do."""
    said = backlog.folded(checked(text))
    same = (row for row in records.said_in(session, new.repository) if backlog.folded(row.text) == said)
    earlier = next(same, None)
    if earlier and earlier.status in (UNREAD, WAITING):
        return again(session, earlier, new.given) if _contradicts(new, earlier) else earlier
    if earlier and earlier.status == APPLIED and not _contradicts(new, earlier) and _still_open(session, earlier):
        return earlier
    return _add(session, new, {"text": text})


def again(session: Session, row: Feedback, given: Mapping[str, str]) -> Feedback:
    """Have it read afresh, as about something else, or after it was discarded or came to nothing."""
    if row.status == APPLIED:
        raise BadInput(f"{row.name} has been applied. {row.outcome}")
    if row.status == WAITING:
        questions.close(session, session.get_one(questions.Question, row.question), f"{row.name} is read again.")
    row.given, row.project = row.given | dict(given), given.get("project", row.project)
    row.status, row.question, row.outcome, row.proposal = UNREAD, None, None, {}
    return row


def cut_short(session: Session, new: Feedback) -> Feedback | None:
    """The last interview here, if it never came to a proposal."""
    last = next((row for row in records.said_in(session, new.repository) if "topic" in row.answers[0]), None)
    if last is None or last.status != UNREAD:
        return None
    return again(session, last, new.given)


def checked(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"Feedback has at most {MAX_CHARACTERS:,} characters. Shorten it, or give it in parts.")
    return storable(text)


def _add(session: Session, row: Feedback, answer: Mapping[str, str]) -> Feedback:
    row.answers = [*row.answers, {**answer, "text": checked(answer["text"])}]
    row.sentiment = wording.sentiment(row.text)
    session.add(row)
    session.flush()
    return row


def _contradicts(new: Feedback, earlier: Feedback) -> bool:
    """Whether the flags now say something that the earlier reading did not go by."""
    settled = earlier.status in (APPLIED, NOTED)
    known = {"about": earlier.about if settled else earlier.given.get("about"), "project": earlier.project}
    return any(known[key] != value for key, value in new.given.items())


def _still_open(session: Session, row: Feedback) -> bool:
    unfinished = {task.id for task in backlog.unfinished(session, row.repository)} if row.repository else set()
    unfinished |= {item.id for item in system.items(session) if item.is_open}
    changes = row.proposal["changes"]
    return any(change["action"] in ("add", "note", "reopen") and change["task"] in unfinished for change in changes)


def _lately(session: Session, number: int) -> str:
    """The project of the last sprint, which feedback is most likely on, unless it gets no more sprints."""
    active = {project.name for project in projects.listed(session, number) if project.status == projects.ACTIVE}
    last = (session.get_one(history.SprintRow, job.id).project for job in history.latest(session, number, 1))
    return next((name for name in last if name in active), None) or projects.select(session, number, None).name
