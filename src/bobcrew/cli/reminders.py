"""`bob reminders`: a room's reminders and schedules."""

from collections.abc import Sequence
from typing import Annotated

from cyclopts import App, Parameter

from bobcrew.bots import reminders
from bobcrew.bots.reminding import agenda, timing
from bobcrew.bots.reminding.agenda import REMINDER, SCHEDULE, Reminder
from bobcrew.cli import origins, output
from bobcrew.runtime.errors import BadInput, NeedsAnswer

app = App(name="reminders", help="List, add and cancel reminders and schedules.")


@app.default
@app.command(name="list")
def list_reminders(*, room: str | None = None) -> None:
    """List the room's reminders and schedules, the soonest first."""
    home, origin = origins.opened(room)
    known = agenda.listed(home, origin)
    output.result(_table(known) if known else reminders.NONE_SET, room=origin, reminders=list(map(fields, known)))


@app.command
def add(when: str, /, *text: str, schedule: bool = False, room: str | None = None) -> None:
    """Set a reminder, or a request for the crew to answer later.

    Parameters
    ----------
    when
        In quotes, such as "in 10 minutes", "tomorrow at 9am", "2030-03-01 14:30" or "every Monday at 8am".
    text
        What to remind you of.
    schedule
        Have the crew answer the text each time, rather than show it to you.
    """
    home, origin = origins.opened(room)
    added = agenda.add(home, origin, SCHEDULE if schedule else REMINDER, " ".join(text), when)
    output.result(agenda.confirmation(home, added), room=origin, **fields(added))


@app.command
def cancel(*which: str, everything: Annotated[bool, Parameter(name="--all")] = False, room: str | None = None) -> None:
    """Cancel a reminder or a schedule.

    Parameters
    ----------
    which
        Its number, or words that only it has.
    everything
        Every reminder and schedule of the room.
    """
    said = " ".join(which).strip()
    if everything == bool(said):
        raise BadInput("Give a reminder's number or some of its words, or else --all. `bob reminders` lists them.")
    home, origin = origins.opened(room)
    if everything or origins.is_number(said):
        number = None if everything else int(said)
    elif len(meant := reminders.about(agenda.listed(home, origin), said)) == 1:
        number = meant[0].id
    elif meant:
        raise NeedsAnswer(
            f"Several have those words, so nothing was cancelled:\n{_table(meant)}\n"
            f"Give a number, as in `bob reminders cancel {meant[0].id}`.",
            options=list(map(fields, meant)),
        )
    else:
        raise BadInput("No reminder of this room has those words. `bob reminders` lists them.")
    gone = agenda.cancel(home, origin, number)
    output.result(reminders.cancelled(gone), room=origin, cancelled=list(map(fields, gone)))


def fields(one: Reminder) -> dict[str, object]:
    due = timing.local(one.due, one.zone).isoformat(timespec="seconds")
    return {"id": one.id, "kind": one.kind, "text": one.text, "due": due, "repeats": one.repeats}


def _table(known: Sequence[Reminder]) -> str:
    return output.table(("id", "kind", "when", "text"), ((one.id, one.kind, one.when, one.text) for one in known))
