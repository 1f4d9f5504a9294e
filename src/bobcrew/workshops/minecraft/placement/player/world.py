"""One thread's view of the bot, with its own dimension and station."""

import re
import time
from collections import deque
from collections.abc import Sequence

from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement import ground, likeness, replies
from bobcrew.workshops.minecraft.placement.player import contents, finding, reading, refusals, speech, stations
from bobcrew.workshops.minecraft.placement.player.login import Login
from bobcrew.workshops.minecraft.placement.player.senses import MAX_UNHEARD
from bobcrew.workshops.minecraft.placement.player.speech import Said
from bobcrew.workshops.minecraft.placement.world import (
    About,
    Answer,
    Check,
    Heights,
    Mask,
    Outcome,
    Whereabouts,
    require_name,
)
from bobcrew.workshops.minecraft.voxels import Grid, Position, Tags

EDIT_SECONDS = 1
"""How long `edit` keeps other threads' commands back, so that WorldEdit's first line is not taken for their reply."""
_WORLD = re.compile(r"[a-z0-9_.-]{1,64}:[a-z0-9_./-]{1,100}")
_TOLD = ("You whisper to ", "No player was found", "Unknown ")


class PlayerWorld:
    reads = True
    reach = reading.REACH

    def __init__(self, login: Login, check: Check) -> None:
        self._login, self._check = login, check
        self._world = login.first_world
        self._station: Box | None = None
        self.inbox: deque[str] = deque(maxlen=MAX_UNHEARD)
        self.command_bytes = speech.MAX_MESSAGE - len(login.prefix)

    @property
    def name(self) -> str:
        """The bot's name in the game, which a Microsoft account decides."""
        return self._login.senses.name

    @property
    def about(self) -> About:
        login = self._login
        login.bridge.require_alive()
        return About(versions=login.versions, plugins=login.senses.plugins, operator=login.is_operator(self._check))

    def players(self) -> Sequence[str]:
        self._login.bridge.require_alive()
        with self._login.bridge.changed:
            return sorted(self._login.senses.players - {self.name})

    def locate(self, player: str) -> Whereabouts | None:
        require_name(player)
        return finding.locate(self._login, player, self._check)

    def enter(self, world: str) -> range:
        world = world if ":" in world else f"minecraft:{world}"
        if not _WORLD.fullmatch(world):
            raise BadInput(f"{world[:80]!r} is not the name of a world. Give one such as minecraft:the_nether.")
        if world not in self._login.heights:
            with self._login.body.taken(self._check):
                stations.teleport(self._login, world, self._login.senses.position, self._check)
        if world != self._world:
            self._world, self._station = world, None
        return self._login.heights[world]

    def visit(self, box: Box) -> None:
        self._station = box
        with self._login.body.taken(self._check):
            self._return()

    def leave(self) -> None:
        """The bot holds chunks only by being there."""

    def run(self, command: str) -> Answer:
        login = self._login
        _require_sendable(login.prefix + command, starts=not command.startswith("/"))
        with login.body.taken(self._check):
            self._return()
            try:
                answer = login.command(command, self._check)
            finally:
                login.changed_at = time.monotonic()
        if answer.outcome == Outcome.DENIED:
            login.doubt()
        # The game hides from a player the commands that are not theirs, and calls them unknown.
        if answer.outcome in (Outcome.UNKNOWN, Outcome.DENIED) and not login.is_operator(self._check):
            return Answer(Outcome.DENIED, refusals.to_op(self.name))
        return answer

    def edit(self, command: str) -> None:
        login = self._login
        _require_sendable(command, starts=command.startswith("/"))
        with login.body.taken(self._check):
            self._return()
            self.inbox.clear()
            try:
                first = login.dialogue.exchange(command, self._check, wanted=lambda line: True, seconds=EDIT_SECONDS)
            finally:
                login.changed_at = time.monotonic()
            if first.text:
                self.inbox.appendleft(login.dialogue.in_usual_words(replies.plain(first.text)))

    def heard(self, seconds: float) -> str | None:
        came = self._login.bridge.wait(lambda: self.inbox, seconds, self._check)
        self._login.changed_at = time.monotonic()
        return self.inbox.popleft() if came else None

    def read(self, box: Box) -> Grid:
        return reading.read(self._login, self._world, box, self._check)

    def occupied(self, box: Box, cells: Mask) -> Mask:
        return cells & ~ground.where(self.read(box), ground.is_air) if cells.any() else cells.copy()

    def differing(self, box: Box, grid: Grid, cells: Mask) -> Mask:
        return likeness.differing(self.read(box), grid, cells) if cells.any() else cells.copy()

    def surface(self, box: Box) -> Heights:
        return ground.highest(ground.where(self.read(box), ground.is_ground), box.low[1])

    def contents(self, at: Position) -> Tags | None:
        return contents.at(self._login, self._world, at, self._check)

    def listen(self, seconds: float) -> Said | None:
        """The next thing that a player says in chat, or whispers to the bot. One thread listens."""
        login, deadline = self._login, time.monotonic() + seconds
        while True:
            login.dialogue.stay_awake()
            if login.bridge.wait(lambda: login.senses.said, min(1, deadline - time.monotonic()), self._check):
                return login.senses.said.popleft()
            if time.monotonic() >= deadline:
                return None

    def whisper(self, player: str, text: str) -> None:
        """In public chat, where the server has no `/tell`."""
        require_name(player)
        login = self._login
        opening = f"{login.prefix}tell {player} "
        for piece in speech.pieces(text, speech.MAX_MESSAGE - len(opening)):
            if login.can_tell:
                answer = login.dialogue.exchange(opening + piece, self._check, wanted=_answers_tell)
                refused = replies.answer(answer.text).outcome == Outcome.DENIED
                login.can_tell = answer.outcome != Outcome.UNKNOWN and not refused
            if not login.can_tell:
                login.dialogue.chat(f"{player}: {piece}", self._check)

    def _return(self) -> None:
        """Another thread may have taken the bot away."""
        if self._station:
            stations.visit(self._login, self._world, self._station, self._check)
        elif self._login.senses.world != self._world:
            stations.teleport(self._login, self._world, self._login.senses.position, self._check)


def _answers_tell(line: str) -> bool:
    return replies.plain(line).startswith(_TOLD)


def _require_sendable(text: str, *, starts: bool) -> None:
    if not starts or speech.ILLEGAL.search(text) or speech.length(text) > speech.MAX_MESSAGE:
        raise BadInput(
            f"A player cannot give the command {text[:60]!r}. One has at most {speech.MAX_MESSAGE} characters, "
            "starts with its slash, and has no § or control character. Connect by RCON to send it."
        )
