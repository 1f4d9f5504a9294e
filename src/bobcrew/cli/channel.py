"""`bob channel`."""

from typing import Annotated, Literal

from cyclopts import App, Parameter

from bobcrew.cli import output
from bobcrew.crew import people
from bobcrew.runtime.home import open_home

app = App(name="channel", help="Set up chat services, and let people in.")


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
