"""`World` over RCON."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.runtime.minecraft_settings import OVERWORLD
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement import printouts, replies
from bobcrew.workshops.minecraft.placement.rcon import comparing, heights, people, release, searching, sounding
from bobcrew.workshops.minecraft.placement.rcon.chunks import Chunks
from bobcrew.workshops.minecraft.placement.rcon.console import DIMENSION, TEST, Console, failure, is_outside, spot
from bobcrew.workshops.minecraft.placement.rcon.naming import Namer
from bobcrew.workshops.minecraft.placement.rcon.probes import Probes
from bobcrew.workshops.minecraft.placement.rcon.redialling import Redialling
from bobcrew.workshops.minecraft.placement.rcon.wire import MAX_COMMAND
from bobcrew.workshops.minecraft.placement.world import (
    About,
    Answer,
    Check,
    ChunkLedger,
    Heights,
    Mask,
    Outcome,
    Whereabouts,
    World,
)
from bobcrew.workshops.minecraft.voxels import Grid, Position, Tags

REACH = 128
"""At most 81 chunks. The game stands still while it generates those of one `forceload`."""


@contextmanager
def connected(
    host: str, port: int, password: str, *, check: Check = lambda: None, ledger: ChunkLedger | None = None
) -> Iterator[World]:
    """Logged in until the block ends. It is for the caller to `leave()`."""
    wire = Redialling(host, port, password, check)
    try:
        yield RconWorld(Console(wire, check), ledger)
    finally:
        wire.close()


class RconWorld:
    reads = False
    reach = REACH

    def __init__(self, console: Console, ledger: ChunkLedger | None) -> None:
        self._console, self._chunks = console, Chunks(console, ledger)
        self._probes = Probes(console, self._chunks)
        self._heights: dict[str, range] = {}
        self._unheard = deque[str]()
        self._slashes: tuple[str, ...] = ("/", "")
        self._measure_commands()

    @cached_property
    def about(self) -> About:
        def run(command: str) -> Answer:
            return self._console.run(command, OVERWORLD)

        stated = release.stated(replies.plain(self._console.send("version")))
        return About(
            versions=release.probed(run) if stated is None else stated,
            plugins=self._console.plugins,
            operator=run(TEST).outcome != Outcome.DENIED,
        )

    def players(self) -> Sequence[str]:
        return people.online(self._console)

    def locate(self, player: str) -> Whereabouts | None:
        return people.locate(self._console, player)

    def enter(self, world: str) -> range:
        name = world if ":" in world else f"minecraft:{world}"
        if not DIMENSION.fullmatch(name):
            raise BadInput(f"{world!r} is not the id of a dimension. Name one such as minecraft:the_nether.")
        if name not in self._heights and name != OVERWORLD:
            answer = self._console.run(TEST, name)
            if answer.text.startswith("Unknown dimension"):
                raise BadInput(f"The server has no dimension {name}. Name one such as {OVERWORLD}.")
            if answer.outcome not in (Outcome.DONE, Outcome.UNCHANGED, Outcome.UNLOADED) and not is_outside(answer):
                raise failure(f"work in {name}", answer)
        self._console.world = name
        self._measure_commands()
        if name not in self._heights:
            self._heights[name] = self._probe_heights(name) or heights.usual(name, self.about.versions)
        return self._heights[name]

    def visit(self, box: Box) -> None:
        self._probes.visit(box)

    def leave(self) -> None:
        with self._console.parting():
            self._chunks.release(self._chunks.held())
        self._chunks.doubt()

    def run(self, command: str) -> Answer:
        answer = self._console.run(command)
        if answer.outcome == Outcome.UNLOADED:
            self._chunks.doubt()
        return answer

    def edit(self, command: str) -> None:
        self._unheard.clear()
        # Some consoles take the slash that a player types first, and some do not.
        for slash in self._slashes if command.startswith("//") else ("",):
            reply = replies.plain(self._console.send(slash + command.removeprefix("/")))
            if replies.answer(reply).outcome != Outcome.UNKNOWN:
                self._slashes = (slash,) if command.startswith("//") else self._slashes
                break
        self._unheard = deque(line.strip() for line in reply.splitlines() if line.strip())

    def heard(self, seconds: float) -> str | None:
        """Nothing comes over RCON but the reply to a command, so there is never anything to wait for."""
        return self._unheard.popleft() if self._unheard else None

    def read(self, box: Box) -> Grid:
        raise BobError("RCON cannot read blocks. Connect as a player.")

    def occupied(self, box: Box, cells: Mask) -> Mask:
        found = np.zeros(box.shape, bool)
        for part in self._visited(box, cells):
            asked = cells[part.within(box)]
            found[part.within(box)] = asked & ~searching.matching(self._probes, part, asked, searching.AIRS)
        return found

    def differing(self, box: Box, grid: Grid, cells: Mask) -> Mask:
        found = np.zeros(box.shape, bool)
        for part in self._visited(box, cells):
            where = part.within(box)
            found[where] = comparing.differing(self._probes, part, grid.palette, grid.cells[where], cells[where])
        return found

    def surface(self, box: Box) -> Heights:
        found, sounder = np.zeros(box.shape[1:], np.int32), sounding.Sounder(self._probes, self._namer)
        for part in box.tiles(self.reach):
            self.visit(part)
            for tile in part.tiles(sounding.TILE):
                found[tile.within(box)[1:]] = sounder.surface(tile)
        return found

    def contents(self, at: Position) -> Tags | None:
        self.visit(Box(at, at))
        return printouts.block_data(self._probes.ask(f"data get block {spot(at)}").text)

    @cached_property
    def _namer(self) -> Namer:
        return Namer(self._probes, self.about.versions)

    def _measure_commands(self) -> None:
        self.command_bytes = MAX_COMMAND - len(self._console.spelled(""))

    def _visited(self, box: Box, cells: Mask) -> Iterator[Box]:
        for tile in box.tiles(self.reach):
            if part := tile.around(cells[tile.within(box)]):
                self.visit(part)
                yield part

    def _probe_heights(self, world: str) -> range | None:
        """The game tells that a position is out of the world only if its chunk is loaded."""

        def is_inside(y: int) -> bool:
            return not is_outside(self._probes.ask(f"execute if block 0 {y} 0 minecraft:air"))

        borrowed = {(world, 0, 0)} - self._chunks.held()
        self.visit(Box((0, 0, 0), (0, 0, 0)))
        found = heights.probed(is_inside, heights.usual(world, ()))
        self._chunks.release(borrowed & self._chunks.held())
        return found
