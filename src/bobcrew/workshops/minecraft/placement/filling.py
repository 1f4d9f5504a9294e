"""Blocks set with the game's own commands, tried again where that can help."""

from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.commands import MAX_FILL
from bobcrew.workshops.minecraft.placement import replies
from bobcrew.workshops.minecraft.placement.waiting import Clock
from bobcrew.workshops.minecraft.placement.world import Answer, Check, Forbidden, Outcome, World

BACK_OFF_SECONDS = (0.25, 0.5, 1.0)
"""Before each further try."""
PATIENCE = 3
"""After this many commands in a row have failed every try, nothing is waited for until one succeeds."""
FINE = (Outcome.DONE, Outcome.UNCHANGED, Outcome.SILENT)


class Filler:
    def __init__(self, world: World, check: Check, clock: Clock) -> None:
        self._world, self._check, self._clock = world, check, clock
        self._limit, self._hopeless = MAX_FILL, 0
        self.commands = 0

    def fill(self, box: Box, state: str) -> Answer:
        """The first failure, if a part of the box fails."""
        if box.volume > self._limit:
            answers = [self.fill(half, state) for half in box.halves()]
            return next((answer for answer in answers if answer.outcome not in FINE), answers[0])
        low, high = (" ".join(map(str, corner)) for corner in box)
        answer = self.run(f"setblock {low} {state}" if low == high else f"fill {low} {high} {state}", box)
        if 0 < (limit := replies.fill_limit(answer) or 0) < box.volume:
            self._limit = limit
            return self.fill(box, state)
        return answer

    def run(self, command: str, box: Box) -> Answer:
        if len(command.encode()) > self._world.command_bytes:
            command = command.replace(" minecraft:", " ", 1)
        if len(command.encode()) > self._world.command_bytes:
            return Answer(Outcome.UNKNOWN, "the command is too long for this connection")
        answer = self._once(command, box)
        if answer.outcome == Outcome.UNLOADED:
            self._world.visit(box)
            answer = self._once(command, box)
        for seconds in BACK_OFF_SECONDS if self._hopeless < PATIENCE else ():
            if answer.outcome in FINE or replies.is_lasting(answer):
                break
            self._clock.pause(seconds, self._check)
            if answer.outcome == Outcome.UNLOADED:
                self._world.visit(box)
            answer = self._once(command, box)
        self._hopeless = 0 if answer.outcome in FINE else self._hopeless + (not replies.is_lasting(answer))
        return answer

    def _once(self, command: str, box: Box) -> Answer:
        self._check()
        self.commands += 1
        answer = self._world.run(command)
        if answer.outcome == Outcome.DENIED:
            raise Forbidden.to_build("The server", box, f'it said "{answer.text}"')
        return answer
