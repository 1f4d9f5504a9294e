"""Questions at the terminal, for the commands that set something up."""

import getpass
from collections.abc import Callable
from typing import TypeVar

from bobcrew.cli import output
from bobcrew.runtime.errors import BadInput

_Answer = TypeVar("_Answer")
_YES = {"y": True, "yes": True, "n": False, "no": False}


def ask(question: str, take: Callable[[str], _Answer], default: str = "", *, hidden: bool = False) -> _Answer:
    """Asks again until `take` accepts the answer."""
    while True:
        try:
            typed = (getpass.getpass if hidden else input)(f"{question}{f' [{default}]' * bool(default)}: ")
        except (EOFError, KeyboardInterrupt):
            output.note("")
            raise BadInput("The questions were not finished, so nothing was saved.") from None
        try:
            return take(typed.strip() or default)
        except BadInput as error:
            output.note(error)


def choose(question: str, options: dict[str, _Answer], default: str) -> _Answer:
    def take(text: str) -> _Answer:
        if text.lower() not in options:
            raise BadInput(f"Answer with one of: {', '.join(options)}.")
        return options[text.lower()]

    return ask(question, take, default)


def is_yes(question: str, default: str) -> bool:
    return choose(f"{question} (yes or no)", _YES, default)
