"""The Result tab: the step's plot and, at the last step, the scores and what to beware of."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from knnlab.core.exhibits import Curve, Matrix, Plot
from knnlab.core.problem import Clustering
from knnlab.document import edits
from knnlab.document.run import Run
from knnlab.i18n import Text, listing, msg, tr
from knnlab.scene.plots import plot_scene
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.panels.scores import ScoreTiles
from knnlab.ui.session import Session
from knnlab.ui.widgets import button, column, combo, holder, label, literal, row


class ResultPanel(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._session = session
        self._plots: list[Plot] = []
        self._preferred: object = None  # the kind of plot that the user last picked
        self.summary = label(tone="muted", wrap=True)
        self.scores = ScoreTiles(session)
        self.notes = label(wrap=True)
        self.notes.setObjectName("warning")
        self.notes.setMargin(6)
        self.plot = PlotView(session.look)
        self.plot.setMinimumHeight(round(150 * session.look.zoom))
        self.plot.setAccessibleName(tr("Plot"))
        self.plot.clicked.connect(self._click)
        self.picker = combo(tr("Plot"), tr("Which plot to show."), {}, self._prefer)
        self.suggestion = button(
            "", tr("Take the value that scored best."), self._follow_suggestion
        )
        self._filler = QWidget()
        choices = row(self.picker, self.suggestion)
        choices.setStretch(0, 1)
        layout = column(self.summary, self.scores, self.notes, choices, self.plot, self._filler)
        layout.setContentsMargins(0, 6, 0, 0)
        for widget in (self.plot, self._filler):
            layout.setStretchFactor(widget, 1)
        self.setWidget(holder(layout))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        session.step_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @property
    def _plot(self) -> Plot | None:
        chosen = (plot for plot in self._plots if _kind(plot) == self._preferred)
        return next(chosen, self._plots[0] if self._plots else None)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session, step = self._session, self._session.player.step
        run = session.runner.shown_run
        self._plots = [e for e in step.exhibits if isinstance(e, Plot)] if step else []
        self._show_plot()
        self._show_outcome(run if session.player.at_end else None)
        self.summary.setText(str(session.document.settings.method.summary))
        self.summary.setVisible(self._plot is None and self.scores.isHidden())

    def _show_plot(self) -> None:
        session, plot = self._session, self._plot
        self.plot.setVisible(plot is not None)
        self._filler.setVisible(plot is None)
        self.picker.setVisible(len(self._plots) > 1)
        if plot is None:
            return
        classes = session.runner.shown_document.classes
        scene = plot_scene(plot, session.look, classes)
        self.plot.show_scene(replace(scene, title="") if len(self._plots) > 1 else scene)
        clickable = getattr(plot, "sets", None) or getattr(plot, "cell_of_point", None) is not None
        shape = Qt.CursorShape
        self.plot.setCursor(shape.PointingHandCursor if clickable else shape.ArrowCursor)
        self.picker.clear()
        for position, each in enumerate(self._plots):
            self.picker.addItem(str(each.title), position)
        self.picker.setCurrentIndex(self._plots.index(plot))

    def _show_outcome(self, run: Run | None) -> None:
        result = None if run is None else run.result
        self.scores.setVisible(isinstance(result, Clustering))
        if run is not None and isinstance(result, Clustering):
            self.scores.show_run(run, result)
        notes = [] if run is None else [*run.notes, *_coarseness(run)]
        self.notes.setText("\n".join(map(str, notes)))
        self.notes.setVisible(bool(notes))
        suggested = {} if result is None else result.suggested
        title = tr("Use {values}", values=listing(f"{k} = {v}" for k, v in suggested.items()))
        self.suggestion.setText(literal(title))
        self.suggestion.setAccessibleName(title)
        self.suggestion.setVisible(bool(suggested))

    def _prefer(self, position: int) -> None:
        self._preferred = _kind(self._plots[position])
        self._show_plot()

    def _follow_suggestion(self) -> None:
        session = self._session
        if session.run is not None and session.run.result is not None:
            document = edits.set_options(session.document, **session.run.result.suggested)
            session.edit(msg("Change an option"), edits.use_default_algorithm(document))

    def _click(self, x: float, y: float) -> None:
        session, plot = self._session, self._plot
        if session.run is None:
            return
        if isinstance(plot, Curve) and plot.sets is not None and plot.series:
            xs = plot.series[0].x
            if len(xs):
                nearest = {plot.sets: xs[np.abs(xs - x).argmin()].item()}
                session.edit(
                    msg("Change an option"), edits.set_options(session.document, **nearest)
                )
        elif isinstance(plot, Matrix) and plot.cell_of_point is not None:
            inside = (plot.cell_of_point == (round(-y), round(x))).all(axis=1)
            session.light(session.run.prepared.rows[inside & (plot.cell_of_point[:, 0] >= 0)])


def _kind(plot: Plot) -> str:
    """Its title without the numbers in it, which change from run to run."""
    return plot.title if isinstance(plot.title, str) else plot.title.text


def _coarseness(run: Run) -> list[Text]:
    if run.trace.skips_iterations:
        return [msg("To save memory, only some of this run’s iterations are kept as steps.")]
    if run.trace.finest:
        return [msg("To save memory, this run keeps only its larger steps.")]
    return []
