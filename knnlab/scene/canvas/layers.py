"""The parts that the canvas is put together from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.document.model import Document
from knnlab.document.view import View
from knnlab.i18n import Text
from knnlab.scene.appearance import Appearance
from knnlab.scene.frame import Size
from knnlab.scene.projections.projection import Projection
from knnlab.scene.shapes import Colour, Dashes, LegendEntry, MarkerStyle, Shape

# Lines that add up to more diagonals of the plot than this make a blot.
_MOST_LENGTH = 150
_MOST_LINES = 10_000
_SHORT = 0.02
_FEW_LINES = 150
FEW_POINTS = 40  # more are a crowd
FEW_SUBJECTS = 12


@dataclass(frozen=True)
class Key:
    """A legend entry in no language yet, so that it can be remembered."""

    text: Text
    marker: MarkerStyle | None = None
    line: Colour | None = None
    dashes: Dashes = ()
    is_spoken: bool = False  # the step's sentence names the mark, so only a still figure lists it

    def entry(self) -> LegendEntry:
        return LegendEntry(str(self.text), self.marker, self.line, self.dashes)


@dataclass(frozen=True, eq=False)
class Layer:
    """What one subject adds to the canvas: shapes, legend entries and remarks."""

    under: tuple[Shape, ...] = ()  # drawn behind the points
    over: tuple[Shape, ...] = ()
    keys: tuple[Key, ...] = ()
    remarks: tuple[Text, ...] = ()


@dataclass(frozen=True, eq=False)
class Canvas:
    """What the layers are drawn from. Rows are the document's."""

    document: Document
    view: View
    projection: Projection
    appearance: Appearance
    size: Size  # of the plot, in pixels
    subjects: Sequence[int] = ()  # the rows that the step speaks of
    outcome: Ints | None = None  # each row's cluster or predicted class
    centres: Floats | None = None  # where they are drawn


def stacked(layers: list[Layer]) -> Layer:
    return Layer(
        tuple(shape for layer in layers for shape in layer.under),
        tuple(shape for layer in layers for shape in layer.over),
        tuple(key for layer in layers for key in layer.keys),
        tuple(remark for layer in layers for remark in layer.remarks),
    )


def point_size(count: int, appearance: Appearance) -> float:
    """A point's diameter in pixels, from large among a few down to a speck in a cloud. It changes
    by half pixels, so that adding one point seldom redraws the others."""
    size = np.interp(math.log10(max(count, 1)), (1.6, 2.3, 3, 4, 5), (13, 9.5, 6.5, 3.5, 2))
    return round(2 * float(size)) / 2 * appearance.zoom


def evenly(rows: Ints, most: int) -> Ints:
    """At most `most` of the rows, spread over them and ending with the last."""
    if len(rows) <= most:
        return rows
    kept: Ints = rows[np.linspace(len(rows) - 1, 0, most).astype(int)[::-1]]
    return kept


class ReadableLines:
    """Which of many lines to draw, and how strongly, for them not to make a blot."""

    def __init__(self, starts: Floats, ends: Floats, projection: Projection) -> None:
        left, right, bottom, top = projection.bounds
        gaps = ends - starts
        lengths = np.hypot(gaps[:, 0] / (right - left), gaps[:, 1] / (top - bottom)) / math.sqrt(2)
        self.kept = drawable = np.flatnonzero(~np.isnan(lengths))
        if len(drawable) > _MOST_LENGTH:
            # Short lines cost little ink. The long ones are sampled down to `_MOST_LENGTH`.
            short, long = np.flatnonzero(lengths <= _SHORT), np.flatnonzero(lengths > _SHORT)
            room = int(len(long) * _MOST_LENGTH / max(lengths[long].sum(), _MOST_LENGTH))
            self.kept = np.concatenate([evenly(short, _MOST_LINES), evenly(long, room)])
        self.is_thinned = len(self.kept) < len(drawable)
        # A few are bold and decorated. Many are drawn as hairlines, which is quick.
        self.are_few = len(self.kept) <= _FEW_LINES
        self.opacity = float(np.interp(len(self.kept), (30, _FEW_LINES, 700), (1.0, 0.6, 0.25)))
