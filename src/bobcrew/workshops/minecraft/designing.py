"""From a prompt to a build, by the one source that routing picks. A failure never falls through to another."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bobcrew.runtime import artifacts
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.minecraft_settings import Designer
from bobcrew.workshops.minecraft import loading, routing, swaps
from bobcrew.workshops.minecraft.blueprint.limits import MAX_BLOCKS
from bobcrew.workshops.minecraft.building import Build, Design
from bobcrew.workshops.minecraft.design import feasibility, parametric, reading, words
from bobcrew.workshops.minecraft.design.describing import describe
from bobcrew.workshops.minecraft.design.prose import phrases
from bobcrew.workshops.minecraft.design.wishes import Wish
from bobcrew.workshops.minecraft.game import versions
from bobcrew.workshops.minecraft.game.versions import Version
from bobcrew.workshops.minecraft.validation import quality
from bobcrew.workshops.minecraft.validation.verdict import validate
from bobcrew.workshops.protocol import Declined

if TYPE_CHECKING:
    from bobcrew.workshops.minecraft.design.model import designer as model

MAX_NAME = 60


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The settings, with a command's flags on top."""

    home: Home
    here: Path | None = None
    designer: Designer | None = None
    browse: bool = True
    """Whether the gallery is searched."""
    seed: int = 0
    game: str | None = None
    most_blocks: int | None = None
    check: Callable[[], None] = lambda: None
    """Raises when a model's design is no longer wanted."""

    @property
    def chosen_version(self) -> Version | None:
        name = self.game or self.home.settings.minecraft.version
        return versions.named(name) if name else None

    @property
    def version(self) -> Version:
        return self.chosen_version or versions.DEFAULT

    @property
    def max_blocks(self) -> int:
        return self.most_blocks or self.home.settings.minecraft.max_blocks or MAX_BLOCKS

    def model(self) -> "model.Designer":
        from bobcrew.workshops.minecraft.design.model import designer as model

        return model.Designer(
            home=self.home, version=self.version, max_blocks=self.max_blocks, seed=self.seed, check=self.check
        )


def design(prompt: str, terms: Terms) -> Build:
    source = routing.route(terms.home, prompt, terms.here, designer=terms.designer, browse=terms.browse)
    if isinstance(source, routing.Found):
        return from_file(source, terms)
    return by_model(prompt, terms) if source == "model" else by_wish(reading.read(prompt), terms)


def from_file(found: routing.Found, terms: Terms) -> Build:
    if found.sent:
        data = artifacts.read(terms.home.store, found.sent)
        opened = loading.open_sent(found.sent.name, data, terms.version, terms.max_blocks)
    else:
        opened = loading.open_file(found.path, terms.version, terms.max_blocks)
    asked, ignored = swaps_in(found.rest)
    version = terms.version if opened.blueprint else terms.chosen_version
    match = f"From the gallery: {found.path}, which matches {found.score or 0:.0%}"
    made = Design(
        source="file" if found.score is None else "gallery",
        name=file_name(found.path.stem),
        goal=f"The build in {found.path.name}" if found.score is None else match,
        prompt=opened.blueprint.name if opened.blueprint else "",
        path=str(found.path),
        blueprint=opened.blueprint,
        version=version.name if version else None,
        swapped=(asked,) if asked else (),
        ignored=ignored,
        notes=opened.notes,
        dropped=opened.dropped,
    )
    return Build(made, opened.grid)


def by_model(prompt: str, terms: Terms) -> Build:
    size = feasibility.possible_size(prompt, terms.max_blocks)
    drawn, grid = terms.model().design(prompt, size)
    title = " ".join(drawn.blueprint.name.split())[:MAX_NAME]
    made = Design(
        source="model",
        name=file_name(title),
        goal=f"{title}, designed by {terms.home.settings.model}",
        prompt=prompt,
        version=terms.version.name,
        **dict(drawn),
    )
    return Build(made, grid)


def by_wish(wish: Wish, terms: Terms) -> Build:
    blueprint, expected = parametric.design(wish, terms.seed), parametric.expected(wish)
    # The designs know no versions. What the chosen one lacks is replaced afterwards, and reported.
    for version in dict.fromkeys((max(terms.version, versions.DEFAULT), versions.every()[-1])):
        verdict = validate(blueprint, version=version, expected=expected, max_blocks=terms.max_blocks)
        if not any(fault.code == "unknown_block" for fault in verdict.errors):
            break
    faults = list(verdict.faults)
    for member, held in parametric.members(wish, terms.seed):
        faults += validate(member, version=version, expected=held, max_blocks=terms.max_blocks).flaws
    listed = " ".join(fault.message for fault in faults)
    if any(fault.code in ("too_large", "too_many_blocks") for fault in faults):
        raise Declined(listed)
    if faults or verdict.grid is None:
        raise BobError(f"That design failed its checks: {listed} Try another --seed or size, and please report it.")
    made = Design(
        name=blueprint.name,
        goal=describe(wish),
        wish=wish,
        blueprint=blueprint,
        expected=expected,
        version=terms.version.name,
        ignored=wish.ignored,
        notes=tuple(quality.remarks(verdict.grid)),
    )
    return Build(made, verdict.grid)


def file_name(title: str) -> str:
    return re.sub(r"\W+", "_", title.casefold()).strip("_")[:MAX_NAME] or "build"


def swaps_in(text: str) -> tuple[tuple[swaps.Swap, ...], tuple[str, ...]]:
    """The swaps that `text` asks for, if only by naming a material, and its other phrases."""
    asked, rest = swaps.read(text)
    others = []
    for phrase in unread(rest):
        named, left = swaps.read(f"in {phrase}")
        asked += () if left else named
        others += [phrase] * bool(left)
    return asked, tuple(others)


def unread(text: str) -> tuple[str, ...]:
    """The phrases of `text` that ask for anything."""
    return tuple(said[:100] for phrase in phrases.cut(text) if (said := words.gist(phrase.text)))
