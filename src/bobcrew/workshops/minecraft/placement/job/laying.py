"""Sends a round of fills in batches, with a checkpoint after each, and stops when too many blocks have failed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bobcrew.workshops.minecraft import commands
from bobcrew.workshops.minecraft.placement import likeness
from bobcrew.workshops.minecraft.placement.changes import Change
from bobcrew.workshops.minecraft.placement.job.pace import Pace
from bobcrew.workshops.minecraft.placement.job.shift import Shift
from bobcrew.workshops.minecraft.placement.job.standing import Checkpoint, Stop
from bobcrew.workshops.minecraft.placement.mason import Mason
from bobcrew.workshops.minecraft.placement.steps import Station
from bobcrew.workshops.minecraft.placement.world import Forbidden, Mask, World

BATCH = 25
"""Fills between checkpoints, and so the most that are sent again after a kill."""
MAX_FAILED = 0.25
SAMPLE = 32
"""Cells looked at after each quarter of the blocks, for a server that does not say when a fill fails."""
PLACED, MENDED = 0.85, 0.97
"""The fractions of the job that are done after each round."""
READ = 0.93


def too_many(failed: float, total: int) -> bool:
    return failed > MAX_FAILED * total


@dataclass(frozen=True, eq=False)
class Round:
    change: Change
    stations: Sequence[Station]
    counted: Mask
    """The blocks to set, and the cells to clear."""

    @cached_property
    def size(self) -> int:
        return sum(len(station.fills) for station in self.stations)

    @cached_property
    def finishers(self) -> NDArray[np.unsignedinteger]:
        """For each counted cell the number of the last fill that covers it. For the others, `size`."""
        numbers = np.full(self.counted.shape, self.size, np.min_scalar_type(self.size))
        rows = (row for station in self.stations for row in station.fills.boxes.tolist())
        for number, (_, x, y, z, far_x, far_y, far_z) in enumerate(rows):
            numbers[y : far_y + 1, z : far_z + 1, x : far_x + 1] = number
        numbers[~self.counted] = self.size
        return numbers

    @cached_property
    def weights(self) -> NDArray[np.int64]:
        """How many blocks each fill finishes. One that a later fill covers is not its loss."""
        return np.bincount(self.finishers[self.counted], minlength=self.size + 1)

    def batches(self, done: int) -> Iterator[tuple[Station, Sequence[commands.Fill]]]:
        for station in self.stations:
            for start in range(done, len(station.fills), BATCH):
                yield station, station.fills[start : start + BATCH]
            done = max(done - len(station.fills), 0)


def lay(shift: Shift, world: World, dimension: str, work: Round) -> None:
    """Go on with the checkpoint's last round until it is sent, or the checkpoint has a `stop`."""
    point, settings = shift.checkpoint, shift.rules
    if point.stop or point.done >= work.size:
        return
    mending, weights = len(point.rounds) > 1, shift.watching(lambda: work.weights)
    mason = Mason(
        world,
        dimension=dimension,
        level=shift.saved.level,
        worldedit=settings.worldedit,
        fallback=settings.fallback,
        check=shift.check,
    )
    start, end = (READ, MENDED) if mending else (0, PLACED)
    pace = Pace(shift.context.progress, start, end, work.size)
    first, done, failed, unsampled = point.done, point.done, point.failed, 0

    def reached() -> Checkpoint:
        notes = tuple(dict.fromkeys((*point.notes, *mason.notes)))
        return point.but(done=done, failed=failed, commands=point.commands + mason.commands, notes=notes)

    try:
        for station, fills in work.batches(first):
            shift.context.check()
            shift.refresh_health(world)
            pace.at(done, "Mending" if mending else station.phase.capitalize())
            if too_many(unsampled, point.total) and work.size - done > SAMPLE and not mending:
                # What an earlier connection sent is left out: a crash may have rolled it back, and that is mended.
                failed, unsampled = max(failed, point.failed + _lost(world, work, range(first, done), point)), 0
            world.visit(station.box)
            mason.require_allowed(station.box)
            for fill in fills:
                if too_many(failed, point.total):
                    break
                failed += 0 if mason.place(fill, work.change.corner) else int(weights[done])
                done, unsampled = done + 1, unsampled + int(weights[done])
            if too_many(failed, point.total):
                point = point.but(stop=Stop.ABORTED)
                break
            shift.save(reached())
    except Forbidden as refusal:
        point = point.but(stop=Stop.FORBIDDEN, reason=str(refusal))
    finally:
        shift.save(reached())


def _lost(world: World, work: Round, fills: range, point: Checkpoint) -> int:
    """How many of the blocks that these fills finished are not there. Counted only if a sample says too many."""
    finished = (work.finishers >= fills.start) & (work.finishers < fills.stop)
    places, sample = np.flatnonzero(finished), np.zeros(finished.shape, bool)
    sample.flat[np.random.default_rng(0).choice(places, min(SAMPLE, len(places)), replace=False)] = True
    box, wanted = work.change.box, likeness.lasting(work.change.grid)
    share = world.differing(box, wanted, sample).sum() / sample.sum()
    if not too_many(point.failed + share * len(places), point.total):
        return 0
    return int(world.differing(box, wanted, finished).sum())
