"""The algorithm's pseudo-code or its Python, with the line of the current step lit."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel

from knnlab.core.algorithm import Algorithm
from knnlab.document.model import Settings
from knnlab.exercises import textbook_path
from knnlab.i18n import tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, describe, label, set_tone
from knnlab.ui.widgets.layout import column, empty, holder
from knnlab.ui.widgets.panel import AfterCanvas

if TYPE_CHECKING:
    from knnlab.ui.method.python_view import PythonView


@dataclass(frozen=True)
class Notation:
    is_python: bool = False


class Pseudocode(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("pseudocode")
        self._session = session
        self._algorithm: Algorithm | None = None
        self._has_python = self._switch_on_top = False
        self._book: tuple[str, str] | None = None
        self.lines: dict[str, QLabel] = {}
        self.python: PythonView | None = None
        self._column = column(spacing=0)
        self._words = holder(self._column)
        self._caveat = label(wrap=True)
        self.switch = button("", "", self._switch, "flat")
        self._layout = column(self._words, self._caveat, margin=(0, 5, 0, 5), spacing=0)
        self.setLayout(self._layout)
        # It floats in the corner, beside a short line: a row of its own would cost room.
        self.switch.setParent(self)
        self.setAccessibleName(tr("Pseudo-code"))
        later = AfterCanvas(session, self, self._refresh, 80)
        session.watch(later.refresh, "drawn.document", "drawn.step")
        session.follow(self._refresh, Notation)

    def _switch(self) -> None:
        self._session.set_panel_state(Notation(not self._session.panel_state(Notation).is_python))

    def _refresh(self) -> None:
        drawn = self._session.display.drawn
        settings, step = drawn.document.settings, drawn.step
        method = settings.method.shown_with(drawn.document.links)
        if method is not self._algorithm:
            self._show_algorithm(method)
        for key, widget in self.lines.items():
            set_tone(widget, "lit" if step is not None and step.line == key else "")
        is_python = self._has_python and self._session.panel_state(Notation).is_python
        if is_python:
            self._textbook_view(method, settings).light(step.line if step else None)
        self._words.setVisible(not is_python)
        if self.python is not None:
            self.python.setVisible(is_python)
        is_weighted = getattr(settings.parameters, "weighs_distances", False)
        self._caveat.setText(tr("Here, one vote each.") if is_weighted else " ")
        self._caveat.setVisible(is_python)
        self.switch.setText(tr("Pseudo-code") if is_python else "Python")
        describe(self.switch, self.switch.text(), tr("Switch between pseudo-code and Python."))
        self.switch.setVisible(self._has_python)
        self._place_switch()

    def _show_algorithm(self, algorithm: Algorithm) -> None:
        self._algorithm, self._has_python = algorithm, textbook_path(algorithm.key).is_file()
        self._words.hide()  # or each new line would lay the whole window out again
        empty(self._column)
        self.lines = {}
        for key, line in algorithm.pseudocode.items():
            self.lines[key] = label(line.text, wrap=True, indent=6 + 16 * line.depth)
            self._column.addWidget(self.lines[key])
        if self._has_python:
            first, *_, last = self.lines.values()
            self._switch_on_top = len(first.text()) < len(last.text())
            self._layout.removeWidget(self._caveat)
            self._layout.insertWidget(0 if self._switch_on_top else -1, self._caveat)
            beside = first if self._switch_on_top else last
            beside.setContentsMargins(0, 0, self.fontMetrics().horizontalAdvance("Python") + 14, 0)

    def _textbook_view(self, method: Algorithm, settings: Settings) -> "PythonView":
        from knnlab.exercises.textbooks import textbook
        from knnlab.ui.method.python_view import PythonView

        if self.python is None:
            self.python = PythonView(self._session.appearance.theme)
            self._layout.insertWidget(self._layout.indexOf(self._words), self.python)
        book = method.key, getattr(settings.parameters, "metric", "euclidean")
        if book != self._book:
            self._book = book
            self.python.show_textbook(textbook(*book))
        return self.python

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_switch()

    def _place_switch(self) -> None:
        self.switch.adjustSize()
        corner = self.size() - self.switch.size()
        self.switch.move(corner.width() - 3, 2 if self._switch_on_top else corner.height() - 2)
        self.switch.raise_()
