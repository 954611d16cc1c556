"""The scores of a clustering, as a row of tiles."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from knnlab.core.control import Control
from knnlab.core.problem import Clustering
from knnlab.core.scores import Scores, score_clustering
from knnlab.document.run import Run
from knnlab.i18n import listing, number, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, describe, label, row, set_tone


def _score(run: Run, clustering: Clustering, control: Control) -> tuple[Run, Scores]:
    truth = run.document.labels[run.prepared.rows]
    return run, score_clustering(run.prepared.problem, clustering, truth, control)


class ScoreTiles(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._run: Run | None = None
        grid = QGridLayout(self)
        grid.setVerticalSpacing(0)
        grid.setContentsMargins(0, 0, 0, 0)
        tiles = {
            "sse": (tr("SSE"), tr("The sum of squared distances to the cluster means.")),
            "broken": (tr("Broken"), tr("How many of the links this clustering breaks.")),
            "silhouette": (
                tr("Silhouette"),
                tr("From −1 to 1: how much nearer points are to their own cluster than the next."),
            ),
            "ari": ("ARI", tr("Agreement with the classes: 1 is perfect, 0 is chance.")),
            "nmi": ("NMI", tr("Information shared with the classes, from 0 to 1.")),
        }
        self.values = {name: label(tone="heading") for name in tiles}
        for position, (name, (title, tip)) in enumerate(tiles.items()):
            for line, widget in enumerate((label(title, "muted"), self.values[name])):
                describe(widget, title, tip)
                grid.addWidget(widget, line, position)
        self.sizes = label(tone="muted", wrap=True)
        self.review = button(
            tr("Select broken"),
            tr("Select the broken links, to review them."),
            self._review,
            "flat",
        )
        self.review.setStyleSheet("QPushButton { padding: 0; }")
        grid.addLayout(last_line := row(self.sizes, self.review), 2, 0, 1, len(tiles))
        last_line.setStretch(0, 1)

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
        self.values["broken"].setText(f"{number(broken)} / {number(len(links))}")
        set_tone(self.values["broken"], "bad" if broken else "heading")
        self.review.setVisible(broken > 0)
        sizes = listing(np.bincount(clustering.labels), limit=10)
        self.sizes.setText(tr("Cluster sizes: {sizes}", sizes=sizes))
        self._session.jobs.submit("scores", partial(_score, run, clustering), self._show_scores)

    def _show_scores(self, reply: tuple[Run, Scores]) -> None:
        run, scores = reply
        if run is self._run:
            for name in ("silhouette", "ari", "nmi"):
                value = getattr(scores, name)
                about = "≈ " if name == "silhouette" and scores.silhouette_sampled else ""
                self.values[name].setText("–" if value is None else about + number(value, ".3f"))
