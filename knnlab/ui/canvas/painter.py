"""Painting the shapes of a scene with a QPainter, quickly at any number of points or lines."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QIcon,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from knnlab.core.arrays import NONE, Bools, Floats
from knnlab.document.model import PointClass
from knnlab.document.view import Bounds
from knnlab.scene.appearance import Appearance, channels, class_symbol
from knnlab.scene.raster import MARKER_LIMIT, PixelGrid
from knnlab.scene.shapes import (
    OUTLINES,
    Colour,
    Dashes,
    Labels,
    Lines,
    Markers,
    MarkerStyle,
    Path,
    Raster,
    Shape,
    Tiles,
)
from knnlab.ui.widgets import blank, pixel_font, without_engine

if TYPE_CHECKING:
    from knnlab.scene.canvas.tiles import PlacedTile

# A smooth pen wider than a pixel costs about 100 times more, so many lines are drawn more simply.
_WIDE_LINES = 60
_SMOOTH_LINES = 1500
_MARGIN = 40  # pixels outside the plot where a shape may still reach in


@dataclass(frozen=True)
class Viewport:
    """The link between a plot's units and logical pixels, counted from the top left."""

    bounds: Bounds
    width: float
    height: float
    pixel_ratio: float = 1.0

    @property
    def origin(self) -> Floats:
        return np.array([self.bounds[0], self.bounds[3]])

    @property
    def scale(self) -> Floats:
        left, right, bottom, top = self.bounds
        return np.array([self.width / (right - left), -self.height / (top - bottom)])

    @property
    def size(self) -> Floats:
        return np.array([self.width, self.height])

    @property
    def device_size(self) -> tuple[int, int]:
        return math.ceil(self.width * self.pixel_ratio), math.ceil(self.height * self.pixel_ratio)

    def pixels(self, xy: Floats) -> Floats:
        return (xy - self.origin) * self.scale

    def units(self, pixels: Floats) -> Floats:
        return pixels / self.scale + self.origin

    def rectangle(self, bounds: Bounds) -> QRectF:
        left, right, bottom, top = bounds
        corner, opposite = self.pixels(np.array([[left, top], [right, bottom]]))
        return QRectF(QPointF(*corner), QPointF(*opposite))

    def carried(self, start: Floats, end: Floats, factor: float = 1.0) -> Bounds:
        """The bounds, zoomed by `factor`, that bring what is at pixel `start` to pixel `end`."""
        held, target = self.units(start).repeat(2), self.units(end).repeat(2)
        left, right, bottom, top = (held + (np.array(self.bounds) - target) / factor).tolist()
        return left, right, bottom, top


def colour(value: Colour) -> QColor:
    return QColor(*channels(value))


def pen(value: Colour | None, width: float = 1.0, dashes: Dashes = ()) -> QPen:
    if value is None:
        return QPen(Qt.PenStyle.NoPen)
    made = QPen(colour(value), width)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashes:
        made.setDashPattern([length / max(width, 1) for length in dashes])
    return made


def _brush(value: Colour | None) -> QBrush:
    return QBrush() if value is None else QBrush(colour(value))


def _polygon(pixels: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in pixels.tolist()])


def draw_marker(painter: QPainter, style: MarkerStyle, x: float, y: float) -> None:
    painter.setPen(pen(style.edge, style.edge_width))
    painter.setBrush(_brush(style.fill))
    painter.drawPolygon(_polygon(OUTLINES[style.symbol] * (style.size, -style.size) + (x, y)))


