"""Makes a change that is asked for in words, in the way that suits where the build came from."""

import re
from dataclasses import replace

from bobcrew.workshops.minecraft import asides, designing, routing
from bobcrew.workshops.minecraft.building import Build
from bobcrew.workshops.minecraft.design import feasibility, kinds, reading
from bobcrew.workshops.minecraft.design.model import resizing
from bobcrew.workshops.minecraft.design.model.analysis import is_aloft
from bobcrew.workshops.minecraft.design.wishes import Wish
from bobcrew.workshops.minecraft.designing import Terms
from bobcrew.workshops.minecraft.preview import summary
from bobcrew.workshops.protocol import Declined

_BY_SWAP = 'In a file I can swap materials, as in "in spruce" or "replace red with blue".'
_NEEDS_A_MODEL = " Any other change to a blueprint needs the model designer."
_NEXT = re.compile(
    r"\b(?:now|next)\b.{0,20}\b(?:want|like|need|build|make me|do) (?:an?|some|the|\d+)\b", re.IGNORECASE
)


def revised(build: Build, change: str, terms: Terms) -> Build:
    said = asides.of(change)
    if said.again:
        build = _another(build, terms)
    if designing.unread(said.rest) or said == asides.of(said.rest):
        seed = build.design.blueprint.seed if build.design.blueprint else terms.seed
        build = _changed(build, said.rest, replace(terms, seed=seed))
    return build.heeding(said)


def starts_over(build: Build, change: str) -> bool:
    """Whether the message asks for the next build, as "now I want a pirate ship" does, and not for a change."""
    kind, wish = reading.read(change).kind, build.design.wish or reading.read(build.design.prompt)
    return bool(kind and kind != wish.kind and _NEXT.search(change))


def _another(build: Build, terms: Terms) -> Build:
    design = build.design
    if design.path or not design.blueprint:
        raise Declined("That build comes from a file, so there is no other design of it.")
    terms = replace(terms, seed=design.blueprint.seed + 1)
    return _finished_as(
        designing.by_wish(design.wish, terms) if design.wish else designing.by_model(design.prompt, terms), build
    )


def _finished_as(new: Build, old: Build) -> Build:
    return new.having(swapped=old.design.swapped, mirror=old.design.mirror, quarters=old.design.quarters)


def _changed(build: Build, change: str, terms: Terms) -> Build:
    if build.design.wish:
        return _by_wish(build, build.design.wish, change, terms)
    designer = terms.designer or routing.chosen_designer(terms.home)
    if build.design.blueprint and "model" in (build.design.source, designer):
        return _by_model(build, change, terms)
    return _by_swaps(build, change, designing.unread(change), _BY_SWAP + _NEEDS_A_MODEL * bool(build.design.blueprint))


def _by_wish(build: Build, before: Wish, change: str, terms: Terms) -> Build:
    after = reading.read(change, before.model_copy(update={"ignored": ()}))
    still = before.ignored if after.kind == before.kind else ()
    wish = after.model_copy(update={"ignored": tuple(dict.fromkeys(still + after.ignored))})
    again = designing.by_wish(wish, terms)
    if (
        again.design.blueprint == build.design.blueprint
        or after.model_copy(update={"ignored": before.ignored}) == before
    ):
        kind = kinds.every()[str(before.kind)]
        able = ", ".join(["size", *(f"{field} colour" if field == "flag" else field for field in sorted(kind.takes))])
        return _by_swaps(
            build, change, after.ignored, f'Of a {kind.name} I can change: {able}. Say "taller", for example.'
        )
    return _finished_as(again, build)


def _by_model(build: Build, change: str, terms: Terms) -> Build:
    design = build.design
    assert design.blueprint
    size = resizing.after(change, feasibility.possible_size(change, terms.max_blocks), design.expected.size)
    expected = replace(design.expected, size=size, airborne=design.expected.airborne or is_aloft(change))
    growths = resizing.growths(designing.unread(change), build.drawn.size)
    designer = terms.model()
    drawn, grid = designer.change(design.prompt, design.blueprint, change, expected, growths)
    if grid.size == build.drawn.size and grid.holds_the_same_as(build.drawn):
        designer.discard()
        raise Declined(" ".join(["The model's edit changed no block.", *drawn.notes]))
    return Build(design, grid).having(
        source="model",
        goal=f"{design.goal}; changed: {' '.join(change.split())[:100]}",
        blueprint=drawn.blueprint,
        expected=expected,
        notes=(*drawn.notes, f"Before the change it was {summary.extent(build.drawn)}."),
    )


def _by_swaps(build: Build, change: str, unknown: tuple[str, ...], advice: str) -> Build:
    asked, rest = designing.swaps_in(change)
    ignored = tuple(dict.fromkeys(build.design.ignored + rest))
    after = build.having(swapped=(*build.design.swapped, asked), ignored=ignored)
    if asked and not after.grid.holds_the_same_as(build.grid):
        return after
    listed = ", ".join(f'"{phrase}"' for phrase in unknown)
    reason = f"I do not know how to do {listed}." if listed and not asked else "That would change nothing."
    raise Declined(f"{reason} {advice}")
