"""Turns review comments and failed CI into backlog items, each once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.runtime.unicode import without_controls
from bobcrew.workshops.software import backlog, editing
from bobcrew.workshops.software.delivery.records import Feedback, PullRow
from bobcrew.workshops.software.forges.protocol import FailedCheck, Forge, Pull, Remark

MILESTONE = "Feedback on pull request"
TITLE_CHARACTERS = 120
TEXT_CHARACTERS = 8000
EXCERPT_LINES = 8
_ASSENT = re.compile(
    r"(?:(?:lgtm|sgtm|looks?|good|great|fine|nice|perfect|excellent|awesome|cool|to me|thanks?|thank you|thx|ty"
    r"|approved?|approving|ship it|shipit|ok|okay|ack|done|fixed|resolved|merging|merged|work|job|well|very|really"
    r"|this|all|now|agreed|yes|1)(?: |$))*"
)


@dataclass(frozen=True, kw_only=True)
class Item:
    key: str
    title: str
    details: str
    repeats: str | None = None
    """How the keys of the same failure on other commits begin."""


def asks_for_something(remark: Remark) -> bool:
    """False for approval and thanks, and for a line addressed to a bot, such as `/retest`."""
    text = remark.text.strip()
    if remark.demands_change:
        return bool(text)
    words = re.findall(r"\w+", re.sub(r"(?<!\S)(?::[\w+-]+:|@[\w-]+)", " ", text.lower()))
    return not re.fullmatch(r"/[\w-]+", text) and not (len(words) < 20 and _ASSENT.fullmatch(" ".join(words)))


def taken(session: Session, row: PullRow) -> dict[str, str]:
    """The task that each key became."""
    return {seen.key: seen.task for seen in session.scalars(select(Feedback).where(Feedback.pull == row.id))}


def from_remarks(forge: Forge, pull: Pull, known: dict[str, str]) -> list[Item]:
    """A task is an agent's instruction, so only people who could push the change themselves may give one."""
    may_write = cache(forge.may_write)
    return [
        _of_remark(remark, pull)
        for remark in forge.remarks(pull.number)
        if remark.key not in known and asks_for_something(remark) and remark.author and may_write(remark.author)
    ]


def _of_remark(remark: Remark, pull: Pull) -> Item:
    where = f" on {remark.place}" if remark.place else ""
    parts = [f"{remark.author} wrote{where}, in {remark.url or pull.url}:", remark.text[:TEXT_CHARACTERS]]
    if remark.excerpt:
        excerpt = "\n".join(remark.excerpt.splitlines()[-EXCERPT_LINES:])[-TEXT_CHARACTERS // 4 :]
        parts.append(f"The comment is on the last line of this part of the diff:\n{excerpt}")
    return Item(key=remark.key, title=f"Address the review{where}: {remark.text}", details="\n\n".join(parts))


def from_checks(checks: Sequence[FailedCheck], pull: Pull, row: PullRow) -> list[Item]:
    caveat = "This branch holds only context. Acceptance tests that wait for their code are expected to fail on it."
    return [
        Item(
            key=f"ci {check.name}\n{pull.head}",
            repeats=f"ci {check.name}\n",
            title=f"Fix the failed CI check {check.name}",
            details="\n\n".join(
                filter(
                    None,
                    (
                        f"The check '{check.name}' failed on commit {pull.head[:12]} of {pull.url}.",
                        check.description and f"It reported:\n{check.description[:TEXT_CHARACTERS]}",
                        check.url and f"Its log is at {check.url}",
                        caveat if row.kind == "context" else "",
                    ),
                )
            ),
        )
        for check in checks
    ]


def file(session: Session, row: PullRow, items: Sequence[Item]) -> list[str]:
    """Add the items that are new to the backlog, and return their ids."""
    known, added = taken(session, row), []
    ended = (backlog.DONE, backlog.REMOVED)
    waiting = {task.id for task in backlog.tasks(session, row.repository) if task.status not in ended}
    for item in items:
        if item.key in known:
            continue
        earlier = (task for key, task in known.items() if item.repeats and key.startswith(item.repeats))
        task = next((task for task in earlier if task in waiting), None)
        if task is None:
            title = " ".join(without_controls(item.title).split())
            task = backlog.add(
                session,
                row.repository,
                title if len(title) <= TITLE_CHARACTERS else f"{title[: TITLE_CHARACTERS - 1]}…",
                details=without_controls(item.details),
                milestone=f"{MILESTONE} {row.number}",
                project=row.project,
            ).id
            added.append(task)
        known[item.key] = task
        session.add(Feedback(pull=row.id, key=item.key, task=task))
    _put_first(session, row, added)
    return added


def _put_first(session: Session, row: PullRow, added: Sequence[str]) -> None:
    """The next milestone may be waiting for this pull request to merge, which in turn waits for these tasks."""
    tasks = backlog.unfinished(session, row.repository, row.project)
    if added and (planned := [task for task in tasks if not task.milestone.startswith(MILESTONE)]):
        editing.move(tasks, [task for task in tasks if task.id in added], planned, behind=False)
