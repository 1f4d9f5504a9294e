"""The change that takes a placement back, and what it has to leave."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.notebook import notes
from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.boxes import spelled
from bobcrew.workshops.minecraft.placement import history, likeness, undoing
from bobcrew.workshops.minecraft.placement.changes import Change, Survey
from bobcrew.workshops.minecraft.placement.history import Placement
from bobcrew.workshops.minecraft.placement.job import keeping, strays
from bobcrew.workshops.minecraft.placement.job.layers import Layers
from bobcrew.workshops.minecraft.placement.job.shift import Shift
from bobcrew.workshops.minecraft.placement.job.standing import CHECKPOINT, Checkpoint
from bobcrew.workshops.minecraft.placement.sight import Sight
from bobcrew.workshops.minecraft.placement.world import Mask, World
from bobcrew.workshops.minecraft.voxels import Position

EXAMPLES = 3


@dataclass(frozen=True)
class Prepared:
    change: Change
    survey: Survey
    notes: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)


def undo_of(shift: Shift, world: World, job: str) -> Prepared:
    with shift.store.read() as session:
        target = session.get_one(Placement, job)
    if target.undone:
        raise BadInput(f"Build {job} ({target.title}) is already undone.")
    layers = Layers(shift.store, target.server, target.world)
    change, survey = keeping.change(shift.store, target.change), layers.beneath(target)
    standing, shared = undoing.standing(world, change, survey), layers.shared(target, change)
    before = likeness.lasting(survey.before)
    altered = likeness.differing(change.grid, before, change.cells) | survey.unread
    sight = Sight(world, change.box)
    others = sight.differing(before, change.cells & ~standing.still)
    stray = strays.among(shift, sight, change, others, _unverified(shift, target))
    still, left = (standing.still | stray) & ~shared, others & ~stray & altered | (shared & altered)
    lost = still & survey.unread
    emptied = [change.in_world((x, y, z)) for x, y, z in survey.unsaved if still[y, z, x]]
    blind = standing.unchecked
    told = {
        "Left standing (changed since, part of a later build, or holding something up)": _cells(change, left),
        "Of those, left since their contents have changed": (len(standing.kept), standing.kept),
        "Of those, left since the server would not tell what they hold": (len(standing.untold), standing.untold),
        "Containers and signs removed unopened, as this server cannot show their contents": (len(blind), blind),
        "Now air, since Bob could not read what was there": _cells(change, lost),
        "Put back empty, since Bob could not save their contents": (len(emptied), emptied),
    }
    lines = [f"{what}: {_listed(count, places)}." for what, (count, places) in told.items() if count]
    facts = {"undoes": job, "left": int(left.sum()), "lost": int(lost.sum())}
    return Prepared(undoing.reverse(change, survey, still), Survey(before=standing.found, unread=stray), lines, facts)


def _unverified(shift: Shift, target: Placement) -> list[Checkpoint]:
    """Of a placement, and of the tries at undoing it, those that did not get to their end."""
    with shift.store.read() as session:
        jobs = [records.find(session, row.job) for row in (target, *history.undos(session, target.job))]
        unclean = [job.id for job in jobs if not (job.result and job.result.ok)]
        return [notes(session, job, CHECKPOINT, Checkpoint)[CHECKPOINT] for job in unclean]


def _cells(change: Change, cells: Mask) -> tuple[int, list[Position]]:
    return int(cells.sum()), [change.in_world((x, y, z)) for y, z, x in np.argwhere(cells)[:EXAMPLES].tolist()]


def _listed(count: int, places: Sequence[Position]) -> str:
    shown = "; ".join(map(spelled, places[:EXAMPLES]))
    return f"{counted(count, 'block')}, {'as ' * (count > EXAMPLES)}at {shown}"
