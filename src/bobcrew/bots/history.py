"""A room's conversation as a bot is shown it: a summary, then the lines since. Reading it is as quick in any room."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Mapped, Session

from bobcrew.bots import memory
from bobcrew.bots.roster import Roster
from bobcrew.bots.scene import Scene
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.models.question import Said
from bobcrew.runtime.outbox import SYSTEM, OutboxRow
from bobcrew.runtime.store.tables import Key, Table

MAX_LINES = 80
MAX_BYTES = 24_000
MAX_LINE_BYTES = 8000
LEAD_UP_LINES = 6
LEAD_UP_LINE_BYTES = 1000
_ENVELOPE_BYTES = 64
"""What a line's label and its message's JSON add."""
_MAX_LABEL_CHARACTERS = 24
_PAST_ALL = 2**31 - 1
"""The largest id that PostgreSQL gives."""
_SKILL_DIFF = re.compile(r"^(?:---|\+\+\+) (?:bank|\.ai/skills)/", re.MULTILINE)
"""A proposal that a room was shown quotes the bank of skills, which no bot or agent is to read."""


class Summary(Table):
    __tablename__ = "summaries"

    room: Mapped[Key]
    text: Mapped[str]
    last_message: Mapped[int]
    """The last inbox row that it covers."""
    last_reply: Mapped[int]
    """The last outbox row that it covers."""
    tried: Mapped[float | None]
    """When a newer one was last begun, unless that was finished."""


@dataclass(frozen=True, kw_only=True)
class Line:
    at: float
    id: int
    bot: str | None
    """None for a line of the inbox."""
    label: str
    text: str


@dataclass(frozen=True)
class History:
    summary: str = ""
    lines: Sequence[Line] = ()
    """Oldest first."""

    @property
    def pending(self) -> str:
        """The person's last message and a bot's question after it. Empty if no bot has asked anything since."""
        questions: list[str] = []
        for line in reversed(self.lines):
            if line.bot is None:
                return "\n".join([line.text, *questions]) if questions else ""
            questions += (row for row in line.text.strip().splitlines()[-1:] if "?" in row)
        return "\n".join(questions)

    def shown_to(self, bot: str, most: int = MAX_BYTES) -> list[Said]:
        """In at most `most` bytes of a request. The summary takes no more than a third of them."""
        summary = clip(self.summary, most // 3)
        said = [Said(_labelled("Summary of the earlier conversation", summary))] if summary else []
        left = most - sum(size(one.text) + _ENVELOPE_BYTES for one in said)
        for line in newest(self.lines, left):
            # A conversation may not open with the model's own words.
            own = bool(said) and line.bot == bot
            said.append(Said(line.text if own else _labelled(line.label, line.text), own))
        return said


class _Span(NamedTuple):
    """Which of a room's messages and replies, by their ids."""

    room: str
    said_after: int = 0
    told_after: int = 0
    said_before: int = _PAST_ALL
    told_before: int = _PAST_ALL


_SAID = (
    select(Message.id, Message.received, Message.sender, Message.role, Message.files)
    .add_columns(func.substr(Message.text, 1, MAX_LINE_BYTES + 1))
    .where(Message.room == bindparam("room"), Message.id > bindparam("said_after"))
    .where(Message.id < bindparam("said_before"), Message.id < bindparam("message"))
    .order_by(Message.id.desc())
    .limit(MAX_LINES)
)
_TOLD = (
    select(OutboxRow.id, OutboxRow.created, OutboxRow.bot, OutboxRow.files)
    .add_columns(func.substr(OutboxRow.text, 1, MAX_LINE_BYTES + 1))
    .where(OutboxRow.room == bindparam("room"), OutboxRow.id > bindparam("told_after"))
    .where(OutboxRow.id < bindparam("told_before"), OutboxRow.answers.is_distinct_from(bindparam("message")))
    .order_by(OutboxRow.id.desc())
    .limit(MAX_LINES)
)


def read(scene: Scene) -> History:
    with scene.home.store.read() as session:
        summary = session.get(Summary, scene.room) or Summary(text="", last_message=0, last_reply=0)
        lines = _last(session, scene, _Span(scene.room, summary.last_message, summary.last_reply))
        if scene.origin != scene.room and not summary.text and len(lines) < MAX_LINES:
            lines = [*_lead_up(session, scene, lines), *lines]
    return History(summary.text, lines[-MAX_LINES:])


