"""What a model is asked about two sets of skills, and the shape of its answer."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from bobcrew.runtime import files, prompts
from bobcrew.workshops.software import committed, config, measuring
from bobcrew.workshops.software.briefing import MAX_FILE_BYTES, fenced
from bobcrew.workshops.software.git import commit_of
from bobcrew.workshops.software.skills.skill import Found, Skill

SKILL_CHARACTERS, ALL_CHARACTERS = 8_000, 160_000
"""The model gets the start of each skill, and less of each where there are many."""
README_CHARACTERS = 2000
LISTED_PLACES = 60


class Pick(BaseModel, frozen=True):
    skill: str = Field(description="Its id, as in its heading.")
    reason: str = Field(default="", description="One sentence, for the person who decides.")


class Overlap(BaseModel, frozen=True):
    first: str = Field(description="The id of a skill in the repository.")
    second: str = Field(description="The id of the other, in the bank or in the repository.")
    reason: str = Field(default="", description="One sentence: what they share, and what the result gains.")
    keep: Literal["first", "second", "merged"]
    merged: str = Field(default="", description="Only with keep=merged: the whole new text of the first.")


class Comparison(BaseModel, frozen=True):
    overlaps: list[Overlap] = []
    gaps: list[Pick] = Field(default=[], description="Skills of the bank to copy into the repository.")
    additions: list[Pick] = Field(default=[], description="Skills of the repository to copy into the bank.")


def is_needed(ours: Found, banked: Found) -> bool:
    """Code can tell that two texts are the same."""
    return {skill.digest for skill in ours.skills.values()} != {skill.digest for skill in banked.skills.values()}


def is_shown_whole(skill: Skill, ours: Found, banked: Found) -> bool:
    return len(skill.text) <= _room(ours, banked)


def request(root: Path, ours: Found, banked: Found) -> str:
    room, same = _room(ours, banked), "\nThe bank has this very text, so it is no addition."
    here = [
        _shown("repository", skill, room) + same * bool(banked.like(skill))
        for skill in ours.skills.values()
        if ours.like(skill) is skill
    ]
    there = [_shown("bank", skill, room) for skill in banked.skills.values() if not ours.like(skill)]
    return prompts.render(
        "bobcrew.workshops.software.skills",
        "reconcile",
        repository=_described(root),
        ours="\n\n".join(here) or "It has none.",
        banked="\n\n".join(there) or "It has none that the repository lacks.",
    )


def _room(ours: Found, banked: Found) -> int:
    return min(SKILL_CHARACTERS, ALL_CHARACTERS // max(len(ours.skills) + len(banked.skills), 1))


def _shown(side: str, skill: Skill, room: int) -> str:
    cut = "\nThe rest of it is left out, so do not merge it." * (len(skill.text) > room)
    others = f"\nIts other files: {', '.join(skill.others)}" * bool(skill.others)
    return f"## {side}:{skill.name}\n\n{fenced(skill.text[:room].strip())}{cut}{others}"


def _described(root: Path) -> str:
    """It leaves out counts and sizes, so that an ordinary commit does not make the comparison a new one."""
    commit = commit_of(root, "HEAD")
    listed = [file for file in (measuring.listing(root, commit) if commit else ()) if not file.foreign]
    visible = [file for file in listed if not file.path.startswith(".")]
    places = {"/".join(file.path.split("/")[:-1][:3]) + "/" for file in visible if "/" in file.path}
    top = [file.path for file in visible if "/" not in file.path]
    shallowest = sorted([*top, *places], key=lambda place: (place.count("/"), place))[:LISTED_PLACES]
    facts = [
        f"Languages: {', '.join(sorted({file.language for file in visible if file.language})) or 'no code yet'}",
        f"Checks: {'; '.join(config.load(root).commands) or 'none'}",
        f"Top files and folders: {', '.join(sorted(shallowest)) or 'none'}",
    ]
    readmes = (f for f in visible if f.path in top and f.path.lower().startswith("readme") and f.size <= MAX_FILE_BYTES)
    if readme := next(readmes, None):
        text = files.decode(committed.contents(root, [readme.blob])[readme.blob])
        facts.append(f"\nThe start of {readme.path}:\n{text[:README_CHARACTERS].strip()}")
    return fenced("\n".join(facts))
