"""The "Ask me" tab: the question, the clusters and the answers, above how far they have led."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from knnlab.analysis.answers import AnswerProgress
from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE
from knnlab.core.asking.curve import why_no_questions
from knnlab.core.asking.strategies import STRATEGIES
from knnlab.core.methods import DEFAULT_KEYS
from knnlab.core.narration.exhibits import Mark, Overlay, Pairs, Stroke, marked
from knnlab.document.defaults import ready_for_answers
from knnlab.i18n import Text, joined, msg, plural, tr
from knnlab.ui.ask.loop import QuestionLoop
from knnlab.ui.ask.question import QuestionPage, SteadyLabel
from knnlab.ui.ask.review import AnswersPage, ClustersPage
from knnlab.ui.result.summary import selected_origin
from knnlab.ui.state import cluster_edits
from knnlab.ui.state.runner import RunState
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, icon, lazily, say, tooltip
from knnlab.ui.widgets.dialog import Popup
from knnlab.ui.widgets.layout import column, row
from knnlab.ui.widgets.panel import Spotlight

_MOST_SHADED = 150  # more moved points would hide the clusters
_CURRENT_PAGE_STYLE = "QPushButton:checked { color: palette(text); background: palette(base); }"
_PAGES = {
    "question": (msg("Question"), msg("Answer the questions.")),
    "clusters": (msg("Clusters"), msg("Name the clusters, or turn them into classes.")),
    "answers": (msg("Answers"), msg("Look at your answers again, and change them.")),
}


def _change(progress: AnswerProgress) -> Text:
    if progress.moved is None:
        return ""
    is_first = progress.new_links == len(progress.document.links) > 0
    if is_first and progress.doubtful_count is not None:
        return msg("The first guess gives way to your answers.")
    count = len(progress.moved)
    moved = plural("{count} point changed cluster.", "{count} points changed cluster.", count)
    sentences = [moved if count else msg("no point changed cluster.")]
    if (new := progress.new_clusters) > 0:
        sentences.append(plural("{count} more cluster.", "{count} more clusters.", new))
    elif new < 0:
        sentences.append(plural("{count} cluster fewer.", "{count} clusters fewer.", -new))
    what = joined(sentences, "\n")
    if progress.new_links == 1:
        return msg("Last answer: {what}", what=what)
    return msg("Last change to the links: {what}", what=what)


def _doubt(progress: AnswerProgress) -> Text:
    if (count := progress.doubtful_count) is None:
        return msg("This method does not measure its doubt.")
    if not len(progress.document.links):
        return msg("With no answer yet, the clusters are only a guess.")
    if not count:
        return msg("No point hesitates, yet any may be wrong.")
    return plural(
        "{count} point of {total} hesitates. The others may be wrong too.",
        "{count} points of {total} hesitate. The others may be wrong too.",
        count,
        total=int((progress.partition.labels != NONE).sum()),
    )


def _progress_words(progress: AnswerProgress | None) -> str:
    """How many points the method hesitates about, and what the last answer changed."""
    return "" if progress is None else f"{_doubt(progress)}\n{_change(progress)}".strip()


@dataclass(frozen=True)
class AskState:
    page: str = "question"
    was_opened: bool = False


class AskPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._spotlight = Spotlight(session)
        self.loop = QuestionLoop(session, self)
        self.asking = QuestionPage(session, self.loop)
        self.clusters = ClustersPage(session, self.loop)
        self.answers = AnswersPage(session, self.loop)
        self._pages = {"question": self.asking, "clusters": self.clusters, "answers": self.answers}
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
        self.progress = SteadyLabel(3)
        self.page_buttons = {page: self._page_button(page) for page in _PAGES}
        name = tr("Strategy and learning curve")
        self.more = button("…", name, self._show_menu, "flat", accessibleName=name)
        self.more.setFixedWidth(28)
        by_pages = partial(session.arrange, pages=True)
        self.pages = button(tr("Pages"), tr("Judge twenty rows at a time."), by_pages, "flat")
        foot = row(*self.page_buttons.values(), None, self.pages, self.more, spacing=2)
        parts = self._stack, column(self.progress, margin=(0, 6, 0, 0)), foot
        self.setLayout(column(*parts, margin=(0, 2, 0, 0), stretch={self._stack: 1}))
        self.loop.changed.connect(self._refresh)
        self.answers.chosen_changed.connect(self._refresh)
        session.watch(self._refresh, "selection", "drawn.step", AskState)

    def _page_button(self, page: str) -> QPushButton:
        turn = partial(self._turn_to, page)
        return button(*_PAGES[page], turn, "flat", checkable=True, styleSheet=_CURRENT_PAGE_STYLE)

    def _turn_to(self, page: str) -> None:
        self._session.remember(AskState, page=page)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        session = self._session
        if not session.panel_state(AskState).was_opened:
            session.remember(AskState, was_opened=True)
            if _is_untouched(session):
                cluster_edits.start_questions(session)
        if why_no_questions(session.document.settings.method):
            session.edit(msg("Change the algorithm"), ready_for_answers(session.document))
        self.loop.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.loop.set_active(False)

    def _refresh(self) -> None:
        session, progress = self._session, self.loop.progress
        if not self.isVisible():
            self._point_out([], [])
            return
        page = session.panel_state(AskState).page
        self._stack.setCurrentWidget(self._pages[page])
        for name, widget in self.page_buttons.items():
            widget.setChecked(name == page)
        self._count_on_buttons()
        origin = selected_origin(session)
        self.progress.say(origin[0] if origin else _progress_words(progress))
        if origin is not None:
            self._point_out([], origin[1])
            return
        rows, question = [], self.loop.question
        if page == "question" and question is not None:
            rows = [question.row, question.other]
        elif page == "answers" and (chosen := self.answers.chosen) is not None:
            rows = session.document.links.pairs[chosen].tolist()
        overlays: list[Overlay] = [Pairs(np.array([rows]), Stroke.CHOSEN)] if rows else []
        if rows and session.document.shows_content:  # they are shown large, beside their points
            overlays.append(marked(rows))
        moved = progress.moved if progress is not None and session.run is not None else None
        if moved is not None and 0 < len(moved) <= _MOST_SHADED:
            overlays.append(marked(moved, Mark.MOVED))
        self._point_out(rows, overlays)

    def _count_on_buttons(self) -> None:
        session, progress = self._session, self.loop.progress
        clusters: Text = tr("Clusters")
        doubtful = 0 if progress is None else len(progress.doubtful_links)
        if progress is not None:
            count = len(progress.partition.representatives)
            clusters = plural("{count} cluster", "{count} clusters", count)
        say(self.page_buttons["clusters"], clusters)
        answers = self.page_buttons["answers"]
        say(answers, plural("{count} answer", "{count} answers", len(session.document.links)))
        answers.setIcon(icon("warning", session.appearance.theme.bad) if doubtful else QIcon())
        warning = plural("{count} answer is doubtful.", "{count} answers are doubtful.", doubtful)
        answers.setToolTip(tooltip(warning if doubtful else answers.accessibleDescription()))

    def _point_out(self, rows: list[int], overlays: list[Overlay]) -> None:
        if not rows:
            self._spotlight.put_out()
        elif self._session.highlight.rows.tolist() != rows:
            self._spotlight.light(rows)
        self._spotlight.draw(overlays)

    def _show_menu(self) -> None:
        document, menu = self._session.document, Popup(self)
        menu.addAction(tr("Strategy")).setEnabled(False)
        for key, strategy in STRATEGIES.items():
            take = partial(self.loop.set_strategy, key)
            action = menu.offer(strategy.title, take, tip=strategy.summary)
            action.setCheckable(True)
            action.setChecked(key == self.loop.strategy)
        menu.addSeparator()
        again = menu.addAction(tr("Ask the skipped pairs again"), self.loop.forget_skipped)
        again.setEnabled(bool(document.skipped))
        unlabelled = None if (document.labels >= 0).any() else msg("No point has a class.")
        unless = why_no_questions(document.settings.method) or unlabelled
        tip = msg("Let the labels answer, and plot the ARI against the number of questions.")
        curve = lazily("knnlab.ui.compare.dialog:show_curve", self._session, self.window())
        menu.offer(tr("Learning curve…"), curve, unless, tip)
        menu.show_under(self.more)


def _is_untouched(session: Session) -> bool:
    """Whether the method is only the default: never run, given no link, and from no saved lab."""
    document = session.document
    return (
        document.settings.algorithm == DEFAULT_KEYS[Task.CLUSTER]
        and session.display.run_state is RunState.NOT_RUN
        and session.path is None
        and len(document) > 1
        and not len(document.links)
        and not document.notes
    )
