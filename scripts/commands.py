"""Writes docs/commands.md from the command line's own help: .venv/bin/python scripts/commands.py"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

from cyclopts import App
from cyclopts.argument import Argument

from bobcrew.cli.main import app

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
OPENING = """\
# Commands

`scripts/commands.py` writes this page from the code. `bob COMMAND --help` says the same.

`--json`, after a command's other arguments, prints one JSON object, also on failure. The exit code is 0 when done,
1 if the work failed, 2 for bad usage or input, and 3 if Bob refuses, is busy or waits for a decision.
"""


def commands(group: App = app, path: str = "bob") -> Iterator[tuple[str, App]]:
    """Each command and each group of them, by the words that name it."""
    yield path, group
    for name in group:
        if not name.startswith("-") and group[name].show:
            yield from commands(group[name], f"{path} {name}")


def arguments(command: App) -> list[Argument]:
    found = command.assemble_argument_collection(parse_docstring=True) if command.default_command else []
    return [argument for argument in found if argument.show and not argument.children]


def flags(argument: Argument) -> list[str]:
    return [name for name in argument.positives if name.startswith("-")]


def _usage(argument: Argument) -> str:
    choices = "|".join(argument.get_choices() or ())
    more = "..." * (argument.is_var_positional() or argument.token_count()[1])
    if argument.index is not None:
        return (choices or argument.name.lstrip("-").upper()) + more
    value = "" if argument.is_flag() else f" {choices or argument.name.lstrip('-').upper()}"
    return f"{argument.name}{value}{more}"


def _meaning(argument: Argument) -> str:
    default = argument.field_info.default
    shown = default not in (inspect.Parameter.empty, None, "", ()) and not argument.is_flag()
    others = [name for name in flags(argument) if argument.index is not None or name != argument.name]
    parts = [
        " ".join((argument.parameter.help or "").split()),
        f"Default: {default}." * shown,
        f"Also {', '.join(f'`{name}`' for name in others)}." * bool(others),
    ]
    return " ".join(filter(None, parts))


def _about(command: App) -> str:
    text = inspect.getdoc(command.default_command) or command.help
    return re.split(r"\n\nParameters\n-+\n", text)[0]


def _section(path: str, command: App) -> str:
    members = [name for name in command if not name.startswith("-")]
    heading = f"{'##' if path.count(' ') < 2 else '###'} {path}"
    same = next(
        (name for name in members if command[name].default_command is command.default_command is not None), None
    )
    if same or not command.default_command:
        return f"{heading}\n\n{command.help.splitlines()[0]}" + (f" Alone, it is `{path} {same}`." if same else "")
    taken = arguments(command)
    usage = " ".join([path, *(_usage(one) if one.required else f"[{_usage(one)}]" for one in taken)])
    meanings = [f"- `{_usage(one)}`: {_meaning(one)}" for one in taken if _meaning(one)]
    return "\n\n".join(filter(None, [heading, f"```text\n{usage}\n```", _about(command), "\n".join(meanings)]))


def page() -> str:
    found = list(commands())
    index = " · ".join(f"[{path[4:]}](#{path.replace(' ', '-')})" for path, _ in found if path.count(" ") == 1)
    return "\n\n".join([OPENING.rstrip(), index, *(_section(*one) for one in found)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
