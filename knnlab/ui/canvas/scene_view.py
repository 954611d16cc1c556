"""The canvas without the mouse: the scene of what the session draws, kept up to date."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QObject, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QPainter, QPaintEvent

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.narration.exhibits import Mark, Marks, Overlay
from knnlab.core.problem import Role
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.lesson import awaits_answer
from knnlab.document.model import Document
from knnlab.document.view import Bounds, View
from knnlab.files.limits import MAX_MAGNITUDE
from knnlab.i18n import tr
from knnlab.scene.frame import widened
from knnlab.scene.glide import before_moving, between
from knnlab.scene.projections.projection import EMPTY_BOUNDS
from knnlab.scene.raster import MARKER_LIMIT
from knnlab.scene.shapes import Axis, Markers, Raster, Scene
from knnlab.ui.canvas.painter import Viewport, colour
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.state.display import Drawn, Writing
from knnlab.ui.state.runner import HOLD_MILLISECONDS
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import pixel_font, soon, timer
from knnlab.ui.widgets.panel import PaintingHeld

KIND = "map"
_COARSE_PIXELS = 12_000
_GLIDE_MILLISECONDS = 450
_MOST_GLIDING_POINTS = 5000
_EASING = QEasingCurve(QEasingCurve.Type.InOutCubic)


@dataclass(frozen=True)
class _Request:
    document: Document
    view: View
    area: Viewport


class DecisionLayer(QObject):
    """The decision map behind the points: a coarse one at once, then the exact one."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._request: _Request | None = None
        self.raster: Raster | None = None
        # A map of other data may stay only as long as it takes not to flicker.
        self._expiry = timer(self, partial(self._show, None), 2 * HOLD_MILLISECONDS)

    def follow(self, area: Viewport) -> None:
        """Have `raster` computed for this area on a worker, unless it is asked for already."""
        session, earlier = self._session, self._request
        document, view = session.document, session.view
        can_predict = document.settings.method.predictor is not None and len(document) > 0
        wanted = view.show_map and can_predict and session.display.projection.is_whole
        if earlier is not None and not differences(earlier.document, document, ANNOTATIONS):
            document = earlier.document
        map_view = View(axes=view.axes, reduction=view.reduction, shade_map=view.shade_map)
        request = _Request(document, map_view, area)
        if not wanted or session.display.playback.quiz or self._would_spoil_a_card():
            self._request = self.raster = None
            session.jobs.drop(KIND)
        elif request != earlier:
            self._request = request
            if earlier is None or earlier.view.axes != view.axes:
                self.raster = None
            elif earlier.document is not document and not self._expiry.isActive():
                self._expiry.start()
            self._submit(request, exact=False)

    def _would_spoil_a_card(self) -> bool:
        """Whether a lesson asks about queries that no run has classified yet."""
        display = self._session.display
        is_asked = display.arrangement.notes and awaits_answer(display.document.lesson)
        if not is_asked or display.drawn.run or self._session.panel_state(Writing).code:
            return False
        return bool((display.document.roles == Role.QUERY).any())

    def _submit(self, request: _Request, *, exact: bool) -> None:
        appearance, (width, height) = self._session.appearance, request.area.device_size
        shrink = 1 if exact else max(1, (width * height / _COARSE_PIXELS) ** 0.5)
        size = max(round(width / shrink), 1), max(round(height / shrink), 1)

        def draw(control: Control) -> Raster | None:
            from knnlab.scene.canvas.decision import decision_map

            bounds = request.area.bounds
            return decision_map(request.document, request.view, appearance, bounds, size, control)

        done = self._show if exact else partial(self._refine, request)
        self._session.jobs.submit(KIND, draw, done, late=self._show_late)

    def _refine(self, request: _Request, raster: Raster | None) -> None:
        self._show(raster)
        if raster is not None:
            self._submit(request, exact=True)

    def _show_late(self, raster: Raster | None) -> None:
        if self._request is not None and self.raster is not None:
            outdated = self._expiry.isActive()
            self._show(raster)
            if outdated:
                self._expiry.start()

    def _show(self, raster: Raster | None) -> None:
        self._expiry.stop()
        self.raster = raster
        self.changed.emit()


def _differ_within(earlier: Drawn, drawn: Drawn) -> bool:
    """Whether they differ in more than their bounds."""
    return drawn != replace(earlier, view=replace(earlier.view, bounds=drawn.view.bounds))


