"""The folders that Bob makes from a repository, all under Bob's home. The user's checkout is never one of them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime import processes
from bobcrew.workshops.software.git import GitFailed, git, identity, query

COMMIT_SECONDS = 600.0
_LITTER = (
    "__pycache__/",
    "*.pyc",
    ".pytest_cache/",
    ".mypy_cache/",
    ".ruff_cache/",
    ".venv/",
    "node_modules/",
    "*.egg-info/",
)
"""What running a project leaves behind. It is never committed as new, even where nothing ignores it."""


@contextmanager
def throwaway(root: Path, commit: str | None, under: Path) -> Iterator[Path]:
    """A clone at `commit` with no way back to the repository; an empty folder if there is no commit."""
    under.mkdir(parents=True, exist_ok=True)
    parent = Path(tempfile.mkdtemp(dir=under))
    folder = parent / root.name
    try:
        folder.mkdir()
        if commit:
            git(folder, "clone", "--quiet", "--shared", "--no-checkout", "--origin", "origin", "--", str(root), ".")
            git(folder, "remote", "remove", "origin")
            git(folder, "checkout", "--quiet", "--detach", commit)
        yield folder
    finally:
        processes.remove_tree(parent)


@dataclass(frozen=True, kw_only=True)
class Worktree:
    """Where an agent does one task."""

    root: Path
    folder: Path
    base: str

    def create(self) -> None:
        """Make it afresh, over whatever an interrupted `create` left."""
        self.remove()
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        git(self.root, "worktree", "add", "--quiet", "--force", "--force", "--detach", str(self.folder), self.base)

    def stage(self) -> str:
        """Stage all that differs from the base, whatever commits or branches the agent made. Returns the tree."""
        # Without its .git file, git would look upwards and could find a repository that is not ours.
        if not (self.folder / ".git").is_file():
            raise GitFailed(f"{self.folder} is no longer a git worktree.")
        # No agent is running now, so a lock here is one that a killed git left.
        (self.folder / git(self.folder, "rev-parse", "--git-path", "index.lock")).unlink(missing_ok=True)
        git(self.folder, "update-ref", "--no-deref", "HEAD", self.base)
        git(self.folder, "add", "--update")
        litter = (f"--exclude={pattern}" for pattern in _LITTER)
        if new := git(self.folder, "ls-files", "-z", "--others", "--exclude-standard", *litter):
            git(self.folder, "--literal-pathspecs", "add", "--pathspec-from-file=-", "--pathspec-file-nul", stdin=new)
        return git(self.folder, "write-tree")

    def differs(self, tree: str) -> bool:
        return tree != git(self.root, "rev-parse", f"{self.base}^{{tree}}")

    def commit(self, message: str, watch: processes.Watch) -> processes.Finished:
        """Commit what is staged as the user would, with their hooks and signing."""
        command = ["git", "commit", "--quiet", "--cleanup=whitespace", "--file=-"]
        return processes.run(
            command,
            folder=self.folder,
            timeout=COMMIT_SECONDS,
            stdin=message,
            environment=identity(self.root),
            watch=watch,
        )

    def save(self, ref: str) -> bool:
        """Keep unfinished work under `ref`. Returns whether there was any."""
        tree = self.stage()
        if self.differs(tree):
            commit = git(self.root, "commit-tree", "-p", self.base, tree, stdin="Unfinished work", committing=True)
            git(self.root, "update-ref", ref, commit)
        return self.differs(tree)

    def remove(self) -> None:
        query(self.root, "worktree", "remove", "--force", "--force", str(self.folder))
        processes.remove_tree(self.folder)
