"""A round tower: a flared foot, a shaft, a battlemented crown, and a turret under a spire."""

from collections.abc import Sequence
from itertools import cycle, pairwise

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.blueprint.sketch import Plot, Sketch
from bobcrew.workshops.minecraft.design import furniture, parts, rooms, stairways, tapers
from bobcrew.workshops.minecraft.design.floors import Room, bounds, moved
from bobcrew.workshops.minecraft.design.kinds.fortlet import slim_tower
from bobcrew.workshops.minecraft.design.kinds.kind import Kind
from bobcrew.workshops.minecraft.design.wishes import Measures, Wish, require

MAX_FLOORS = 20
TOWER_STOREY = 5
_SLENDERNESS = 1.32
"""A tower is at least this many times as high as it is wide."""
_ROUND = 7
"""A narrower tower is square."""
_LOWEST_ROOFED = 12
_TURRET, _LOOKOUT = 5, 4
"""From the crown's floor to its eaves."""
_TURRET_WIDTH, _TURRET_HEIGHT = 9, 20
"""The smallest tower that has a turret."""
_USES: tuple[furniture.Use, ...] = ("store", "kitchen", "bedroom", "study", "workshop")


def design(sketch: Sketch, measures: Measures) -> None:
    plot, top = Plot(0, 0, measures.width - 1, measures.depth - 1), (measures.height or 0) - 1
    count, roofless = measures.floors, top + 1 < _TURRET_HEIGHT and measures.roof is None
    if min(plot.width, plot.depth) < _ROUND:
        slim_tower(sketch, plot, top, count, spired=measures.roof is not None)
        return
    deck = top - parts.FLAG_HEIGHT if roofless else deck_height(plot, top, least=count * TOWER_STOREY)
    levels = [round(deck * floor / count) for floor in range(count)]
    floors = round_tower(sketch, plot, top, deck, levels, roofless=roofless)
    front = sketch.face(plot, "south")
    first, last = front.middle
    wings, head = (2, 4) if _has_turret(plot, top) else (1, 3)
    front.box((first - wings, last + wings), (0, head), (-1, 0), "$trim")
    front.box((first - wings, last + wings), head + (wings > 1), 0, f"$trim_stairs[facing={front.inward}]")
    porch = (first - wings + 1, last + wings - 1)
    front.box(porch, (1, head - 1), -1, "$planks")
    front.box(porch, (1, head - 1), 0, "air")
    if wings > 1:
        front.arch(porch, head - 1, 0)
    front.box(porch, 0, 0, f"$trim_stairs[facing={front.inward}]")
    behind = bounds(floors[0].area).south + 1 - plot.south
    if behind < -1:
        front.box((first - 1, last + 1), (0, 3), (behind, -2), "$wall")
        front.box(front.middle, (1, 2), (behind, -2), "air")
    front.door(front.middle, 1, -1)
    fit_out(floors, entered_at=0)


def _has_turret(plot: Plot, top: int) -> bool:
    return min(plot.width, plot.depth) >= _TURRET_WIDTH and top + 1 >= _TURRET_HEIGHT


