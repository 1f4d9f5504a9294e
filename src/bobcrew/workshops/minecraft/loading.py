"""Opens what the user hands over, by its content: a blueprint or a schematic."""

import codecs
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime import files
from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.minecraft import formats
from bobcrew.workshops.minecraft.blueprint import tidying
from bobcrew.workshops.minecraft.blueprint.document import Blueprint
from bobcrew.workshops.minecraft.game.versions import Version
from bobcrew.workshops.minecraft.validation.verdict import validate
from bobcrew.workshops.minecraft.voxels import Grid

MAX_BLUEPRINT_BYTES = 4_000_000
_GLANCE = 1024


@dataclass(frozen=True, kw_only=True)
class Opened:
    format: str
    grid: Grid
    blueprint: Blueprint | None = None
    notes: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


def open_file(path: Path, version: Version, max_blocks: int) -> Opened:
    """`version` and `max_blocks` are what a blueprint is held to. Its flaws of quality are the user's own affair."""
    if (text := _blueprint_text(path)) is None:
        loaded = formats.read(path)
        return Opened(format=loaded.format, grid=loaded.grid, dropped=loaded.dropped)
    return _compiled(text, str(path), version, max_blocks)


def open_sent(name: str, data: bytes, version: Version, max_blocks: int) -> Opened:
    """As `open_file`, for a file that is on no disk."""
    if not _starts_as_a_blueprint(data[:_GLANCE]):
        loaded = formats.parse(data, name)
        return Opened(format=loaded.format, grid=loaded.grid, dropped=loaded.dropped)
    return _compiled(_tidied(data, name), name, version, max_blocks)


def _compiled(text: str, name: str, version: Version, max_blocks: int) -> Opened:
    verdict = validate(text, version=version, max_blocks=max_blocks)
    if not (verdict.blueprint and verdict.grid):
        faults = [fault.message for fault in verdict.faults]
        raise BadInput(f"{name} cannot be built:" + "".join(f"\n- {fault}" for fault in faults), faults=faults)
    notes = (*verdict.notes, *(fault.message for fault in verdict.flaws))
    named = f"blueprint v{verdict.blueprint.version}"
    return Opened(format=named, grid=verdict.grid, blueprint=verdict.blueprint, notes=notes)


def _blueprint_text(path: Path) -> str | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            head = file.read(_GLANCE)
            if not _starts_as_a_blueprint(head):
                return None
            data = head + file.read(MAX_BLUEPRINT_BYTES + 1 - len(head))
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None
    return _tidied(data, str(path))


def _starts_as_a_blueprint(head: bytes) -> bool:
    is_text = b"\0" not in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return is_text and files.decode(head.removeprefix(codecs.BOM_UTF8)).lstrip().startswith(("{", "[", "//", "```"))


def _tidied(data: bytes, name: str) -> str:
    if len(data) > MAX_BLUEPRINT_BYTES:
        raise BadInput(f"{name} is over {MAX_BLUEPRINT_BYTES:,} bytes, too large for a blueprint. Use fewer steps.")
    return tidying.tidied(files.decode(data))
