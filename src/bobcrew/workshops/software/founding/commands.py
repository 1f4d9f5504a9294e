"""Which proposed shell commands can serve as checks. Pure."""

import re
import shlex
from collections.abc import Callable
from itertools import groupby

MAX_CHARACTERS = 300
_IDLE = ("true", "false", ":", "echo", "printf", "exit", "yes", "sleep", "ls", "cat", "pwd")
_NEED_ARGUMENTS = ("test", "sh", "bash", "python", "python3", "node", "npm", "go", "cargo", "install")
_SWALLOWS = re.compile(r"(?:\|\||;)\s*(?:true|:|exit 0|echo\b.*)\s*$")


def fault(command: str, installed: Callable[[str], object]) -> str | None:
    """Why it cannot, if so. A program named by its path, or in a sourced environment, is for the project to bring."""
    if len(command) > MAX_CHARACTERS or not command.isprintable():
        return f"it is not one plain line of at most {MAX_CHARACTERS} characters"
    try:
        parts = groupby(shlex.split(command), key="&&".__eq__)
    except ValueError:
        return "a shell could not read it"
    steps = [words for between, part in parts if not between and (words := _without_variables(list(part)))]
    doing = [words for words in steps if words[0] not in (*_IDLE, "cd", "export", ".")]
    if not doing or _SWALLOWS.search(command) or (len(doing[0]) == 1 and doing[0][0] in _NEED_ARGUMENTS):
        return "its outcome would not depend on the code"
    program = doing[0][0]
    if program.find("/") > 0 or installed(program) or any(words[0] == "." for words in steps):
        return None
    return f"{program} is not installed"


def _without_variables(words: list[str]) -> list[str]:
    return _without_variables(words[1:]) if words and re.match(r"\w+=", words[0]) else words
