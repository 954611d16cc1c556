"""The studies of a clustering: its silhouettes, its members, and how many clusters to ask for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from knnlab.analysis.cluster_counts import K_MAX, CountScan, scan_counts, with_trial
from knnlab.analysis.cluster_profiles import (
    ClusterProfile,
    Silhouettes,
    cluster_profiles,
    silhouettes_of,
)
from knnlab.core.arrays import Ints
from knnlab.core.clustering import MAX_CLUSTERS, cluster_count
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Clustering
from knnlab.document.clusters import cluster_names
from knnlab.document.model import Document
from knnlab.document.run import Run
from knnlab.document.space import Space
from knnlab.i18n import Text, joined, msg, plural, tr
from knnlab.scene.plots.clusters import count_scenes, silhouette_scene
from knnlab.scene.rows.pictures import grid_pixels
from knnlab.scene.rows.words import row_text, shortened
from knnlab.scene.shapes import Axis
from knnlab.ui.canvas.painter import cluster_icon
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, describe, enable, label, say, say_or_hide, spin
from knnlab.ui.widgets.layout import column, empty, holder, narrow, row
from knnlab.ui.widgets.panel import Panel
from knnlab.ui.widgets.row_preview import pixmap_of, row_icon

T = TypeVar("T")
_MOST_CLUSTERS = 30
_MOST_TEXTS = 2  # of each kind
_LONGEST_NAME, _LONGEST_TEXT = 30, 120
_SIDE = 36  # of a picture, in pixels
_KIND = "cluster counts"


def clickable_plot(
    session: Session, name: Text, tip: Text, slot: Callable[[float, float], None], least_height: int
) -> PlotView:
    """A plot that passes the place of each click to `slot`."""
    plot = describe(PlotView(session.appearance), name, tip)
    plot.setMinimumHeight(least_height)
    plot.setCursor(Qt.CursorShape.PointingHandCursor)
    plot.clicked.connect(slot)
    return plot


class RunStudy(Panel, Generic[T]):
    """Shows what `work` finds in the run. A subclass lays out `content`, and fills it."""

    def __init__(self, session: Session, kind: str, work: Callable[[Run, Control], T]) -> None:
        super().__init__(session, "drawn.run")
        self._kind, self._work = kind, work
        self._asked: Run | None = None
        self.shown: tuple[Run, T] | None = None
        self.content = QWidget()
        self.message = label(tone="muted", wrap=True, alignment=Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.message, self.content))

    def show_found(self, run: Run, found: T) -> None:
        raise NotImplementedError

    def names_of(self, run: Run) -> list[str]:
        labels = run.prepared.by_document_row(run.required_result().labels)
        return cluster_names(run.document, labels, numbered=True)

    def select(self, row: int) -> None:
        if self.shown is not None and self.shown[0] is self._session.run:
            self._session.select([row])

    def refresh(self) -> None:
        run = self._session.display.drawn.run
        if run is not None and run is self._asked:
            return
        self._asked = run
        if run is None or not isinstance(run.result, Clustering):
            self._session.jobs.drop(self._kind)
            self._say(msg("There are no clusters yet. Press Run."))
            return
        if self.shown is None:
            self._say("…")
        work, done = partial(self._work, run), partial(self._receive, run)
        self._session.jobs.submit(self._kind, work, done, failed=self._failed)

    def _receive(self, run: Run, found: T) -> None:
        self.shown = run, found
        self.message.hide()
        self.content.show()
        self.show_found(run, found)

    def _failed(self, error: InputError) -> None:
        self._say(error.message)

    def _say(self, text: Text) -> None:
        self.shown = None
        self.content.hide()
        say_or_hide(self.message, text)


class SilhouetteStudy(RunStudy[Silhouettes]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "silhouettes", silhouettes_of)
        tip = tr("Click a bar to select its point.")
        self.plot = clickable_plot(session, tr("Silhouettes"), tip, self._select, 150)
        self.verdict = label(wrap=True)
        self.export = button(tr("Export…"), tr("Save the plot as a figure."), self._export, "flat")
        bottom = row(self.verdict, self.export, stretch={self.verdict: 1})
        self.content.setLayout(column(self.plot, bottom))

    def show_found(self, run: Run, found: Silhouettes) -> None:
        self.plot.show_scene(silhouette_scene(found, self.names_of(run), self._session.appearance))
        self.verdict.setText(str(found.verdict))

    def _select(self, _: float, y: float) -> None:
        if self.shown is not None:
            run, found = self.shown
            bar = int(np.abs(found.places + y).argmin())
            self.select(at := int(found.rows[bar]))
            name, value = run.document.name(at), found.values[bar]
            said = msg("The silhouette of {name} is {value:.3f}.", name=name, value=value)
            say(self.verdict, said)

    def _export(self) -> None:
        from knnlab.ui.exporting.figure import export_scenes

        assert self.shown is not None
        found, names = self.shown[1], self.names_of(self.shown[0])
        scene = partial(silhouette_scene, found, names)
        export_scenes(self._session, self, lambda look: [scene(look)], tr("silhouettes"))


class ProfileStudy(RunStudy[list[ClusterProfile]]):
    """A card for each of the largest clusters. A click on a member selects it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "profiles", cluster_profiles)
        self._cards = column(spacing=12)
        self.content.setLayout(self._cards)

    def show_found(self, run: Run, found: list[ClusterProfile]) -> None:
        empty(self._cards)
        names = self.names_of(run)
        largest = sorted(found, key=lambda profile: -profile.size)[:_MOST_CLUSTERS]
        for profile in sorted(largest, key=lambda profile: profile.cluster):
            self._cards.addWidget(self._card(run.document, profile, names[profile.cluster]))
        if len(found) > len(largest):
            note = msg("Only the {n} largest clusters are shown.", n=len(largest))
            self._cards.addWidget(label(note, "muted", wrap=True))
        self._cards.addStretch(1)

    def _card(self, document: Document, profile: ClusterProfile, name: str) -> QWidget:
        dot = label(pixmap=cluster_icon(self._session.appearance, profile.cluster).pixmap(14))
        size = label(plural("{count} point", "{count} points", profile.size), "muted")
        head = row(dot, label(shortened(name, _LONGEST_NAME), "heading"), size, None)
        block = column(head, spacing=2)
        if profile.traits:
            block.addWidget(narrow(label(joined(profile.traits, "\n"), wrap=True)))
        block.addLayout(grid := QGridLayout())
        grid.setVerticalSpacing(2)
        grid.setHorizontalSpacing(8)
        grid.setColumnStretch(1, 1)
        kinds = {tr("Typical"): profile.typical, tr("Doubtful"): profile.doubtful}
        for line, (title, rows) in enumerate(kinds.items()):
            if len(rows):
                members = self._pictures if document.has_pictures else self._words
                grid.addWidget(label(title, "muted"), line, 0, Qt.AlignmentFlag.AlignTop)
                grid.addWidget(members(document, rows), line, 1)
        if document.source.grid is not None:
            mean = label(pixmap=pixmap_of(grid_pixels(document, profile.mean), 2 * _SIDE))
            describe(mean, tr("Mean picture"), tr("The mean of this cluster’s pictures."))
            grid.addWidget(mean, 0, 2, 2, 1)
            head.addWidget(label(tr("Mean picture"), "muted"))
        return holder(block)

    def _pictures(self, document: Document, rows: Ints) -> QWidget:
        pictures = row(spacing=2)
        for at in rows.tolist():
            member = button("", "", partial(self.select, at), "flat", iconSize=QSize(_SIDE, _SIDE))
            describe(member, document.name(at), row_text(document, at) or document.name(at))
            member.setIcon(row_icon(document, at, _SIDE) or member.icon())
            member.setStyleSheet("QPushButton { padding: 1px; }")
            pictures.addWidget(member)
        pictures.addStretch(1)
        return holder(pictures)

    def _words(self, document: Document, rows: Ints) -> QWidget:
        """Rows by their texts or names, escaped, as links: buttons would not wrap."""
        has_texts = document.text_column is not None
        style = f"color: {self._session.appearance.theme.accent}; text-decoration: none"
        links = []
        for at in rows[: _MOST_TEXTS if has_texts else None].tolist():
            name = shortened(document.name(at), _LONGEST_NAME)
            words = shortened(row_text(document, at), _LONGEST_TEXT) or name
            links.append(f'<a href="{at}" style="{style}">{escape(words)}</a>')
        text = "<br>".join(f"· {each}" for each in links) if has_texts else ", ".join(links)
        members = narrow(QLabel(text, textFormat=Qt.TextFormat.RichText, wordWrap=True))
        reach = Qt.TextInteractionFlag
        members.setTextInteractionFlags(
            reach.LinksAccessibleByMouse | reach.LinksAccessibleByKeyboard
        )
        members.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        members.linkActivated.connect(lambda link: self.select(int(link)))
        return members


