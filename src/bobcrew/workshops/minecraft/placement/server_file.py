"""Changes the saved servers in config.toml."""

from collections.abc import Mapping

from bobcrew.runtime import settings_file
from bobcrew.runtime.home import Home
from bobcrew.runtime.settings_file import Changes


def fields_of(name: str, fields: Mapping[str, object]) -> Changes:
    return {("servers", name, field): value for field, value in fields.items()}


def change(home: Home, changes: Changes) -> None:
    settings_file.change(home, "minecraft", changes)
