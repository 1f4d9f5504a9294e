"""The commands that a player types: `!build ...` and `!builder ...`."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel

from bobcrew.channels.minecraft import answers
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.minecraft_settings import BORDER, DESIGNERS, Designer

MAX_CHARACTERS = 500
"""The game allows 256, but a plugin may pass on more."""


class Action(StrEnum):
    STATUS = "status"
    CANCEL = "cancel"
    UNDO = "undo"
    RESUME = "resume"
    LIST = "list"
    HELP = "help"


class Request(BaseModel, frozen=True):
    prompt: str
    at: tuple[int, int, int] | None = None
    dry_run: bool = False
    export: bool = False


@dataclass(frozen=True)
class Builder:
    designer: Designer | None
    """None asks which one is in use."""


Command = Action | Request | Builder | answers.Answer

_COMMAND = re.compile(r"\s*!(build|builder)(?:\s|$)", re.IGNORECASE)
_NUMBER = r"([-+]?[0-9]{1,12}(?:\.[0-9]{1,20})?)"
_AT = re.compile(rf"(?<!\S)--at[ =]{_NUMBER}(?: ?, ?| ){_NUMBER}(?: ?, ?| ){_NUMBER}(?!\S)", re.IGNORECASE)
_FLAG = re.compile(r"(?<!\S)--\S*")
_PATH = re.compile(r"(?<!\S)[\"'`]?(?:[.~]*/\S|[a-z]:/|file:)|\\|\.\./|/\.\.", re.IGNORECASE)
_FILLER = frozenset(("it", "that", "this", "now", "my", "the", "last", "build", "builds", "all"))
_OTHER_NAMES = {"stop": Action.CANCEL, "continue": Action.RESUME, "--help": Action.HELP, "-h": Action.HELP}


def is_command(text: str) -> bool:
    return _COMMAND.match(text) is not None


def parse(text: str) -> Command | None:
    """None for chatter. Raises BadInput, in words for the player, for a command that is wrong."""
    if not (start := _COMMAND.match(text)):
        return answers.read(text) if len(text) <= MAX_CHARACTERS else None
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"That is over {MAX_CHARACTERS} characters. Shorten it.")
    rest = " ".join("".join(each if each.isprintable() else " " for each in text[start.end() :]).split())
    if start[1].casefold() == "builder":
        return _builder(rest.casefold())
    return _action(rest) or answers.read(rest) or _request(rest)


def _builder(word: str) -> Builder:
    if word not in (*DESIGNERS, "status", ""):
        raise BadInput("Say !builder v1 (a model designs), !builder v2 (built-in designs) or !builder status.")
    return Builder(DESIGNERS.get(word))


def _action(text: str) -> Action | None:
    first, *others = answers.plain(text).split() or [Action.HELP]
    action = Action(first) if first in list(Action) else _OTHER_NAMES.get(first)
    if action and _FILLER.issuperset(others):
        return action
    # Taken as a prompt, a slip of the fingers would be sent to a model.
    if first in list(Action):
        raise BadInput(f'!build {first} takes nothing after it. To build a thing of that name, start with "a".')
    if not others and (meant := next((each for each in Action if sorted(each) == sorted(first)), None)):
        raise BadInput(f"Did you mean !build {meant}?")
    return None


def _request(text: str) -> Request:
    corners = _AT.findall(text)
    text = _AT.sub("", text)
    flags = [flag.casefold() for flag in _FLAG.findall(text)]
    if len(corners) > 1 or any(flag.partition("=")[0] == "--at" for flag in flags):
        raise BadInput("--at takes one corner as three numbers, such as --at 100,64,-20.")
    if not {"--dry-run", "--export"}.issuperset(flags):
        raise BadInput("The only options are --at X,Y,Z, --dry-run and --export.")
    prompt = " ".join(_FLAG.sub("", text).split())
    if not prompt:
        raise BadInput("Say what to build, such as: !build a small cottage")
    if _PATH.search(prompt):
        raise BadInput("From chat, a file comes only from the gallery, by its name. !build list shows the names.")
    at = _corner(corners[0]) if corners else None
    return Request(prompt=prompt, at=at, dry_run="--dry-run" in flags, export="--export" in flags)


def _corner(numbers: tuple[str, str, str]) -> tuple[int, int, int]:
    x, y, z = (math.floor(float(number)) for number in numbers)
    if max(abs(x), abs(y), abs(z)) > BORDER:
        raise BadInput(f"That is past the edge of the world, at {BORDER:,}. Check the numbers after --at.")
    return x, y, z
