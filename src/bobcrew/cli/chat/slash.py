"""Tells a slash command from a message, and runs it."""

import difflib
import os
import re
from dataclasses import dataclass

from bobcrew.channels import exchanges
from bobcrew.channels.exchanges import COMMAND, Line, Report
from bobcrew.cli import output
from bobcrew.cli.chat.commands import COMMANDS, Command
from bobcrew.cli.chat.seat import Seat
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.outbox import SYSTEM

_SHAPE = re.compile(r"/([^\W\d_]+|\?|)(?:[ \t]+(.*))?")
_ALIASES = {"": "help", "?": "help", "exit": "quit", "q": "quit", "join": "room", "reset": "cancel"}
_OF_THE_TERMINAL = ("quit", "export")


@dataclass(frozen=True)
class Order:
    command: Command
    argument: str

    def run(self, seat: Seat) -> str:
        """Returns what the command has to say."""
        with output.gathered() as said:
            if self.command.run:
                self.command.run(seat, self.argument)
        return "\n".join(said)


def read(text: str) -> Order | str:
    """The command that `text` is, or else the message to send."""
    if not (match := _SHAPE.fullmatch(text.strip())) or (match[2] and not match[1]):
        return text
    name, argument = match[1].lower(), _unquoted(match[2] or "")
    if (command := COMMANDS.get(_ALIASES.get(name, name))) is None:
        if os.path.exists(f"/{match[1]}"):  # noqa: PTH110 (`Path.exists` raises if the name is too long)
            return text
        near = difflib.get_close_matches(name, COMMANDS, n=1)
        advice = f"Did you mean /{near[0]}?" if near else "/help lists them."
        raise BadInput(f"There is no command /{name[:40]}. {advice} To send it as a message, put a word before it.")
    if (argument and not command.takes) or (command.needs_argument and not argument):
        raise BadInput(f"Write it as: {command.usage}")
    return command.says or Order(command, argument)


def for_the_web(home: Home, room: str | None, text: str) -> Report | str:
    """What the command that `text` is has to say, or else the message to send."""
    if isinstance(order := read(text), str):
        return order
    if order.command.name in _OF_THE_TERMINAL:
        raise BadInput(f"/{order.command.name} works only in a terminal. Use it in `bob`.")
    seat = Seat(home, room, output.note)
    said = Line(bot=SYSTEM, text=order.run(seat), files=[])
    return exchanges.report(seat.room, COMMAND, seat.flow(), [said])


def _unquoted(argument: str) -> str:
    return quoted[2] if (quoted := re.fullmatch(r"""(["'])((?:(?!\1).)+)\1""", argument)) else argument
