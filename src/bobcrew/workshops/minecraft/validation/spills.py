"""Where water or lava would run out of a build."""

from collections.abc import Iterator

import numpy as np

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.blocks import STEP, Block
from bobcrew.workshops.minecraft.game.traits import Traits
from bobcrew.workshops.minecraft.validation.site import Site, Spots

SPREAD = {"water": 7, "lava": 3}
"""How many blocks each runs over level ground."""


def notes(site: Site) -> Iterator[str]:
    for liquid in SPREAD:
        if len(leaks := _leaks(site, liquid)):
            yield (
                f"The {liquid} would run out of the build in {counted(len(leaks), 'place')}: {site.places(leaks)}. "
                "Give it a rim and a floor, or sink the build into the ground or the sea up to that level."
            )


def _source(block: Block, does: Traits) -> str | None:
    """What flows is as good as air: it dries up unless a source feeds it."""
    return None if block.name == does.liquid and (block.get("level") or "0") != "0" else does.liquid


def _leaks(site: Site, liquid: str) -> Spots:
    """The cells from which it leaves the grid, or in which it reaches bare ground."""
    if not site.table(lambda block, does: _source(block, does) == liquid).any():
        return np.zeros(0, np.intp)
    body = site.mask(lambda block, does: _source(block, does) == liquid)
    # Only the sides and the bottom of a body of water can leak.
    body[1:, 1:-1, 1:-1] &= ~(
        body[:-1, 1:-1, 1:-1] & body[1:, :-2, 1:-1] & body[1:, 2:, 1:-1] & body[1:, 1:-1, :-2] & body[1:, 1:-1, 2:]
    )
    front = np.flatnonzero(body)
    free = site.mask(lambda block, does: not (does.boxes or _source(block, does) or does.solid)).ravel()
    wet = site.table(_source)
    left = np.full(len(front), SPREAD[liquid], np.int8)
    best, leaks, sources = np.full(free.size, -1, np.int8), [front[:0]], True
    while len(front):
        below, inside = site.step(front, "down")
        falls = inside & free[below] & ~site.on_ground(front)
        # What has run on to a pool joins it. Only a source spreads over other water.
        spreads = (left > 0) & ~falls & (sources | ~(inside & wet[site.cells.ravel()[below]]))
        reached = [(below[falls], np.full(falls.sum(), SPREAD[liquid], np.int8))]
        front, left = front[spreads], left[spreads]
        for side in STEP:
            beside, inside = site.step(front, side)
            leaks.append(front[~inside])
            flows = inside & free[beside]
            reached.append((beside[flows], left[flows] - 1))
        front, left = (np.concatenate(parts) for parts in zip(*reached, strict=True))
        further = left > best[front]
        np.maximum.at(best, front[further], left[further])
        front = np.unique(front[further])
        bare = site.on_ground(front)
        leaks.append(front[bare])
        front, sources = front[~bare], False
        left = best[front]
    return np.unique(np.concatenate(leaks))
