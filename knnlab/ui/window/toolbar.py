"""The tools, the classes, undo and redo."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton

from knnlab.i18n import tr
from knnlab.ui.canvas.tools import TOOLS
from knnlab.ui.state.session import Session
from knnlab.ui.window.class_bar import ClassBar

_ROOM_FOR_CLASSES = 340
# The tools take the first that fits.
_STYLES = (
    Qt.ToolButtonStyle.ToolButtonTextBesideIcon,
    Qt.ToolButtonStyle.ToolButtonTextUnderIcon,
    Qt.ToolButtonStyle.ToolButtonIconOnly,
)


class Toolbar(QToolBar):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(tr("Tools"), movable=False)
        side = round(20 * (1 + (session.appearance.zoom - 1) / 2))
        self.setIconSize(QSize(side, side))
        self._tools = [self._add(actions[name]) for name in TOOLS]
        self.addSeparator()
        self.classes = ClassBar(session, actions["add"])
        self.addWidget(self.classes)
        self.addSeparator()
        others = [self._add(actions[name]) for name in ("undo", "redo", "fit", "export")]
        self._widths = {}
        for style in _STYLES:
            self._set_style(style)
            self._widths[style] = sum(b.sizeHint().width() + 2 for b in (*self._tools, *others))

    def _add(self, action: QAction) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setAccessibleName(action.iconText())
        return button

    def _set_style(self, style: Qt.ToolButtonStyle) -> None:
        for button in self._tools:
            button.setToolButtonStyle(style)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - _ROOM_FOR_CLASSES
        self._set_style(
            next((style for style in _STYLES if self._widths[style] <= room), _STYLES[-1])
        )
        super().resizeEvent(event)
