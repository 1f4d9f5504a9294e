"""An isometric picture of a grid: find the surface that each pixel sees, and then light it."""

import io

import numpy as np
from PIL import Image, ImageFilter

from bobcrew.workshops.minecraft.preview.canvas import Canvas, places
from bobcrew.workshops.minecraft.preview.cutaway import choose
from bobcrew.workshops.minecraft.preview.lighting import Light
from bobcrew.workshops.minecraft.preview.scene import Scene
from bobcrew.workshops.minecraft.preview.sprites import Sprite, View

EYE = View(down=(0.5, -1.25, 0.5), across=(1, 0, -1), unit=4)
"""South-east and above. A unit is half a block's width."""
MAX_UNIT = 64
MAX_CANVAS_PIXELS = 5_000_000
MAX_EXPOSED = 1_000_000
"""Past either of these at the smallest unit, the build is drawn with fewer and larger blocks."""
MAX_SPRITE_PIXELS = 3_000_000
SKY = ((176, 206, 235), (232, 240, 246))
"""At the top and at the bottom."""
CUT = (196, 58, 48)
CUT_SHARE = 0.6
"""How much of a cut face's colour is that of the cut."""
_SHADED_AT_ONCE = 2**15


def whole(scene: Scene, room: tuple[int, int]) -> Image.Image:
    """On a transparent ground, and no larger than `room`, which is a width and a height."""
    return _draw(_affordable(scene), None, room)


def opened(scene: Scene, room: tuple[int, int]) -> Image.Image | None:
    """Cut open, or None if there is no inside."""
    scene = _affordable(scene)
    if (cut := choose(scene, EYE.towards)) is None:
        return None
    y, z, x = np.ogrid[tuple(slice(size) for size in scene.cells.shape)]
    removed = cut.removes(x, y, z)
    left = Scene(scene.looks, np.where(removed, 0, scene.cells), scene.scale)
    return _draw(left, removed & scene.each(lambda look: look.bulk >= 0.5), room)


def sky(size: tuple[int, int]) -> Image.Image:
    column = np.linspace(SKY[0], SKY[1], size[1]).round().astype(np.uint8)
    return Image.fromarray(column[:, None]).resize(size, Image.Resampling.NEAREST)


def encoded(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "PNG", compress_level=3 if picture.mode == "RGB" else 9)
    return buffer.getvalue()


def _affordable(scene: Scene) -> Scene:
    while True:
        height, length, width = scene.cells.shape
        rows, columns = np.abs(EYE.matrix).T @ (width, height, length)
        if rows * columns <= MAX_CANVAS_PIXELS and (
            scene.cells.size <= MAX_EXPOSED or np.count_nonzero(scene.exposed(EYE.towards)) <= MAX_EXPOSED
        ):
            return scene
        scene = scene.halved()


