"""Every block and state exists in the chosen release."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.game import registry
from bobcrew.workshops.minecraft.game.versions import DEFAULT, Version
from bobcrew.workshops.minecraft.validation.faults import Fault
from bobcrew.workshops.minecraft.validation.site import Author, Site, Spots, looked_up
from bobcrew.workshops.minecraft.validation.wording import clipped, listed
from bobcrew.workshops.minecraft.voxels import Grid

MAX_EXPLAINED = 12
"""Of unknown names, and of wrong states. Each costs a search, and a modded file has thousands."""


def check(
    grid: Grid, version: Version = DEFAULT, *, author: Author | None = None, but: Collection[str] = ()
) -> list[Fault]:
    """The faults of a grid's names and states, except those of the blocks named in `but`."""
    wrong = [index for index, block in enumerate(grid.palette) if block.name not in but and is_wrong(block, version)]
    if not wrong:
        return []
    site, counts = Site(grid, author), grid.counts
    alike: dict[tuple[str, ...], list[Block]] = {}
    for block in (grid.palette[index] for index in wrong if counts[index]):
        alike.setdefault((block.name, *registry.state_problems(block, version)), []).append(block)
    groups = list(alike.values())
    faults: list[Fault] = []
    for blocks in groups[:MAX_EXPLAINED]:
        spots = _holding(site, frozenset(blocks))
        where = f"It is in {counted(len(spots), 'place')}: {site.places(spots)}."
        faults += (replace(fault, message=f"{fault.message} {where}") for fault in _explained(blocks[0], version))
    return [*faults, *_unexplained([blocks[0] for blocks in groups[MAX_EXPLAINED:]], version)]


def check_written(written: Iterable[tuple[str, Block]], version: Version) -> Iterator[Fault]:
    """The faults of blocks, each given with the words that say where it is written."""
    places: dict[Block, list[str]] = {}
    for where, block in written:
        if is_wrong(block, version):
            places.setdefault(block if registry.exists(block.name, version) else Block(block.name), []).append(where)
    blocks = list(places)
    for block in blocks[:MAX_EXPLAINED]:
        for fault in _explained(block, version):
            yield from (replace(fault, message=f"{where}{fault.message}") for where in places[block])
    yield from _unexplained(blocks[MAX_EXPLAINED:], version)


def is_wrong(block: Block, version: Version) -> bool:
    return not registry.exists(block.name, version) or bool(registry.state_problems(block, version))


def fitted(grid: Grid, version: Version) -> tuple[Grid, list[str]]:
    """The grid with its blocks named as `version` names them, and a note of each change. No cell changes its block."""
    blocks = [registry.fitted(block, version) for block in grid.palette]
    notes = [refit(old, new, version) for old, new in zip(grid.palette, blocks, strict=True) if old != new]
    numbers = {block: number for number, block in enumerate(dict.fromkeys(blocks))}
    cells = grid.cells
    if len(numbers) < len(blocks):
        cells = looked_up(np.array([numbers[block] for block in blocks], np.uint16), np.ascontiguousarray(cells))
    return replace(grid, palette=tuple(numbers), cells=cells), list(dict.fromkeys(notes))


def refit(old: Block, new: Block, version: Version) -> str:
    if old.name != new.name:
        return f"{old.name} was read as {new.name}, its name in Minecraft {version}."
    lost = ", ".join(f"{key}={value}" for key, value in old.properties if not new.get(key))
    return f"{old.name} has no {lost} in Minecraft {version}, so that was left out."


def _holding(site: Site, blocks: frozenset[Block]) -> Spots:
    return site.spots(lambda block, _: block in blocks)


def _explained(block: Block, version: Version) -> Iterator[Fault]:
    if problem := registry.name_problem(clipped(block.name), version):
        yield Fault(code="unknown_block", message=problem)
    for problem in registry.state_problems(block, version):
        yield Fault(code="bad_state", message=problem)


def _unexplained(blocks: list[Block], version: Version) -> Iterator[Fault]:
    if blocks:
        examples = listed([clipped(str(block).removeprefix("minecraft:")) for block in blocks])
        yield Fault(code="unknown_blocks", message=f"Minecraft {version} also lacks {examples}.")
