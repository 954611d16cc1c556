"""Check my code: a small window, to keep beside an editor, that follows a pupil's file."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTime
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.exercises.check import Verdict
from knnlab.exercises.making import make_exercise
from knnlab.exercises.process import SAFEGUARDS
from knnlab.i18n import msg, tr
from knnlab.scene.canvas.exercise import PupilPlot
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.exercises.export import PROGRAMS
from knnlab.ui.state.origin import digest
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, code_font, describe, label, say, say_or_hide, soon, timer
from knnlab.ui.widgets.dialog import JobDialog, ask, ask_path
from knnlab.ui.widgets.layout import column, holder, row, show_all

JOB = "check"
_TITLE = msg("Check my code")
_WARNED = "warnedAboutCode"
_POLL_MILLISECONDS, _REST_MILLISECONDS = 400, 300


def check_code(session: Session, window: QWidget) -> None:
    """Ask for a file, warn once that it will be run, and follow it."""

    def start(path: Path) -> None:
        window.setProperty(_WARNED, True)
        for earlier in window.findChildren(CodeCheck):
            earlier.reject()
        CodeCheck(session, window, path).show()

    def chosen(path: Path) -> None:
        if window.property(_WARNED):
            start(path)
            return
        again = tr(
            "“{name}” will run now, and each time that you save it or change the lab.",
            name=path.name,
        )
        ask(window, _TITLE, f"{again}\n\n{SAFEGUARDS}", {tr("Run the file"): partial(start, path)})

    ask_path(window, _TITLE, chosen, PROGRAMS)


class CodeCheck(JobDialog):
    """Runs the pupil's file whenever it or the lab changes, and shows how far it is right."""

    def __init__(self, session: Session, window: QWidget, path: Path) -> None:
        super().__init__(session, window, _TITLE, JOB)
        self._path = path
        self._lab_number, self._document = session.display.lab_number, session.document
        self._contents = digest(path)
        self._outcome: PupilPlot | InputError | None = None
        self._time = QTime()
        self.functions, self.status = label(wrap=True), label(tone="muted", wrap=True)
        self.reason, self.code = label(wrap=True), label(wrap=True, font=code_font())
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._box = holder(column(self.reason, self.code, margin=10), "warning")
        self.plot = _new_plot(session)
        self.printed = QPlainTextEdit(readOnly=True)
        self.printed.setFont(code_font())
        self.printed.setFixedHeight(4 * self.printed.fontMetrics().lineSpacing())
        self._printed_title = label(tone="muted")
        self._busy = QProgressBar(textVisible=False, maximum=0)
        self._busy.setFixedWidth(80)
        self._close = button("", "", self.reject)
        foot = row(self.status, self._busy, self._close, stretch={self.status: 1})
        parts = self.functions, self._box, self.plot, self._printed_title, self.printed
        self._column = column(*parts, foot, margin=12, stretch={self.plot: 1})
        self.setLayout(self._column)
        self.resize(700, min(640, self.screen().availableSize().height() - 60))
        # The contents are compared, which sees a save by renaming and a network drive alike.
        self._poll = timer(self, self._follow_file, _POLL_MILLISECONDS, repeats=True)
        self._poll.start()
        self._due = timer(self, self._check, _REST_MILLISECONDS)
        self._due.start()
        session.watch(self._follow_lab, "lab_number", "document", "view.axes", "view.reduction")
        self._show()

    def done(self, result: int) -> None:
        self._poll.stop()
        self._due.stop()
        super().done(result)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.LanguageChange and self.isVisible():
            self._due.start()  # the file's names and the messages follow the language
        elif event.type() is QEvent.Type.PaletteChange and self.isVisible():
            soon(self, self._follow_appearance)
        super().changeEvent(event)

    def _follow_appearance(self) -> None:
        if self.plot.appearance != self._session.appearance:
            earlier, self.plot = self.plot, _new_plot(self._session)
            self._column.replaceWidget(earlier, self.plot)
            earlier.deleteLater()
            self._show()

    def _follow_file(self) -> None:
        if (contents := digest(self._path)) != self._contents:
            self._contents = contents
            self._due.start()

    def _follow_lab(self) -> None:
        earlier, self._document = self._document, self._session.document
        if self._session.display.lab_number != self._lab_number:
            self.reject()  # opening a lab never runs code
        elif self.isVisible() and (
            earlier is self._document or differences(earlier, self._document, ANNOTATIONS)
        ):
            self._due.start()

    def _check(self) -> None:
        document, view, path = self._session.document, self._session.view, self._path
        size = max(self.plot.area.width, 100), max(self.plot.area.height, 100)

        def work(control: Control) -> PupilPlot:
            return PupilPlot(make_exercise(document, control), path, view, size, control)

        self._session.jobs.submit(JOB, work, self._receive, failed=self._receive)
        self.status.setText(tr("Checking…"))
        self._busy.show()

    def _receive(self, outcome: PupilPlot | InputError) -> None:
        self._outcome, self._time = outcome, QTime.currentTime()
        self._show()

    def _show(self) -> None:
        outcome = self._outcome
        self.setWindowTitle(f"{_TITLE} – {self._path.name}")
        self._close.setText(tr("Close"))
        describe(self._close, tr("Close"), tr("Stop following the file."))
        self._printed_title.setText(tr("What your file prints"))
        self.printed.setAccessibleName(self._printed_title.text())
        self._busy.setVisible(outcome is None)
        when = self._time.toString("HH:mm:ss")
        checked = tr("Checked at {time}. Save your file to check it again.", time=when)
        self.status.setText(tr("Checking…") if outcome is None else checked)
        verdict = outcome.verdict if isinstance(outcome, PupilPlot) else None
        reason = outcome.message if isinstance(outcome, InputError) else verdict and verdict.reason
        say(self.reason, reason or tr("Checking…"), "good" if verdict and verdict.agrees else "")
        is_calm = outcome is None or (verdict and (verdict.agrees or verdict.unwritten))
        self._box.setObjectName("warning" if is_calm else "notice")
        self._box.style().polish(self._box)
        self.functions.setText(_progress(verdict) if verdict else "")
        say_or_hide(self.code, verdict.code[:200] if verdict else "")
        self.printed.setPlainText(verdict.printed.rstrip() if verdict else "")
        show_all(self.printed.toPlainText(), self.printed, self._printed_title)
        self.plot.setVisible(not isinstance(outcome, InputError))
        if isinstance(outcome, PupilPlot):
            self.plot.show_scene(outcome.scene(self.plot.appearance))


def _new_plot(session: Session) -> PlotView:
    plot = PlotView(session.appearance)
    (policy := plot.sizePolicy()).setRetainSizeWhenHidden(True)
    plot.setSizePolicy(policy)
    return plot


def _progress(verdict: Verdict) -> str:
    """The names of the functions, each marked as passed, failed or not yet reached."""
    signs = ["✓"] * verdict.passed + ["✗"] * (verdict.at_fault and not verdict.unwritten)
    signs += ["–"] * (len(verdict.names) - len(signs))
    return "    ".join(f"{s}\u00a0{name}" for s, name in zip(signs, verdict.names, strict=True))
