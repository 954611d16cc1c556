"""How many clusters? The SSE and the silhouette against k. A click on either sets k."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QHideEvent

from knnlab.analysis.cluster_counts import K_MAX, CountScan, scan_counts, with_trial
from knnlab.core.clustering import MAX_CLUSTERS, cluster_count
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.model import Document
from knnlab.document.space import Space
from knnlab.i18n import Text, joined, msg, tr
from knnlab.scene.plots.clusters import count_scenes
from knnlab.scene.shapes import Axis
from knnlab.ui.result.studies import clickable_plot
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, column, enable, label, row, say, spin
from knnlab.ui.widgets.panel import Panel

_KIND = "cluster counts"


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
        self.k_max = spin(tr("Up to"), tip, self._set_k_max, **bounds, value=self._state.k_max)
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

    def _set_k_max(self, k_max: int) -> None:
        self.remember(CountState, k_max=k_max)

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
