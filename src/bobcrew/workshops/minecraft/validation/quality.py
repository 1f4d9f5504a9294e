"""What is wrong with a build, judged on its blocks alone. docs/minecraft/validation.md defines each check."""

from collections.abc import Iterator

import numpy as np

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.validation import rooms, spills, support, trees
from bobcrew.workshops.minecraft.validation.faults import Expected, Fault
from bobcrew.workshops.minecraft.validation.site import Author, Site
from bobcrew.workshops.minecraft.voxels import Grid

MIN_TIERS = 3
CODES = frozenset(
    ("size", "floating", "door_unreachable", "room_unreachable", "no_way_in", "trunk", "canopy", "tiers")
) | {"half_missing", "unsupported", "falling"}
"""Those of the faults that `judge` finds. A grid that has only these can still be written and placed."""


def judge(grid: Grid, expected: Expected, *, author: Author | None = None) -> list[Fault]:
    site = Site(grid, author)
    faults = [*_size(grid, expected)]
    if not expected.airborne:
        faults += support.floating(site)
    faults += rooms.faults(site, expected)
    if expected.family == "tree":
        faults += trees.faults(site)
    if expected.family in ("tower", "landmark") and not any(expected.size):
        faults += _tiers(site)
    return [*faults, *support.halved(site), *support.unsupported(site)]


def remarks(grid: Grid) -> list[str]:
    """What a player should know before placing the build, though it may well be meant."""
    return list(spills.notes(Site(grid)))


def _size(grid: Grid, expected: Expected) -> Iterator[Fault]:
    wrong = [
        f"it is {actual} {word} ({axis} from {start} to {start + actual - 1}) and must be {stated}"
        for axis, word, start, actual, stated in zip(
            "xyz", ("wide", "high", "deep"), grid.origin, grid.size, expected.size, strict=True
        )
        if stated not in (None, actual)
    ]
    if wrong:
        yield Fault(
            code="size",
            message=f"The build is not the size that was asked for: {'; '.join(wrong)}. The size covers every block, "
            "with eaves, steps, ground and ornaments.",
        )


def _tiers(site: Site) -> Iterator[Fault]:
    body = site.mask(lambda _, does: does.boxes and not does.passable)
    widths = set()
    for along_x, along_z in ((layer.any(axis=0), layer.any(axis=1)) for layer in body):
        if along_x.any():
            widths.add(tuple(int(np.ptp(np.flatnonzero(used))) + 1 for used in (along_x, along_z)))
    # A flagpole is no tier.
    tiers = sorted(widths - {(1, 1)}, reverse=True)
    if len(tiers) < MIN_TIERS:
        found = f" ({' and '.join(f'{width} x {depth}' for width, depth in tiers)})" if tiers else ""
        yield Fault(
            code="tiers",
            message=f"The outline has {counted(len(tiers), 'tier')}{found}, and a tower or a landmark needs "
            f"{MIN_TIERS} or more of differing width. Give it a wider base, a narrower shaft, and a crown or a spire.",
        )
