"""Changes one group of settings in config.toml, and keeps the rest of the file as the user wrote it."""

import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from pydantic import SecretStr, ValidationError
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from bobcrew.runtime import files, leases
from bobcrew.runtime.errors import BadInput, faults
from bobcrew.runtime.home import Home
from bobcrew.runtime.settings import Settings

TURN_SECONDS = 10.0
Changes = Mapping[tuple[str, ...], object]
"""New values by their keys within the group. None removes one."""


def change(home: Home, group: str, changes: Changes) -> None:
    """All of them or none. The file, and the copy of what it held, can be read only by the user."""
    path = home.path / "config.toml"
    changes = {(group, *keys): value for keys, value in changes.items()}
    with leases.hold(home.store, "the settings file", wait=TURN_SECONDS):
        original = files.read_toml(path)
        wanted, text = original.unwrap(), None
        for keys, value in changes.items():
            _put(wanted, keys, _plain(value), dict)
        try:
            type(Settings.model_fields[group].default)(**wanted.get(group, {}))
        except ValidationError as error:
            raise BadInput(f"That would leave {path} wrong ({faults(error)}). Check any BOB_ variables.") from None
        # tomlkit misplaces a new table among dotted keys, so its work is read back. An inline table fits there.
        for new in (dict, tomlkit.inline_table):
            with suppress(TOMLKitError, ValueError):
                draft = _edited(original.as_string(), changes, new)
                if _filled(tomlkit.parse(draft).unwrap()) == _filled(wanted):
                    text = draft
                    break
        if text is None:
            raise BadInput(f"Bob cannot edit {path} as it is laid out. Put those settings under [{group}].")
        files.write(path, text.encode(), backups=home.backups, mode=0o600)


def _edited(text: str, changes: Changes, new: Callable[[], object]) -> str:
    # To tomlkit, the comment over a table ends the table before, and would be parted from its own or deleted.
    # So meanwhile it is taken out, and its header carries a mark.
    mark, lines, headings = f" #{uuid.uuid4().hex}", list[str](), list[list[str]]()
    for line in text.split("\n"):
        if line.lstrip().startswith("["):
            start = len(lines)
            while start and lines[start - 1].lstrip().startswith("#"):
                start -= 1
            start -= bool(start and not lines[start - 1])
            headings.append(lines[start:])
            lines[start:] = [f"{line}{mark}{len(headings) - 1}"]
        else:
            lines.append(line)
    document = tomlkit.parse("\n".join(lines))
    for keys, value in changes.items():
        _put(document, keys, _plain(value), new)
    lines = []
    for line, marked, number in (line.partition(mark) for line in tomlkit.dumps(document).split("\n")):
        above = headings[int(number)] if marked else []
        lines += [*above[above[:1] == [""] == lines[-1:] :], line]
    return "\n".join(lines)


def _plain(value: object) -> object:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return (list(value) or None) if isinstance(value, tuple) else value


def _put(table: Any, keys: tuple[str, ...], value: object, new: Callable[[], object]) -> None:
    for key in keys[:-1]:
        if key not in table and value is None:
            return
        if key not in table:
            table[key] = tomlkit.inline_table() if isinstance(table, InlineTable) else new()
        table = table[key]
    if value is not None:
        table[keys[-1]] = value
    elif keys[-1] in table:
        del table[keys[-1]]


def _filled(value: object) -> object:
    """Without empty tables, which mean nothing and which a file may not show."""
    if not isinstance(value, dict):
        return value
    return {key: kept for key, held in value.items() if (kept := _filled(held)) != {}}
