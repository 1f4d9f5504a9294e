"""`bob backlog`."""

from collections.abc import Sequence
from typing import Annotated

from cyclopts import App, Parameter

from bobcrew.cli import listing, output
from bobcrew.cli.backlog_import import import_tasks
from bobcrew.cli.open_backlog import Into, opened
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import open_home
from bobcrew.workshops.software import backlog, editing, projects
from bobcrew.workshops.software.backlog import Task
from bobcrew.workshops.software.feedback import records as feedback
from bobcrew.workshops.software.feedback import system as system_backlog
from bobcrew.workshops.software.pairing import past

app = App(name="backlog", help="This repository's tasks.")
app.command(import_tasks, name="import")

Within = Annotated[str | None, Parameter(help="Only in this project.")]
System = Annotated[bool, Parameter(help="In the system backlog, which holds the tasks on Bob itself.")]


@app.command
def add(
    title: str,
    /,
    *,
    after: tuple[str, ...] = (),
    details: str = "",
    milestone: str = "",
    project: Into = projects.DEFAULT,
    agent: str = "",
) -> None:
    """Add a task.

    Parameters
    ----------
    title
        What to do, in one line. It becomes the commit's subject. Put `--` before one that starts with a dash.
    after
        The id of a task that must be done first. Give it once for each.
    details
        More for the agent to know.
    milestone
        A sprint takes the tasks of one milestone. Tasks given none share one.
    agent
        The agent that is to do it, unless a sprint is given --agent. Default: the sprint's.
    """
    assigned = _known(agent) or None
    with opened() as it:
        into = it.project(project)
        task = backlog.add(
            it.session,
            it.number,
            title,
            details=details,
            after=after,
            milestone=milestone,
            project=into.name,
            agent=assigned,
        )
    output.result(f"Added {task.id}: {task.title}{listing.idle(into)}", **listing.fields(task))


@app.default
@app.command(name="list")
def list_tasks(*, project: Within = None, system: System = False) -> None:
    """List the tasks by project and milestone."""
    if system:
        from bobcrew.cli.feedback import system_backlog as list_system

        list_system()
        return
    with opened() as it:
        tasks, known = it.tasks(project), projects.listed(it.session, it.number, it.here.root)
        advice = past.recommendations(it.session, tasks)
    rows = [listing.fields(task) | listing.recommended(advice.get(task.id)) for task in tasks]
    output.result(listing.overview(tasks, known, advice), tasks=rows)


@app.command
def show(task_id: str, /, *, project: Within = None) -> None:
    """Show all that is known of a task."""
    with opened() as it:
        task, others = it.task(task_id, project), it.tasks()
        advice = past.recommendations(it.session, [task]).get(task.id)
        linked = feedback.linked(it.session, it.number, task.id)
    said = "".join(f"\n\nFeedback {link['id']}:\n{feedback.quoted(link['words'])}" for link in linked)
    fields = listing.fields(task) | listing.recommended(advice)
    output.result(listing.card(task, others, advice) + said, **fields, feedback=linked)


@app.command
def edit(
    task_id: str,
    /,
    *,
    title: str | None = None,
    details: str | None = None,
    milestone: str | None = None,
    project: str | None = None,
    agent: str | None = None,
    after: tuple[str, ...] = (),
    not_after: tuple[str, ...] = (),
    clear_after: bool = False,
    reopen: bool = False,
    done: bool = False,
) -> None:
    """Change a task.

    Parameters
    ----------
    title
        Its new title.
    details
        Its new details.
    milestone
        Move it to this milestone.
    project
        Move it to this project.
    agent
        Assign it to this agent, or with "" to the sprint's.
    after
        Add a task that must be done first. Give it once for each.
    not_after
        Stop waiting for this task.
    clear_after
        Stop waiting for any task. With --after, that replaces the list.
    reopen
        Make a done, failed, blocked or removed task one to do.
    done
        Mark it as done without a sprint.
    """
    if reopen and done:
        raise BadInput("Give --reopen or --done, not both.")
    agent = agent and _known(agent)
    with opened() as it:
        task = it.task(task_id, None, even_removed=reopen)
        change = editing.Change(
            title=title,
            details=details,
            milestone=milestone,
            project=None if project is None else it.project(project).name,
            agent=agent,
            after=after,
            not_after=not_after,
            clear_after=clear_after,
            status=backlog.OPEN if reopen else backlog.DONE if done else None,
        )
        if change == editing.Change():
            raise BadInput(f"Say what to change in {task.id}, such as --title TEXT. See `bob backlog edit --help`.")
        editing.refuse_if_held(it.session, it.here, task)
        earlier = listing.fields(task)
        editing.edit(it.session, it.number, task, change)
        others = it.tasks()
    now = listing.fields(task)
    previous = {name: value for name, value in earlier.items() if value != now[name]}
    output.result(listing.card(task, others) + listing.replaced(previous), **now, previous=previous)


@app.command
def reorder(
    *task_id: str,
    milestone: str | None = None,
    before: str | None = None,
    after: str | None = None,
    first: bool = False,
    last: bool = False,
    project: Within = None,
) -> None:
    """Move tasks, or a whole milestone. A task still waits for those that it depends on.

    Parameters
    ----------
    task_id
        The tasks to move, in the order that they are to have.
    milestone
        The milestone to move instead.
    before
        Put it ahead of this task, or with --milestone, of this milestone.
    after
        Put it behind that one.
    first
        Put it first, as when no place is given.
    last
        Put it last.
    """
    if bool(task_id) == (milestone is not None):
        raise BadInput("Say what to move: the ids of tasks, or --milestone NAME.")
    if sum((before is not None, after is not None, first, last)) > 1:
        raise BadInput("Give one place: --before, --after, --first or --last.")
    place = before if after is None else after
    with opened() as it:
        if milestone is None:
            project = project or it.task(task_id[0], None).project
            moving = [it.task(name, project) for name in task_id]
            beside = [] if place is None else [it.task(place, project)]
        else:
            project = project or _only_project(editing.milestone_named(it.tasks(), milestone))
            moving = editing.milestone_named(it.tasks(project), milestone)
            beside = [] if place is None else editing.milestone_named(it.tasks(project), place)
        editing.move(it.tasks(project), moving, beside, behind=last or after is not None)
    list_tasks(project=project)


@app.command
def remove(task_id: str, /, *, project: Within = None, system: System = False) -> None:
    """Take a task off the backlog. `edit --reopen` brings it back."""
    if system:
        with open_home().store.write() as session:
            item = system_backlog.remove(session, task_id)
        output.result(f"Removed {item.id}: {item.title}", id=item.id, title=item.title)
        return
    with opened() as it:
        editing.refuse_if_held(it.session, it.here, it.task(task_id, project))
        task = backlog.remove(it.session, it.number, task_id)
    output.result(f"Removed {task.id}: {task.title}", id=task.id, title=task.title)


def _known(agent: str) -> str:
    if agent := agent.strip():
        from bobcrew.runtime.agents.lookup import agent_named

        agent_named(agent)
    return agent


def _only_project(tasks: Sequence[Task]) -> str:
    names = list(dict.fromkeys(task.project for task in tasks))
    if len(names) > 1:
        raise BadInput(f"The projects {', '.join(names)} each have that milestone. Choose one with --project.")
    return names[0]
