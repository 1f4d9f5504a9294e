"""The one voxel grid, which pictures and files are made from."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bobcrew.workshops.minecraft.blocks import EMPTY, Block

Cells = NDArray[np.uint16]


@dataclass(frozen=True, eq=False)
class Grid:
    palette: tuple[Block, ...]
    cells: Cells
    """Indices into the palette, by [y, z, x]: the order of a schematic file."""

    @property
    def size(self) -> tuple[int, int, int]:
        height, length, width = self.cells.shape
        return width, height, length

    @property
    def materials(self) -> dict[str, int]:
        """How many there are of each block other than air, the commonest first."""
        counts = Counter[str]()
        for block, count in zip(
            self.palette, np.bincount(self.cells.ravel(), minlength=len(self.palette)), strict=True
        ):
            if count and block.name not in EMPTY:
                counts[f"minecraft:{block.name}"] += int(count)
        return dict(counts.most_common())

    @property
    def blocks(self) -> int:
        return sum(self.materials.values())

    def holds_the_same_as(self, other: "Grid") -> bool:
        place = {block: index for index, block in enumerate(other.palette)}
        translated = np.array([place.get(block, -1) for block in self.palette])[self.cells]
        return np.array_equal(translated, other.cells)
