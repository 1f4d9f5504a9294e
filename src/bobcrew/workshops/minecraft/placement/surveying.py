"""Saves what a change's cells hold, as far as the connection can tell."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.game import storage, versions
from bobcrew.workshops.minecraft.placement import belongings, ground, inscribing, likeness
from bobcrew.workshops.minecraft.placement.changes import Change, Survey
from bobcrew.workshops.minecraft.placement.world import Mask, World
from bobcrew.workshops.minecraft.voxels import Grid, Position, Tags

_OTHER_KEEPERS = (
    *("beacon", "beehive", "bee_nest", "_banner", "player_head", "player_wall_head", "spawner", "vault"),
    *("command_block", "structure_block", "jigsaw", "end_gateway", "suspicious_sand", "suspicious_gravel"),
)
"""By how the name ends. Like containers and signs, these keep something that their state does not tell."""


def survey(world: World, change: Change, recognise: Callable[[Grid, Mask], tuple[Grid, Mask]] | None = None) -> Survey:
    """A container or sign that is right already is recorded just as the change has it, so that nothing touches it.

    `recognise` may tell what some of the unread cells hold.
    """
    before, unread = (world.read(change.box), np.zeros_like(change.cells)) if world.reads else _probed(world, change)
    if recognise and unread.any():
        before, unread = recognise(before, unread)
    known = world.about.versions
    data_version = change.grid.data_version or before.data_version or (known or [versions.DEFAULT])[-1].data_version
    keepers = change.cells & ground.where(before, keeps_something)
    spared = keepers & ~likeness.differing(before, likeness.lasting(change.grid), keepers)
    saved, unsaved = dict[Position, Tags](), list[Position]()
    for (x, y, z), at in places(change, keepers):
        wanted = change.grid.block_entities.get((x, y, z), {})
        tags = world.contents(at) if _holds_anything(wanted) or not spared[y, z, x] else None
        if spared[y, z, x] and (tags is None or belongings.alike(wanted, tags)):
            saved |= {(x, y, z): wanted} if wanted else {}
            continue
        spared[y, z, x], block = False, before.palette[before.cells[y, z, x]]
        if tags is not None and not _holds_anything(tags):
            continue
        if tags and inscribing.commands(at, block, tags, data_version=data_version, limit=world.command_bytes):
            saved[x, y, z] = tags
        else:
            unsaved.append((x, y, z))
    before = replace(_as_wanted(before, change.grid, spared), block_entities=saved, data_version=data_version)
    return Survey(before=before, unread=unread, unsaved=tuple(unsaved))


def _probed(world: World, change: Change) -> tuple[Grid, Mask]:
    box, grid = change.box, change.grid
    occupied = world.occupied(box, change.cells)
    right = occupied & ~ground.where(grid, ground.is_air)
    if right.any():
        right &= ~world.differing(box, likeness.lasting(grid), right)
    return Grid(grid.palette, np.where(right, grid.cells, 0).astype(np.uint16)), occupied & ~right


def keeps_something(block: Block) -> bool:
    """A mod's block may keep anything."""
    if "false" in (block.get("has_book"), block.get("has_record")):
        return False
    return storage.stores(block) or block.name.endswith(_OTHER_KEEPERS) or ":" in block.name


def _holds_anything(tags: Tags) -> bool:
    return bool(tags.keys() - {"id"})


def places(change: Change, cells: Mask) -> Iterator[tuple[Position, Position]]:
    """Each from the change's corner, and in the world."""
    return (((x, y, z), change.in_world((x, y, z))) for y, z, x in np.argwhere(cells).tolist())


def _as_wanted(before: Grid, wanted: Grid, cells: Mask) -> Grid:
    palette, numbers = list(before.palette), before.cells.copy()
    for number in np.unique(wanted.cells[cells]).tolist():
        if (block := wanted.palette[number]) not in palette:
            palette.append(block)
        numbers[cells & (wanted.cells == number)] = palette.index(block)
    return replace(before, palette=tuple(palette), cells=numbers)
