"""Rooms, transcripts and work logs as plain text, the same for a command and for the terminal. All is safe to print."""

import time
from collections.abc import Sequence

from bobcrew.bots.roster import Roster
from bobcrew.crew import rooms
from bobcrew.crew.directory import Summary
from bobcrew.crew.transcripts import Line
from bobcrew.crew.work_report import SAID, Event, Report
from bobcrew.runtime import spend
from bobcrew.runtime.layout import escaped, printable, table


def overview(found: Sequence[Summary]) -> str:
    rows = [
        (
            escaped(room.id),
            room.phase,
            f"{room.messages:,}",
            _when(room.last_activity),
            _cost(room),
            ", ".join(room.members),
        )
        for room in found
    ]
    return table(("room", "phase", "messages", "last activity", "cost", "members"), rows)


def card(room: Summary, roster: Roster) -> str:
    facts = {
        "Room": room.id,
        "Key": rooms.key(room.id),
        "About": room.title,
        "Opened from": room.origin,
        "Members": names(room.members, roster),
        "Phase": room.phase,
        "Messages": f"{room.messages:,} ({room.from_people:,} from people, {room.from_crew:,} from the crew)",
        "Last activity": _when(room.last_activity),
        "Cost": _cost(room),
    }
    return "\n".join(f"{name}: {escaped(fact)}" for name, fact in facts.items() if fact)


def transcript(room: Summary, lines: Sequence[Line], roster: Roster) -> str:
    if not lines:
        return f"Nothing has been said in {escaped(room.id)} yet."
    cut = [f"The last {len(lines):,} of {room.messages:,} messages:"] * (len(lines) < room.messages)
    return "\n".join([*cut, *(_line(line, roster) for line in lines)])


def membership(room: Summary, changed: Sequence[str], verb: str, roster: Roster) -> str:
    """After an invitation or a removal. `verb` is `joined` or `left`."""
    news = f"{names(changed, roster)} {verb} {escaped(room.id)}." if changed else "Nothing changed."
    return f"{news} In {escaped(room.id)} now: {names(room.members, roster)}."


def work_log(report: Report, roster: Roster) -> str:
    keys = ", ".join(escaped(rooms.key(room)) for room in report.rooms)
    if not report.events:
        return f"Nothing has been done in {keys} yet."
    lines = [f"Work log of {keys}" + f" (the last {len(report.events):,} events)" * report.earlier]
    here = report.rooms[0]
    for event in report.events:
        lines += [f"In {escaped(event.room)}:"] * (event.room != here)
        lines.append(_event(event, roster))
        here = event.room
    rows = [
        (_name(who, roster), cost.calls, f"{cost.input_tokens:,}", f"{cost.output_tokens:,}", spend.describe([cost]))
        for who, cost in report.costs.items()
    ]
    lines += ["", table(("who", "calls", "tokens in", "tokens out", "cost"), rows)] * bool(rows)
    return "\n".join([*lines, "", f"Total: {spend.describe(list(report.costs.values()))}"])


def names(bots: Sequence[str], roster: Roster) -> str:
    return ", ".join(f"{_name(bot, roster)} (@{bot})" for bot in bots)


def _line(line: Line, roster: Roster) -> str:
    speaker = escaped(line.speaker) if line.role == "user" else _name(line.speaker, roster)
    attached = [f"(Attached: {', '.join(line.attached)})"] * bool(line.attached)
    return f"{_when(line.at)}  {speaker}: " + _indented("\n".join(filter(None, [line.text, *attached, *line.files])))


def _event(event: Event, roster: Roster) -> str:
    who = escaped(event.who) if event.kind == SAID else _name(event.who, roster)
    return f"{_when(event.at)}  {event.kind:<8}  {who}: {_indented(event.text)}"


def _indented(text: str) -> str:
    """So that no line of a message can pass for another speaker's."""
    return "\n    ".join(printable(text).splitlines())


def _name(who: str, roster: Roster) -> str:
    return escaped(roster.bots[who].name if who in roster.bots else who)


def _cost(room: Summary) -> str:
    """What two bots spend is charged to the room that they work for."""
    return "" if room.between_bots else spend.describe(room.spent)


def _when(at: float | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at)) if at else "never"
