"""`bob retro`: what the journals of every project suggest."""

import time
from typing import Any

from cyclopts import App

from bobcrew.cli import output
from bobcrew.runtime import questions
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software.learning import proposals, reading, retros
from bobcrew.workshops.software.learning.retros import Retro

app = App(name="retro", help="Propose improvements from the journals of every project.")


@app.default
def hold() -> None:
    """Read the journals of every project, and propose improvements that cite them. Each waits for your answer."""
    home = open_home()
    if retro := retros.hold(home):
        _print(home, retro)
    else:
        note = "There are no journals of sprints to read yet. Each leaves one: start with `bob next`."
        output.result(note, id=None, sprints=[], proposals=[], notes=[note])


@app.command
def show(name: str | None = None, /) -> None:
    """Show a retrospective again, with what has come of each proposal.

    Parameters
    ----------
    name
        Its id, such as r1. Default: the latest.
    """
    home = open_home()
    with home.store.read() as session:
        retro = retros.find(session, name)
    _print(home, retro)


@app.command(name="list")
def list_retros() -> None:
    """List the retrospectives, newest first."""
    with open_home().store.read() as session:
        held = retros.listed(session)
    rows = [{"id": r.name, "held": _when(r), "journals": len(r.sprints), "proposals": len(r.new)} for r in held]
    table = output.table(tuple(rows[0]), ([*map(str, row.values())] for row in rows)) if rows else ""
    output.result(table or "There has been no retrospective yet. Hold one with `bob retro`.", retros=rows)


def _print(home: Home, retro: Retro) -> None:
    with home.store.read() as session:
        names = (*retro.new, *retro.still_open)
        made = [proposals.facts(questions.find(session, name)) | {"new": name in retro.new} for name in names]
    top = f"Retrospective {retro.name}, {_when(retro)}: {counted(len(retro.new), 'new proposal')}"
    parts = [f"{top} from {counted(len(retro.sprints), 'journal')}.", *map(_in_words, made), *retro.notes]
    if waiting := next((proposal["id"] for proposal in made if proposal["status"] == "open"), None):
        parts.append(f"Answer each as in `bob answer {waiting} approve` or `bob answer {waiting} reject`.")
    output.result("\n\n".join(parts), id=retro.name, sprints=retro.sprints, proposals=made, notes=retro.notes)


def _in_words(proposal: dict[str, Any]) -> str:
    cited = (
        f'  Sprint {each["sprint"]} of {reading.name_of(each["repository"], each["project"])}: "{each["quote"]}"'
        for each in proposal["citations"]
    )
    status = proposal["status"] + ", from an earlier retrospective" * (not proposal["new"])
    return "\n".join([f"{proposal['id']} ({status}): {proposal['text']}", *cited, f"  To do: {proposal['effect']}"])


def _when(retro: Retro) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(retro.created))
