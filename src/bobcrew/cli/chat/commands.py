"""The slash commands. Each calls the function of a `bob` command, which is imported only then."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from bobcrew.cli import output
from bobcrew.cli.chat.seat import Seat
from bobcrew.runtime.errors import BadInput

_HINTS = (
    "@coder asks one bot, @crew those that suit, @all everyone.",
    "Tab completes. Alt-Enter starts a new line.",
    "Ctrl-C stops the turn. Ctrl-D leaves.",
)


@dataclass(frozen=True)
class Command:
    name: str
    takes: str
    """Its argument, in brackets if it may be left out."""
    about: str
    run: Callable[[Seat, str], None] | None = None
    says: str = ""
    """The message that it stands for."""

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.takes}".strip()

    @property
    def needs_argument(self) -> bool:
        return self.takes[:1].isalpha()


def _help(_seat: Seat, _argument: str) -> None:
    listed = output.table(("command", "what it does"), ((one.usage, one.about) for one in COMMANDS.values()))
    output.result("\n".join([listed, "", *_HINTS]))


def _of_rooms(function: str) -> Callable[[Seat, str], None]:
    return lambda seat, words: getattr(import_module("bobcrew.cli.chat.room_commands"), function)(seat, words)


def _bots(_seat: Seat, bot: str) -> None:
    from bobcrew.cli import bots

    bots.show(bot) if bot else bots.listing()


def _theme(seat: Seat, name: str) -> None:
    from bobcrew.cli import bots

    bots.theme(name or None)
    seat.reread_settings()


def _status(seat: Seat, _argument: str) -> None:
    from bobcrew.cli import project

    project.status(room=seat.room)


def _brief(seat: Seat, _argument: str) -> None:
    from bobcrew.cli import project

    project.brief(room=seat.room)


def _cost(_seat: Seat, _argument: str) -> None:
    from bobcrew.cli import setup

    setup.cost()


def _why(_seat: Seat, about: str) -> None:
    from bobcrew.cli import why

    why.show("" if about == "--all" else about, everywhere=about == "--all")


def _memory(seat: Seat, topic: str) -> None:
    from bobcrew.cli import memory

    if topic in ("", "list"):
        memory.list_memories(room=seat.room)
    elif topic.startswith("add "):
        memory.add(topic.removeprefix("add "), room=seat.room)
    else:
        memory.search_memories(topic.removeprefix("search "), room=seat.room)


def _forget(seat: Seat, which: str) -> None:
    from bobcrew.cli import memory

    everything = which == "--all"
    memory.forget(*([] if everything else which.split()), everything=everything, room=seat.room)


def _reminders(seat: Seat, words: str) -> None:
    from bobcrew.cli import reminders

    match words.split():
        case [] | ["list"]:
            reminders.list_reminders(room=seat.room)
        case ["cancel", "--all"]:
            reminders.cancel(everything=True, room=seat.room)
        case ["cancel", *which] if which:
            reminders.cancel(*which, room=seat.room)
        case _:
            raise BadInput('Write /reminders, or /reminders cancel NUMBER. To set one, say "remind me ...".')


QUIT = Command("quit", "", "Leave; the conversation is kept")
COMMANDS = {
    command.name: command
    for command in (
        Command("help", "", "List these commands", _help),
        Command("rooms", "", "List the rooms", _of_rooms("listing")),
        Command("room", "[ROOM]", "Show this room, or go to another", _of_rooms("enter")),
        Command("create", "NAME [@BOT]", "Make a room, and go there", _of_rooms("create")),
        Command("invite", "BOT...", "Invite bots into this room", _of_rooms("invite")),
        Command("remove", "BOT...", "Take bots out of it", _of_rooms("remove")),
        Command("peek", "ROOM", "Read one, as dm-coder-leader", _of_rooms("peek")),
        Command("bots", "[BOT]", "List the crew, or show a bot", _bots),
        Command("theme", "[THEME]", "List the themes, or choose one", _theme),
        Command("status", "", "Show where the request stands", _status),
        Command("brief", "", "Show the latest brief", _brief),
        Command("log", "[ROOM]", "Show the work log", _of_rooms("log")),
        Command("why", "[ID]", "Show decisions, with reasons", _why),
        Command("cost", "", "Show what has been spent", _cost),
        Command("memory", "[TOPIC]", "List or search memories", _memory),
        Command("forget", "MEMORY", "Forget one, by number or words", _forget),
        Command("reminders", "[cancel N]", "List reminders, or cancel one", _reminders),
        Command("cancel", "", "Drop the request; stop its job", says="cancel"),
        Command("export", "[FILE]", "Save this room as JSON Lines", _of_rooms("export")),
        QUIT,
    )
}
