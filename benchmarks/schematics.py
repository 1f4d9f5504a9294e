"""Reading and writing schematics, beside nucleation."""

import sys
import tracemalloc
from collections.abc import Iterator
from dataclasses import replace

import nucleation
import numpy as np

from benchmarks import timing
from benchmarks.table import Row, against, amount
from bobcrew.workshops.minecraft import formats
from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.game import registry, traits
from bobcrew.workshops.minecraft.voxels import Grid

ROUNDS, TARGET = 9, 1.0
MILLION, FIVE_MILLION = (100, 100, 100), (125, 200, 200)


def build(shape: tuple[int, int, int], states: int, patch: int, speckled: float) -> Grid:
    """Patches of one block each, with a share of the cells speckled at random. No cell is air."""
    cubes = [Block(name) for name in sorted(registry.names()) if traits.of(Block(name)).full_cube]
    dice = np.random.default_rng(0)
    cells = dice.integers(1, states + 1, [side // patch for side in shape], np.uint16)
    for axis in range(3):
        cells = cells.repeat(patch, axis)
    specks = dice.random(shape) < speckled
    cells[specks] = dice.integers(1, states + 1, specks.sum())
    return Grid((Block("air"), *map(registry.completed, cubes[:states])), cells)


def peer_read(data: bytes) -> nucleation.Schematic:
    schematic = nucleation.Schematic.new("peer")
    schematic.from_schematic(data)
    return schematic


def compare(title: str, grid: Grid) -> Iterator[Row]:
    """Both read the same file, and write what they read."""
    ours = formats.write(grid, ".schem", name="benchmark").data
    peer = peer_read(ours)
    theirs = peer.to_schematic()
    if not formats.parse(theirs, "nucleation's file").grid.holds_the_same_as(grid):
        sys.exit("nucleation did not give back the blocks that Bob wrote.")
    read, peer_reads = timing.least(lambda: formats.parse(theirs, "file"), lambda: peer_read(theirs), rounds=ROUNDS)
    write, checked, peer_writes = timing.least(
        lambda: formats.write(grid, ".schem", name="benchmark", check=False),
        lambda: formats.write(grid, ".schem", name="benchmark"),
        peer.to_schematic,
        rounds=ROUNDS,
    )
    yield against(f"{grid.blocks:,} blocks read: {title}", read, "nucleation", peer_reads, TARGET)
    sizes = f"{len(ours) // 1000:,} kB, against {len(theirs) // 1000:,} kB"
    row = against(f"Written ({sizes})", write, "nucleation", peer_writes, TARGET)
    yield replace(row, result=f"{row.result}, or {checked / peer_writes:.2f} with reading back")


def rows() -> Iterator[Row]:
    yield from compare("8 states in large patches", build(MILLION, 8, 20, 0))
    yield from compare("40 states, speckled", build(MILLION, 40, 5, 0.1))
    yield from compare("300 states, speckled", build(MILLION, 300, 5, 0.1))
    yield from compare("300 states at random", build(MILLION, 300, 5, 1))
    grid = build(FIVE_MILLION, 40, 5, 0.1)
    (write,) = timing.least(lambda: formats.write(grid, ".schem", name="benchmark"), rounds=ROUNDS)
    tracemalloc.start()
    formats.write(grid, ".schem", name="benchmark")
    peak = tracemalloc.get_traced_memory()[1] / timing.MEGABYTE
    yield Row(f"{grid.blocks:,} blocks written and read back", f"{amount(write)} and {amount(peak, 'MB')}")
