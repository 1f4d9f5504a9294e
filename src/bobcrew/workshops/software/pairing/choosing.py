"""From what the user names to the sprint that pairs on it."""

import re
from collections.abc import Sequence

from sqlalchemy.orm import Session

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.notebook import notes
from bobcrew.runtime.jobs.records import Job, Note
from bobcrew.workshops.software import backlog, planning
from bobcrew.workshops.software.plan import PlannedTask, Site, Sprint
from bobcrew.workshops.software.sprint import opening

TITLE_CHARACTERS = 200
"""Of longer words, the start is the title and the whole is the details."""
_ID = re.compile(r"t\d+", re.IGNORECASE)


def named(session: Session, number: int, words: str, project: str | None) -> backlog.Task | None:
    """The task with this id or title. None if the words are a new task."""
    if _ID.fullmatch(words.strip()):
        task = backlog.find(session, number, words)
        if project not in (None, task.project):
            raise BadInput(f"{task.id} is in the project {task.project}, not in {project}. Check the id.")
        if task.status == backlog.DONE:
            raise BadInput(f"{task.id} is done. To work on it again: `bob backlog edit {task.id} --reopen`.")
        return task
    unfinished = backlog.unfinished(session, number, project)
    found = [task for task in unfinished if backlog.folded(task.title) == backlog.folded(words)]
    if len(found) > 1:
        raise BadInput(f"{', '.join(task.id for task in found)} all have that title. Name one by its id.")
    return found[0] if found else None


def ready(tasks: Sequence[backlog.Task], unfinished: Sequence[backlog.Task]) -> list[backlog.Task]:
    waited_for = {task.id for task in unfinished}
    return [task for task in tasks if waited_for.isdisjoint(task.after)]


def sprint_for(home: Home, site: Site, task: backlog.Task | str, project: str | None) -> Sprint:
    """Words are a new task, which joins the backlog when the sprint starts."""
    config = site.config.model_copy(update={"parallel": 1, "collaborators": 0})
    # The agent is the user's own, whichever the task was assigned to.
    site = site.model_copy(update={"config": config, "agent_given": True, "adapts": False})
    project, intent = planning.project_of(home, site, project if isinstance(task, str) else task.project)
    if isinstance(task, str):
        title = backlog.tidy_title(task.strip().splitlines()[0][:TITLE_CHARACTERS])
        new = PlannedTask(id="1", title=title, details="" if title == " ".join(task.split()) else task.strip())
        return Sprint(site=site, goal=title, tasks=(new,), project=project, intent=intent, pairing=True)
    sprint = planning.of_tasks(home, site, task.repository, [task])
    return sprint.model_copy(update={"goal": task.title, "intent": intent, "pairing": True})


def change_tools(session: Session, job: Job, *, agent: str | None, preview: str | None) -> None:
    """Have an interrupted pairing go on with another agent or preview."""
    before = notes(session, job.id, opening.SETTLED, dict[str, object]).get(opening.SETTLED) or job.plan["body"]
    sprint = Sprint.model_validate(before)
    config = sprint.site.config if preview is None else sprint.site.config.model_copy(update={"preview": preview})
    site = sprint.site.model_copy(update={"agent": agent or sprint.site.agent, "config": config})
    value = sprint.model_copy(update={"site": site}).model_dump_json()
    session.merge(Note(job=job.id, key=opening.SETTLED, value=value))
