"""`bob mc build`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from bobcrew.cli import output
from bobcrew.cli.minecraft import placing, saving
from bobcrew.cli.minecraft.options import Options
from bobcrew.cli.minecraft.placing import Where
from bobcrew.cli.minecraft.saving import Product
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.inbox import MAX_MESSAGE_CHARACTERS
from bobcrew.runtime.minecraft_settings import DESIGNERS
from bobcrew.workshops.minecraft import asides, designing, plan, revising
from bobcrew.workshops.minecraft.building import BLUEPRINT, WRITABLE
from bobcrew.workshops.minecraft.placement import servers
from bobcrew.workshops.minecraft.placement.orders import Order
from bobcrew.workshops.minecraft.preview import summary

LISTED_MATERIALS = 8
_NOWHERE = (None, None, Where())


def build(
    prompt: str,
    /,
    *,
    out: Path | None = None,
    preview: Path | None = None,
    viewer: Path | None = None,
    designer: Literal["parametric", "model", "v1", "v2"] | None = None,
    change: Annotated[list[str] | None, Parameter(negative=())] = None,
    seed: int = 0,
    no_gallery: bool = False,
    dry_run: bool = False,
    place: bool = False,
    at: placing.Corner = None,
    near: str | None = None,
    detach: bool = False,
    where: Where | None = None,
    options: Options | None = None,
) -> int:
    """Design from a prompt, or build from a file. With a server or a site, also place it there.

    Parameters
    ----------
    prompt
        Such as "a large sandstone castle with six towers", a name from the gallery, or a schematic or blueprint file.
    out
        The file to write: .schem, .litematic, .nbt, .mcfunction, .zip (a datapack) or .json (the blueprint).
        Default: a .schem in Bob's home.
    preview
        The .png picture to write. Default: one in Bob's home.
    viewer
        An .html page to write, in which the build can be turned and cut.
    designer
        Default: model (or v1) if one is set, else parametric (or v2).
    change
        A follow-up, such as "taller, red roof". May be repeated.
    seed
        Gives another design for the same prompt.
    no_gallery
        Design anew, even if the gallery has a match.
    dry_run
        Report the size and the blocks, write no schematic, and touch no server.
    place
        Place it on the default server.
    at
        X,Y,Z of its lowest north-west corner. Default: in front of a player, on a foundation.
    near
        The player to build in front of. Default: the server's owner, else the only one online.
    detach
        Leave the placing to a worker, and return at once.
    """
    options, where = options or Options(), where or Where()
    if any(len(text) > MAX_MESSAGE_CHARACTERS for text in (prompt, *(change or ()))):
        raise BadInput(f"The prompt is over the limit of {MAX_MESSAGE_CHARACTERS:,} characters. Shorten it.")
    for path, suffixes in ((out, WRITABLE), (preview, (".png",)), (viewer, (".html",))):
        saving.require_writable(path, suffixes)
    home = open_home()
    order = _order(home, where, options, at, near, dry_run) if place or (at, near, where) != _NOWHERE else None
    if detach and not order:
        raise BadInput("--detach leaves the placing to a worker, and nothing is to be placed. Add --place or --at.")
    if detach and order:
        # Nobody is there to be refused, so a missing permission waits for `bob jobs answer`.
        order = order.model_copy(update={"asks": True})
    said = asides.of(prompt)
    terms = options.terms(
        home, designer=designer and DESIGNERS[designer], browse=not (no_gallery or said.anew), seed=seed
    )
    terms = replace(terms, game=terms.game or said.game)
    made = designing.design(said.rest, terms).heeding(said)
    for wanted in change or ():
        if (aside := asides.of(wanted)).game or aside.suffix or aside.anew:
            raise BadInput("A --change is to the build itself. Use --game-version, --out or --no-gallery for that.")
        made = revising.revised(made, wanted, terms)
    made = options.finished(made)

    name, suffix = made.design.name, out.suffix.lower() if out else said.suffix or ".schem"
    title, products, dropped = out.stem if out else name, [], list(made.design.dropped)
    if not dry_run:
        written = made.file(suffix, title)
        products.append(Product(out, name + suffix, written.data))
        dropped += written.dropped
    if preview or not dry_run:
        products.append(Product(preview, f"{name}.png", made.picture()))
    if viewer:
        products.append(Product(viewer, f"{name}.html", made.viewer()))
    if made.design.source == "model" and suffix != BLUEPRINT and not dry_run:
        products.append(Product(None, name + BLUEPRINT, made.file(BLUEPRINT).data))
    paths = saving.save(home, products, force=options.force)

    lines = [f"{made.goal}; {made.extent}.", *made.shortfall, *made.notes, *dropped]
    if order and not dry_run:
        output.note("\n".join([lines[0], *made.notes]))
        planned = plan.propose(home.store, made, ".schem", order)
        if detach:
            return placing.hand_over(home, planned)
        facts = made.facts | {"failed": made.grid.blocks, "at": order.at, "world": order.world, "dropped": dropped}
        return placing.run(home, planned, facts=facts, files=paths)
    lines += [f"A dry run: {order.server} was not touched."] if order else []
    lines += ["For a new design instead, add --no-gallery."] * (made.design.source == "gallery")
    lines += [
        "Materials (`bob mc info FILE` lists all):",
        *(f"  {line}" for line in summary.materials(made.grid, most=LISTED_MATERIALS)),
    ]
    lines += [f"Placing it by commands takes {summary.placing_time(made.command_count)}.", *paths]
    lines += [] if dry_run else [made.how_to_place(suffix, title, Path(paths[0]).stem)]
    output.result("\n".join(lines), **made.facts, **made.effort, dropped=dropped, files=paths)
    return 0


def _order(home: Home, where: Where, options: Options, at: str | None, near: str | None, dry_run: bool) -> Order:
    """It finds every fault of the flags, so that none is told after a model was paid."""
    if at is not None and near is not None:
        raise BadInput("Give --at or --near, not both.")
    corner = None if at is None else placing.position(at, "--at")
    player = None if near is None else placing.player_name(near)
    order = where.order(home, yes=options.yes, force=options.force, at=corner, near=player)
    if order.server.connection == "rcon" and not dry_run:
        servers.password(home, order.server)
    return order