@dataclass(frozen=True)
class CountState:
    k_max: int = K_MAX
    scan: CountScan | None = None  # the last one, which stays on show while the next is awaited
    scanned_to: int = 0  # its `k_max`


def _scan(document: Document, k_max: int, control: Control) -> tuple[CountScan, int]:
    points = int(Space.of(document).training.sum())
    return scan_counts(document, 1, max(1, min(k_max, points)), control), k_max


class CountStudy(Panel):
    """Runs the method for each k, and again when an edit outdates the curves."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "document", CountState)
        self._asked: tuple[Document, int] | None = None
        names, tip = (tr("SSE"), tr("Silhouette")), tr("Click to set k.")
        self.plots = [clickable_plot(session, name, tip, self._set_k, 110) for name in names]
        self.status = label(wrap=True)
        tip, bounds = tr("The most clusters to try."), {"minimum": 2, "maximum": MAX_CLUSTERS}
        self.k_max = spin(
            tr("Up to"),
            tip,
            lambda k: session.remember(CountState, k_max=k),
            **bounds,
            value=self._state.k_max,
        )
        self.k_max.setKeyboardTracking(False)
        self.again = button(tr("Try again"), tr("Draw the curves."), self._start, "flat")
        tip = tr("Save the curves as a figure.")
        self.export = button(tr("Export…"), tip, self._export, "flat")
        controls = row(label(tr("Up to")), self.k_max, None, self.again, self.export)
        shares = {self.plots[0]: 4, self.plots[1]: 5}
        self.setLayout(column(*self.plots, self.status, controls, stretch=shares))

    @property
    def _state(self) -> CountState:
        return self._session.panel_state(CountState)

    @property
    def _current(self) -> CountScan | None:
        scan, state = self._state.scan, self._state
        is_current = state.scanned_to == state.k_max
        return scan if scan and is_current and scan.holds_for(self._session.document) else None

    @property
    def _k(self) -> int | None:
        return cluster_count(self._session.document.settings.parameters)

    def hideEvent(self, event: QHideEvent) -> None:
        self._asked = None
        self._session.jobs.drop(_KIND)

    def refresh(self) -> None:
        self._draw(self._state.scan)
        self.k_max.setValue(self._state.k_max)
        if (scan := self._current) is not None:
            self._asked = None
            self._session.jobs.drop(_KIND)
            self._say(joined([scan.verdict, *scan.limits]))
        elif self._asked != (self._session.document, self._state.k_max):
            self._start()

    def _draw(self, scan: CountScan | None) -> None:
        if scan is None:
            for plot in self.plots:
                plot.show_scene(replace(plot.shown, shapes=(), legend=()))
            return
        elbow, silhouette = count_scenes(scan, self._k, self._session.appearance)
        self.plots[0].show_scene(replace(elbow, x_axis=Axis(ticks=elbow.x_axis.ticks)))
        self.plots[1].show_scene(silhouette)

    def _start(self) -> None:
        self._asked = self._session.document, self._state.k_max
        title = msg("Trying each number of clusters")
        self._session.jobs.submit(
            _KIND,
            partial(_scan, *self._asked),
            self._receive,
            failed=self._failed,
            cancelled=self._cancelled,
            title=title,
        )
        self._say(joined([title, "…"], ""), "muted")

    def _receive(self, reply: tuple[CountScan, int]) -> None:
        self._session.set_panel_state(CountState(self._state.k_max, *reply))

    def _failed(self, error: InputError) -> None:
        self._session.set_panel_state(CountState(self._state.k_max))
        self._say(error.message, "bad")

    def _cancelled(self) -> None:
        self._session.set_panel_state(CountState(self._state.k_max))
        self._say(msg("Cancelled."), "muted")
        self.again.show()

    def _say(self, text: Text, tone: str = "") -> None:
        say(self.status, text, tone)
        self.again.hide()
        enable(self.export, None if self._current else msg("There is no curve yet."))

    def _set_k(self, x: float, _: float) -> None:
        session, scan = self._session, self._current
        if scan is None:
            return
        trial = min(scan.trials, key=lambda trial: abs(trial.k - x))
        if trial.reason:
            self._say(trial.reason, "bad")
            return
        session.edit(msg("Change an option"), with_trial(session.document, trial))
        session.start_run(play=False)

    def _export(self) -> None:
        from knnlab.ui.exporting.figure import export_scenes

        if (scan := self._current) is not None:
            build = partial(count_scenes, scan, self._k, roomy=True)
            export_scenes(self._session, self, build, tr("how-many-clusters"))
