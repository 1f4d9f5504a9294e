"""What the user must allow before a change is made, and why."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.boxes import spelled
from bobcrew.workshops.minecraft.placement import belongings, likeness, trunks
from bobcrew.workshops.minecraft.placement.changes import Change, Survey
from bobcrew.workshops.minecraft.placement.world import Mask
from bobcrew.workshops.minecraft.voxels import Tags, tally

LISTED = 3
"""Kinds of block, or places, that are named before the rest are only counted."""


@dataclass(frozen=True)
class Concerns:
    needs: Literal["overwrite", "force"] | None
    text: str
    """Empty if it needs nothing."""


def of(change: Change, survey: Survey, known: Mask | None = None) -> Concerns:
    """The cells that are `known` to be built count as that, whatever they are made of."""
    replaced = likeness.differing(survey.before, likeness.lasting(change.grid), change.cells) & ~survey.unread
    for (x, y, z), tags in survey.before.block_entities.items():
        replaced[y, z, x] |= change.cells[y, z, x] and _differ(tags, change.grid.block_entities.get((x, y, z), {}))
    made = trunks.built(survey.before)
    built, unread = replaced & (made if known is None else made | known), survey.unread & change.cells
    lines = [
        *([_overwritten(change, survey, built)] if built.any() else []),
        *([_unsaved(change, survey)] if survey.unsaved else []),
        *([_unread(change, unread)] if unread.any() else []),
    ]
    needs: Literal["overwrite", "force"] = "force" if survey.unsaved or unread.any() else "overwrite"
    return Concerns(needs if lines else None, "\n".join(lines))


def _differ(held: Tags, wanted: Tags) -> bool:
    return held is not wanted and not belongings.alike(held, wanted)


def _overwritten(change: Change, survey: Survey, cells: Mask) -> str:
    before, kinds = survey.before, Counter[str]()
    for block, count in zip(before.palette, tally(before.cells[cells], len(before.palette)).tolist(), strict=True):
        kinds[_name(block)] += count
    named = [f"{count:,} {name}" for name, count in (+kinds).most_common(LISTED)]
    total, others = kinds.total(), kinds.total() - sum(count for _, count in kinds.most_common(LISTED))
    one = total == 1
    return (
        f"It would replace {total:,} {'block that is' if one else 'blocks that are'} not natural terrain, "
        f"{_where(change, cells)}: {', '.join(named)}{f' and {others:,} more' * bool(others)}. "
        f"Undo brings {'it' if one else 'them'} back"
        f"{', with the contents' * bool(before.block_entities and not survey.unsaved)}."
    )


def _unsaved(change: Change, survey: Survey) -> str:
    before, others = survey.before, len(survey.unsaved) - LISTED
    named = (
        f"the {_name(before.palette[before.cells[y, z, x]])} at {spelled(change.in_world((x, y, z)))}"
        for x, y, z in survey.unsaved[:LISTED]
    )
    return (
        f"Bob cannot save the contents of {'; '.join(named)}{f'; and {others:,} more' * (others > 0)}. "
        "They would be lost: undo brings such a block back empty."
    )


def _unread(change: Change, cells: Mask) -> str:
    count = int(cells.sum())
    return (
        f"It would replace {counted(count, 'block')} that Bob cannot read over RCON, "
        f"{_where(change, cells)}. That may be terrain, or somebody's build or chest. "
        "Undo cannot bring back what Bob cannot read; the player connection can save it."
    )


def _where(change: Change, cells: Mask) -> str:
    box = change.box.around(cells)
    assert box
    return f"at {spelled(box.low)}" if box.volume == 1 else f"from {box}"


def _name(block: Block) -> str:
    return block.name.replace("_", " ")
