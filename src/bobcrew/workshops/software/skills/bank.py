"""The bank: skills in Bob's home, to be copied into repositories. No agent is given it."""

from importlib import resources
from pathlib import Path

from bobcrew.runtime import files
from bobcrew.runtime.agents.rules import SKILL_BANK
from bobcrew.runtime.home import Home
from bobcrew.workshops.software.skills.shelf import Shelf

_GIVEN = ".starters"
"""Names the starters that the bank has had, so that one which the user removed does not come back."""


def opened(home: Home) -> Shelf:
    """With every starter that it has never had. One that it has had is the user's, and is left alone."""
    folder = home.path / SKILL_BANK
    record = folder / _GIVEN
    given = files.decode(record.read_bytes()).split() if record.is_file() else []
    starters = resources.files("bobcrew.workshops.software.skills").joinpath("starters").iterdir()
    if new := [starter for starter in starters if starter.is_dir() and starter.name not in given]:
        taken = {path.name.partition(".")[0] for path in folder.glob("*")}
        for starter in new:
            if starter.name not in taken or _is_unfinished(folder / starter.name):
                files.write(folder / starter.name / "SKILL.md", starter.joinpath("SKILL.md").read_bytes())
        files.write(record, "".join(f"{name}\n" for name in sorted([*given, *(one.name for one in new)])).encode())
    return Shelf(folder, folder)


def _is_unfinished(folder: Path) -> bool:
    """As a crash, or another process that is filling the bank, leaves a starter's folder."""
    return folder.is_dir() and all(path.name.startswith(".") for path in folder.iterdir())
