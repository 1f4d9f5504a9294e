"""What `bob init` lays out in a repository. It overwrites nothing."""

import os
from collections.abc import Sequence
from importlib import resources
from pathlib import Path, PurePosixPath

import tomlkit
from tomlkit.items import AoT

from bobcrew.runtime import files
from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import config, state
from bobcrew.workshops.software.config import CONFIG, Check

ARCHITECTURE, CONVENTION = "docs/architecture.md", "REPO_CONVENTION.md"
FOLDERS = (".ai/skills", "docs/decisions", "tests/acceptance")
_KEEP = ".gitkeep"


def placeholders() -> dict[str, bytes]:
    """The files that are the same in every repository, by their path from its root."""
    documents = {ARCHITECTURE: _scaffold("architecture.md"), CONVENTION: _scaffold("convention.md")}
    return {f"{folder}/{_KEEP}": b"" for folder in FOLDERS} | {name: text.encode() for name, text in documents.items()}


def initialize(root: Path, checks: Sequence[str], backups: Path) -> list[Path]:
    """Write what is missing, and the `checks` if any are given. Returns the files written."""
    written = [root / CONFIG] if configure(root, checks, backups) else []
    for name, data in placeholders().items():
        if not os.path.lexists(root / name.removesuffix(f"/{_KEEP}")) and not _obstacle(root, name):
            files.write(root / name, data)
            written.append(root / name)
    return written


def left_out(root: Path) -> dict[str, str]:
    """The parts of the layout that something else stands in the way of, and what that is."""
    found = {name.removesuffix(_KEEP): _obstacle(root, name) for name in placeholders()}
    return {name: obstacle for name, obstacle in found.items() if obstacle}


def configure(root: Path, checks: Sequence[str], backups: Path) -> bool:
    """Write the configuration if there is none, or if `checks` differ from its own. Returns whether it did.

    They replace the plain commands. A check that is a table stays, as a command line cannot say what it does.
    """
    if not all(check.strip() for check in checks):
        raise BadInput("A check is empty, and would pass whatever the code does. Give a command, such as pytest.")
    path = root / CONFIG
    saved = os.path.lexists(path)
    chosen = config.load(root) if saved else config.detect(root)
    tables = [check.run for check in chosen.checks if isinstance(check, Check)]
    plain = [check for check in chosen.checks if isinstance(check, str)]
    wanted = [check.strip() for check in checks if check.strip() not in tables] if checks else plain
    if saved and wanted == plain:
        return False
    text = _with_commands(files.read_toml(path), wanted) if saved else fresh_config(wanted, chosen.setup)
    files.write(path, text.encode(), backups=backups)
    return True


def fresh_config(commands: Sequence[str], setup: str | None) -> str:
    document = tomlkit.parse(_scaffold("config.toml"))
    if setup:
        document["setup"] = setup
    return _with_commands(document, commands)


def _obstacle(root: Path, name: str) -> str | None:
    place, parts = root, PurePosixPath(name).parts
    if name == ARCHITECTURE and not os.path.lexists(root / name) and (others := state.architecture_documents(root)):
        return f"{others[0].relative_to(root).as_posix()} is there already"
    for depth, part in enumerate(parts, start=1):
        if not os.path.lexists(place / part):
            # Git cannot check out both spellings where the file system ignores case.
            twin = next((entry for entry in state.entries(place) if entry.name.lower() == part.lower()), None)
            return f"{twin.relative_to(root).as_posix()} differs from it only in case" if twin else None
        place /= part
        if depth < len(parts) and (place.is_symlink() or not place.is_dir()):
            return f"{place.relative_to(root).as_posix()} is a {'link' if place.is_symlink() else 'file'}"
    return None


def _scaffold(name: str) -> str:
    return (resources.files(__package__) / "scaffold" / name).read_text(encoding="utf-8")


def _with_commands(document: tomlkit.TOMLDocument, commands: Sequence[str]) -> str:
    listed = document.get("checks")
    if isinstance(listed, dict):
        document["checks"] = [listed.copy(), *({"run": command} for command in commands)]
    elif isinstance(listed, AoT):
        listed.extend({"run": command} for command in commands)
    elif isinstance(listed, list):
        for place in reversed(range(len(listed))):
            if isinstance(listed[place], str):
                del listed[place]
        for place, command in enumerate(commands):
            listed.insert(place, command)
    else:
        document["checks"] = list(commands)
    return tomlkit.dumps(document)
