"""The tools, the classes, undo and redo."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton

from knnlab.core.algorithm import Task
from knnlab.i18n import tr
from knnlab.ui.canvas.tools import TOOLS
from knnlab.ui.state.display import CLUSTERING_TOOLS
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import holder, row
from knnlab.ui.window.class_bar import ClassBar

_MOST_ROOM_FOR_CLASSES = 620
# The tools take the first that fits.
_STYLES = (
    Qt.ToolButtonStyle.ToolButtonTextBesideIcon,
    Qt.ToolButtonStyle.ToolButtonIconOnly,
)


class Toolbar(QToolBar):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(tr("Tools"), movable=False)
        side = round(20 * (1 + (session.appearance.zoom - 1) / 2))
        self.setIconSize(QSize(side, side))
        self._session = session
        # Buttons in a widget of their own can hide, while their actions keep their keys.
        self.tools = {name: self._button(actions[name]) for name in TOOLS}
        tools = row(*self.tools.values())
        tools.setSpacing(2)
        self.addWidget(holder(tools))
        self.addSeparator()
        self.classes = ClassBar(session, actions["add"])
        self.addWidget(self.classes)
        self.addSeparator()
        self._others = holder(
            row(*(self._button(actions[n]) for n in ("undo", "redo", "fit", "export")))
        )
        self.addWidget(self._others)
        session.watch(self._arrange, "document.settings.task", "document.classes")
        self._arrange()

    def _button(self, action: QAction) -> QToolButton:
        button = QToolButton()
        button.setDefaultAction(action)
        button.setIconSize(self.iconSize())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setAccessibleName(action.iconText())
        return button

    def _arrange(self) -> None:
        """The tools of the task, with their names if the classes leave room."""
        clusters = self._session.document.settings.task is Task.CLUSTER
        shown = [b for name, b in self.tools.items() if clusters or name not in CLUSTERING_TOOLS]
        room = self.width() - self._others.sizeHint().width() - 60
        room -= min(self.classes.full_width(), _MOST_ROOM_FOR_CLASSES)
        for style in _STYLES:
            for button in self.tools.values():
                button.setToolButtonStyle(style)
                button.setHidden(button not in shown)
            if sum(button.sizeHint().width() + 2 for button in shown) <= room:
                break

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        super().resizeEvent(event)
