import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.minecraft_settings import BORDER
from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.blueprint import limits, shapes
from bobcrew.workshops.minecraft.blueprint.compiler import compile_blueprint
from bobcrew.workshops.minecraft.blueprint.document import Blueprint
from bobcrew.workshops.minecraft.blueprint.expansion import expanded
from bobcrew.workshops.minecraft.formats import parse, sponge
from bobcrew.workshops.minecraft.game import versions
from bobcrew.workshops.minecraft.voxels import Grid
from support.blueprints import compiled, drawn, faults_of, put
from support.bob import read_independently


def box(start, end, block, **options):
    return {"op": "box", "start": start, "end": end, "block": block, **options}


def at(grid, x, y, z):
    return dict(grid.palette[grid.cells[y, z, x]].properties)


def test_later_steps_win_air_carves_and_the_grid_is_cropped():
    grid = compiled(
        box((-5, 0, 0), (-1, 2, 2), "stone"),
        box((-5, 0, 0), (-4, 2, 2), "air"),
        box((-2, 1, 1), (-2, 3, 1), "dirt", keep=True),
    )
    assert (grid.size, grid.materials) == ((3, 4, 3), {"minecraft:stone": 27, "minecraft:dirt": 1})


def test_a_ring_of_stairs_rises_inwards_and_turns_its_corners():
    grid = compiled(box((0, 0, 0), (3, 0, 3), "oak_stairs", hollow=True))
    assert at(grid, 1, 0, 0) == {"facing": "south", "half": "bottom", "shape": "straight"}
    assert at(grid, 0, 0, 1)["facing"] == "east"
    # Facing south, east is to the left.
    assert (at(grid, 0, 0, 0)["shape"], at(grid, 3, 0, 0)["shape"]) == ("outer_left", "outer_right")


def test_panes_join_walls_and_each_other_but_not_fences():
    row = ("stone", "glass_pane", "glass_pane", "oak_fence")
    grid = compiled(*({"op": "set", "at": (x, 0, 0), "block": block} for x, block in enumerate(row)))
    assert [(at(grid, x, 0, 0)["west"], at(grid, x, 0, 0)["east"]) for x in (1, 2, 3)] == [
        ("true", "true"),
        ("true", "false"),
        ("false", "false"),
    ]


def test_limits_and_faults_are_named():
    assert compiled(box((0, 1, 0), (0, 256, 0), "stone")).size == (1, 256, 1)
    for step, cause in [
        (box((0, 0, 0), (0, 256, 0), "stone"), "256 high"),
        (box((0, 0, 0), (10**30, 0, 0), "stone"), "cells in all"),
        (box((0, 0, 0), (0, 0, 0), "$wall"), r"\$wall"),
        (box((0, 0, 0), (0, 0, 0), "air"), "no blocks"),
    ]:
        with pytest.raises(BadInput, match=cause):
            compiled(step)


def excesses(*steps):
    """Without painting."""
    return limits.measured(expanded(Blueprint(name="test", steps=steps))[0], shapes.extent)[1]


