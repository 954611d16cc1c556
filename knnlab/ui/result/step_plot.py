"""The plots of the step on show, one at a time. A click on one sets an option or lights points."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent

from knnlab.core.arrays import Floats
from knnlab.core.clustering import MAX_CLUSTERS
from knnlab.core.narration.dendrogram import Dendrogram
from knnlab.core.narration.exhibits import Curve, Matrix, Plot
from knnlab.document import edits
from knnlab.i18n import msg, plural, tr
from knnlab.scene.plots.charts import plot_scene
from knnlab.scene.plots.dendrogram import DendrogramLayout
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.state.runner import RunState
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import combo, describe, fill
from knnlab.ui.widgets.layout import column
from knnlab.ui.widgets.panel import Panel, Spotlight

REACH = 7  # pixels
LIVE_POINTS = 2000  # with more, the canvas follows the cut only when it is let go


class DendrogramGestures(QObject):
    def __init__(
        self, session: Session, view: PlotView, roomy: bool, redraw: Callable[[], None]
    ) -> None:
        super().__init__(view)
        self._session, self._view, self._roomy, self._redraw = session, view, roomy, redraw
        self._shown: Dendrogram | None = None
        self._lit: tuple[Dendrogram, int] | None = None  # a branch, by its node
        self._spotlight = Spotlight(session)
        self._dragged: Dendrogram | None = None
        self._gesture: object = None  # while the cut is held
        view.viewport().installEventFilter(self)
        session.watch(self._put_out, "drawn.step")

    def as_shown(self, plot: Plot) -> Plot:
        """The plot to draw: a dendrogram gets its dragged cut or lit branch. Pass each plot."""
        self._shown = plot if isinstance(plot, Dendrogram) else None
        if self._lit is not None and self._lit[0] is plot:
            return replace(self._lit[0], lit=self._lit[1])
        return self._dragged or plot

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or (shown := self._shown) is None:
            return False
        xy = self._view.area.units(self._view.pixel_of(event.position()))
        is_left = event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseMove:
            if self._gesture is None:
                self._hover(shown, xy)
            else:
                self._drag(shown, float(xy[1]))
        elif is_left and event.type() == QEvent.Type.MouseButtonRelease:
            self._let_go()
        elif is_left and self._session.run is not None:
            self._put_out()
            if self._is_on_cut(shown, xy):
                self._gesture = object()
            else:
                self._light(shown, self._node_at(shown, xy))
        return True

    def _is_on_cut(self, shown: Dendrogram, xy: Floats) -> bool:
        height = DendrogramLayout(shown, self._roomy).cut_height
        return height is not None and bool(
            abs(xy[1] - height) * abs(self._view.area.scale)[1] <= REACH
        )

    def _node_at(self, shown: Dendrogram, xy: Floats) -> int | None:
        return DendrogramLayout(shown, self._roomy).node_near(xy, abs(self._view.area.scale), REACH)

    def _hover(self, shown: Dendrogram, xy: Floats) -> None:
        shape = Qt.CursorShape.ArrowCursor
        if self._is_on_cut(shown, xy):
            shape = Qt.CursorShape.SizeVerCursor
        elif self._node_at(shown, xy) is not None:
            shape = Qt.CursorShape.PointingHandCursor
        self._view.setCursor(shape)

    def _drag(self, shown: Dendrogram, height: float) -> None:
        tree, before = shown.tree, self._dragged or shown
        height = float(np.clip(height, 0, 0.96 * self._view.area.bounds[3]))
        k = min(tree.count_at(height), max(MAX_CLUSTERS, len(tree.roots)))
        self._dragged = replace(shown, cut=k, cut_height=height, labels=tree.labels(k))
        if k != before.cut and tree.size <= LIVE_POINTS:
            self._set_k(k)
        self._redraw()

    def _let_go(self) -> None:
        dragged, self._dragged = self._dragged, None
        if dragged is not None and self._shown is not None:
            if dragged.cut != self._shown.cut:
                self._set_k(dragged.cut)
            self._redraw()
        self._gesture = None

    def _set_k(self, k: int | None) -> None:
        session = self._session
        document = edits.set_options(session.document, k=k and min(k, MAX_CLUSTERS))
        session.edit(msg("Move the cut"), document, self._gesture)
        # However long the tree took to build, cutting it again is quick.
        if session.display.run_state is RunState.OUT_OF_DATE:
            session.start_run(play=False)

    def _light(self, shown: Dendrogram, node: int | None) -> None:
        session = self._session
        if node is not None and session.run is not None:
            rows = session.run.prepared.rows[shown.tree.rows(node)]
            self._spotlight.light(rows)
            held = plural(
                "This branch holds {count} point: {names}.",
                "This branch holds {count} points: {names}.",
                len(rows),
                names=session.run.prepared.problem.names(shown.tree.rows(node)),
            )
            session.say(held)
            self._lit = shown, node
        self._redraw()

    def _put_out(self) -> None:
        self._lit = None
        self._spotlight.put_out()


@dataclass(frozen=True)
class PlotState:
    preferred: str = ""  # the kind of plot that the user last picked


def _kind(plot: Plot) -> str:
    """What identifies a plot from run to run: its title without the numbers."""
    return plot.title if isinstance(plot.title, str) else plot.title.text


class StepPlot(Panel):
    def __init__(self, session: Session, *, roomy: bool = False) -> None:
        super().__init__(session)
        self._roomy = roomy
        self._cell: tuple[int, int] | None = None  # of a matrix, whose points are lit
        self._spotlight = Spotlight(session)
        tip = tr("F6 enlarges the plot, and puts it back.")
        self.view = describe(PlotView(session.appearance), tr("Plot"), tip)
        self.view.setMinimumHeight(130)
        self._dendrogram = DendrogramGestures(session, self.view, roomy, self.refresh)
        self.view.clicked.connect(self._click)
        self.picker = combo(
            tr("Plot"),
            tr("Which plot to show."),
            {},
            lambda kind: session.set_panel_state(PlotState(kind)),
        )
        self.setLayout(column(self.picker, self.view))
        session.watch(self._follow_step, "drawn.step", PlotState)

    @property
    def _plot(self) -> Plot | None:
        plots, state = self._session.display.drawn.plots, self._session.panel_state(PlotState)
        return min(plots, key=lambda plot: _kind(plot) != state.preferred, default=None)

    def _follow_step(self) -> None:
        self._cell = None
        self._spotlight.put_out()
        self.refresh_if_shown()

    def refresh(self) -> None:
        session, plot = self._session, self._plot
        if plot is None:
            return
        plots = session.display.drawn.plots
        self.picker.setVisible(len(plots) > 1)
        fill(self.picker, {_kind(each): each.title for each in plots}, _kind(plot))
        if isinstance(plot, Matrix) and self._cell is not None:
            plot = replace(plot, lit=(self._cell,))
        classes = session.display.drawn.document.classes
        plot = self._dendrogram.as_shown(plot)
        scene = plot_scene(plot, session.appearance, classes, roomy=self._roomy)
        self.view.show_scene(replace(scene, title="") if len(plots) > 1 else scene)
        clickable = getattr(plot, "sets", None) or getattr(plot, "cell_of_point", None) is not None
        shape = Qt.CursorShape
        self.view.setCursor(shape.PointingHandCursor if clickable else shape.ArrowCursor)

    def _click(self, x: float, y: float) -> None:
        session, plot = self._session, self._plot
        if session.run is None:
            return
        if isinstance(plot, Curve) and plot.sets and plot.series and len(xs := plot.series[0].x):
            session.set_options(**{plot.sets: xs[np.abs(xs - x).argmin()].item()})
        elif isinstance(plot, Matrix) and plot.cell_of_point is not None:
            cell = round(-y), round(x)
            if all(0 <= place < size for place, size in zip(cell, plot.values.shape, strict=True)):
                rows = session.run.prepared.rows[(plot.cell_of_point == cell).all(axis=1)]
                self._spotlight.light(rows)
                count = len(rows)
                session.say(
                    plural(
                        "{count} point is in this cell.", "{count} points are in this cell.", count
                    )
                )
                self._cell = cell
                self.refresh()
