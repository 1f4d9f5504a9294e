"""What a container holds, and what a sign says."""

import base64

import nbtlib

from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.formats.nbt.decoding import decode
from bobcrew.workshops.minecraft.placement import printouts
from bobcrew.workshops.minecraft.placement.player import reading, stations
from bobcrew.workshops.minecraft.placement.player.login import Login
from bobcrew.workshops.minecraft.placement.world import Check, Outcome
from bobcrew.workshops.minecraft.voxels import Position, Tags


def at(login: Login, world: str, cell: Position, check: Check) -> Tags | None:
    with login.body.taken(check):
        stations.visit(login, world, Box(cell, cell), check)
        answer = login.command("data get block {} {} {}".format(*cell), check)
    # With no reply, the text is whichever line came last.
    told = None if answer.outcome == Outcome.SILENT else printouts.block_data(answer.text)
    return _sign(login, world, cell, check) if told is None else told


def _sign(login: Login, world: str, cell: Position, check: Check) -> Tags | None:
    """A chunk comes with all of a sign's tags. Of a container's it has none, which must not pass for an empty one."""
    name = reading.read(login, world, Box(cell, cell), check).palette[-1].name
    if not name.endswith("_sign"):
        return None
    with login.body.taken(check):
        stations.visit(login, world, Box(cell, cell), check)
        packed = login.bridge.ask("entity", check, at=cell)
    kind = "minecraft:hanging_sign" if name.endswith("_hanging_sign") else "minecraft:sign"
    return printouts.placeless({"id": nbtlib.String(kind), **decode(base64.b64decode(packed))}) if packed else None
