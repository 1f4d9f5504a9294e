"""Where a build goes, which cells it covers there, and whether it may."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import ndimage

from bobcrew.runtime.errors import Refused
from bobcrew.runtime.minecraft_settings import BORDER, Corners
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement import founding, ground
from bobcrew.workshops.minecraft.placement.changes import Change
from bobcrew.workshops.minecraft.placement.world import Heights, Mask, Whereabouts, World
from bobcrew.workshops.minecraft.voxels import Grid, Position

GAP = 2
"""Free cells between the player and the build."""
SLAB = 16
"""Layers searched for the ground at a time. What hangs higher than this over the player is no ground of theirs."""

Grounded = Callable[[Box, Heights], Heights]
"""Lowers the tops of a box's columns to the ground, where they are known to be those of a building."""


def _as_seen(box: Box, tops: Heights) -> Heights:
    return tops


def facing(player: Whereabouts) -> int:
    """The clockwise quarter turns that put a south front towards the player."""
    return (_looks(player) + 2) % 4


def in_front(
    world: World, player: Whereabouts, size: Position, heights: range, grounded: Grounded = _as_seen
) -> Position:
    """The corner of a build of this size, once it is turned. The world must be the one that was entered."""
    (x, feet, z), (width, _, length) = player.position, size
    west = (x - width // 2, x - GAP - width, x - width // 2, x + GAP + 1)[_looks(player)]
    north = (z + GAP + 1, z - length // 2, z - GAP - length, z - length // 2)[_looks(player)]
    feet = min(max(feet, heights.start), heights[-1])
    footprint = Box.sized((west, feet, north), (width, 1, length))
    require_inside(footprint, heights, None)
    if _is_under_cover(world, (x, feet, z), heights):
        top = _cave_floor(world, footprint, heights)
    else:
        top = _highest_ground(world, footprint, heights, grounded)
    return west, feet if top is None else top + 1, north


def change_for(world: World, grid: Grid, corner: Position, *, founded: bool, heights: range) -> Change:
    """A foundation makes the change's corner lower than `corner`. A change places no entities."""
    require_inside(Box.sized(corner, grid.size), heights, None)
    void = ground.where(grid, lambda block: block.name == "structure_void")
    grid = replace(grid, cells=np.where(void, 0, grid.cells).astype(np.uint16), entities=())
    change = Change(corner, grid, _with_its_air(~ground.where(grid, ground.is_air)) & ~void)
    return founding.founded(world, change, heights) if founded else change


def require_inside(box: Box, heights: range, region: Corners | None) -> None:
    (west, bottom, north), (east, top, south) = box
    if bottom < heights.start or top > heights[-1]:
        fits = top - bottom < len(heights)
        way = f"{heights.start - bottom} higher" if bottom < heights.start else f"{top - heights[-1]} lower"
        raise Refused(
            f"It would reach from y={bottom} to y={top}, but this world holds blocks only from y={heights.start} to "
            f"y={heights[-1]}. {f'Put it at least {way}' if fits else 'Make it less tall'}."
        )
    if min(west, north) < -BORDER or max(east, south) >= BORDER:
        raise Refused(f"It would cover {box}, past the world's edge at {BORDER:,} blocks. Choose a site further in.")
    if region and not (allowed := Box.between(region[:3], region[3:])).holds(box):
        raise Refused(
            f"It would cover {box}, and Bob may build only within {allowed}. "
            "Choose a site inside that, or change `region` in the settings."
        )


def _looks(player: Whereabouts) -> int:
    """South, west, north or east."""
    return int((player.yaw + 45) // 90) % 4


def _is_under_cover(world: World, feet: Position, heights: range) -> bool:
    """In a cave, in the Nether or indoors. A diver is not: the build belongs on the water."""
    head, column = feet[1] + 1, Box(feet, feet)
    if head >= heights[-1] or world.surface(column.levels(head, head)).max() == head:
        return False
    return bool(world.surface(column.levels(head + 1, heights[-1])).max() > head)


def _cave_floor(world: World, footprint: Box, heights: range) -> int | None:
    """Ground that reaches the player's head is a wall, which the build is dug into."""
    head = footprint.low[1] + 1
    bottom = max(head - founding.MAX_DEPTH, heights.start)
    tops = world.surface(footprint.levels(bottom, head))
    floors = tops[(tops >= bottom) & (tops < head)]
    if (tops == head).any():
        return int(floors.max(initial=head - 2))
    return int(floors.max()) if floors.size else _highest_below(world, footprint, bottom - 1, heights)


def _highest_ground(world: World, footprint: Box, heights: range, grounded: Grounded) -> int | None:
    feet, found = footprint.low[1], None
    for bottom in range(feet, heights.stop, SLAB):
        slab = footprint.levels(bottom, min(bottom + SLAB - 1, heights[-1]))
        top = int(grounded(slab, _hills(world, slab)).max())
        found = top if top >= bottom else found
        if top < slab.high[1]:
            break
    return _highest_below(world, footprint, feet - 1, heights, grounded) if found is None else found


def _hills(world: World, slab: Box) -> Heights:
    """A house is no hill. A build that runs into it asks first, as one on its roof would not."""
    if not world.reads:
        return world.surface(slab)
    hill = ground.where(world.read(slab), lambda block: ground.is_ground(block) and ground.is_natural(block))
    return ground.highest(hill, slab.low[1])


def _highest_below(
    world: World, footprint: Box, start: int, heights: range, grounded: Grounded = _as_seen
) -> int | None:
    """What is level with the player's soles is ground to them, even if it is a roof or a paved square."""
    for top in range(start, heights.start - 1, -SLAB):
        slab = footprint.levels(max(top - SLAB + 1, heights.start), top)
        tops = world.surface(slab)
        if (found := tops >= slab.low[1]).any():
            return start if tops.max() == start else int(grounded(slab, tops)[found].max())
    return None


def _with_its_air(blocks: Mask) -> Mask:
    """The blocks, the air that they enclose within a layer, and all that is over either."""
    sideways = np.zeros((3, 3, 3), bool)
    sideways[1] = ndimage.generate_binary_structure(2, 1)
    spaces, count = ndimage.label(~blocks, sideways)
    enclosed = np.ones(count + 1, bool)
    for edge in (spaces[:, 0], spaces[:, -1], spaces[:, :, 0], spaces[:, :, -1]):
        enclosed[edge] = False
    covered: Mask = np.logical_or.accumulate(blocks | enclosed[spaces], axis=0)
    return covered
