"""A method's textbook, with one line lit and kept in view."""

import keyword
import re
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QColor,
    QResizeEvent,
    QShowEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextEdit

from knnlab.i18n import tr
from knnlab.scene.appearance import Theme
from knnlab.ui.code_font import code_font

if TYPE_CHECKING:
    from knnlab.exercises.textbooks import Textbook

_LINES_SHOWN, _FEWEST_LINES = 12, 6
_COLOURED = re.compile(rf'("""[\s\S]*?"""|#.*)|\b(?:{"|".join(keyword.kwlist)})\b')


class PythonView(QPlainTextEdit):
    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True)
        self._theme = theme
        self._lines: dict[str, int] = {}
        self._lit: int | None = None
        self.setFont(code_font())
        self.setStyleSheet("QPlainTextEdit { border: none; }")
        self.setAccessibleName(tr("The method in Python"))
        # A click leaves the focus where it was, so Space and the arrows still drive the player.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        return QSize(0, _LINES_SHOWN * self.fontMetrics().lineSpacing() + 18)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, _FEWEST_LINES * self.fontMetrics().lineSpacing())

    def show_textbook(self, book: "Textbook") -> None:
        self._lines = book.lines
        self.setPlainText(book.text)
        cursor = QTextCursor(self.document())
        for found in _COLOURED.finditer(book.text):
            style = QTextCharFormat()
            style.setForeground(QColor(self._theme.muted if found[1] else self._theme.accent))
            cursor.setPosition(found.start())
            cursor.setPosition(found.end(), QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(style)
        self.verticalScrollBar().setValue(0)

    def light(self, key: str | None) -> None:
        self._lit = self._lines.get(key or "")
        selections = []
        if self._lit is not None:
            tint = QColor(self._theme.accent)
            tint.setAlphaF(0.18)
            line = QTextEdit.ExtraSelection()
            line.cursor = QTextCursor(self.document().findBlockByNumber(self._lit))
            line.format.setBackground(tint)
            line.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            selections.append(line)
        self.setExtraSelections(selections)
        self._keep_in_view()

    def _keep_in_view(self) -> None:
        """It scrolls only when it must, so that the eye can follow a loop."""
        bar = self.verticalScrollBar()
        shown = self.viewport().height() // self.fontMetrics().lineSpacing()
        if self._lit is not None and not bar.value() < self._lit < bar.value() + shown - 1:
            bar.setValue(self._lit - shown // 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._keep_in_view()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._keep_in_view()
