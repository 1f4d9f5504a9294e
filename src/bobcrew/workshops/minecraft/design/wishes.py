"""What the player asked for, and the measures that follow from it."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from bobcrew.workshops.protocol import Declined

Kind = Literal["house", "tower", "castle"]
KINDS: tuple[Kind, ...] = ("house", "tower", "castle")
SIZES = ("small", "medium", "large", "huge")
DEFAULT_TOWERS = 4
MAX_TOWERS = 9
MAX_FLOORS = {"house": 6, "tower": 20}
MOAT_MARGIN = 4
"""What a moat adds to each side."""
TOWER_STOREY = 5
_TOWER_EXCESS = 10
"""A tower is at least this much higher than it is wide."""


class OutOfRange(Declined):
    def __init__(self, message: str, unit: str) -> None:
        super().__init__(message)
        self.unit = unit
        """The words that follow the number, such as "towers" or "blocks wide"."""


class Wish(BaseModel, frozen=True):
    kind: Kind | None = None
    size: str | None = None
    width: int | None = None
    depth: int | None = None
    height: int | None = None
    material: str | None = None
    roof: str | None = None
    flag: str | None = None
    towers: int | None = None
    floors: int | None = None
    moat: bool = False
    ignored: tuple[str, ...] = ()
    """The parts of the prompt that the designer cannot honour."""


@dataclass(frozen=True, kw_only=True)
class Measures:
    """Widths and heights are of the whole build, eaves and flags included."""

    width: int
    depth: int
    height: int | None
    """None for a house whose floors decide it."""
    towers: int
    floors: int
    moat: bool


DEFAULT_MATERIAL = {"house": "timber", "tower": "stone", "castle": "stone"}
_BY_SIZE: dict[Kind, tuple[tuple[int, int, int | None], ...]] = {
    "house": ((13, 9, None), (19, 13, None), (25, 15, None), (31, 17, None)),
    "tower": ((11, 11, 32), (13, 13, 42), (15, 15, 54), (19, 19, 72)),
    "castle": ((41, 41, 31), (57, 57, 40), (71, 71, 50), (89, 89, 62)),
}
LIMITS: dict[Kind, tuple[tuple[int, int], tuple[int, int]]] = {
    "house": ((7, 48), (8, 40)),
    "tower": ((9, 31), (20, 160)),
    "castle": ((41, 128), (30, 96)),
}
"""The least and the most for a side, and for the height."""


def measures(wish: Wish, kind: Kind) -> Measures:
    """What the wish states, exactly, and fitting values for the rest."""
    size = SIZES.index(wish.size or "medium")
    width, depth, height = _BY_SIZE[kind][size]
    if kind == "castle":
        width = depth = max(width + 2 * MOAT_MARGIN * wish.moat, _narrowest(wish, kind))
    if kind != "house":
        width = depth = wish.width or wish.depth or width
    if kind == "tower" and wish.floors:
        height = wish.floors * (TOWER_STOREY + 1) + 20
    if kind == "tower":
        height = max(height or 0, max(width, wish.depth or 0) * 5 // 2)
    height = wish.height or height
    if height is None:
        floors = (1, 2, 2, 3)[size]
    else:
        fitting = (height - 7) // 5 if kind == "house" else (height - 14) // (TOWER_STOREY + 1)
        floors = min(MAX_FLOORS.get(kind, 1), fitting)
    return Measures(
        width=wish.width or width,
        depth=wish.depth or depth,
        height=height,
        towers=DEFAULT_TOWERS if wish.towers is None else wish.towers,
        floors=wish.floors or max(1, floors),
        moat=wish.moat,
    )


def check(wish: Wish, kind: Kind) -> None:
    """Decline a stated number that cannot be met exactly."""
    (_, widest), (lowest, highest), what = *LIMITS[kind], f"A {kind}"
    if kind == "castle":
        _require(wish.towers, (0, MAX_TOWERS), what, "towers")
        what += f" with {measures(wish, kind).towers} towers{' and a moat' * wish.moat}"
    elif wish.floors is not None:
        _require(wish.floors, (1, MAX_FLOORS[kind]), what, "floors")
        what += f" with {wish.floors} floor{'s' * (wish.floors > 1)}"
        lowest = max(lowest, wish.floors * 4 + 4 if kind == "house" else wish.floors * TOWER_STOREY + 16)
    if kind == "tower":
        lowest = max(lowest, max(wish.width or 0, wish.depth or 0) + _TOWER_EXCESS)
    _require(wish.width, (_narrowest(wish, kind), widest), what, "blocks wide")
    _require(wish.depth, (_narrowest(wish, kind), widest), what, "blocks deep")
    _require(wish.height, (lowest, highest), what, "blocks high")


def _narrowest(wish: Wish, kind: Kind) -> int:
    if kind != "castle":
        return LIMITS[kind][0][0]
    # From the eighth tower on, two of them flank the gate.
    return (57 if (wish.towers or 0) >= 8 else LIMITS[kind][0][0]) + 2 * MOAT_MARGIN * wish.moat


def _require(value: int | None, limits: tuple[int, int], what: str, unit: str) -> None:
    if value is not None and not limits[0] <= value <= limits[1]:
        verb = "be" if unit.startswith("blocks") else "have"
        raise OutOfRange(f"{what} can {verb} {limits[0]} to {limits[1]} {unit}, not {value}.", unit)


def cannot_build(wish: Wish) -> str:
    """What to say of a wish that names no kind that the designer knows."""
    unknown = f'I do not know how to build "{wish.ignored[0]}". ' if wish.ignored else ""
    return f"{unknown}I can build a house, a tower or a castle."
