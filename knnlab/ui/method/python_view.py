"""The Python of a method's textbook file, coloured, with the line of the current step lit."""

import keyword
import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QColor,
    QResizeEvent,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from knnlab.exercises.textbooks import Textbook
from knnlab.i18n import tr
from knnlab.scene.appearance import Theme
from knnlab.ui.widgets import code_font, tint

_LINES_SHOWN, _FEWEST_LINES = 12, 6
_COLOURED = re.compile(rf'("""[\s\S]*?"""|#.*)|\b(?:{"|".join(keyword.kwlist)})\b')


class PythonView(QTextEdit):
    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True)
        self._theme = theme
        self._lines: dict[str, int] = {}
        self._lit: int | None = None
        self.setFont(code_font())
        self.setStyleSheet("QTextEdit { border: none; }")
        self.setAccessibleName(tr("The method in Python"))
        # A click leaves the focus where it was, so Space and the arrows still drive the player.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        return QSize(0, _LINES_SHOWN * self.fontMetrics().lineSpacing() + 18)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, _FEWEST_LINES * self.fontMetrics().lineSpacing())

    def show_textbook(self, book: Textbook) -> None:
        self._lines = book.lines
        self.setPlainText(book.text)
        cursor = QTextCursor(self.document())
        for found in _COLOURED.finditer(book.text):
            style = QTextCharFormat()
            style.setForeground(QColor(self._theme.muted if found[1] else self._theme.accent))
            cursor.setPosition(found.start())
            cursor.setPosition(found.end(), QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(style)
        self._indent_wrapped_lines()
        self.verticalScrollBar().setValue(0)

    def _indent_wrapped_lines(self) -> None:
        """Indent the rest of a long line, which at the margin would seem to end its block."""
        for number in range(self.document().blockCount()):
            block = self.document().findBlockByNumber(number)
            spaces = len(block.text()) - len(block.text().lstrip()) + 8
            style, margin = QTextBlockFormat(), self.fontMetrics().horizontalAdvance(" " * spaces)
            style.setLeftMargin(margin)
            style.setTextIndent(-margin)
            QTextCursor(block).setBlockFormat(style)

    def light(self, key: str | None) -> None:
        self._lit = self._lines.get(key or "")
        selections = []
        if self._lit is not None:
            line = QTextEdit.ExtraSelection()
            line.cursor = QTextCursor(self.document().findBlockByNumber(self._lit))
            line.format.setBackground(tint(self._theme.accent, 0.18))
            line.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            selections.append(line)
        self.setExtraSelections(selections)
        self._keep_in_view()

    def _keep_in_view(self) -> None:
        """Scroll to the lit line, but only when it must, so that the eye can follow a loop."""
        if self._lit is None:
            return
        block = self.document().findBlockByNumber(self._lit)
        line = self.document().documentLayout().blockBoundingRect(block)
        bar, height = self.verticalScrollBar(), self.viewport().height()
        spare = self.fontMetrics().lineSpacing()
        if line.top() - spare < bar.value() or line.bottom() + spare > bar.value() + height:
            bar.setValue(round(line.center().y() - height / 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._keep_in_view()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._keep_in_view()
