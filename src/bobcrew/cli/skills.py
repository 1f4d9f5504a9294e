"""`bob skills`: a repository's skills, and Bob's bank of them."""

from pathlib import Path
from textwrap import shorten
from typing import Annotated

from cyclopts import App, Parameter

from bobcrew.cli import output, skill_proposals
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import open_home
from bobcrew.workshops.software import repository
from bobcrew.workshops.software.skills import approving, changing, proposals
from bobcrew.workshops.software.skills.proposals import Side
from bobcrew.workshops.software.skills.skill import Found

LISTED_DESCRIPTION_CHARACTERS = 80

app = App(name="skills", help="This repository's skills, and Bob's bank of them.")
for _command in (skill_proposals.reconcile, skill_proposals.approve, skill_proposals.reject):
    app.command(_command)

InBank = Annotated[bool, Parameter(name="--bank", help="The bank's skill, and not the repository's.")]
Force = Annotated[bool, Parameter(help="Replace a different skill of that name. A copy is kept.")]
Yes = Annotated[bool, Parameter(alias="-y", show=False)]


@app.default
@app.command(name="list")
def list_skills(*, bank: Annotated[bool, Parameter(help="Only the bank's.")] = False) -> None:
    """List the repository's skills, the bank's, and the proposals that wait."""
    home, root = open_home(), skill_proposals.root_here()
    here, there = changing.shelf_of(home, root, "repository"), changing.shelf_of(home, root, "bank")
    ours, banked, waiting = here.read() if root else Found(), there.read(), approving.waiting(home, root)
    listed = [f"  {question.name}: {approving.proposal_of(question).summary}" for question in waiting]
    sections = (
        _section(f"In {here.folder}, for this repository's agents", ours, banked, "bank") if root and not bank else "",
        _section(f"In the bank, {there.folder}", banked, ours, "repository"),
        "\n".join(["Proposals that wait:", *listed, skill_proposals.HOW]) if waiting else "",
    )
    output.result(
        "\n\n".join(filter(None, sections)),
        repository=_rows(ours, banked, here.folder),
        bank=_rows(banked, ours, there.folder),
        bank_folder=there.folder,
        skipped=[
            {"path": place.folder / path, "reason": why}
            for place, found in ((here, ours), (there, banked))
            for path, why in found.skipped.items()
        ],
        proposals=[skill_proposals.facts(question) for question in waiting],
    )


@app.command
def show(name: str, /, *, bank: InBank = False) -> None:
    """Show a skill, or a proposal such as q3. A skill that the repository lacks is looked for in the bank."""
    home, root = open_home(), skill_proposals.root_here()
    if asked := next((question for question in approving.waiting(home, None) if question.name == name), None):
        return output.result(skill_proposals.shown([asked]), **skill_proposals.facts(asked))
    side: Side = "repository" if root and not bank else "bank"
    if not changing.shelf_of(home, root, side).read().named(name):
        side = "bank" if changing.shelf_of(home, root, "bank").read().named(name) else side
    place = changing.shelf_of(home, root, side)
    skill = changing.find(place.read(), name, side)
    paths = [place.folder / path for path in (skill.main, *skill.others)]
    output.note("\n".join(map(str, paths)))
    return output.result(
        skill.text.rstrip(), name=skill.name, where=side, description=skill.description, text=skill.text, files=paths
    )


@app.command
def add(name: str, /, *, force: Force = False, yes: Yes = False) -> None:
    """Copy a skill from the bank into this repository. Agents see it once you commit it."""
    _copy(name, "repository", force)


@app.command
def keep(name: str, /, *, force: Force = False, yes: Yes = False) -> None:
    """Copy a skill from this repository into the bank."""
    _copy(name, "bank", force)


@app.command
def remove(name: str, /, *, bank: InBank = False, yes: Yes = False) -> None:
    """Remove a skill from this repository, or from the bank. A copy is kept."""
    home, root = open_home(), None if bank else repository.here().root
    side: Side = "bank" if bank else "repository"
    try:
        skill, applied = changing.remove(home, root, name, side)
    except BadInput as error:
        if not bank and changing.shelf_of(home, root, "bank").read().named(name):
            raise BadInput(f"{error} To remove the bank's, add --bank.") from error
        raise
    output.result(f"Removed {skill.name} from the {side}. {applied.advice}", name=skill.name, backups=applied.backups)


def _copy(name: str, to: Side, force: bool) -> None:
    home, root = open_home(), repository.here().root
    skill, applied = changing.copy(home, root, name, to, force=force)
    if applied is None:
        text = f"The {to} has that text already, as {skill.name}."
        return output.result(text, name=skill.name, changed=False, files=[], backups=[], warnings=[])
    approving.still_waiting(home, root)
    warnings = proposals.secrets_in(skill) if to == "bank" else []
    text = "\n".join([f"Copied {skill.name} to the {to}. {applied.advice}".strip(), *warnings])
    return output.result(
        text, name=skill.name, changed=True, files=applied.files, backups=applied.backups, warnings=warnings
    )


def _rows(found: Found, other: Found, folder: Path) -> list[dict[str, object]]:
    twins = {skill.digest: name for name, skill in other.skills.items()}
    return [
        {
            "name": name,
            "description": skill.description,
            "path": folder / skill.main,
            "same_as": twins.get(skill.digest),
        }
        for name, skill in found.skills.items()
    ]


def _section(heading: str, found: Found, other: Found, side: Side) -> str:
    rows = [
        (row["name"], shorten(str(row["description"]), LISTED_DESCRIPTION_CHARACTERS), "yes" * bool(row["same_as"]))
        for row in _rows(found, other, Path())
    ]
    table = output.table(("name", "description", f"also in the {side}"), rows) if rows else "None."
    return "\n".join([f"{heading}:", table, *(f"Not read: {path}, as {why}." for path, why in found.skipped.items())])
