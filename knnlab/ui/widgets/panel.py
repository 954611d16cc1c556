"""What the tabs of the side panel and their pages share."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from knnlab.core.narration.exhibits import Overlay
from knnlab.ui.state.display import Items
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import soon

_MOST_ROWS_AT_ONCE = 5000
_LONG_SECONDS = 0.008
_TURN_MILLISECONDS = 6


class Panel(QWidget):
    """A widget that follows some `parts` of the display, and costs nothing while it is hidden.

    A subclass defines `refresh`, which runs when it appears and after each change while it shows.
    """

    def __init__(self, session: Session, *parts: str | type) -> None:
        super().__init__()
        self._session = session
        session.watch(self.refresh_if_shown, *parts)

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


class AfterCanvas(QTimer):
    """Puts off a widget's refresh if the table is large: with the canvas's, it would stall."""

    def __init__(
        self, session: Session, widget: QWidget, refresh: Callable[[], None], milliseconds: int
    ) -> None:
        super().__init__(widget, singleShot=True, interval=milliseconds)
        self._session, self._widget, self._refresh = session, widget, refresh
        self._due = math.inf
        self.timeout.connect(self._refresh_late)

    def refresh(self) -> None:
        if len(self._session.document) <= _MOST_ROWS_AT_ONCE:
            self._refresh()
        elif not self.isActive():
            self._due = time.monotonic() + self.interval() / 1000
            self.start()

    def _refresh_late(self) -> None:
        start = time.monotonic()
        if start - self._due > _LONG_SECONDS:  # other long work has just ended: wait once more
            self._due = math.inf
            self.start()
            return
        self._refresh()
        if time.monotonic() - start > _LONG_SECONDS:
            PaintingHeld(self._widget)


class PaintingHeld(QObject):
    """Puts off the painting of a widget's window, so that input gets a turn after long work.

    What there is to `prepare` for the painting gets a turn of its own too.
    """

    def __init__(self, widget: QWidget, prepare: Callable[[], object] = lambda: None) -> None:
        super().__init__(widget)
        self._window = widget.window()
        self._window.installEventFilter(self)
        soon(self, partial(self._prepare, prepare), _TURN_MILLISECONDS)

    def _prepare(self, prepare: Callable[[], object]) -> None:
        soon(self, self._release, _TURN_MILLISECONDS)
        prepare()

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.UpdateRequest

    def _release(self) -> None:
        self._window.removeEventFilter(self)
        QApplication.postEvent(self._window, QEvent(QEvent.Type.UpdateRequest))
        self.deleteLater()


class Spotlight:
    """What one widget lights and draws on the canvas. It never removes what another has put."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lit: Items | None = None
        self._drawn: Sequence[Overlay] | None = None

    def light(self, rows: ArrayLike) -> None:
        self._session.light(rows)
        self._lit = self._session.highlight

    def put_out(self) -> None:
        lit, self._lit = self._lit, None
        if self._session.highlight is lit:
            self._session.light()

    def draw(self, overlays: Sequence[Overlay]) -> None:
        """Show these overlays; with none, remove those that this spotlight drew."""
        shown = self._session.display.panel_overlays
        if shown is self._drawn and _are_alike(overlays, shown):
            return  # each new list redraws the canvas
        if overlays or shown is self._drawn:
            self._drawn = overlays
            self._session.set_panel_overlays(overlays)


def _are_alike(some: Sequence[Overlay], others: Sequence[Overlay]) -> bool:
    return list(map(type, some)) == list(map(type, others)) and all(
        all(map(np.array_equal, vars(one).values(), vars(other).values()))
        for one, other in zip(some, others, strict=True)
    )
