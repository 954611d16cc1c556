"""A pyqtgraph widget that shows any scene."""

import time
from collections.abc import Callable
from dataclasses import replace
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QFontMetricsF,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPixmap,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy

from knnlab.core.arrays import Floats
from knnlab.document.view import Bounds
from knnlab.scene.appearance import Appearance
from knnlab.scene.frame import ticks, widened
from knnlab.scene.shapes import Axis, LegendEntry, Scene, Shape
from knnlab.ui.canvas.painter import ShapePainter, Viewport, colour, draw_marker, pen
from knnlab.ui.widgets import blank, pixel_font, timer

# A scene slower than this to draw is slid along during a pan, and redrawn when the mouse rests.
_QUICK_SECONDS = 0.02
_REST_MILLISECONDS = 80
_HEADING_LINES = 4


class LegendLines:
    """A scene's title and legend, in lines above the plot, where they hide nothing."""

    def __init__(self, scene: Scene, appearance: Appearance, width: float, most_lines: int) -> None:
        self._appearance = appearance
        self._placed: list[tuple[LegendEntry, QRectF]] = []
        x, line, pitch = 0.0, 0, 20 * appearance.zoom
        for entry in (*([LegendEntry(scene.title)] if scene.title else []), *scene.legend):
            needed = self._key_width(entry) + 2
            needed += QFontMetricsF(self._font(entry)).horizontalAdvance(entry.text)
            if x and x + needed > width:
                x, line = 0.0, line + 1
            if line == most_lines:
                break
            self._placed.append((entry, QRectF(x, line * pitch, min(needed, width), pitch)))
            x += needed + 14 * appearance.zoom
        self.height = self._placed[-1][1].bottom() if self._placed else 0.0

    def _key_width(self, entry: LegendEntry) -> float:
        return (28 if entry.line else 19 if entry.marker else 0) * self._appearance.zoom

    def _font(self, entry: LegendEntry) -> QFont:
        return pixel_font(12 * self._appearance.zoom, bold=not (entry.line or entry.marker))

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        zoom = self._appearance.zoom
        for entry, box in self._placed:
            key, middle = self._key_width(entry), box.center().y()
            if entry.line:
                painter.setPen(pen(entry.line, 2 * zoom, entry.dashes))
                painter.drawLine(QLineF(box.left(), middle, box.left() + key - 5 * zoom, middle))
            if entry.marker:
                draw_marker(painter, entry.marker, box.left() + (key - 5 * zoom) / 2, middle)
            font, room = self._font(entry), box.adjusted(key, 0, 0, 0)
            painter.setFont(font)
            painter.setPen(colour(self._appearance.theme.ink))
            metrics = QFontMetricsF(font)
            text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)


