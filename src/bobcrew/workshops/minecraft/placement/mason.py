"""Puts one fill of a plan into the world: with the editor if it is large, and else with the game's own commands."""

import re
from functools import cached_property
from itertools import product

from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.boxes import Box, spelled
from bobcrew.workshops.minecraft.commands import Fill
from bobcrew.workshops.minecraft.game import versions
from bobcrew.workshops.minecraft.placement import inscribing
from bobcrew.workshops.minecraft.placement.disarming import disarmed
from bobcrew.workshops.minecraft.placement.editing.breaker import OPEN_SECONDS, Breaker, State
from bobcrew.workshops.minecraft.placement.editing.session import Astray, Failed, Session, TimedOut, Unfit
from bobcrew.workshops.minecraft.placement.editor import editor_of
from bobcrew.workshops.minecraft.placement.filling import BACK_OFF_SECONDS, FINE, Filler
from bobcrew.workshops.minecraft.placement.waiting import REAL, Clock
from bobcrew.workshops.minecraft.placement.world import Answer, Check, Editor, Outcome, World
from bobcrew.workshops.minecraft.voxels import Position, Tags

EDITOR_OVER = 100
"""Blocks in one fill."""
MAX_NOTES = 12
STAND_IN = "minecraft:stone"
"""Holds a cell for a moment. With air there, whatever hangs on the block would drop."""

_STATE = re.compile(r"[a-z0-9_.-]+:[a-z0-9_./-]+(?:\[\w+=[\w.-]+(?:,\w+=[\w.-]+)*\])?", re.ASCII)


class Mason:
    """For one connection and one dimension, since it remembers what the editor has selected."""

    def __init__(
        self,
        world: World,
        *,
        dimension: str,
        level: str,
        worldedit: bool,
        fallback: bool,
        check: Check,
        clock: Clock = REAL,
    ) -> None:
        self._world, self._dimension, self._level = world, dimension, level
        self._worldedit, self._fallback, self._check, self._clock = worldedit, fallback, check, clock
        self._filler, self._breaker = Filler(world, check, clock), Breaker(clock.now)
        self._session: Session | None = None
        self._astray, self._sounded = False, set[Box]()
        self._notes: dict[str, str] = {}

    @property
    def commands(self) -> int:
        """How many were sent that select or change blocks."""
        return self._filler.commands + (self._session.commands if self._session else 0)

    @property
    def notes(self) -> list[str]:
        """What to tell the user, once for each kind of trouble."""
        return list(self._notes.values())

    @cached_property
    def editor(self) -> Editor:
        return editor_of(self._world, self._clock) if self._worldedit else Editor.NONE

    def require_allowed(self, box: Box) -> None:
        """Raises `Forbidden` if the server tells, before any block is set, that Bob may not build here.

        Only FAWE does, and only to a player who is at the site. Returning is no promise that the land is free.
        """
        if box not in self._sounded and self._world.reads and self.editor == Editor.FAWE and self._can_edit:
            try:
                self._editing().sound_out(box)
            except Failed as failure:
                self._blame(failure)
            self._sounded.add(box)

    def place(self, fill: Fill, corner: Position) -> bool:
        """False if it failed after its retries. Raises `Forbidden` and `Disconnected`."""
        x, y, z = (start + offset for start, offset in zip(corner, fill.low, strict=True))
        far_x, far_y, far_z = (start + offset for start, offset in zip(corner, fill.high, strict=True))
        box, block = Box((x, y, z), (far_x, far_y, far_z)), fill.block
        if not _STATE.fullmatch(str(block)):
            return self._went(block, Answer(Outcome.UNKNOWN, "a command cannot hold that name"))
        if fill.paint.tags and not block.name.endswith("_bed"):
            cells = product(range(y, far_y + 1), range(z, far_z + 1), range(x, far_x + 1))
            return sum(self._inscribe((x, y, z), block, fill.paint.tags) for y, z, x in cells) == box.volume
        if box.volume > EDITOR_OVER and self.editor != Editor.NONE:
            edited = self._edit(box, block) if self._fallback else self._insist(box, block)
            if edited or not self._fallback:
                return edited
        return self._went(block, self._filler.fill(box, str(block)))

    def _edit(self, box: Box, block: Block) -> bool:
        return self._can_edit and self._failure(box, block) is None

    def _insist(self, box: Box, block: Block) -> bool:
        """With no other way, Bob sits out an open breaker, but not again after the editor has failed its next try."""
        for seconds in (0, *BACK_OFF_SECONDS):
            if self._astray or (self._breaker.relapsed and not self._can_edit):
                break
            self._clock.pause(max(seconds, self._breaker.rest), self._check)
            failure = self._failure(box, block)
            if failure is None or isinstance(failure, Unfit):
                return failure is None
        return False

    @property
    def _can_edit(self) -> bool:
        return not self._astray and self._breaker.state != State.OPEN

    def _failure(self, box: Box, block: Block) -> Failed | None:
        try:
            self._editing().set(box, block)
        except Failed as failure:
            self._blame(failure)
            return failure
        self._breaker.succeeded()
        return None

    def _editing(self) -> Session:
        self._session = self._session or Session(
            self._world, self.editor, dimension=self._dimension, level=self._level, check=self._check, clock=self._clock
        )
        return self._session

    def _blame(self, failure: Failed) -> None:
        self._breaker.failed(timeout=isinstance(failure, TimedOut))
        self._astray |= isinstance(failure, Astray)
        then = "Bob used the game's own commands instead" if self._fallback else "`minecraft.fallback` is off"
        self._note(f"editor {self._astray}", f"{self.editor} failed ({str(failure).rstrip('.')}). {then}.")
        if self._breaker.state == State.OPEN:
            self._note("breaker", f"{self.editor} kept failing, so Bob left it alone for {OPEN_SECONDS:g} seconds.")

    def _inscribe(self, at: Position, block: Block, tags: Tags) -> bool:
        cell, where = Box(at, at), spelled(at)
        tags, armed = disarmed(tags)
        if armed:
            self._note("armed", f"Command blocks, signs and books were placed without their commands, as at {where}.")
        version = next(iter(self._world.about.versions), versions.DEFAULT)
        lines = inscribing.commands(at, block, tags, data_version=version.data_version, limit=self._world.command_bytes)
        answer = self._write(lines, cell) if lines else Answer(Outcome.FAILED, "no command can hold them")
        if answer.outcome in FINE:
            return True
        if not self._went(block, self._filler.fill(cell, str(block))):
            return False
        self._note(f"contents {block.name}", f"The {block.name} at {where} lacks contents ({answer.text[:120]}).")
        return True

    def _write(self, lines: list[str], cell: Box) -> Answer:
        answer = self._filler.run(lines[0], cell)
        # The game gives a block no data if the cell holds it already, and some servers do not say whether it did.
        if answer.outcome in (Outcome.UNCHANGED, Outcome.SILENT):
            self._filler.fill(cell, STAND_IN)
            answer = self._filler.run(lines[0], cell)
        for line in lines[1:]:
            if answer.outcome not in FINE:
                break
            answer = self._filler.run(line, cell)
        return answer

    def _went(self, block: Block, answer: Answer) -> bool:
        if answer.outcome not in FINE:
            self._note(f"block {block.name}", f"The server did not set {block.name!r} ({answer.text[:120]}).")
        return answer.outcome in FINE

    def _note(self, about: str, text: str) -> None:
        if len(self._notes) < MAX_NOTES or not about.startswith(("block ", "contents ")):
            self._notes.setdefault(about, text)
