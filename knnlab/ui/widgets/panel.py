"""What the tabs of the side panel and their pages share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from knnlab.core.narration.exhibits import Overlay
from knnlab.ui.state.display import Items
from knnlab.ui.state.session import Session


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
