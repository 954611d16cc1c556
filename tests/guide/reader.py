"""Someone who follows the guide: they find each control by its words, and click or type."""

import time
from contextlib import contextmanager
from itertools import count

from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from knnlab.i18n import set_language, tr
from knnlab.ui.state.preferences import Preferences
from knnlab.ui.window.main_window import Window
from tests.patience import PATIENCE_SECONDS
from tests.ui.driver import LEFT, NO_KEY, Driver

SCREEN = 1024, 768


def plain(words):
    """A control's words as the guide writes them: without its keys, dots or final colon."""
    return words.partition("\t")[0].replace("&", "").rstrip("…⏎: \u00a0\u202f")


def words_of(widget):
    if isinstance(widget, QComboBox):
        return [widget.currentText()]
    if isinstance(widget, QTabBar):
        return [widget.tabText(at) for at in range(widget.count()) if widget.isTabVisible(at)]
    if isinstance(widget, QMenu):
        return [action.text() for action in widget.actions()]
    return [widget.text()] if isinstance(widget, QAbstractButton | QLabel) else []


def pause(milliseconds):
    """Unlike `QTest.qWait`, it lets the workers run Python."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


@contextmanager
def reading(language, folder, camera=None):
    """A reader at a new window, with their files in `folder`."""
    set_language(language)
    window = Window(Preferences(language, "light", motion=False))
    window.showNormal()
    window.resize(*SCREEN)
    window.activateWindow()
    try:
        reader = Reader(window, folder, camera)
        reader.wait_until(window.isActiveWindow)
        yield reader
    finally:
        window.session.mark_saved(window.session.document, None)
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Reader(Driver):
    """Controls are named in English here, and looked for in the window's language."""

    def __init__(self, window, folder, camera):
        super().__init__(window, lambda: self.wait_until(lambda: True))
        self.folder, self._camera = folder, camera
        self.used, self.seen, self.pictures = [], set(), []

    def wait_until(self, condition):
        """What `condition` gives, once that is true and the workers are idle."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        turns = count()
        while True:
            pause(min(next(turns), 20))
            if self.session.jobs.idle and (found := condition()):
                return found
            assert time.monotonic() < deadline, f"Stuck after {self.used} at {self.words}"

    @property
    def front(self):
        """The menu, the dialog or the window that has the reader's attention."""
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        on_top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        return on_top or [self.window, *dialogs][-1]

    def in_sight(self, kind=QWidget):
        widgets = [self.front, *self.front.findChildren(QWidget)]
        return [w for w in widgets if isinstance(w, kind) and not w.visibleRegion().isEmpty()]

    @property
    def words(self):
        return {plain(words) for widget in self.in_sight() for words in words_of(widget)}

    def _find(self, kind, matches):
        found = self.wait_until(lambda: next(filter(matches, self.in_sight(kind)), None))
        self.seen |= self.words
        return found

    def _use(self, english):
        self.used.append(name := plain(tr(english)))
        return name

    def _click(self, widget, spot=None):
        assert widget.isEnabled(), self.used
        spot = widget.rect().center() if spot is None else spot
        QTest.mouseMove(widget, spot)
        QTest.mouseClick(widget, LEFT, pos=spot)
        self.settle()

    def button(self, english):
        name = self._use(english)
        button = self._find(QAbstractButton, lambda each: plain(each.text()) == name)
        self._click(button, QPoint(12, button.height() // 2))  # on the box, if it has one

    def tab(self, english):
        name = self._use(english)
        bar = self._find(QTabBar, lambda each: name in words_of(each))
        at = next(at for at in range(bar.count()) if bar.tabText(at) == name)
        self._click(bar, bar.tabRect(at).center())

    def menu(self, *path):
        """Go down a path from the menu bar, or from the menu that is open."""
        for english in path:
            name, menu = self._use(english), QApplication.activePopupWidget()
            menu = menu or self.window.menuBar()
            self.seen |= self.words
            (action,) = (each for each in menu.actions() if plain(each.text()) == name)
            assert action.isEnabled(), name
            inner = action.menu()
            self._click(menu, menu.actionGeometry(action).center())
            if inner is not None:
                self.wait_until(inner.isVisible)

    def pick(self, *path, showing=None):
        """Open the list that has the first of these lines, and click them in turn."""
        if showing is not None:
            self._use(showing)
        box = self._find(QComboBox, lambda each: each.findText(tr(path[0])) >= 0)
        for english in path:
            self._use(english)
            if not (view := box.view()).isVisible():
                self._click(box)
            view.scrollTo(line := box.model().index(box.findText(tr(english)), 0))
            self._click(view.viewport(), view.visualRect(line).center())

    def click_item(self, view, item):
        self._click(view.viewport(), view.visualItemRect(item).center())

    def fill(self, english, text):
        name = self._use(english)
        field = self._find(
            QWidget,
            lambda each: plain(each.accessibleName()) == name and hasattr(each, "selectAll"),
        )
        self._click(field.findChild(QLineEdit) or field)
        self.key("Ctrl+A")
        self.type(text)
        self.key("Tab")

    def choose_file(self, name):
        self._find(QFileDialog, bool).findChild(QLineEdit, "fileNameEdit").setFocus()
        self.key("Ctrl+A")
        self.type(self.folder / name)
        self.key("Return")

    @property
    def _focus(self):
        # With no window manager, nothing gives the focus back when a dialog closes.
        if not (front := self.front).isActiveWindow():
            front.activateWindow()
            self.wait_until(front.isActiveWindow)
        return front.focusWidget() or front

    def key(self, *names):
        for name in names:
            QTest.keySequence(self._focus, QKeySequence(name))
            self.settle()

    def type(self, text):
        """In one event, as an input method does: `QTest.keyClicks` knows no accents."""
        QTest.sendKeyEvent(QTest.KeyAction.Click, self._focus, Qt.Key.Key_A, str(text), NO_KEY)

    def picture(self, name):
        """The guide shows the window, or the dialog, as it is now."""
        self.settle()
        self.seen |= self.words
        self.pictures.append(name)
        if self._camera is not None:
            self._camera(self, name)
