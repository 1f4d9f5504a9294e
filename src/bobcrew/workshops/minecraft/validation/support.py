"""Nothing floats, whatever needs a neighbour has it, and nothing that has two halves lacks one."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.game import registry, traits, versions
from bobcrew.workshops.minecraft.game.needs import Grip, Need
from bobcrew.workshops.minecraft.game.shapes import OPPOSITE, Face
from bobcrew.workshops.minecraft.game.traits import Traits
from bobcrew.workshops.minecraft.validation.faults import Fault
from bobcrew.workshops.minecraft.validation.site import Mask, Site, Spots
from bobcrew.workshops.minecraft.validation.wording import EXAMPLES, listed

JOINED = ndimage.generate_binary_structure(3, 2)
"""Blocks that share a face or an edge, as the stairs of a roof do."""

_WANTED: dict[Grip, str] = {
    "sturdy": "a full face of a firm block",
    "centre": "a block with a firm middle (a full block, a fence or a chain, but not leaves)",
    "rim": "a full face of a firm block",
    "covered": "a full block",
    "solid": "a solid block",
    "footing": "a block to keep it from falling",
    "any": "a block",
}


def floating(site: Site) -> Iterator[Fault]:
    filled = site.filled
    if not (filled[1:] > filled[:-1]).any():
        return
    labels, count = ndimage.label(filled, JOINED)
    loose = np.ones(count + 1, bool)
    loose[0] = loose[labels[: len(site.grounded)][site.grounded]] = False
    if not loose.any():
        return
    spots = np.concatenate([np.flatnonzero(loose[layer]) + y * layer.size for y, layer in enumerate(labels)])
    owners = labels.ravel()[spots]
    # A torch in mid-air is one fault, and `unsupported` says better what it lacks.
    free_standing = site.table(lambda _, does: not does.needs)[site.cells.ravel()[spots]]
    sizes = np.bincount(owners) * (np.bincount(owners[free_standing], minlength=owners.max() + 1) > 0)
    if not sizes.any():
        return
    largest = [label for label in np.argsort(-sizes, kind="stable")[:EXAMPLES] if sizes[label]]
    lowest = [int(spots[np.argmax(owners == label)]) for label in largest]
    examples = [
        f"{counted(sizes[label], 'block')} starting with {site.block(spot).name} at {site.at(spot)}"
        for label, spot in zip(largest, lowest, strict=True)
    ]
    total = int(np.count_nonzero(sizes))
    yield Fault(
        code="floating",
        message=f"Nothing holds up {counted(total, 'floating piece')}: {listed(examples, total, '; ')}. "
        "Join each to the build by a face or an edge of a block, carry it down to the ground, or remove it.",
    )


def unsupported(site: Site) -> Iterator[Fault]:
    lacking: dict[tuple[str, str, str], list[Spots]] = defaultdict(list)
    for index, spots in _by_block(site, site.spots(lambda block, does: does.needs and block.get("half") != "upper")):
        block, does = site.palette[index], site.traits[index]
        for need in does.needs:
            spots = spots[~_held(site, spots, need)]
        if len(spots):
            lacking["falling" if does.falls else "unsupported", block.name, _advice(block, does)].append(spots)
    for (code, name, advice), found in lacking.items():
        spots = np.concatenate(found)
        yield Fault(code=code, message=f"{name} has no support in {_where(site, spots)}. {advice}")


def halved(site: Site) -> Iterator[Fault]:
    lone: dict[str, list[Spots]] = defaultdict(list)
    for index, spots in _by_block(site, site.spots(lambda block, does: does.known and _other_half(block))):
        other = _other_half(site.palette[index])
        assert other is not None
        side, wanted = other
        beside = site.beside(spots, side)
        matching = [n for n in np.unique(beside) if _whole(site.palette[n]) == wanted]
        if len(spots := spots[~np.isin(beside, matching)]):
            lone[wanted.name].append(spots)
    for name, found in lone.items():
        advice = (
            "Place it with the bed operation, with two free cells"
            if name.endswith("_bed")
            else "Place it with the door operation"
            if name.endswith("_door")
            else "Set half=lower, and half=upper above it"
        )
        yield Fault(
            code="half_missing",
            message=f"{name} lacks its matching other half in {_where(site, np.concatenate(found))}. {advice}, and "
            "let no later step overwrite either half.",
        )


def _by_block(site: Site, spots: Spots) -> Iterator[tuple[int, Spots]]:
    held = site.cells.ravel()[spots]
    order = np.argsort(held, kind="stable")
    indices, starts = np.unique(held[order], return_index=True)
    return zip(indices.tolist(), np.split(spots[order], starts[1:]), strict=False)


def _held(site: Site, spots: Spots, need: Need) -> Mask:
    beside = site.beside(spots, need.side)
    serves = np.zeros(len(site.palette), bool)
    for index in np.flatnonzero(np.bincount(beside)):
        serves[index] = traits.holds(site.palette[index], need)
    return serves[beside] | site.on_ground(spots) if need.side == "down" else serves[beside]


def _advice(block: Block, does: Traits) -> str:
    need = does.needs[0]
    if need.grip == "named" and not need.names:
        return f"Say which side it clings to, as in {block.name}[north=true], and put a full block on that side."
    wanted = _WANTED.get(need.grip) or " or ".join(need.names[:2])
    if need.side in ("down", "up"):
        return f"It needs {wanted} {'under' if need.side == 'down' else 'above'} it. Put one there, or move it."
    if block.get("facing", "north") == OPPOSITE[need.side] and need.grip in ("sturdy", "solid"):
        return f"It needs {wanted} behind it, and `facing` points away from that block. Turn it, or move it to a wall."
    return f"It needs {wanted} to its {need.side}. Put one there, or turn it."


def _where(site: Site, spots: Spots) -> str:
    return f"{counted(len(spots), 'place')}: {site.places(spots)}"


def _whole(block: Block) -> Block:
    """The block with the properties by which two halves must agree, and no others."""
    state = {**registry.defaults(block.name, versions.every()[-1]), **dict(block.properties)}
    return Block(block.name).having(**{key: state[key] for key in ("half", "part", "facing", "hinge") if key in state})


def _other_half(block: Block) -> tuple[Face, Block] | None:
    whole = _whole(block)
    if whole.get("part") == "foot":
        return whole.facing, whole.having(part="head")
    if whole.get("part") == "head":
        return OPPOSITE[whole.facing], whole.having(part="foot")
    if whole.get("half") == "upper":
        return "down", whole.having(half="lower")
    # A young pitcher crop is one block high.
    return ("up", whole.having(half="upper")) if whole.get("half") == "lower" and block.name != "pitcher_crop" else None
