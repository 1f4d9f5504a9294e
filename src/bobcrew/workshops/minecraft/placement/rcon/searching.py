"""Finds which cells of a box hold a block, looking closer only where the box is not all alike."""

import numpy as np

from bobcrew.workshops.minecraft.blocks import EMPTY
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement.rcon.probes import MAX_COMPARED, Probes, holding, moved
from bobcrew.workshops.minecraft.placement.world import Mask
from bobcrew.workshops.minecraft.voxels import Position

AIRS = tuple(f"minecraft:{name}" for name in EMPTY)
FEW = 4
"""This many cells are asked after one by one: showing them alike would take as many probes."""
MIXED = 512
"""A mix of this many blocks is quicker to clear of cave air cell by cell than to cut into uniform parts."""
LONGEST_RUN = 32
"""Cells that are tried at once, on the guess that they are as those before."""

Blocks = tuple[str, ...]
"""A cell may hold any of them. The first is the likeliest."""
_RARE_AIRS = AIRS[1:]
"""The game counts these as blocks."""


def matching(probes: Probes, box: Box, cells: Mask, blocks: Blocks) -> Mask:
    """Those of `cells` that hold one of the blocks."""
    found = np.zeros(box.shape, bool)
    if part := box.around(cells):
        found[part.within(box)] = _matching(probes, part, cells[part.within(box)], blocks)
    return found


def _matching(probes: Probes, box: Box, cells: Mask, blocks: Blocks) -> Mask:
    wanted = np.count_nonzero(cells)
    if wanted <= FEW or not probes.compares:
        return _one_by_one(probes, box, cells, blocks)
    if blocks == AIRS:
        plain = _plain_air(probes, box, cells)
        return plain | matching(probes, box, cells & ~plain, _RARE_AIRS)
    for axis in range(3) if box.volume <= MAX_COMPARED else ():
        if box.size[axis] > 1 and probes.repeats(box, axis):
            return cells & matching(probes, first_layer(box, axis), _seen_along(cells, axis), blocks)
    if blocks == _RARE_AIRS and wanted <= MIXED and probes.chains:
        return _one_by_one(probes, box, cells, blocks)
    found = np.zeros(box.shape, bool)
    for half in box.halves():
        found[half.within(box)] = matching(probes, half, cells[half.within(box)], blocks)
    return found


def _plain_air(probes: Probes, box: Box, cells: Mask, filled: int | None = None) -> Mask:
    """By counting. `filled` is the box's count, where that is known."""
    found, (first, second) = np.zeros(box.shape, bool), box.halves()
    if not cells.any():
        return found
    counts: tuple[int | None, int | None] = None, None
    if box.volume <= MAX_COMPARED:
        if filled is None and (filled := probes.count(box)) is None:
            return _one_by_one(probes, box, cells, AIRS[:1])
        if filled in (0, box.volume):
            return found if filled else cells
        for axis, size in enumerate(box.size):
            if size > FEW and filled % size == 0 and probes.repeats(box, axis):
                return cells & _plain_air(probes, first_layer(box, axis), _seen_along(cells, axis), filled // size)
        # The counts disagree if the world changed between them.
        if (count := probes.count(first)) is not None and 0 <= filled - count <= second.volume:
            counts = count, filled - count
    for half, count in zip((first, second), counts, strict=True):
        found[half.within(box)] = _plain_air(probes, half, cells[half.within(box)], count)
    return found


def _one_by_one(probes: Probes, box: Box, cells: Mask, blocks: Blocks) -> Mask:
    """After a few like answers, it tries to prove as many again with one command."""
    spots: list[Position] = [(x, y, z) for x, y, z in (np.argwhere(cells)[:, (2, 0, 1)] + box.low).tolist()]
    answers, last, alike = list[bool](), False, LONGEST_RUN if blocks == _RARE_AIRS else 0
    while (done := len(answers)) < len(spots):
        run = spots[done : done + min(alike, LONGEST_RUN)]
        if len(run) >= FEW and probes.chains:
            tried = [block for block in blocks if probes.may_exist(block)][: 1 if last else None]
            if probes.proves([holding(at, block, holds=last) for at in run for block in tried]):
                answers += [last] * len(run)
                alike += len(run)
                continue
            alike = 0
        answers.append(any(probes.holds(spots[done], block) for block in blocks))
        last, alike = answers[-1], alike + 1 if answers[-1] == last else 1
    found = np.zeros(box.shape, bool)
    found[cells] = answers
    return found


def _seen_along(cells: Mask, axis: int) -> Mask:
    return np.asarray(cells.any(axis=(2, 0, 1)[axis], keepdims=True))


def first_layer(box: Box, axis: int) -> Box:
    return Box(box.low, moved(box.high, axis, 1 - box.size[axis]))
