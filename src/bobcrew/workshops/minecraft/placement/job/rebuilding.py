"""A build that takes the place of an earlier one. One change removes the old and sets the new, so one undo does too."""

from dataclasses import replace

from bobcrew.runtime.jobs.notebook import notes
from bobcrew.workshops.minecraft.blocks import STEP, turned
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement import concerns, likeness, surveying
from bobcrew.workshops.minecraft.placement.changes import Change, Survey
from bobcrew.workshops.minecraft.placement.concerns import Concerns
from bobcrew.workshops.minecraft.placement.history import Placement
from bobcrew.workshops.minecraft.placement.job import reverting
from bobcrew.workshops.minecraft.placement.job.layers import Layers, framed, pasted
from bobcrew.workshops.minecraft.placement.job.shift import Shift
from bobcrew.workshops.minecraft.placement.job.standing import CHECKPOINT, SITE, Checkpoint, Site
from bobcrew.workshops.minecraft.placement.world import Mask, World
from bobcrew.workshops.minecraft.voxels import Grid


def site(shift: Shift, job: str) -> Site:
    """Where the earlier one stands, facing the same way. The front stays put, so it grows away from the player."""
    with shift.store.read() as session:
        old = notes(session, job, SITE, Site)[SITE]
        old_width, _, old_length = notes(session, job, CHECKPOINT, Checkpoint)[CHECKPOINT].facts["size"]
    assert old.at
    width, _, length = shift.build.grid.size[:: -1 if old.quarters % 2 else 1]
    (x, y, z), (east, south) = old.at, STEP[turned("south", old.quarters)]
    at = x + (old_width - width) * (east + 1) // 2, y, z + (old_length - length) * (south + 1) // 2
    return old.model_copy(update={"at": at})


def is_standing(shift: Shift, job: str) -> bool:
    with shift.store.read() as session:
        return session.get_one(Placement, job).undone is None


def over(shift: Shift, world: World, site: Site, new: Change, job: str) -> tuple[Change, Survey, Concerns]:
    """What Bob placed and nobody has changed is no concern."""
    assert site.at
    undo = reverting.undo_of(shift, world, job)
    lows, highs = zip(new.box, undo.change.box, strict=True)
    box = Box.between(Box.between(*lows).low, Box.between(*highs).high)
    fresh, back = framed(box, new), framed(box, undo.change)
    found = framed(box, Change(undo.change.corner, undo.survey.before, undo.survey.unread))
    removed = likeness.differing(found.grid, back.grid, back.cells) | (back.cells & found.cells)
    # The old foundation was taken for the ground under the new bottom layer.
    bottom = site.at[1] - box.low[1]
    removed[:bottom] &= ~fresh.cells[bottom]
    grid = replace(pasted(back.grid, fresh.grid, fresh.cells), data_version=fresh.grid.data_version)
    change = Change(box.low, grid, fresh.cells | removed)

    layers, own = Layers(shift.store, shift.order.server.key, site.world), back.cells & ~found.cells

    def recognise(before: Grid, unread: Mask) -> tuple[Grid, Mask]:
        return layers.recognised(world, box, pasted(before, found.grid, own & unread), unread & ~own)

    survey = surveying.survey(world, change, recognise)
    others = replace(change, cells=change.cells & ~back.cells)
    return change, survey, concerns.of(others, survey, layers.built(box, survey.before))
