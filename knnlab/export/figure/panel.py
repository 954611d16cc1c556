"""One scene in its box on a page: axes round it, and its shapes brought to pixels."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from knnlab.core.arrays import Bools, Floats
from knnlab.document.view import Bounds
from knnlab.export.figure.axes import Axes, Box
from knnlab.export.figure.lettering import CAP_HEIGHT, printable, text_width
from knnlab.scene.appearance import Theme
from knnlab.scene.canvas.names import SIDES, name_offset
from knnlab.scene.canvas.tiles import (
    FRAME,
    LINE_HEIGHT,
    TEXT_MARGIN,
    PlacedTile,
    placed_tiles,
    text_lines,
)
from knnlab.scene.frame import NO_BOXES, Boxes, rectangle, widened
from knnlab.scene.plots.matrix import CELLS
from knnlab.scene.raster import MARKER_LIMIT, PixelGrid
from knnlab.scene.rows.pictures import CRISP_UP_TO
from knnlab.scene.shapes import (
    Labels,
    Lines,
    Markers,
    MarkerStyle,
    Path,
    Pixels,
    PlainShape,
    Raster,
    Scene,
    Shape,
    Tiles,
)

_REACH = 30  # how far outside the box a shape may lie and still show in it
_FAR = 1e6
_POINT_RADIUS = 4
_CRISP_SIDE = 96  # a few pixels are enlarged to about this, or a viewer would blur them
_SQUARE = rectangle(-1, 1, -1, 1)


@dataclass(frozen=True, eq=False)
class Group:
    shapes: tuple[PlainShape, ...]
    clip: Box | None = None


@dataclass(frozen=True, eq=False)
class Panel:
    scene: Scene
    theme: Theme
    box: Box  # what the shapes fill
    axes: Axes
    least_text: float  # the size under which no text shrinks

    @cached_property
    def bounds(self) -> Bounds:
        return widened(self.scene.bounds, self.scene.aspect, self.box.width, self.box.height)

    def pixels(self, xy: Floats) -> Floats:
        (left, right, bottom, top), box = self.bounds, self.box
        scale = (box.width / (right - left), box.height / (top - bottom))
        pixels: Floats = (xy - (left, bottom)) * scale + (box.left, box.bottom)
        return pixels

    def groups(self, pixel_ratio: float) -> Iterator[Group]:
        yield Group(tuple(self._axes()))
        placed = [self._placed(shape, pixel_ratio) for shape in self.scene.shapes]
        shapes: list[PlainShape] = []
        for shape in _spaced(placed, self.box):
            shapes += self._tiles(shape) if isinstance(shape, Tiles) else [shape]
        yield Group(tuple(shapes), self.box)

    def labels(self) -> Iterator[Labels]:
        for shape in (*self._axes(), *self.scene.shapes):
            if isinstance(shape, Labels):
                yield shape
            elif isinstance(shape, Tiles) and shape.text_size is not None:
                yield from (part for part in self._tiles(shape) if isinstance(part, Labels))

    def _axes(self) -> Iterator[PlainShape]:
        return self.axes.shapes(self.box, self.pixels, self.theme, self.scene.grid)

    def _tiles(self, tiles: Tiles) -> list[PlainShape]:
        """The tiles and their leader lines."""
        size, box = tiles.text_size, self.box
        shrink = self._marker_scale if size is None else self._text_size(size) / size
        leaders, faces = list[PlainShape](), list[PlainShape]()
        for tile in placed_tiles(tiles, self.bounds, (box.width, box.height), shrink):
            middle, point = np.add([(tile.x, tile.y), tile.point], (box.left, box.bottom))
            if not isinstance(face := tiles.face(tile.row), str):
                faces += _picture(face, middle, tile)
            elif face:
                faces += _card(face, middle, tile, tiles, shrink * (size or 0))
            if len(face) and not tile.holds(*tile.point):
                leaders.append(Lines(point[None], middle[None], tile.colour, 1.2))
        return [*leaders, *faces]

    def _text_size(self, size: float) -> float:
        return max(size * max(self._marker_scale, 0.85), self.least_text)

    def _near(self, pixels: Floats) -> Bools:
        box, (x, y) = self.box, pixels.T
        near: Bools = (x > box.left - _REACH) & (x < box.right + _REACH)
        near &= (y > box.bottom - _REACH) & (y < box.top + _REACH)
        return near

    def _placed(self, shape: Shape, pixel_ratio: float) -> Shape:
        """A shape in the page's pixels, without what is out of view or has no position."""
        match shape:
            case Tiles():  # they wait for the texts to be spaced
                return shape
            case Markers():
                return self._placed_markers(shape, pixel_ratio)
            case Labels():
                pixels = self.pixels(shape.xy)
                kept = np.flatnonzero(self._near(pixels))
                scale, (right, up) = self._marker_scale, shape.offset
                return replace(
                    shape,
                    xy=pixels[kept],
                    texts=tuple(shape.texts[i] for i in kept),
                    size=self._text_size(shape.size),
                    offset=(right * scale, up * scale),
                )
            case Lines():
                starts, ends = self.pixels(shape.starts), self.pixels(shape.ends)
                kept = np.flatnonzero(np.isfinite(starts + ends).all(axis=1))
                width = shape.width * max(self._marker_scale, 0.7)
                return replace(shape, starts=starts[kept], ends=ends[kept], width=width)
            case Path():
                pixels = self.pixels(shape.xy)
                return replace(shape, xy=pixels[np.isfinite(pixels).all(axis=1)].clip(-_FAR, _FAR))
            case Raster():
                left, right, bottom, top = shape.bounds
                corners = self.pixels(np.array([(left, bottom), (right, top)]))
                (left, bottom), (right, top) = corners.tolist()
                return Raster(shape.rgba, (left, right, bottom, top))

    def _placed_markers(self, markers: Markers, pixel_ratio: float) -> Shape:
        rows = np.arange(min(len(markers.xy), MARKER_LIMIT))
        if len(markers.xy) > MARKER_LIMIT:
            size = round(self.box.width * pixel_ratio), round(self.box.height * pixel_ratio)
            grid = PixelGrid(markers.xy, self.bounds, size, pixel_ratio)
            if len(grid.in_view) > MARKER_LIMIT:
                return self._placed(grid.draw(markers), pixel_ratio)
            rows = np.asarray(grid.in_view)
        pixels = self.pixels(markers.xy[rows])
        style_of = markers.style_indexes[rows]
        kept = self._near(pixels) & (style_of >= 0)
        stays_large = markers.key.startswith(("centre", "mark MEDOID"))  # a diamond holds its cross
        scale = max(self._marker_scale, 0.7 * stays_large)
        styles = tuple(_shrunk(style, scale) for style in markers.styles)
        return Markers(pixels[kept], styles, style_of[kept], markers.key)

    @property
    def _marker_scale(self) -> float:
        """How much to shrink markers: sized for the window, they would crowd a much smaller box."""
        side = math.sqrt(self.box.width * self.box.height)
        return round(min(max(side / 400, 0.5), 1), 1) if self.scene.aspect else 1


