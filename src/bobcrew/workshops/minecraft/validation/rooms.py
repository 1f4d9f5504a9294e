"""Doors can be reached, rooms that are meant to be used can be entered, and a building has a way in."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.game.traits import Traits
from bobcrew.workshops.minecraft.validation.faults import Expected, Fault
from bobcrew.workshops.minecraft.validation.site import Mask, Site, Spots
from bobcrew.workshops.minecraft.validation.walking import ABOVE, BELOW, Walk
from bobcrew.workshops.minecraft.validation.wording import EXAMPLES, listed

MIN_ROOM = 6
"""Cells of floor, of which four form a square. A smaller place is a niche, a flue or a ledge."""
MIN_WALLED = 0.55
"""The share of a floor's rim that is wall at head height. With less, it is a canopy or an open platform."""
LAMP_HEIGHT = 8
"""How far above a floor a lamp still lights it."""
REACH = 2
"""How far above the floor next to it furniture is still used from there."""

_FURNITURE = (
    *("_bed", "chest", "crafting_table", "furnace", "smoker", "anvil", "lectern", "enchanting_table", "brewing_stand"),
    *("cartography_table", "smithing_table", "fletching_table", "bookshelf", "loom", "stonecutter", "_carpet"),
)
_WAY = (
    "A player needs 2 blocks of headroom, and 3 above each step of a stair; climbs 1 block at a time, or a ladder; "
    "and cannot pass furniture, fences or panes."
)


@dataclass(frozen=True)
class _Room:
    y: int
    floor: Mask
    """Within `box` of its layer."""
    box: tuple[slice, slice]

    def described(self, walk: Walk) -> str:
        rows, columns = self.box
        corners = walk.place(self.y, rows.start, columns.start), walk.place(self.y, rows.stop - 1, columns.stop - 1)
        return f"from {corners[0]} to {corners[1]}"


