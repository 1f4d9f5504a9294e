"""Keeps the work that did not land, before its worktree goes."""

from contextlib import suppress
from pathlib import Path

from bobcrew.workshops.software.git import GitFailed, commit_of, git
from bobcrew.workshops.software.plan import PlannedTask
from bobcrew.workshops.software.sprint.judging import PLACE, Start
from bobcrew.workshops.software.sprint.places import KEPT
from bobcrew.workshops.software.sprint.team import Team
from bobcrew.workshops.software.sprint.worktree import Worktree


def worktrees(team: Team, task: PlannedTask) -> list[tuple[Worktree, Start]]:
    """Those that the task has on disk, its collaborators' last."""
    context, head = team.context, team.standing.head
    starts = {key.removeprefix(PLACE): start for key, start in context.recall_all(f"{PLACE}{task.id}", Start).items()}
    if task.id not in starts and (first := context.recall(f"{task.id} worktree", Start)):
        starts = {task.id: first} | starts
    made = ((team.worktree(name, start.base or head), start) for name, start in starts.items())
    return [(tree, start) for tree, start in made if tree.name.split("-")[0] == task.id and tree.exists]


def save(team: Team, task: PlannedTask) -> str | None:
    """Returns the ref, or failing that the folder, that holds the task's own unfinished work."""
    places = [place for tree, start in worktrees(team, task) if (place := _save(team, tree, start))]
    return places[0] if places else brought(team, task) or team.standing.carried.get(task.id)


def brought(team: Team, task: PlannedTask) -> str | None:
    """The ref that holds what was done for the task on another machine."""
    ref = team.places.saved_ref(team.standing.name_of(task))
    return ref if team.stay.moves and commit_of(team.site.root, ref) else None


def share(team: Team, worktree: Worktree, start: Start) -> None:
    """Store a run's work before the run counts as finished, so that no other machine pays for it again."""
    # What git cannot hold is reported when it is judged.
    with suppress(GitFailed):
        if team.stay.roams:
            _draft(team, worktree, start)


def clear(team: Team, task: PlannedTask) -> None:
    """Remove the task's worktrees, except any whose work git could not hold."""
    kept = kept_folders(team)
    for worktree, _ in worktrees(team, task):
        if str(worktree.folder) not in kept:
            worktree.remove()


def kept_folders(team: Team) -> list[str]:
    ended = [outcome.saved for outcome in team.standing.outcomes.values() if outcome.saved]
    return sorted({*team.context.recall_all(KEPT, str).values(), *(s for s in ended if Path(s).is_absolute())})


def _save(team: Team, worktree: Worktree, start: Start) -> str | None:
    try:
        return _draft(team, worktree, start)
    except GitFailed:
        with team.context.write() as session:
            team.context.note(session, f"{KEPT}{worktree.name}", str(worktree.folder))
        return str(worktree.folder)


def _draft(team: Team, worktree: Worktree, start: Start) -> str | None:
    root, ref = team.site.root, team.places.saved_ref(worktree.name)
    tree, draft = worktree.snapshot(), commit_of(root, ref)
    untouched = (git(root, "rev-parse", f"{worktree.base}^{{tree}}"), start.dressed if start.base else start.tree)
    if tree in untouched or (draft and tree == git(root, "rev-parse", f"{draft}^{{tree}}")):
        if draft and team.stay.roams:
            # A kill may have come between setting the ref and storing it.
            team.stay.keep(ref, draft)
        return ref if draft else None
    parents = [f"-p{parent}" for parent in (worktree.base, draft) if parent]
    team.stay.keep(ref, git(root, "commit-tree", *parents, tree, stdin="Unfinished work", committing=True))
    return ref
