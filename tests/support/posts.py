"""A small build that takes a command for each block, as no two of them touch."""

WOOLS = [f"{colour}_wool" for colour in ("red", "blue", "lime", "white", "black")]
BLOCKS = {(2 * x, 0, 2 * z): f"minecraft:{WOOLS[(x + 2 * z) % 5]}" for x in range(12) for z in range(10)}


def file(folder):
    import numpy as np

    from bobcrew.workshops.minecraft import formats
    from bobcrew.workshops.minecraft.blocks import Block
    from bobcrew.workshops.minecraft.voxels import Grid

    palette, cells = ["minecraft:air", *sorted(set(BLOCKS.values()))], np.zeros((1, 19, 23), np.uint16)
    for (x, y, z), block in BLOCKS.items():
        cells[y, z, x] = palette.index(block)
    grid = Grid(tuple(map(Block.parse, palette)), cells)
    (folder / "posts.schem").write_bytes(formats.write(grid, ".schem", name="posts").data)
    return folder / "posts.schem"


def placed(corner):
    return {tuple(map(sum, zip(at, corner, strict=True))): block for at, block in BLOCKS.items()}


def spelled(corner):
    return ",".join(map(str, corner))


def sets(command):
    return command.startswith(("setblock", "fill"))
