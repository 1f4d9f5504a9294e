"""A repository's `.bob/config.toml`."""

import os
import re
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError, ValidationInfo, field_validator

from bobcrew.runtime import files
from bobcrew.runtime.agents.protocol import Permissions
from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import detecting
from bobcrew.workshops.software.mistakes import described, first_place

CONFIG = Path(".bob", "config.toml")

CHECK_SECONDS = 1800.0
MAX_PARALLEL = 32
MAX_COLLABORATORS = 8

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Dollars = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Paths = Annotated[
    tuple[str, ...],
    AfterValidator(lambda paths: tuple(re.sub(r"\\(?=[\w.]|$)|(?<=\w)\\(?=\*)", "/", path) for path in paths)),
]
"""As typed on Windows, `tests\\acceptance` would match nothing."""


class Check(BaseModel, frozen=True, str_strip_whitespace=True, extra="forbid"):
    run: str = Field(min_length=1)
    paths: Paths = ()
    """Patterns as in .gitignore. If there are any, it runs only for a change to a file that they match."""
    stage: Literal["quick", "full"] = "quick"
    """A quick check runs for each attempt. A full one runs only before the sprint is delivered."""
    timeout: Seconds | None = None


class Config(BaseModel, frozen=True, str_strip_whitespace=True):
    checks: tuple[str | Check, ...] = ()
    setup: str | None = None
    copy_files: Paths = ()
    """Ignored files, such as `.env`, that each fresh copy gets from the user's checkout."""
    preview: str | None = None
    """Runs in the worktree while the user pairs, such as a dev server."""
    check_timeout: Seconds = CHECK_SECONDS
    parallel_checks: int = Field(default=2, ge=1, le=MAX_PARALLEL)
    protected: Paths = ("tests/acceptance/", "docs/decisions/")
    """Files here may be added, never changed, moved or deleted."""
    add_only: Paths = ("docs/architecture.md",)
    """Lines may be added to these files, never changed or removed."""

    agent: str | None = None
    permissions: Permissions = Permissions()
    parallel: int = Field(default=3, ge=1, le=MAX_PARALLEL)
    adapt: bool = True
    """Whether measures and outcomes may change parallelism, milestone size and the recommended mode."""
    retries: int = Field(default=2, ge=0, le=10)
    collaborators: Annotated[int, Field(ge=0, le=MAX_COLLABORATORS)] | tuple[str, ...] = 2
    """How many agents, or which, attempt a task side by side once its retries are used up."""
    idle_timeout: Seconds = 600.0

    budget: Dollars = 20.0
    project_budget: Dollars = 200.0
    token_budget: int = Field(default=50_000_000, gt=0)
    """For each sprint, of tokens that have no price."""
    time_budget: Seconds = 8 * 3600.0
    """For each sprint, of time in agent runs that have no price."""

    push: bool = True
    forge: Literal["github", "gitea", "forgejo", "none"] | None = None
    """Recognised from the remote if not given."""

    @property
    def all_checks(self) -> tuple[Check, ...]:
        return tuple(Check(run=check) if isinstance(check, str) else check for check in self.checks)

    @property
    def commands(self) -> tuple[str, ...]:
        return tuple(check.run for check in self.all_checks)

    @field_validator("checks", mode="before")
    @classmethod
    def _commands(cls, checks: object) -> object:
        checks = [checks] if isinstance(checks, str | dict) else checks
        if not isinstance(checks, list | tuple) or not all(isinstance(c, str | dict | Check) for c in checks):
            raise ValueError('it must be a list of commands, such as ["pytest"]')
        if any(isinstance(check, str) and not check.strip() for check in checks):
            raise ValueError("an empty command would pass whatever the code does")
        return checks

    @field_validator("*", mode="before")
    @classmethod
    def _no_truth_for_a_number(cls, value: object, info: ValidationInfo) -> object:
        """`budget = true` would be one dollar."""
        if isinstance(value, bool) and type(cls.model_fields[str(info.field_name)].default) in (int, float):
            raise ValueError("it must be a number")
        return value

    @field_validator("collaborators", mode="wrap")
    @classmethod
    def _number_or_names(cls, value: object, validate: Callable[[object], object]) -> object:
        try:
            return validate(value)
        except ValidationError as error:
            raise ValueError(
                f'it must be a number from 0 to {MAX_COLLABORATORS}, or a list of agents, such as ["claude", "codex"]'
            ) from error

    @field_validator("copy_files")
    @classmethod
    def _inside_the_repository(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            # Read as on Windows, which knows both separators and drive letters.
            path = PureWindowsPath(name.lower())
            if path.anchor or not path.parts or path.parts[0] == "~" or {"..", ".git"} & {*path.parts} or "\0" in name:
                raise ValueError(f"'{name}' must be a path among the repository's files, from its root, such as .env")
        return names


TABLES: dict[str, type[BaseModel]] = {"checks": Check, "permissions": Permissions}


def load(root: Path) -> Config:
    """The repository's configuration, or its one evident check if it has none."""
    path = root / CONFIG
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return Config.model_validate(asdict(detecting.evident(root)))
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the permissions of its folder.") from error
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises where the link's target is forbidden.
        raise BadInput(f"{path} is a link to {path.readlink()}, which cannot be found. Restore that file.")
    return parse(files.read_settings(path), path)


def parse(text: str, path: Path) -> Config:
    saved = files.parse_toml(text, path).unwrap()
    _refuse_unknown_keys(saved, path, text)
    try:
        return Config.model_validate(saved)
    except ValidationError as error:
        where = files.on_line(text, first_place(error))
        raise BadInput(f"{path} has a wrong setting{where} ({described(error)}). Correct it.") from error


def detect(root: Path) -> Config:
    """What `bob init` would write."""
    return Config.model_validate(asdict(detecting.everything(root)))


def _refuse_unknown_keys(saved: dict[str, Any], path: Path, text: str) -> None:
    files.refuse_unknown_keys(saved, Config.model_fields, path, text)
    for name, shape in TABLES.items():
        tables = saved[name] if isinstance(saved.get(name), list) else [saved.get(name)]
        for place, table in enumerate(tables):
            if not isinstance(table, dict):
                continue
            if strays := [key for key in table if key in Config.model_fields and key not in shape.model_fields]:
                where = files.on_line(text, (name, place, strays[0]))
                raise BadInput(
                    f"{path} has{where} '{strays[0]}' inside a table of {name}. Move it above the first table."
                )
            files.refuse_unknown_keys(table, shape.model_fields, path, text, (name, place))
