"""The tools, the classes, undo and redo."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton

from knnlab.i18n import tr
from knnlab.ui.canvas.tools import TOOLS
from knnlab.ui.class_bar import ClassBar
from knnlab.ui.hand import Hand
from knnlab.ui.session import Session

_ROOM_FOR_CLASSES = 300


class Toolbar(QToolBar):
    def __init__(self, session: Session, hand: Hand, actions: Mapping[str, QAction]) -> None:
        super().__init__(tr("Tools"), movable=False)
        side = round(20 * (1 + (session.look.zoom - 1) / 2))
        self.setIconSize(QSize(side, side))
        self._tools = [self._add(actions[name]) for name in TOOLS]
        self.addSeparator()
        self.classes = ClassBar(session, hand, actions["add"])
        self.addWidget(self.classes)
        self.addSeparator()
        others = [self._add(actions[name]) for name in ("undo", "redo", "fit", "export")]
        self._name_tools(True)
        self._named_width = sum(b.sizeHint().width() + 2 for b in (*self._tools, *others))

    def _add(self, action: QAction) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setAccessibleName(action.iconText())
        return button

    def _name_tools(self, named: bool) -> None:
        style = Qt.ToolButtonStyle
        for button in self._tools:
            button.setToolButtonStyle(
                style.ToolButtonTextBesideIcon if named else style.ToolButtonIconOnly
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_tools(self.width() >= self._named_width + _ROOM_FOR_CLASSES)
        super().resizeEvent(event)
