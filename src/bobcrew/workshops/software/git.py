"""The git program."""

import io
import os
import subprocess
import tempfile
from collections.abc import Generator, Mapping
from pathlib import Path

from bobcrew.runtime import processes
from bobcrew.runtime.errors import BadInput, BobError

GIT_SECONDS = 600


class GitFailed(BobError):
    """A git command ended with an error."""


def git(
    folder: Path,
    *arguments: str,
    stdin: str = "",
    committing: bool = False,
    environment: Mapping[str, str] | None = None,
) -> str:
    """What the command printed, without its last line break."""
    extra = {**(identity(folder) if committing else {}), **(environment or {})}
    try:
        ran = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            input=os.fsencode(stdin),
            capture_output=True,
            # Without optional locks, even `git status` leaves the user's index as it is.
            env=processes.child_environment(GIT_OPTIONAL_LOCKS="0", GIT_TERMINAL_PROMPT="0", **extra),
            timeout=GIT_SECONDS,
            **processes.own_group(),
        )
    except FileNotFoundError as error:
        raise BadInput("Software work needs git, which is not on your PATH. Install it.") from error
    except subprocess.TimeoutExpired as error:
        raise GitFailed(f"`git {arguments[0]}` did not finish in {GIT_SECONDS} s in {folder}.") from error
    if ran.returncode:
        said = (ran.stderr or ran.stdout).decode(errors="replace").strip()[-1000:]
        raise GitFailed(f"`git {arguments[0]}` failed in {folder}: {said}")
    return os.fsdecode(ran.stdout).removesuffix("\n")


def query(folder: Path, *arguments: str) -> str | None:
    """The same, for a question that git answers with an error when the answer is no."""
    try:
        return git(folder, *arguments)
    except GitFailed:
        return None


def listed(folder: Path, *arguments: str) -> Generator[str, None, None]:
    """The paths that `git ls-files` gives, as they come. Closing the generator ends git."""
    command = ["git", "-C", str(folder), "--literal-pathspecs", "ls-files", "-z", *arguments]
    environment = processes.child_environment(GIT_OPTIONAL_LOCKS="0")
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=environment, bufsize=0) as running,
    ):
        assert running.stdout is not None
        rest = b""
        try:
            while chunk := running.stdout.read(io.DEFAULT_BUFFER_SIZE):
                *paths, rest = (rest + chunk).split(b"\0")
                yield from map(os.fsdecode, paths)
            if running.wait():
                errors.seek(0)
                raise GitFailed(f"`git ls-files` failed in {folder}: {errors.read().decode(errors='replace').strip()}")
        finally:
            running.kill()


def files_at(folder: Path, commit: str | None) -> list[str]:
    return git(folder, "ls-tree", "-r", "--name-only", "-z", commit).split("\0")[:-1] if commit else []


def conflicts_in(folder: Path) -> list[str]:
    return git(folder, "diff", "--name-only", "--diff-filter=U", "-z").split("\0")[:-1]


def is_checked_out(folder: Path, ref: str) -> bool:
    """In any of the repository's worktrees."""
    return bool(git(folder, "for-each-ref", "--format=%(worktreepath)", ref))


def first_hook(folder: Path, *names: str) -> Path | None:
    """The first of these hooks that git would run."""
    hooks = map(path_in(folder, "hooks").joinpath, names)
    return next((hook for hook in hooks if hook.is_file() and os.access(hook, os.X_OK)), None)


def commit_of(folder: Path, name: str) -> str | None:
    return query(folder, "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")


def is_ancestor(folder: Path, older: str, newer: str) -> bool:
    return query(folder, "merge-base", "--is-ancestor", older, newer) is not None


def settings(folder: Path) -> list[tuple[str, str]]:
    """Every key and value of the configuration, in the order in which git reads them."""
    entries = (entry.partition("\n") for entry in git(folder, "config", "--list", "-z").split("\0") if entry)
    return [(key, value if has_value else "true") for key, has_value, value in entries]


def path_in(folder: Path, name: str) -> Path:
    """Where git keeps `name`, such as `hooks`, for the worktree at `folder`."""
    return (folder / git(folder, "rev-parse", "--git-path", name)).resolve()


def identity(folder: Path) -> dict[str, str]:
    """Variables that let Bob commit where the user has told git no name. A name that they have set is used."""
    if query(folder, "config", "user.email") and query(folder, "config", "user.name"):
        return {}
    fallback = {"NAME": "Bob", "EMAIL": "bob@bobcrew.invalid"}
    return {
        variable: os.environ.get(variable) or query(folder, "config", f"user.{part.lower()}") or value
        for part, value in fallback.items()
        for variable in (f"GIT_AUTHOR_{part}", f"GIT_COMMITTER_{part}")
    }