def _shrunk(style: MarkerStyle, scale: float) -> MarkerStyle:
    right, up = style.offset
    size, width = style.size * scale, style.edge_width * scale
    return replace(style, size=size, edge_width=width, offset=(right * scale, up * scale))


def _spaced(shapes: list[Shape], box: Box) -> list[Shape]:
    """The shapes, with their texts kept apart and inside the box by their true widths. A text moves
    to another side of its point, or else is left blank. Those in front choose first. A matrix
    keeps all its numbers or none."""
    clouds = (s.xy for s in shapes if isinstance(s, Markers) and s.key in ("points", "centres"))
    points, taken, shapes = np.vstack([np.empty((0, 2)), *clouds]), NO_BOXES, list(shapes)
    cells_fit = True
    for index, labels in reversed(list(enumerate(shapes))):
        if not isinstance(labels, Labels):
            continue
        xy, texts = labels.xy.copy(), list(labels.texts)
        for row, text in enumerate(texts):
            half = np.array([text_width(text, labels.size, labels.bold) + 2, labels.size]) / 2
            middles = xy[row] + _shifts(labels, half)
            best = _best(middles, half, box, taken, points, labels.bold) if text else None
            if best is None:
                texts[row] = ""
            else:
                xy[row] += middles[best] - middles[0]
                taken = taken.plus(middles[best, None], half)
        cells_fit &= labels.key != CELLS or tuple(texts) == labels.texts
        shapes[index] = replace(labels, xy=xy, texts=tuple(texts))
    return [s for s in shapes if cells_fit or not (isinstance(s, Labels) and s.key == CELLS)]


