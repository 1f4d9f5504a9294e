"""Taking up the tasks that an ended sprint left, on top of those that it finished."""

from collections.abc import Iterable, Sequence

from bobcrew.runtime.home import Home
from bobcrew.workshops.software import backlog, bases, delivery
from bobcrew.workshops.software.feedback import records as feedback
from bobcrew.workshops.software.git import commit_of, git
from bobcrew.workshops.software.plan import PlannedTask, Site


def left_behind(home: Home, number: int, tasks: Sequence[backlog.Task]) -> list[str]:
    """The branches with work that `tasks` need and were already tried with, which they need not wait for."""
    needed = {earlier for task in tasks if task.status != backlog.OPEN for earlier in task.after}
    return branches_of(home, number, needed)


def branches_of(home: Home, number: int, ids: Iterable[str]) -> list[str]:
    with home.store.read() as session:
        wanted = set(ids)
        return list(dict.fromkeys(t.branch for t in backlog.tasks(session, number) if t.id in wanted and t.branch))


def on_top(home: Home, site: Site, number: int, branches: Sequence[str]) -> tuple[Site, dict[str, str]]:
    """Where to go on, and the commits, by task, that have to land again because they were never delivered."""
    carried: dict[str, str] = {}
    for branch in branches:
        undelivered = site.remote and delivery.latest(site.root, site.remote, branch) is None
        if undelivered and (again := _to_land_again(home, site, number, branch)):
            carried |= again
            continue
        before, site = site, bases.following(home, site, branch)
        if site != before:
            with home.store.read() as session:
                site = site.model_copy(update={"extends": delivery.merged(session, branch, number) is False})
    return site, carried


def planned(home: Home, number: int, ids: Iterable[str]) -> tuple[PlannedTask, ...]:
    with home.store.read() as session:
        rows = [session.get_one(backlog.Task, (number, task)) for task in ids]
        told = {row.id: {"details": feedback.with_feedback(session, number, row.id, row.details)} for row in rows}
    return tuple(PlannedTask.model_validate(row, from_attributes=True).model_copy(update=told[row.id]) for row in rows)


def _to_land_again(home: Home, site: Site, number: int, branch: str) -> dict[str, str]:
    """In their order. Nothing if the branch is merged or gone, or holds more than its tasks' commits."""
    head = commit_of(site.root, f"refs/heads/{branch}")
    if (
        not (head and site.base)
        or branch not in bases.open_branches(home, number)
        or bases.holds(site.root, site.base, head)
    ):
        return {}
    with home.store.read() as session:
        tasks = {task.commit: task.id for task in backlog.tasks(session, number) if task.branch == branch}
    commits = git(site.root, "rev-list", "--reverse", f"{site.base}..{head}").split()
    return {tasks[commit]: commit for commit in commits} if set(commits) <= set(tasks) else {}
