"""Where a sprint keeps things: in Bob's home, and under refs of its own in the user's repository."""

import re
from dataclasses import dataclass
from pathlib import Path

from bobcrew.workshops.software.git import commit_of, git
from bobcrew.workshops.software.repository import Repository

WORKTREES, LOGS = Path("worktrees"), Path("logs", "sprints")
KEPT = "kept folder "
"""Starts the key of a note that names a worktree whose work git could not hold."""


def job_of(ref: str) -> str | None:
    """The job whose holding ref or saved ref it is."""
    found = re.match(r"refs/bob/(?:sprints|saved)/([^/]+)", ref)
    return found[1] if found else None


@dataclass(frozen=True, kw_only=True)
class Places:
    home: Path
    root: Path
    job: str

    @property
    def workspace(self) -> Path:
        return self.home / WORKTREES / self.job

    @property
    def scratch(self) -> Path:
        """For clean copies, which hold nobody's work."""
        return self.workspace / "checks"

    @property
    def logs(self) -> Path:
        return self.home / LOGS / self.job

    @property
    def holding_ref(self) -> str:
        """Holds the landed commits until the sprint ends. A branch would not do, as the user could check that out."""
        return f"refs/bob/sprints/{self.job}"

    @property
    def branch(self) -> str:
        """Under `bob/`, unless the user has a branch called `bob`: git cannot have both."""
        return f"bob{'-' if commit_of(self.root, 'refs/heads/bob') else '/'}sprint-{self.job}"

    def saved_ref(self, name: str) -> str:
        return f"refs/bob/saved/{self.job}/{name}"

    def drop_refs(self, tasks: list[str]) -> None:
        """Delete the holding ref, and the drafts of `tasks`, whose finished work is on the branch."""
        refs = git(self.root, "for-each-ref", "--format=%(refname)", self.saved_ref(""), self.holding_ref).splitlines()
        spent = [r for r in refs if r == self.holding_ref or r.removeprefix(self.saved_ref("")).split("-")[0] in tasks]
        if spent:
            # The mark tells a later run that a lock on the packed refs may be this deletion's.
            self.workspace.mkdir(parents=True, exist_ok=True)
            self._deleting.touch()
            git(self.root, "update-ref", "--stdin", stdin="".join(f"delete {ref}\n" for ref in spent))
            self._deleting.unlink()

    def clear_locks(self) -> None:
        """Remove the locks of this sprint's killed git commands. None of its processes may be running."""
        clones = [*self.workspace.glob("clones/*/.git"), *self.workspace.glob("clone/*/.git")]
        clones += self.scratch.glob("*/*/.git")
        locks = [lock for clone in clones for lock in clone.rglob("*.lock")]
        if (self.root / ".git").exists():
            shared = Repository(self.root).git_dir
            locks += [lock for lock in (shared / "refs").rglob("*.lock") if self.job in str(lock.relative_to(shared))]
            if self._deleting.exists():
                locks += [shared / "packed-refs.lock", shared / "packed-refs.new", self._deleting]
        locks += self.scratch.glob("*/*.lock")
        for lock in locks:
            lock.unlink(missing_ok=True)

    @property
    def _deleting(self) -> Path:
        return self.workspace / "deleting refs"
