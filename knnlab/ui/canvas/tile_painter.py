"""Painting tiles: the rows' pictures and texts, framed beside their points."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPixmap

from knnlab.document.view import Bounds
from knnlab.scene.appearance import channels
from knnlab.scene.canvas.tiles import (
    FRAME,
    LINE_HEIGHT,
    TEXT_MARGIN,
    PlacedTile,
    placed_tiles,
    text_lines,
)
from knnlab.scene.shapes import Colour, Pixels, Tiles
from knnlab.ui.widgets import blank, pixel_font, without_engine
from knnlab.ui.widgets.row_preview import pixmap_of

Face = Callable[[int], Pixels | str]


def draw_tiles(
    painter: QPainter, tiles: Tiles, bounds: Bounds, size: tuple[float, float], ratio: float
) -> list[PlacedTile]:
    """Paint the tiles that fit in view, and return them, each shrunk to what it holds."""
    drawn, height = [], size[1]
    for tile in placed_tiles(tiles, bounds, size):
        if tiles.text_size is None:
            sprite = _pictures(tiles.face)(tile.row, round(tile.width - 2 * FRAME), ratio)
        else:
            look = tiles.text_size, tiles.ink, tiles.paper
            sprite = _text(str(tiles.face(tile.row)), tile.width, *look, ratio)
        if not sprite.isNull():
            width, tall = sprite.width() / ratio, sprite.height() / ratio
            drawn.append((replace(tile, width=width + 2 * FRAME, height=tall + 2 * FRAME), sprite))
    for tile, _ in drawn:
        if not tile.holds(*tile.point):
            painter.setPen(QPen(QColor(*channels(tile.colour)), 1.2))
            painter.drawLine(QLineF(tile.point[0], height - tile.point[1], tile.x, height - tile.y))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for tile, sprite in drawn:
        left, top = round(tile.x - tile.width / 2), round(height - tile.y - tile.height / 2)
        painter.fillRect(QRectF(left, top, tile.width, tile.height), QColor(*channels(tile.colour)))
        painter.drawPixmap(QPointF(left + FRAME, top + FRAME), sprite)
    return [tile for tile, _ in drawn]


@lru_cache(maxsize=1)  # a face holds its document, so only the latest is kept
def _pictures(face: Face) -> Callable[[int, int, float], QPixmap]:
    @lru_cache(maxsize=2048)
    def picture(row: int, side: int, ratio: float) -> QPixmap:
        pixels = face(row)
        assert not isinstance(pixels, str)
        return pixmap_of(pixels, side, ratio)

    return picture


@lru_cache(maxsize=256)
def _text(text: str, room: float, size: float, ink: Colour, paper: Colour, ratio: float) -> QPixmap:
    metrics = QFontMetricsF(font := pixel_font(size))
    lines = text_lines(text, room - 2 * TEXT_MARGIN, metrics.horizontalAdvance)
    if not lines:
        return QPixmap()
    width = max(map(metrics.horizontalAdvance, lines)) + 2 * (TEXT_MARGIN - FRAME)
    pitch = LINE_HEIGHT * size
    sprite = blank(width, len(lines) * pitch + 3, ratio, QColor(*channels(paper)))
    with QPainter(sprite) as painter:
        painter.setFont(font)
        painter.setPen(QColor(*channels(ink)))
        for index, line in enumerate(lines):
            box = QRectF(0, 1 + index * pitch, width, pitch)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, line)
    return without_engine(sprite)
