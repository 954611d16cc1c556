"""The rows' pictures or texts on the canvas: which have room, and where.

Pixels count from the bottom left.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TypeGuard

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.document.model import Document
from knnlab.document.view import Bounds
from knnlab.scene.canvas.layers import FEW_SUBJECTS, Canvas, Layer
from knnlab.scene.canvas.points import STARS, few_queries
from knnlab.scene.frame import Boxes
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.rows.pictures import PLACEHOLDER, row_pixels
from knnlab.scene.rows.words import row_text
from knnlab.scene.shapes import Colour, Labels, Lines, Markers, Pixels, Shape, Tiles

_TEXT_SIZE = 11
_TEXT_TILE = (164, 34)
_GRID_SIDE, _THUMBNAIL_SIDE = 28, 42
FRAME = 2
TEXT_LINES = 2
TEXT_MARGIN = 5
LINE_HEIGHT = 1.2
_SMALLEST_PLOT = 200  # pixels a side; a smaller plot is itself a thumbnail
_SUBJECT_GROWTH = 16
_PICTURE_AIR, _TEXT_AIR = (9, 9), (24, 32)  # between tiles, so that the points still show
_POINT_ROOM = 11
_MOST_CANDIDATES = 20_000
# Where a subject's tile may stand: round its point, from near to far.
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_RINGS = np.array([0, 14, 32, 56, 90])


def with_tiles(layer: Layer, canvas: Canvas) -> Layer:
    """Add the tiles: those of the subjects and a few queries on top, the rest over the lines.

    The rest and the names of all the points would hide each other. The names give way, unless the
    user has asked for them.
    """
    document, view, appearance = canvas.document, canvas.view, canvas.appearance
    if not view.show_pictures or (not document.has_pictures and document.text_column is None):
        return layer
    shapes = [*layer.under, *layer.over]
    points = next(s for s in shapes if isinstance(s, Markers) and s.key == "points")
    rows = dict.fromkeys([*canvas.subjects, *few_queries(canvas)])
    is_text, zoom = not document.has_pictures, appearance.zoom
    side = _GRID_SIDE if document.pictures is None else _THUMBNAIL_SIDE
    width, height = _TEXT_TILE if is_text else (side, side)
    others = Tiles(
        points=points,
        face=_faces(document),
        size=(width * zoom, height * zoom),
        subjects=tuple(row for row in rows if not np.isnan(points.xy[row]).any()),
        of_subjects=False,
        kept_clear=tuple(filter(_must_show, layer.over)),
        paper=appearance.theme.paper,
        ink=appearance.theme.ink,
        text_size=_TEXT_SIZE * zoom if is_text else None,
    )
    if not view.show_names:
        place = shapes.index(points) + 1
        lines = [s for s in shapes[place:] if _is_line(s)]
        shapes[place:] = [*lines, others, *(s for s in shapes[place:] if not _is_line(s))]
        shapes = [s for s in shapes if not (isinstance(s, Labels) and s.key.startswith("names"))]
    return replace(layer, under=(), over=(*shapes, replace(others, of_subjects=True)))


def _is_line(shape: Shape) -> bool:
    """Whether it is a line, or the cross in the middle of one."""
    return shape.key.endswith("crosses") if isinstance(shape, Markers) else isinstance(shape, Lines)


def _must_show(shape: Shape) -> TypeGuard[Labels | Markers]:
    if isinstance(shape, Markers):
        return shape.key in ("centres", STARS) and len(shape.xy) <= 2 * FEW_SUBJECTS
    return isinstance(shape, Labels)


@cached_by_identity(key=lambda d: (d.values, d.pictures, d.source, d.other_columns, d.text_column))
def _faces(document: Document) -> Callable[[int], Pixels | str]:
    """What gives a row's picture or text. It is cached, so that painters can keep what they
    drew."""
    return partial(_picture if document.has_pictures else row_text, document)


def _picture(document: Document, row: int) -> Pixels:
    pixels = row_pixels(document, row)
    return PLACEHOLDER if pixels is None else pixels


@dataclass(frozen=True)
class PlacedTile:
    row: int
    x: float  # of its middle
    y: float
    width: float
    height: float
    colour: Colour
    point: tuple[float, float]

    def holds(self, x: float, y: float) -> bool:
        return abs(x - self.x) <= self.width / 2 and abs(y - self.y) <= self.height / 2


def placed_tiles(
    tiles: Tiles, bounds: Bounds, size: tuple[float, float], shrink: float = 1.0
) -> list[PlacedTile]:
    """The tiles that have room: no two overlap, and none is cut by the edge of the plot."""
    if min(size) < _SMALLEST_PLOT:
        return []
    left, right, bottom, top = bounds
    scale = np.divide(size, (right - left, top - bottom))
    xy, corner = tiles.points.xy, np.array([left, bottom]) * scale
    is_text, half = tiles.text_size is not None, shrink * np.array(tiles.size) / 2

    def is_inside(middles: Floats, half: Floats) -> Bools:
        inside: Bools = ((middles - corner >= half) & (middles - corner <= size - half)).all(1)
        return inside

    def tile(row: int, middle: Floats, half: Floats) -> PlacedTile:
        (x, y), (across, up) = (middle - corner).tolist(), (xy[row] * scale - corner).tolist()
        width, height = (2 * half).tolist()
        return PlacedTile(row, x, y, width, height, _colour(tiles, row), (across, up))

    taken, subjects = _kept_clear(tiles, scale), []
    large = half if is_text else half + shrink * _SUBJECT_GROWTH / 2
    around = (_SIDES * (large + _POINT_ROOM + _RINGS[:, None, None])).reshape(-1, 2)
    for row in tiles.subjects:
        places = xy[row] * scale + around
        is_free = (taken.cover(places, large) == 0) & is_inside(places, large)
        if is_free.any() and is_inside(xy[row, None] * scale, np.zeros(2)).all():
            subjects.append(tile(row, middle := places[is_free.argmax()], large))
            taken = taken.plus(middle[None], large + 2)
    if tiles.of_subjects:
        return subjects

    # Chosen without regard to the step, so that a step takes tiles away but moves none.
    pitch = (2 * half + shrink * np.array(_TEXT_AIR if is_text else _PICTURE_AIR)) / scale
    # Rounded up to a quarter of an octave, so that a slight change of size moves none either.
    across, up = 2 ** (np.ceil(4 * np.log2(pitch)) / 4)
    rows = _spaced(xy, bounds, (across, up))
    middles = xy[rows] * scale + (0, (half[1] + 7) * is_text)
    is_free = (taken.cover(middles, half) == 0) & is_inside(middles, half)
    return [
        tile(row, middle, half)
        for row, middle in zip(rows[is_free].tolist(), middles[is_free], strict=True)
        if row not in tiles.subjects
    ]


def _kept_clear(tiles: Tiles, scale: Floats) -> Boxes:
    marked = [each.xy for each in tiles.kept_clear if isinstance(each, Markers)]
    xy = np.concatenate([tiles.points.xy[list(tiles.subjects)], *marked])
    xy = xy[~np.isnan(xy).any(axis=1)]
    return Boxes.of_texts(tiles.kept_clear, scale).plus(xy * scale, _POINT_ROOM - 1)


def _colour(tiles: Tiles, row: int) -> Colour:
    points = tiles.points
    style = points.styles[0 if points.style_of is None else points.style_of[row]]
    is_hollow = style.fill is None or style.fill[:7] == tiles.paper
    return (style.edge if is_hollow else style.fill) or tiles.ink


@lru_cache(maxsize=2)
def _scrambled(count: int) -> Ints:
    """The rows in an order that favours no part of a sorted table, and that a new row keeps."""
    # Multiplicative hashing: the factor is about 2³² over the golden ratio.
    return np.argsort(np.arange(count, dtype=np.uint32) * np.uint32(2654435761))


@cached_by_identity(size=2)
def _scrambled_places(xy: Floats) -> Floats:
    return np.ascontiguousarray(xy[_scrambled(len(xy))].T)


@cached_by_identity()
def _spaced(xy: Floats, bounds: Bounds, pitch: tuple[float, float]) -> Ints:
    """Rows in and around the view, no two of them within `pitch` both across and up.

    Each row in turn is taken if it has room. A grid that is fixed to the data first keeps one
    row in each of its cells, so this is quick, and a pan shows the same rows.
    """
    (left, right, bottom, top), (across, up), (x, y) = bounds, pitch, _scrambled_places(xy)
    near = (x > left - 2 * across) & (x < right + 2 * across)
    near &= (y > bottom - 2 * up) & (y < top + 2 * up)
    ranks = np.flatnonzero(near)[:_MOST_CANDIDATES]
    if not len(ranks):
        return ranks
    x, y = x[ranks] / across, y[ranks] / up
    # In units of the pitch. The first row of each cell of half a pitch stands for that cell.
    column, line = (np.floor(2 * each) for each in (x, y))
    column, line = column - column.min(), line - line.min()
    firsts = np.sort(np.unique(column * (line.max() + 1) + line, return_index=True)[1])
    chosen = firsts[list(_with_room(x[firsts].tolist(), y[firsts].tolist()))]
    rows: Ints = _scrambled(len(xy))[ranks[chosen]]
    return rows


def _with_room(xs: list[float], ys: list[float]) -> Iterator[int]:
    """The places that are at least 1 away, across or up, from every earlier one that was kept."""
    rivals: dict[tuple[float, float], list[tuple[float, float]]] = {}
    for index, (x, y) in enumerate(zip(xs, ys, strict=True)):
        column, line = x // 1, y // 1
        if not any(abs(x - a) < 1 and abs(y - b) < 1 for a, b in rivals.get((column, line), ())):
            for right in (-1, 0, 1):
                for up in (-1, 0, 1):
                    rivals.setdefault((column + right, line + up), []).append((x, y))
            yield index


def text_lines(text: str, room: float, width_of: Callable[[str], float]) -> list[str]:
    """As much of a text as a tile holds. A line breaks inside a word only if it has to."""
    lines: list[str] = []
    rest = text[:200]
    while rest and len(lines) < TEXT_LINES:
        if width_of(rest) <= room:
            return [*lines, rest]
        ending = "…" * (len(lines) == TEXT_LINES - 1)
        fitting = next(n for n in range(len(rest) + 1) if width_of(rest[: n + 1] + ending) > room)
        space = rest.rfind(" ", 0, fitting + 1)
        cut = space if space > 0 and not ending else fitting
        lines.append(rest[:cut].rstrip() + ending)
        rest = rest[cut:].lstrip()
    return lines
