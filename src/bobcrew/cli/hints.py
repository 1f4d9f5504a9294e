"""`bob hints`: tell Bob how to run sprints, and see what it advises and why."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from cyclopts import App, Parameter

from bobcrew.cli import output
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home, open_home
from bobcrew.workshops.software import projects, repository
from bobcrew.workshops.software.learning import adapting, hints
from bobcrew.workshops.software.learning.phrases import Subject

app = App(name="hints", help="Say how sprints should run, and see what Bob has learned.")

_EXAMPLES = '"at most 2 agents", "smaller milestones", "I prefer pairing" or "this is a big legacy codebase"'


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Scope:
    project: str | None = None
    """One project of this repository. Default: all of them."""
    everywhere: Annotated[bool, Parameter(name="--global")] = False
    """Every project of every repository."""


_REPOSITORY = Scope()


class _Place(NamedTuple):
    root: Path | None
    number: int | None
    project: str | None


@app.default
@app.command(name="list")
def list_hints(*, scope: Scope = _REPOSITORY) -> None:
    """Show the hints, and the parallelism, milestone size and mode that Bob advises, with the reasons."""
    home = open_home()
    outside = scope == _REPOSITORY and not repository.encloses(Path.cwd())
    _show(home, _place(home, Scope(everywhere=True) if outside else scope))


@app.command(name="set")
def set_hints(*words: str, scope: Scope = _REPOSITORY) -> None:
    """Keep a hint, such as "at most 2 agents" or "smaller milestones". It replaces the last on its subject."""
    if not (found := hints.read(" ".join(words))):
        raise BadInput(f"I found no hint in that, so nothing is changed. Say, for example, {_EXAMPLES}.")
    home = open_home()
    place = _place(home, scope)
    with home.store.write() as session:
        hints.store(session, found, place.number, place.project)
    kept = [f'Kept "{hint}" for {hints.scope(place.number, place.project)}.' for hint in found]
    _show(home, place, *kept, kept=list(map(str, found)))


@app.command
def clear(
    subject: Literal["parallel", "milestone_size", "mode", "codebase"] | None = None, /, *, scope: Scope = _REPOSITORY
) -> None:
    """Drop the hints that were set for this repository, a project or everywhere.

    Parameters
    ----------
    subject
        Drop only the hint on this.
    """
    home = open_home()
    place = _place(home, scope)
    with home.store.write() as session:
        gone = hints.clear(session, place.number, place.project, Subject(subject) if subject else None)
    whose = hints.scope(place.number, place.project)
    told = [f'Dropped "{hint}" for {whose}.' for hint in gone] or [f"There was no such hint for {whose}."]
    _show(home, place, *told, cleared=list(map(str, gone)))


def _place(home: Home, scope: Scope) -> _Place:
    if scope.everywhere:
        if scope.project:
            raise BadInput("Give either --global or --project, not both.")
        return _Place(None, None, None)
    if not repository.encloses(Path.cwd()):
        raise BadInput(f"{Path.cwd()} is not in a git repository. Change to one, or add --global.")
    here = repository.here()
    with home.store.write() as session:
        number = repository.register(session, here)
        project = projects.select(session, number, scope.project, here.root).name if scope.project else None
    return _Place(here.root, number, project)


def _show(home: Home, place: _Place, *told: str, **fields: object) -> None:
    with home.store.read() as session:
        project = (
            None if place.number is None else projects.select(session, place.number, place.project, place.root).name
        )
        said = adapting.said_of(session, place.root, place.number, project)
    advice, ruling = adapting.advise(home, place.root, project), {each.hint.subject: each for each in said}
    rows = [
        {"subject": s.hint.subject, "text": str(s.hint), "where": s.where, "in_force": ruling[s.hint.subject] is s}
        for s in said
    ]
    listed = [
        f'  {row["subject"]}: "{row["text"]}" {row["where"]}{" (outranked)" * (not row["in_force"])}' for row in rows
    ]
    lines = [
        *told,
        f"For the project {project}:" if project else "For a new project:",
        *(f"  {line}" for line in advice.lines()),
        *(["Hints:", *listed] if rows else ['There are no hints. Give one as in `bob hints set "at most 2 agents"`.']),
    ]
    output.result("\n".join(lines), **fields, project=project, hints=rows, adaptation=advice.as_json())
