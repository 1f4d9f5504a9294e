"""How far a repository is set up, and the step to take next. It depends on the folder alone, and changes nothing."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import NoReturn

from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import adrs, config, git, repository, substance


class Stage(StrEnum):
    NO_CONFIG = "no_config"
    GREENFIELD = "greenfield"
    EXISTING_NO_DOCS = "existing_no_docs"
    EXISTING_WITH_DOCS = "existing_with_docs"

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise ValueError(f"There is no state {value!r}. The states are: {', '.join(cls)}.")


NO_CONFIG, GREENFIELD, EXISTING_NO_DOCS, EXISTING_WITH_DOCS = Stage
INIT, REPAIR_CONFIG, PLAN, DISCOVER, SPRINT = "init", "repair_config", "plan", "discover", "sprint"

_GLANCED_FILES = 200
_DECISIONS = ("docs/decisions", "docs/adr", "doc/adr")
_INSTALLED = ("node_modules", "__pycache__", "site-packages", "venv")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf")
_SETTINGS = (".toml", ".json", ".yaml", ".yml", ".lock", ".cfg", ".ini", ".mod", ".sum")
_PAPERWORK = ("readme", "license", "licence", "copying", "notice", "authors", "changelog", "codeowners")


@dataclass(frozen=True)
class State:
    state: Stage
    next: str
    detail: str

    def __post_init__(self) -> None:
        named(self.state)


def named(name: str) -> Stage:
    """An unknown name raises a ValueError that lists the valid ones."""
    return Stage(name)


def detect(folder: Path) -> State:
    """The state of the checkout that `folder` lies in."""
    if (around := repository.around(folder.resolve())) is None:
        return State(NO_CONFIG, INIT, f"{folder} is not in a git repository.")
    root = around.root
    path = root / config.CONFIG
    if not os.path.lexists(path.parent):
        return State(NO_CONFIG, INIT, "Bob is not set up in this repository.")
    try:
        config.load(root)
    except BadInput as error:
        return State(NO_CONFIG, REPAIR_CONFIG, str(error))
    if not path.parent.is_dir():
        return State(NO_CONFIG, REPAIR_CONFIG, f"{path.parent} is not a folder, so {path} is missing.")
    if not path.exists():
        return State(NO_CONFIG, REPAIR_CONFIG, f"{path} is missing.")
    if not has_code(root):
        return State(GREENFIELD, PLAN, "Bob is set up, and the repository has no code yet.")
    if not has_docs(root):
        return State(EXISTING_NO_DOCS, DISCOVER, "The repository has code, and no architecture document or ADRs.")
    return State(EXISTING_WITH_DOCS, SPRINT, "The repository has code, and an architecture document or ADRs.")


def has_code(root: Path) -> bool:
    if _lists_code(root, "--cached"):
        return True
    # Git walks the whole checkout before it names one untracked file, unless it is told which to look at.
    untracked = ("--others", "--exclude-standard", *(f"--exclude={name}/" for name in (*_INSTALLED, "/.*", "/docs")))
    glanced = next(filter(is_code, islice(_walk(root, ""), _GLANCED_FILES)), None)
    return (glanced is not None and _lists_code(root, *untracked, "--", glanced)) or _lists_code(root, *untracked)


def is_code(path: str) -> bool:
    """Known by what it is not, so that any language counts. `path` is from the root, with forward slashes."""
    path = path.lower()
    folder, _, name = path.rpartition("/")
    if path.startswith((".", "docs/")) or name.startswith(".") or name.endswith(adrs.PROSE + _PICTURES):
        return False
    if folder:
        return not any(part in _INSTALLED for part in folder.split("/"))
    return not (name.endswith(_SETTINGS) or name.partition("-")[0] in _PAPERWORK)


def has_docs(root: Path) -> bool:
    decisions = (path for folder in _DECISIONS for path in adrs.documents(root / folder))
    return any(map(substance.has_content, chain(architecture_documents(root), decisions)))


def architecture_documents(root: Path) -> list[Path]:
    """Those at the top or in `docs`, however their names are capitalised."""
    top, names = entries(root), {f"architecture{suffix}" for suffix in adrs.PROSE}
    documents = (path for folder in top if folder.name.lower() in ("docs", "doc") for path in entries(folder))
    return [path for path in (*documents, *top) if path.name.lower() in names]


def entries(folder: Path) -> list[Path]:
    """None for what is no folder, or cannot be read."""
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _lists_code(root: Path, *which: str) -> bool:
    with closing(git.listed(root, *which)) as paths:
        return any(map(is_code, paths))


def _walk(root: Path, folder: str) -> Iterator[str]:
    try:
        with os.scandir(root / folder) as found:
            for entry in found:
                yield folder + entry.name + "/." * (inner := entry.is_dir(follow_symlinks=False))
                if inner and not entry.name.startswith(".") and entry.name not in (*_INSTALLED, "docs"):
                    yield from _walk(root, f"{folder}{entry.name}/")
    except OSError:
        return
