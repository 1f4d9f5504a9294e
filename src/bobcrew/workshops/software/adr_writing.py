"""Adds a decision record, numbered and styled like the last one. It never changes a file that is there."""

import datetime
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from bobcrew.runtime import files, leases
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import adrs, intents, markdown, substance
from bobcrew.workshops.software.adrs import Adr

MAX_TITLE_CHARACTERS = 200
STATUSES = ("proposed", "accepted", "rejected", "deprecated")
_TURN_SECONDS = 10
_HINTS = ("What calls for a decision?", "What is decided?", "What becomes easier, and what harder?")
_NYGARD = ("## Context", "## Decision", "## Consequences")
_MADR = ("## Context and Problem Statement", "## Decision Outcome", "### Consequences")


@dataclass(frozen=True, kw_only=True)
class Draft:
    title: str
    context: str = ""
    decision: str = ""
    consequences: str = ""
    status: str = "accepted"
    supersedes: Sequence[Adr] = ()


def add(home: Home, root: Path, draft: Draft) -> Path:
    folder, slug = root / adrs.FOLDER, intents.name_of(re.sub("['\u2019]", "", draft.title))
    if slug in ("", "template", "adr-template") or len(draft.title) > MAX_TITLE_CHARACTERS:
        raise BadInput(f'Give a title of up to {MAX_TITLE_CHARACTERS} characters that says it, such as "Use SQLite".')
    if draft.status.lower() not in STATUSES:
        raise BadInput(f"--status must be one of: {', '.join(STATUSES)}.")
    if unnumbered := [old.path.name for old in draft.supersedes if old.number is None]:
        raise BadInput(f"{unnumbered[0]} has no number to be superseded by. Mention it in --context instead.")
    if not folder.resolve().is_relative_to(root):
        raise BadInput(f"{folder} leads out of the repository through a link. Make it an ordinary folder.")
    with leases.hold(home.store, f"the decisions of {root}", wait=_TURN_SECONDS):
        # Whatever has a number counts, even a folder or a broken link, so the new name is free.
        taken = [adrs.number_of(path) or 0 for path in (*folder.glob("*"), *adrs.documents(folder))]
        number = max(taken, default=0) + 1
        last = next((adr.path for adr in reversed(adrs.listed(root)) if adr.number is not None), None)
        name = adrs.NAME.match(last.name) if last else None
        prefix, digits, gap = name.groups() if name else ("", "0000", "-")
        path = folder / f"{prefix}{number:0{len(digits)}}{gap or '-'}{slug.replace('-', gap or '-')}.md"
        if os.path.lexists(path):
            raise BadInput(f"{path} is there already. Give another title.")
        files.write(path, _text(draft, number, path, substance.read(last) if last else "").encode())
    return path


def _text(draft: Draft, number: int, path: Path, example: str) -> str:
    title, today, rows = _shown(" ".join(draft.title.split())), datetime.date.today(), example.split("\n")
    if numbered := adrs.NUMBERED.match(markdown.title(example) if example.strip() else "1. "):
        width = len(numbered["digits"]) * numbered["digits"].startswith("0")
        title = f"{numbered['before']}{number:0{width}}{numbered['after']}{title}"
    status, labelled = draft.status.lower(), next(filter(None, map(adrs.STATUS.match, rows)), None)
    if markdown.front_matter(rows):
        parts = [f"---\nstatus: {status}\ndate: {today}\n---", f"# {title}"]
    elif labelled and "|" not in (label := labelled["label"]):
        status = status.capitalize() if labelled["value"][0].isupper() else status
        dated = label.replace("Status", "Date").replace("status", "date").replace("STATUS", "DATE")
        parts = [f"# {title}", f"{label}{status}\n{dated}{today}"]
    else:
        parts = [f"# {title}", f"Date: {today}", "## Status", status.capitalize()]
    for old in draft.supersedes:
        link = quote(old.path.relative_to(path.parent).as_posix())
        parts.append(f"Supersedes [{old.number}. {old.title}]({link})")
    headings = _MADR if "decision outcome" in example.lower() else _NYGARD
    for heading, text, hint in zip(headings, (draft.context, draft.decision, draft.consequences), _HINTS, strict=True):
        parts += [heading, _shown(text.strip()) or f"<!-- {hint} -->"]
    return "\n\n".join(parts) + "\n"


def _shown(text: str) -> str:
    """The start of a comment would hide all that follows it."""
    return text.replace("<!--", "&lt;!--")
