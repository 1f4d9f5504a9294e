"""A repository's `.bob/config.toml`, and `bob init`, which writes it."""

import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

import tomlkit
from pydantic import BaseModel, ValidationError, field_validator

from bobcrew.runtime import files
from bobcrew.runtime.errors import BadInput, faults

CONFIG = Path(".bob", "config.toml")
CONVENTION_FOLDERS = (".ai/skills", "docs/decisions", "tests/acceptance")

_TEMPLATE = """\
# Shell commands that must pass, on a clean copy of each commit, before Bob keeps it.
checks = []

# Runs first in every fresh copy of the repository.
# setup = "npm ci"

# The coding agent: "claude" or "command:COMMAND".
# agent = "claude"
"""


class Config(BaseModel, frozen=True, str_strip_whitespace=True):
    checks: tuple[str, ...] = ()
    setup: str | None = None
    agent: str | None = None

    @field_validator("checks", mode="before")
    @classmethod
    def _commands(cls, checks: object) -> object:
        checks = [checks] if isinstance(checks, str) else checks
        if not isinstance(checks, list | tuple) or not all(isinstance(check, str) for check in checks):
            raise ValueError('it must be a list of commands, such as ["pytest"]')
        if not all(check.strip() for check in checks):
            raise ValueError("an empty command would pass whatever the code does")
        return checks


def load(root: Path) -> Config:
    """The repository's configuration, or what can be detected if it has none."""
    path = root / CONFIG
    if not path.exists():
        return detect(root)
    saved = files.read_toml(path).unwrap()
    files.refuse_unknown_keys(saved, Config.model_fields, path)
    try:
        return Config.model_validate(saved)
    except ValidationError as error:
        raise BadInput(f"{path} has a wrong setting ({faults(error)}). Correct it.") from error


def detect(root: Path) -> Config:
    if re.search(r"^test\s*:", _text(root / "Makefile"), re.MULTILINE):
        return Config(checks=("make test",))
    if "no test specified" not in _npm_test(root / "package.json"):
        install = "npm ci" if (root / "package-lock.json").exists() else "npm install --no-package-lock"
        return Config(checks=("npm test",), setup=install)
    for marker, check in (("Cargo.toml", "cargo test"), ("go.mod", "go test ./...")):
        if (root / marker).exists():
            return Config(checks=(check,))
    if any(any(root.glob(pattern)) for pattern in ("test_*.py", "test*/**/test_*.py", "test*/**/*_test.py")):
        return Config(checks=(f"{'python' if shutil.which('python') else 'python3'} -m pytest -q",))
    return Config()


def initialize(root: Path, checks: Sequence[str], backups: Path) -> list[Path]:
    """Write what is missing, and the `checks` if any are given. Returns the files written."""
    if not all(check.strip() for check in checks):
        raise BadInput("A check is empty, and would pass whatever the code does. Give a command, such as pytest.")
    path, config, written = root / CONFIG, load(root), []
    if not path.exists() or (checks and tuple(checks) != config.checks):
        document = files.read_toml(path) if path.exists() else tomlkit.parse(_TEMPLATE)
        document["checks"] = list(checks or config.checks)
        if config.setup:
            document["setup"] = config.setup
        files.write(path, tomlkit.dumps(document).encode(), backups=backups)
        written.append(path)
    for folder in CONVENTION_FOLDERS:
        if not (root / folder).exists():
            files.write(root / folder / ".gitkeep", b"")
            written.append(root / folder / ".gitkeep")
    return written


def _text(path: Path) -> str:
    return files.decode(path.read_bytes()) if path.is_file() else ""


def _npm_test(manifest: Path) -> str:
    try:
        return str(json.loads(_text(manifest))["scripts"]["test"])
    except (ValueError, KeyError, TypeError):
        return "no test specified"
