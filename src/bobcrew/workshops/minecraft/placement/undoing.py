"""Taking a change back, in the cells that still hold what Bob placed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.commands import leaning
from bobcrew.workshops.minecraft.game import ageing, registry, storage
from bobcrew.workshops.minecraft.game.versions import DEFAULT, Version
from bobcrew.workshops.minecraft.placement import belongings, leftovers, likeness
from bobcrew.workshops.minecraft.placement.changes import Change, Survey
from bobcrew.workshops.minecraft.placement.world import Mask, Outcome, World
from bobcrew.workshops.minecraft.voxels import Grid, Position

_SINGLE_STACKS = {"lectern": "Book", "jukebox": "RecordItem", "decorated_pot": "item"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Standing:
    """What has become of a change."""

    still: Mask
    """The cells to take back."""
    found: Grid
    """What they hold, as far as it is known: the `before` for the steps of the undo."""
    kept: tuple[Position, ...]
    """The containers and signs that stay since their contents have changed, in the world."""
    untold: tuple[Position, ...]
    """Those that stay since the server could tell what is in them, and does not."""
    holding: int
    """How many of Bob's blocks stay since they hold up something that does."""
    unchecked: tuple[Position, ...]
    """The containers and signs that are taken back since the server has no command to tell what is in them."""


def standing(world: World, change: Change, survey: Survey | None = None) -> Standing:
    """With the survey, a block that holds something up is taken back if what was there before holds it as well."""
    around = leftovers.read_around(world, change) if world.reads else None
    found, placed = _as_read(change, around) if around else _as_probed(world, change)
    kept, untold, unchecked, held = [], [], [], {}
    still = placed.copy()
    for y, z, x in np.argwhere(placed & leaning.having(found, storage.stores).reshape(placed.shape)).tolist():
        at = change.in_world((x, y, z))
        ours, theirs = change.grid.block_entities.get((x, y, z), {}), world.contents(at)
        if theirs is None and _lacks_data(world, at):
            unchecked.append(at)
        elif theirs is None:
            if not _is_proven_empty(world, at, found.palette[found.cells[y, z, x]]):
                untold.append(at)
                still[y, z, x] = False
        elif not belongings.alike(ours, theirs):
            kept.append(at)
            still[y, z, x] = False
        held[x, y, z] = ours if theirs is None else theirs
    found = replace(found, block_entities={**change.grid.block_entities, **held})
    around = around or leftovers.probed(world, change, found, placed)
    holding = leftovers.holding(around, change, still, survey.before if survey else None)
    return Standing(
        still=still & ~holding,
        found=found,
        kept=tuple(kept),
        untold=tuple(untold),
        holding=int(holding.sum()),
        unchecked=tuple(at for at in unchecked if not holding[_cell(change, at)]),
    )


def reverse(change: Change, survey: Survey, still: Mask) -> Change:
    """The change that puts back what was there, with its contents. A cell that could not be read becomes air."""
    before, cells = survey.before, still & change.cells
    restored = (before.cells * ~survey.unread).ravel()
    # Half a door or a bed cannot stand, so it stays away if a player has taken the other half's cell.
    pairs, taken = leaning.halves(before), (change.cells & ~still).ravel()
    for one, other in (pairs, pairs.back):
        restored[one[taken[other]]] = 0
    grid = replace(before, cells=restored.reshape(cells.shape), entities=())
    held = {
        (x, y, z): tags for (x, y, z), tags in before.block_entities.items() if cells[y, z, x] and grid.cells[y, z, x]
    }
    return Change(change.corner, replace(grid, block_entities=held), cells)


def _lacks_data(world: World, at: Position) -> bool:
    """A plugin server has the command, and calls it unknown to one who may not use it."""
    world.visit(Box(at, at))
    return not world.about.plugins and world.run("data get block {} {} {}".format(*at)).outcome == Outcome.UNKNOWN


def _is_proven_empty(world: World, at: Position, block: Block) -> bool:
    """With `sendCommandFeedback` off, the game still says that a test has failed."""
    if block.name.endswith("_sign"):
        return False
    path = _SINGLE_STACKS.get(block.name, "Items[0]")
    return world.run("execute if data block {} {} {} {}".format(*at, path)).text.startswith("Test failed")


def _cell(change: Change, at: Position) -> tuple[int, int, int]:
    return at[1] - change.corner[1], at[2] - change.corner[2], at[0] - change.corner[0]


def _as_read(change: Change, around: leftovers.Around) -> tuple[Grid, Mask]:
    found = replace(around.grid, cells=around.grid.cells[change.box.within(around.box)])
    other = likeness.differing(found, likeness.bare(change.grid), change.cells)
    for guess, cells in guesses(change.grid):
        other &= ~cells | likeness.differing(found, guess, other & cells)
    return found, change.cells & ~other


def _as_probed(world: World, change: Change) -> tuple[Grid, Mask]:
    grid = change.grid
    other = world.differing(change.box, likeness.bare(grid), change.cells)
    numbers = {block: number for number, block in enumerate(dict.fromkeys(grid.palette))}
    found = np.array([numbers[block] for block in grid.palette], np.uint16)[grid.cells]
    for guess, cells in guesses(grid, world.about.versions or [DEFAULT]):
        if (asked := other & cells).any():
            turned = asked & ~world.differing(change.box, guess, asked)
            places = [numbers.setdefault(block, len(numbers)) for block in guess.palette]
            found[turned] = np.array(places, np.uint16)[guess.cells[turned]]
            other = other & ~turned
    return replace(grid, palette=tuple(numbers), cells=found), change.cells & ~other


def guesses(grid: Grid, versions: Sequence[Version] = ()) -> Iterator[tuple[Grid, Mask]]:
    """What each cell is likeliest to have turned into, then the next likeliest; with the cells that have a guess.

    Only blocks that all of `versions` have, as a server may take a question after another for a fault.
    """
    names = [
        [name for name in ageing.turns_into(block.name) if all(registry.exists(name, one) for one in versions)]
        for block in grid.palette
    ]
    for rank in range(max(map(len, names))):
        numbers = {Block("air"): 0}
        places = [numbers.setdefault(Block(some[rank]), len(numbers)) if rank < len(some) else 0 for some in names]
        guess = Grid(tuple(numbers), np.array(places, np.uint16)[grid.cells])
        yield guess, np.array([rank < len(some) for some in names])[grid.cells]
