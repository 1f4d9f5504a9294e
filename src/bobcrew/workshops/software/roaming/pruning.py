"""Removes the clones that have lain unused, but none that a sprint needs or that has the only copy of some work."""

import time
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime import processes
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.notebook import noted
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops.software.git import GitFailed, git
from bobcrew.workshops.software.plan import sprint_of
from bobcrew.workshops.software.roaming import bundles, clones, homecoming
from bobcrew.workshops.software.sprint.places import WORKTREES, job_of
from bobcrew.workshops.software.sprint.standing import STANDING, Standing

_GOING = ".going"
"""Ends the name of a clone that is being removed, so that half of one is never taken for the whole."""


def prune(home: Home, days: float) -> tuple[list[str], dict[str, str]]:
    """Returns the folders that it removed, and why it kept each other one that has lain unused for over `days`."""
    removed, kept, limit = list[str](), dict[str, str](), time.time() - days * 86400
    for folder in (home.path / clones.CLONES).glob(f"*{_GOING}"):
        processes.remove_tree(folder)
    for folder in sorted((home.path / clones.CLONES).glob("*")):
        if not _is_idle(folder, limit):
            continue
        refs = _refs_in(folder)
        # No sprint can be submitted or taken up while this transaction is open.
        with home.store.write() as session:
            if not _is_idle(folder, limit):
                continue
            if reason := _in_use(session, home, folder) or _only_copy(session, home, refs):
                kept[str(folder)] = reason
                continue
            going = folder.rename(f"{folder}{_GOING}")
        processes.remove_tree(going)
        removed.append(str(folder))
    return removed, kept


def _is_idle(folder: Path, limit: float) -> bool:
    try:
        return folder.is_dir() and not folder.name.endswith(_GOING) and folder.stat().st_mtime <= limit
    except FileNotFoundError:
        return False


def _refs_in(folder: Path) -> list[list[str]] | None:
    """Each ref with its commit. None if git cannot tell."""
    try:
        listed = [
            git(clone, "--git-dir=.git", "for-each-ref", "--format=%(refname) %(objectname)")
            for clone in folder.glob("*")
        ]
    except GitFailed:
        return None
    return [line.split() for lines in listed for line in lines.splitlines()]


def _in_use(session: Session, home: Home, folder: Path) -> str | None:
    # A worktree borrows the clone's objects.
    with_worktrees = (session.get(Job, workspace.name) for workspace in (home.path / WORKTREES).glob("*"))
    for job in filter(None, (*records.unfinished(session), *with_worktrees)):
        roams = job.workshop == "software" and job.roams
        if roams and clones.folder_for(home, sprint_of(job)) == folder:
            return f"sprint {job.id} has {'worktrees left' if job.finished else 'not ended'}"
    return None


def _only_copy(session: Session, home: Home, refs: list[list[str]] | None) -> str | None:
    if refs is None:
        return "git cannot tell what it holds"
    for ref, commit in refs:
        if ref == clones.FETCHED:
            continue
        if (job := session.get(Job, job_of(ref) or "")) is None:
            return f"{ref} is of no sprint that Bob knows"
        if noted(session, job.id, STANDING, Standing) is None:
            # It ended before any work began.
            continue
        if not noted(session, job.id, homecoming.COLLECTED, bool):
            return f"the work of sprint {job.id} has not reached its checkout"
        # A machine that took the sprint over did again whatever was not stored here.
        if job.carrier == home.id and bundles.refs_of(session, job.id).get(ref) != commit:
            return f"{ref} is nowhere else"
    return None
