"""The shapes of a scene. Positions are in the plot's units, sizes in pixels at 96 dpi."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import Floats, Ints
from knnlab.document.view import Bounds

Colour = str  # "#rrggbb" or "#rrggbbaa"
Dashes = tuple[float, ...]  # lengths on and off, in pixels; empty for a solid line
Pixels = NDArray[np.uint8]  # (height, width, 3), the top row first


@dataclass(frozen=True)
class MarkerStyle:
    symbol: str  # a key of `symbols.OUTLINES`
    size: float  # the diameter of a circle of the same visual weight
    fill: Colour | None = None
    edge: Colour | None = None
    edge_width: float = 1.0
    offset: tuple[float, float] = (0.0, 0.0)  # pixels right and up, for a badge beside a point


@dataclass(frozen=True, eq=False)
class Markers:
    """Drawn in row order. Those with a NaN position or a style of -1 are not drawn."""

    xy: Floats  # (n, 2); pass the same array from step to step, so that drawing can be cached
    styles: tuple[MarkerStyle, ...]
    style_of: Ints | None = None  # None: all take the first style
    key: str = ""  # markers with the same key and count glide from one scene to the next


@dataclass(frozen=True, eq=False)
class Lines:
    starts: Floats  # (m, 2)
    ends: Floats
    colour: Colour
    width: float = 1.0
    dashes: Dashes = ()
    key: str = ""  # as for markers


@dataclass(frozen=True, eq=False)
class Path:
    xy: Floats
    colour: Colour | None = None
    width: float = 1.0
    dashes: Dashes = ()
    fill: Colour | None = None
    closed: bool = False


@dataclass(frozen=True, eq=False)
class Raster:
    rgba: NDArray[np.uint8]  # (height, width, 4), the bottom row first
    bounds: Bounds
    smooth: bool = False


@dataclass(frozen=True, eq=False)
class Labels:
    """Plain text, never markup."""

    xy: Floats
    texts: tuple[str, ...]
    colour: Colour
    size: float = 12.0
    offset: tuple[float, float] = (0.0, 0.0)  # pixels right and up
    anchor: tuple[float, float] = (
        0.5,
        0.5,
    )  # the spot of the text at xy: 0, ½ or 1, from bottom left
    bold: bool = False
    halo: Colour | None = None  # drawn round the letters, to keep them readable over lines
    key: str = ""  # as for markers


@dataclass(frozen=True, eq=False, kw_only=True)
class Tiles:
    """Rows' pictures or texts. Whoever draws them knows the room, and asks `placed_tiles`."""

    points: Markers  # every row; a tile is framed in the colour of its marker
    face: Callable[[int], Pixels | str]  # a row's picture, or its text
    size: tuple[float, float]  # the most room that a tile takes
    subjects: tuple[int, ...]  # the rows spoken of, whose tiles stand beside them
    of_subjects: bool  # draw those tiles, or else the tiles of the other rows
    kept_clear: tuple[Labels | Markers, ...]
    paper: Colour
    ink: Colour
    text_size: float | None = None  # None for pictures


PlainShape = Markers | Lines | Path | Raster | Labels
Shape = PlainShape | Tiles


@dataclass(frozen=True)
class Axis:
    label: str = ""
    ticks: tuple[tuple[float, str], ...] | None = None  # None: round numbers, chosen when drawn


@dataclass(frozen=True)
class LegendEntry:
    text: str
    marker: MarkerStyle | None = None
    line: Colour | None = None
    dashes: Dashes = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    shapes: tuple[Shape, ...]  # back to front
    bounds: Bounds  # at least this much is shown
    aspect: float | None = None  # pixels per unit of y over pixels per unit of x; None is free
    x_axis: Axis = Axis()
    y_axis: Axis = Axis()
    grid: bool = True
    title: str = ""
    legend: tuple[LegendEntry, ...] = ()
    remark: str = ""  # a warning that belongs in the picture, such as "this map is a slice"


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """At most about `most` multiples of 1, 2 or 5 times a power of ten."""
    rough = (high - low) / max(most, 1)
    if not 0 < rough < math.inf:
        return []
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
