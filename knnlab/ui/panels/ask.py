"""The "Ask me" tab: it proposes a pair, and turns the answer into a link."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from knnlab.core.asking.curve import why_no_questions
from knnlab.core.asking.knowledge import Pair
from knnlab.core.asking.strategies import DEFAULT_STRATEGY, STRATEGIES, Question, next_question
from knnlab.core.clustering import cluster_count
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.exhibits import Pairs, Stroke
from knnlab.core.problem import Clustering
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.document.run import Run
from knnlab.i18n import Text, joined, msg, number, tr
from knnlab.ui.state.runner import RunState
from knnlab.ui.state.selection import Items
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, choose, column, combo, describe, enable, label, row

KIND = "question"
_STRATEGY_SETTING = "ask/strategy"


@dataclass(frozen=True)
class AskState:
    skipped: tuple[Pair, ...] = ()  # by point id


def _question_for(
    run: Run, strategy: str, skipped: tuple[Pair, ...], control: Control
) -> Question | None:
    """`skipped` holds point ids; the question speaks of document rows."""
    prepared, parameters = run.prepared, run.document.settings.parameters
    assert isinstance(run.result, Clustering)
    ids, gone = run.document.ids[prepared.rows], np.array(skipped, dtype=int).reshape(-1, 2)
    pairs = np.searchsorted(ids, gone[np.isin(gone, ids).all(axis=1)]).tolist()
    found = next_question(
        prepared.problem, cluster_count(parameters), strategy, run.result, control, pairs
    )
    if found is None:
        return None
    return Question(int(prepared.rows[found.row]), int(prepared.rows[found.other]), found.reason)


class PairTable(QTableWidget):
    """Two rows of the document side by side, without their classes."""

    def __init__(self) -> None:
        super().__init__(0, 2)
        describe(self, tr("The two points"), tr("Their values, side by side."))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setMinimumHeight(48)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        lines = self.verticalHeader()
        lines.setMinimumSectionSize(1)
        lines.setDefaultSectionSize(self.fontMetrics().height() + 5)
        lines.setMaximumWidth(190)

    def show_rows(self, document: Document, rows: list[int]) -> None:
        fields = [
            *((each.name, each.cells[rows]) for each in document.other_columns),
            *zip(document.features, document.values[rows].T, strict=True),
        ]
        self.setRowCount(len(fields))
        self.setHorizontalHeaderLabels([document.name(each) for each in rows])
        self.setVerticalHeaderLabels([name for name, _ in fields])
        for line, (_, cells) in enumerate(fields):
            for side, cell in enumerate(cells):
                text = cell if isinstance(cell, str) else "" if np.isnan(cell) else number(cell)
                item = QTableWidgetItem(text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(line, side, item)


class AskPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.question: Question | None = None  # about the document as it is now
        self._lit: Items | None = None

        titles = {key: each.title for key, each in STRATEGIES.items()}
        tip = joined((f"{each.title} — {each.summary}" for each in STRATEGIES.values()), "\n")
        self.strategy = combo(tr("Strategy"), tip, titles, self._pick_strategy)
        saved = QSettings().value(_STRATEGY_SETTING)
        choose(self.strategy, saved if saved in titles else DEFAULT_STRATEGY)
        tip = msg("Let the labels answer, and plot the ARI against the number of questions.")
        self.curve = button(tr("Learning curve…"), tip, self._show_curve)
        self.heading = label(tone="heading", wrap=True)
        self.reason = label(tone="muted", wrap=True)
        self.table = PairTable()
        self.same = self._answer_button(tr("Same"), "S", tr("Add a must-link."), True)
        self.different = self._answer_button(tr("Different"), "D", tr("Add a cannot-link."), False)
        self.skip = self._answer_button(tr("Skip"), "I", tr("I don’t know: ask another."), None)
        tip = msg("Forget which pairs were skipped.")
        self.again = button(tr("Ask the skipped pairs again"), tip, self._forget_skipped)

        top = row(label(tr("Strategy")), self.strategy, self.curve)
        top.setStretch(1, 1)
        answers = row(self.same, self.different, self.skip)
        layout = column(top, self.heading, self.reason, self.table, self.again, None, answers)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)
        self._rest("")
        session.watch(self._refresh, "document", "picture.run", "run_state", AskState)

    @property
    def _skipped(self) -> tuple[Pair, ...]:
        return self._session.panel_state(AskState).skipped

    def _answer_button(self, text: str, key: str, tip: str, same: bool | None) -> QPushButton:
        widget = button(f"{text} ({key})", tip, partial(self._answer, same))
        # A key held down must not answer questions that nobody has read.
        shortcut = QShortcut(QKeySequence(key), self, autoRepeat=False)
        shortcut.activated.connect(widget.click)
        return widget

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        """Withdraw the question at once, so that no answer can land on an outdated pair."""
        self.question = None
        self._session.jobs.drop(KIND)
        lit, self._lit = self._lit, None
        if lit is not None:
            if self._session.highlight is lit:
                self._session.light()
            self._session.set_probe(())
        if self.isVisible():
            self._seek()

    def _seek(self) -> None:
        session, document = self._session, self._session.document
        useless = why_no_questions(document.settings.method)
        unlabelled = None if (document.labels >= 0).any() else msg("No point has a class.")
        enable(self.curve, useless or unlabelled)
        if useless:
            self._rest(joined([useless, msg("Choose another method above.")]))
        elif len(document) < 2:
            self._rest(msg("Add some points, and knnlab will ask which belong together."))
        elif session.run is None:
            self._await_run()
        elif session.run.error is not None:
            self._failed(session.run.error)
        else:
            work = partial(_question_for, session.run, self.strategy.currentData(), self._skipped)
            session.jobs.submit(KIND, work, self._ask, failed=self._failed)

    def _await_run(self) -> None:
        state = self._session.display.run_state
        if state is RunState.CANCELLED:
            self._rest(msg("The run was cancelled. Press Run to go on with the questions."))
            return
        self.reason.setText(tr("Updating the clusters…"))
        if state in (RunState.NOT_RUN, RunState.OUT_OF_DATE):
            self._session.start_run(play=False)

    def _ask(self, question: Question | None) -> None:
        if question is None:
            self._rest(msg("Nothing is left to ask: every pair is linked, implied or skipped."))
            self.again.setVisible(bool(self._skipped))
            return
        session, rows = self._session, [question.row, question.other]
        self.question = question
        a, b = map(session.document.name, rows)
        self.heading.setText(tr("Are {a} and {b} in the same cluster?", a=a, b=b))
        self.table.show_rows(session.document, rows)
        self._arrange(question.reason, asking=True)
        session.light(rows)
        session.set_probe([Pairs(np.array([rows]), Stroke.CHOSEN)])
        self._lit = session.highlight

    def _failed(self, error: InputError) -> None:
        self._rest(error.message)

    def _rest(self, why: Text) -> None:
        self._arrange(why, asking=False)

    def _arrange(self, reason: Text, *, asking: bool) -> None:
        self.reason.setText(str(reason))
        self.heading.setVisible(asking)
        self.table.setVisible(asking)
        self.again.hide()
        for widget in (self.same, self.different, self.skip):
            enable(widget, None if asking else reason)

    def _answer(self, same: bool | None) -> None:
        if (question := self.question) is None:
            return
        session, document = self._session, self._session.document
        if same is None:
            first, second = document.ids[[question.row, question.other]].tolist()
            session.set_panel_state(AskState((*self._skipped, (first, second))))
            return
        session.player.last()
        title = msg("Answer “same”") if same else msg("Answer “different”")
        session.edit(title, edits.link(document, question.row, question.other, same))

    def _pick_strategy(self, key: str) -> None:
        QSettings().setValue(_STRATEGY_SETTING, key)
        self._refresh()

    def _forget_skipped(self) -> None:
        self._session.set_panel_state(AskState())

    def _show_curve(self) -> None:
        from knnlab.ui.dialogs.curve import show_curve

        show_curve(self._session, self.window())
