"""What grows between a village's houses."""

from bobcrew.workshops.minecraft.blueprint.sketch import Plot, Sketch

TREE_REACH = 2
_CROPS = ("wheat[age=7]", "wheat[age=7]", "carrots[age=7]", "potatoes[age=7]", "beetroots[age=3]")
_FLOWERS = {"poppy": 2, "dandelion": 2, "oxeye_daisy": 1, "cornflower": 1, "fern": 3}


def field(sketch: Sketch, plot: Plot) -> None:
    """Crops inside a border of logs, around a channel that keeps them watered."""
    beds = plot.inset(1)
    sketch.fill(plot, 1, "$log", hollow=True)
    sketch.fill(beds, 1, "farmland[moisture=7]")
    sketch.fill(beds, 2, sketch.dice.choice(_CROPS))
    channel = (
        Plot(beds.west, beds.z, beds.east, beds.z)
        if beds.width > beds.depth
        else Plot(beds.x, beds.north, beds.x, beds.south)
    )
    sketch.fill(channel, 1, "water")
    sketch.fill(channel, 2, "air")
    sketch.set(plot.west, 2, plot.north, "composter")


def trees(sketch: Sketch) -> list[Sketch]:
    """An oak, a birch and a spruce, each with its trunk at (0, 0)."""
    pieces = []
    for species, layers in (
        ("oak", ((4, 5, 2), (6, 6, 1))),
        ("birch", ((4, 4, 1), (5, 6, 2), (7, 7, 1), (8, 8, 0))),
        ("spruce", ((3, 3, 2), (4, 4, 1), (5, 5, 2), (6, 7, 1), (8, 8, 0))),
    ):
        tree = sketch.piece()
        for low, high, reach in layers:
            tree.fill(Plot.around(0, 0, reach), (low, high), f"{species}_leaves", "cylinder")
        tree.box(0, (1, layers[-1][1] - 1), 0, f"{species}_log")
        pieces.append(tree)
    return pieces


def flowers(sketch: Sketch, plot: Plot) -> None:
    sketch.palette["meadow"] = _FLOWERS
    sketch.fill(plot, 1, "$meadow", "cylinder", alternate=True)


def lamp(sketch: Sketch) -> Sketch:
    piece = sketch.piece()
    piece.set(0, 1, 0, "cobblestone_wall")
    piece.box(0, (2, 3), 0, "$fence")
    piece.set(0, 4, 0, "lantern")
    return piece
