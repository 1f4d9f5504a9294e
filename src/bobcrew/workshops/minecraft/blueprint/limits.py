"""How large a blueprint may be. All but the number of blocks is known before a cell is allocated."""

from collections.abc import Callable, Sequence

from bobcrew.runtime.minecraft_settings import BORDER
from bobcrew.workshops.minecraft.blueprint import shapes
from bobcrew.workshops.minecraft.blueprint.expansion import Placed
from bobcrew.workshops.minecraft.blueprint.mistakes import Uncompilable, Where
from bobcrew.workshops.minecraft.blueprint.operations import Shape
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.validation.faults import Fault

MAX_HEIGHT = 256
MAX_BLOCKS = 5_000_000
"""The user can lift this one."""
MAX_CELLS = 40_000_000
MAX_SIDE = 4096
MAX_PAINTED = 600_000_000
AIR_ALLOWANCE = 8
"""Steps may span this much more than the build's height, as they clear headroom and carve past its ends."""


def measured(placed: Sequence[Placed], extent: Callable[[Shape], Box]) -> tuple[Box, list[Fault]]:
    """The box around all the shapes, and the limits that they break."""
    known: dict[int, tuple[Box, int]] = {}
    corners, painted = [], 0
    for shape, _, pose, _, _ in placed:
        if id(shape) not in known:
            box = extent(shape)
            known[id(shape)] = box, shapes.cost(shape, box)
        box, cost = known[id(shape)]
        corners += [pose.point(box.low), pose.point(box.high)]
        painted += cost
    x, y, z = zip(*corners, strict=True)
    box = Box((min(x), min(y), min(z)), (max(x), max(y), max(z)))
    width, height, length = box.size

    def step(values: Sequence[int], value: int) -> Where:
        return placed[values.index(value) // 2].where

    if height > MAX_HEIGHT + AIR_ALLOWANCE or box.volume > MAX_CELLS or max(width, length) > MAX_SIDE:
        values = y if height > MAX_HEIGHT + AIR_ALLOWANCE else x if width >= length else z
        message = f"{step(values, max(values, key=abs))} reaches furthest. {_spanning(box.size)}"
    elif max(map(abs, box.low + box.high)) > BORDER:
        message = f"The blueprint lies more than {BORDER:,} blocks out. Build it near [0, 0, 0]."
    elif painted > MAX_PAINTED:
        dearest = max(placed, key=lambda one: known[id(one.shape)][1]).where
        message = (
            f"{dearest} is the largest of steps that paint {painted:,} cells in all. The limit is {MAX_PAINTED:,}, so "
            "draw over the same place less often."
        )
    else:
        return box, []
    return box, [Fault(code="too_large", message=message)]


def require_within(size: tuple[int, int, int], blocks: int, max_blocks: int | None) -> None:
    if size[1] > MAX_HEIGHT:
        raise Uncompilable.because("too_large", _spanning(size))
    if max_blocks is not None and blocks > max_blocks:
        raise Uncompilable.because(
            "too_many_blocks",
            f"The build has {blocks:,} blocks, and the limit is {max_blocks:,}. Make it smaller or hollow, or raise "
            "the limit with --max-blocks.",
        )


def _spanning(size: tuple[int, int, int]) -> str:
    # A model can write a number with more digits than Python will print.
    spans = " x ".join(str(count) if count <= BORDER else f"over {BORDER:,}" for count in size)
    return (
        f"The blueprint spans {spans} blocks. The limits are {MAX_HEIGHT} high, {MAX_SIDE:,} a side and "
        f"{MAX_CELLS:,} cells in all, so make it smaller."
    )
