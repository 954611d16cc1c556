"""The canvas: the scene view, and the mouse, pen or fingers on it."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QHelpEvent,
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QShowEvent,
    QTouchEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QPushButton, QToolTip

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError
from knnlab.core.narration.exhibits import Ball, Mark, Marks
from knnlab.i18n import Text, tr
from knnlab.ui.canvas import tools
from knnlab.ui.canvas.hit_testing import LINK_REACH, PickableView, pair_near
from knnlab.ui.canvas.painter import Viewport
from knnlab.ui.canvas.scene_view import SceneView
from knnlab.ui.state.display import Items
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import describe, on_click, tooltip

_CROWDED_PIXELS = 70
_MARGIN = 0.45
_CORNERS = np.array([(1, 0), (0, 0), (1, 1), (0, 1)])
_INSET, _NAME_ROOM, _MOST_COUNTED = 6, 30, 2000
_BLUNTNESS = 2  # a finger or a pen reaches this much farther, and wobbles as much more
_MOST_HOVERED_LINKS = 20_000
_NOTCH, _PIXELS_PER_NOTCH = 120, 40  # Qt counts a wheel's turn in eighths of a degree


class CloseUpButton(QPushButton):
    """It shows when the points that a step is about are too close to be read."""

    def __init__(self, canvas: SceneView) -> None:
        super().__init__(tr("Zoom in on the neighbours"), canvas)
        self._canvas = canvas
        describe(self, self.text(), tr("F shows all the points again."))
        on_click(self, self._zoom)
        self.hide()
        canvas.viewport_changed.connect(self._refresh)
        canvas.scene_changed.connect(self._refresh)

    def _neighbours(self) -> Floats:
        """The places of the neighbours that the step marks."""
        step, run = self._canvas.session.step, self._canvas.session.run
        if run is None or step is None or not any(isinstance(e, Ball) for e in step.exhibits):
            return np.empty((0, 2))
        kinds = Mark.RELATED, Mark.PROBLEM
        marks = (each for each in step.exhibits if isinstance(each, Marks) and each.mark in kinds)
        xy = self._canvas.xy[run.prepared.rows[[row for each in marks for row in each.rows]]]
        return xy[~np.isnan(xy[:, 0])]

    def _refresh(self) -> None:
        canvas, xy = self._canvas, self._neighbours()
        extent = np.ptp(canvas.area.pixels(xy), axis=0).max() if len(xy) > 2 else 0
        self.setVisible(bool(0 < extent < _CROWDED_PIXELS * canvas.appearance.zoom))
        if self.isVisible():
            self.adjustSize()
            self.move(canvas.position_of(canvas.area.units(self._emptiest_corner())).toPoint())

    def _emptiest_corner(self) -> Floats:
        """Where its top left goes, in pixels, to hide the fewest points and names."""
        area, size = self._canvas.area, np.array([self.width(), self.height()])
        corners = _INSET + _CORNERS * (area.size - size - 2 * _INSET)
        sample = self._canvas.xy[:: 1 + len(self._canvas.xy) // _MOST_COUNTED]
        gaps = np.abs(area.pixels(sample) - corners[:, None] - size / 2)  # corners × points × 2
        corner: Floats = corners[(gaps < size / 2 + _NAME_ROOM).all(axis=2).sum(axis=1).argmin()]
        return corner

    def _zoom(self) -> None:
        xy, area = self._neighbours(), self._canvas.area
        pixels, size = area.pixels(xy), area.size
        middle = (pixels.min(axis=0) + pixels.max(axis=0)) / 2
        factor = (1 - _MARGIN) / (np.ptp(pixels, axis=0) / size).max()
        self._canvas.look_at(area.carried(middle, size / 2, factor))


def _scroll_pixels(event: QWheelEvent) -> Floats | None:
    """How far two fingers on a trackpad have slid the view, or None if it should zoom."""
    turn, slide = event.angleDelta(), event.pixelDelta()
    # Some systems call every mouse a trackpad, but a wheel turns by notches, and not sideways.
    is_pad = event.deviceType() is QInputDevice.DeviceType.TouchPad and turn.y() % _NOTCH != 0
    slides = is_pad or turn.x() != 0 or event.phase() is not Qt.ScrollPhase.NoScrollPhase
    if not slides or event.modifiers() & Qt.KeyboardModifier.ControlModifier:  # a pinch, on Windows
        return None
    if slide.isNull():
        return np.multiply([turn.x(), turn.y()], _PIXELS_PER_NOTCH / _NOTCH)
    return np.array([slide.x(), slide.y()], dtype=float)


class _Held(NamedTuple):
    """A gesture in progress."""

    steps: tools.Gesture
    pointer: tools.Pointer
    button: Qt.MouseButton


class Canvas(PickableView):
    """Feeds presses and moves to the current tool's gesture, and shows what is hovered."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._gesture: _Held | None = None
        self._gesture_began_on = session.document
        self._pinch: tuple[Viewport, Floats] | None = None  # as the second finger landed
        self._mouse: Floats | None = None
        self._hovered = Items()
        self._explained: Text = ""
        self.setAccessibleName(tr("Canvas"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(320, 200)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.close_up = CloseUpButton(self)
        session.watch(self._follow_document, "document")
        session.follow(self._show_tool, "tool")
        lit = "selection", "highlight", "shown_notices"
        session.watch(self._draw_feedback, *lit, "drawn", "projection")
        self.redraw()

    @property
    def _tool(self) -> tools.Tool:
        return tools.TOOLS[self.session.display.tool]

    # Gestures

    def cancel_gesture(self) -> bool:
        """Take back the gesture in progress, if there is one."""
        if self._gesture is None:
            return False
        pointer = self._gesture.pointer
        self._end_gesture()
        self.session.abandon(pointer)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        keys = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        is_pen = event.deviceType() is QInputDevice.DeviceType.Stylus
        pixel, extending = self.pixel_of(event.position()), bool(event.modifiers() & keys)
        pointer = tools.Pointer(pixel, pixel, extending, _BLUNTNESS if is_pen else 1)
        self._press(pointer, event.button())

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move(self.pixel_of(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release(self.pixel_of(event.position()), event.button())

    def _touch(self, event: QTouchEvent) -> None:
        """One finger is the left button. Two pan and zoom, and take back what the first began."""
        left = Qt.MouseButton.LeftButton
        pixels = np.array([self.pixel_of(each.position()) for each in event.points()])
        if event.type() == QEvent.Type.TouchCancel:
            self.cancel_gesture()
        elif len(pixels) > 1:
            self.cancel_gesture()
            if self._pinch is None or event.isBeginEvent():
                self._pinch = self.area, pixels[:2]
            (area, before), after = self._pinch, pixels[:2]
            earlier, now = (max(math.dist(*fingers), 1.0) for fingers in (before, after))
            self.look_at(area.carried(before.mean(axis=0), after.mean(axis=0), now / earlier))
        elif event.type() == QEvent.Type.TouchBegin:
            self._press(tools.Pointer(pixels[0], pixels[0], False, _BLUNTNESS), left)
        elif event.type() == QEvent.Type.TouchEnd:
            self._release(pixels[0], left)
        elif self._gesture is not None:
            self._move(pixels[0])
        if len(pixels) != 2 or event.type() == QEvent.Type.TouchEnd:
            self._pinch = None

    def _press(self, pointer: tools.Pointer, button: Qt.MouseButton) -> None:
        self.setFocus()
        start = {
            Qt.MouseButton.LeftButton: self._tool.gesture,
            Qt.MouseButton.MiddleButton: tools.pan,
            Qt.MouseButton.RightButton: tools.pan_or_menu,
        }.get(button)
        if self._gesture is not None and self._gesture.button is button:
            self._end_gesture()  # its release went to a menu or another window
        if self._gesture is None and start is not None:
            self._gesture = _Held(start(self, pointer), pointer, button)
            self._gesture_began_on, self.bluntness = self.session.document, pointer.bluntness
            self._hover(None)
            self.session.light()
            self._resume(None)

    def _move(self, pixel: Floats) -> None:
        self._mouse = pixel
        if self._gesture is None:
            self._hover(pixel)
        else:
            self._gesture.pointer.pixel = pixel
            self._resume(True)
        self._draw_feedback()

    def _release(self, pixel: Floats, button: Qt.MouseButton) -> None:
        if self._gesture is not None and self._gesture.button is button:
            # A flick may be released before any move has been reported.
            if not np.array_equal(pixel, self._gesture.pointer.pixel):
                self._move(pixel)
            self._resume(False)
            # The screen shows more than the bounds ask for, and a point may now be in that margin.
            edited = self.session.document is not self._gesture_began_on
            if edited and self.session.view.bounds and not self.embedded:
                self.look_at(self.area.bounds)

    def _resume(self, held: bool | None) -> None:
        """Run the gesture up to its next `yield`. A refusal ends it, and goes to the status bar."""
        if self._gesture is None:
            return
        finished = True
        try:
            self._gesture.steps.send(held)  # type: ignore[arg-type]
            finished = False
        except StopIteration:
            pass
        except InputError as refusal:
            self.session.say(refusal.message)
        finally:
            if finished:
                self._end_gesture()

    def _end_gesture(self) -> None:
        self._gesture, self.sketch, self.bluntness = None, (), 1
        self._show_tool()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is not None:
            return
        pixel = self.pixel_of(event.position())
        if (slide := _scroll_pixels(event)) is None:
            self.zoom(1.0015 ** event.angleDelta().y(), pixel)
        else:
            self.look_at(self.area.carried(pixel, pixel + slide))

    # Hovering

    def _hover(self, pixel: Floats | None) -> None:
        session, tool = self.session, self._tool
        self._hovered, self._explained = Items(), ""
        if pixel is None or tool.brush:
            session.point_at(None)
            return
        few_links = len(session.document.links) <= _MOST_HOVERED_LINKS
        row = self.row_at(pixel, snap=tool.snaps)
        if row is not None:
            self._hovered = Items(rows=np.array([row]))
        elif few_links:
            self._hovered = self.items_at(pixel)
        if not self._hovered and session.display.implied is not None and session.view.show_implied:
            pairs = session.display.implied.links.pairs
            if (implied := pair_near(self.xy, pairs, self.area, pixel, LINK_REACH)) is not None:
                self._explained, given = session.display.implied.explain(implied)
                self._hovered = Items(pairs[implied], given)
                session.say(self._explained)
        projection = session.display.projection
        whole = projection.is_whole and projection.editable and not self.embedded
        session.point_at(self.feature_shift(self.area.units(pixel)) if whole else None, row)

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._hover(None)
        self._draw_feedback()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QTouchEvent):
            # A trackpad's fingers are not on the screen: they come as scrolls and pinches.
            event.setAccepted(event.deviceType() is QInputDevice.DeviceType.TouchScreen)
            if event.isAccepted():
                self._touch(event)
            return event.isAccepted()
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() is Qt.NativeGestureType.ZoomNativeGesture and not self._gesture:
                self.zoom(max(1 + event.value(), 0.1), self.pixel_of(event.position()))
            return True
        if not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        from knnlab.ui.widgets.row_preview import describe_link, point_tooltip

        hovered, text = self._hovered, tooltip(self._explained)
        if not text and len(hovered.rows):
            text = point_tooltip(self.session, int(hovered.rows[0]))
        elif not text and len(hovered.links):
            document = self.session.display.seen(self.session.document)
            text = tooltip(describe_link(document, int(hovered.links[0])))
        QToolTip.showText(event.globalPos(), text, self)
        return True

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.redraw()

    def _follow_document(self) -> None:
        self._hovered, self._explained = Items(), ""
        # An undo or a shortcut in mid-drag may have removed the rows that the gesture holds.
        if self._gesture is not None and self.session.history.gesture is not self._gesture.pointer:
            self._end_gesture()

    def _show_tool(self) -> None:
        self.setCursor(self._tool.cursor)
        self._draw_feedback()

    def _draw_feedback(self) -> None:
        session, appearance, shapes = self.session, self.appearance, list(self.sketch)
        theme = appearance.theme
        lit = [(notice.items, theme.bad) for notice in session.display.shown_notices]
        lit += [(self._hovered, theme.muted), (session.highlight, theme.accent)]
        for items, colour in (*lit, (session.selection, theme.accent)):
            if items:
                shapes += tools.glow(items, self.xy, session.document.links, colour, appearance)
        if self._mouse is not None and (radius := self._tool.brush):
            shapes.append(tools.brush(self.area.units(self._mouse), radius, appearance))
        self.set_foreground(tuple(shapes))
