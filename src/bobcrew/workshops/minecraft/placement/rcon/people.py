"""Who is online, and where they stand."""

import math
import re
from typing import Any

from bobcrew.runtime.minecraft_settings import OVERWORLD, PLAYER
from bobcrew.workshops.minecraft.placement import printouts, replies
from bobcrew.workshops.minecraft.placement.rcon.console import DIMENSION, Console
from bobcrew.workshops.minecraft.placement.world import Whereabouts, require_name

_LISTED = re.compile(r"There are \d+.*?players online[:.](.*)", re.DOTALL)
_ADORNMENT = re.compile(r"\[[^\]]*\]|\([^)]*\)")


def online(console: Console) -> list[str]:
    # The game's `list` gives names as teams adorn them, and a plugin's gives nicknames.
    for command in ("list uuids", "list"):
        if (found := listed(console.run(command, OVERWORLD).text)) is not None:
            return found
    return []


def listed(text: str) -> list[str] | None:
    """The names in a reply to `list`. Essentials gives a line to each group, and marks those who are away."""
    if not (found := _LISTED.match(replies.plain(text))):
        return None
    entries = (_ADORNMENT.sub(" ", entry).rpartition(":")[2].split() for entry in re.split(r"[,\n]", found[1]))
    names = (words[-1].lstrip("~") for words in entries if words)
    return list(dict.fromkeys(name for name in names if PLAYER.fullmatch(name)))


def locate(console: Console, player: str) -> Whereabouts | None:
    require_name(player)

    def get(path: str) -> Any:
        text = console.run(f"data get entity {player} {path}", OVERWORLD).text
        return printouts.parsed(text.partition(" has the following entity data: ")[2])

    if not _are_numbers(position := get("Pos"), 3) or not _are_numbers(rotation := get("Rotation"), 2):
        return None
    if not isinstance(world := get("Dimension"), str) or not DIMENSION.fullmatch(world):
        return None
    x, y, z = map(math.floor, position)
    return Whereabouts(world=str.__str__(world), position=(x, y, z), yaw=float(rotation[0]))


def _are_numbers(tag: Any, count: int) -> bool:
    return isinstance(tag, list) and len(tag) == count and all(isinstance(n, float) and math.isfinite(n) for n in tag)
