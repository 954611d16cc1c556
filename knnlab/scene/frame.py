"""Fitting a scene's bounds to a picture, and placing its ticks."""

import math

from knnlab.document.view import Bounds
from knnlab.i18n import number
from knnlab.scene.shapes import Axis, round_ticks


def widened(bounds: Bounds, aspect: float | None, width: float, height: float) -> Bounds:
    """The bounds that fill `width` × `height` pixels at a scene's aspect, with the same centre."""
    if aspect is None:
        return bounds
    left, right, bottom, top = bounds
    unit = min(width / (right - left), height / aspect / (top - bottom))
    x, y = (left + right) / 2, (bottom + top) / 2
    half_x, half_y = width / unit / 2, height / (unit * aspect) / 2
    return x - half_x, x + half_x, y - half_y, y + half_y


def ticks(axis: Axis, low: float, high: float, most: int) -> list[tuple[float, str]]:
    """The axis's own ticks, or round numbers with just enough digits to tell them apart."""
    if axis.ticks is not None:
        return [(position, text) for position, text in axis.ticks if low <= position <= high]
    positions = round_ticks(low, high, max(most, 2))
    if len(positions) < 2:
        return [(position, number(position)) for position in positions]
    place = math.floor(math.log10(positions[1] - positions[0]) + 0.01)
    size = math.floor(math.log10(max(abs(positions[0]), abs(positions[-1]))))
    spec = f".{max(0, -place)}f" if -5 < size < 6 else f".{size - place + 1}g"
    return [(position, number(position, spec) if position else "0") for position in positions]
