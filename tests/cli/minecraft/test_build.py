from collections import Counter

import pytest

from bobcrew.workshops.minecraft.blueprint.compiler import compile_blueprint
from bobcrew.workshops.minecraft.design import parametric, reading
from support import tools
from support.bob import read_independently

pytestmark = pytest.mark.slow


def test_an_independent_reader_finds_every_block_and_state(bob):
    prompt = "build a Minecraft castle with four towers"
    grid = compile_blueprint(parametric.design(reading.read(prompt)))
    designed = {
        (x, y, z): (f"minecraft:{block.name}", dict(block.properties))
        for y, layer in enumerate(grid.cells.tolist())
        for z, row in enumerate(layer)
        for x, index in enumerate(row)
        if (block := grid.palette[index]).name != "air"
    }
    assert read_independently(bob("--yes", prompt).file(".schem")) == designed


def test_the_report_matches_the_file(bob):
    built = bob("mc", "build", "a 12x8 spruce cabin with a pool", "--out", "cabin.schem", "--preview", "cabin.png")
    blocks = read_independently(bob.folder / "cabin.schem")
    assert (built["source"], built["ignored"], built["blocks"]) == ("parametric", ["pool"], len(blocks))
    assert built["size"] == [max(place) + 1 for place in zip(*blocks, strict=True)]
    assert built["size"][::2] == [12, 8]
    assert built["materials"] == Counter(name for name, _ in blocks.values())
    assert built["files"] == [str(bob.folder / "cabin.schem"), str(bob.folder / "cabin.png")]


def test_a_seed_decides_the_file(bob):
    first, again, other = (bob("mc", "build", "a hut", "--seed", n).file(".schem").read_bytes() for n in (1, 1, 2))
    assert first == again != other


def test_a_dry_run_writes_nothing(bob):
    assert bob("mc", "build", "a tower", "--dry-run", "--out", "t.schem")["files"] == []
    assert not list(bob.home.parent.rglob("*.schem"))


def test_an_existing_file_needs_force_and_is_kept(bob):
    (bob.folder / "a.schem").write_text("mine")
    assert "--force" in bob("mc", "build", "a hut", "--out", "a.schem", "--yes", code=3)["error"]
    assert (bob.folder / "a.schem").read_text() == "mine"
    bob("mc", "build", "a hut", "--out", "a.schem", "--force")
    assert read_independently(bob.folder / "a.schem")
    assert [path.read_text() for path in (bob.home / "backups").rglob("a.schem")] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a dragon"], 'do not know how to build "dragon"'),
        (["a tower 900 blocks tall"], "9 to 160 blocks high, not 900"),
        (["castle.schem"], "no file castle.schem"),
        (["a hut", "--out", "hut.txt"], "ends in .schem"),
        (["a hut", "--out", "/dev/null/hut.schem"], "Cannot write"),
        (["a hut", "--seed", "x"], "--seed"),
    ],
)
def test_bad_input_names_its_cause(bob, arguments, cause):
    assert cause in bob("mc", "build", *arguments, code=2)["error"]


@pytest.mark.parametrize(("prompt", "game"), [("a pale oak hut", "latest"), ("a calcite cube", "1.16.5")])
def test_a_written_blueprint_builds_by_the_command_that_is_advised(bob, prompt, game):
    said = bob.text("mc", "build", prompt, "--game-version", game, "--out", "b.json").out
    assert ("not of 1.16.5" in said) == (game == "1.16.5")
    assert bob("mc", "build", "b.json", *said.rpartition("bob mc build FILE")[2].split(), "--dry-run")["blocks"] > 100


def test_the_schema_that_is_printed_is_the_published_one(bob):
    assert bob.text("mc", "schema").out == (tools.ROOT / "docs" / "minecraft" / "blueprint.schema.json").read_text()