def label(roster: Roster, bot: str) -> str:
    return "Notice" if bot == SYSTEM else _plain(roster.name_of(bot))


def newest(lines: Sequence[Line], most: int) -> list[Line]:
    """The last lines that fit in `most` bytes. None takes more than half, so a question is seen with its answer."""
    kept, longest = [], min(MAX_LINE_BYTES, most // 2 - _ENVELOPE_BYTES)
    for line in reversed(lines):
        text = clip(line.text, longest)
        most -= size(text) + _ENVELOPE_BYTES
        if most < 0 or not text:
            break
        kept.append(replace(line, text=text))
    return kept[::-1]


def evenly(lines: Sequence[Line], most: int) -> list[Said]:
    """Every line, in `most` bytes. The longest are cut, all to one length."""
    left, share = most - _ENVELOPE_BYTES * len(lines), MAX_LINE_BYTES
    for place, length in enumerate(sorted(size(line.text) for line in lines)):
        share = min(left // (len(lines) - place), MAX_LINE_BYTES)
        left -= min(length, share)
        if length > share:
            break
    return [Said(_labelled(line.label, clip(line.text, share))) for line in lines]


def size(text: str) -> int:
    """Its bytes in a request, labelled, and in JSON at its least compact."""
    return len(json.dumps(text)) - 2 + 2 * text.count("\n")


def clip(text: str, most: int) -> str:
    if size(text) <= most:
        return text
    while text and (over := size(f"{text}…")) > most:
        text = text[: min(len(text) * max(most, 0) // over, len(text) - 1)]
    return f"{text}…" if text else ""


def _lead_up(session: Session, scene: Scene, own: Sequence[Line]) -> list[Line]:
    """The end of the talk that a project room was opened from."""
    # By id, as no index holds the times.
    said = next((line.id for line in own if line.bot is None), _PAST_ALL)
    told = next((line.id for line in own if line.bot is not None), _PAST_ALL)
    lines = _last(session, scene, _Span(scene.origin, said_before=said, told_before=told))
    before = [line for line in lines if not own or line.at <= own[0].at][-LEAD_UP_LINES:]
    return [replace(line, text=clip(line.text, LEAD_UP_LINE_BYTES)) for line in before]


def _last(session: Session, scene: Scene, span: _Span) -> list[Line]:
    which = {**span._asdict(), "message": _PAST_ALL if scene.message is None else scene.message}
    lines = [
        Line(
            at=at,
            id=row,
            bot=None,
            label="Person" if role == OWNER else f"Person: {_plain(sender)}",
            text=_with_files(text, files),
        )
        for row, at, sender, role, files, text in session.execute(_SAID, which)
    ]
    lines += [
        Line(at=at, id=row, bot=bot, label=label(scene.roster, bot), text=_with_files(text, files))
        for row, at, bot, files, text in session.execute(_TOLD, which)
    ]
    lines.sort(key=lambda line: (line.at, line.bot is not None, line.id))
    return [line for line in _talk(lines) if line.text.strip()][-MAX_LINES:]


def _talk(lines: Sequence[Line]) -> list[Line]:
    """Without the orders to memory and their notices, which would bring back what has been forgotten."""
    lines = [line for line in lines if not (line.bot == SYSTEM and _SKILL_DIFF.search(line.text))]
    answered = {line for line, following in pairwise(lines) if line.bot is None and following.bot == SYSTEM}
    return [
        line
        for line in lines
        if not (memory.is_notice(line.text) if line.bot == SYSTEM else line in answered and memory.is_order(line.text))
    ]


def _labelled(speaker: str, text: str) -> str:
    # With every further line indented, no text can pass for the start of another speaker's.
    return f"[{speaker}] " + text.replace("\n", "\n  ")


def _plain(name: str) -> str:
    return " ".join(name.replace("]", " ").split())[:_MAX_LABEL_CHARACTERS]


def _with_files(text: str, files: list[dict[str, str]]) -> str:
    return f"{text}\n(Attached: {', '.join(file['name'] for file in files)})".lstrip() if files else text