@lru_cache(maxsize=32)  # a scene uses about ten, of up to 500 kB each
def _atlas(styles: tuple[MarkerStyle, ...], ratio: float) -> tuple[QPixmap, Floats]:
    """The styles drawn once, side by side, and the square (x, y, side, side) that each takes."""
    sides = [2 * math.ceil((0.75 * s.size + s.edge_width + 1) * ratio) for s in styles]
    across, cell = math.ceil(math.sqrt(len(styles))), max(sides)
    squares = [(i % across * cell, i // across * cell, side, side) for i, side in enumerate(sides)]
    with QPainter(atlas := blank(across * cell, across * cell)) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for style, (x, y, side, _) in zip(styles, squares, strict=True):
            draw_marker(painter, style, (x + side / 2) / ratio, (y + side / 2) / ratio)
    return without_engine(atlas), np.array(squares, dtype=float)


class ShapePainter:
    """Paints shapes, and remembers for hit-testing where the tiles and the points fell."""

    def __init__(self) -> None:
        self._grid: PixelGrid | None = None
        self._tiles: list[PlacedTile] = []  # those on show, the uppermost last
        self._tiled: Viewport | None = None  # where they were drawn
        self._places: Floats | None = None  # of their rows
        self._pointed: PlacedTile | None = None

    def row_of_tile(self, pixel: Floats) -> int | None:
        """The row whose picture or text is at this pixel."""
        if self._tiled is None:
            return None
        x, y = pixel[0], self._tiled.height - pixel[1]
        # Pointing at a row moves the tiles, so the one last pointed at stays until it is left.
        tiles = [self._pointed, *reversed(self._tiles)]
        self._pointed = next((tile for tile in tiles if tile and tile.holds(x, y)), None)
        return None if self._pointed is None else self._pointed.row

    def draw(self, painter: QPainter, shapes: tuple[Shape, ...], viewport: Viewport) -> None:
        places = next((each.points.xy for each in shapes if isinstance(each, Tiles)), None)
        if viewport != self._tiled or places is not self._places:
            self._pointed = None
        self._tiles, self._tiled, self._places = [], viewport, places
        for shape in shapes:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            match shape:
                case Markers():
                    self._draw_markers(painter, shape, viewport)
                case Lines():
                    _draw_lines(painter, shape, viewport)
                case Path():
                    _draw_path(painter, shape, viewport)
                case Raster():
                    _draw_raster(painter, shape, viewport)
                case Labels():
                    _draw_labels(painter, shape, viewport)
                case Tiles():
                    self._draw_tiles(painter, shape, viewport)

    def _draw_tiles(self, painter: QPainter, tiles: Tiles, viewport: Viewport) -> None:
        from knnlab.ui.canvas.tile_painter import draw_tiles

        size = viewport.width, viewport.height
        self._tiles += draw_tiles(painter, tiles, viewport.bounds, size, viewport.pixel_ratio)

    def _draw_markers(self, painter: QPainter, markers: Markers, viewport: Viewport) -> None:
        xy, style_of = markers.xy, markers.style_of
        if len(xy) > MARKER_LIMIT:
            grid = self._grid_of(xy, viewport)
            if grid.count_in_view > MARKER_LIMIT:
                _draw_raster(painter, grid.draw(markers), viewport)
                return
            xy, style_of = xy[grid.in_view], None if style_of is None else style_of[grid.in_view]
        style_of = np.zeros(len(xy), dtype=int) if style_of is None else style_of
        pixels = viewport.pixels(xy)
        drawn = _within(pixels, viewport) & (style_of >= 0)
        if not drawn.any():
            return
        ratio, style_of = viewport.pixel_ratio, style_of[drawn]
        atlas, squares = _atlas(markers.styles, ratio)
        offsets = np.array([style.offset for style in markers.styles]) * (1, -1)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(style_of))
        # A fragment is its centre, its square of the atlas, then two scales, angle and opacity.
        table = fragments.ndarray()
        table[:, :2] = np.round((pixels[drawn] + offsets[style_of]) * ratio) / ratio
        table[:, 2:6] = squares[style_of]
        table[:, 6:] = (1 / ratio, 1 / ratio, 0, 1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPixmapFragments(*fragments.drawargs(), atlas)  # type: ignore[call-arg]

    def known_grid(self, xy: Floats, viewport: Viewport) -> PixelGrid | None:
        grid, place = self._grid, (viewport.bounds, viewport.device_size)
        return grid if grid and grid.xy is xy and (grid.bounds, grid.size) == place else None

    def _grid_of(self, xy: Floats, viewport: Viewport) -> PixelGrid:
        self._grid = self.known_grid(xy, viewport) or PixelGrid(
            xy, viewport.bounds, viewport.device_size, viewport.pixel_ratio
        )
        return self._grid


def _within(pixels: Floats, viewport: Viewport) -> Bools:
    x, y = pixels.T
    right, bottom = viewport.size + _MARGIN
    inside: Bools = (x > -_MARGIN) & (x < right) & (y > -_MARGIN) & (y < bottom)
    return inside


def _clipped(starts: Floats, ends: Floats, viewport: Viewport) -> Floats:
    """The visible part of each segment: Qt would dash its whole length, at any zoom."""
    # Liang–Barsky: the shares of its length at which a segment enters and leaves the rectangle.
    span = ends - starts
    safe = np.where(span == 0, 1e-12, span)
    near = (-_MARGIN - starts) / safe
    far = (viewport.size + _MARGIN - starts) / safe
    enter = np.maximum(np.maximum(*np.minimum(near, far).T), 0)[:, None]
    leave = np.minimum(np.minimum(*np.maximum(near, far).T), 1)[:, None]
    segments: Floats = np.hstack([starts + enter * span, starts + leave * span])
    return segments[np.flatnonzero(enter < leave)]


def _draw_lines(painter: QPainter, lines: Lines, viewport: Viewport) -> None:
    segments = _clipped(viewport.pixels(lines.starts), viewport.pixels(lines.ends), viewport)
    if not len(segments):
        return
    batch = PrimitiveArray(QLineF, 4)
    batch.resize(len(segments))
    if len(segments) <= _WIDE_LINES:
        stroke, shifts = pen(lines.colour, lines.width, lines.dashes), [0.0]
    else:
        smooth = len(segments) <= _SMOOTH_LINES
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
        stroke = pen(lines.colour, 1, tuple(d * viewport.pixel_ratio for d in lines.dashes))
        stroke.setCosmetic(True)
        passes = min(max(round(lines.width * viewport.pixel_ratio), 1), 5) if smooth else 1
        shifts = [(i - (passes - 1) / 2) * 0.8 / viewport.pixel_ratio for i in range(passes)]
    # A thick line is several thin ones, shifted along its unit normal.
    dx, dy = (segments[:, 2:] - segments[:, :2]).T
    across = np.column_stack([-dy, dx, -dy, dx]) / np.maximum(np.hypot(dx, dy), 1e-9)[:, None]
    painter.setPen(stroke)
    for shift in shifts:
        batch.ndarray()[:] = segments + shift * across
        painter.drawLines(*batch.drawargs())


def _draw_path(painter: QPainter, path: Path, viewport: Viewport) -> None:
    pixels = viewport.pixels(path.xy)
    polygon = _polygon(np.clip(pixels[np.isfinite(pixels).all(axis=1)], -1e6, 1e6))
    painter.setPen(pen(path.colour, path.width, path.dashes))
    painter.setBrush(_brush(path.fill))
    if path.closed or path.fill:
        painter.drawPolygon(polygon)
    else:
        painter.drawPolyline(polygon)


def _draw_raster(painter: QPainter, raster: Raster, viewport: Viewport) -> None:
    rgba = np.ascontiguousarray(raster.rgba)
    height, width, _ = rgba.shape
    image = QImage(rgba.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(viewport.rectangle(raster.bounds), image.flipped())


def _draw_labels(painter: QPainter, labels: Labels, viewport: Viewport) -> None:
    font, ratio = pixel_font(labels.size, bold=labels.bold), viewport.pixel_ratio
    pixels = viewport.pixels(labels.xy) + np.multiply(labels.offset, (1, -1))
    metrics = QFontMetricsF(font)
    for index in np.flatnonzero(_within(pixels, viewport)):
        text, (x, y) = labels.texts[index], pixels[index]
        x -= labels.anchor[0] * metrics.horizontalAdvance(text)
        y += labels.anchor[1] * metrics.capHeight()
        sprite = _lettering(text, font.toString(), labels.colour, labels.halo, ratio)
        corner = QPointF(round((x - 3) * ratio), round((y - metrics.ascent() - 3) * ratio))
        painter.drawPixmap(corner / ratio, sprite)


@lru_cache(maxsize=1024)  # a scene names at most 400 points
def _lettering(text: str, face: str, ink: Colour, halo: Colour | None, ratio: float) -> QPixmap:
    """Text with 3 pixels of room round it, kept because a halo is slow to stroke."""
    font = QFont()
    font.fromString(face)
    metrics = QFontMetricsF(font)
    sprite = blank(min(metrics.horizontalAdvance(text), 2000) + 6, metrics.height() + 6, ratio)
    baseline = QPointF(3, 3 + round(metrics.ascent()))
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if halo is not None:
            outline = QPainterPath()
            outline.addText(baseline, font, text)
            painter.strokePath(outline, pen(halo, 3))
        painter.setFont(font)
        painter.setPen(colour(ink))
        painter.drawText(baseline, text)
    return without_engine(sprite)


@lru_cache(maxsize=256)
def marker_icon(symbol: str, fill: str) -> QIcon:
    with QPainter(pixmap := blank(64, 64)) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, MarkerStyle(symbol, 44, fill), 32, 32)
    return QIcon(without_engine(pixmap))


def cluster_icon(appearance: Appearance, cluster: int) -> QIcon:
    return marker_icon("circle", appearance.cluster_colour(cluster))


def class_icon(appearance: Appearance, classes: tuple[PointClass, ...], label: int) -> QIcon:
    if label == NONE:
        return marker_icon("circle", appearance.theme.unlabelled)
    return marker_icon(class_symbol(label), appearance.class_colour(classes, label))
