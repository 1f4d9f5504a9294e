"""Makes the changes that the user approved, in one transaction."""

from sqlalchemy.orm import Session

from bobcrew.runtime import questions, reasons
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, editing
from bobcrew.workshops.software.feedback import boards, proposing, system
from bobcrew.workshops.software.feedback.points import Change, Link, Point
from bobcrew.workshops.software.feedback.records import APPLIED, DISCARDED, WAITING, Feedback
from bobcrew.workshops.software.learning import hints


def heed(home: Home, question: Question) -> str:
    with home.store.write() as session:
        row = session.get_one(Feedback, question.about["feedback"])
        if (row.status, row.question) != (WAITING, question.id):
            return session.get_one(Question, question.id).outcome or row.outcome or ""
        if question.answer == proposing.DISCARD:
            row.status, row.outcome = DISCARDED, f"Nothing is changed. Your words stay as {row.name}."
            outcome = row.outcome
        else:
            outcome = _apply(home, session, row, question)
        questions.close(session, question, outcome)
    return outcome


def _apply(home: Home, session: Session, row: Feedback, question: Question) -> str:
    points, answer = [Point.model_validate(point) for point in question.about["points"]], str(question.answer)
    proposal, root = proposing.choices(session, row, points).get(answer), boards.root_of(session, row)
    if proposal is None or proposal.changes != [Change.model_validate(old) for old in question.about["shown"][answer]]:
        stale = "The backlog has changed since you were shown this, so nothing was applied."
        reasons.record(session, reasons.Kind.VETOED, f"Apply {row.name}", stale, place=root)
        questions.close(session, question, stale)
        proposing.offer(home, session, row, points)
        again = f"`bob answer q{row.question}` shows the change as it would be now."
        return f"{stale} {again if row.status == WAITING else row.outcome}"
    added: dict[str, str] = {}
    told = []
    for place, change in enumerate(proposal.changes):
        task, outcome = _make(session, row, change, added)
        proposal.changes[place] = change.model_copy(update={"task": task})
        if task and (change.action, change.backlog) == ("add", "project"):
            added[change.title] = task
            proposal.links.append(Link(task=task, words=change.words))
        told.append(outcome)
    _put_first(session, row, [change for change in proposal.changes if change.first])
    if any(change.backlog == "system" for change in proposal.changes):
        waits = "A task on Bob runs once Bob's own repository is registered, by `bob init` there."
        told.append(f"{waits * (system.own_repository(session) is None)} {system.MAY_BE_PUSHED}".strip())
    proposing.describe(row, points, answer, proposal)
    row.status, row.outcome = APPLIED, "\n".join(told)
    reasons.record(session, reasons.Kind.ACTED, f"{row.name}: {' '.join(told)}", "You approved it.", place=root)
    return row.outcome


def _make(session: Session, row: Feedback, change: Change, added: dict[str, str]) -> tuple[str | None, str]:
    """The task's id, and a sentence on it."""
    if change.action == "hint":
        hints.store(session, hints.read(change.title), *proposing.scope(row), why=f"You said so in {row.name}.")
        return None, f"I will follow the hint: {change.becomes}."
    if change.backlog == "system" or row.repository is None:
        name, outcome = system.file(session, change.title, change.details, f"feedback {row.name}")
        return name, f"Added a note to {name}: {change.title}" if change.action == "note" else outcome
    number = row.repository
    if change.task is None:
        task = backlog.add(
            session,
            number,
            change.title,
            details=change.details,
            after=[added.get(name, name) for name in change.after],
            milestone=change.milestone,
            project=change.project,
        )
        return task.id, f"Added {task.id}: {task.title}"
    task = backlog.find(session, number, change.task)
    if change.action == "remove":
        backlog.remove(session, number, task.id)
        return task.id, f"Removed {task.id}: {task.title}. `bob backlog edit {task.id} --reopen` brings it back."
    if change.action in ("up", "down"):
        editing.move(backlog.kept(session, number, task.project), [task], [], behind=change.action == "down")
        return task.id, f"Moved {task.id} {change.action}: {task.title}"
    reopening = change.action == "reopen"
    details = f"{task.details}\n\n{change.details}".strip()
    editing.edit(session, number, task, editing.Change(details=details, status=backlog.OPEN if reopening else None))
    return task.id, f"{'Reopened' if reopening else 'Added a note to'} {task.id}: {task.title}"


def _put_first(session: Session, row: Feedback, changes: list[Change]) -> None:
    for change in reversed(changes):
        if row.repository is not None and change.task:
            task = backlog.find(session, row.repository, change.task)
            editing.move(backlog.kept(session, row.repository, task.project), [task], [], behind=False)