def _shifts(labels: Labels, half: Floats) -> Floats:
    """From a point to the middle of its text: where the scene put it, then on each other side."""
    # The painter anchors a text by its capitals, which are less high than its box.
    own: Floats = labels.offset + (1 - 2 * np.array([labels.anchor])) * half * (1, CAP_HEIGHT)
    if labels.anchor == (0.5, 0.5):
        return own
    return np.vstack([own, name_offset(SIDES, float(np.hypot(*labels.offset))) + SIDES * half])


def _best(
    middles: Floats, half: Floats, box: Box, taken: Boxes, points: Floats, is_strong: bool
) -> int | None:
    """The first of the free places that hide the fewest points. Only a strong text may move
    onto a point."""
    is_inside = (middles - half >= box[::2]) & (middles + half <= box[1::2])
    free = np.flatnonzero(is_inside.all(axis=1) & (taken.cover(middles, half) == 0))
    if not len(free):
        return None
    near = points[(np.abs(points - middles[0]) < 4 * half + 50).all(axis=1)]
    hidden = NO_BOXES.plus(near, _POINT_RADIUS).overlaps(middles[free], half) > 4
    best = int(hidden.sum(axis=1).argmin())
    if is_strong or not hidden[best].any():
        return int(free[best])
    return 0 if free[0] == 0 else None


def _card(
    text: str, middle: Floats, tile: PlacedTile, tiles: Tiles, size: float
) -> Iterator[PlainShape]:
    width_of, pitch = partial(text_width, size=size), LINE_HEIGHT * size
    lines = text_lines(printable(text), tile.width - 2 * TEXT_MARGIN, width_of)
    half = np.array([max(map(width_of, lines)) + 2 * TEXT_MARGIN, len(lines) * pitch + 7]) / 2
    rises = pitch * ((len(lines) - 1) / 2 - np.arange(len(lines)))
    yield Path(middle + (half - 1) * _SQUARE, tile.colour, 1.5, fill=tiles.paper, closed=True)
    yield Labels(middle + np.outer(rises, (0, 1)), tuple(lines), tiles.ink, size)


def _picture(pixels: Pixels, middle: Floats, tile: PlacedTile) -> Iterator[PlainShape]:
    height, width, _ = pixels.shape
    longest = max(width, height)
    half = np.array([width, height]) / longest * (tile.width / 2 - FRAME)
    times = _CRISP_SIDE // longest if longest <= CRISP_UP_TO else 1
    enlarged = pixels[::-1].repeat(times, axis=0).repeat(times, axis=1)
    rgba = np.pad(enlarged, ((0, 0), (0, 0), (0, 1)), constant_values=255)
    (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
    yield Raster(rgba, (left, right, bottom, top), smooth=True)
    # Over the picture's edge, which a viewer rounds to whole pixels.
    yield Path(middle + (half + 0.4 * FRAME) * _SQUARE, tile.colour, 1.2 * FRAME, closed=True)
