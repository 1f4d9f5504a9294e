"""Text that was written for a terminal, made fit for a game's chat."""

import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from bobcrew.runtime.progress import Progress

LINE_CHARACTERS = 200
"""The game takes 256, with the command and the player's name."""
MAX_LINES = 6
TITLE_CHARACTERS = 70
OWNER_ONLY = 'That cannot be undone, so only the server\'s owner can allow it. Move it, as in "left 10", or say no.'

_IN_CHAT = {
    r"`bob mc undo[^`]*`": "!build undo",
    r"`bob (?:mc|jobs) resume[^`]*`": "!build resume",
    r"`bob (?:mc|jobs) cancel[^`]*`": "!build cancel",
    r"`bob mc builds[^`]*`": "!build list",
    r"`bob jobs(?: show[^`]*)?`": "!build status",
    r"--designer parametric": "!builder v2",
    r"the model designer: see `bob model`": "a model: see !builder v1",
    r", (at \S+) in minecraft:overworld on [\w .-]+?\.(?=\s|$)": r", \1.",
    r"The job was cancelled\.\n": "Cancelled. ",
    r", or change `region` in the settings": "",
}
_FOR_A_TERMINAL = re.compile(r"`bob |(?<!\S)--(?!at\b|dry-run\b|export\b)[a-z]|\bBOB_[A-Z]")
_PATH = re.compile(r"(?<![\w/:])(?:[A-Za-z]:\\|~?/)(?:[^\s/\\]+[/\\])+")
_SENTENCE_END = re.compile(r"(?<=[.?!]) +")


def lines(text: str, folders: Iterable[Path] = ()) -> list[str]:
    """`folders` are named so that a path through them is hidden even if it has spaces."""
    for folder in folders:
        text = re.sub(rf"{re.escape(str(folder))}(?:[/\\][^\s/\\]+)*?[/\\](?=[^\s/\\]+(?:\s|$))", "", text)
    for terminal, chat in _IN_CHAT.items():
        text = re.sub(terminal, chat, text)
    wrapped = [
        line
        for paragraph in _PATH.sub("", text).splitlines()
        for line in textwrap.wrap(_for_players(paragraph), LINE_CHARACTERS, break_on_hyphens=False)
    ]
    # The last line is the one that says what to do next.
    return wrapped if len(wrapped) <= MAX_LINES else [*wrapped[: MAX_LINES - 2], "(and more)", wrapped[-1]]


def _for_players(paragraph: str) -> str:
    # A section sign starts a colour code, for which the server kicks, and an operator's @a would name every player.
    safe = "".join(each if each.isprintable() and each not in "§@" else " " for each in paragraph)
    kept = (sentence for sentence in _SENTENCE_END.split(safe) if not _FOR_A_TERMINAL.search(sentence))
    return " ".join(" ".join(kept).split())


def title(goal: str) -> str:
    plain = " ".join(re.sub(r", turned \d+ degrees$", "", goal).replace(" Minecraft ", " ").split())
    return plain if len(plain) <= TITLE_CHARACTERS else plain[: TITLE_CHARACTERS - 3].rstrip() + "..."


def progress(event: Progress) -> str:
    return f"{event.fraction or 0:.0%}: {event.text}"


def question(text: str, *, final: bool, to_owner: bool) -> str:
    """`final` if what it asks for cannot be undone."""
    if not final:
        closing = 'Go ahead? Say yes or no, or move it, as in "left 10".'
    else:
        closing = "That cannot be undone. Go ahead all the same? Say yes or no." if to_owner else OWNER_ONLY
    return f"{text}\n{closing}"
