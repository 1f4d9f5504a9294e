"""A design with its blocks, and what the player gets of it, for the conversation and the command line alike."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import BaseModel

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft import commands, formats, swaps, turning
from bobcrew.workshops.minecraft.asides import Asides
from bobcrew.workshops.minecraft.blueprint import writing
from bobcrew.workshops.minecraft.blueprint.document import Blueprint
from bobcrew.workshops.minecraft.design.wishes import Wish
from bobcrew.workshops.minecraft.formats import functions, releases
from bobcrew.workshops.minecraft.game import versions
from bobcrew.workshops.minecraft.preview import sheet, summary, viewer
from bobcrew.workshops.minecraft.validation.faults import Expected
from bobcrew.workshops.minecraft.voxels import Grid

BLUEPRINT = ".json"
WRITABLE = (*formats.WRITABLE, BLUEPRINT)
_JAVA_ONLY = "Bob writes files for Java Edition only, which Bedrock Edition cannot open."
_HOW_TO_PLACE = {
    ".schem": "To place it, copy it to WorldEdit's schematics folder, then: //schem load {stem} and //paste -a",
    ".litematic": "To place it, copy it to the game's schematics folder and load it in Litematica.",
    ".nbt": "To place it, copy it to a datapack's data/NAMESPACE/structure folder (structures before 1.21), then: "
    "/place template NAMESPACE:{stem}",
    ".mcfunction": "To place it in Minecraft {version}, put it in a datapack and run it with /function.",
    ".zip": "To place it in Minecraft {version}, copy it to the world's datapacks folder, then: /reload and "
    "/function {function}",
    BLUEPRINT: "To build it again, or with a --change: bob mc build FILE{flag}",
}


class Design(BaseModel, frozen=True):
    """How a build came about, and all that a later change needs. Plans store it."""

    source: Literal["file", "gallery", "parametric", "model"] = "parametric"
    name: str = ""
    """For its files."""
    goal: str = ""
    prompt: str = ""
    path: str | None = None
    """Of the file that it was read from."""
    wish: Wish | None = None
    blueprint: Blueprint | None = None
    expected: Expected = Expected()
    version: str | None = None
    """Of the game. None for a file that keeps its own."""
    swapped: tuple[tuple[swaps.Swap, ...], ...] = ()
    """In order. The swaps of one group happen at once."""
    mirror: Literal["x", "z"] | None = None
    quarters: int = 0
    """Clockwise turns, after any mirroring."""
    ignored: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    """What its file held and the grid does not."""


@dataclass(frozen=True)
class Build:
    design: Design
    drawn: Grid
    """The blocks as they were designed or read, ahead of swaps and turns."""

    def having(self, **changes: Any) -> Self:
        return replace(self, design=self.design.model_copy(update=changes))

    def posed(self, mirror: Literal["x", "z"] | None, quarters: int) -> Self:
        """Mirrored and then turned, from how it stands now."""
        before, turns = self.design.mirror, self.design.quarters
        if mirror:
            # A mirror reverses the turns so far, and two mirrors are no turn or a half turn.
            turns = (2 if before not in (None, mirror) else 0) - turns
            before = None if before else mirror
        return self.having(mirror=before, quarters=(turns + quarters) % 4)

    def heeding(self, said: Asides) -> Self:
        notes = dict.fromkeys((*self.design.notes, *[_JAVA_ONLY] * said.bedrock))
        return self.posed("x" if said.mirrored else None, said.quarters).having(notes=tuple(notes))

    @cached_property
    def _finished(self) -> tuple[Grid, list[str]]:
        design, grid, notes = self.design, self.drawn, list(self.design.notes)
        for group in design.swapped:
            grid, said = swaps.apply(grid, group, max(self.version, versions.every()[0]))
            notes += said
        if design.version:
            grid, said = swaps.fitted(grid, self.version)
            notes += said
        if design.mirror:
            grid = turning.mirrored(grid, design.mirror)
        return (turning.turned(grid, design.quarters) if design.quarters else grid), notes

    @property
    def grid(self) -> Grid:
        return self._finished[0]

    @property
    def notes(self) -> list[str]:
        return self._finished[1]

    @property
    def version(self) -> versions.Version:
        if self.design.version:
            return versions.named(self.design.version)
        return releases.of(self.drawn.data_version or versions.DEFAULT.data_version)

    @cached_property
    def command_count(self) -> int:
        return len(commands.plan(self.grid))

    def file(self, suffix: str, name: str | None = None) -> formats.Written:
        design = self.design
        if suffix != BLUEPRINT:
            return formats.write(self.grid, suffix, name=name or design.name)
        if design.blueprint is None:
            raise BadInput(f"A schematic holds blocks, and no blueprint. Write one of: {', '.join(formats.WRITABLE)}.")
        altered = bool(design.swapped or design.mirror or design.quarters)
        dropped = ("The blueprint holds the design as it was drawn, without swaps or turns.",) * altered
        if self._drawn_for != self.version:
            dropped += (f"The blueprint has the blocks of Minecraft {self._drawn_for}, not of {self.version}.",)
        return formats.Written(writing.as_text(design.blueprint).encode(), dropped)

    def picture(self) -> bytes:
        return self._picture

    @cached_property
    def _picture(self) -> bytes:
        return sheet.png(self.grid)

    def viewer(self) -> bytes:
        return viewer.html(self.grid, self.design.name.replace("_", " ")).encode()

    def how_to_place(self, suffix: str, name: str | None = None, stem: str = "NAME") -> str:
        drawn_for = self._drawn_for
        flag = f" --game-version {drawn_for}" * (drawn_for != versions.DEFAULT)
        return _HOW_TO_PLACE[suffix].format(
            function=functions.function_id(name or self.design.name), flag=flag, stem=stem, version=self.version
        )

    @property
    def _drawn_for(self) -> versions.Version:
        return releases.of(self.drawn.data_version or versions.DEFAULT.data_version)

    @property
    def goal(self) -> str:
        design = self.design
        swapped = ", ".join(str(swap) for group in design.swapped for swap in group)
        turned = ", mirrored" * bool(design.mirror) + f", turned {90 * design.quarters} degrees" * bool(design.quarters)
        return design.goal + f", swapping {swapped}" * bool(swapped) + turned

    @property
    def extent(self) -> str:
        kinds = len(self.grid.materials)
        return f"{summary.extent(self.grid)} of {counted(kinds, 'kind')}"

    @property
    def shortfall(self) -> list[str]:
        """A line that lists what was not built, if there is anything."""
        listed = ", ".join(f'"{phrase}"' for phrase in self.design.ignored)
        return [f"Left out, as I do not know how to build it: {listed}"] if listed else []

    @property
    def facts(self) -> dict[str, Any]:
        grid = self.grid
        return {
            "source": self.design.source,
            "path": self.design.path,
            "game_version": self.version.name,
            "size": grid.size,
            "blocks": grid.blocks,
            "materials": grid.materials,
            "stacks": {need.item: need.amount for need in summary.gather(grid)},
            "ignored": self.design.ignored,
            "notes": self.notes,
        }

    @property
    def effort(self) -> dict[str, Any]:
        """Of placing it."""
        return {"commands": self.command_count, "seconds": summary.placing_seconds(self.command_count)}
