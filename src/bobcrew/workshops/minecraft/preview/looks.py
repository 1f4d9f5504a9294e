"""What a block looks like in a picture: its boxes, its colour and its grain. None of this is the game's own art."""

from dataclasses import dataclass
from typing import Literal

from bobcrew.workshops.minecraft.blocks import COLOURS, STEP, Block, Side, turned

Box = tuple[float, float, float, float, float, float]
"""(x, y, z) of one corner and then of the other, in sixteenths of a block."""
Colour = tuple[int, ...]
Grain = Literal["plain", "bricks", "boards", "bark", "rough", "panels"]

_DYES = (
    "e9ecec 8e8e86 3e4447 1d1d21 724728 a12722 f07613 f8c527 70b919 546d1b 158991 3aafd9 35399d 792aac bd44b3 ed8dac"
)
_WOODS = {
    "dark_oak": ("432b14", "3c2e1a"),
    "oak": ("a2834f", "6d5532"),
    "spruce": ("735531", "3b2612"),
    "birch": ("c0af79", "d8d7d2"),
    "jungle": ("a07351", "554419"),
    "acacia": ("a85a32", "676157"),
    "mangrove": ("763631", "544329"),
    "cherry": ("e3b3ad", "37212c"),
}
# The first part of a name that matches decides, so the more exact come first.
_PARTS = {
    "flowering_azalea": "7d8348",
    "leaves": "4a8a2c",
    "grass": "74ab48",
    "water": "3f76e4",
    "glass": "9fcbe0",
    "lantern": "ffd37a",
    "campfire": "b8642a",
    "iron": "55585c",
    "mossy": "73796a",
    "cracked_stone": "767576",
    "blackstone": "35303a",
    "deepslate_tile": "3a3a3e",
    "deepslate": "4d4d51",
    "nether_brick": "3d1c22",
    "red_sandstone": "b5621f",
    "cut_sandstone": "d6c896",
    "sandstone": "dfd3a5",
    "mud": "89684f",
    "cobblestone": "7c7b7c",
    "polished_andesite": "9a9d9b",
    "andesite": "888889",
    "diorite": "c3c3c5",
    "granite": "9a6a59",
    "stone": "828182",
    "quartz": "ece6df",
    "calcite": "dfe0dc",
    "copper": "52a285",
    "brick": "976253",
    "white_terracotta": "d1b2a1",
    "gravel": "847f7e",
    "dirt": "86603f",
    "hay": "c2a02a",
    "poppy": "d9322c",
    "dandelion": "f5d83a",
    "cornflower": "5a7fe8",
    "furnace": "6e6e6e",
    **dict.fromkeys(("ladder", "barrel", "crafting", "bookshelf"), "8a693c"),
}
UNKNOWN: Colour = (255, 0, 255)


@dataclass(frozen=True)
class Look:
    boxes: tuple[Box, ...]
    colour: Colour
    grain: Grain
    glows: bool


def look_of(block: Block) -> Look:
    return Look(_boxes(block), _colour(block.name), _grain(block.name), block.name.endswith(("lantern", "campfire")))


def _colour(name: str) -> Colour:
    for dye, code in zip(COLOURS, _DYES.split(), strict=True):
        if name.removeprefix(f"{dye}_") in ("wool", "concrete", "bed", "carpet"):
            return tuple(round(part * (0.9 if name.endswith("concrete") else 1)) for part in bytes.fromhex(code))
    for wood, (planks, bark) in _WOODS.items():
        if wood in name and not name.endswith("leaves"):
            return tuple(bytes.fromhex(bark if name.endswith("_log") and "stripped" not in name else planks))
    return next((tuple(bytes.fromhex(code)) for part, code in _PARTS.items() if part in name), UNKNOWN)


def _grain(name: str) -> Grain:
    if any(part in name for part in ("brick", "tile", "cut_")):
        return "bricks"
    if name.endswith("door"):
        return "panels"
    if name.endswith("_log"):
        return "bark"
    if any(part in name for part in ("cobble", "leaves", "gravel", "grass", "dirt", "hay")):
        return "rough"
    return "boards" if any(wood in name for wood in _WOODS) else "plain"


def _boxes(block: Block) -> tuple[Box, ...]:
    name, back = block.name, turned(block.facing, 2)
    if block.is_stairs:
        return _stairs(block)
    if name.endswith("_slab"):
        return ((0, 8, 0, 16, 16, 16),) if block.get("type") == "top" else ((0, 0, 0, 16, 8, 16),)
    if name.endswith("_fence"):
        return ((6, 0, 6, 10, 16, 10), *_arms(block, 1, 6, 9), *_arms(block, 1, 12, 15))
    if name.endswith("_wall"):
        return ((4, 0, 4, 12, 16, 12), *_arms(block, 3, 0, 14))
    if name.endswith("_pane"):
        return ((7, 0, 7, 9, 16, 9), *_arms(block, 1, 0, 16))
    if name.endswith("_bars"):
        return ((6, 0, 6, 10, 16, 10), *_arms(block, 1, 6, 10))
    if name.endswith(("_door", "ladder")) or block.get("open") == "true":
        return (_towards(back, (0, 0, 0, 16, 16, 3)),)
    if name.endswith("lantern"):
        return ((5, 0, 5, 11, 9, 11), (7, 9, 7, 9, 16 if block.get("hanging") == "true" else 11, 9))
    if name in ("poppy", "dandelion", "cornflower"):
        return ((5, 0, 5, 11, 7, 11),)
    heights = {"_carpet": 1, "_trapdoor": 3, "campfire": 7, "_bed": 9, "water": 14}
    return ((0, 0, 0, 16, next((top for end, top in heights.items() if name.endswith(end)), 16), 16),)


def _stairs(block: Block) -> tuple[Box, ...]:
    slab, step = (8, 0) if block.get("half") == "top" else (0, 8)
    # The quarters that the step covers, as (x, z), for stairs that face north.
    quarters = {
        "outer_left": [(0, 0)],
        "outer_right": [(8, 0)],
        "inner_left": [(0, 0), (8, 0), (0, 8)],
        "inner_right": [(0, 0), (8, 0), (8, 8)],
    }.get(block.get("shape"), [(0, 0), (8, 0)])
    steps = (_towards(block.facing, (x, step, z, x + 8, step + 8, z + 8)) for x, z in quarters)
    return ((0, slab, 0, 16, slab + 8, 16), *steps)


def _arms(block: Block, reach: float, low: float, high: float) -> list[Box]:
    joined = [side for side in STEP if block.get(side, "none") not in ("none", "false")]
    return [_towards(side, (8 - reach, low, 0, 8 + reach, high, 8)) for side in joined]


def _towards(side: Side, box: Box) -> Box:
    """A box drawn for the north side, turned to `side`."""
    for _ in range(list(STEP).index(side)):
        x0, y0, z0, x1, y1, z1 = box
        box = (16 - z1, y0, x0, 16 - z0, y1, x1)
    return box
