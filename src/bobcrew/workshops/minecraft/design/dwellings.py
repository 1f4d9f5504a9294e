"""What houses and cottages share: their storeys, their limits, a chimney and the rooms inside."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.blueprint.sketch import Plot, Sketch
from bobcrew.workshops.minecraft.design import floors, furniture, roofs, rooms
from bobcrew.workshops.minecraft.design.kinds.kind import Kind
from bobcrew.workshops.minecraft.design.wishes import Measures, Wish, require

MAX_FLOORS = 6
LOW_STOREY = 4
"""Where a stated height leaves no room for more."""
_LEAST_RISE = 2
_HIGHEST_RISE = 12
_ENDS = 2
"""The ground layer and the chimney's top."""


def levels(measures: Measures, storey: int, span: int) -> tuple[list[int], int]:
    """The height of each floor and of the top ceiling, and the roof's rise above that. Upper storeys are alike."""
    count, rise = measures.floors, _usual_rise(span)
    if measures.height is None:
        return [floor * storey for floor in range(count + 1)], rise
    room = measures.height - _ENDS
    if room - count * storey >= (steep := roofs.rise_of(span, "steep")):
        rise = steep
    rise = min(rise, max(_LEAST_RISE, room - count * LOW_STOREY), room - LOW_STOREY + 1)
    upper = (room - rise) // count
    return [0, *(room - rise - upper * above for above in reversed(range(count)))], rise


def _usual_rise(span: int) -> int:
    rise = roofs.rise_of(span, "normal")
    return rise if rise <= _HIGHEST_RISE else roofs.rise_of(span, "low")


def bands(sketch: Sketch, heights: list[int]) -> Iterator[tuple[int, int]]:
    """The floor and ceiling of the ground storey, and then of the next, which is repeated for all above it."""
    yield heights[0], heights[1]
    if len(heights) > 2:
        with sketch.repeated(len(heights) - 2, (0, heights[2] - heights[1], 0)):
            yield heights[1], heights[2]


def lay_floors(sketch: Sketch, plot: Plot, heights: list[int]) -> None:
    """Every floor, and a top ceiling of slabs, on which no monster can appear in the dark attic."""
    sketch.fill(plot, 0, "$planks")
    with sketch.repeated(len(heights) - 2, (0, heights[-1] - heights[-2], 0)):
        sketch.fill(plot, heights[1], "$planks")
    sketch.fill(plot, heights[-1], "$planks_slab")


def chimney(sketch: Sketch, stack: Plot, y: tuple[int, int]) -> None:
    foot, top = y
    sketch.fill(stack, (foot, top - 1), "$base")
    sketch.fill(stack, top, "$trim_slab")
    sketch.set(stack.east, top, stack.south, "campfire")


def move_in(sketch: Sketch, area: set[floors.Cell], heights: list[int], partitions: Sequence[int] = ()) -> None:
    """Stairs, light and furniture."""
    storeys = [floors.Room.of(sketch, area, floor, ceiling) for floor, ceiling in pairwise(heights)]
    uses: list[furniture.Use] = ["kitchen", "bedroom", "study", "bedroom", "parlour"]
    rooms.fill(storeys, uses if storeys[1:] else ["cabin", "bedroom"], partitions)


def check(kind: Kind, wish: Wish) -> None:
    what, (lowest, highest) = f"A {wish.variant or kind.name}", kind.heights
    if wish.floors is not None:
        require(wish.floors, (1, MAX_FLOORS), what, "floors")
        what += f" with {counted(wish.floors, 'floor')}"
        if wish.floors > 1:
            lowest = wish.floors * LOW_STOREY + _LEAST_RISE + _ENDS
    require(wish.width, kind.widths, what, "blocks wide")
    require(wish.depth, kind.depths, what, "blocks deep")
    require(wish.height, (lowest, highest), what, "blocks high")


def floors_for(wish: Wish, measures: Measures, usual: int) -> int:
    """Those stated, or as many as suit a stated height."""
    if wish.floors or not wish.height:
        return wish.floors or usual
    room = wish.height - _ENDS - _usual_rise(min(measures.width, measures.depth))
    return max(1, min(MAX_FLOORS, (room + 1) // (LOW_STOREY + 1)))
