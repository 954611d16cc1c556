"""Telling a trackpad from a wheel, and following two fingers."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputDevice, QWheelEvent

from knnlab.core.arrays import Floats
from knnlab.document.view import Bounds
from knnlab.ui.canvas.painter import Viewport

_NOTCH = 120
_PIXELS_PER_NOTCH = 40


def scroll_pixels(event: QWheelEvent) -> Floats | None:
    """How far two fingers on a trackpad have slid the picture, or None if it should zoom."""
    turn, slide = event.angleDelta(), event.pixelDelta()
    # Some systems call every mouse a trackpad, but a wheel turns by notches, and not sideways.
    is_pad = event.deviceType() is QInputDevice.DeviceType.TouchPad and turn.y() % _NOTCH != 0
    slides = is_pad or turn.x() != 0 or event.phase() is not Qt.ScrollPhase.NoScrollPhase
    if not slides or event.modifiers() & Qt.KeyboardModifier.ControlModifier:  # a pinch, on Windows
        return None
    if slide.isNull():
        return np.multiply([turn.x(), turn.y()], _PIXELS_PER_NOTCH / _NOTCH)
    return np.array([slide.x(), slide.y()], dtype=float)


def carried(area: Viewport, start: Floats, end: Floats, factor: float = 1.0) -> Bounds:
    """The bounds, zoomed by `factor`, that bring what was at pixel `start` to pixel `end`."""
    held, target = area.units(start).repeat(2), area.units(end).repeat(2)
    left, right, bottom, top = (held + (np.array(area.bounds) - target) / factor).tolist()
    return left, right, bottom, top


def pinched(area: Viewport, before: Floats, after: Floats) -> Bounds:
    """`before` and `after` hold the pixels of two fingers."""
    earlier, now = (max(float(np.hypot(*(a - b))), 1.0) for a, b in (before, after))
    return carried(area, before.mean(axis=0), after.mean(axis=0), now / earlier)
