"""Bob's own rules for what an agent may do, where the agent asks or is Bob's own."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from bobcrew.runtime import settings
from bobcrew.runtime.agents.protocol import Permissions

NO_PUSH = "Pushing is not allowed. Bob commits and pushes your work once it has passed the checks."
NO_BANK = "Agents do not read Bob's bank of skills. This repository's skills are in .ai/skills."
SKILL_BANK = "skills"
"""The folder of Bob's home that no agent is to read."""
_SEPARATORS = "();|&`\n"
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_REMOTE_ADDRESSES = ("https://", "http://", "ssh://", "git://", "git@")


def refuse_command(line: str, permissions: Permissions) -> str | None:
    """Why the shell line may not run, if it may not."""
    for words in _commands(line):
        if _pushes(words):
            return NO_PUSH
        command = " ".join(words)
        denied = next((rule for rule in permissions.deny if fnmatchcase(command, rule)), None)
        if denied and not any(fnmatchcase(command, rule) for rule in permissions.allow):
            return f"The repository's permissions deny `{denied}`."
    return None


def refuse_write(path: str, folder: Path, permissions: Permissions) -> str | None:
    """Why the file may not be changed, if it may not. Links are followed."""
    target, inside = Path(os.path.realpath(folder / path.replace("\0", ""))), folder.resolve()
    if not target.is_relative_to(inside / ".git") and any(
        map(target.is_relative_to, (inside, *writable(permissions, folder)))
    ):
        return None
    return f"{path} is not among the worktree's files."


def bank() -> Path:
    return Path(os.path.realpath(settings.home_path() / SKILL_BANK))


def refuse_bank(folder: Path, bank: Path, *, line: str = "", paths: Iterable[str] = ()) -> str | None:
    """Why not, if one of `paths` or a word of the shell `line` is in the bank. A script can still get there."""
    for path in (*paths, *(word for words in _commands(line) for word in words if "/" in word or os.sep in word)):
        with suppress(ValueError):
            if Path(os.path.realpath(folder / os.path.expanduser(path))).is_relative_to(bank):  # noqa: PTH111
                return NO_BANK
    return None


def writable(permissions: Permissions, folder: Path) -> list[Path]:
    return [(folder / os.path.expanduser(place)).resolve() for place in permissions.writable]  # noqa: PTH111


def pushes_go_nowhere() -> dict[str, str]:
    """Variables under which git cannot push to another machine, whichever script runs it.

    Local paths are left alone, since a project's own tests may push to them.
    """
    rewrites = (f"'url.bob-denies-pushes://.pushInsteadOf={start}'" for start in _REMOTE_ADDRESSES)
    return {"GIT_CONFIG_PARAMETERS": " ".join((os.environ.get("GIT_CONFIG_PARAMETERS", ""), *rewrites)).strip()}


def _commands(line: str) -> Iterator[list[str]]:
    """The words of each simple command in a shell line, and in what it hands to `sh -c` or `eval`."""
    lexer = shlex.shlex(line.replace("\\\n", " "), posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = list(lexer)
    except ValueError:
        # An apostrophe in a here-document looks like a quote that is never closed.
        tokens = re.findall(rf"[{_SEPARATORS}]|[^\s{_SEPARATORS}]+", line)
    words: list[str] = []
    for token in (*tokens, ";"):
        if token.strip(_SEPARATORS) or not token:
            if words and re.fullmatch(r"-\w*c|eval", words[-1]) and len(token) < len(line):
                yield from _commands(token)
            words.append(token)
        elif words:
            yield words
            words = []


def _pushes(words: list[str]) -> bool:
    rest = iter(words)
    if any(word.rpartition("/")[2] in ("git", "git.exe") for word in rest):
        for word in rest:
            if word in _GIT_OPTIONS_WITH_VALUE:
                next(rest, None)
            elif not word.startswith("-"):
                return word in ("push", "send-pack")
    return False
