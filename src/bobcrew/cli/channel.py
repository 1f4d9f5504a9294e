"""`bob channel`."""

import os
import shlex
from collections.abc import Sequence
from typing import Annotated, Literal

from cyclopts import App, Parameter

from bobcrew.bots.reminding.agenda import Reminder
from bobcrew.channels import catalog, enrolling
from bobcrew.cli import output, reminders
from bobcrew.crew import people, revoking
from bobcrew.runtime import leases, settings_file
from bobcrew.runtime.autostart import variables
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home, open_home

NONE_SET_UP = "No chat service is set up. `bob channel add` does that."

app = App(name="channel", help="Set up chat services, and let people in.")
app.command("bobcrew.cli.channel_add:add", name="add", help="Set up a chat service, or change its settings.")


@app.default
@app.command(name="list")
def listing() -> None:
    """List the chat services that are set up, who is let in, and the open pairing codes."""
    home = open_home()
    with home.store.read() as session:
        names = {(one.channel, one.id): one.name for one in people.paired(session)}
        channels = [
            {"name": name, "serving": leases.is_held(session, catalog.resource(name))}
            for name in catalog.set_up(home.settings)
        ]
        admitted = [
            {"channel": name, "id": sender, "name": names.get((name, sender), ""), "role": role}
            for name in catalog.NAMES
            for sender, role in people.admitted(session, home.settings, name).items()
        ]
        codes = [
            {"channel": one.channel, "id": one.id, "name": one.name, "code": one.code}
            for one in people.knocking(session)
        ]
    states = [(one["name"], "being served" if one["serving"] else "waits for `bob serve`") for one in channels]
    parts = (
        output.table(("channel", "state"), states) if states else NONE_SET_UP,
        output.table(list(admitted[0]), [list(one.values()) for one in admitted]) if admitted else "",
        output.table(list(codes[0]), [list(one.values()) for one in codes]) if codes else "",
        "Anyone can take any name, so ask the person for their code before you approve it." if codes else "",
    )
    output.result("\n\n".join(filter(None, parts)), channels=channels, people=admitted, codes=codes)


@app.command
def approve(code: str, /, *, role: Annotated[Literal["owner", "guest"], Parameter(name="--as")] = "guest") -> None:
    """Let in the stranger who was given a pairing code.

    Parameters
    ----------
    code
        The code, which they got in answer to their first message.
    role
        An owner can start software work on this machine, build on servers and approve spend. A guest must ask one.
    """
    with open_home().store.write() as session:
        person = people.admit(session, code, role)
    who = f"{person.name} ({person.id})" if person.name else person.id
    output.result(f"{who} on {person.channel} is let in as {role}.", channel=person.channel, id=person.id, role=role)


@app.command
def revoke(channel: str, sender: str, /) -> None:
    """Shut a person out. It holds at once, also for a running `bob serve`, and cancels their reminders and schedules.

    Parameters
    ----------
    channel
        telegram, discord, slack, whatsapp or email.
    sender
        Their id, as `bob channel list` shows it.
    """
    home, channel = open_home(), enrolling.named(channel)
    draft = enrolling.Draft(home, channel).with_person(sender, None)
    _refuse_if_in_variables(home, [enrolling.variable(channel, setting) for setting in draft.given])
    if draft.given:
        draft.save(whole=False)
    with home.store.write() as session:
        sender = draft.account.sender(sender)
        stopped = revoking.stop_reminders(session, channel, sender)
        if not (people.shut_out(session, channel, sender) or draft.given or stopped):
            raise BadInput(f"'{sender[:60]}' is not let in on {channel}. `bob channel list` shows who is.")
    undo = f"To let them in again: bob channel add {channel} --guest {shlex.quote(sender)}"
    _report(f"{sender} is shut out of {channel}, and gets no new code. {undo}", stopped, channel=channel, id=sender)


@app.command
def remove(channel: str, /) -> None:
    """Take a chat service out of the settings, with its people, reminders and schedules. Its rooms are kept.

    Parameters
    ----------
    channel
        telegram, discord, slack, whatsapp or email.
    """
    home, channel = open_home(), enrolling.named(channel)
    given = people.account(home.settings, channel).model_fields_set
    if not given:
        raise BadInput(f"{catalog.NAMES[channel]} is not set up. `bob channel list` shows what is.")
    _refuse_if_in_variables(home, [enrolling.variable(channel, setting) for setting in given])
    settings_file.change(home, channel, {(): None})
    with home.store.write() as session:
        stopped = revoking.stop_reminders(session, channel)
        for person in (*people.paired(session), *people.knocking(session)):
            if person.channel == channel:
                people.shut_out(session, channel, person.id)
    kept = f"The earlier settings, with their secrets, are kept under {home.backups}."
    _report(f"{catalog.NAMES[channel]} is removed. Restart any running `bob serve`. {kept}", stopped, channel=channel)


def _report(text: str, stopped: Sequence[Reminder], **fields: object) -> None:
    if stopped:
        listed = "".join(f"\n- In {one.room}: {one}" for one in stopped)
        text += f"\n\nThese are cancelled. `bob why --all` has them, and `bob reminders add` sets one again:{listed}"
    output.result(text, **fields, stopped=[{"room": one.room, **reminders.fields(one)} for one in stopped])


def _refuse_if_in_variables(home: Home, names: list[str]) -> None:
    if found := sorted(name for name in names if os.environ.get(name)):
        raise BadInput(
            f"That is set by {', '.join(found)}, which Bob cannot change. Change it, and restart `bob serve`."
        )
    kept = variables.load(home.path) if (home.path / variables.FILE).exists() else {}
    if found := sorted(name for name in names if kept.get(name)):
        raise BadInput(
            f"The service runs with {', '.join(found)}, which outranks the settings file. Run `bob service install` "
            "again without that, and then this."
        )
