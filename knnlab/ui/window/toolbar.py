"""The toolbar: the tools, the classes, undo and redo."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE
from knnlab.document.model import PointClass
from knnlab.i18n import tr
from knnlab.ui.canvas.painter import class_icon
from knnlab.ui.canvas.tools import TOOLS
from knnlab.ui.state import editing
from knnlab.ui.state.display import CLUSTERING_TOOLS
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import describe, icon, literal, on_click, set_tone
from knnlab.ui.widgets.layout import empty, holder, row

_MOST_BUTTONS = 12
_LONGEST_NAME = 110  # pixels
_MOST_ROOM_FOR_CLASSES = 620
# The tools take the first that fits.
_STYLES = (
    Qt.ToolButtonStyle.ToolButtonTextBesideIcon,
    Qt.ToolButtonStyle.ToolButtonTextUnderIcon,
    Qt.ToolButtonStyle.ToolButtonIconOnly,
)


class ClassBar(QWidget):
    """The classes, as buttons: click to draw with one, click again to rename or recolour it."""

    def __init__(self, session: Session, add: QAction) -> None:
        super().__init__()
        self._session = session
        self._classes: tuple[PointClass, ...] | None = None
        self.buttons: dict[int, QToolButton] = {}
        self._row = row(spacing=2)
        self._more = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self._more.setIcon(icon("arrow-down"))
        self._more.setStyleSheet("::menu-indicator { image: none; }")
        self._more.setMenu(menu := QMenu(self._more))
        menu.aboutToShow.connect(self._list_classes)
        describe(self._more, tr("All the classes"))
        self.add_button = QToolButton()
        self.add_button.setDefaultAction(add)
        self.add_button.setAccessibleName(add.iconText())
        self.setLayout(row(self._row, self._more, self.add_button, None, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        session.follow(self._refresh, "document.classes", "label", "document.settings.task")

    def minimumSizeHint(self) -> QSize:
        return QSize(120, self.add_button.sizeHint().height())

    sizeHint = minimumSizeHint

    def full_width(self) -> int:
        """The width that it needs to show every button."""
        buttons = (*self.buttons.values(), self.add_button, self.add_button)
        return sum(button.sizeHint().width() + 2 for button in buttons)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _name(self, label: int) -> str:
        return tr("No class") if label == NONE else self._session.document.classes[label].name

    def _refresh(self) -> None:
        classes, current = self._session.document.classes, self._session.display.label
        if classes != self._classes or current not in self.buttons:
            self._classes = classes
            empty(self._row)
            labels = sorted({*range(min(len(classes), _MOST_BUTTONS)), current} - {NONE})
            self.buttons = {label: self._button(label) for label in (*labels, NONE)}
        # The current class always shows; the others, as far as there is room.
        is_folded = self._session.document.settings.task is Task.CLUSTER  # it needs no classes
        self.add_button.setHidden(is_folded)
        room = 0 if is_folded else self.width() - 2 * self.add_button.sizeHint().width()
        room -= self.buttons[current].sizeHint().width()
        for label, button in self.buttons.items():
            room -= 0 if label == current else button.sizeHint().width() + 2
            button.setVisible(label == current or room >= 0)
            button.setChecked(label == current)
        self._more.setVisible(room < 0 or len(classes) > _MOST_BUTTONS)

    def _button(self, label: int) -> QToolButton:
        name, session = self._name(label), self._session
        button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setCheckable(True)
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _LONGEST_NAME)
        button.setText(literal(" ".join(short.split())))
        button.setIcon(class_icon(session.appearance, session.document.classes, label))
        title = f"{name} ({label + 1})" if label < 9 else name
        tip = tr("Click to draw with this class. Click again to rename, recolour or delete it.")
        describe(button, name, title if label == NONE else f"{title}\n{tip}")
        on_click(button, partial(self._pick, label))
        self._row.addWidget(button)
        return button

    def _list_classes(self) -> None:
        menu, session = self._more.menu(), self._session
        menu.clear()
        for label in (*range(len(session.document.classes)), NONE):
            marker = class_icon(session.appearance, session.document.classes, label)
            menu.addAction(marker, literal(self._name(label)), partial(self._pick, label))
        menu.addAction(self.add_button.defaultAction())

    def _pick(self, label: int) -> None:
        session = self._session
        relabels = session.display.tool == "select" and len(session.selection.rows) > 0
        again = label == session.display.label != NONE and not relabels
        editing.choose_class(session, label)
        self._refresh()  # a click on the checked button has unchecked it
        if again:
            from knnlab.ui.window.dialogs import edit_class

            edit_class(session, label, self.window())


class Toolbar(QToolBar):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(tr("Tools"), movable=False)
        side = round(20 * (1 + (session.appearance.zoom - 1) / 2))
        self.setIconSize(QSize(side, side))
        self._session = session
        # Buttons in a widget of their own can hide, while their actions keep their keys.
        self.tools = {name: self._button(actions[name]) for name in TOOLS}
        self.addWidget(holder(row(*self.tools.values(), spacing=2)))
        self.addSeparator()
        self.classes = ClassBar(session, actions["add"])
        self.addWidget(self.classes)
        self.addSeparator()
        others = (self._button(actions[name]) for name in ("undo", "redo", "fit"))
        self._others = holder(row(*others))
        self.addWidget(self._others)
        session.follow(self._arrange, "document.settings.task", "document.classes")

    def _button(self, action: QAction) -> QToolButton:
        button = QToolButton()
        button.setDefaultAction(action)
        button.setIconSize(self.iconSize())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setAccessibleName(action.iconText())
        return button

    def _arrange(self) -> None:
        """Show the tools of the task, named. Those of both tasks must fit, so that none jumps."""
        clusters = self._session.document.settings.task is Task.CLUSTER
        # Showing a button can resize the bar and come back here, so it precedes the styles.
        for name, button in self.tools.items():
            button.setHidden(name in CLUSTERING_TOOLS and not clusters)
        room = self.width() - self._others.sizeHint().width() - 60
        # The classes fold into their menu before the tools lose their names.
        for_classes = min(self.classes.full_width(), _MOST_ROOM_FOR_CLASSES)
        for style in _STYLES:
            is_under = style is Qt.ToolButtonStyle.ToolButtonTextUnderIcon
            for button in self.tools.values():
                button.setToolButtonStyle(style)
                set_tone(button, "small" if is_under else "")
            needed = sum(each.sizeHint().width() + 2 for each in self.tools.values())
            if needed <= room - for_classes:
                break
            for_classes = self.classes.minimumSizeHint().width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        super().resizeEvent(event)
