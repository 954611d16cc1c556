"""The question on show, its two rows side by side, and the ways to answer it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import (
    QLabel,
    QPushButton,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from knnlab.analysis.answers import short_name
from knnlab.core.asking.strategies import Question
from knnlab.document.defaults import ASKING_METHOD
from knnlab.document.model import Document
from knnlab.document.view import blinded
from knnlab.i18n import msg, number, tr
from knnlab.scene.rows.words import row_text, shortened, shown_value
from knnlab.ui.ask.loop import QuestionLoop
from knnlab.ui.canvas.painter import cluster_icon
from knnlab.ui.state import cluster_edits
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import (
    Action,
    button,
    describe,
    enable,
    label,
    literal,
    on_click,
    say,
    set_tone,
    tooltip,
)
from knnlab.ui.widgets.dialog import Popup
from knnlab.ui.widgets.layout import column, holder, narrow, row, scroller, show_all
from knnlab.ui.widgets.row_preview import RowPreview, row_icon
from knnlab.ui.widgets.table import Selecting, Sizing, set_up_table

MOST_FEATURES = 200
_FRAME_STYLE = "#preview { background: palette(base); border-radius: 6px; }"
_EXAMPLE_LETTERS = 40


def _fields(document: Document, rows: list[int]) -> list[tuple[str, list[str]]]:
    """The name of each column worth comparing, and its cell in each of the rows."""

    def text(cell: str | float) -> str:
        return cell if isinstance(cell, str) else "" if np.isnan(cell) else number(cell, ".15g")

    fields = [
        (each.name, [text(cell) for cell in each.cells[rows]])
        for each in document.other_columns
        if each.name != document.text_column
    ]
    if document.source.is_readable:
        fields += [
            (name, [shown_value(document, at, value) for value in document.values[rows, at]])
            for at, name in enumerate(document.features[:MOST_FEATURES])
        ]
    return fields


class PairView(QWidget):
    """The previews of two rows above their values. Its size never depends on the rows."""

    def __init__(self) -> None:
        super().__init__()
        self.previews = RowPreview(), RowPreview()
        frames = [holder(column(preview, margin=4), "preview") for preview in self.previews]
        self._area = scroller(holder(row(*frames, stretch=dict.fromkeys(frames, 1))))
        self._area.setMinimumHeight(24)
        self._area.setStyleSheet(_FRAME_STYLE)
        self.table = table = QTableWidget(0, 2)
        pitch = self.fontMetrics().height() + 5
        set_up_table(table, "", pitch, Selecting.NoSelection, is_headed=True)
        describe(table, tr("The two points"), tr("Their values, side by side."))
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        table.setMinimumHeight(24)
        table.horizontalHeader().setSectionResizeMode(Sizing.Stretch)
        table.verticalHeader().setMaximumWidth(190)
        self._column = column(self._area, self.table, stretch={self.table: 1})
        self.setLayout(self._column)
        self.clear()

    def show_rows(self, document: Document, rows: list[int]) -> None:
        document = blinded(document)
        fields, names = _fields(document, rows), [short_name(document, each) for each in rows]
        is_seen = document.shows_content
        has_previews = is_seen or names != [document.name(each) for each in rows]
        if has_previews:
            for preview, each in zip(self.previews, rows, strict=True):
                preview.show_row(document, each)
        self._show_fields(names, fields)
        self._area.setVisible(has_previews)
        self.table.setVisible(bool(fields))
        self._column.setStretch(0, 3 if is_seen else 1)

    def _show_fields(self, names: list[str], fields: list[tuple[str, list[str]]]) -> None:
        self.table.setRowCount(len(fields))
        self.table.setHorizontalHeaderLabels(names)
        self.table.setVerticalHeaderLabels([name for name, _ in fields])
        for line, (_, cells) in enumerate(fields):
            for side, cell in enumerate(cells):
                item = QTableWidgetItem(cell)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                item.setToolTip(tooltip(cell))
                self.table.setItem(line, side, item)

    def clear(self) -> None:
        show_all(False, self._area, self.table)


class SteadyLabel(QLabel):
    """A label that keeps the height of some lines, whatever it says, so that nothing moves."""

    def __init__(self, lines: int, tone: str = "") -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("tone", tone)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 2)

    def say(self, text: object) -> None:
        self.setText(str(text))
        self.setToolTip(tooltip(str(text)))


class SingleClickButton(QPushButton):
    def __init__(self, text: str, tip: str, slot: Action) -> None:
        super().__init__(literal(text))
        describe(self, text, tip)
        on_click(self, slot)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore a second click, which would act on the next pair before anyone has seen it."""


