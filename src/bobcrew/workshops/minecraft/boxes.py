"""A box of cells, in a blueprint or in a world."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bobcrew.workshops.minecraft.voxels import Position

_Numbers = NDArray[np.integer]
_Slice = slice


class _Span(Protocol):
    @property
    def start(self) -> Position: ...
    @property
    def end(self) -> Position: ...


class Box(NamedTuple):
    low: Position
    high: Position
    """Inside the box."""

    @classmethod
    def between(cls, a: Position, b: Position) -> "Box":
        return cls(
            (min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2])), (max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2]))
        )

    @classmethod
    def of(cls, step: _Span) -> "Box":
        return cls.between(step.start, step.end)

    @classmethod
    def sized(cls, low: Position, size: Position) -> "Box":
        return cls(low, (low[0] + size[0] - 1, low[1] + size[1] - 1, low[2] + size[2] - 1))

    @property
    def size(self) -> Position:
        return self.high[0] - self.low[0] + 1, self.high[1] - self.low[1] + 1, self.high[2] - self.low[2] + 1

    @property
    def shape(self) -> tuple[int, int, int]:
        """As arrays have it: by [y, z, x]."""
        width, height, length = self.size
        return height, length, width

    @property
    def volume(self) -> int:
        width, height, length = self.size
        return width * height * length

    def levels(self, bottom: int, top: int) -> "Box":
        """The same plan between other heights."""
        return Box((self.low[0], bottom, self.low[2]), (self.high[0], top, self.high[2]))

    def slice(self, side: str, first: int = 0, count: int = 1) -> "Box":
        """`count` layers, of which the first is `first` in from a side, from the `top` or from the `bottom`."""
        axis = 0 if side in ("east", "west") else 2 if side in ("north", "south") else 1
        (low, high), count = map(list, self), min(count, self.size[axis] - first)
        low[axis] = high[axis] - first - count + 1 if side in ("east", "south", "top") else low[axis] + first
        high[axis] = low[axis] + count - 1
        return Box((low[0], low[1], low[2]), (high[0], high[1], high[2]))

    def indices(self) -> tuple[_Numbers, _Numbers, _Numbers]:
        """y, z and x from its corner, as arrays that broadcast."""
        y, z, x = (np.arange(count, dtype=np.int16) for count in self.shape)
        return y[:, None, None], z[None, :, None], x[None, None, :]

    def holds(self, other: "Box") -> bool:
        return self.overlap(other) == other

    def overlap(self, other: "Box") -> "Box | None":
        (x, y, z), (far_x, far_y, far_z) = map(max, self.low, other.low), map(min, self.high, other.high)
        return Box((x, y, z), (far_x, far_y, far_z)) if x <= far_x and y <= far_y and z <= far_z else None

    def within(self, outer: "Box") -> tuple[_Slice, ...]:
        """Where its cells are in an array that covers `outer`."""
        return tuple(slice(self.low[n] - outer.low[n], self.high[n] - outer.low[n] + 1) for n in (1, 2, 0))

    def tiles(self, side: int) -> Iterator["Box"]:
        """Full-height parts of at most `side` by `side`, in rows that run to and fro, so each touches the last."""
        columns = range(self.low[0], self.high[0] + 1, side)
        for row, z in enumerate(range(self.low[2], self.high[2] + 1, side)):
            for x in reversed(columns) if row % 2 else columns:
                far = min(x + side - 1, self.high[0]), self.high[1], min(z + side - 1, self.high[2])
                yield Box((x, self.low[1], z), far)

    def halves(self) -> tuple["Box", "Box"]:
        """Across its longest side, the lower first."""
        length = max(self.size)
        side = ("west", "bottom", "north")[self.size.index(length)]
        return self.slice(side, 0, length // 2), self.slice(side, length // 2, length)

    def around(self, cells: NDArray[np.bool_]) -> "Box | None":
        """The smallest box that has all of these cells of it."""
        x, y, z = (np.flatnonzero(cells.any(axis=others)).tolist() for others in ((0, 1), (1, 2), (0, 2)))
        if not x:
            return None
        west, bottom, north = self.low
        return Box((west + x[0], bottom + y[0], north + z[0]), (west + x[-1], bottom + y[-1], north + z[-1]))

    def __str__(self) -> str:
        return " to ".join(map(spelled, self))


def spelled(at: Position) -> str:
    """As `--at` takes it."""
    return ",".join(map(str, at))
