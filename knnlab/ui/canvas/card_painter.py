"""Rows' pictures and texts through a QPainter."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPixmap

from knnlab.document.view import Bounds
from knnlab.scene.appearance import channels
from knnlab.scene.card_layout import (
    FRAME,
    LINE_HEIGHT,
    TEXT_MARGIN,
    PlacedCard,
    placed_cards,
    text_lines,
)
from knnlab.scene.shapes import Cards, Colour, Pixels
from knnlab.ui.row_card import pixmap_of
from knnlab.ui.widgets import without_engine

Face = Callable[[int], Pixels | str]


def draw_cards(
    painter: QPainter, cards: Cards, bounds: Bounds, size: tuple[float, float], ratio: float
) -> list[PlacedCard]:
    """Gives the cards that it drew, each as large as what it holds."""
    drawn, height = [], size[1]
    for card in placed_cards(cards, bounds, size):
        if cards.text_size is None:
            sprite = _pictures(cards.face)(card.row, round(card.width - 2 * FRAME), ratio)
        else:
            look = cards.text_size, cards.ink, cards.paper
            sprite = _text(str(cards.face(card.row)), card.width, *look, ratio)
        if not sprite.isNull():
            width, tall = sprite.width() / ratio, sprite.height() / ratio
            drawn.append((replace(card, width=width + 2 * FRAME, height=tall + 2 * FRAME), sprite))
    for card, _ in drawn:
        if not card.holds(*card.point):
            painter.setPen(QPen(QColor(*channels(card.colour)), 1.2))
            painter.drawLine(QLineF(card.point[0], height - card.point[1], card.x, height - card.y))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for card, sprite in drawn:
        left, top = round(card.x - card.width / 2), round(height - card.y - card.height / 2)
        painter.fillRect(QRectF(left, top, card.width, card.height), QColor(*channels(card.colour)))
        painter.drawPixmap(QPointF(left + FRAME, top + FRAME), sprite)
    return [card for card, _ in drawn]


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
    font = QFont()
    font.setPixelSize(round(size))
    metrics = QFontMetricsF(font)
    lines = text_lines(text, room - 2 * TEXT_MARGIN, metrics.horizontalAdvance)
    if not lines:
        return QPixmap()
    width = max(map(metrics.horizontalAdvance, lines)) + 2 * (TEXT_MARGIN - FRAME)
    pitch = LINE_HEIGHT * size
    sprite = QPixmap(math.ceil(width * ratio), math.ceil((len(lines) * pitch + 3) * ratio))
    sprite.setDevicePixelRatio(ratio)
    sprite.fill(QColor(*channels(paper)))
    with QPainter(sprite) as painter:
        painter.setFont(font)
        painter.setPen(QColor(*channels(ink)))
        for index, line in enumerate(lines):
            box = QRectF(0, 1 + index * pitch, width, pitch)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, line)
    return without_engine(sprite)
