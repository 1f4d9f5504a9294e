"""The exchange with WorldEdit or FAWE: choose the world, select, set, and learn what came of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.boxes import Box, spelled
from bobcrew.workshops.minecraft.placement.editing import selection
from bobcrew.workshops.minecraft.placement.editing.arrival import Arrival
from bobcrew.workshops.minecraft.placement.editing.remarks import Kind, Remark, remark
from bobcrew.workshops.minecraft.placement.waiting import Clock
from bobcrew.workshops.minecraft.placement.world import Check, Editor, Forbidden, World
from bobcrew.workshops.minecraft.voxels import Position

ACKNOWLEDGE_SECONDS = 15.0
LOOK_SECONDS = 0.1
"""Between looks at the world, while an edit has yet to show."""
MAX_LINES = 100
"""Of one reply."""

_FAILURES = (Kind.FAILED, Kind.EDIT_FAILED, Kind.UNFIT)
_UNANSWERED = "it did not answer in {:g} seconds"
_UNSEEN = "its edit did not show in {:g} seconds, and RCON cannot hear whether it refused"


class Failed(Exception):
    """The editor did not make the whole edit."""


class TimedOut(Failed):
    pass


class Unfit(Failed):
    """It would fail with this block again."""


class Astray(Failed):
    """It works in another world than Bob does."""


class Session:
    """For one connection and one dimension. It raises `Forbidden` at a refusal."""

    def __init__(self, world: World, editor: Editor, *, dimension: str, level: str, check: Check, clock: Clock) -> None:
        self._world, self._editor, self._check, self._clock = world, editor, check, clock
        self._world_ids = selection.world_ids(dimension, level)
        self._console = not world.reads
        self._deaf = self._console and editor == Editor.FAWE
        self._held: selection.Corners | None = None
        self._box = Box((0, 0, 0), (0, 0, 0))
        self.commands = 0

    def set(self, box: Box, block: Block) -> None:
        if len(command := f"//set {block}") > self._world.command_bytes:
            raise Unfit("the block's name is too long for a command")
        with self._selected(box):
            self._send(command)
            self._await_edit(Arrival(self._world, box, block))

    def sound_out(self, box: Box) -> None:
        """FAWE refuses even to count blocks for a player who has no right to the land."""
        with self._selected(box):
            self._send("//count minecraft:air")
            self._await(lambda said: said.kind in (Kind.COUNTED, *_FAILURES), asking=True)

    @contextmanager
    def _selected(self, box: Box) -> Iterator[None]:
        held, self._held, self._box = self._held, None, box
        corners = selection.corners_for(box, held)
        try:
            if held is None and self._console:
                self._enter()
            if not self._select(corners, held):
                self._ask("//sel cuboid", lambda said: said.kind == Kind.CUBOID)
                if not self._select(corners, None):
                    raise Failed("it selected something other than the box")
            yield
        except Failed:
            # FAWE prints a command's usage first and its reason second, and the reason may be a refusal.
            self._hear_out(0 if self._console else LOOK_SECONDS)
            raise
        self._held = corners

    def _enter(self) -> None:
        if self._deaf:
            # Nothing would tell of a misnamed world or a round selection, and the console's last ones would serve.
            for command in ("//world", "//sel cuboid"):
                with suppress(Failed):
                    self._ask(command, lambda said: True)
        failure = Failed("the world's name cannot be put in a command")
        for name in self._world_ids:
            try:
                self._ask(f"//world {name}", lambda said: said.kind == Kind.WORLD)
                return
            except TimedOut:
                raise
            except Failed:
                failure = Failed(f"it knows no world '{self._world_ids[0]}'; set the saved server's `level`")
        raise failure

    def _select(self, corners: selection.Corners, held: selection.Corners | None) -> bool:
        """False if the replies show another shape or size, as when someone else has used the console."""
        volume: tuple[int, ...] = ()
        for number, corner in enumerate(corners):
            if (held is None or held[number] != corner) and (said := self._mark(number, corner)):
                if said.kind == Kind.SHAPED:
                    return False
                volume = said.numbers[3:4]
        return held is None or volume in ((), (self._box.volume,))

    def _mark(self, number: int, corner: Position) -> Remark | None:
        own = (Kind.FIRST, Kind.SECOND)[number]
        return self._ask(
            f"//pos{number + 1} {spelled(corner)}",
            lambda said: said.kind in (Kind.ALREADY, Kind.SHAPED) or (said.kind, said.numbers[:3]) == (own, corner),
        )

    def _ask(self, command: str, fits: Callable[[Remark], bool]) -> Remark | None:
        """None where no reply can be heard. FAWE then runs the commands in order all the same."""
        self._send(command)
        return self._await(fits)

    def _send(self, command: str) -> None:
        self._check()
        self._world.edit(command)
        self.commands += 1

    def _await(self, fits: Callable[[Remark], bool], *, asking: bool = False) -> Remark | None:
        """An editor answers in order, so whatever else comes first is a late word on an earlier command."""
        end = self._clock.now() + (0 if self._console else ACKNOWLEDGE_SECONDS)
        while (said := self._hear(end, asking=asking)) or self._clock.now() < end:
            if said and fits(said):
                return said
            if said and said.kind == Kind.FAILED:
                raise Failed(said.text)
            if not self._console and self._clock.now() >= end:
                break
        if self._deaf:
            return None
        raise TimedOut("it did not answer")

    def _await_edit(self, arrival: Arrival) -> None:
        end, acknowledged, confirmed = self._clock.now() + ACKNOWLEDGE_SECONDS, False, False
        while self._clock.now() < end:
            said = self._hear(end)
            if said and said.kind in _FAILURES:
                raise (Unfit if said.kind == Kind.UNFIT else Failed)(said.text)
            if said and said.kind == Kind.CONFIRM and not confirmed:
                confirmed = self._confirm(said)
            elif said and said.kind == Kind.EDITED and self._console and not self._deaf:
                return self._judge(said, arrival)
            elif not said or said.kind == Kind.EDITED:
                acknowledged |= bool(said)
                if (acknowledged or self._editor == Editor.FAWE) and arrival.whole():
                    return None
        if not acknowledged:
            raise TimedOut((_UNSEEN if self._deaf else _UNANSWERED).format(ACKNOWLEDGE_SECONDS))
        # Claims bind only players, and PlotSquared and FAWE enforce them by dropping cells without a word.
        if not self._console and (withheld := arrival.withheld()):
            raise self._forbidden(f"it left {withheld:,} of the blocks unset, as it does on protected land")
        raise Failed("it set only a part of the box")

    def _judge(self, acknowledgement: Remark, arrival: Arrival) -> None:
        """WorldEdit has finished by the time that the console has its reply."""
        if trouble := next((said for said in self._hear_out(0) if said.kind in _FAILURES), None):
            raise Failed(trouble.text)
        if acknowledgement.numbers[:1] != (self._box.volume,):
            if not arrival.whole():
                raise Failed("it set only a part of the box")
        elif not arrival.begun() and arrival.is_steady:
            raise Astray(f"its world '{self._world_ids[0]}' is not the one to build in; set the saved server's `level`")

    def _hear_out(self, seconds: float) -> list[Remark]:
        end = self._clock.now() + seconds
        return list(islice(iter(lambda: self._hear(end), None), MAX_LINES))

    def _confirm(self, question: Remark) -> bool:
        named = question.numbers[:6] if question.text.startswith("Your selection") else ()
        if len(named) == 6 and named != (*self._box.low, *self._box.high):
            raise Failed(f"it asked to confirm another selection than Bob's: {question.text}")
        self._send("//confirm")
        return True

    def _hear(self, end: float, *, asking: bool = False) -> Remark | None:
        """The next line, if it comes before the next look is due. When `asking`, Bob needs no right to ask."""
        self._check()
        until = min(self._clock.now() + LOOK_SECONDS, end)
        line = self._world.heard(max(until - self._clock.now(), 0))
        if line is None:
            self._clock.pause(until - self._clock.now(), self._check)
            return None
        said = remark(line, console=self._console)
        if asking and (said.kind == Kind.HIDDEN or (said.kind == Kind.REFUSED and "permi" in said.text)):
            return Remark(Kind.FAILED, said.text)
        if said.kind == Kind.HIDDEN:
            raise self._forbidden("the server hides its commands from the bot, which lacks the permission for them")
        if said.kind == Kind.REFUSED:
            raise self._forbidden(f'it said "{said.text}"')
        return said

    def _forbidden(self, reason: str) -> Forbidden:
        return Forbidden.to_build(self._editor, self._box, reason)