def deck_height(plot: Plot, top: int, least: int) -> int:
    """The level of the crown that leaves a well-proportioned spire under `top`."""
    spire = min(round(min(plot.width, plot.depth) * 1.05), top // 3)
    if _has_turret(plot, top):
        return max(least, top - parts.FLAG_HEIGHT - spire - _TURRET + 1)
    return max(least, top - _LOOKOUT - min(spire, top // 4) - 1)


def round_tower(
    sketch: Sketch, plot: Plot, top: int, deck: int, floors: Sequence[int], *, roofless: bool = False
) -> list[Room]:
    """`plot` is the foot and the crown, `top` the tip of the flag, and `floors` the levels below `deck`.

    Gives its rooms from the bottom, for `fit_out`.
    """
    shaft, turreted = plot.inset(1), _has_turret(plot, top)
    sketch.fill(plot, (0, 1 + turreted), "$base", "cylinder")
    sketch.fill(plot, 2 + turreted, "$trim_stairs", "cylinder", hollow=True)
    sketch.fill(shaft, (1, deck), "air", "cylinder")
    for level in floors:
        sketch.fill(shaft, level, "$planks", "cylinder")
    sketch.fill(shaft, (0, deck), "$wall", "cylinder", hollow=True)
    for level, ceiling in pairwise([*floors, deck]):
        if level:
            sketch.fill(shaft, level, "$trim", "cylinder", hollow=True)
        if level >= 4 and ceiling - level >= TOWER_STOREY:
            for face in sketch.faces(shaft):
                parts.window(face, face.middle, (level + 2, level + (4 if ceiling - level > 7 else 3)))
    sketch.fill(plot, deck - 1, "$trim_stairs[half=top]", "cylinder", hollow=True)
    sketch.fill(plot, deck, "$trim", "cylinder")
    sketch.fill(plot, deck + 1, "$wall", "cylinder", hollow=True)
    crown = (_platform if roofless else _turret if turreted else _lookout)(sketch, plot, deck, top)
    return [*rooms.storeys(sketch, shaft, [*floors, deck], shape="cylinder"), crown]


def _turret(sketch: Sketch, plot: Plot, deck: int, top: int) -> Room:
    shaft, turret, eaves, tip = plot.inset(1), plot.inset(2), deck + _TURRET, top - parts.FLAG_HEIGHT
    sketch.fill(plot, deck + 2, "$wall", "cylinder", hollow=True, alternate=True)
    sketch.fill(turret, (deck + 1, eaves - 1), "$upper", "cylinder", hollow=True)
    for face in sketch.faces(turret):
        # The narrow end of an oval has no floor behind it.
        if face.side == ("south" if turret.width >= turret.depth else "east"):
            face.door(face.middle, deck + 1)
        else:
            face.box(face.middle, (deck + 2, deck + 3), 0, "glass_pane")
    sketch.fill(shaft, eaves, "$roof", "cylinder")
    sketch.fill(shaft, eaves, "$slope", "cylinder", hollow=True)
    # The lower cone fills all of the upper one but the top of each column, which stays a slope.
    sketch.fill(turret, (eaves + 1, tip), "$slope", "cone")
    sketch.fill(turret, (eaves, tip - 1), "$roof", "cone")
    sketch.set(plot.x, tip, plot.z, "$roof")
    parts.flag(sketch, plot.x, (tip + 1, top), plot.z)
    return Room.within(sketch, turret, deck, eaves, "cylinder")


def _platform(sketch: Sketch, plot: Plot, deck: int, top: int) -> Room:
    sketch.fill(plot, deck + 2, "$wall", "cylinder", hollow=True, alternate=True)
    parts.flag(sketch, plot.x, (deck + 1, top), plot.z + 1)
    room = Room.within(sketch, plot, deck, top, "cylinder")
    room.take([(plot.x, plot.z + 1)])
    room.open_above |= room.area
    return room


def _lookout(sketch: Sketch, plot: Plot, deck: int, top: int) -> Room:
    """Where there is no room for a turret, the roof stands on the merlons."""
    eaves = deck + _LOOKOUT
    sketch.fill(plot, (deck + 2, eaves - 1), "$log", "cylinder", hollow=True, alternate=True)
    tip = max(eaves + 1, top - 2)
    tapers.spire(sketch, plot, (eaves, tip), "cylinder")
    sketch.box(plot.x, (tip, top), plot.z, "$fence", keep=True)
    sketch.box((plot.x + 1, plot.x + 2), top, plot.z, "$flag")
    return Room.within(sketch, plot, deck, eaves, "cylinder")


def fit_out(floors: list[Room], *, entered_at: int) -> None:
    """Stairs where they fit, and a ladder for the rest. The ways in, on the level `entered_at`, stay clear."""
    for room in (room for room in floors if room.floor == entered_at):
        for face in (
            room.sketch.faces(bounds(room.area)) if entered_at else [room.sketch.face(bounds(room.area), "south")]
        ):
            room.clear |= {face.point(place, 0)[::2] for place in face.middle}
    # The ladder to the crown comes first, as it has only one place: inside the turret, opposite its door.
    below, crown = floors[-2:]
    common = bounds(below.area & crown.area)
    foot = min(cell for cell in below.area & crown.area if cell[1] == common.north)
    climbed = floors if len(below.area) < stairways.STAIRS_AREA else floors[-2:]
    rungs = climbed[0].floor + 1, crown.floor
    below.sketch.box(foot[0], rungs, foot[1] - 1, "$log" if moved(foot, "north") in below.area else "$wall")
    below.sketch.box(foot[0], rungs, foot[1], "ladder[facing=south]")
    for room in climbed:
        room.take([foot, moved(foot, "north")], [moved(foot, "south")])
        room.open_above.add(foot)
    for lower, upper in pairwise(floors[: len(floors) - len(climbed) + 1]):
        stairways.way_up(lower, upper)
    for room, use in zip(floors, cycle(_USES)):
        furniture.light(room)
        furniture.furnish(room, "store" if room is crown and room.area <= room.open_above else use)


def _measure(kind: Kind, wish: Wish) -> Measures:
    usual = kind.stated(wish)
    low = (wish.height or _TURRET_HEIGHT) < _TURRET_HEIGHT
    side = wish.width or wish.depth or (_ROUND if low else usual.width)
    height = side * 3 if side < _TURRET_WIDTH else usual.height
    height = wish.floors * (TOWER_STOREY + 1) + 20 if wish.floors else height
    height = wish.height or max(height or 0, max(side, wish.depth or 0) * 5 // 2)
    floors = wish.floors or max(1, min(MAX_FLOORS, (height - 14) // (TOWER_STOREY + 1)))
    if height < _TURRET_HEIGHT and wish.roof is None:
        floors = max(1, (height - 1 - parts.FLAG_HEIGHT) // TOWER_STOREY)
    elif side < _TURRET_WIDTH:
        floors = wish.floors or max(floors, min(2, (height - 11) // TOWER_STOREY))
    return usual.having(width=side, depth=wish.depth or side, height=height, floors=floors)


def _check(kind: Kind, wish: Wish) -> None:
    what, (lowest, highest) = "A tower", kind.heights
    if wish.floors is not None:
        require(wish.floors, (1, MAX_FLOORS), what, "floors")
        what += f" with {counted(wish.floors, 'floor')}"
        lowest = max(lowest, wish.floors * TOWER_STOREY + 16)
    if wish.roof:
        what, lowest = what.replace("A tower", "A roofed tower"), max(lowest, _LOWEST_ROOFED)
    lowest = max(lowest, round(max(wish.width or 0, wish.depth or 0) * _SLENDERNESS))
    require(wish.width, kind.widths, what, "blocks wide")
    require(wish.depth, kind.depths, what, "blocks deep")
    require(wish.height, (lowest, highest), what, "blocks high")


KINDS = (
    Kind(
        name="tower",
        nouns=("tower", "watchtower", "watch tower", "lookout tower", "guard tower"),
        family="tower",
        features="A round tower with a door, furnished floors, battlements and a flag, and from 20 blocks high a spire",
        parts=("door", "window", "roof", "spire", "flag", "battlement", "ladder", "light", "lantern", "furniture"),
        material="stone",
        takes=frozenset({"material", "roof", "flag", "floors"}),
        plastered=True,
        sizes=((11, 11, 32), (13, 13, 42), (15, 15, 54), (19, 19, 72)),
        widths=(5, 31),
        depths=(5, 31),
        heights=(9, 160),
        measure=_measure,
        check=_check,
        draw=design,
    ),
)
