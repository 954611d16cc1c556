"""The Result tab: the step's plot and, at the last step, the scores and what to beware of."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from knnlab.core.problem import Clustering
from knnlab.document import edits
from knnlab.document.run import Run
from knnlab.i18n import Text, listing, msg, plural, tr
from knnlab.ui.panels.scores import ScoreTiles
from knnlab.ui.panels.step_plot import StepPlot, plots_on_show
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, column, holder, icon, label, literal, row


class ResultPanel(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self.summary = label(tone="muted", wrap=True)
        self.scores = ScoreTiles(session)
        self.notes = label(wrap=True)
        self.notes.setObjectName("warning")
        self.notes.setMargin(6)
        self.unfold = button("", tr("Show or hide what to know about this result."), self._refresh)
        self.unfold.setCheckable(True)
        self.unfold.setIcon(icon("warning", session.appearance.theme.bad))
        self.suggestion = button(
            "", tr("Take the value that scored best."), self._follow_suggestion
        )
        self.plot = StepPlot(session)
        self._filler = QWidget()
        self._buttons = holder(row(self.unfold, self.suggestion, None))
        layout = column(
            self.summary, self.scores, self._buttons, self.notes, self.plot, self._filler
        )
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.plot, self._filler):
            layout.setStretchFactor(widget, 1)
        self.setWidget(holder(layout))
        session.step_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session = self._session
        run = session.runner.shown_run if session.player.at_end else None
        result, has_plot = None if run is None else run.result, bool(plots_on_show(session))
        self.plot.setVisible(has_plot)
        self._filler.setVisible(not has_plot)
        self.scores.setVisible(isinstance(result, Clustering))
        if run is not None and isinstance(result, Clustering):
            self.scores.show_run(run, result)
        self.summary.setText(str(session.document.settings.method.summary))
        self.summary.setVisible(not has_plot and self.scores.isHidden())

        # Beside a plot, the notes wait behind a button, or they would push it out of sight.
        notes = [] if run is None else [*run.notes, *_coarseness(run)]
        self.notes.setText("\n".join(map(str, notes)))
        self.notes.setVisible(bool(notes) and (self.unfold.isChecked() or not has_plot))
        suggested = {} if result is None else result.suggested
        values = listing(f"{name} = {value}" for name, value in suggested.items())
        for widget, title, wanted in (
            (
                self.unfold,
                plural("{count} remark", "{count} remarks", len(notes)),
                notes and has_plot,
            ),
            (self.suggestion, msg("Use {values}", values=values), suggested),
        ):
            widget.setText(literal(title))
            widget.setAccessibleName(str(title))
            widget.setVisible(bool(wanted))
        self._buttons.setVisible(not (self.unfold.isHidden() and self.suggestion.isHidden()))

    def _follow_suggestion(self) -> None:
        session = self._session
        if session.run is not None and session.run.result is not None:
            document = edits.set_options(session.document, **session.run.result.suggested)
            session.edit(msg("Change an option"), edits.use_default_algorithm(document))


def _coarseness(run: Run) -> list[Text]:
    if run.trace.skips_iterations:
        return [msg("To save memory, only some of this run’s iterations are kept as steps.")]
    if run.trace.finest:
        return [msg("To save memory, this run keeps only its larger steps.")]
    return []
