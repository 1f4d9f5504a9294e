"""One skill, and how a folder's files make up skills. Pure."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Self

from pydantic import BaseModel, model_validator

from bobcrew.runtime import files
from bobcrew.runtime.layout import escaped
from bobcrew.workshops.software import briefing, markdown

MAX_SKILLS = briefing.MAX_FILES
"""In the bank, and in a repository."""
MAX_FILES = 50
MAX_BYTES = briefing.MAX_FILE_BYTES
"""Of all of a skill's files together."""
DESCRIPTION_CHARACTERS = 200
CLUTTER = (".git", "__pycache__", "node_modules")
_DESCRIPTION = re.compile(r"^description:[ \t]*(?:[>|][+-]?)?(.*(?:\n[ \t]+.*)*)", re.MULTILINE | re.IGNORECASE)


class Skill(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    name: str
    main: str
    """The file that agents are shown."""
    files: dict[str, bytes]
    """By their paths from the folder of skills. Prose is in UTF-8 with LF, however it was saved."""
    programs: tuple[str, ...] = ()
    """The files that may be run."""

    @model_validator(mode="after")
    def _stays_in_its_folder(self) -> Self:
        if self.main not in self.files or not all(map(is_safe, self.files)):
            raise ValueError("a path is not one within the folder of skills")
        return self

    @property
    def text(self) -> str:
        return files.decode(self.files[self.main])

    @property
    def others(self) -> list[str]:
        return sorted(path for path in self.files if path != self.main)

    @property
    def description(self) -> str:
        rows = self.text.split("\n")
        given = _DESCRIPTION.search("\n".join(rows[: markdown.front_matter(rows)]))
        words = " ".join(given[1].split()).strip("\"'") if given else ""
        return (words or markdown.title(self.text))[:DESCRIPTION_CHARACTERS]

    @cached_property
    def digest(self) -> str:
        """The same for two skills that differ only in their names, or in how they were saved."""
        rows = unicodedata.normalize("NFC", self.text).replace("\xa0", " ").strip().split("\n")
        header = markdown.front_matter(rows)
        parts = [[row.rstrip() for place, row in enumerate(rows) if place >= header or not row.startswith("name:")]]
        for path in self.others:
            inner = PurePosixPath(path).relative_to(PurePosixPath(self.main).parent)
            parts.append([str(inner), self.files[path].replace(b"\r\n", b"\n").hex()])
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def saying(self, text: str) -> "Skill":
        content = self.files | {self.main: f"{text.strip()}\n".encode()}
        return Skill(name=self.name, main=self.main, files=content, programs=self.programs)


@dataclass(frozen=True)
class Found:
    skills: dict[str, Skill] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each of these paths was not read."""

    def like(self, skill: Skill) -> Skill | None:
        """The one with the same content, whatever its name."""
        return next((other for other in self.skills.values() if other.digest == skill.digest), None)

    def named(self, name: str) -> Skill | None:
        """By its name or its path. A name is only ever looked up, and never made into a path."""
        said = name.strip().removeprefix(f"{briefing.SKILLS}/").rstrip("/")
        loosely = (s for s in self.skills.values() if said.casefold() in (s.name.casefold(), s.main.casefold()))
        return self.skills.get(said) or next(loosely, None)


def is_safe(path: str) -> bool:
    """Whether it stays inside the folder that it is joined to, on every system."""
    steps = path.split("/")
    return (
        path.isprintable()
        and not re.search(r"[\\:]", path)
        and all(s.lower().rstrip(". ") not in ("", ".git") for s in steps)
    )


def grouped(paths: Iterable[str]) -> dict[str, list[str]]:
    """The files of each skill, under its main one. A README says what the folder is for, and is no skill."""
    shown = sorted(
        p for p in paths if not PurePosixPath(p).name.startswith(".") and {*CLUTTER}.isdisjoint(p.split("/"))
    )
    mains = briefing.skills_among([path for path in shown if briefing.is_prose(path)])
    groups = {main: [main] for main in mains if main.lower().partition(".")[0] != "readme"}
    folders = {PurePosixPath(main).parent: main for main in groups if _heads_a_folder(main)}
    for path in shown:
        owner = next((folders[parent] for parent in PurePosixPath(path).parents if parent in folders), None)
        if owner and path not in groups:
            groups[owner].append(path)
    return groups


def admitted(sizes: Mapping[str, int]) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The skills that are within the limits, and why each other one is not, before any file is read."""
    groups, skipped = dict[str, list[str]](), {}
    for main, paths in grouped(sizes).items():
        if not all(map(is_safe, paths)):
            skipped[escaped(main)] = "a file's name cannot be used on every system"
        elif len(paths) > MAX_FILES:
            skipped[main] = f"it has over {MAX_FILES} files"
        elif sum(sizes[path] for path in paths) > MAX_BYTES:
            skipped[main] = f"it is over {MAX_BYTES:,} bytes"
        elif len(groups) == MAX_SKILLS:
            skipped[main] = f"only the first {MAX_SKILLS} skills are read"
        else:
            groups[main] = paths
    return groups, skipped


def assembled(
    groups: Mapping[str, list[str]], data: Mapping[str, bytes], programs: Collection[str], skipped: Mapping[str, str]
) -> Found:
    found = Found(skipped=dict(skipped))
    # Where `a/SKILL.md` and `a.md` both exist, the file keeps its ending.
    for main in sorted(groups, key=lambda main: not _heads_a_folder(main)):
        if unread := [path for path in groups[main] if path not in data]:
            found.skipped[main] = f"{unread[0]} cannot be read"
        elif not (text := as_text(data[main])) or not text.strip():
            found.skipped[main] = "it holds no text"
        else:
            path = PurePosixPath(main)
            name = str(path.parent if _heads_a_folder(main) else path.with_suffix(""))
            name = main if name in found.skills else name
            content = {path: clean(path, data[path]) for path in groups[main]}
            runnable = tuple(path for path in groups[main] if path in programs and data[path].startswith(b"#!"))
            found.skills[name] = Skill(name=name, main=main, files=content, programs=runnable)
    return Found(dict(sorted(found.skills.items())), found.skipped)


def as_text(data: bytes) -> str | None:
    text = files.decode(data)
    return None if "\0" in text else text


def clean(path: str, data: bytes) -> bytes:
    text = as_text(data) if briefing.is_prose(path) else None
    return data if text is None else text.encode(errors="replace")


def _heads_a_folder(main: str) -> bool:
    return main.lower().endswith("/skill.md")
