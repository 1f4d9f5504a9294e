"""The backlog of the repository that a command is run in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter
from sqlalchemy.orm import Session

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import open_home
from bobcrew.workshops.software import backlog, projects, repository
from bobcrew.workshops.software.backlog import Task
from bobcrew.workshops.software.repository import Repository

Into = Annotated[str, Parameter(help="The project to add to.")]


@dataclass(frozen=True)
class OpenBacklog:
    """This repository's backlog, within one transaction."""

    session: Session
    here: Repository
    number: int

    def project(self, name: str) -> projects.Project:
        return projects.select(self.session, self.number, name, self.here.root)

    def task(self, task_id: str, project: str | None, *, even_removed: bool = False) -> Task:
        task = backlog.find(self.session, self.number, task_id, even_removed=even_removed)
        if project is not None and task.project != self.project(project).name:
            raise BadInput(f"{task.id} is in the project {task.project}, not in {project}. Check the id.")
        return task

    def tasks(self, project: str | None = None) -> list[Task]:
        return backlog.kept(self.session, self.number, None if project is None else self.project(project).name)


@contextmanager
def opened() -> Iterator[OpenBacklog]:
    here = repository.here()
    with open_home().store.write() as session:
        yield OpenBacklog(session, here, repository.register(session, here))
