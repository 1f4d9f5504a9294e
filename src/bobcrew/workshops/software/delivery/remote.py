"""Reading a remote. A fetch brings objects only: it moves no ref, so it can leave no lock."""

from pathlib import Path

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.settings import Settings
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.delivery import commands
from bobcrew.workshops.software.forges import lookup
from bobcrew.workshops.software.git import git, query

ANSWER_SECONDS = 30.0
FETCH_SECONDS = 600.0
WITHOUT_REMOTE = "To work without the remote, run the sprint with --local, or set `push = false` in .bob/config.toml."
_OBJECTS_ONLY = ("--refmap=", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules")


class Unreachable(BobError):
    """The remote did not answer, or did not let Bob in."""


def remote_of(root: Path, config: Config) -> str | None:
    """`origin`, else the only remote. None if there is no such remote, or if the repository is not to be pushed."""
    names = git(root, "remote").splitlines() if config.push else []
    return "origin" if "origin" in names else names[0] if len(names) == 1 else None


def place_of(root: Path, remote: str, config: Config, settings: Settings) -> lookup.Place | None:
    """The remote's forge, by its address as written or as `insteadOf` rewrites it."""
    urls = (query(root, "config", f"remote.{remote}.url"), query(root, "remote", "get-url", "--", remote))
    return lookup.locate([url for url in urls if url], config.forge, settings)


def default_branch(root: Path, remote: str | None) -> str | None:
    lines = _ask(root, remote, "ls-remote", "--symref", "--", remote, "HEAD").splitlines() if remote else []
    named = (line for line in lines if line.startswith("ref: refs/heads/") and line.endswith("\tHEAD"))
    return next((line.removeprefix("ref: refs/heads/").removesuffix("\tHEAD") for line in named), None)


def refs(root: Path, remote: str, *patterns: str) -> dict[str, str]:
    """The commit of each of the remote's refs that matches."""
    lines = _ask(root, remote, "ls-remote", "--", remote, *patterns).splitlines()
    return {name: commit for commit, _, name in (line.partition("\t") for line in lines)}


def latest(root: Path, remote: str | None, branch: str) -> str | None:
    """The remote's commit of `branch`, fetched. None if there is no such branch."""
    return fetch(root, remote, f"refs/heads/{branch}") if remote else None


def fetch(root: Path, remote: str, ref: str) -> str | None:
    # The ref can be rewritten between the question and the fetch.
    for _ in range(3):
        commit = refs(root, remote, ref).get(ref)
        if commit is None or is_whole(root, commit):
            return commit
        _ask(root, remote, "fetch", "--quiet", *_OBJECTS_ONLY, "--", remote, ref, timeout=FETCH_SECONDS)
        if is_whole(root, commit):
            return commit
    raise Unreachable(f"{ref} on the remote '{remote}' keeps changing. Try again.")


def fetch_all(root: Path, remote: str, pattern: str) -> None:
    """Fetch every ref that matches, if any does."""
    if names := "".join(f"{name}\n" for name in refs(root, remote, pattern)):
        arguments = ("fetch", "--quiet", "--stdin", *_OBJECTS_ONLY, "--", remote)
        _ask(root, remote, *arguments, timeout=FETCH_SECONDS, stdin=names)


def is_whole(root: Path, commit: str) -> bool:
    """A killed fetch can leave a commit without its files."""
    return query(root, "rev-list", "--quiet", "--objects", commit, "--not", "--all") is not None


def _ask(root: Path, remote: str, *arguments: str, timeout: float | None = None, stdin: str = "") -> str:
    timeout = timeout or ANSWER_SECONDS
    ran = commands.attempt(root, *arguments, timeout=timeout, stdin=stdin)
    if ran.code != 0:
        raise Unreachable(
            f"Cannot read the remote '{remote}': {commands.words(ran, timeout)}\n"
            f"Check that `git fetch {remote}` works without a prompt. {WITHOUT_REMOTE}"
        )
    return ran.out