def _draw(scene: Scene, removed: np.ndarray | None, room: tuple[int, int]) -> Image.Image:
    cells = places(scene.exposed(EYE.towards))
    if not len(cells):
        return Image.new("RGBA", (min(room) // 4, min(room) // 4))
    view = _view(cells, len(scene.looks), room)
    light = Light(scene, view.unit, indoors=removed is not None)
    canvas = Canvas(scene, cells, view, margin=view.unit + 12)
    pixels = np.zeros((canvas.rows * canvas.columns, 4), dtype=np.uint8)
    everything = np.arange(len(cells))
    cut = None if removed is None else np.stack([canvas.beside(removed, everything, axis) for axis in range(3)], axis=1)

    picture, solid = _ground_shadow(canvas, light), canvas.nearest()
    for owner, sprites in [
        (solid, canvas.solid),
        *((layer, canvas.clear) for layer in canvas.layers_over(solid)[::-1]),
    ]:
        pixels[:] = 0
        _shade(pixels, canvas, owner, sprites, light, cut if owner is solid else None)
        picture.alpha_composite(Image.fromarray(pixels.reshape(canvas.rows, canvas.columns, 4)))
    picture.thumbnail(room, Image.Resampling.HAMMING, reducing_gap=None)
    return picture


def _view(cells: np.ndarray, kinds: int, room: tuple[int, int]) -> View:
    """The smallest that nearly fills the room, or the largest that the work allows."""
    rows, columns = np.ptp(cells.astype(np.float32) @ EYE.matrix, axis=0) + 4 * EYE.unit
    wanted = np.ceil(min(room[0] / columns, room[1] / rows) - 0.15)
    allowed = min(MAX_EXPOSED / len(cells), MAX_SPRITE_PIXELS / kinds / len(EYE.pixels)) ** 0.5
    return View(EYE.down, EYE.across, min(MAX_UNIT, EYE.unit * max(1, int(min(wanted, allowed)))))


def _shade(
    pixels: np.ndarray,
    canvas: Canvas,
    owner: np.ndarray,
    sprites: tuple[Sprite, ...],
    light: Light,
    cut: np.ndarray | None,
) -> None:
    colours, points, axes, glows, edges = (
        np.concatenate([getattr(sprite, field) for sprite in sprites])
        for field in ("colour", "point", "axis", "glows", "on_the_edge")
    )
    numbers = np.zeros(np.ptp(canvas.offsets) + 1, dtype=np.intp)
    numbers[canvas.offsets - canvas.offsets[0]] = np.arange(len(canvas.offsets))
    # Neighbours of one kind differ a little, so that a plain wall still shows its blocks.
    tones = np.random.default_rng(0).uniform(0.975, 1.025, len(canvas.cells)).astype(np.float32)
    corners, painted = canvas.cells.astype(np.float32), np.flatnonzero(owner >= 0)
    for first in range(0, len(painted), _SHADED_AT_ONCE):
        at = painted[first : first + _SHADED_AT_ONCE]
        cell = owner[at].astype(np.intp)
        texel = canvas.kind[cell] * len(canvas.offsets) + numbers[at - canvas.starts[cell] - canvas.offsets[0]]
        axis, colour = axes[texel], colours.take(texel, axis=0)
        point = np.ascontiguousarray((points.take(texel, axis=0) + corners.take(cell, axis=0)).T)
        factor = light.on(point, axis) * tones[cell, None]
        factor[glows[texel]] = 1
        if cut is not None:
            marked = np.flatnonzero(edges[texel] & cut[cell, axis])
            hatch = np.where((at[marked] // canvas.columns + at[marked] % canvas.columns) % 8 < 2, 0.8, 1)[:, None]
            colour[marked, :3] = (colour[marked, :3] * (1 - CUT_SHARE) + np.multiply(CUT, CUT_SHARE)) * hatch
        colour[:, :3] = np.minimum(colour[:, :3] * factor, 255)
        pixels.view(np.uint32)[at, 0] = colour.view(np.uint32)[:, 0]


def _ground_shadow(canvas: Canvas, light: Light) -> Image.Image:
    """Soft, and fading out before the edge of the picture would cut it off."""
    rows, columns = np.mgrid[: canvas.rows : 6, : canvas.columns : 6]
    ground = canvas.view.on_the_ground(np.stack([rows.ravel(), columns.ravel()], axis=1) + canvas.corner + 3)
    shadow = light.shadow(ground.T).reshape(rows.shape)
    to_the_edge = np.minimum((columns[:, -1:] - columns) / canvas.columns, (rows[-1] - rows) / canvas.rows * 3)
    small = Image.fromarray((60 * shadow * np.minimum(1, to_the_edge * 5) ** 2).astype(np.uint8))
    picture = Image.new("RGBA", (canvas.columns, canvas.rows), (30, 45, 75))
    picture.putalpha(small.filter(ImageFilter.BoxBlur(1)).resize(picture.size, Image.Resampling.BILINEAR))
    return picture
