"""Mark a class: a grid of pupils and functions, the reason for each mark, and common mistakes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from knnlab import exercises
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.exercises.making import lab_practical
from knnlab.exercises.practical import marks as marking
from knnlab.exercises.practical.marks import ClassMarks, rounded
from knnlab.exercises.practical.reference import read_practical
from knnlab.exercises.process import SAFEGUARDS
from knnlab.exercises.wording import about
from knnlab.files.outputs import check_output
from knnlab.i18n import Text, joined, listing, msg, number, plural, tr
from knnlab.ui.exercises.export import PROGRAMS, SOLUTION
from knnlab.ui.exporting.files import ask_output
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, enable, label, say, set_tone, tint, tooltip
from knnlab.ui.widgets.dialog import JobDialog, JobProgress, ask_path
from knnlab.ui.widgets.layout import column, grid, holder, row
from knnlab.ui.widgets.table import Selecting, Sizing, set_up_table

JOB = "mark"
_TITLE = msg("Mark a class")
_NOT_CHOSEN = msg("Not chosen yet")
_WRONG = "#dc3228"


def mark_class(session: Session, window: QWidget) -> None:
    ClassMarking(session, window).show()


class ClassMarking(JobDialog):
    """Nothing runs until Mark is pressed. Without a solution, the lab's own exercise is used."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(session, window, _TITLE, JOB)
        self._solution = Path(known) if (known := window.property(SOLUTION)) else None
        self._window = window
        self._files: Path | None = None
        self._marks: ClassMarks | None = None
        self.solution, self.files = label(), label()
        tip = tr("Mark by knnlab’s own exercise on this lab.")
        self._use_lab = button(tr("This lab’s exercise"), tip, partial(self._choose_solution, None))
        self.start = button(tr("Mark the files"), tr("Run and mark every file."), self._mark)
        self.stop = button(tr("Cancel"), tr("Stop marking."), self._cancel)
        tip = tr("As CSV, with the reasons.")
        self.save = button(tr("Save the marks…"), tip, self._save, "primary")
        self.status, self.notes = label(wrap=True), label(SAFEGUARDS, "muted", wrap=True)
        self.grid = QTableWidget()
        set_up_table(
            self.grid, tr("Marks"), self.fontMetrics().height() + 6, Selecting.SingleSelection
        )
        self.grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.grid.currentCellChanged.connect(self._explain)
        self.mistakes, mistakes = _pane(tr("Commonest mistakes"))
        self.reason, reason = _pane(tr("Reason"))
        panes = holder(row(mistakes, reason))
        self._results = holder(column(self.grid, panes, stretch={self.grid: 3, panes: 2}))
        progress = JobProgress(session, JOB)
        progress.setFixedWidth(120)
        progress.advanced.connect(lambda activity: say(self.status, activity, "muted"))
        close = button(tr("Close"), tr("Close"), self.reject)
        buttons = self.stop, self.start, self.save, close
        foot = row(self.status, progress, *buttons, stretch={self.status: 1})
        parts = self._choices(), self.notes, self._results, foot
        self.setLayout(column(*parts, margin=12, stretch={self._results: 1}))
        self._results.hide()
        self.setMinimumWidth(700)
        session.jobs.changed.connect(self._refresh)
        session.follow(self._refresh, "document")

    def _choices(self) -> QWidget:
        solution, files = tr("Choose your solution, which will be run"), tr("The pupils’ files")
        kinds = "zip, Python (*.zip *.py *.ipynb)"
        own = partial(ask_path, self, solution, self._choose_solution, PROGRAMS)
        folder = partial(ask_path, self, files, self._choose_files, folder=True)
        archive = partial(ask_path, self, files, self._choose_files, kinds)
        solutions = button(tr("My file…"), solution, own), self._use_lab
        places = (
            button(tr("A folder…"), files, folder),
            button(tr("A zip or a file…"), files, archive),
        )
        first = label(tr("The solution")), self.solution, *solutions
        return holder(grid(first, (label(files), self.files, *places), stretch=(0, 1, 0, 0)))

    def _choose_solution(self, path: Path | None) -> None:
        self._solution = path
        self._window.setProperty(SOLUTION, str(path or ""))
        self._forget()

    def _choose_files(self, path: Path) -> None:
        self._files = path
        self._forget()

    def _forget(self) -> None:
        """Marks never stand under the names of other files."""
        self._session.jobs.drop(JOB)
        self._marks = None
        self.grid.setRowCount(0)
        self.mistakes.clear()
        self.reason.clear()
        say(self.status, "")
        say(self.notes, SAFEGUARDS)
        self._refresh()

    def _refresh(self) -> None:
        document = self._session.document
        has_exercise = document.settings.algorithm in exercises.KEYS and len(document.values) > 0
        usual = msg("This lab’s exercise") if has_exercise else _NOT_CHOSEN
        for widget, path, otherwise in (
            (self.solution, self._solution, usual),
            (self.files, self._files, _NOT_CHOSEN),
        ):
            say(widget, path.name if path else otherwise, "heading" if path else "muted")
            widget.setToolTip(tooltip(str(path)) if path else "")
        self._use_lab.setVisible(has_exercise and self._solution is not None)
        is_busy = self._session.jobs.control(JOB) is not None
        self.stop.setVisible(is_busy)
        self.start.setVisible(not is_busy)
        is_ready = self._files and (self._solution or has_exercise)
        enable(self.start, None if is_ready else msg("Choose the solution and the pupils’ files."))
        self.save.setVisible(self._marks is not None)
        set_tone(self.start, "primary" if self._marks is None else "")

    def _mark(self) -> None:
        solution, files, document = self._solution, self._files, self._session.document
        assert files is not None

        def work(control: Control) -> ClassMarks:
            own = read_practical(solution, control) if solution else None
            return marking.mark_class(own or lab_practical(document, control), [files], control)

        self._forget()
        self._session.jobs.submit(JOB, work, self._show, failed=self._refuse)

    def _cancel(self) -> None:
        self._forget()
        say(self.status, tr("Marking was cancelled."), "muted")

    def _refuse(self, error: InputError) -> None:
        say(self.status, error.message, "bad")

    def _show(self, marks: ClassMarks) -> None:
        self._marks, names = marks, [each.name for each in marks.pupils]
        self.grid.setColumnCount(len(marks.functions) + 2)
        self.grid.setHorizontalHeaderLabels([tr("Pupil"), *marks.functions, tr("Mean")])
        self.grid.setRowCount(len(names))
        for at, pupil in enumerate(marks.pupils):
            name = QTableWidgetItem(pupil.name if names.count(pupil.name) == 1 else pupil.file)
            name.setToolTip(tooltip(pupil.file))
            cells = [_share_cell(each.share, True) for each in pupil.marks.values()]
            for cell, mark in zip(cells, pupil.marks.values(), strict=True):
                if mark.is_right and mark.reason:  # right only with a part of the solution
                    cell.setText(cell.text() + "*")
            for place, cell in enumerate([name, *cells, _share_cell(pupil.mean, False)]):
                self.grid.setItem(at, place, cell)
        header = self.grid.horizontalHeader()
        header.resizeSections(Sizing.ResizeToContents)
        for place in range(header.count()):
            header.resizeSection(place, min(max(header.sectionSize(place) + 16, 90), 300))
        mistakes = [f"{each.message}\n{listing(each.pupils, limit=40)}" for each in marks.mistakes]
        self.mistakes.setPlainText("\n\n".join(mistakes) or tr("No mistakes."))
        self.reason.setPlainText(tr("Click a mark or a name."))
        meaning = msg(
            "A mark is the share of calls that agree with the solution, and not a verdict: "
            "a tie may be settled another way."
        )
        say(self.notes, joined([meaning, *marks.notes]))
        say(self.status, plural("{count} file marked.", "{count} files marked.", len(names)), "")
        if self._results.isHidden():
            self._results.show()
            room = self.screen().availableGeometry()
            self.resize(min(940, room.width() - 40), min(700, room.height() - 60))
            self.move(room.center() - self.rect().center())
        self._refresh()

    def _explain(self, at: int, place: int) -> None:
        if self._marks is None or at < 0:
            return
        pupil, functions = self._marks.pupils[at], self._marks.functions
        reasons: list[Text] = [*pupil.reasons]
        if 1 <= place <= len(functions):
            mark = pupil.marks[name := functions[place - 1]]
            if mark.reason or mark.is_right:
                reasons = [about(name, mark.reason or msg("Every call agrees."))]
                reasons += [pupil.remark] if pupil.remark and not mark.is_right else []
        self.reason.setPlainText("\n\n".join(map(str, [pupil.file, *reasons])))

    def _save(self) -> None:
        marks = self._marks
        assert marks is not None

        def write(path: Path) -> None:
            try:
                check_output(path, marks.inputs)
                marks.save(path)
            except InputError as error:
                self._refuse(error)
            else:
                say(self.status, tr("Exported to “{name}”.", name=path.name), "")

        name = Path(tr("marks") + ".csv")
        ask_output(self._session, self, _TITLE, {".csv": "CSV"}, name, write)


def _pane(title: str) -> tuple[QPlainTextEdit, QWidget]:
    text = QPlainTextEdit(readOnly=True)
    text.setAccessibleName(title)
    return text, holder(column(label(title, "heading"), text))


def _share_cell(share: float, is_tinted: bool) -> QTableWidgetItem:
    cell = QTableWidgetItem(number(rounded(share), ".0%"))
    cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
    if is_tinted and share < 1:
        cell.setBackground(tint(_WRONG, 0.35 - 0.25 * share))
    return cell
