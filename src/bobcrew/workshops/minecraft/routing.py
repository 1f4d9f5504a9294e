"""Where a build comes from: a file, else the gallery, else the chosen designer."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.home import Home
from bobcrew.runtime.minecraft_settings import Designer
from bobcrew.workshops.minecraft import gallery
from bobcrew.workshops.protocol import Declined

MAX_PATH_WORDS = 12

_ENDING = re.compile(rf"(?<=[^\s.])(?:{'|'.join(map(re.escape, gallery.SUFFIXES))})(?![\w/\\]|\.\w)", re.IGNORECASE)
_FOLDER = re.compile(r"[/\\]")
_QUOTES = "\"'`\u201c\u201d\u2018\u2019"


@dataclass(frozen=True, kw_only=True)
class Found:
    path: Path
    score: float | None = None
    """How well the gallery's file matches. None if the prompt gave its path."""
    rest: str = ""
    """What else the prompt says."""
    sent: Artifact | None = None
    """The file, if it came with a message. `path` is then only its name."""


def route(home: Home, prompt: str, here: Path | None, *, designer: Designer | None, browse: bool) -> Found | Designer:
    """`here` is the user's folder. One who is not on this machine has none, and can name no path."""
    places = gallery.folders(home, here)
    if found := _named_file(prompt.strip(), here, places):
        return found
    if browse and (match := gallery.match(prompt, places)):
        return Found(path=match.path, score=match.score, rest=match.rest)
    return designer or chosen_designer(home)


def chosen_designer(home: Home) -> Designer:
    return home.settings.minecraft.designer or ("model" if home.settings.has_model else "parametric")


def path_end(text: str) -> int:
    """Where the name of a file ends in `text`. 0 if there is none."""
    return found.end() if (found := _ENDING.search(text)) else 0


def names_a_schematic(text: str) -> bool:
    return any(ending[0].lower() != ".json" for ending in _ENDING.finditer(text))


def _named_file(prompt: str, here: Path | None, places: list[Path]) -> Found | None:
    if path := _file_at(prompt, here):
        return Found(path=path)
    if not (ending := _ENDING.search(prompt)):
        if here and re.fullmatch(r"(?:[.~]*[/\\]|[A-Za-z]:[/\\])\S*", prompt):
            raise Declined(f"There is no file {prompt}. Check the path.")
        return None
    # A name may hold spaces, so each word ahead of its ending may be its first.
    starts = [word.start() for word in re.finditer(r"\S+", prompt[: ending.end()])][-MAX_PATH_WORDS:]
    kept = {path.name.casefold(): path for path in reversed(gallery.files(places))}
    for start in starts:
        name, rest = (
            prompt[start : ending.end()].strip(_QUOTES),
            prompt[:start] + prompt[ending.end() :].lstrip(_QUOTES),
        )
        if path := _file_at(name, here):
            return Found(path=path, rest=rest)
        if (path := kept.get(name.casefold())) and not _FOLDER.search(prompt[:start]):
            return Found(path=path, score=1.0, rest=rest)
    first = next((start for start in starts if _FOLDER.search(prompt[start:].split()[0])), starts[-1])
    name = prompt[first : ending.end()].strip(_QUOTES)
    raise Declined(f"There is no file {name} here or in the gallery. Check the path, or describe the build in words.")


def _file_at(name: str, here: Path | None) -> Path | None:
    """Unlike pathlib, these take a name that is too long or has no such user for one that is not there."""
    path = here and here / os.path.expanduser(name.strip(_QUOTES).replace("\0", ""))  # noqa: PTH111
    return path if path and os.path.isfile(path) else None  # noqa: PTH113
