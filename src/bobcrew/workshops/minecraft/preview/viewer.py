"""One HTML file that shows a grid in 3D. It needs nothing else, and its policy lets it fetch nothing."""

import base64
import hashlib
import json
import zlib
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.minecraft.preview import isometric, lighting, summary
from bobcrew.workshops.minecraft.preview.finishes import NEUTRAL, Finish, top_of
from bobcrew.workshops.minecraft.preview.patterns import GLOWING, TEXELS, tile
from bobcrew.workshops.minecraft.preview.scene import Scene
from bobcrew.workshops.minecraft.voxels import Grid

TEXTURE_SIDE = 4096
MAX_CELLS = TEXTURE_SIDE**2
MAX_SIDE = 1024
"""Past either of these, the build is shown with fewer and larger blocks."""
BRICK = 8
"""A ray crosses an empty cube of this side in one step."""
_EMPTY_BRICK = 0xFFFF
_TILES_IN_A_ROW = 64


def html(grid: Grid, title: str) -> str:
    scene = Scene.of(grid)
    bottom, scene = int(scene.cells.any(axis=(1, 2)).argmax()), scene.cropped()
    while scene.cells.size > MAX_CELLS or max(scene.cells.shape) > MAX_SIDE:
        scene = scene.halved()
    script, style = _page("viewer.js"), _page("viewer.css")
    build = _build(scene) | {"bottom": bottom, "height": grid.size[1]}
    page = Template(_page("viewer.html")).substitute(
        policy=f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'",
        title=escape(title),
        size=escape(summary.extent(grid)),
        note=f"The build is so large that each block drawn is {scene.scale} wide." if scene.scale > 1 else "",
        materials="".join(map(_row, summary.gather(grid))),
        build=json.dumps(build).replace("<", "\\u003c"),
        script=script,
        style=style,
    )
    # A file's name may hold half a surrogate pair, which UTF-8 cannot.
    return encodable(page)


def _page(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _row(need: summary.Need) -> str:
    colour = bytes(top_of(need.block).colour).hex()
    swatch = f'<svg width="14" height="14"><rect width="14" height="14" rx="3" fill="#{colour}"/></svg>'
    return f'<tr><td>{swatch}{escape(need.label)}</td><td title="{need.count:,}">{need.amount}</td></tr>'


def _build(scene: Scene) -> dict[str, Any]:
    """What the script reads. `integers` and `numbers` are the shader's uniforms."""
    height, length, width = scene.cells.shape
    table, finishes = _table(scene)
    side, above, front = lighting.SKYLIGHT.tolist()
    return {
        "size": (width, height, length),
        "scale": scene.scale,
        "shader": _page("viewer.frag"),
        "sky": isometric.SKY,
        "sun": lighting.SUN.towards,
        "integers": {"brick": BRICK, "emptyBrick": _EMPTY_BRICK},
        "numbers": {
            "skySide": side,
            "skyAbove": above,
            "skyFront": front,
            "sunlight": lighting.SUNLIGHT[1].tolist(),
            "occlusion": [lighting.OCCLUSION],
            "cut": [*(part / 255 for part in isometric.CUT), isometric.CUT_SHARE],
        },
        "textures": {
            "cells": _texture(_rows(_with_bricks(scene).ravel(), TEXTURE_SIDE)),
            "table": _texture(_rows(table, TEXTURE_SIDE)),
            "atlas": _texture(_atlas(finishes)),
        },
    }


def _table(scene: Scene) -> tuple[np.ndarray, list[Finish]]:
    """The looks and their parts, laid out as the shader says; and the finishes that their tile numbers stand for."""
    tiles = {NEUTRAL: 0}
    looks: list[tuple[float, ...]] = []
    parts: list[tuple[float, ...]] = []
    for look, medium in zip(scene.looks, scene.media, strict=True):
        looks.append((len(scene.looks) + len(parts), len(look.parts), look.bulk, medium))
        for box, faces in look.parts:
            corners = [sixteenths / 16 for sixteenths in box]
            numbers = [tiles.setdefault(face, len(tiles)) for face in faces]
            parts += [(*corners[:3], faces[0].pattern in GLOWING), (*corners[3:], 0), (*numbers, 0)]
    return np.array(looks + parts, dtype="<f4"), list(tiles)


def _with_bricks(scene: Scene) -> np.ndarray:
    cells = scene.cells.astype("<u2")
    _, length, width = cells.shape
    for y in range(0, len(cells), BRICK):
        used = cells[y : y + BRICK].any(axis=0)
        for axis in (0, 1):
            used = np.logical_or.reduceat(used, np.arange(0, used.shape[axis], BRICK), axis=axis)
        cells[y : y + BRICK, ~used.repeat(BRICK, axis=0).repeat(BRICK, axis=1)[:length, :width]] = _EMPTY_BRICK
    return cells


def _atlas(finishes: list[Finish]) -> np.ndarray:
    rows = _rows(np.stack([tile(finish) for finish in finishes]), _TILES_IN_A_ROW)
    return rows.swapaxes(1, 2).reshape(-1, _TILES_IN_A_ROW * TEXELS, 4)


def _rows(items: np.ndarray, width: int) -> np.ndarray:
    padding = [(0, -len(items) % width), *[(0, 0)] * (items.ndim - 1)]
    return np.pad(items, padding).reshape(-1, width, *items.shape[1:])


def _texture(texels: np.ndarray) -> dict[str, Any]:
    data = base64.b64encode(zlib.compress(texels.tobytes(), 5)).decode()
    return {"height": texels.shape[0], "width": texels.shape[1], "data": data}
