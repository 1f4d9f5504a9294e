"""A tree is more than a straight pole with one ball on it."""

import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from scipy import ndimage

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.validation.faults import Fault
from bobcrew.workshops.minecraft.validation.site import Mask, Site

MIN_SEGMENTS = 3
MIN_UNEVEN = 3
"""Cells of cleft or of bulge that tell clusters from one lump. Fewer are a ball with a leaf or two missing."""
MAX_SIDE = 64
"""A larger canopy is looked at in every second cell, or every third."""

_WOOD = ("_log", "_wood", "_stem", "_hyphae", "_fence", "mangrove_roots", "bamboo", "bamboo_block")
_FOLIAGE = ("_leaves", "_wart_block", "_mushroom_block", "shroomlight")


def faults(site: Site) -> Iterator[Fault]:
    trunk, canopy = _parts(site)
    if (segments := _segments(trunk) + _whorls(canopy)) < MIN_SEGMENTS:
        yield Fault(
            code="trunk",
            message=f"The trunk has {counted(segments, 'segment')}, and a tree needs {MIN_SEGMENTS} or more. A new "
            "one begins wherever the trunk bends, forks or changes its thickness, and at each tier of foliage. Add "
            "roots, a bend or branches of logs.",
        )
    if not _is_clustered(canopy, trunk):
        yield Fault(
            code="canopy",
            message=f"The canopy is {'one smooth lump' if canopy.any() else 'missing'}, and a tree needs 2 or more "
            "clusters of leaves. Put one on each branch, or build tiers or fronds. They may overlap, if each stands "
            "out from the rest.",
        )


def _parts(site: Site) -> tuple[Mask, Mask]:
    """The trunk and the canopy. A tree may be of ice or of wool, and then its trunk is what its waist is made of."""
    trunk = site.mask(lambda block, _: block.name.endswith(_WOOD))
    canopy = site.mask(lambda block, _: block.name.endswith(_FOLIAGE))
    if not trunk.any():
        bare = (site.filled > canopy)[: len(canopy) // 2 + 1]
        if (areas := bare.sum(axis=(1, 2))).any():
            waist = int(np.argmin(np.where(areas > 0, areas, bare.size + 1)))
            names = {site.palette[index].name for index in np.unique(site.cells[waist][bare[waist]])}
            trunk = site.mask(lambda block, _: block.name in names)
    if not canopy.any():
        canopy = site.filled > trunk
        canopy[: len(canopy) // 3] = False
    return trunk, canopy


def _segments(trunk: Mask) -> int:
    """How many cross-sections of wood are not just the one below them, carried on."""
    count, below = 0, np.zeros(trunk.shape[1:], bool)
    for layer in trunk:
        if (changed := layer ^ below).any():
            sections, _ = ndimage.label(layer)
            count += len(np.unique(sections[layer & ndimage.binary_dilation(changed)]))
        if count >= MIN_SEGMENTS:
            break
        below = layer
    return count


def _whorls(canopy: Mask) -> int:
    """How often the foliage swells and narrows again on the way up."""
    areas = [0, *(area for area, _ in groupby(canopy.sum(axis=(1, 2)).tolist())), 0]
    return sum(below < area > above for below, area, above in zip(areas, areas[1:], areas[2:], strict=False))


def _is_clustered(canopy: Mask, trunk: Mask) -> bool:
    """One ball, cone or box is its own mirror image and has no cleft. Clusters, even overlapping, lack one of these."""
    if not canopy.any():
        return False
    box = ndimage.find_objects(canopy.view(np.uint8))[0]
    leaves, (air, _) = canopy[box], ndimage.label(~np.pad(canopy[box] | trunk[box], 1))
    open_air = (air == air[0, 0, 0])[1:-1, 1:-1, 1:-1]
    bulge = max(np.count_nonzero(leaves & np.flip(open_air, axis)) for axis in (1, 2))
    return bool(bulge >= MIN_UNEVEN or _cleft(leaves, open_air) >= MIN_UNEVEN)


def _cleft(leaves: Mask, open_air: Mask) -> int:
    """How many cells of open air lie halfway between two leaves."""
    sample = tuple(slice(None, None, math.ceil(side / MAX_SIDE)) for side in leaves.shape)
    doubled, axes = [2 * side for side in leaves[sample].shape], (0, 1, 2)
    # The leaves convolved with themselves count, at twice each cell's index, the pairs that it lies halfway between.
    pairs = np.fft.irfftn(np.fft.rfftn(leaves[sample], doubled, axes) ** 2, doubled, axes)[::2, ::2, ::2]
    return int(np.count_nonzero(open_air[sample] & (pairs > 0.5)))
