"""Clustering methods side by side. The window stays usable, and the comparison follows it."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QScrollArea, QTabWidget, QWidget

from knnlab.analysis.compare import BASELINE, Outcome, comparable_methods, outcome_of
from knnlab.core.asking.curve import why_no_questions
from knnlab.core.errors import InputError
from knnlab.core.methods import find
from knnlab.export.figure.methods import figure_scene
from knnlab.i18n import Text, joined, msg, tr
from knnlab.scene.appearance import Appearance
from knnlab.scene.shapes import Scene
from knnlab.ui.compare import curve
from knnlab.ui.compare.outcome import OutcomeView
from knnlab.ui.exporting.figure import export_scenes
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, describe, enable, label, literal
from knnlab.ui.widgets.dialog import JobDialog
from knnlab.ui.widgets.layout import column, holder, row

KIND = "compare"
_TICKED = 5  # with the method in use, six views fit a small screen


def show_compare(session: Session, parent: QWidget, *, for_curve: bool = False) -> "CompareDialog":
    """Open the dialog, or raise it: two would share a worker and replace each other's jobs."""
    shown = (each for each in parent.findChildren(CompareDialog) if each.isVisible())
    dialog = next(shown, None) or CompareDialog(session, parent, for_curve=for_curve)
    dialog.tabs.setCurrentIndex(for_curve)
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
    return dialog


show_curve = partial(show_compare, for_curve=True)


class CompareDialog(JobDialog):
    """Runs the ticked methods one after another, and again after each edit."""

    def __init__(self, session: Session, parent: QWidget, *, for_curve: bool = False) -> None:
        """`for_curve` starts on the learning curve of the method in use, against random pairs."""
        super().__init__(session, parent, tr("Compare methods"), KIND)
        self.resize(self.screen().availableSize().boundedTo(parent.window().size()) * 0.94)
        self._upright = self.width() < 1.5 * self.height()
        self.outcomes: dict[str, Outcome] = {}  # of the document as it is now
        self.boxes: dict[str, QCheckBox] = {}
        self.views: dict[str, OutcomeView] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(12)
        self._grid.setContentsMargins(0, 0, 0, 0)
        area = QScrollArea(widgetResizable=True)
        area.setWidget(holder(self._grid))
        self.export = button(tr("Export…"), tr("Save these pictures as one figure."), self._export)
        self.resume = button(tr("Resume"), tr("Run the methods that are left."), self._refresh)
        close = button(tr("Close"), "", self.close)
        self.hint = label(tone="muted", wrap=True)
        footer = row(self.hint, self.resume, self.export, close, stretch={self.hint: 1})
        self.curve = curve.CurvePage(session, self.close)
        self.curve.boxes["random"].setChecked(for_curve)
        self.tabs = QTabWidget(documentMode=True)
        for page, title in (
            (holder(column(area, footer)), tr("Clusters")),
            (self.curve, tr("Learning curve")),
        ):
            page.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(page, title)
        self.tabs.setCurrentIndex(for_curve)
        self.tabs.currentChanged.connect(self._arrange)
        self.setLayout(
            column(self._method_boxes(0 if for_curve else _TICKED), self.tabs, margin=12)
        )
        session.watch(self._forget, "document")
        session.watch(self._show_outcomes, "view.show_names", "projection")
        self._arrange()

    def done(self, result: int) -> None:
        self._session.jobs.drop(curve.KIND)
        super().done(result)

    def _method_boxes(self, ticked: int) -> QGridLayout:
        grid = QGridLayout()
        usual = comparable_methods()[:ticked]
        for position, method in enumerate(comparable_methods()):
            self.views[method.key] = OutcomeView(
                method, self._session.appearance, upright=self._upright
            )
            self.boxes[method.key] = box = QCheckBox()
            box.setChecked(method in usual or method is self._session.document.settings.method)
            box.toggled.connect(self._arrange)
            grid.addWidget(box, *divmod(position, 3))
            self._grid.addWidget(self.views[method.key])
        return grid

    def _name_methods(self) -> None:
        """Some have another name while there is no link, but a curve's answers are links."""
        for method in comparable_methods():
            box, title = self.boxes[method.key], method.title_with(self._session.document.links)
            self.views[method.key].set_title(title)
            title = method.title if self._is_on_curve else title
            box.setText(literal(title))
            describe(box, title, method.summary)
            enable(box, why_no_questions(method) if self._is_on_curve else None)
        if not self._is_on_curve:
            enable(self.boxes[BASELINE], msg("The run without links is always shown."))

    @property
    def _is_on_curve(self) -> bool:
        return self.tabs.currentWidget() is self.curve

    @property
    def _chosen(self) -> list[str]:
        return [key for key, box in self.boxes.items() if box.isChecked()]

    @property
    def _pending(self) -> list[str]:
        return [key for key in self._chosen if key not in self.outcomes]

    def _arrange(self) -> None:
        self._name_methods()
        self.boxes[BASELINE].setChecked(not self._is_on_curve)
        chosen = self._chosen
        self.curve.set_methods([key for key in chosen if why_no_questions(find(key)) is None])
        most = 3 if self._upright or len(chosen) <= 6 else 4
        columns = 2 if len(chosen) in (2, 4) else min(len(chosen), most)
        for key, view in self.views.items():
            self._grid.removeWidget(view)
            view.setVisible(key in chosen)
        for position, key in enumerate(chosen):
            self._grid.addWidget(self.views[key], *divmod(position, columns))
        for index in range(len(self.views)):
            self._grid.setColumnStretch(index, index < columns)
            self._grid.setRowStretch(index, index * columns < len(chosen))
        self._refresh()

    def _forget(self) -> None:
        self.outcomes = {}
        if self.isVisible():
            self._name_methods()
            self.curve.follow_document()
            self._refresh()

    def _show_outcomes(self) -> None:
        for key, outcome in self.outcomes.items():
            self.views[key].show_outcome(outcome, self._session.display)

    def _refresh(self) -> None:
        """Run the next method that has no outcome yet; the baseline comes first."""
        session, pending = self._session, self._pending
        self._wait(msg("Waiting…"), stopped=False)
        if not pending or self._is_on_curve:
            session.jobs.drop(KIND)
            return
        session.jobs.submit(
            KIND,
            partial(outcome_of, session.document, pending[0], self.outcomes.get(BASELINE)),
            self._receive,
            failed=self._failed,
            cancelled=partial(self._wait, msg("Cancelled."), stopped=True),
            title=msg("Comparing the methods"),
        )

    def _receive(self, outcome: Outcome) -> None:
        key = outcome.run.document.settings.algorithm
        self.outcomes[key] = outcome
        self.views[key].show_outcome(outcome, self._session.display)
        self._refresh()

    def _failed(self, error: InputError) -> None:
        self._wait(error.message, stopped=True)

    def _wait(self, why: Text, *, stopped: bool) -> None:
        for key in self._pending:
            self.views[key].show_waiting(why)
        hint = msg(
            "Same data, options and seed. Moved points are shaded: the same method without links "
            "puts them in another cluster."
        )
        baseline = self.outcomes.get(BASELINE)
        self.hint.setText(str(joined([hint, *(baseline.run.prepared.notes if baseline else ())])))
        self.resume.setVisible(stopped)
        enable(self.export, msg("Some methods have not finished.") if self._pending else None)

    def _export(self) -> None:
        outcomes, view = [self.outcomes[key] for key in self._chosen], self._session.view

        def build(appearance: Appearance) -> list[Scene]:
            return [figure_scene(outcome, view, appearance) for outcome in outcomes]

        export_scenes(self._session, self, build, tr("comparison"))
