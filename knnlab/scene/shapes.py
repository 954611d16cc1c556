"""The shapes of a scene, and the outlines of its markers.

Positions are in the plot's units, sizes in pixels at 96 dpi.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import Floats, Ints
from knnlab.document.view import Bounds

Colour = str  # "#rrggbb" or "#rrggbbaa"
Dashes = tuple[float, ...]  # lengths on and off, in pixels; empty for a solid line
Anchor = tuple[float, float]  # a spot of a text: 0, ½ or 1 of each side, from the bottom left
Pixels = NDArray[np.uint8]  # (height, width, 3), the top row first


@dataclass(frozen=True)
class MarkerStyle:
    symbol: str  # a key of `OUTLINES`
    size: float  # the diameter of a circle of the same visual weight
    fill: Colour | None = None
    edge: Colour | None = None
    edge_width: float = 1.0
    offset: tuple[float, float] = (0.0, 0.0)  # pixels right and up, for a badge beside a point


@dataclass(frozen=True, eq=False)
class Markers:
    """Symbols at points, in row order. Those with a NaN position or a style of -1 are left out."""

    xy: Floats  # (n, 2); pass the same array from step to step, so that drawing can be cached
    styles: tuple[MarkerStyle, ...]
    style_of: Ints | None = None  # None: all take the first style
    key: str = ""  # markers with the same key and count glide from one scene to the next

    @property
    def style_indexes(self) -> Ints:
        return np.zeros(len(self.xy), np.int8) if self.style_of is None else self.style_of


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
    """Texts at points: plain text, never markup."""

    xy: Floats
    texts: tuple[str, ...]
    colour: Colour
    size: float = 12.0
    offset: tuple[float, float] = (0.0, 0.0)  # pixels right and up
    anchor: Anchor = (0.5, 0.5)  # the spot that is at xy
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
    """One plot: its shapes, bounds, axes and legend."""

    shapes: tuple[Shape, ...]  # back to front
    bounds: Bounds  # at least this much is shown
    aspect: float | None = None  # pixels per unit of y over pixels per unit of x; None is free
    x_axis: Axis = Axis()
    y_axis: Axis = Axis()
    grid: bool = True
    title: str = ""
    subtitle: str = ""  # under the title, in a grid
    legend: tuple[LegendEntry, ...] = ()
    remark: str = ""  # a warning that belongs on the plot, such as "this map is a slice"


def _polygon(corners: int, radii: tuple[float, ...], turn: float = 0.0) -> Floats:
    angles = np.radians(90 + turn) + np.linspace(0, 2 * np.pi, corners, endpoint=False)
    reach = np.resize(radii, corners)
    return np.column_stack([reach * np.cos(angles), reach * np.sin(angles)])


def _cross(arm: float, width: float, turn: float = 0.0) -> Floats:
    # One arm as complex numbers: multiplying by i turns it a quarter.
    quarter = np.array([arm - width * 1j, arm + width * 1j, width + width * 1j])
    corners = np.concatenate([quarter * 1j**side for side in range(4)]) * np.exp(1j * turn)
    return np.column_stack([corners.real, corners.imag])


# Closed polygons, y upward, for a marker of size 1. All lie within 1 of the origin.
OUTLINES: dict[str, Floats] = {
    "circle": _polygon(32, (0.5,)),
    "triangle": _polygon(3, (0.68,)),
    "square": _polygon(4, (0.62,), 45),
    "diamond": _polygon(4, (0.64,)),
    "nabla": _polygon(3, (0.68,), 180),
    "pentagon": _polygon(5, (0.57,)),
    "left": _polygon(3, (0.68,), 90),
    "hexagon": _polygon(6, (0.55,)),
    "right": _polygon(3, (0.68,), -90),
    "hourglass": 0.48 * np.array([(-1, 1), (1, 1), (0.3, 0), (1, -1), (-1, -1), (-0.3, 0)]),
    "star": _polygon(10, (0.72, 0.31)),
    "plus": _cross(0.55, 0.16),
    "cross": _cross(0.58, 0.12, np.pi / 4),
    "tick": np.array(
        [(-0.55, 0.0), (-0.38, 0.17), (-0.17, -0.05), (0.38, 0.5), (0.55, 0.33), (-0.17, -0.4)]
    ),
    "pin": np.vstack([_polygon(16, (0.34,), 180)[3:-2] + np.array([0, 0.25]), [(0.0, -0.6)]]),
}
CLASS_SYMBOLS = (
    "circle", "triangle", "square", "diamond", "nabla", "pentagon", "left", "hexagon", "right",
    "hourglass",
)  # fmt: skip
