"""A sprint's tasks, checks and pull requests as they stand, read without its lease."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.notebook import noted
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.runtime.progress import Progress
from bobcrew.workshops.protocol import Board, Item, Link
from bobcrew.workshops.software import backlog
from bobcrew.workshops.software.delivery import Delivered
from bobcrew.workshops.software.delivery.records import PullRow
from bobcrew.workshops.software.gates import Verdict
from bobcrew.workshops.software.plan import Sprint, sprint_of
from bobcrew.workshops.software.sprint import ending, opening, recovery, reports


def of(home: Home, job: Job) -> Board:
    rows = recovery.progress(home, job)["tasks"]
    with home.store.read() as session:
        sprint = noted(session, job.id, opening.SETTLED, Sprint) or sprint_of(job)
        standing, found = recovery.standing_of(session, job), []
        if standing and standing.done:
            verdict = noted(session, job.id, ending.last_checks(standing), Verdict)
            found = reports.evidence(sprint, standing, verdict) if verdict or job.finished else []
        tasks = [
            Item(id=row["id"], title=row["title"], status=row["status"], note=_note(session, job, row)) for row in rows
        ]
        return Board(tasks=tasks, checks=sprint.site.config.commands, verdict=found, links=_pulls(session, job))


def _note(session: Session, job: Job, row: dict[str, str]) -> str:
    if row["status"] != recovery.STARTED:
        return "" if row["status"] == backlog.DONE else row["reason"] or ""
    if records.status(session, job) is not Status.RUNNING:
        return ""
    about = select(Progress.text).where(Progress.job == job.id, Progress.text.startswith(lead := f"{row['id']}: "))
    latest = (session.scalar(about.order_by(Progress.id.desc()).limit(1)) or "").removeprefix(lead)
    return "" if latest == row["title"] else latest


def _pulls(session: Session, job: Job) -> list[Link]:
    delivered = noted(session, job.id, ending.DELIVERED, Delivered)
    links = []
    for pull in delivered.pull_requests if delivered else ():
        state = session.scalar(select(PullRow.state).filter_by(url=pull.url).order_by(PullRow.id.desc()).limit(1))
        label = f"{pull.kind.capitalize()} pull request #{pull.number}" + (f", {state}" if state else "")
        links.append(Link(label=label, url=pull.url))
    return links