@pytest.mark.parametrize(
    ("step", "most", "cause"),
    [
        (lambda n: box((1, 1, 1), (1, n, 1), "air"), limits.MAX_HEIGHT + limits.AIR_ALLOWANCE, "256 high"),
        (lambda n: box((1, 1, 1), (1, 1, n), "stone"), limits.MAX_SIDE, "4,096 a side"),
        (lambda n: box((1, 1, 1), (1000, 100, n), "stone"), limits.MAX_CELLS // 100_000, "cells in all"),
        (lambda n: put((-n, 0, 0)), BORDER, "blocks out"),
        (
            lambda n: box((1, 1, 1), (100, 100, 100), "stone", repeat={"times": n, "by": (0, 0, 0)}),
            limits.MAX_PAINTED // 1_000_000,
            "Step 1 is the largest",
        ),
    ],
)
def test_a_limit_is_met_and_one_past_it_is_refused_before_any_cell_exists(step, most, cause):
    assert not excesses(step(most))
    tracemalloc.start()
    try:
        [(code, message)] = faults_of(step(most + 1))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (code, cause in message, peak < 1_000_000) == ("too_large", True, True)


@pytest.mark.parametrize("op", ["line", "roof", "sphere", "stairs", "spiral_staircase", "balcony"])
def test_numbers_of_any_length_are_refused(op):
    more = {"line": {"via": (0, -(10**400), 0)}, "balcony": {"facing": "east"}}.get(op, {})
    assert faults_of(box((0, 0, 0), (10**5000, 5, 5), "stone") | {"op": op} | more)[0][0] == "too_large"


def test_the_limit_on_blocks_counts_what_remains_and_can_be_lifted():
    blueprint = Blueprint(name="test", steps=[box((0, 0, 0), (2, 2, 2), "stone"), put((1, 1, 1), "air")])
    assert compile_blueprint(blueprint, max_blocks=26).blocks == 26
    with pytest.raises(BadInput, match=r"has 26 blocks.*--max-blocks"):
        compile_blueprint(blueprint, max_blocks=25)


@pytest.mark.slow
def test_five_million_blocks_are_the_default_limit_and_take_little_memory():
    full, palette = box((0, 0, 0), (199, 124, 199), "$m"), {"m": {"stone": 30, "oak_stairs": 1}}
    tracemalloc.start()
    try:
        grid, peak = compiled(full, palette=palette), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (grid.blocks, peak < 40_000_000) == (limits.MAX_BLOCKS, True)
    more = Blueprint(name="test", steps=[full, put((0, 125, 0))], palette={"m": "stone"})
    with pytest.raises(BadInput, match="--max-blocks"):
        compile_blueprint(more)
    assert compile_blueprint(more, max_blocks=None).blocks == limits.MAX_BLOCKS + 1


def test_a_mix_is_scattered_alike_however_it_is_painted():
    palette, row = {"m": {"stone": 2, "dirt": 1, "sand": 4}}, {"times": 50, "by": (1, 0, 0)}
    singly = drawn(put((-9, 3, 4), "$m", repeat=row), palette=palette, seed=-7)
    assert singly == drawn(box((-9, 3, 4), (40, 3, 4), "$m"), palette=palette, seed=-7)


def test_the_origin_is_the_corner_of_what_remains():
    assert compiled(box((-9, -9, -9), (0, 0, 0), "air"), put((-3, 2, 7)), put((5, 4, 6))).origin == (-3, 2, 6)


def test_a_sign_keeps_its_text_until_it_is_drawn_over():
    text = ['Bob\'s "inn"', "\u00e9\\"]
    signs = put((1, 5, 0), "oak_sign", text=text, repeat={"times": 4, "by": (1, 0, 0)})
    later = [put((2, 5, 0)), put((3, 5, 0), "oak_sign"), put((1, 5, 0), "birch_sign", text=["no"], keep=True)]
    grid = parse(sponge.write(compiled(signs, *later, put((4, 5, 0), "air"))), "it").grid
    [(place, tags)] = grid.block_entities.items()
    assert (place, tags["id"]) == ((0, 0, 0), "minecraft:sign")
    assert [json.loads(line)["text"] for line in tags["front_text"]["messages"]] == [*text, "", ""]


def test_a_signs_text_is_stored_as_each_release_stores_it():
    def first_line(name):
        blueprint = Blueprint(name="test", steps=[put((0, 0, 0), "oak_sign", text=["hi"])])
        grid = compile_blueprint(blueprint, version=versions.named(name))
        tags = grid.block_entities[0, 0, 0]
        assert grid.data_version == versions.named(name).data_version
        return ("old", tags["Text1"]) if "Text1" in tags else ("new", tags["front_text"]["messages"][0])

    assert [first_line(name) for name in ("1.19.4", "1.20", "1.21.4", "1.21.5")] == [
        ("old", '{"text": "hi"}'),
        *[("new", '{"text": "hi"}')] * 2,
        ("new", "hi"),
    ]


@given(st.lists(st.sampled_from([0, 1, 127, 128, 129, 299]), min_size=6, max_size=6))
@pytest.mark.slow
def test_a_schematic_reads_back_and_a_changed_cell_is_noticed(cells):
    palette = (Block("air"), *(Block(f"block_{index}") for index in range(1, 300)))
    grid = Grid(palette, np.array(cells, dtype=np.uint16).reshape(1, 2, 3))
    read = parse(sponge.write(grid), "it").grid
    assert read.holds_the_same_as(grid)
    read.cells[0, 1, 2] ^= 2
    assert not read.holds_the_same_as(grid)


def test_palette_indices_of_two_bytes_are_read_independently(tmp_path):
    palette = tuple(Block(f"block_{number}") for number in range(300))
    (tmp_path / "a.schem").write_bytes(sponge.write(Grid(palette, np.arange(300, dtype=np.uint16).reshape(1, 1, 300))))
    assert read_independently(tmp_path / "a.schem") == {(x, 0, 0): (f"minecraft:block_{x}", {}) for x in range(300)}
