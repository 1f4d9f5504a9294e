"""Every project of every repository that Bob knows, with its tasks and its spend."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime import questions, spend
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import backlog, projects
from bobcrew.workshops.software.onward import surveying
from bobcrew.workshops.software.onward.routing import route
from bobcrew.workshops.software.repository import Registration, Repository, own
from bobcrew.workshops.software.sprint import history


@dataclass(frozen=True, kw_only=True)
class Place:
    repository: str
    state: str | None = None
    next: str | None = None
    reason: str
    """For the next step, or why there is none."""


@dataclass(frozen=True, kw_only=True)
class Account:
    repository: str
    name: str
    status: str
    priority: int
    """Among its repository's projects, from 1."""
    open: int
    done: int
    sprints: int
    cost_usd: float
    unpriced_calls: int
    cost: str


def everywhere(home: Home) -> tuple[list[Place], list[Account]]:
    with home.store.read() as session:
        known = own(session)
    places = [_place(home, Path(row.root)) for row in known]
    with home.store.read() as session:
        return places, [account for row in known for account in _accounts(session, row)]


def withdraw_overtaken(home: Home) -> None:
    """A survey does that, so each repository in which a question waits gets one."""
    with home.store.read() as session:
        asked = {question.place for question in questions.waiting(session)}
        roots = asked.intersection(row.root for row in own(session))
    for root in roots:
        _place(home, Path(str(root)))


def _place(home: Home, root: Path) -> Place:
    """One repository that is gone or broken must not hide the others."""
    try:
        if not (root / ".git").exists():
            return Place(repository=str(root), reason="It is gone. If it has moved, run `bob status` there.")
        now = surveying.survey(home, Repository(root), surveying.live_jobs(home, Repository(root))).situation
    except (BobError, OSError) as error:
        return Place(repository=str(root), reason=str(error))
    return Place(repository=str(root), state=now.state, next=route(now).step, reason=route(now).reason)


def _accounts(session: Session, row: Registration) -> list[Account]:
    accounts = []
    for priority, project in enumerate(projects.listed(session, row.id), start=1):
        tasks, jobs = backlog.kept(session, row.id, project.name), history.jobs_of(row.id, project.name)
        done, spent = sum(task.status == backlog.DONE for task in tasks), spend.of_jobs(session, jobs)
        accounts.append(
            Account(
                repository=row.root,
                name=project.name,
                status=project.status,
                priority=priority,
                open=len(tasks) - done,
                done=done,
                sprints=len(session.scalars(jobs).all()),
                cost_usd=spend.dollars(spent),
                unpriced_calls=sum(total.unpriced_calls for total in spent),
                cost=spend.describe(spent),
            )
        )
    return accounts
