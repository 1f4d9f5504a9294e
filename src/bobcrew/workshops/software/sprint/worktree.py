"""Where an agent does one task.

It is a worktree of a private clone. A worktree of the user's own repository would share its branches, stash and
configuration, and one clone for the whole sprint would share them between agents.
"""

import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from bobcrew.runtime import processes
from bobcrew.workshops.software import checkouts
from bobcrew.workshops.software.git import GitFailed, commit_of, conflicts_in, git, identity, path_in, query, settings

COMMIT_SECONDS = 600.0
_LITTER = ("__pycache__/", "*.pyc", ".*_cache/", ".venv/", "node_modules/", "*.egg-info/")
"""What running a project leaves behind. It is never committed as new, even where nothing ignores it."""
_NO_LITTER = tuple(f"--exclude={pattern}" for pattern in _LITTER)
_INHERITED = re.compile(
    r"(?:filter|lfs)\.|(?:user\.(?:name|email)|core\.(?:autocrlf|eol|excludesfile|attributesfile))$"
)
"""The user's settings that the clone gets."""
_COMMITTING = re.compile(r"(?:user|author|committer|commit|gpg)\.")
"""Those that make a commit the user's own. They are read for each commit, as the user may have had to mend them."""
_LISTED = ("--pathspec-from-file=-", "--pathspec-file-nul")
_LEFT_BY_GIT = ("index.lock", "HEAD.lock", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class Uncommittable(GitFailed):
    """A commit would hold only a pointer to some of the work, and none of its files."""


@dataclass(frozen=True, kw_only=True)
class Worktree:
    root: Path
    """The user's repository."""
    workspace: Path
    name: str
    base: str
    private: tuple[str, ...] = ()
    """The ignored files that it was given. They are never committed, whatever becomes of .gitignore."""

    @property
    def folder(self) -> Path:
        return self.workspace / self.name

    @property
    def exists(self) -> bool:
        return self.folder.exists() and not self._unready.exists()

    def create(self) -> None:
        """Make it afresh, over whatever an interrupted `create` left. It exists once `ready` is called."""
        self.remove()
        self._clone.mkdir(parents=True)
        self._unready.touch()
        checkouts.clone(self.root, self._clone)
        for key, value in self._settings(_INHERITED):
            git(self._clone, "config", "--", key, value)
        git(self._clone, "config", "lfs.storage", str(path_in(self.root, "objects").with_name("lfs")))
        if (excluded := path_in(self.root, "info/exclude")).is_file():
            (self._clone / ".git/info").mkdir(exist_ok=True)
            shutil.copy(excluded, self._clone / ".git/info/exclude")
        shutil.copy(self._clone / ".git/config", self._clone / "config")
        git(self._clone, *self._with_hooks, "worktree", "add", "--quiet", "--detach", str(self.folder), self.base)
        checkouts.fill_submodules(self.root, self.folder, self.base)

    def ready(self) -> None:
        self._unready.unlink(missing_ok=True)

    def remove(self) -> None:
        if self.folder.exists():
            # Half a folder must never be taken for an agent's deletions.
            self._unready.touch()
        for folder in (self.folder, self._clone):
            processes.remove_tree(folder)
        self._unready.unlink(missing_ok=True)

    def stage(self, given: str) -> str:
        """Stage all that differs from the tree it was `given`, whatever commits the agent made. Returns the tree."""
        self._take_back()
        git(self.folder, "update-ref", "--no-deref", "HEAD", self.base)
        return self._index(partial(git, self.folder), given)

    def unstage(self, paths: list[str], to: str) -> str:
        """Returns the staged tree with `paths` as `to` has them."""
        if paths:
            git(self.folder, "--literal-pathspecs", "reset", "--quiet", *_LISTED, to, stdin="\0".join(paths))
        return git(self.folder, "write-tree")

    def differences(self, one: str, other: str) -> list[str]:
        return git(self.folder, "diff-tree", "-r", "--name-only", "-z", one, other).split("\0")[:-1]

    def commit(self, message: str, watch: processes.Watch) -> processes.Finished:
        """Commit what is staged as the user would, with their hooks and signing."""
        theirs = [word for key, value in self._settings(_COMMITTING) for word in ("-c", f"{key}={value}")]
        command = ["git", *self._with_hooks, *theirs, "commit", "--quiet", "--cleanup=whitespace", "--file=-"]
        return processes.run(
            command, folder=self.folder, timeout=COMMIT_SECONDS, stdin=message, environment=self._author, watch=watch
        )

    def hand_over(self, commit: str, ref: str) -> None:
        """Copy a commit into the user's repository, under `ref`."""
        quietly = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules")
        git(self.root, "-c", "protocol.version=2", "fetch", *quietly, "--", str(self.folder), f"+{commit}:{ref}")

    def replay(self, commit: str) -> tuple[str, list[str]]:
        """Stage `commit`'s changes on the base. Returns the tree and the conflicting files, which are left out."""
        self._take_back()
        git(self.folder, "update-ref", "--no-deref", "HEAD", self.base)
        self.restore(self.base)
        conflicts = []
        try:
            git(
                self.folder,
                "-c",
                "rerere.enabled=false",
                "cherry-pick",
                "--no-commit",
                commit,
                environment=self._author,
            )
        except GitFailed:
            conflicts = conflicts_in(self.folder)
            if not conflicts:
                raise
        tree = self.unstage(conflicts, self.base)
        if conflicts or (self.folder / ".gitmodules").exists():
            self.restore(tree)
        return tree, conflicts

    def restore(self, tree: str) -> None:
        git(self.folder, "read-tree", "--reset", "-u", tree)
        private = (f"--exclude=/{re.sub(r'([][*?])', lambda m: chr(92) + m[1], name)}" for name in self.private)
        git(self.folder, "clean", "--quiet", "--force", "-d", *_NO_LITTER, *private)
        checkouts.fill_submodules(self.root, self.folder, tree)

    def uncommitted(self) -> list[str]:
        """Raises GitFailed if git cannot tell."""
        self._git_folder()
        changed = git(self.folder, "diff", "--name-only", "--no-renames", "-z", "HEAD", "--").split("\0")[:-1]
        return sorted({*changed, *self._new(partial(git, self.folder))})

    def snapshot(self) -> str:
        """Its files as a tree in the user's repository. This needs nothing of the clone, which may be broken."""
        with tempfile.TemporaryDirectory() as scratch:
            elsewhere = {
                "GIT_DIR": git(self.root, "rev-parse", "--absolute-git-dir"),
                "GIT_WORK_TREE": str(self.folder),
                "GIT_INDEX_FILE": str(Path(scratch, "index")),
            }
            plain = ("-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false")
            return self._index(partial(git, self.folder, *plain, environment=elsewhere), self.base)

    @property
    def _clone(self) -> Path:
        return self.workspace / "clones" / self.name

    @cached_property
    def _author(self) -> dict[str, str]:
        return identity(self.folder)

    @property
    def _with_hooks(self) -> tuple[str, str]:
        # Named in the clone's configuration, the user's hooks would be one `rm` away for an agent that they annoy.
        return "-c", f"core.hooksPath={path_in(self.root, 'hooks')}"

    @property
    def _unready(self) -> Path:
        return self.workspace / f"{self.name}.unready"

    def _settings(self, wanted: re.Pattern[str]) -> list[tuple[str, str]]:
        return [(key, value) for key, value in settings(self.root) if wanted.match(key)]

    def _git_folder(self) -> Path:
        # Without its .git file, git would look upwards and could find a repository that is not ours.
        if not (self.folder / ".git").is_file():
            raise GitFailed(f"{self.folder} is no longer a git worktree.")
        return Path(git(self.folder, "rev-parse", "--absolute-git-dir"))

    def _take_back(self) -> None:
        """Undo what an agent, or a killed git, did to the clone. No agent is running in it now."""
        if (self._clone / "config").is_file():
            shutil.copy(self._clone / "config", self._clone / ".git/config")
        git_folder = self._git_folder()
        for name in (*_LEFT_BY_GIT, "config.worktree"):
            (git_folder / name).unlink(missing_ok=True)

    def _index(self, run: Callable[..., str], tracked: str) -> str:
        run("read-tree", "--reset", tracked)
        run("add", "--update")
        new = self._new(run)
        if nested := [name for name in new if name.endswith("/")]:
            raise Uncommittable(f"{nested[0]} is a git repository of its own. Remove its .git to have it committed.")
        if new:
            run("--literal-pathspecs", "add", *_LISTED, stdin="\0".join(new))
        for path, wanted in checkouts.submodules(self.folder, self.base).items():
            self._refuse_work_in_submodule(path, wanted)
        return run("write-tree")

    def _new(self, run: Callable[..., str]) -> list[str]:
        names = run("ls-files", "-z", "--others", "--exclude-standard", *_NO_LITTER).split("\0")[:-1]
        return [name for name in names if not any(Path(name).is_relative_to(kept) for kept in self.private)]

    def _refuse_work_in_submodule(self, path: str, wanted: str) -> None:
        inner = self.folder / path
        if not (inner / ".git").exists():
            return
        head = git(inner, "rev-parse", "HEAD")
        edited = query(inner, "ls-files", "--modified", "--others", "--exclude-standard", *_NO_LITTER) != ""
        if (
            edited
            or query(inner, "diff", "--cached", "--quiet") is None
            or (head != wanted and not commit_of(self.root / path, head))
        ):
            raise Uncommittable(f"{path} is a submodule, and changes inside it cannot be committed here. Undo them.")
