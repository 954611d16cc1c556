"""What a step shows, in rows and feature space: never in pixels or colours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.links import Links
from knnlab.core.narration.calculation import Calculation, WorksheetQuestion
from knnlab.core.narration.dendrogram import Dendrogram
from knnlab.i18n import Text


class Mark(Enum):
    FOCUS = auto()  # the point that the sentence is about
    RELATED = auto()  # a neighbour, a partner, a member of the same group
    PROBLEM = auto()  # blocks a move, ties, or is part of a conflict
    PINNED = auto()
    MEDOID = auto()
    HELD_OUT = auto()  # in the validation fold
    RIGHT = auto()
    WRONG = auto()
    MOVED = auto()


class Stroke(Enum):
    MEASURE = auto()  # a distance being compared
    CHOSEN = auto()  # the one that wins
    FORBIDDEN = auto()
    GRAPH = auto()  # an edge of a similarity graph
    IMPLIED_MUST = auto()
    IMPLIED_CANNOT = auto()
    LIT = auto()  # a given link that the sentence is about


@dataclass(frozen=True, eq=False)
class Marks:
    rows: Ints
    mark: Mark
    name: Text | None = None  # in the legend, in place of the mark's own


@dataclass(frozen=True, eq=False)
class Segments:
    starts: Floats  # (m, d), or (d,) for a fan from one place
    ends: Floats
    stroke: Stroke
    lengths: Floats | None = None  # written beside the segments when they are few


@dataclass(frozen=True, eq=False)
class Pairs:
    """Segments between points, which follow them into an embedding."""

    pairs: Ints  # (m, 2)
    stroke: Stroke
    strengths: Floats | None = None  # 0 to 1


@dataclass(frozen=True, eq=False)
class Ball:
    centre: Floats
    radius: float
    metric: str  # a key of `METRICS`


@dataclass(frozen=True, eq=False)
class Ellipses:
    """An axis-aligned ellipse around each centre, all of one shape: a learned metric."""

    centres: Floats  # (k, d)
    radii: Floats  # (d,)


@dataclass(frozen=True, eq=False)
class Means:
    """The mean of each cluster, where that is not its centre."""

    positions: Floats


@dataclass(frozen=True, eq=False)
class Series:
    name: Text
    x: Floats | Ints
    y: Floats
    spread: tuple[Floats, Floats] | None = None  # a band: lower and upper values
    secondary: bool = False


@dataclass(frozen=True, eq=False)
class Curve:
    title: Text
    x_label: Text
    y_label: Text
    series: tuple[Series, ...]
    cursor: float | None = None  # an x to point out
    x_range: tuple[float, float] | None = None  # keeps the axis still while the curve builds up
    shares: bool = False  # y is shown as a percentage
    sets: str | None = None  # the option that a click sets to the nearest x


@dataclass(frozen=True, eq=False)
class Bars:
    title: Text
    names: tuple[Text, ...]
    heights: Floats
    classes: Ints | None = None  # the class whose colour each bar takes
    lit: tuple[int, ...] = ()
    axes: tuple[Text, Text] = ("", "")  # what the names are, and what the heights measure


@dataclass(frozen=True, eq=False)
class Matrix:
    title: Text
    values: Floats  # may hold negative values and infinity
    row_names: tuple[Text, ...] = ()
    column_names: tuple[Text, ...] = ()
    row_label: Text = ""
    column_label: Text = ""
    lit: tuple[tuple[int, int], ...] = ()  # (row, column) cells to frame
    cell_of_point: Ints | None = None  # (n, 2), -1 for none: a click on a cell lights its points
    # A last column of shares, one a row, with its name. NaN is a blank.
    margin: tuple[Text, Floats] | None = None


@dataclass(frozen=True, eq=False)
class Table:
    title: Text
    headers: tuple[Text, ...]
    cells: tuple[tuple[Text | float, ...], ...]
    rows: tuple[int, ...] = ()  # the point that each line is about


Overlay = Marks | Segments | Pairs | Ball | Ellipses | Means  # drawn on the canvas
Plot = Curve | Bars | Matrix | Dendrogram  # drawn beside it; a step shows its first
Exhibit = Overlay | Plot | Table | Calculation | WorksheetQuestion


def marked(rows: int | Ints | Sequence[int], mark: Mark = Mark.FOCUS) -> Marks:
    return Marks(np.array(rows, dtype=np.int64, ndmin=1), mark)


def tallest_bars(
    title: Text, name: Callable[[int], Text], heights: Floats, limit: int, axes: tuple[Text, Text]
) -> Bars:
    """A chart of the `limit` greatest heights, in their own order, with the greatest lit."""
    shown = np.sort(np.argsort(-heights, kind="stable")[:limit])
    lit = (int(heights[shown].argmax()),)
    return Bars(title, tuple(map(name, shown)), heights[shown], lit=lit, axes=axes)


def implied_pairs(implied: Links) -> tuple[Pairs, Pairs]:
    return (
        Pairs(implied.must_pairs, Stroke.IMPLIED_MUST),
        Pairs(implied.cannot_pairs, Stroke.IMPLIED_CANNOT),
    )
