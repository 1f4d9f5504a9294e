"""The journals that a retrospective reads, and the part of them that a model is shown."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from pathlib import Path

from sqlalchemy import select

from bobcrew.runtime import artifacts
from bobcrew.runtime.store.database import Store
from bobcrew.workshops.software.learning.outcome import Outcome
from bobcrew.workshops.software.learning.proposal import Journal
from bobcrew.workshops.software.repository import Registration

JOURNALS_READ = 100
SHOWN_CHARACTERS, JOURNAL_CHARACTERS = 60_000, 6000


def journals(store: Store, sprints: Sequence[Outcome]) -> list[Journal]:
    """Of the latest of `sprints`, newest first."""
    with store.read() as session:
        roots = {row.id: row.root for row in session.scalars(select(Registration))}
    kept = [(sprint, sprint.journal) for sprint in reversed(sprints) if sprint.journal][:JOURNALS_READ]
    return [Journal(sprint, roots[sprint.repository], artifacts.read(store, file).decode()) for sprint, file in kept]


def shown(read: Sequence[Journal]) -> str:
    """The projects take turns, so that a busy one cannot crowd the others out."""
    seen, turns = Counter[tuple[int, str]](), {}
    for journal in read:
        turns[journal.outcome.sprint] = seen[journal.owner]
        seen[journal.owner] += 1
    room, parts = SHOWN_CHARACTERS, {}
    for journal in sorted(read, key=lambda journal: turns[journal.outcome.sprint]):
        if len(part := _wrapped(journal)) <= room:
            room, parts[journal.outcome.sprint] = room - len(part), part
    in_order = sorted(read, key=lambda journal: journal.owner)
    return "\n\n".join(parts[journal.outcome.sprint] for journal in in_order if journal.outcome.sprint in parts)


def name_of(root: str, project: str) -> str:
    return f"{Path(root).name}/{project}"


def _wrapped(journal: Journal) -> str:
    text, half = journal.text.strip(), JOURNAL_CHARACTERS // 2
    if len(text) > JOURNAL_CHARACTERS:
        text = f"{text[:half]}\n[The middle is left out.]\n{text[-half:]}"
    text = text.replace("</journal", "<\\/journal")
    project = escape(name_of(journal.root, journal.outcome.project))
    return f'<journal sprint="{journal.outcome.sprint}" project="{project}">\n{text}\n</journal>'
