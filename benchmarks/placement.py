"""Counts and times the plans of commands."""

import csv
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import ROOT, timing
from benchmarks.schematics import MILLION, build
from benchmarks.table import Row, against
from bobcrew.workshops.minecraft import commands, formats
from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.blueprint.compiler import compile_blueprint
from bobcrew.workshops.minecraft.commands import coats, merging
from bobcrew.workshops.minecraft.design import parametric, reading
from bobcrew.workshops.minecraft.voxels import Grid

FEWER, SLOWER = 0.15, 20
"""The targets: fewer commands than a greedy cover, and times as long as writing a million blocks."""
ROUNDS = 3
PLAYERS_FILES = Path(os.environ.get("SCHEMATICS", ROOT.parent / "shared" / "schematics"))
"""Not part of the project. Its manifest.tsv has the columns `file` and `greedy_boxes`."""


def fewer(folder: Path) -> Row:
    target = f"at least {FEWER:.0%} fewer"
    if not (folder / "manifest.tsv").exists():
        return Row("The commands for players' files", "not measured: set `SCHEMATICS`", target=target)
    with (folder / "manifest.tsv").open() as file:
        listed = [row for row in csv.DictReader(file, delimiter="\t") if row["greedy_boxes"]]
    ours = sum(len(commands.plan(formats.read(folder / row["file"]).grid)) for row in listed)
    greedy = sum(int(row["greedy_boxes"]) for row in listed)
    result, peer = f"{ours:,}: {1 - ours / greedy:.0%} fewer", f"a greedy cover: {greedy:,}"
    return Row(f"The commands for {len(listed)} players' files", result, peer, target, ours <= (1 - FEWER) * greedy)


def planned(title: str, grid: Grid, most: float | None = SLOWER, rounds: int = ROUNDS) -> Row:
    counts = []
    plan, write, unchecked = timing.least(
        lambda: counts.append(len(commands.plan(grid))),
        lambda: formats.write(grid, ".schem", name="benchmark"),
        lambda: formats.write(grid, ".schem", name="benchmark", check=False),
        rounds=rounds,
    )
    plain = len(merging.merged(coats.coats_of(grid).cells))
    work = f"{title}: {grid.blocks:,} blocks in {counts[0]:,} commands ({plain:,} as plain boxes)"
    row = against(work, plan, "writing it", write, most)
    return replace(row, result=f"{row.result}, or {plan / unchecked:.1f} without reading back")


def designed(words: str) -> Grid:
    return compile_blueprint(parametric.design(reading.read(words)))


def hills() -> Grid:
    """Stone with ores, under dirt, grass and flowers."""
    dice, (y, z, x) = np.random.default_rng(0), np.ogrid[:64, :160, :160]
    depth = (40 + 9 * np.sin(x / 13) + 9 * np.cos(z / 17)).astype(int) - y
    cells = np.select([depth > 4, depth > 1, depth == 1], [1, 2, 3]).astype(np.uint16)
    ores = (depth > 4) & (dice.random(cells.shape) < 0.02)
    cells[ores] = dice.integers(5, 8, ores.sum())
    cells[(depth == 0) & (dice.random(cells.shape) < 0.1)] = 4
    names = ("air", "stone", "dirt", "grass_block", "poppy", "coal_ore", "iron_ore", "gravel")
    return Grid(tuple(map(Block, names)), cells)


def millions() -> Iterator[tuple[str, Grid]]:
    yield "A solid cube", build(MILLION, 1, 100, 0)
    yield "8 states in large patches", build(MILLION, 8, 20, 0)
    yield "8 states, 1% speckled", build(MILLION, 8, 20, 0.01)
    yield "40 states, speckled", build(MILLION, 40, 5, 0.1)
    yield "300 states, speckled", build(MILLION, 300, 5, 0.1)
    yield "300 states at random", build(MILLION, 300, 5, 1)
    yield "Hills with ores", hills()
    castle = designed("a huge castle")
    side = round((1e6 / castle.blocks) ** 0.5 + 0.5)
    yield f"{side * side} castles", Grid(castle.palette, np.tile(castle.cells, (1, side, side)))


def rows() -> Iterator[Row]:
    yield fewer(PLAYERS_FILES)
    for title, grid in millions():
        yield planned(title, grid)
    if (real := PLAYERS_FILES / "large_schematic.schem").exists():
        yield planned("A player's file with many block entities", formats.read(real).grid, rounds=1)
    yield planned("One castle", designed("a castle"), None)
