"""The files that a model is shown, with their line numbers, within a fixed room."""

import re
from collections.abc import Mapping

from bobcrew.workshops.software.discovery import prose, reading
from bobcrew.workshops.software.discovery.findings import Facts
from bobcrew.workshops.software.discovery.reading import Tree

ROOM_CHARACTERS = 56_000
"""With the rest of the prompt and the answer, this fits a context of 32,000 tokens."""
LEAST_CHARACTERS = 4000
"""Less of a file says too little, so fewer files are shown instead. No guide, manifest or test gets more."""
CANDIDATES = 60
LINE_CHARACTERS = 200

_GUIDE = re.compile(r"(?:readme|contributing)(?:\.\w+)?|makefile", re.IGNORECASE)
_IMPORT = re.compile(r"\d+: (?:import |from \S+ import |use |#include |(?:const|var|let) .*= require\()")


def of(tree: Tree, facts: Facts) -> str:
    code = sorted((file for file in tree.files.values() if file.language), key=lambda file: -file.size)
    supporting = [
        *[path for path in tree.files if _GUIDE.fullmatch(path)][:2],
        *(manifest.path for manifest in facts.manifests[:1]),
        *[file.path for file in code if file.test][:1],
    ]
    # Code in a language that Bob cannot measure is still worth a model's reading.
    rest = [file.path for file in code if not file.test] or [p for p, file in tree.files.items() if not file.foreign]
    paths = dict.fromkeys((*supporting, *(file.path for file in facts.key_files), *rest[:CANDIDATES]))
    texts = {path: text for path, text in tree.shareable(list(paths)).items() if not reading.is_generated(text)}
    rows = {path: _numbered(text) for path, text in texts.items() if text.strip()}
    sizes = {path: sum(map(len, lines)) for path, lines in rows.items()}
    room = shares({p: min(size, LEAST_CHARACTERS) if p in supporting else size for p, size in sizes.items()})
    return prose.paragraphs(*(_excerpt(p, reading.lines_in(texts[p]), rows[p], room[p]) for p in rows if p in room))


def shares(wanted: Mapping[str, int]) -> dict[str, int]:
    """The first that fit get equal shares of the room, and what one does not need goes to the others."""
    chosen, promised = [], 0
    for name, size in wanted.items():
        if promised + min(size, LEAST_CHARACTERS) <= ROOM_CHARACTERS:
            chosen.append(name)
            promised += min(size, LEAST_CHARACTERS)
    given, left = {}, ROOM_CHARACTERS
    for place, name in enumerate(sorted(chosen, key=wanted.__getitem__)):
        given[name] = min(wanted[name], left // (len(chosen) - place))
        left -= given[name]
    return given


def _numbered(text: str) -> list[str]:
    rows = enumerate(text.replace("</file>", "<\\/file>").split("\n"), start=1)
    return [f"{number}: {row[:LINE_CHARACTERS]}\n" for number, row in rows if row.strip()]


def _excerpt(path: str, lines: int, rows: list[str], room: int) -> str:
    shown, extent = "".join(rows), "whole"
    if len(shown) > room:
        shown, extent = "".join(row for row in rows if not _IMPORT.match(row)), "in part"
        shown = shown[: shown.rfind("\n", 0, room) + 1]
    return f'<file path="{path}" lines="{lines}" shown="{extent}">\n{shown}</file>'
