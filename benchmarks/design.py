"""Blueprints, validation, pictures and the gallery, beside a peer each."""

import difflib
import json
import multiprocessing
import random
import resource
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import homes, timing
from benchmarks.table import Row, against, amount, within

ROUNDS = 5
SIZE = (200, 125, 200)
SHARE_OF_PEER, MEGABYTES, HOUSE_SECONDS, GALLERY_SECONDS, GALLERY_FILES = 0.25, 500, 0.5, 0.05, 1000
WORDS = "old small grand stone spruce elven viking desert modern ruined house castle tower barn ship inn mill gate farm"


def least(work: Callable[[], object], rounds: int = ROUNDS) -> float:
    return timing.least(work, rounds=rounds)[0]


def large_blueprint() -> str:
    """Every cell is a block: mixed masonry, a patterned skin, floors, beams, and a top of stairs."""
    x, y, z = (side - 1 for side in SIZE)
    floors = {"repeat": {"times": 24, "by": [0, 5, 0]}}
    steps = [
        {"op": "box", "start": [0, 0, 0], "end": [x, y, z], "block": "$primary"},
        {"op": "wall", "start": [0, 0, 0], "end": [x, y, z], "block": "bricks", "accent": "glass", "pattern": "grid"},
        {"op": "floor", "start": [1, 4, 1], "end": [x - 1, 4, z - 1], "block": "oak_planks", **floors},
        {"op": "outline", "start": [0, 0, 0], "end": [x, y, z], "block": "spruce_log"},
        {"op": "box", "start": [1, y, 1], "end": [x - 1, y, z - 1], "block": "stone_brick_stairs"},
    ]
    palette = {"primary": {"stone_bricks": 6, "andesite": 2, "cobblestone": 1}}
    return json.dumps({"name": "large", "palette": palette, "steps": steps})


def by_bob(folder: Path) -> tuple[float, float]:
    """Seconds once imported, and the process's peak in MB. It runs in a process of its own."""
    from bobcrew.workshops.minecraft import formats
    from bobcrew.workshops.minecraft.validation.verdict import validate

    def work() -> None:
        verdict = validate(large_blueprint())
        if verdict.faults or verdict.grid.blocks != 5_000_000:
            sys.exit(f"The blueprint is at fault: {verdict.faults}")
        (folder / "bob.schem").write_bytes(formats.write(verdict.grid, ".schem", name="large").data)

    return least(work), timing.peak_megabytes(resource.getrusage(resource.RUSAGE_SELF))


def by_mcschematic(folder: Path) -> float:
    """Seconds to set the same blocks, and to save them."""
    import mcschematic

    from bobcrew.workshops.minecraft import formats

    grid, peer = formats.read(folder / "bob.schem").grid, mcschematic.MCSchematic()
    states, layers = [str(block) for block in grid.palette], grid.cells.tolist()

    def place() -> None:
        for y, layer in enumerate(layers):
            for z, row in enumerate(layer):
                for x, index in enumerate(row):
                    peer.setBlock((x, y, z), states[index])

    seconds = least(place, 1) + least(lambda: peer.save(str(folder), "peer", mcschematic.Version.JE_1_20_1), 1)
    if not formats.read(folder / "peer.schem").grid.holds_the_same_as(grid):
        sys.exit("mcschematic wrote other blocks than Bob.")
    return seconds


def large(folder: Path) -> Iterator[Row]:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        (ours, peak), theirs = pool.apply(by_bob, [folder]), pool.apply(by_mcschematic, [folder])
    yield against("5,000,000 blocks compiled, validated and written", ours, "mcschematic", theirs, SHARE_OF_PEER)
    yield within("Their memory", peak, MEGABYTES, unit="MB")


def house() -> Iterator[Row]:
    import jsonschema

    from bobcrew.workshops.minecraft.blueprint import schema, writing
    from bobcrew.workshops.minecraft.design import parametric, reading
    from bobcrew.workshops.minecraft.preview import sheet
    from bobcrew.workshops.minecraft.validation.verdict import validate

    wish = reading.read("a two storey house")
    text, expected = writing.as_text(parametric.design(wish)), parametric.expected(wish)
    first = least(lambda: validate(text, expected=expected), 1)
    if (verdict := validate(text, expected=expected)).faults:
        sys.exit(f"The house is at fault: {verdict.faults}")
    checker = jsonschema.Draft202012Validator(json.loads(schema.text()))
    peer = least(lambda: checker.validate(json.loads(text)), 1)
    yield within("A two-storey house validated from its JSON", first, HOUSE_SECONDS, f"jsonschema: {amount(peer)}")
    yield Row("Its picture", amount(least(lambda: sheet.png(verdict.grid), 1)))


def search(folder: Path) -> Row:
    from bobcrew.workshops.minecraft import gallery

    dice, prompt = random.Random(0), "build a ruined viking watchtower"
    names = [f"{'_'.join(dice.sample(WORDS.split(), 3))}_{number}" for number in range(GALLERY_FILES - 1)]
    folder.mkdir()
    for name in (*names, "ruined_viking_watchtower"):
        (folder / f"{name}.schem").touch()
    ours = least(lambda: gallery.match(prompt, [folder]))
    peer = least(lambda: difflib.get_close_matches(prompt, [path.stem for path in folder.iterdir()]))
    if gallery.match(prompt, [folder]).path.stem != "ruined_viking_watchtower":
        sys.exit("The gallery gave the wrong file.")
    work = f"A gallery of {GALLERY_FILES:,} files listed and searched"
    return within(work, ours, GALLERY_SECONDS, f"difflib: {amount(peer)}")


def rows() -> Iterator[Row]:
    with homes.scratch() as folder:
        yield from large(folder)
        yield from house()
        yield search(folder / "gallery")
