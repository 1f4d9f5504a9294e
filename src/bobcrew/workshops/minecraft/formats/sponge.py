"""Sponge schematics (`.schem`), version 2, which more tools read than version 3."""

import gzip
import io

import nbtlib
import numpy as np

from bobcrew.workshops.minecraft.blocks import Block
from bobcrew.workshops.minecraft.voxels import Grid

GAME_VERSION = "1.20.1"
DATA_VERSION = 3465


def write(grid: Grid) -> bytes:
    width, height, length = grid.size
    schematic = nbtlib.File(
        {
            "Version": nbtlib.Int(2),
            "DataVersion": nbtlib.Int(DATA_VERSION),
            "Width": nbtlib.Short(width),
            "Height": nbtlib.Short(height),
            "Length": nbtlib.Short(length),
            "Offset": nbtlib.IntArray([0, 0, 0]),
            "PaletteMax": nbtlib.Int(len(grid.palette)),
            "Palette": nbtlib.Compound({str(block): nbtlib.Int(index) for index, block in enumerate(grid.palette)}),
            "BlockData": nbtlib.ByteArray(_varints(grid.cells.ravel()).view(np.int8)),
            "BlockEntities": nbtlib.List[nbtlib.Compound](),
        },
        root_name="Schematic",
    )
    buffer = io.BytesIO()
    schematic.write(buffer)
    return gzip.compress(buffer.getvalue(), compresslevel=6, mtime=0)


def read(data: bytes) -> Grid:
    """Read back what `write` wrote. This is not for files from elsewhere."""
    schematic = nbtlib.File.parse(io.BytesIO(gzip.decompress(data)))
    states = sorted(schematic["Palette"], key=schematic["Palette"].get)
    shape = [int(schematic[key]) for key in ("Height", "Length", "Width")]
    cells = _numbers(np.asarray(schematic["BlockData"]).view(np.uint8)).reshape(shape)
    return Grid(tuple(map(Block.parse, states)), cells)


def _varints(numbers: np.ndarray) -> np.ndarray:
    """Seven bits to a byte, the lowest first, with the top bit set where more follow."""
    groups = np.stack([numbers, numbers >> 7, numbers >> 14], axis=1)
    needed = groups > 0
    needed[:, 0] = True
    return np.asarray((groups & 0x7F | (groups > 0x7F) << 7).astype(np.uint8)[needed])


def _numbers(varints: np.ndarray) -> np.ndarray:
    starts = np.flatnonzero(np.concatenate([[True], varints[:-1] < 0x80]))
    place = np.arange(len(varints)) - np.repeat(starts, np.diff(starts, append=len(varints)))
    return np.add.reduceat((varints & 0x7F).astype(np.int64) << 7 * place, starts).astype(np.uint16)