def faults(site: Site, expected: Expected) -> Iterator[Fault]:
    def shows_use(block: Block, does: Traits) -> bool:
        if block.name.endswith(_FURNITURE) and "moss" not in block.name:
            return True
        # A light in a sculpture is there to shine out of it.
        return expected.family not in ("shape", "statue", "tree") and _is_lamp(block, does, expected)

    doors = site.spots(lambda block, _: block.name.endswith("_door") and block.get("half") != "upper")
    things = site.spots(shows_use)
    if not (len(doors) or len(things) or expected.family == "building"):
        return
    walk = Walk(site, arrives_from_above=expected.airborne or expected.family == "vehicle")
    # In a door over a slab or a path, the feet are in the cell below.
    if len(shut_off := doors[~(walk.reached(walk.spots(doors)) | walk.reached(walk.spots(doors) - walk.layer))]):
        yield Fault(
            code="door_unreachable",
            message=f"A player cannot walk from outside to {counted(len(shut_off), 'door')}: {site.places(shut_off)}. "
            f"Add a floor, steps or a ladder that lead there, and clear the cells in front. {_WAY}",
        )
    unused = _unreached_floors(walk, walk.spots(things))
    rooms = [room for y in np.unique(unused // walk.layer).tolist() for room in _rooms(walk, y, unused)]
    if rooms:
        examples = listed([room.described(walk) for room in rooms[:EXAMPLES]], len(rooms), "; ")
        yield Fault(
            code="room_unreachable",
            message=f"A player cannot walk from outside into {counted(len(rooms), 'lit or furnished room')}: "
            f"{examples}. Give each a doorway that is clear on both sides, or stairs or a ladder with an opening in "
            f"the floor above. {_WAY}",
        )
    elif expected.family == "building":
        yield from _way_in(walk)


def _is_lamp(block: Block, does: Traits, expected: Expected) -> bool:
    if does.full_cube:
        # Glowing blocks are also what clock faces, beacons and eyes are made of.
        return expected.family == "building" and does.light == 15
    return block.name.endswith(("torch", "lantern", "candle")) and "redstone" not in block.name


def _unreached_floors(walk: Walk, things: Spots) -> Spots:
    """The stands under and next to those things which a player cannot get to from any side."""
    things = things[~walk.reached(things)]
    glowing = walk.site.table(lambda _, does: does.full_cube and does.light)[walk.cells.ravel()[things]]
    stands, blocked = walk.stands.ravel(), walk.blocked.ravel()
    served, floors = np.zeros(len(things), bool), []
    for way, depth in ((-walk.layer, LAMP_HEIGHT), *((way, REACH + 1) for way in (0, 1, -1, walk.row, -walk.row))):
        which = np.flatnonzero(~served)
        spots = things[which] + way
        for _ in range(depth):
            found = stands[spots]
            served[which[found]] |= walk.reached(spots[found])
            # A glowing block lights the room whose ceiling it is in, and is mere wall to the others.
            counts = found if way == -walk.layer else found & ~glowing[which]
            floors.append((which[counts], spots[counts]))
            falls = ~found & ~blocked[spots]
            which, spots = which[falls], spots[falls] - walk.layer
    return np.concatenate([spots[~served[which]] for which, spots in floors])


def _rooms(walk: Walk, y: int, holding: Spots | None = None) -> Iterator[_Room]:
    """The roofed and walled floors of a layer that cannot be reached: all, or those with one of some stands."""
    floors = walk.dry_in(y) & ~walk.reached_in(y) & (walk.roofs > y)
    if not floors.any():
        return iter(())
    labels, count = ndimage.label(floors)
    walls, rim, walled = walk.walls_in(y + 1), np.zeros(count + 1), np.zeros(count + 1)
    for shift in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        ends = floors & ~np.roll(floors, shift, (0, 1))
        wall = np.roll(walls, shift, (0, 1))
        # Furniture ends a floor too, and says nothing of whether the place is open.
        counted_in = wall | ~np.roll(walk.blocked[y], shift, (0, 1))
        rim += np.bincount(labels[ends & counted_in], minlength=count + 1)
        walled += np.bincount(labels[ends & wall], minlength=count + 1)
    is_room = (np.bincount(labels.ravel()) >= MIN_ROOM) & (walled >= MIN_WALLED * rim) & (walled > 0)
    chosen = np.unique(labels[_squares(floors)])
    if holding is not None:
        chosen = np.intersect1d(chosen, labels.ravel()[holding[holding // walk.layer == y] % walk.layer])
    boxes = ndimage.find_objects(labels)
    return (_Room(y, labels[boxes[n - 1]] == n, boxes[n - 1]) for n in chosen[is_room[chosen]])


def _way_in(walk: Walk) -> Iterator[Fault]:
    """Some building has no walls and some has no roof, so only one that is shut, or solid, is at fault."""
    layers = range(BELOW, len(walk.cells) - ABOVE)
    sheltered, has_yard = np.zeros(walk.roofs.shape, bool), False
    for y in layers:
        reached = walk.reached_in(y)
        if not reached.any():
            continue
        roofed, between = reached & (walk.roofs > y), reached & _between(walk.walls_in(y + 1))
        if _is_roomy(roofed & between):
            return
        sheltered |= _squares(roofed)
        has_yard = has_yard or _is_roomy(between)
    # The attic of a pavilion, or the void under a temple's floor, is not what a player came to enter.
    rooms = (room for y in layers for room in _rooms(walk, y))
    shut = next((room for room in rooms if sheltered[room.box][room.floor].mean() < 0.5), None)
    if shut:
        yield Fault(
            code="no_way_in",
            message=f"The building has no way in: a player cannot walk from outside into the room "
            f"{shut.described(walk)}. Add a door at the level of its floor, with both sides clear, and steps up to it "
            f"if that floor is raised. {_WAY}",
        )
    elif not (sheltered.any() or has_yard):
        yield Fault(
            code="no_way_in",
            message="The building has no room that a player can stand in. Hollow it out with air, at least 2 blocks "
            "high, and add a door.",
        )


def _between(walls: Mask) -> Mask:
    """The cells with a wall somewhere to the north, the south, the east and the west."""
    seen = np.logical_or.accumulate
    return np.asarray(seen(walls, 0) & seen(walls, 1) & seen(walls[::-1], 0)[::-1] & seen(walls[:, ::-1], 1)[:, ::-1])


def _squares(floor: Mask) -> Mask:
    """The south-east cell of each 2 x 2 of floor."""
    pairs = floor & np.roll(floor, 1, 0)
    return np.asarray(pairs & np.roll(pairs, 1, 1))


def _is_roomy(floor: Mask) -> bool:
    return bool(_squares(floor).any())
