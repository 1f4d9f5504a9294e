"""Makes a change to the bank or to a checkout, for an approved proposal or for a command that asks for just that."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from bobcrew.runtime import leases
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.layout import escaped
from bobcrew.workshops.software.briefing import SKILLS
from bobcrew.workshops.software.git import query
from bobcrew.workshops.software.skills import bank, proposals, shelf
from bobcrew.workshops.software.skills.proposals import Edit, Side
from bobcrew.workshops.software.skills.shelf import Shelf
from bobcrew.workshops.software.skills.skill import Found, Skill

WAIT_SECONDS = 10.0


class Obstructed(Refused):
    def __init__(self, obstacle: str) -> None:
        super().__init__(f"Nothing was changed: {obstacle}. See to that, and try again.")
        self.obstacle = obstacle


@dataclass(frozen=True)
class Applied:
    files: list[Path]
    """Those that were written."""
    backups: list[Path]
    advice: str


def shelf_of(home: Home, root: Path | None, side: Side) -> Shelf:
    return shelf.of_checkout(root) if root and side == "repository" else bank.opened(home)


def obstacle(home: Home, root: Path | None, edits: Sequence[Edit]) -> str | None:
    if root and any(edit.side == "repository" for edit in edits) and not (root / ".git").exists():
        return f"{root} is no longer a repository"
    found = (shelf_of(home, root, edit.side).obstacle(edit.before, edit.after) for edit in edits)
    return next(filter(None, found), None)


def is_done(home: Home, root: Path, edits: Sequence[Edit]) -> bool:
    """Whether they only add skills whose content is there by now, under any name."""
    changes = [edit for edit in edits if edit.changes]
    return all(not e.before and e.after and shelf_of(home, root, e.side).read().like(e.after) for e in changes)


def apply(home: Home, root: Path | None, edits: Sequence[Edit]) -> Applied:
    """All of `edits`, or none if the files are not as they say. It is safe to repeat."""
    changes = [(shelf_of(home, root, edit.side), edit) for edit in edits if edit.changes]
    with leases.hold(home.store, "the bank of skills", wait=WAIT_SECONDS):
        if found := obstacle(home, root, edits):
            raise Obstructed(found)
        kept = [place.change(edit.before, edit.after, home.backups) for place, edit in changes]
    written = [place.folder / path for place, edit in changes if edit.after for path in edit.after.files]
    advice = [f"The earlier text is kept in {folder}" for folder in kept if folder]
    if root and any(edit.side == "repository" for _, edit in changes):
        ignored = written and query(root, "check-ignore", "--quiet", "--", str(written[0])) is not None
        forced = " Git ignores it, so that takes `git add --force`." * bool(ignored)
        advice.insert(0, f"Agents see the change in {SKILLS} once you commit it.{forced}")
    return Applied(written, [folder for folder in kept if folder], "\n".join(advice))


def find(found: Found, name: str, side: Side) -> Skill:
    if skill := found.named(name):
        return skill
    unread = (
        why for path, why in found.skipped.items() if name in (path, path.rpartition(".")[0], path.rpartition("/")[0])
    )
    if why := next(unread, None):
        raise BadInput(f"The {side}'s skill {name} is not read, as {why}. Change its files by hand.")
    near = get_close_matches(name.lower(), found.skills, n=1)
    advice = f"Did you mean {near[0]}?" if near else "`bob skills` lists them."
    raise BadInput(f"The {side} has no skill '{escaped(name)}'. {advice}")


def copy(home: Home, root: Path, name: str, to: Side, *, force: bool) -> tuple[Skill, Applied | None]:
    """The skill as `to` now has it, and None if it had that content already."""
    source: Side = "bank" if to == "repository" else "repository"
    skill, there = find(shelf_of(home, root, source).read(), name, source), shelf_of(home, root, to).read()
    if same := there.like(skill):
        return same, None
    edit = Edit(side=to, before=there.named(skill.name), after=skill)
    if edit.before and not force:
        diff = proposals.diff_of(edit)
        advice = "With --force it is replaced, and a copy is kept."
        raise Refused(f"The {to} has a different skill called {skill.name}. {advice}\n{diff}", diff=diff)
    return skill, apply(home, root, [edit])


def remove(home: Home, root: Path | None, name: str, side: Side) -> tuple[Skill, Applied]:
    skill = find(shelf_of(home, root, side).read(), name, side)
    return skill, apply(home, root, [Edit(side=side, before=skill, after=None)])
