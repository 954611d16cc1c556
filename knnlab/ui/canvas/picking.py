"""What lies under the mouse."""

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.scene.raster import PixelGrid
from knnlab.ui.canvas.painter import Viewport

_BLOCK = 2**16  # rows at a time, so that the temporaries stay in the processor's cache


def rows_in_box(xy: Floats, corner: Floats, opposite: Floats) -> Ints:
    (left, bottom), (right, top) = np.minimum(corner, opposite), np.maximum(corner, opposite)
    found = [np.empty(0, dtype=int)]
    for start in range(0, len(xy), _BLOCK):
        x, y = xy[start : start + _BLOCK].T
        strip = np.flatnonzero((x >= left) & (x <= right))
        found.append(start + strip[(y[strip] >= bottom) & (y[strip] <= top)])
    return np.concatenate(found)


def rows_near(
    xy: Floats, area: Viewport, pixel: Floats, reach: float, grid: PixelGrid | None = None
) -> Ints:
    """Within `reach` pixels, nearest first; of two on the same spot, the one drawn on top.

    With the `grid` that drew them, only the points that can be seen there are looked at.
    """
    if grid is None:
        rows = rows_in_box(xy, area.units(pixel - reach), area.units(pixel + reach))[::-1]
    else:
        place = np.array([pixel[0], area.height - pixel[1], reach]) * area.pixel_ratio
        rows = grid.seen_around(*place)[::-1]
    gaps = np.hypot(*(area.pixels(xy[rows]) - pixel).T)
    order = np.argsort(gaps, kind="stable")
    near: Ints = rows[order[gaps[order] <= reach]]
    return near


def gaps_to_segments(spots: Floats, starts: Floats, ends: Floats) -> Floats:
    """From one spot to many segments, or from many spots to one segment."""
    span, offset = ends - starts, spots - starts
    along = (offset * span).sum(axis=-1) / np.maximum((span * span).sum(axis=-1), 1e-12)
    gaps: Floats = np.hypot(*(offset - np.clip(along, 0, 1)[..., None] * span).T)
    return gaps


def rows_along(xy: Floats, area: Viewport, start: Floats, end: Floats, reach: float) -> Ints:
    """Within `reach` pixels of a stroke, so that a fast drag skips nothing."""
    low, high = np.minimum(start, end) - reach, np.maximum(start, end) + reach
    rows = rows_in_box(xy, area.units(low), area.units(high))
    return rows[gaps_to_segments(area.pixels(xy[rows]), start, end) <= reach]


def pair_near(xy: Floats, pairs: Ints, area: Viewport, pixel: Floats, reach: float) -> int | None:
    starts, ends = (area.pixels(xy.take(rows, axis=0)) for rows in pairs.T)
    gaps = gaps_to_segments(pixel, starts, ends)
    near = np.flatnonzero(gaps <= reach)
    return int(near[gaps[near].argmin()]) if len(near) else None
