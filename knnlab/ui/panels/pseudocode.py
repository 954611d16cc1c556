"""The algorithm's pseudo-code, with the line of the current step lit."""

from PySide6.QtWidgets import QFrame, QLabel

from knnlab.core.algorithm import Algorithm
from knnlab.i18n import tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import column, empty, label, set_tone


class Pseudocode(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("pseudocode")
        self._session = session
        self._algorithm: Algorithm | None = None
        self.lines: dict[str, QLabel] = {}
        self._column = column()
        self._column.setContentsMargins(0, 5, 0, 5)
        self._column.setSpacing(0)
        self.setLayout(self._column)
        self.setAccessibleName(tr("Pseudo-code"))
        session.watch(self._refresh, "picture.document", "picture.step")
        self._refresh()

    def _refresh(self) -> None:
        picture = self._session.display.picture
        algorithm, step = picture.document.settings.method, picture.step
        if algorithm is not self._algorithm:
            self._algorithm = algorithm
            empty(self._column)
            self.lines = {}
            for key, line in algorithm.pseudocode.items():
                self.lines[key] = widget = label(line.text, wrap=True)
                widget.setIndent(6 + 16 * line.depth)
                self._column.addWidget(widget)
        for key, widget in self.lines.items():
            set_tone(widget, "lit" if step is not None and step.line == key else "")
