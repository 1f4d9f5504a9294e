"""A build in words: its size, what to gather for it, and how long it takes to place."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.game import registry
from bobcrew.workshops.minecraft.preview.items import is_second_half, items_for
from bobcrew.workshops.minecraft.voxels import Grid

SHULKER_SLOTS = 27
COMMANDS_PER_SECOND = 20
"""Assumed: one for each tick of the game."""
MAX_SECONDS = 90
MAX_MINUTES = 90
"""A longer time is told in the next larger unit."""
_ENOUGH = {"water_bucket": 2, "flint_and_steel": 1}
"""Two buckets make a spring that never runs dry."""
_STACK_SIZES = dict.fromkeys(("water_bucket", "lava_bucket", "powder_snow_bucket", "flint_and_steel"), 1)
"""Of items that are no block, and so are not in the registry."""


@dataclass(frozen=True)
class Need:
    item: str
    """Its id, without `minecraft:`."""
    count: int
    block: str
    """The name of a block that it places."""

    @property
    def stack_size(self) -> int:
        return _STACK_SIZES.get(self.item) or registry.stack_size(self.item)

    @property
    def label(self) -> str:
        return self.item.replace("_", " ")

    @property
    def amount(self) -> str:
        return in_stacks(self.count, self.stack_size)

    def __str__(self) -> str:
        return f"{self.label}: {self.amount}"


def gather(grid: Grid) -> list[Need]:
    """The items that it takes to build by hand, the most numerous first."""
    firsts, seconds, blocks = Counter[str](), Counter[str](), dict[str, str]()
    cells = grid.counts
    for index in np.flatnonzero(cells):
        block = grid.palette[index]
        for item in items_for(block):
            (seconds if is_second_half(block) else firsts)[item] += int(cells[index])
            blocks.setdefault(item, "water" if item == "water_bucket" else block.name)
    # The larger count of the two halves, since the edge of a file may have cut some off.
    needs = [
        Need(item, min(count, _ENOUGH.get(item, count)), blocks[item]) for item, count in (firsts | seconds).items()
    ]
    return sorted(needs, key=lambda need: (-need.count, need.item))


def materials(grid: Grid, *, most: int | None = None) -> list[str]:
    """A line for each item. Those past the first `most` are summed up in one more line."""
    needs = gather(grid)
    shown, rest = needs[:most], needs[len(needs[:most]) :]
    more = f"and {counted(sum(need.count for need in rest), 'item')} of {counted(len(rest), 'other kind')}"
    return [*map(str, shown), *([more] if rest else [])]


def in_stacks(count: int, stack_size: int = registry.STACK) -> str:
    """Such as "12", "3 stacks + 12" or "2 shulker boxes + 1 stack"."""
    boxes, loose = divmod(count, SHULKER_SLOTS * stack_size)
    stacks, loose = divmod(loose, stack_size) if stack_size > 1 else (0, loose)
    terms = (
        boxes and counted(boxes, "shulker box", "es"),
        stacks and counted(stacks, "stack") + ("" if stack_size == registry.STACK else f" of {stack_size}"),
        loose and str(loose),
    )
    return " + ".join(term for term in terms if term) or "0"


def extent(grid: Grid) -> str:
    width, height, depth = grid.size
    return f"{width} wide, {depth} deep and {height} high: {counted(grid.blocks, 'block')}"


def placing_seconds(commands: int) -> float:
    return commands / COMMANDS_PER_SECOND


def placing_time(commands: int) -> str:
    """Such as "1,200 commands: about 60 seconds at an assumed 20 a second"."""
    seconds = placing_seconds(commands)
    if seconds < 1:
        time = "under a second"
    elif seconds <= MAX_SECONDS:
        time = f"about {counted(round(seconds), 'second')}"
    elif seconds <= MAX_MINUTES * 60:
        time = f"about {round(seconds / 60)} minutes"
    else:
        time = f"about {seconds / 3600:,.1f} hours"
    return f"{counted(commands, 'command')}: {time} at an assumed {COMMANDS_PER_SECOND} a second"
