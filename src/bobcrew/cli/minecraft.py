"""`bob mc`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from bobcrew.cli import output
from bobcrew.crew.rooms import MAX_MESSAGE_CHARACTERS
from bobcrew.runtime import artifacts, files
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home, open_home
from bobcrew.workshops.minecraft.building import HOW_TO_PASTE, Build
from bobcrew.workshops.minecraft.design import parametric, reading
from bobcrew.workshops.minecraft.plan import describe

_STRUCTURE_FILES = (".schem", ".schematic", ".litematic", ".nbt", ".json")

app = App(name="mc", help="Design Minecraft structures.")


@app.command
def build(
    prompt: str,
    /,
    *,
    out: Path | None = None,
    preview: Path | None = None,
    designer: Literal["parametric"] = "parametric",
    seed: int = 0,
    dry_run: bool = False,
    force: bool = False,
    yes: Annotated[bool, Parameter(show=False)] = False,
) -> None:
    """Design a house, a tower or a castle, with no questions asked.

    Parameters
    ----------
    prompt
        Such as "a large sandstone castle with six towers and a moat".
    out
        The .schem file to write. Default: one in Bob's home.
    preview
        The .png file to write. Default: one in Bob's home.
    designer
        Who designs it.
    seed
        Changes how mixed materials are scattered.
    dry_run
        Report the size and the blocks, and write no schematic.
    force
        Overwrite existing files. A copy of each is kept in Bob's home.
    """
    if len(prompt) > MAX_MESSAGE_CHARACTERS:
        raise BadInput(f"The prompt is over the limit of {MAX_MESSAGE_CHARACTERS:,} characters. Shorten it.")
    if prompt.strip().lower().endswith(_STRUCTURE_FILES):
        raise BadInput(f'Bob cannot build from a file such as {prompt}. Describe the build, as in "a small oak house".')
    for path, suffix in ((out, ".schem"), (preview, ".png")):
        if path and (path.suffix.lower() != suffix or path.is_dir()):
            raise BadInput(f"Cannot write {path}. Name a file that ends in {suffix}.")
    home, wish = open_home(), reading.read(prompt)
    made = Build(parametric.design(wish, seed), wish.ignored)
    products = [] if dry_run else [(out, ".schem", made.schematic())]
    products += [(preview, ".png", made.picture())] if preview or not dry_run else []
    for path, _, data in products:
        if path and path.exists() and path.read_bytes() != data and not force:
            raise Refused(f"{path} already exists. Name another file, or add --force to replace it.")
    written = [str(_save(home, path, made.blueprint.name + suffix, data)) for path, suffix, data in products]
    lines = [f"{describe(wish)}; {made.extent}.", *made.shortfall, *written, *([] if dry_run else [HOW_TO_PASTE])]
    output.result("\n".join(lines), **made.facts, files=written)


def _save(home: Home, path: Path | None, name: str, data: bytes) -> Path:
    if path is None:
        return artifacts.export(home, artifacts.keep(home.store, name, data))
    if kept := files.write(path, data, backups=home.backups):
        output.note(f"The earlier {path} is kept as {kept}")
    return path.resolve()