class _Layer(pg.GraphicsWidget):  # type: ignore[misc]
    """A rectangle of the plot that a function paints, in pixels."""

    def __init__(self, parent: pg.GraphicsWidget, draw: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self._draw = draw

    def paint(self, painter: QPainter, *_: object) -> None:
        self._draw(painter)


class PlotView(pg.GraphicsView):  # type: ignore[misc]
    """A plot of a `Scene`. pyqtgraph lays out the axes; the shapes go into a cached pixmap."""

    clicked = Signal(float, float)  # in the plot's units
    viewport_changed = Signal()

    def __init__(self, appearance: Appearance, *, steady: bool = False) -> None:
        """A `steady` plot's margins only grow, so that it does not shake from step to step."""
        bare = Axis(ticks=())
        self.shown = Scene(shapes=(), bounds=(0, 1, 0, 1), x_axis=bare, y_axis=bare, grid=False)
        super().__init__(background=colour(appearance.theme.paper))
        self.appearance = appearance
        self._steady = steady
        self._heading_room = 20 * appearance.zoom
        self._remark_room = 0
        self._fullest = self.shown  # the margins have room for its legend and remark too
        self._bounds = self.shown.bounds
        self.area = Viewport(self._bounds, 0, 0)
        self._foreground: tuple[Shape, ...] = ()
        self.shape_painter, self._foreground_painter = ShapePainter(), ShapePainter()
        self._cached: tuple[QPixmap, Viewport] | None = None
        self._slow = False
        self._rest = timer(self, self._redraw, _REST_MILLISECONDS)
        frame = self.centralWidget
        self._layer = _Layer(frame, self._paint_plot)
        self._heading_layer = _Layer(frame, lambda painter: self._heading.draw(painter))
        self._remark_layer = _Layer(frame, self._paint_remark)
        self._axes = {side: pg.AxisItem(side, parent=frame) for side in ("left", "bottom")}
        self._font = pixel_font(11 * appearance.zoom)
        self._axis_state: dict[str, tuple[str, list[tuple[float, str]]]] = {}
        self._set_up_pyqtgraph()
        self._lay_out()
        self._layer.geometryChanged.connect(self._lay_out)

    def _set_up_pyqtgraph(self) -> None:
        """Not a `PlotWidget`, which builds fifty controls for a menu that is never shown."""
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._layer.setFlag(self._layer.GraphicsItemFlag.ItemClipsToShape)
        self._layer.setSizePolicy(self.sizePolicy())
        self.centralLayout.setSpacing(0)
        self.centralLayout.addItem(self._axes["left"], 0, 0)
        self.centralLayout.addItem(self._layer, 0, 1)
        self.centralLayout.addItem(self._axes["bottom"], 1, 1)
        for axis in self._axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setPen(pen(self.appearance.theme.rule))
            axis.setTextPen(pen(self.appearance.theme.muted))
            axis.setStyle(tickFont=self._font, tickLength=3, textFillLimits=[(0, 0.95)])
            axis.setStyle(hideOverlappingLabels=False)

    def sizeHint(self) -> QSize:
        return QSize(320, 160)

    def show_scene(self, scene: Scene) -> None:
        self.shown, self._bounds = scene, scene.bounds
        self._cached = None
        self._lay_out()

    def set_bounds(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._lay_out()

    def reserve(self, legend: tuple[LegendEntry, ...], remark: str) -> None:
        """Make room now for a legend and a remark that later scenes will have."""
        self._fullest = replace(self._fullest, legend=legend, remark=remark)

    def tighten(self) -> None:
        """Give back the margins that earlier scenes needed."""
        self._heading_room, self._remark_room = 20 * self.appearance.zoom, 0
        self._axes["left"].setWidth(1)
        self._lay_out()

    def set_foreground(self, shapes: tuple[Shape, ...]) -> None:
        """Show over the scene the shapes that follow the mouse, which are in no figure."""
        if shapes or self._foreground:
            self._foreground = shapes
            self._layer.update()

    def pixel_of(self, position: QPointF) -> Floats:
        """From this widget's coordinates to those of `area`."""
        corner = self._layer.scenePos()
        return np.array([position.x() - corner.x(), position.y() - corner.y()])

    def position_of(self, xy: Floats) -> QPointF:
        """From the plot's units to this widget's coordinates."""
        position: QPointF = self._layer.scenePos() + QPointF(*self.area.pixels(xy))
        return position

    def _lay_out(self) -> None:
        scene, zoom = self.shown, self.appearance.zoom
        self._heading = LegendLines(scene, self.appearance, self.width() - 20, _HEADING_LINES)
        if self.isVisible():
            fullest = LegendLines(self._fullest, self.appearance, self.width() - 20, _HEADING_LINES)
            self._heading_room = max(self._heading_room, self._heading.height, fullest.height)
        top = (self._heading_room if self._steady else self._heading.height) + 8
        # The remark goes under the axis, where it hides no point.
        room = QRect(0, 0, max(self.width() - 20, 100), self.height())
        remark = max(scene.remark, self._fullest.remark, key=len)
        box = QFontMetrics(self._font).boundingRect(room, Qt.TextFlag.TextWordWrap, remark)
        needed = box.height() if remark and self.isVisible() else 0
        self._remark_room = below = max(needed, self._remark_room if self._steady else 0)
        self._remark_layer.setGeometry(QRectF(10, self.height() - below - 2, room.width(), below))
        self._remark_layer.update()
        self.centralLayout.setContentsMargins(2, top, 10, 2 + below)
        self._heading_layer.setGeometry(QRectF(10, 3, self.width(), top))
        width, height = max(self._layer.width(), 1), max(self._layer.height(), 1)
        bounds = widened(self._bounds, scene.aspect, width, height)
        earlier = self.area
        self.area = Viewport(bounds, width, height, self.devicePixelRatioF())
        if self.area != earlier:
            self._axes["bottom"].setRange(*bounds[:2])
            self._axes["left"].setRange(*bounds[2:])
        self._ticks = (
            ticks(scene.x_axis, *bounds[:2], round(width / (60 * zoom))),
            ticks(scene.y_axis, *bounds[2:], round(height / ((60 if scene.aspect else 32) * zoom))),
        )
        self._set_axis("bottom", scene.x_axis.label, self._ticks[0])
        self._set_axis("left", scene.y_axis.label, self._ticks[1])
        self._layer.update()
        self._heading_layer.update()
        if self.area != earlier:
            if self._slow:
                self._rest.start()
            self.viewport_changed.emit()

    def _set_axis(self, side: str, title: str, marks: list[tuple[float, str]]) -> None:
        axis, metrics = self._axes[side], QFontMetrics(self._font)
        earlier_title, earlier_marks = self._axis_state.get(side, (None, None))
        self._axis_state[side] = title, marks
        if marks != earlier_marks:
            axis.setTicks([marks, []])
        if title != earlier_title:
            size = {"font-size": f"{self._font.pixelSize()}px"}
            axis.setLabel(escape(title), color=self.appearance.theme.muted, **size)
            axis.resizeEvent()  # pyqtgraph centres a title only then
        title_room = metrics.height() + 2 if title else 0
        if side == "bottom":
            if title != earlier_title:
                axis.setHeight(metrics.height() + 6 + title_room)
            return
        needed = max((metrics.horizontalAdvance(text) for _, text in marks), default=0)
        needed = min(needed, self.width() // 3) + 10 + title_room
        if self._steady:
            needed = max(needed, axis.fixedWidth or 0, round(48 * self.appearance.zoom))
        if needed != axis.fixedWidth:
            axis.setWidth(needed)

    def _redraw(self) -> None:
        self._cached = None
        self._layer.update()

    def _picture(self) -> tuple[QPixmap, Viewport]:
        """The shapes as last drawn, and for which area. They are drawn now if that is due."""
        area = self.area
        if self._cached is None or (self._cached[1] != area and not self._rest.isActive()):
            began = time.thread_time()
            self._cached = self._draw_scene(), area
            self._slow = time.thread_time() - began > _QUICK_SECONDS
        return self._cached

    def _paint_plot(self, painter: QPainter) -> None:
        area, (pixmap, drawn_for) = self.area, self._picture()
        if drawn_for == area:
            painter.drawPixmap(0, 0, pixmap)
        else:
            painter.drawPixmap(area.rectangle(drawn_for.bounds), pixmap, QRectF(pixmap.rect()))
        self._foreground_painter.draw(painter, self._foreground, area)

    def _draw_scene(self) -> QPixmap:
        area, theme = self.area, self.appearance.theme
        pixmap = blank(area.width, area.height, area.pixel_ratio, colour(theme.paper))
        with QPainter(pixmap) as painter:
            if self.shown.grid:
                painter.setPen(pen(theme.grid))
                for position, _ in self._ticks[0]:
                    x = area.pixels(np.array([position, 0]))[0]
                    painter.drawLine(QLineF(x, 0, x, area.height))
                for position, _ in self._ticks[1]:
                    y = area.pixels(np.array([0, position]))[1]
                    painter.drawLine(QLineF(0, y, area.width, y))
            self.shape_painter.draw(painter, self.shown.shapes, area)
        return pixmap

    def _paint_remark(self, painter: QPainter) -> None:
        painter.setFont(self._font)
        painter.setPen(colour(self.appearance.theme.muted))
        painter.drawText(self._remark_layer.rect(), Qt.TextFlag.TextWordWrap, self.shown.remark)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._lay_out()

    def hideEvent(self, event: QHideEvent) -> None:
        """Free the picture, which takes megabytes. It is drawn again if the plot comes back."""
        super().hideEvent(event)
        self._cached = None

    # pyqtgraph's own events misread slow clicks and fast drags, so none reaches it.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(*self.area.units(self.pixel_of(event.position())))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.ignore()

    mouseReleaseEvent = mouseDoubleClickEvent = mouseMoveEvent

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()


def render_scene(
    scene: Scene, appearance: Appearance, size: QSize, pixel_ratio: float = 1.0
) -> QPixmap:
    """The shapes alone, without axes or legend: a thumbnail."""
    bounds = widened(scene.bounds, scene.aspect, size.width(), size.height())
    area = Viewport(bounds, size.width(), size.height(), pixel_ratio)
    pixmap = blank(area.width, area.height, pixel_ratio, colour(appearance.theme.paper))
    with QPainter(pixmap) as painter:
        ShapePainter().draw(painter, scene.shapes, area)
    return pixmap
