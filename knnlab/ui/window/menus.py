"""Commands and menus as data, and the menu bar that is made from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCursor, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from knnlab.i18n import Text, tr
from knnlab.ui.state import editing
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import icon, literal, tooltip
from knnlab.ui.widgets.typed import commit_editors

# What the keys 0 to 9 give on an AZERTY keyboard without Shift.
_AZERTY_DIGITS = "à&é\"'(-è_ç"


@dataclass(frozen=True)
class Command:
    """One line of a menu."""

    title: Text
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    unless: editing.Obstacle | None = None
    checked: Callable[[], bool] | None = None
    tip: Text = ""
    name: str = ""  # of its icon, for those that the toolbar shows


@dataclass(frozen=True)
class Menu:
    title: Text
    # None is a separator. A function is called each time the menu opens, so it can have no keys.
    items: "Sequence[Item] | Callable[[], Sequence[Item]]"


Item = Command | Menu | None


def _tip(action: QAction, command: Command) -> Text:
    """A command's tooltip. That of a toolbar button also gives its name and key."""
    if not command.name:
        return command.tip
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return f"{command.title}{f' ({keys})' if keys else ''}\n{command.tip}".strip()


class Menus(QMenuBar):
    """The menu bar, the menu of the right button, and the keys that choose a class."""

    def __init__(
        self, session: Session, window: QWidget, menus: Sequence[Menu], on_selection: Sequence[Item]
    ) -> None:
        super().__init__()
        self._session, self._window, self._on_selection = session, window, on_selection
        self._commands: dict[QAction, Command] = {}
        self.actions_by_name: dict[str, QAction] = {}
        for menu in menus:
            self._fill(self.addMenu(str(menu.title)), menu)
        self._add_class_keys()
        session.follow(self.refresh, "document", "selection", "drawn.run", "tool")

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        widget.setToolTipsVisible(True)
        if callable(menu.items):
            widget.aboutToShow.connect(partial(self._refill, widget, menu.items))
        else:
            self._add(widget, menu.items)
        widget.aboutToShow.connect(self.refresh)

    def _refill(self, widget: QMenu, items: Callable[[], Sequence[Item]]) -> None:
        for action in widget.findChildren(QAction):
            self._commands.pop(action, None)
        for inner in widget.findChildren(QMenu):
            inner.deleteLater()
        widget.clear()
        self._add(widget, items())

    def _add(self, widget: QMenu, items: Sequence[Item]) -> None:
        for item in items:
            if item is None:
                widget.addSeparator()
            elif isinstance(item, Menu):
                inner = QMenu(literal(item.title), widget)
                widget.addMenu(inner)
                self._fill(inner, item)
            else:
                widget.addAction(self._action(widget, item))

    def _action(self, widget: QMenu, command: Command) -> QAction:
        action = QAction(literal(command.title), widget, checkable=command.checked is not None)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.triggered.connect(lambda: self._run(command))
        action.setToolTip(tooltip(_tip(action, command)))
        self._commands[action] = command
        if command.name:
            self.actions_by_name[command.name] = action
            action.setIcon(icon(command.name, self._session.appearance.theme.ink))
            action.setIconText(str(command.title))
            action.setIconVisibleInMenu(False)
        return action

    def _run(self, command: Command) -> None:
        commit_editors(self._window)
        command.run()
        self.refresh()  # Qt has flipped the action's tick, whatever the command did

    def _add_class_keys(self) -> None:
        for digit, azerty in enumerate(_AZERTY_DIGITS):
            action = QAction(self)
            action.setShortcuts([QKeySequence(str(digit)), QKeySequence(ord(azerty.upper()))])
            choose = partial(editing.choose_class, self._session, digit - 1)
            action.triggered.connect(lambda _=False, choose=choose: choose())
            self._window.addAction(action)

    def refresh(self) -> None:
        for action, command in self._commands.items():
            if command.checked is not None:
                action.setChecked(command.checked())
            if command.unless is not None:
                reason = command.unless(self._session)
                if action.isEnabled() != (reason is None):
                    action.setEnabled(reason is None)
                    action.setToolTip(tooltip(reason or _tip(action, command)))
        undo, redo = self._session.history.undo_title, self._session.history.redo_title
        actions = self.actions_by_name
        actions["undo"].setText(literal(tr("Undo: {edit}", edit=undo) if undo else tr("Undo")))
        actions["redo"].setText(literal(tr("Redo: {edit}", edit=redo) if redo else tr("Redo")))

    def show_selection_menu(self) -> None:
        if not hasattr(self, "_popup"):
            self._popup = QMenu(self)
            self._fill(self._popup, Menu("", self._on_selection))
            for action in self._popup.actions():
                action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._popup.popup(QCursor.pos())
