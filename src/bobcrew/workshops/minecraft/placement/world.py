"""All that placement knows of a live server. RCON and the player bot each follow `World`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.runtime.minecraft_settings import PLAYER
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.game.versions import Version
from bobcrew.workshops.minecraft.voxels import Grid, Position, Tags

Mask = NDArray[np.bool_]
"""Some cells of a box, by [y, z, x]."""
Heights = NDArray[np.int32]
"""A y for each column of a box, by [z, x]."""
Check = Callable[[], None]
"""Raises when the work must stop. A world calls it before each command, and several times a second while it waits."""
Tell = Callable[[str], None]
"""Takes words that the user must act on before Bob can connect."""


class Disconnected(BobError):
    """The server cannot be reached, or the connection has broken. A new connection may do better."""


class Rejected(BobError):
    """The server will not have Bob: a wrong password, the whitelist, a ban, a version. Trying again is no use."""


class Forbidden(BobError):
    """Bob lacks a permission, or the land is protected. The work stops, and no other way is tried."""

    @classmethod
    def to_build(cls, who: str, box: Box, reason: str) -> "Forbidden":
        return cls(
            f"{who} refused to build from {box}: {reason}. Bob does not go round that. "
            "Choose another site, or have the server's owner give Bob the right to build there."
        )


class Outcome(StrEnum):
    DONE = "done"
    """Also a test that passed."""
    UNCHANGED = "unchanged"
    """The blocks were already so, or a test failed."""
    SILENT = "silent"
    """The server said nothing that Bob knows, so only the world can tell."""
    UNLOADED = "unloaded"
    UNKNOWN = "unknown"
    """The server has no such command, block or state."""
    FAILED = "failed"
    DENIED = "denied"


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    text: str = ""


class Editor(StrEnum):
    NONE = "none"
    WORLDEDIT = "WorldEdit"
    FAWE = "FAWE"


@dataclass(frozen=True, kw_only=True)
class About:
    versions: tuple[Version, ...]
    """The releases that it may be, oldest first. Empty if there is no telling."""
    plugins: bool
    """Whether it is Bukkit, Spigot, Paper or the like, where a plugin may take over a vanilla command's name."""
    operator: bool
    """Whether this connection may set blocks."""


@dataclass(frozen=True, kw_only=True)
class Whereabouts:
    world: str
    """A dimension, such as `minecraft:overworld`."""
    position: Position
    """The cell of the feet."""
    yaw: float
    """Degrees, as the game has them: 0 looks south, and 90 west."""


class ChunkLedger(Protocol):
    """Where a connection notes the chunks that it force-loads, before it does, so that a later one can release them."""

    def chunks(self) -> set[tuple[str, int, int]]:
        """Each as its world, and x and z in chunks."""

    def keep(self, chunks: set[tuple[str, int, int]]) -> None: ...


class World(Protocol):
    """One thread's use of a connection. Any call may raise `Disconnected`."""

    reads: bool
    """Whether it can `read`. Otherwise it can only ask whether a cell holds a given block."""
    reach: int
    """The side of the largest square that one `visit` makes ready."""
    command_bytes: int
    """The longest command that `run` or `edit` takes, allowing for what they add to it."""

    @property
    def about(self) -> About: ...

    def players(self) -> Sequence[str]:
        """Who is online, other than the bot."""

    def locate(self, player: str) -> Whereabouts | None: ...

    def enter(self, world: str) -> range:
        """Work in this dimension from now on. Returns the heights at which it can hold blocks."""

    def visit(self, box: Box) -> None:
        """Have the chunks of a box within `reach` loaded. Cheap to repeat, and it mends chunks that were unloaded."""

    def leave(self) -> None:
        """Release the chunks that the ledger lists. It does not call `Check`, so it works after a cancel."""

    def run(self, command: str) -> Answer:
        """A vanilla command without its slash, in the entered dimension. It gets `minecraft:` where it needs that."""

    def edit(self, command: str) -> None:
        """Send WorldEdit a command as a player types it, such as `//set stone`. What was not yet `heard` is dropped."""

    def heard(self, seconds: float) -> str | None:
        """The server's next line since `edit`, without colour codes, as soon as it comes. Never a player's chat."""

    # The rest take boxes of any size, and visit what they need.

    def read(self, box: Box) -> Grid:
        """Every block state, without block entities. Only if it `reads`."""

    def occupied(self, box: Box, cells: Mask) -> Mask:
        """Those of `cells` that hold anything but air."""

    def differing(self, box: Box, grid: Grid, cells: Mask) -> Mask:
        """Those of `cells` that do not hold the grid's block, in the properties that it names. Any air is air."""

    def surface(self, box: Box) -> Heights:
        """Each column's highest block in the box that is ground or a liquid, and not a plant or a tree.

        A column with none has the height just under the box.
        """

    def contents(self, at: Position) -> Tags | None:
        """A block entity's tags without its position: empty if the block has none, None if the server will not tell."""


def require_name(player: str) -> None:
    if not PLAYER.fullmatch(player):
        raise BadInput(f"{player[:40]!r} is not a player's name. One has up to 16 letters, digits and underscores.")
