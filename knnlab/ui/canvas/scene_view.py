"""The session's picture, kept up to date: the canvas without the mouse."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QFont, QPainter, QPaintEvent

from knnlab.core.arrays import Floats
from knnlab.core.exhibits import Mark, Marks, Overlay
from knnlab.document.view import Bounds
from knnlab.files.limits import MAX_MAGNITUDE
from knnlab.i18n import tr
from knnlab.scene.glide import between
from knnlab.scene.projection import EMPTY_BOUNDS, Projection
from knnlab.scene.raster import MARKER_LIMIT
from knnlab.scene.shapes import Axis, Markers, Scene
from knnlab.ui.canvas.decision_layer import DecisionLayer
from knnlab.ui.canvas.painter import colour
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import soon

_GLIDE_MILLISECONDS = 450
_MOST_GLIDING_POINTS = 5000


class SceneView(PlotView):
    def __init__(self, session: Session) -> None:
        super().__init__(session.appearance, steady=True)
        self.session = session
        self.motion = True
        self.show_scene(
            Scene(shapes=(), bounds=EMPTY_BOUNDS, aspect=1, x_axis=Axis("x"), y_axis=Axis("y"))
        )
        self.target: Scene = self.shown  # what `shown` is gliding to
        self.embedded = False  # the step has moved the points to another space
        self._inputs: tuple[object, ...] = ()
        self._home: Bounds | None = None  # asked for; the view on screen is this, widened
        self._reported: Bounds | None = None
        self._drawing = self._painted = False
        self._glide_from = self.shown
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._show_glide)
        # Which points are named, and on which side, depends on the zoom.
        self._renaming = QTimer(self, singleShot=True, interval=150)
        self._renaming.timeout.connect(self._rename)
        self._map = DecisionLayer(session, self)
        self._map.changed.connect(self.redraw)
        self.viewport_changed.connect(self._report_bounds)
        session.opened.connect(self._begin_afresh)
        for signal in (session.step_changed, session.view_changed, session.overlays_changed):
            signal.connect(self.redraw)

    @property
    def projection(self) -> Projection:
        return Projection.of(self.session.document, self.session.view)

    @property
    def xy(self) -> Floats:
        """Where each row of the current document is."""
        points = self.markers("points") if self.embedded and self.session.run else None
        return self.projection.xy if points is None else points.xy

    @property
    def _fit_waits(self) -> bool:
        """A fit has been asked for, but the picture on show is still that of before the edit."""
        session = self.session
        return session.view.bounds is None and session.runner.shown_document is not session.document

    def markers(self, key: str) -> Markers | None:
        return next(
            (s for s in self.target.shapes if isinstance(s, Markers) and s.key == key), None
        )

    def redraw(self) -> None:
        # At launch, bare axes are painted before the code that draws points is loaded.
        if not self._drawing and (self._painted or self._inputs or len(self.session.document)):
            self._drawing = True
            try:
                self._redraw_scene()
            finally:
                self._drawing = False

    def _redraw_scene(self) -> None:
        from knnlab.scene.canvas import canvas_scene

        session = self.session
        view, player, run = session.view, session.player, session.runner.shown_run
        document = session.runner.shown_document
        if not self._fit_waits and (view.bounds is None or view.bounds != self._reported):
            self._home = view.bounds
            self._inputs = ()
        elif self.isVisible():
            self._map.follow(self.area)
        inputs: tuple[object, ...] = (
            run,
            player.step,
            document,
            replace(view, bounds=None),
            self._map.raster,
        )
        inputs += (session.probe, session.implied, player.question)
        if inputs == self._inputs:
            return
        stepped = (
            bool(self._inputs) and run is self._inputs[0] and player.step is not self._inputs[1]
        )
        self._inputs = inputs
        was_embedded = self.embedded
        self.embedded = player.step is not None and player.step.coordinates is not None
        scene = canvas_scene(
            document,
            view if self._home else replace(view, bounds=None),
            self.appearance,
            run=run,
            step=player.step,
            background=self._map.raster,
            overlays=self._overlays() if document is session.document else (),
        )
        if not self.embedded:
            self._home = self._home or scene.bounds
            scene = replace(scene, bounds=self._home)
        elif was_embedded and not stepped:
            scene = replace(scene, bounds=self.target.bounds)
        self._go_to(scene, glide=stepped and self.motion and len(document) <= _MOST_GLIDING_POINTS)
        self._report_bounds()

    def _overlays(self) -> list[Overlay]:
        session = self.session
        overlays = [] if self.embedded else list(session.probe)
        if session.implied is not None and session.view.show_implied:
            overlays += session.implied.overlays
        if session.run is not None and (asked := session.player.question) is not None:
            overlays.append(
                Marks(np.atleast_1d(session.run.prepared.rows[asked.decides]), Mark.FOCUS)
            )
        return overlays

    def _go_to(self, scene: Scene, *, glide: bool) -> None:
        self._glide.stop()
        self._glide_from, self.target = self.shown, scene
        if glide:
            self._glide.setDuration(min(_GLIDE_MILLISECONDS, self.session.player.interval // 2))
            self._glide.start()
        self._show_glide(0.0 if glide else 1.0)

    def _show_glide(self, share: float) -> None:
        self.show_scene(
            self.target if share == 1 else between(self._glide_from, self.target, share)
        )

    def set_bounds(self, bounds: Bounds) -> None:
        """Pan or zoom, as far as floating point can still tell pixels apart."""
        left, right, bottom, top = bounds
        for low, high in ((left, right), (bottom, top)):
            if not max(1e-11 * abs(low), 1e-150) < high - low < MAX_MAGNITUDE:
                return
        self._glide.stop()
        self.target = replace(self.target, bounds=bounds)
        if not self.embedded:
            self._home = bounds
        if self.shown.shapes is self.target.shapes:
            super().set_bounds(bounds)
        else:
            self.show_scene(self.target)

    def zoom(self, factor: float, pixel: Floats | None = None) -> None:
        area = self.area
        x, y = area.units(np.array([area.width, area.height]) / 2 if pixel is None else pixel)
        fixed = np.array([x, x, y, y])
        left, right, bottom, top = fixed + (np.array(area.bounds) - fixed) / factor
        self.set_bounds((float(left), float(right), float(bottom), float(top)))

    def _report_bounds(self) -> None:
        """A figure or a saved file then shows what the screen does."""
        resting = self._glide.state() is QVariantAnimation.State.Stopped or all(
            map(math.isclose, self.shown.bounds, self.target.bounds)
        )
        if resting and self._inputs and not self.embedded and not self._fit_waits:
            left, right, bottom, top = map(float, self.area.bounds)
            if self._reported != (left, right, bottom, top):
                self._renaming.start()
            self._reported = left, right, bottom, top
            self.session.set_view(bounds=self._reported)
            if self.isVisible():
                self._map.follow(self.area)

    def _rename(self) -> None:
        session, gliding = self.session, self._glide.state() is QVariantAnimation.State.Running
        if not gliding and (session.view.show_names or len(session.document) <= MARKER_LIMIT):
            self._inputs = (*self._inputs[:2], None)
            self.redraw()

    def _begin_afresh(self) -> None:
        self._map.raster = None
        self.redraw()
        self.tighten()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            soon(self, self.redraw)
        if not len(self.session.document):
            with QPainter(self.viewport()) as painter:
                font = QFont()
                font.setPixelSize(round(18 * self.appearance.zoom))
                painter.setFont(font)
                painter.setPen(colour(self.appearance.theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, tr("Click anywhere to place a point"))
