"""The system backlog: tasks on Bob itself. They wait in Bob's home until its own repository is registered."""

import re
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import files, reasons
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import is_here
from bobcrew.runtime.store.tables import Now, Serial, Table
from bobcrew.workshops.software import backlog, repository
from bobcrew.workshops.software.repository import Registration

PACKAGE = "bobcrew"
MILESTONE = "Feedback on Bob"
MAY_BE_PUSHED = "A sprint in Bob's own repository may push these words in a pull request."


class SystemTask(Table):
    __tablename__ = "system_tasks"

    id: Mapped[Serial]
    title: Mapped[str]
    details: Mapped[str]
    source: Mapped[str]
    """Where it came from, such as "feedback f3". That stays in Bob's home."""
    repository: Mapped[int | None] = mapped_column(ForeignKey("repositories.id"))
    task: Mapped[str | None]
    """Its id in the backlog of that repository, which from then on has its text and status."""
    removed: Mapped[bool] = mapped_column(default=False)
    created: Mapped[Now]

    @property
    def name(self) -> str:
        return f"s{self.id}"


@dataclass(frozen=True, kw_only=True)
class Item:
    """A system task as it stands now."""

    id: str
    title: str
    details: str
    status: str
    reason: str | None = None
    source: str
    repository: str | None = None
    task: str | None = None

    @property
    def is_open(self) -> bool:
        return self.status not in (backlog.DONE, backlog.REMOVED)


def add(session: Session, title: str, details: str = "", source: str = "") -> str:
    """Says what came of it. An unfinished task with this title gains the details, and none is added."""
    return file(session, title, details, source)[1]


def file(session: Session, title: str, details: str, source: str) -> tuple[str, str]:
    """The same, after the task's id."""
    title = backlog.tidy_title(title)
    for row in _rows(session):
        if (item := _item(session, row)).is_open and backlog.folded(item.title) == backlog.folded(title):
            if details not in item.details:
                holder = _task(session, row) or row
                holder.details = f"{holder.details}\n\n{details}".strip()
            return row.name, f"{row.name} is in the system backlog already: {item.title}"
    session.add(row := SystemTask(title=title, details=details, source=source))
    session.flush()
    hand_over(session)
    where = f"It is {row.task} in {_item(session, row).repository}." if row.task else ""
    return row.name, f"Added {row.name} to the system backlog: {title}\n{where}".strip()


def items(session: Session) -> list[Item]:
    """Oldest first, without those that were removed."""
    return [item for row in _rows(session) if (item := _item(session, row)).status != backlog.REMOVED]


def remove(session: Session, name: str) -> Item:
    row = next((row for row in _rows(session) if row.name == name.strip().lower()), None)
    if row is None:
        raise BadInput(f"There is no task '{name}' in the system backlog. `bob feedback --system` shows the ids.")
    if row.task and not _is_stranded(session, row):
        where = _item(session, row).repository
        raise BadInput(f"{row.name} is {row.task} in {where}. Run `bob backlog remove {row.task}` there.")
    row.removed = True
    return _item(session, row)


def hand_over(session: Session, root: Path | None = None) -> list[backlog.Task]:
    """Put the tasks that wait in the backlog of Bob's own repository, if one is registered: at `root`, if given."""
    waiting = [row for row in _rows(session) if row.task is None or _is_stranded(session, row)]
    own = own_repository(session, root) if waiting else None
    if own is None:
        return []
    handed = []
    for row in waiting:
        item, source = _item(session, row), f"system backlog {row.name}"
        task = next((task for task in backlog.tasks(session, own.id) if task.source == source), None)
        task = task or backlog.add(session, own.id, item.title, details=item.details, milestone=MILESTONE)
        task.source, row.repository, row.task = source, own.id, task.id
        what = f"Added {row.name} of the system backlog as {task.id}: {task.title}"
        reasons.record(session, reasons.Kind.ACTED, what, "This is Bob's own repository.", place=own.root)
        handed.append(task)
    return handed


def own_repository(session: Session, root: Path | None = None) -> Registration | None:
    """Of several clones, the one that was registered first."""
    known = repository.own(session)
    return next(
        (row for row in known if root in (None, Path(row.root)) and _exists(row) and is_own(Path(row.root))), None
    )


def is_own(root: Path) -> bool:
    try:
        text = files.read_settings(root / "pyproject.toml")
        project = files.parse_toml(text, root).get("project") if re.search(PACKAGE, text, re.IGNORECASE) else None
    except BadInput:
        return False
    return isinstance(project, dict) and str(project.get("name")).lower() == PACKAGE


def _rows(session: Session) -> list[SystemTask]:
    return [row for row in session.scalars(select(SystemTask).order_by(SystemTask.id)) if not row.removed]


def _task(session: Session, row: SystemTask) -> backlog.Task | None:
    return session.get(backlog.Task, (row.repository, row.task)) if row.task else None


def _item(session: Session, row: SystemTask) -> Item:
    if (task := _task(session, row)) is None:
        return Item(id=row.name, title=row.title, details=row.details, status=backlog.OPEN, source=row.source)
    return Item(
        id=row.name,
        title=task.title,
        details=task.details,
        status=task.status,
        reason=task.reason,
        source=row.source,
        repository=session.get_one(Registration, row.repository).root,
        task=task.id,
    )


def _is_stranded(session: Session, row: SystemTask) -> bool:
    """Whether it is unfinished in a clone that has been deleted."""
    clone = session.get_one(Registration, row.repository)
    return _item(session, row).is_open and is_here(session, clone.home) and not _exists(clone)


def _exists(registration: Registration) -> bool:
    return Path(registration.git_dir).exists()
