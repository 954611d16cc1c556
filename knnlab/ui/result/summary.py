"""What is said of a clustering: its scores, its teams, and why a point is in its cluster."""

from dataclasses import dataclass
from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from knnlab.analysis.answers import origin_of
from knnlab.analysis.cluster_profiles import MOST_LISTED, teams_of
from knnlab.core.control import Control
from knnlab.core.narration.exhibits import Overlay
from knnlab.core.problem import Clustering
from knnlab.core.scores import Scores, score_clustering
from knnlab.document.run import Run
from knnlab.i18n import Message, Text, listing, msg, number, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, describe, label, say, say_or_hide
from knnlab.ui.widgets.layout import column, narrow, show_all
from knnlab.ui.widgets.panel import Panel, Spotlight

_FOLDED = ("silhouette", "ari", "nmi")
_FLAT = "QPushButton { padding: 0; }"
_TILES: dict[str, tuple[Text, Text]] = {
    "sse": (msg("SSE"), msg("The sum of squared distances to the cluster means.")),
    "broken": (msg("Broken"), msg("How many of the links this clustering breaks.")),
    "sizes": (msg("Sizes"), msg("How many points each cluster has.")),
    "silhouette": (
        msg("Silhouette"),
        msg("From −1 to 1: how much nearer points are to their own cluster than the next."),
    ),
    "ari": ("ARI", msg("Agreement with the classes: 1 is perfect, 0 is chance.")),
    "nmi": ("NMI", msg("Information shared with the classes, from 0 to 1.")),
}


@dataclass(frozen=True)
class ResultState:
    scores_unfolded: bool = False
    notes_unfolded: bool = False
    swapped: bool = False  # of a table and a plot that do not both fit, the second is shown


def _score(run: Run, control: Control) -> tuple[Run, Scores]:
    truth, clustering = run.document.labels[run.prepared.rows], run.result
    assert isinstance(clustering, Clustering)
    return run, score_clustering(run.prepared.problem, clustering, truth, control)


class ScoreTiles(QWidget):
    """Shows the cheap scores at once, and has a worker find the others when they are unfolded."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._run: Run | None = None
        self._scored: Run | None = None
        grid = QGridLayout(self)
        grid.setVerticalSpacing(0)
        grid.setContentsMargins(0, 0, 0, 0)
        self.values = {name: label(tone="heading", wrap=name == "sizes") for name in _TILES}
        self._titles = {name: label(title, "muted") for name, (title, _) in _TILES.items()}
        for position, (name, (title, tip)) in enumerate(_TILES.items()):
            for line, widget in enumerate((self._titles[name], self.values[name])):
                describe(widget, title, tip)
                grid.addWidget(widget, position // 3 * 2 + line, position % 3)
        grid.addWidget(self.values["sizes"], 1, 2, 1, 2)
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(2, 1)
        tip = tr("The silhouette, and the agreement with the classes.")
        self.more = button(tr("More scores"), tip, self._unfold, "flat", styleSheet=_FLAT)
        tip = tr("Select the broken links, to review them.")
        self.review = button(tr("Select broken"), tip, self._review, "flat", styleSheet=_FLAT)
        grid.addWidget(self.more, 0, 3)
        grid.addWidget(self.review, 4, 0, 1, 4, Qt.AlignmentFlag.AlignLeft)
        session.watch(self._arrange, ResultState)

    def _unfold(self) -> None:
        unfolded = self._session.panel_state(ResultState).scores_unfolded
        self._session.remember(ResultState, scores_unfolded=not unfolded)

    def _arrange(self) -> None:
        run, unfolded = self._run, self._session.panel_state(ResultState).scores_unfolded
        if run is None:
            return
        self.more.setText(tr("Fewer scores") if unfolded else tr("More scores"))
        has_classes = bool((run.document.labels >= 0).any())
        for name in _FOLDED:
            is_shown = unfolded and (has_classes or name == "silhouette")
            show_all(is_shown, self._titles[name], self.values[name])
        if unfolded and run is not self._scored:
            self._scored = run
            self._session.jobs.submit("scores", partial(_score, run), self._show_scores)

    def _review(self) -> None:
        run = self._session.run
        if run is not None and run.result is not None:
            links, labels = run.document.links, run.prepared.by_document_row(run.result.labels)
            self._session.select(links=np.flatnonzero(links.broken_by(labels) & links.active))

    def show_run(self, run: Run, clustering: Clustering) -> None:
        if run is self._run:
            return
        self._run, links = run, run.prepared.problem.links
        broken = int(links.broken_by(clustering.labels).sum())
        for value in self.values.values():
            value.setText("…")
        self.values["sse"].setText(number(clustering.sse))
        share = f"{number(broken)} / {number(len(links))}"
        say(self.values["broken"], share, "bad" if broken else "heading")
        self.review.setVisible(broken > 0)
        show_all(len(links), self._titles["broken"], self.values["broken"])
        say(self.values["sizes"], listing(np.bincount(clustering.labels), limit=10))
        self._arrange()

    def _show_scores(self, reply: tuple[Run, Scores]) -> None:
        run, scores = reply
        if run is self._run:
            for name in _FOLDED:
                value = getattr(scores, name)
                about = "≈ " if name == "silhouette" and scores.silhouette_sampled else ""
                self.values[name].setText("–" if value is None else about + number(value, ".3f"))


class TeamLists(QLabel):
    """A line of names for each group, which can be selected and copied."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys go on stepping
        narrow(self)

    def show_run(self, run: Run | None) -> None:
        lines = []
        if run is not None and run.result is not None and len(run.document) <= MOST_LISTED:
            teams = teams_of(run.document, run) if run.document.settings.method.makes_teams else {}
            for title, names in teams.items():
                lines.append(f"<b>{escape(title)}</b>&nbsp; {escape(', '.join(names))}")
        say_or_hide(self, "<br>".join(lines))


def selected_origin(session: Session) -> tuple[Message, list[Overlay]] | None:
    """Why the one selected point is in its cluster, if the method can tell, and what to draw."""
    rows = session.selection.rows
    if len(rows) != 1 or not session.display.playback.at_end:
        return None
    return origin_of(session.run, int(rows[0]), blind=session.display.arrangement.tab == "ask")


class OriginNote(Panel):
    """The sentence of `selected_origin`, with its links drawn. Without one it takes no room."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "document", "selection", "drawn.step")
        self._spotlight = Spotlight(session)
        self.sentence = label(wrap=True, objectName="warning", margin=6)
        self.setLayout(column(self.sentence))

    def hideEvent(self, event: QHideEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        origin = selected_origin(self._session) if self.isVisible() else None
        sentence, overlays = origin or ("", [])
        say_or_hide(self.sentence, sentence)
        self._spotlight.draw(overlays)
