"""What the user is holding: a tool, and the class that new points get."""

from PySide6.QtCore import QObject, Signal

from knnlab.core.arrays import NONE
from knnlab.ui.state.session import Session


class ToolState(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.tool = "point"
        self._label = 0
        session.opened.connect(self._suit_the_lab)

    def _suit_the_lab(self) -> None:
        """A first click on someone's data must not add a row to it."""
        self.take("select" if len(self._session.document) else "point")

    @property
    def label(self) -> int:
        """No class, if the chosen one has been deleted or undone."""
        return self._label if self._label < len(self._session.document.classes) else NONE

    def take(self, tool: str) -> None:
        self.tool = tool
        self.changed.emit()

    def choose_class(self, label: int) -> None:
        self._label = label
        self.changed.emit()
