"""The backlogs that a piece of feedback bears on, as plain values."""

from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.workshops.software import backlog, editing, projects
from bobcrew.workshops.software.feedback import system
from bobcrew.workshops.software.feedback.points import Board, Card
from bobcrew.workshops.software.feedback.records import Feedback
from bobcrew.workshops.software.repository import Registration, Repository


def root_of(session: Session, row: Feedback) -> Path | None:
    return None if row.repository is None else Path(session.get_one(Registration, row.repository).root)


def of(session: Session, row: Feedback) -> Board:
    open_items = (item for item in system.items(session) if item.is_open)
    on_bob = {it.id: Card(id=it.id, title=it.title, status=it.status, details=it.details) for it in open_items}
    if row.repository is None or (root := root_of(session, row)) is None:
        return Board(system=on_bob)
    held = editing.held(session, Repository(root), row.repository)
    active = (project for project in projects.listed(session, row.repository) if project.status == projects.ACTIVE)
    return Board(
        cards={task.id: _card(task, held=task.id in held) for task in backlog.kept(session, row.repository)},
        project=row.project or projects.DEFAULT,
        open_projects=frozenset(() if row.given.get("project") else (project.name for project in active)),
        name="" if system.is_own(root) else root.name,
        system=on_bob,
    )


def _card(task: backlog.Task, *, held: bool) -> Card:
    landed = task.status == backlog.DONE and task.commit
    return Card(
        id=task.id,
        title=task.title,
        status=task.status,
        details=task.details,
        project=task.project,
        milestone=task.milestone,
        after=tuple(task.after),
        landed=f"commit {task.commit} of the branch {task.branch}" if landed else "",
        held=held,
    )
