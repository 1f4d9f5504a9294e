"""Builds that overlap: what the history knows of the cells that one covers, and of what lies under it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from bobcrew.runtime.jobs.notebook import notes
from bobcrew.runtime.store.database import Store
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement import belongings, ground, history, likeness
from bobcrew.workshops.minecraft.placement.changes import Change, Survey
from bobcrew.workshops.minecraft.placement.history import Kind, Placement
from bobcrew.workshops.minecraft.placement.job import keeping
from bobcrew.workshops.minecraft.placement.job.standing import SITE, Site
from bobcrew.workshops.minecraft.placement.world import Heights, Mask, World
from bobcrew.workshops.minecraft.voxels import Grid


@dataclass(frozen=True)
class Layers:
    """Of one world of one server."""

    store: Store
    server: str
    world: str
    _surveys: dict[str, Survey] = field(default_factory=dict)

    def recognised(self, world: World, box: Box, before: Grid, unread: Mask) -> tuple[Grid, Mask]:
        """A connection that cannot read can still tell that a cell holds what Bob once placed there."""
        for row in self._over(box):
            if row.undone is None and unread.any():
                theirs = self._seen_from(box, row)
                asked = unread & theirs.cells & ~ground.where(theirs.grid, ground.is_air)
                known = asked & ~world.differing(box, likeness.lasting(theirs.grid), asked)
                before, unread = pasted(before, theirs.grid, known), unread & ~known
        return before, unread

    def shared(self, placement: Placement, change: Change) -> Mask:
        """The cells in which a later build that still stands has the same block. They are that build's now."""
        found = np.zeros(change.cells.shape, bool)
        for row in self._standing(change.box):
            if row.created > placement.created:
                found |= _alike(change.grid, self._seen_from(change.box, row), change.cells)
        return found

    def built(self, box: Box, found: Grid) -> Mask:
        """The cells that hold a block of one of Bob's builds, which may well be of stone or calcite."""
        ours = np.zeros(box.shape, bool)
        for _, theirs in self._buildings(box):
            ours |= _alike(found, theirs, theirs.cells)
        return ours

    def grounded(self, box: Box, tops: Heights) -> Heights:
        """Where a column's top is a block of one of Bob's builds, the height on which that build stands instead."""
        levels, lowered = np.arange(box.low[1], box.high[1] + 1)[:, None, None], tops
        for bottom, theirs in self._buildings(box):
            lowered = np.where((theirs.cells & (levels == tops)).any(axis=0), np.minimum(lowered, bottom - 1), lowered)
        return lowered

    def beneath(self, placement: Placement) -> Survey:
        """What an undo puts back: its survey, but for the blocks of builds that have been undone from under it."""
        if placement.job in self._surveys:
            return self._surveys[placement.job]
        survey, box = keeping.survey(self.store, placement.survey), placement.box
        for row in self._over(box):
            if row.created < placement.created < (row.undone or 0):
                theirs, under = self._seen_from(box, row), self.beneath(row)
                gone = _alike(survey.before, theirs, ~survey.unread)
                for (x, y, z), tags in survey.before.block_entities.items():
                    gone[y, z, x] &= belongings.alike(theirs.grid.block_entities.get((x, y, z), {}), tags)
                earlier = framed(box, Change(row.box.low, under.before, under.unread))
                before, unread = pasted(survey.before, earlier.grid, gone), survey.unread | (gone & earlier.cells)
                survey = replace(survey, before=before, unread=unread)
        self._surveys[placement.job] = survey
        return survey

    def _over(self, box: Box) -> list[Placement]:
        with self.store.read() as session:
            return history.overlapping(session, self.server, self.world, box)

    def _standing(self, box: Box) -> list[Placement]:
        with self.store.read() as session:
            rows = history.overlapping(session, self.server, self.world, box)
            return [row for row in rows if history.stands(session, row)]

    def _buildings(self, box: Box) -> Iterator[tuple[int, Change]]:
        """Each build's bottom layer's y, and its blocks from there up."""
        for row in self._standing(box):
            if row.kind == Kind.BUILD:
                with self.store.read() as session:
                    _, bottom, _ = notes(session, row.job, SITE, Site)[SITE].at or row.box.low
                theirs = self._seen_from(box, row)
                blocks = theirs.cells & ~ground.where(theirs.grid, ground.is_air)
                blocks[: max(bottom - box.low[1], 0)] = False
                yield bottom, replace(theirs, cells=blocks)

    def _seen_from(self, box: Box, placement: Placement) -> Change:
        return framed(box, keeping.change(self.store, placement.change))


def framed(box: Box, change: Change) -> Change:
    """The part of a change that lies in a box, as a change of that box."""
    cells, mask, common = np.zeros(box.shape, np.uint16), np.zeros(box.shape, bool), box.overlap(change.box)
    assert common
    here, there = common.within(box), common.within(change.box)
    cells[here], mask[here] = change.grid.cells[there], change.cells[there]
    east, up, south = (theirs - ours for theirs, ours in zip(change.corner, box.low, strict=True))
    moved = {(x + east, y + up, z + south): tags for (x, y, z), tags in change.grid.block_entities.items()}
    held = {at: tags for at, tags in moved.items() if Box.sized((0, 0, 0), box.size).holds(Box(at, at))}
    return Change(box.low, replace(change.grid, cells=cells, block_entities=held), mask)


def _alike(grid: Grid, other: Change, cells: Mask) -> Mask:
    both = cells & other.cells
    return both & ~likeness.differing(grid, likeness.bare(other.grid), both)


def pasted(grid: Grid, other: Grid, cells: Mask) -> Grid:
    palette = list(dict.fromkeys((*grid.palette, *other.palette)))
    number = {block: place for place, block in enumerate(palette)}
    ours, theirs = (np.array([number[block] for block in it.palette], np.uint16)[it.cells] for it in (grid, other))
    held = {
        (x, y, z): tags
        for source, taken in ((grid, False), (other, True))
        for (x, y, z), tags in source.block_entities.items()
        if cells[y, z, x] == taken
    }
    return replace(grid, palette=tuple(palette), cells=np.where(cells, theirs, ours), block_entities=held)
