"""Markdown in which words from a repository or a model stay words. Pure."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from bobcrew.runtime import numerals
from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software import markdown

LISTED = 12
_SPAN = re.compile(r"(`[^`]+`)")
_ACTIVE = re.compile(r"[\\`<]|\](?=[(:\[])")
_ESCAPES = {"<": "&lt;", "`": "'"}
_BLOCK = re.compile(r"^(\d*)([#>~=+|-]|\*(?= )|(?<=\d)[.)](?= ))")


def flat(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def inline(text: str) -> str:
    """One line that keeps its code spans, and starts no heading, block, comment, link or HTML."""
    pieces = _SPAN.split(flat(text))
    pieces[::2] = [_ACTIVE.sub(lambda mark: _ESCAPES.get(mark[0], f"\\{mark[0]}"), piece) for piece in pieces[::2]]
    return _BLOCK.sub(r"\1\\\2", "".join(pieces))


def code(text: str) -> str:
    return "`" + (flat(text).replace("`", "'") or " ") + "`"


def some(names: Sequence[str], most: int = LISTED) -> str:
    return numerals.some([code(name) for name in names], most)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Without the columns that are empty throughout."""
    used = [place for place in range(len(heads)) if any(row[place] for row in rows)]
    lines = ([row[place].replace("|", "\\|") for place in used] for row in (heads, ["---"] * len(heads), *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) if rows else ""


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def merged(existing: str, title: str, opening: str, sections: dict[str, str]) -> str:
    """`existing` with lines added and none changed. A section goes under a heading of its name, or else at the end."""
    rows = existing.removesuffix("\n").split("\n") if existing.strip() else [*existing.splitlines(), f"# {title}"]
    try:
        found = markdown.lines("\n".join(rows), strict=True)
    except BadInput:
        # A fence or a comment that never ends would hide all that came after it.
        return f"{merged('', title, opening, sections)}\n{existing}"
    headings = [line for line in found if line.heading]
    ends = {h.heading.casefold(): after.number - 1 for h, after in pairwise(headings)}
    empty = not any(line.text.strip() and not line.level for line in found)
    added: dict[int, list[str]] = {len(rows): []}
    if empty:
        added.setdefault(next(iter(ends.values()), len(rows)), []).append(opening)
        ends |= {last.heading.casefold(): len(rows) for last in headings[-1:]}
    else:
        ends, added[len(rows)] = {}, [f"## {title}, from discovery", opening]
    level = "##" if empty else "###"
    for name, body in sorted(sections.items(), key=lambda section: section[0].casefold() not in ends):
        if body:
            place = ends.get(name.casefold())
            added.setdefault(place or len(rows), []).append(body if place else f"{level} {name}\n\n{body}")
    for place in sorted(added, reverse=True):
        if added[place]:
            before, after = [""] * bool(rows[place - 1].strip()), [""] * (place < len(rows))
            rows[place:place] = [*before, paragraphs(*added[place]), *after]
    return "\n".join(rows) + "\n"
