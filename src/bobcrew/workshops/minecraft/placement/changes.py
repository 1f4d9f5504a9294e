"""A change to a world. A build, a piece of terrain work and an undo each come down to one."""

from dataclasses import dataclass

from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement.world import Mask
from bobcrew.workshops.minecraft.voxels import Grid, Position


@dataclass(frozen=True, eq=False)
class Change:
    corner: Position
    """Where the grid's lowest north-west cell lies in the world."""
    grid: Grid
    cells: Mask
    """The cells that are to become as the grid has them, even if that is air. No other cell is touched."""

    @property
    def box(self) -> Box:
        return Box.sized(self.corner, self.grid.size)

    def in_world(self, at: Position) -> Position:
        return self.corner[0] + at[0], self.corner[1] + at[1], self.corner[2] + at[2]


@dataclass(frozen=True, eq=False, kw_only=True)
class Survey:
    """What a change's box held before it."""

    before: Grid
    """With the block entities that could be read. A cell that is `unread` has air here."""
    unread: Mask
    """The cells that hold something which the connection could not tell."""
    unsaved: tuple[Position, ...] = ()
    """The containers and signs whose contents cannot be read, or cannot be put back. From the box's corner."""
