"""The Result tab: the step's plot and, at the last step, the scores and what to beware of.

A study of the clustering can take their place.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from knnlab.analysis.cluster_counts import counting_keys
from knnlab.core.algorithm import Task
from knnlab.core.methods import DEFAULT_KEYS
from knnlab.core.problem import Clustering
from knnlab.document import edits
from knnlab.document.run import Run
from knnlab.i18n import Message, Text, listing, msg, plural, tr
from knnlab.scene.appearance import translucent
from knnlab.ui.method.pseudocode import Pseudocode
from knnlab.ui.result.calculation import CalculationTable, table_and_plot
from knnlab.ui.result.step_plot import StepPlot
from knnlab.ui.result.studies import CountStudy, ProfileStudy, SilhouetteStudy
from knnlab.ui.result.summary import OriginNote, ResultState, ScoreTiles, TeamLists
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, describe, icon, label, say
from knnlab.ui.widgets.layout import column, holder, row, scroller
from knnlab.ui.widgets.panel import AfterCanvas, Panel

_TABLE_TEXT = 13


@dataclass(frozen=True)
class StudyChoice:
    title: Message
    tip: Message
    build: Callable[[Session], QWidget]
    needs_result: bool = True


STUDIES = {
    "counts": StudyChoice(
        msg("How many clusters?"),
        msg("Plot the SSE and the silhouette against k, under the links."),
        CountStudy,
        needs_result=False,
    ),
    "silhouettes": StudyChoice(
        msg("Silhouettes"), msg("Plot how well each point fits its cluster."), SilhouetteStudy
    ),
    "members": StudyChoice(
        msg("Members"),
        msg("Show each cluster’s typical and doubtful members, and what sets it apart."),
        ProfileStudy,
    ),
}


class ResultPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "arrangement", ResultState)
        self.summary = label(tone="muted", wrap=True)
        self.teams = TeamLists()
        self.scores = ScoreTiles(session)
        self.origin = OriginNote(session)
        self.notes = label(wrap=True, objectName="warning", margin=6)
        tip = tr("Show or hide what to know about this result.")
        sign = icon("warning", session.appearance.theme.muted)
        self.unfold = button("", tip, self._unfold, checkable=True, icon=sign)
        self.suggestion = button("", tr("Take the value that scored best."), self._take_suggestion)
        self.calculation = CalculationTable(session)
        self.plot = StepPlot(session)
        self._filler = QWidget()
        self._buttons = holder(row(self.unfold, self.suggestion, None))
        words = self.summary, self.teams, self.scores, self.origin, self._buttons, self.notes
        growing = {self.calculation: 3, self.plot: 1, self._filler: 1}
        self._step = holder(column(*words, *growing, stretch=growing))
        self.studies: dict[str, QWidget] = {}  # each is built when first opened
        self.openers = {key: self._opener(key) for key in STUDIES}
        self.swap = button("", "", self._swap, "flat")
        self._openers = holder(row(*self.openers.values(), None, self.swap, spacing=2))
        self._pages = column(self._step)
        self.scroller = scroller(holder(self._pages))
        # At the foot, the buttons stay under the pointer when a study hides the pseudo-code.
        self.setLayout(column(self.scroller, self._openers, spacing=2))
        self._later = AfterCanvas(session, self, self.refresh_if_shown, 40)
        session.watch(self._later.refresh, "drawn.document", "drawn.run", "drawn.step")

    def _opener(self, key: str) -> QPushButton:
        tint = translucent(self._session.appearance.theme.accent, 0.15)
        style = f"QPushButton:checked {{ background: #{tint[7:]}{tint[1:7]}; }}"
        study, toggle = STUDIES[key], partial(self._toggle, key)
        return button(study.title, study.tip, toggle, "flat", checkable=True, styleSheet=style)

    def _toggle(self, key: str) -> None:
        self._session.arrange(study="" if self._session.display.arrangement.study == key else key)

    def _arrange_studies(self, has_clusters: bool) -> None:
        display = self._session.display
        document, chosen = display.drawn.document, display.arrangement.study
        settings = document.settings
        clusters = settings.task is Task.CLUSTER
        chosen = chosen if clusters else ""
        can_count = len(document) > 2 and settings.algorithm in counting_keys()
        wants_more = chosen or self._session.panel_state(ResultState).scores_unfolded
        can_study = has_clusters and bool(wants_more or not document.is_drawn)
        for key, opener in self.openers.items():
            is_ready = can_study if STUDIES[key].needs_result else can_count
            opener.setVisible(is_ready or key == chosen)
            opener.setChecked(key == chosen)
        self.swap.setHidden(self.swap.isHidden() or bool(chosen))
        buttons = self.swap, *self.openers.values()
        self._openers.setVisible(not all(each.isHidden() for each in buttons))
        if chosen and chosen not in self.studies:
            self.studies[chosen] = STUDIES[chosen].build(self._session)
            self._pages.addWidget(self.studies[chosen])
        for key, page in {"": self._step, **self.studies}.items():
            page.setVisible(key == chosen)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._later.refresh()

    def refresh(self) -> None:
        session, drawn = self._session, self._session.display.drawn
        run = drawn.run if session.display.playback.at_end else None
        self.unfold.setChecked(session.panel_state(ResultState).notes_unfolded)
        result = None if run is None else run.result
        has_table, has_plot = self._table_and_plot()
        self._arrange_studies(isinstance(result, Clustering))
        self.plot.setVisible(has_plot)
        self.calculation.setVisible(has_table)
        has_plot |= has_table
        self._filler.setVisible(not has_plot)
        self.teams.show_run(run)
        self.scores.setVisible(isinstance(result, Clustering))
        if run is not None and isinstance(result, Clustering):
            self.scores.show_run(run, result)
        method = session.document.settings.method.shown_with(session.document.links)
        self.summary.setText(str(method.summary))
        self.summary.setVisible(not has_plot and self.scores.isHidden())

        # Beside a plot, the notes wait behind a button, or they would push it out of sight.
        notes = [] if run is None else [*run.notes, *_coarseness(run)]
        self.notes.setText("\n".join(map(str, notes)))
        self.notes.setVisible(bool(notes) and (self.unfold.isChecked() or not has_plot))
        suggested = {} if result is None else result.suggested
        values = listing(f"{name} = {value}" for name, value in suggested.items())
        remarks = plural("{count} remark", "{count} remarks", len(notes))
        for widget, title, wanted in (
            (self.unfold, remarks, notes and has_plot),
            (self.suggestion, msg("Use {values}", values=values), suggested),
        ):
            say(widget, title)
            widget.setAccessibleName(str(title))
            widget.setVisible(bool(wanted))
        self._buttons.setVisible(bool((notes and has_plot) or suggested))

    def _table_and_plot(self) -> tuple[bool, bool]:
        """Whether the table and the plot show. A button offers the one that has no room."""
        session, drawn = self._session, self._session.display.drawn
        table, plot = table_and_plot(drawn, self.height() / session.appearance.zoom)
        is_crowded = (table, plot) != table_and_plot(drawn, math.inf)
        if is_crowded and session.panel_state(ResultState).swapped:
            table, plot = plot, table
        self.swap.setText(tr("Plot") if table else tr("Table"))
        describe(self.swap, self.swap.text(), tr("Switch between the step’s table and its plot."))
        self.swap.setVisible(is_crowded)
        return table, plot

    def _swap(self) -> None:
        self._session.remember(
            ResultState, swapped=not self._session.panel_state(ResultState).swapped
        )

    def _unfold(self) -> None:
        self._session.remember(ResultState, notes_unfolded=self.unfold.isChecked())

    def _take_suggestion(self) -> None:
        session = self._session
        if session.run is not None and session.run.result is not None:
            document = edits.set_options(session.document, **session.run.result.suggested)
            default = DEFAULT_KEYS[document.settings.task]
            session.edit(msg("Change an option"), edits.switch_task(document, default))


def _coarseness(run: Run) -> list[Text]:
    if run.trace.skips_iterations:
        return [msg("To save memory, only some of this run’s iterations are kept as steps.")]
    if run.trace.finest:
        return [msg("To save memory, this run keeps only its larger steps.")]
    return []


class Board(Panel):
    """Beside the canvas when presenting: the step's table and plot, or else the pseudo-code."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "drawn.step")
        self.table = CalculationTable(session)
        view = self.table.view
        # On the view's parent: the view's own style sheet makes its type smaller when it must.
        self.table.setStyleSheet(f"font-size: {round(_TABLE_TEXT * session.appearance.zoom)}px")
        view.ensurePolished()
        view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 3)
        self.plot = StepPlot(session)
        self.code = scroller(holder(column(Pseudocode(session), None)))
        parts = {self.table: 3, self.plot: 2, self.code: 1}
        self.setLayout(column(*parts, margin=8, stretch=parts))
        # Its size never depends on what it shows.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_if_shown()

    def refresh(self) -> None:
        room = self.height() / self._session.appearance.zoom
        has_table, has_plot = table_and_plot(self._session.display.drawn, room)
        self.table.setVisible(has_table)
        self.plot.setVisible(has_plot)
        self.code.setHidden(has_table or has_plot)
