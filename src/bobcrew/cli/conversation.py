"""`bob` and `bob say`."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from bobcrew.channels import exchanges
from bobcrew.channels.exchanges import COMMAND, Exchange, Line
from bobcrew.cli import output
from bobcrew.cli.chat import piped, slash
from bobcrew.cli.chat.commands import QUIT
from bobcrew.cli.chat.seat import Seat
from bobcrew.crew.flow import Flow
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.models import choice
from bobcrew.runtime.outbox import SYSTEM
from bobcrew.runtime.settings import NO_MODEL


def say(message: str, *, room: str | None, yes: bool, sent: Sequence[tuple[str, bytes]] = ()) -> int:
    """Take the turn in this process. `sent` has each file's name and content."""
    home, files = open_home(), list[Artifact]()
    if sent:
        from bobcrew.cli import sending

        if not isinstance(slash.read(message), str):
            raise BadInput("A slash command takes no file. Send the file with a message, or alone.")
        files = sending.kept(home.store, sent)
    return _exit_code(take_turn(home, room, message, yes=yes, files=files), must_finish=yes)


def converse(message: str | None, *, room: str | None, yes: bool) -> int:
    if output.can_prompt() and not (yes and message):
        from bobcrew.cli.chat.sitting import Sitting

        Sitting(_offer_models(open_home()), room, yes=yes).run(message)
        return 0
    exchange = _take_turns(open_home(), room, piped.messages() if message is None else [message], yes=yes)
    code = _exit_code(exchange, must_finish=True)
    if code == Refused.exit_code:
        output.note(f'Bob is waiting for you. Answer with: bob say "..."{" --room ROOM" * (room is not None)}')
    return code


def take_turn(
    home: Home, room: str | None, message: str, *, yes: bool = False, files: Sequence[Artifact] = ()
) -> Exchange | None:
    """None for a slash command."""
    return _take_turns(home, room, [message], yes=yes, files=files)


def _take_turns(
    home: Home, room: str | None, messages: Iterable[str], *, yes: bool, files: Sequence[Artifact] = ()
) -> Exchange | None:
    seat = Seat(home, room, output.note)
    with seat.expecting():
        exchange = _in_turn(seat, messages, yes=yes, files=files)
    if room is None and not seat.follows:
        output.note("To go on in this room with another command, name it with --room.")
    return exchange


def _in_turn(seat: Seat, messages: Iterable[str], *, yes: bool, files: Sequence[Artifact] = ()) -> Exchange | None:
    """An error ends them, as the next message may rest on the one that failed. Returns the last exchange."""
    exchange, intent = None, None
    held: list[Line] = []
    for message in messages:
        order = slash.read(message)
        if isinstance(order, str):
            if intent:
                seat.reread_settings()
            exchange = _send(seat, order, yes=yes, files=files)
            intent = exchange.intent
            continue
        intent = COMMAND
        if order.command is QUIT:
            break
        said = Line(bot=SYSTEM, text=order.run(seat), files=[])
        if output.as_json.get():
            held.append(said)
        else:
            output.result(said.text)
    if intent is None:
        raise BadInput('There is no terminal to talk in. Give a message, as in: bob "build a Minecraft house"')
    if output.as_json.get():
        flow = exchange.flow if exchange and intent != COMMAND else seat.flow()
        seat.terminal.deliver(lambda lines: _report(seat.room, intent, flow, [*lines, *held]))
    return exchange


def _send(seat: Seat, message: str, *, yes: bool, files: Sequence[Artifact]) -> Exchange:
    if output.as_json.get():
        return seat.terminal.send(message, yes=yes, files=files)

    def deliver() -> None:
        seat.terminal.deliver(lambda lines: _print(seat, lines))

    try:
        return seat.terminal.send(message, yes=yes, files=files, pause=deliver)
    finally:
        deliver()


def _report(room: str, intent: str, flow: Flow, lines: list[Line]) -> None:
    output.result("", **asdict(exchanges.report(room, intent, flow, lines)))


def _exit_code(exchange: Exchange | None, *, must_finish: bool) -> int:
    return exchange.exit_code(must_finish=must_finish) if exchange else 0


def _print(seat: Seat, lines: list[Line]) -> None:
    for line in lines:
        speaker = seat.crew().name_of(line.bot)
        output.result(output.spoken(speaker, line.text, line.files))


def _offer_models(home: Home) -> Home:
    if home.settings.model is not None or not (found := choice.found()):
        return home
    from prompt_toolkit.shortcuts import choice as pick

    options = [(NO_MODEL, "no model (Minecraft and sprints work without one)"), *((name, name) for name in found)]
    choice.choose(home, pick("Bob found keys for these models. Which may it spend on?", options=options))
    return open_home()
