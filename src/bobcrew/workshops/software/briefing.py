"""The middle layers of an agent's prompt: what the repository knows, the intent, and earlier journals."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from bobcrew.runtime import files
from bobcrew.workshops.software import committed, markdown
from bobcrew.workshops.software.committed import Entry

KNOWLEDGE = ("AGENTS.md", "CLAUDE.md", ".cursorrules", "REPO_CONVENTION.md", ".ai/knowledge.md", "docs/architecture.md")
SKILLS, DECISIONS = ".ai/skills", "docs/decisions"

KNOWLEDGE_CHARACTERS = 24_000
SKILLS_CHARACTERS = 12_000
DECISIONS_CHARACTERS = 12_000
INTENT_CHARACTERS = 8_000
JOURNALS_CHARACTERS = 8_000
MAX_FILES = 100
"""Of each layer, this many are shown or listed, and the rest are counted."""
MAX_FILE_BYTES = 200_000
"""A larger file is listed without being read."""
_TITLE_CHARACTERS = 100
_OPEN = "There is no room here for these files. Open those that bear on the task:"
_OMITTED = "There is no room here for these:"
_PROSE = (".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", ".adoc", "")
_POINTER = re.compile(r"(?:see |read )?@?(?:\[[^\]]*\]\()?`?(?:\./)?([\w./]+?)`?\)?\.?", re.IGNORECASE)


@dataclass(frozen=True)
class _Document:
    name: str
    text: str | None
    """None if it is too large to read."""


def layers(root: Path, commit: str, *, intent: str, journals: Sequence[str]) -> str:
    """Markdown sections, each left out when empty. Give `journals` newest first."""
    top = committed.entries(root, commit, [*KNOWLEDGE, SKILLS, DECISIONS])
    skills = skills_among(_prose_in(root, top, SKILLS))
    decisions = sorted(_prose_in(root, top, DECISIONS), key=_numbered, reverse=True)
    found = top | committed.entries(root, commit, [*skills[:MAX_FILES], *decisions[:MAX_FILES]])
    blobs = {path: entry for path, entry in found.items() if entry.kind == "blob"}
    data = committed.contents(root, (blob for blob in blobs.values() if blob.size <= MAX_FILE_BYTES))
    seen: set[Entry | str] = set()

    def layer(heading: str, paths: Sequence[str], limit: int) -> str:
        documents = _documents(paths[:MAX_FILES], blobs, data, seen)
        return _section(heading, documents, limit, _OPEN, len(paths) - MAX_FILES)

    written = [text.strip() for text in journals if text.strip()]
    earlier = [_Document(f"Journal {number}", text) for number, text in enumerate(written[:MAX_FILES], start=1)]
    if earlier:
        earlier[0] = _Document(earlier[0].name, _cut(written[0], JOURNALS_CHARACTERS))
    sections = (
        layer("Repository knowledge", KNOWLEDGE, KNOWLEDGE_CHARACTERS),
        layer("The repository's skills", skills, SKILLS_CHARACTERS),
        layer("Architecture decisions, newest first", decisions, DECISIONS_CHARACTERS),
        f"## The project's intent\n\n{fenced(_cut(intent.strip(), INTENT_CHARACTERS))}" if intent.strip() else "",
        _section("Earlier journals, newest first", earlier, JOURNALS_CHARACTERS, _OMITTED, len(written) - MAX_FILES),
    )
    return "\n\n".join(filter(None, sections))


def _prose_in(root: Path, top: Mapping[str, Entry], folder: str) -> list[str]:
    if folder not in top or top[folder].kind != "tree":
        return []
    return [f"{folder}/{name}" for name in committed.names(root, top[folder]) if is_prose(name)]


def is_prose(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in _PROSE and not PurePosixPath(path).name.startswith(".")


def skills_among(paths: Sequence[str]) -> list[str]:
    """A folder with a SKILL.md is one skill, and that file says when to open the others."""
    main = {path for path in paths if PurePosixPath(path).name.lower() == "skill.md"}
    folders = {PurePosixPath(path).parent for path in main} - {PurePosixPath(SKILLS), PurePosixPath()}
    return [path for path in paths if path in main or folders.isdisjoint(PurePosixPath(path).parents)]


def _numbered(path: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), path)


def _documents(
    paths: Sequence[str], blobs: Mapping[str, Entry], data: Mapping[Entry, bytes], seen: set[Entry | str]
) -> list[_Document]:
    """Those with text that is not `seen` yet."""
    documents = []
    for path in paths:
        if (blob := blobs.get(path)) is None:
            continue
        text = files.decode(data[blob]).strip() if blob in data else None
        if (text or blob) not in seen and (text is None or _says_something(path, text, blobs)):
            seen.add(text or blob)
            documents.append(_Document(path, text))
    return documents


def _says_something(path: str, text: str, blobs: Mapping[str, Entry]) -> bool:
    pointer = _POINTER.fullmatch(text)
    return bool(text) and "\0" not in text and not (pointer and pointer[1] != path and pointer[1] in blobs)


def _section(heading: str, documents: Sequence[_Document], room: int, advice: str, uncounted: int) -> str:
    shown, left = [], []
    for document in documents:
        if document.text is not None and len(document.text) <= room:
            room -= len(document.text)
            shown.append(f"### {document.name}\n\n{fenced(document.text)}")
        else:
            title = markdown.title(document.text or "")[:_TITLE_CHARACTERS]
            left.append(f"- {document.name}: {title}".removesuffix(": "))
    if uncounted > 0:
        left.append(f"- and {uncounted:,} more")
    if left:
        shown.append("\n".join([advice, *left]))
    return "\n\n".join([f"## {heading}", *shown]) if shown else ""


def _cut(text: str, limit: int) -> str:
    mark = "\n[The rest is left out.]"
    return text if len(text) <= limit else text[: limit - len(mark)] + mark


def fenced(text: str) -> str:
    """Its own headings must not pass for sections of the prompt."""
    fence = "`" * max((len(run) + 1 for run in re.findall(r"`{3,}", text)), default=3)
    return f"{fence}markdown\n{text}\n{fence}"
