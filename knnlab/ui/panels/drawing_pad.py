"""A small pad on which the user draws a query."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from knnlab.i18n import msg, tr
from knnlab.ui import widgets
from knnlab.ui.canvas.painter import colour, pen
from knnlab.ui.state.session import Session

_SIDE = 116


@dataclass(frozen=True)
class Drawing:
    strokes: tuple[tuple[tuple[float, float], ...], ...] = ()  # in shares of the pad's sides


class DrawingPad(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setCursor(Qt.CursorShape.CrossCursor)
        widgets.describe(self, msg("Drawing pad"), msg("Draw a query. A right click clears it."))
        session.watch(self._follow, "document", Drawing)
        self._follow()

    def _follow(self) -> None:
        if grid := self._session.document.grid:
            shape = min(max(grid.width / grid.height, 0.5), 2)
            self.setFixedSize(round(_SIDE * min(shape, 1)), round(_SIDE / max(shape, 1)))
        self.update()

    def _place(self, event: QMouseEvent) -> tuple[float, float]:
        x, y = event.position().x() / self.width(), event.position().y() / self.height()
        return min(max(x, 0), 1), min(max(y, 0), 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        strokes = (*self._session.panel_state(Drawing).strokes, (self._place(event),))
        draws = event.button() == Qt.MouseButton.LeftButton
        self._session.set_panel_state(Drawing(strokes if draws else ()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        strokes = self._session.panel_state(Drawing).strokes
        if strokes and event.buttons() & Qt.MouseButton.LeftButton:
            last = (*strokes[-1], self._place(event))
            self._session.set_panel_state(Drawing((*strokes[:-1], last)))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, strokes = self._session.appearance.theme, self._session.panel_state(Drawing).strokes
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.muted))
            painter.setBrush(colour(theme.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            if not strokes:
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, tr("Draw here"))
            ink = pen(theme.ink, 8)
            ink.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(ink)
            for stroke in strokes:
                points = [QPointF(x * self.width(), y * self.height()) for x, y in stroke]
                painter.drawPoint(points[0])
                painter.drawPolyline(QPolygonF(points))
