"""`bob adr`."""

from dataclasses import asdict

from cyclopts import App

from bobcrew.cli import output
from bobcrew.runtime import files
from bobcrew.runtime.home import open_home
from bobcrew.workshops.software import adr_writing, adrs, markdown, repository, substance
from bobcrew.workshops.software.adrs import Adr

MAX_SHOWN_BYTES = 1_000_000

app = App(name="adr", help="This repository's architecture decisions, in docs/decisions.")


@app.command(name=("new", "add"))
def new(
    title: str,
    *,
    context: str = "",
    decision: str = "",
    consequences: str = "",
    status: str = "accepted",
    supersedes: tuple[str, ...] = (),
) -> None:
    """Record a decision in a new numbered file. Nothing is committed.

    Parameters
    ----------
    title
        The decision in a few words, such as "Use SQLite".
    context
        What called for a decision.
    decision
        What is decided.
    consequences
        What becomes easier, and what harder.
    status
        proposed, accepted, rejected or deprecated.
    supersedes
        The number of a decision that this one replaces. That file stays as it is.
    """
    root = repository.here().root
    older = list(dict.fromkeys(adrs.find(root, name) for name in supersedes))
    draft = adr_writing.Draft(
        title=title, context=context, decision=decision, consequences=consequences, status=status, supersedes=older
    )
    path = adr_writing.add(open_home(), root, draft)
    then = "Commit it" if substance.has_content(path) else "Fill it in and commit it"
    output.result(f"Wrote {path}\n{then}, for agents to read.", **asdict(adrs.find(root, path.name)), files=[str(path)])


@app.default
@app.command(name="list")
def list_() -> None:
    """List the decisions, with their status."""
    found = adrs.listed(repository.here().root)
    rows = [("" if adr.number is None else str(adr.number), _status(adr), adr.title) for adr in found]
    text = output.table(("number", "status", "title"), rows) if found else "No decisions yet: `bob adr new TITLE`."
    output.result(text, decisions=[asdict(adr) for adr in found])


@app.command
def show(number: str) -> None:
    """Print one decision.

    Parameters
    ----------
    number
        As `bob adr list` gives it, or the file's name.
    """
    adr = adrs.find(repository.here().root, number)
    text = files.decode(markdown.read(adr.path, MAX_SHOWN_BYTES, "a decision"))
    replaced = f"\n\nThis decision is {_status(adr)}." * bool(adr.superseded_by)
    output.result(text.rstrip() + replaced, **asdict(adr), text=text)


def _status(adr: Adr) -> str:
    return f"superseded by {adr.superseded_by}" if adr.superseded_by else adr.status or ""
