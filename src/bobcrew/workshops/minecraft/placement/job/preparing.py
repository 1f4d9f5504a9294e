"""All that comes before the first block: the site, the survey, the permission, and saving what was there."""

import hashlib
from dataclasses import replace
from functools import partial

from bobcrew.workshops.minecraft import swaps, turning
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement import concerns, siting, surveying, terrain
from bobcrew.workshops.minecraft.placement.changes import Change, Survey
from bobcrew.workshops.minecraft.placement.history import Placement
from bobcrew.workshops.minecraft.placement.job import keeping, locating, rebuilding, reverting
from bobcrew.workshops.minecraft.placement.job.layers import Layers
from bobcrew.workshops.minecraft.placement.job.reverting import Prepared
from bobcrew.workshops.minecraft.placement.job.shift import Shift
from bobcrew.workshops.minecraft.placement.job.standing import CHECKPOINT, QUESTION, SITE, Checkpoint, Question, Site
from bobcrew.workshops.minecraft.placement.world import World


class NeedsPermission(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


def prepare(shift: Shift, world: World) -> None:
    """It starts afresh whenever it is called, since the world may have changed while a question waited."""
    context, order = shift.context, shift.order
    context.progress("Looking at the site.", 0)
    site = context.once(SITE, Site, lambda: locating.site(shift, world))
    heights = world.enter(site.world)
    if order.undoes:
        ready = reverting.undo_of(shift, world, order.undoes)
    else:
        ready = _terrain(shift, world, site, heights) if order.terrain else _build(shift, world, site, heights)
    placement = Placement(
        job=context.job.id,
        server=order.server.key,
        kind=shift.kind,
        title=context.job.title,
        requester=order.requester,
        world=site.world,
        corners=[int(number) for corner in ready.change.box for number in corner],
        change=keeping.keep_change(shift.store, ready.change),
        survey=keeping.keep_survey(shift.store, ready.survey),
        undoes=order.undoes,
    )
    with context.write() as session:
        session.add(placement)
        context.note(session, CHECKPOINT, Checkpoint(notes=tuple(ready.notes), facts=ready.facts))


def key_of(question: Question) -> str:
    """A yes to a loss covers only the loss that was named. A yes to what can be undone covers any of it."""
    named = f" {hashlib.sha256(question.text.encode()).hexdigest()[:12]}" * (question.needs == "force")
    return f"{QUESTION}{question.needs}{named}"


def _build(shift: Shift, world: World, site: Site, heights: range) -> Prepared:
    assert site.at
    build = shift.build
    release = locating.release(build.version, world.about.versions, shift.saved.version)
    grid, notes = shift.watching(lambda: swaps.fitted(turning.turned(build.grid, site.quarters), release))
    shift.require_inside(Box.sized(site.at, grid.size), heights)
    change = siting.change_for(world, grid, site.at, founded=site.founded, heights=heights)
    shift.require_inside(change.box, heights)
    change = replace(change, grid=replace(change.grid, data_version=release.data_version))
    if grid.entities:
        notes.append(f"Paintings, item frames and other entities are not placed: {len(grid.entities):,} left out.")
    facts = {"game_version": release.name, "size": grid.size, "blocks": grid.blocks, "materials": grid.materials}
    new = [note for note in notes if note not in build.notes]
    if (earlier := shift.order.replaces) and rebuilding.is_standing(shift, earlier):
        change, survey, found = rebuilding.over(shift, world, site, change, earlier)
        require_permission(shift, found)
        return Prepared(change, survey, new, facts)
    return Prepared(change, _permitted_survey(shift, world, site, change), new, facts)


def _terrain(shift: Shift, world: World, site: Site, heights: range) -> Prepared:
    work = shift.order.terrain
    assert work
    shift.require_inside(Box.between(work.start, work.end), heights)
    change = terrain.change_for(world, work, heights)
    shift.require_inside(change.box, heights)
    return Prepared(change, _permitted_survey(shift, world, site, change))


def _permitted_survey(shift: Shift, world: World, site: Site, change: Change) -> Survey:
    layers = Layers(shift.store, shift.order.server.key, site.world)
    survey = surveying.survey(world, change, partial(layers.recognised, world, change.box))
    require_permission(shift, concerns.of(change, survey, layers.built(change.box, survey.before)))
    return survey


def require_permission(shift: Shift, found: concerns.Concerns) -> None:
    if found.needs is None or shift.order.force or (found.needs == "overwrite" and shift.order.overwrite):
        return
    question = Question(needs=found.needs, text=found.text)
    # A job gets this far only if every question that it has asked was answered with a yes.
    granted = shift.context.recall_all(QUESTION, Question)
    if not (granted if found.needs == "overwrite" else key_of(question) in granted):
        raise NeedsPermission(question)
