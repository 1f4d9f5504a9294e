"""Removes what ended sprints left in Bob's home, but nothing that a live job refers to or that exists nowhere else."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from bobcrew.runtime import processes
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops.software.git import GitFailed, git
from bobcrew.workshops.software.plan import sprint_of
from bobcrew.workshops.software.roaming import clones, pruning
from bobcrew.workshops.software.sprint.places import LOGS, WORKTREES
from bobcrew.workshops.software.sprint.worktree import Worktree

KEPT_DAYS = 30
_BOBS_OWN = ("checks", "clone", "clones")


@dataclass
class Cleaned:
    removed: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)
    """Why, by folder."""


def clean(home: Home, days: float = KEPT_DAYS) -> Cleaned:
    """Clean up after the sprints that ended over `days` ago, and the clones that have lain unused as long."""
    cleaned, limit = Cleaned(), time.time() - days * 86400
    # Listed before the jobs are loaded, every folder's job is among them.
    folders = sorted(
        folder for under in (WORKTREES, LOGS) for folder in (home.path / under).glob("*") if folder.is_dir()
    )
    with home.store.read() as session:
        live = {job.id for job in records.unfinished(session)}
        jobs = {folder.name: session.get(Job, folder.name) for folder in folders}
    for folder in folders:
        job = jobs[folder.name]
        if job is None:
            reason: str | None = "no job is known by that name"
        elif job.id in live:
            reason = "its sprint has not ended"
        elif (job.finished or 0) > limit:
            continue
        else:
            reason = _only_copy(home, job, folder) if folder.parent == home.path / WORKTREES else None
        if reason:
            cleaned.kept[str(folder)] = reason
        else:
            processes.remove_tree(folder)
            cleaned.removed.append(str(folder))
    removed, kept = pruning.prune(home, days)
    return Cleaned(removed=cleaned.removed + removed, kept=cleaned.kept | kept)


def _only_copy(home: Home, job: Job, workspace: Path) -> str | None:
    """Why the workspace has to stay, if it has."""
    if job.roams and job.carrier != home.id:
        # Another machine took the sprint over, and did again whatever was under way here.
        return None
    sprint = sprint_of(job)
    site = sprint.site.model_copy(update={"root": clones.root_of(home, sprint)})
    for folder in workspace.iterdir():
        if folder.name in _BOBS_OWN or not folder.is_dir():
            continue
        try:
            if not (folder / ".git").is_file():
                return f"git cannot tell what {folder.name} holds"
            head = git(folder, "rev-parse", "HEAD")
            worktree = Worktree(
                root=site.root, workspace=workspace, name=folder.name, base=head, private=site.config.copy_files
            )
            if worktree.snapshot() not in git(site.root, "log", "--all", "--format=%T").split():
                return f"{folder.name} holds work that is in no commit of {site.root}"
        except GitFailed:
            return f"git cannot tell whether the work in {folder.name} is kept elsewhere"
    return None
