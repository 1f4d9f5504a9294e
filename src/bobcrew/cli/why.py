"""`bob why`."""

import time
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bobcrew.cli import output
from bobcrew.runtime import reasons
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import open_home
from bobcrew.runtime.reasons import Kind, Reason

LISTED = 50
MAX_LISTED = 10_000


def why(
    *words: str,
    everywhere: Annotated[bool, Parameter(name="--all")] = False,
    limit: int = LISTED,
    kind: Kind | None = None,
    room: Annotated[str | None, Parameter(show=False)] = None,
    yes: Annotated[bool, Parameter(alias="-y", show=False)] = False,
) -> int:
    """Show what Bob decided, asked or refused, and why. The latest comes last.

    Parameters
    ----------
    words
        The id of a job, a task or a question. Default: all of this repository, or outside one everything.
    everywhere
        Show those of every repository, and those of none.
    limit
        How many of the latest to show.
    kind
        Show only this kind.
    """
    about = " ".join(words).strip()
    if about and not reasons.is_id(about.lower()):
        if everywhere or kind or limit != LISTED or (len(about.split()) == 1 and any(map(str.isdigit, about))):
            raise BadInput(f"'{about[:40]}' is no id of a job, a task (t3) or a question (q3). `bob jobs` lists jobs.")
        from bobcrew.cli import conversation

        return conversation.converse(f"why {about}", room=room, yes=yes)
    show(about, everywhere=everywhere, limit=limit, kind=kind)
    return 0


def show(about: str, *, everywhere: bool = False, limit: int = LISTED, kind: Kind | None = None) -> None:
    if not 1 <= limit <= MAX_LISTED:
        raise BadInput(f"--limit must be from 1 to {MAX_LISTED:,}.")
    about = about.lower()
    # Only a task's id needs a repository to tell it from others.
    place = reasons.place_of(Path.cwd()) if not everywhere and about[:1] in ("", "t") else None
    with open_home().store.read() as session:
        found = reasons.latest(session, limit + 1, place=place, about=about, kind=kind)
    rows, more = found[-limit:], len(found) > limit
    lines = [f"These are the latest {limit}. --limit shows more."] * more
    lines += [_in_words(row, placed=place is None) for row in rows]
    nothing = f"Nothing is logged{f' about {about}' * bool(about)}"
    nothing += " in this repository. `bob why --all` shows the rest." if place else " yet."
    output.result("\n".join(lines) or nothing, decisions=list(map(_facts, rows)), more=more)


def _in_words(row: Reason, *, placed: bool) -> str:
    about = (row.job and f"job {row.job}", row.room and f"room {row.room}", row.place if placed else None)
    where = ", ".join(filter(None, about))
    head = f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(row.at))}  {row.kind}" + f"  ({where})" * bool(where)
    return "\n".join([head, *(f"  {line}" for line in f"{row.what}\nWhy: {row.why}".splitlines())])


def _facts(row: Reason) -> dict[str, object]:
    at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(row.at))
    said = {"at": at, "kind": row.kind, "what": row.what, "reason": row.why}
    return said | {"place": row.place, "job": row.job, "room": row.room}
