"""What is special about a repository that Bob starts from nothing: its first commit, its checks, its loose files."""

from contextlib import closing
from itertools import islice
from pathlib import Path

import tomlkit

from bobcrew.runtime import files
from bobcrew.workshops.software import config, git, layout, state
from bobcrew.workshops.software.config import CONFIG
from bobcrew.workshops.software.delivery import rewriting
from bobcrew.workshops.software.plan import Site

MAX_UNTRACKED = 100
SCANNED_FILES = 5000


def has_code(root: Path, commit: str | None) -> bool:
    return any(map(state.is_code, git.files_at(root, commit)))


def untracked(site: Site) -> tuple[str, ...]:
    """The checkout's documents and settings that no commit has. Git merges no branch that adds one of them."""
    unseen = ("--exclude-standard", "--exclude=.venv/", "--exclude=node_modules/", "--exclude=__pycache__/")
    committed = git.files_at(site.root, site.base)
    staged = ["--cached"] * (not any(map(state.is_code, committed)))
    with closing(git.listed(site.root, "--others", *staged, *unseen)) as paths:
        loose = {path for path in islice(paths, SCANNED_FILES) if not state.is_code(path) and path.isprintable()}
    loose.difference_update(committed)
    return tuple(sorted(loose, key=lambda path: (path.count("/"), path))[:MAX_UNTRACKED])


def founded(site: Site) -> Site:
    return site.model_copy(update={"founded": True, "untracked": untracked(site)})


def store_checks(root: Path, checks: tuple[str, ...], setup: str | None, backups: Path) -> bool:
    """Write them into the configuration, unless it has checks. Returns whether it did."""
    path = root / CONFIG
    if not checks or (path.exists() and config.load(root).checks):
        return False
    document = files.read_toml(path) if path.exists() else tomlkit.parse(layout.fresh_config((), None))
    document["checks"] = list(checks)
    if setup and "setup" not in document:
        document["setup"] = setup
    files.write(path, tomlkit.dumps(document).encode(), backups=backups)
    return True


def start_branch(root: Path, branch: str) -> None:
    """Without a commit in common, git would refuse to merge the sprint once the user had committed anything."""
    if git.commit_of(root, f"refs/heads/{branch}") is None:
        commit = rewriting.make_commit(root, git.git(root, "mktree"), [], "Start the project\n", {})
        git.git(root, "update-ref", f"refs/heads/{branch}", commit, "", committing=True)
