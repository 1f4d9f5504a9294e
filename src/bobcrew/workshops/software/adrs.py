"""Architecture decision records: the numbered files of `docs/decisions`, in Nygard's form or MADR's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import markdown, substance

FOLDER = Path("docs", "decisions")
NAME = re.compile(r"(?!\d{4}-?\d\d-?\d\d\D)(?P<prefix>[A-Za-z]{0,8}[-_ ]?)(?P<digits>\d{1,6})(?P<gap>[-_ ]|(?=\.))")
"""The start of a numbered file's name. A date is no number."""
NUMBERED = re.compile(
    r"(?P<before>(?:ADR|Decision)[ #-]*|(?=\d+[.:] ))(?P<digits>\d+)(?P<after>[.:\s\u2013\u2014-]+)", re.I
)
"""The start of a heading that repeats the number."""
STATUS = re.compile(r"(?P<label>[\s*|_-]*status[*_]*\s*[:|][*_]*\s*)(?P<value>\S.*)", re.IGNORECASE)
PROSE = (".md", ".markdown", ".rst", ".txt", ".adoc")
_SUPERSEDES = re.compile(r"[\s*_-]*supersedes\W*(?:ADR\W*)?(\d{1,6})\b", re.IGNORECASE)
_SUPERSEDED = re.compile(r"[\s*_-]*(?:status\W*)?superseded by\W*(?:ADR\W*)?(\d{1,6})\b", re.IGNORECASE)
_NOT_IN_FORCE = ("proposed", "draft", "rejected")


@dataclass(frozen=True, kw_only=True)
class Adr:
    number: int | None
    title: str
    status: str | None
    """One word in lower case, such as `accepted`."""
    path: Path
    supersedes: tuple[int, ...] = ()
    superseded_by: int | None = None


def documents(folder: Path) -> Iterator[Path]:
    """Without the folder's index and its templates."""
    for path in folder.rglob("*"):
        stem = path.stem.lower()
        template = "template" in stem and (not number_of(path) or re.fullmatch(r"(?:[\W\d_]|adr)*template", stem))
        if path.suffix.lower() in PROSE and stem not in ("readme", "index") and stem[0] != "." and not template:
            yield path


def number_of(path: Path) -> int | None:
    return int(name["digits"]) if (name := NAME.match(path.name)) else None


def listed(root: Path) -> list[Adr]:
    """By number. One counts as superseded if it says so, or if a later one that is in force does."""
    found = [_read(path) for path in documents(root / FOLDER) if path.is_file()]
    found.sort(key=lambda adr: (adr.number is None, adr.number, adr.path))
    successors = {old: adr.number for adr in found if adr.status not in _NOT_IN_FORCE for old in adr.supersedes}
    return [
        replace(adr, status="superseded", superseded_by=successors[adr.number]) if adr.number in successors else adr
        for adr in found
    ]


def find(root: Path, name: str) -> Adr:
    """`name` is a number, as in 7, 0007 or ADR-7, or a file's name."""
    number = re.fullmatch(r"(?:adr)?[ #-]*(\d{1,6})", name.strip(), re.IGNORECASE)
    found = [adr for adr in listed(root) if name == adr.path.name or (number and adr.number == int(number[1]))]
    if not found:
        raise BadInput(f"There is no decision '{name}' in {root / FOLDER}. `bob adr list` shows them.")
    if len(found) > 1:
        raise BadInput(f"Several have the number {name}. Name one: {', '.join(adr.path.name for adr in found)}.")
    return found[0]


def _read(path: Path) -> Adr:
    text = substance.read(path)
    rows, section, status = text.split("\n"), "", None
    particulars = rows[: markdown.front_matter(rows)]
    lines = [line for line in markdown.lines(text) if line.text.strip() and not line.code]
    for line in lines:
        section = line.heading.lower() if line.level > 1 and line.heading else section
        if section.rstrip(":") == "status" and not line.level:
            particulars.append(line.text if STATUS.match(line.text) else f"Status: {line.text}")
        if not section.startswith(("context", "decision", "consequences")):
            particulars.append(line.heading or line.text)
    if said := next(filter(None, map(STATUS.match, particulars)), None):
        status = word[0].lower() if (word := re.search(r"[^\W\d_]+", said["value"])) else None
    later = next((int(found[1]) for row in particulars if (found := _SUPERSEDED.match(row.replace('"', "")))), None)
    heading = next((line.heading for line in lines if line.level == 1), path.stem)
    return Adr(
        number=number_of(path),
        title=heading[numbered.end() :] if (numbered := NUMBERED.match(heading)) else heading,
        status="superseded" if later else status,
        path=path,
        supersedes=tuple(int(found[1]) for found in map(_SUPERSEDES.match, particulars) if found),
        superseded_by=later,
    )