class SceneView(PlotView):
    """Draws `Display.drawn` over the decision map, and glides from one step to the next."""

    scene_changed = Signal()  # `target` is another scene

    def __init__(self, session: Session) -> None:
        super().__init__(session.appearance, steady=True)
        self.session = session
        self.motion = True
        x, y = Axis("x"), Axis("y")
        self.show_scene(Scene(shapes=(), bounds=EMPTY_BOUNDS, aspect=1, x_axis=x, y_axis=y))
        self.target: Scene = self.shown  # what `shown` is gliding to
        self.embedded = False  # the step has moved the points to another space
        self._drawn: Drawn | None = None
        self._extras: tuple[object, ...] = ()  # what was drawn with it
        self._painted = False
        self._legs = [self.shown]  # the scenes that the glide goes through
        self._foreseen: object = None  # the kind of run that the margins were made for
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.valueChanged.connect(self._show_glide)
        # Which points are named, and on which side, depends on the zoom.
        self._names_timer = timer(self, self._place_names, 150)
        self._map = DecisionLayer(session, self)
        self._map.changed.connect(self.redraw)
        self._map.changed.connect(self._paint_apart)
        self.viewport_changed.connect(self._follow_viewport)
        session.watch(self._begin_afresh, "lab_number")
        session.watch(self._paint_apart, "lab_number", "drawn.run", "drawn.projection")
        extras = "panel_overlays", "implied", "playback", "arrangement", Writing
        session.watch(self.redraw, "document", "drawn", *extras)

    @property
    def xy(self) -> Floats:
        """Where each row of the current document is."""
        points = self.markers("points") if self.embedded and self.session.run else None
        return self.session.display.projection.xy if points is None else points.xy

    def markers(self, key: str) -> Markers | None:
        every = (each for each in self.target.shapes if isinstance(each, Markers))
        return next((each for each in every if each.key == key), None)

    def redraw(self) -> None:
        """Compose the scene again, or only move it if nothing but its bounds has changed."""
        # At launch, bare axes are painted before the code that draws points is loaded.
        display, earlier = self.session.display, self._drawn
        if not (self._painted or earlier or len(display.document)):
            return
        drawn = display.drawn
        self._ask_for_map()
        extras = (
            self._map.raster,
            display.panel_overlays,
            display.implied,
            display.playback.question,
            display.seen(drawn.document),
        )
        if earlier is None or extras != self._extras or _differ_within(earlier, drawn):
            self._extras = extras
            self._draw(drawn)
        elif drawn.view.bounds and drawn.view.bounds != earlier.view.bounds:
            self._drawn = drawn
            if not self.embedded:
                self._move_to(drawn.view.bounds)

    def _draw(self, drawn: Drawn) -> None:
        from knnlab.scene.canvas.compose import canvas_scene

        earlier, self._drawn = self._drawn, drawn
        stepped = (
            earlier is not None and drawn.run is earlier.run and drawn.step is not earlier.step
        )
        was_embedded = self.embedded
        self.embedded = drawn.step is not None and drawn.step.coordinates is not None
        scene_at = partial(
            canvas_scene,
            self.session.display.seen(drawn.document),
            # Names are laid out for what the screen shows, which is wider than the bounds.
            replace(drawn.view, bounds=self._on_screen(drawn)),
            self.appearance,
            projection=drawn.projection,
            run=drawn.run,
            background=self._map.raster,
            overlays=self._overlays(),
            size=(max(self.area.width, 100), max(self.area.height, 100)),
            bare_result=True,
        )
        scene = scene_at(step=drawn.step)
        if not self.embedded:
            scene = replace(scene, bounds=drawn.view.bounds or scene.bounds)
        elif was_embedded and not stepped:
            scene = replace(scene, bounds=self.target.bounds)
        few = len(drawn.document) <= _MOST_GLIDING_POINTS
        if few:
            self._foresee(drawn, scene_at)
        legs = [scene]
        if earlier is not None and stepped and self.motion and few:
            if midway := before_moving(earlier.step, drawn.step):
                legs.insert(0, replace(scene_at(step=midway), bounds=scene.bounds))
            legs.insert(0, self.shown)
        self._go_through(legs)
        self.scene_changed.emit()

    def _paint_apart(self) -> None:
        """To take in a large table or its result, draw it and paint the window would be one long
        stall, so each has its own turn."""
        if self.session.is_large and self.isVisible():
            PaintingHeld(self, self._picture)

    def _foresee(self, drawn: Drawn, scene_at: Callable[..., Scene]) -> None:
        """Give the margins the room that any step will need. Not at each rerun of a drag."""
        document, run = drawn.document, drawn.run
        has_links, has_queries = len(document.links) > 0, Role.QUERY in document.roles
        kind = document.settings.algorithm, has_links, has_queries, document.lesson.page
        if run is None or (kind, drawn.view.stretch) == self._foreseen:
            return
        self._foreseen = kind, drawn.view.stretch
        scenes = [scene_at(step=step) for step in run.trace.samples()]
        legend = {entry.text: entry for each in scenes for entry in each.legend}
        self.reserve(tuple(legend.values()), max((s.remark for s in scenes), key=len, default=""))

    def _on_screen(self, drawn: Drawn) -> Bounds:
        bounds, area = drawn.view.bounds or EMPTY_BOUNDS, self.area
        return widened(bounds, drawn.projection.aspect, area.width, area.height)

    def _overlays(self) -> list[Overlay]:
        display = self.session.display
        if display.drawn.document is not display.document:
            return []
        overlays, run = [] if self.embedded else list(display.panel_overlays), display.drawn.run
        if display.implied is not None and display.view.show_implied:
            overlays += display.implied.overlays
        if run is not None and (asked := display.playback.question) is not None:
            overlays.append(Marks(np.atleast_1d(run.prepared.rows[asked.decides]), Mark.FOCUS))
        return overlays

    def _go_through(self, scenes: list[Scene]) -> None:
        """Glide from each scene to the next, and stay on the last."""
        self._glide.stop()
        self._legs, self.target = scenes, scenes[-1]
        if legs := len(scenes) - 1:
            most = self.session.player.interval // (legs + 1)
            self._glide.setDuration(legs * min(_GLIDE_MILLISECONDS, most))
            self._glide.start()
        self._show_glide(0.0 if legs else 1.0)

    def _show_glide(self, share: float) -> None:
        if share == 1:
            self.show_scene(self.target)
            return
        leg, part = divmod(share * (len(self._legs) - 1), 1)
        old, new = self._legs[int(leg) : int(leg) + 2]
        self.show_scene(between(old, new, _EASING.valueForProgress(part)))

    def look_at(self, bounds: Bounds) -> None:
        """Pan or zoom, as far as floating point can still tell pixels apart."""
        left, right, bottom, top = bounds
        for low, high in ((left, right), (bottom, top)):
            if not max(1e-11 * abs(low), 1e-150) < high - low < MAX_MAGNITUDE:
                return
        if self.embedded:  # the view's bounds are in other units
            self._move_to(bounds)
        else:
            self.session.set_view(bounds=tuple(map(float, bounds)))

    def _move_to(self, bounds: Bounds) -> None:
        self._glide.stop()
        self.target = replace(self.target, bounds=bounds)
        if self.shown.shapes is self.target.shapes:
            self.set_bounds(bounds)
        else:
            self.show_scene(self.target)

    def zoom(self, factor: float, pixel: Floats | None = None) -> None:
        pixel = self.area.size / 2 if pixel is None else pixel
        self.look_at(self.area.carried(pixel, pixel, factor))

    def _follow_viewport(self) -> None:
        self._names_timer.start()
        self._ask_for_map()

    def _ask_for_map(self) -> None:
        if self.isVisible() and (self._drawn or len(self.session.document)):
            self._map.follow(replace(self.area, bounds=self._on_screen(self.session.display.drawn)))

    def _place_names(self) -> None:
        drawn, gliding = self._drawn, self._glide.state() is QVariantAnimation.State.Running
        if drawn is None or gliding or self.embedded:
            return
        if drawn.view.show_names or len(drawn.document) <= MARKER_LIMIT:
            self._draw(drawn)

    def _begin_afresh(self) -> None:
        self._map.raster = self._foreseen = None
        self.reserve((), "")
        self.redraw()
        self.tighten()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            soon(self, self.redraw)
        if not len(self.session.document):
            with QPainter(self.viewport()) as painter:
                painter.setFont(pixel_font(18 * self.appearance.zoom))
                painter.setPen(colour(self.appearance.theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, tr("Click anywhere to place a point"))