class QuestionPage(QWidget):
    def __init__(self, session: Session, loop: QuestionLoop) -> None:
        super().__init__()
        self._session, self._loop = session, loop
        self._shown: Question | None = None
        self.heading = narrow(label(tone="heading"))
        self.pair = PairView()
        self.notice = label(tone="muted", wrap=True)
        self.reason = SteadyLabel(2, "muted")
        self.same = self._answer_button(tr("Same"), "S", tr("Add a must-link."), True)
        self.different = self._answer_button(tr("Different"), "D", tr("Add a cannot-link."), False)
        self.skip = self._answer_button(tr("Skip"), "I", tr("I don’t know: ask another."), None)
        tip = msg("Put the point on the left straight into a cluster.")
        self.place = button(tr("Put into…"), tip, self._offer_clusters, "flat")
        tip = msg("Forget which pairs were skipped.")
        self.again = button(tr("Ask the skipped pairs again"), tip, loop.forget_skipped)
        self.resume = button(tr("Go on"), tr("Go on with the questions."), loop.resume)
        tip = msg("It needs the fewest answers, finds k itself, and survives a wrong answer.")
        start = partial(cluster_edits.start_questions, session)
        self.offer = button(tr("Ask with “Spreading the links”"), tip, start, "flat")

        top = row(self.heading, self.place, stretch={self.heading: 1})
        answers = row(self.same, self.different, self.skip)
        parts = self.notice, self.again, self.resume, self.pair, self.reason
        self.setLayout(column(top, *parts, answers, self.offer, stretch={self.pair: 1}))
        loop.changed.connect(self._refresh)
        self._refresh()

    def _answer_button(self, text: str, key: str, tip: str, same: bool | None) -> QPushButton:
        widget = SingleClickButton(f"{text} ({key})", tip, partial(self._loop.answer, same))
        # A key held down must not answer questions that nobody has read.
        shortcut = QShortcut(QKeySequence(key), self, autoRepeat=False)
        shortcut.activated.connect(widget.click)
        return widget

    def _refresh(self) -> None:
        document, question, pause = self._session.document, self._loop.question, self._loop.pause
        self.offer.setVisible(document.settings.algorithm != ASKING_METHOD)
        self.notice.setVisible(pause is not None)
        self.again.setVisible(bool(pause and pause.is_exhausted and document.skipped))
        self.resume.setVisible(bool(pause and pause.is_cancelled))
        for widget in (self.same, self.different, self.skip):
            enable(widget, None if pause is None else pause.reason)
        self.place.setEnabled(pause is None and self._loop.progress is not None)
        if pause is not None:
            self._shown = None
            self.notice.setText(str(pause.reason))
            self.heading.clear()
            self.reason.say("")
            self.pair.clear()
        elif question is not None and question is not self._shown:
            self._shown = question
            check, usual = msg("A check: in the same cluster?"), msg("In the same cluster?")
            say(self.heading, check if question.is_check else usual)
            self.reason.say(question.reason)
            set_tone(self.reason, "" if question.is_check else "muted")
            self.pair.show_rows(document, [question.row, question.other])

    def _offer_clusters(self) -> None:
        session, question, progress = self._session, self._loop.question, self._loop.progress
        if question is None or progress is None:
            return
        menu = Popup(self)
        who = short_name(session.document, question.row)
        menu.addAction(literal(tr("Put {who} into:", who=who))).setEnabled(False)
        names = cluster_edits.destinations(session, progress.partition)
        answers = cluster_edits.answers_for(session, progress.partition, question.row)
        for cluster, answer in answers.items():
            action = menu.offer(name := names[cluster], answer)
            if cluster is not None:
                example = progress.partition.representatives[cluster]
                dot = cluster_icon(session.appearance, cluster)
                action.setIcon(row_icon(session.document, example) or dot)
                if text := row_text(session.document, example):
                    action.setText(literal(f"{name} · {shortened(text, _EXAMPLE_LETTERS)}"))
        menu.show_under(self.place)
