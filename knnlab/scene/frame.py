"""A plot's room: its bounds, their ticks, and the boxes that keep its texts apart."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.document.view import Bounds
from knnlab.i18n import number
from knnlab.scene.shapes import Axis, Labels, Shape

Size = tuple[float, float]
NOMINAL_SIZE = (760, 430)  # in pixels, of a plot whose size is not known yet
TOLERATED = 20  # square pixels of overlap that leave a text readable


def widened(bounds: Bounds, aspect: float | None, width: float, height: float) -> Bounds:
    """The bounds that fill `width` × `height` pixels at a scene's aspect, with the same centre."""
    if aspect is None:
        return bounds
    left, right, bottom, top = bounds
    unit = min(width / (right - left), height / aspect / (top - bottom))
    x, y = (left + right) / 2, (bottom + top) / 2
    half_x, half_y = width / unit / 2, height / (unit * aspect) / 2
    return x - half_x, x + half_x, y - half_y, y + half_y


def grown(bounds: Bounds, share: float) -> Bounds:
    """The bounds with a margin on each side, as a share of their width and height."""
    left, right, bottom, top = bounds
    across, up = share * (right - left), share * (top - bottom)
    return left - across, right + across, bottom - up, top + up


def rectangle(left: float, right: float, bottom: float, top: float) -> Floats:
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """At most about `most` multiples of 1, 2 or 5 times a power of ten."""
    rough = (high - low) / max(most, 1)
    # Steps of only a few floats would round to the same place.
    if not 16 * math.ulp(max(abs(low), abs(high))) < rough < math.inf:
        return []
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def ticks(axis: Axis, low: float, high: float, most: int) -> list[tuple[float, str]]:
    """The axis's own ticks, or round numbers with just enough digits to tell them apart."""
    if axis.ticks is not None:
        return [(position, text) for position, text in axis.ticks if low <= position <= high]
    positions = round_ticks(low, high, max(most, 2))
    if len(positions) < 2:
        return [(position, number(position)) for position in positions]
    # The powers of ten of the step and of the largest tick give the digits that are needed.
    place = math.floor(math.log10(positions[1] - positions[0]) + 0.01)
    size = math.floor(math.log10(max(abs(positions[0]), abs(positions[-1]))))
    spec = f".{max(0, -place)}f" if -5 < size < 6 else f".{size - place + 1}g"
    return [(position, number(position, spec) if position else "0") for position in positions]


def pixels_per_unit(bounds: Bounds, aspect: float | None, size: Size) -> Floats:
    left, right, bottom, top = widened(bounds, aspect, *size)
    return np.divide(size, (right - left, top - bottom))


def half_box(letters: int, size: float) -> Floats:
    """Half the width and half the height of a text, with a little air at each end."""
    return np.array([(0.66 * letters + 0.3) * size / 2, size / 2])


def in_pixels(xy: Floats, scale: Floats) -> Floats:
    """Positions times `pixels_per_unit`. What has no place is put far from all the rest."""
    return np.where(np.isnan(xy), -1e30, xy * scale)


@dataclass(frozen=True, eq=False)
class Boxes:
    """The rectangles that texts and marks already take, in pixels."""

    middles: Floats
    halves: Floats  # half the width and half the height

    @classmethod
    def of_texts(cls, shapes: Iterable[Shape], scale: Floats) -> Self:
        middles, halves = [np.empty((0, 2))], [np.empty((0, 2))]
        for labels in shapes:
            if isinstance(labels, Labels):
                half = np.array([half_box(len(text), labels.size) for text in labels.texts])
                shift = labels.offset + (1 - 2 * np.array(labels.anchor)) * half
                middles.append(in_pixels(labels.xy, scale) + shift)
                halves.append(half)
        return cls(np.concatenate(middles), np.concatenate(halves))

    def plus(self, middles: Floats, half: Floats | float) -> "Boxes":
        halves = np.broadcast_to(half, middles.shape)
        return Boxes(np.vstack([self.middles, middles]), np.vstack([self.halves, halves]))

    def overlaps(self, places: Floats, half: Floats) -> Floats:
        """The area shared with each box, by place. `half` is one for all, or one for each."""
        # On each axis, two boxes overlap by the sum of their halves less the gap of their middles.
        reach = np.reshape(half, (-1, 1, 2)) + self.halves
        sides = (reach - np.abs(places[:, None] - self.middles)).clip(0)
        areas: Floats = sides[..., 0] * sides[..., 1]
        return areas

    def cover(self, places: Floats, half: Floats) -> Floats:
        """The area that a box would hide at each of `places`."""
        area: Floats = self.overlaps(places, half).sum(axis=1)
        return area


NO_BOXES = Boxes(np.empty((0, 2)), np.empty((0, 2)))
