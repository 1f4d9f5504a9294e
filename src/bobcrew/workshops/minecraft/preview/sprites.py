"""One block as seen from the south-east and above, found by casting a ray through each pixel."""

from dataclasses import dataclass

import numpy as np

from bobcrew.workshops.minecraft.preview.looks import Look

RISE = 1.25
"""A block's height on screen, in units of half its width there."""
_TOWARDS_EYE = np.array([1, 1 / RISE, 1])


@dataclass(frozen=True)
class Sprite:
    """Arrays by [row, column]."""

    covered: np.ndarray
    point: np.ndarray
    """Where in its cell the surface is, as (x, y, z) from 0 to 1."""
    axis: np.ndarray
    """Which way the surface faces: 0 east, 1 up, 2 south."""
    colour: np.ndarray


def draw(look: Look, unit: int) -> Sprite:
    """`unit` is half the block's width in pixels, and a multiple of 4 so that blocks tile exactly."""
    rows, columns = np.mgrid[: round(unit * (1 + RISE)), : 2 * unit]
    across, down = (columns + 0.5) / unit - 1, (rows + 0.5) / unit - RISE
    origin = np.stack([down + across / 2, np.zeros_like(down), down - across / 2], axis=-1)
    nearest, axis = np.full(rows.shape, -np.inf), np.zeros(rows.shape, dtype=np.intp)
    for box in np.array(look.boxes) / 16:
        behind, front = (box[:3] - origin) / _TOWARDS_EYE, (box[3:] - origin) / _TOWARDS_EYE
        distance = front.min(axis=-1)
        hit = (behind.max(axis=-1) <= distance) & (distance > nearest)
        nearest[hit], axis[hit] = distance[hit], front.argmin(axis=-1)[hit]
    covered = np.isfinite(nearest)
    point = origin + np.where(covered, nearest, 0)[..., None] * _TOWARDS_EYE
    return Sprite(covered, point, axis, np.array(look.colour) * _texture(look, point, axis)[..., None])


def _texture(look: Look, point: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """How much lighter or darker each pixel is, on a pattern of 8 by 8."""
    x, y, z = np.moveaxis(np.clip(point * 8, 0, 7.99).astype(int), -1, 0)
    u, v = np.where(axis == 0, z, x), np.where(axis == 1, z, y)
    speckle = np.random.default_rng(sum(look.colour)).uniform(-1, 1, (8, 8))
    if look.grain == "bricks":
        return np.asarray(np.where((v % 4 == 0) | (u == v // 4 * 4), 0.84, 1.05) + 0.04 * speckle[u, v])
    if look.grain == "boards":
        return np.asarray(np.where(v % 4 == 0, 0.84, 1.04) + 0.05 * speckle[u // 4, v])
    if look.grain == "panels":
        return np.where((u % 7 == 0) | (v % 7 == 0) | (u == 4), 0.78, 1.15)
    if look.grain == "bark":
        return np.asarray(1 + 0.16 * speckle[u, v // 4])
    return np.asarray(1 + (0.15 if look.grain == "rough" else 0.03) * speckle[u, v])
