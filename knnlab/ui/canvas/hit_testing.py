"""From pixels to the rows, links and centres there, and to the values of new points."""

import math

import numpy as np
from PySide6.QtCore import Signal

from knnlab.core.arrays import Floats, Ints
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.i18n import msg
from knnlab.scene.projections import REDUCTIONS
from knnlab.scene.raster import PixelGrid
from knnlab.scene.shapes import Shape
from knnlab.ui.canvas.painter import Viewport
from knnlab.ui.canvas.scene_view import SceneView
from knnlab.ui.state.display import Items

_REACH, _SNAP, LINK_REACH = 9, 22, 5  # pixels
_BLOCK = 2**16  # rows at a time, so that the temporaries stay in the processor's cache
_FEWEST_GRID_STEPS = 5  # the grid is the largest power of ten that has this many in view
# Without the grid, the most round values in view: halves on the blank canvas, or else tenths.
_ROUND_STEPS, _FINE_STEPS = 40, 150


def _rounded(values: Floats, least: float) -> Floats:
    """The values rounded to the smallest of 1, 2 or 5 times a power of ten that reaches `least`."""
    power = math.floor(math.log10(least))
    step = next(each for each in (1, 2, 5, 10) if each * 10.0**power >= least) * 10.0**power
    rounded: Floats = (np.round(values / step) * step).round(-power)
    return rounded


def rows_in_box(xy: Floats, corner: Floats, opposite: Floats) -> Ints:
    (left, bottom), (right, top) = np.minimum(corner, opposite), np.maximum(corner, opposite)
    found = [np.empty(0, dtype=int)]
    for start in range(0, len(xy), _BLOCK):
        x, y = xy[start : start + _BLOCK].T
        strip = np.flatnonzero((x >= left) & (x <= right))
        found.append(start + strip[(y[strip] >= bottom) & (y[strip] <= top)])
    return np.concatenate(found)


def _rows_near(
    xy: Floats, area: Viewport, pixel: Floats, reach: float, grid: PixelGrid | None = None
) -> Ints:
    """The rows within `reach` pixels, nearest first; on a tie, the one drawn on top.

    With the `grid` that drew them, only the points that can be seen there are looked at.
    """
    if grid is None:
        rows = rows_in_box(xy, area.units(pixel - reach), area.units(pixel + reach))[::-1]
    else:
        place = np.array([pixel[0], area.height - pixel[1], reach]) * area.pixel_ratio
        rows = grid.seen_around(*place)[::-1]
    gaps = np.hypot(*(area.pixels(xy[rows]) - pixel).T)
    order = np.argsort(gaps, kind="stable")
    near: Ints = rows[order[gaps[order] <= reach]]
    return near


def _gaps_to_segments(spots: Floats, starts: Floats, ends: Floats) -> Floats:
    """The distances from one spot to many segments, or from many spots to one segment."""
    span, offset = ends - starts, spots - starts
    # Project the spot on the segment's line, then clip it between the two ends.
    along = (offset * span).sum(axis=-1) / np.maximum((span * span).sum(axis=-1), 1e-12)
    gaps: Floats = np.hypot(*(offset - np.clip(along, 0, 1)[..., None] * span).T)
    return gaps


def rows_along(xy: Floats, area: Viewport, start: Floats, end: Floats, reach: float) -> Ints:
    """The rows within `reach` pixels of a stroke, so that a fast drag skips nothing."""
    low, high = np.minimum(start, end) - reach, np.maximum(start, end) + reach
    rows = rows_in_box(xy, area.units(low), area.units(high))
    return rows[_gaps_to_segments(area.pixels(xy[rows]), start, end) <= reach]


def pair_near(xy: Floats, pairs: Ints, area: Viewport, pixel: Floats, reach: float) -> int | None:
    """The position in `pairs` of the nearest link within `reach` pixels."""
    starts, ends = (area.pixels(xy.take(rows, axis=0)) for rows in pairs.T)
    gaps = _gaps_to_segments(pixel, starts, ends)
    near = np.flatnonzero(gaps <= reach)
    return int(near[gaps[near].argmin()]) if len(near) else None


class PickableView(SceneView):
    """The canvas as the tools see it: it turns pixels into rows, links, centres and values."""

    menu_requested = Signal()
    bluntness = 1.0  # of what is pressing on it: see `Pointer`
    sketch: tuple[Shape, ...] = ()  # what the gesture in progress draws, such as a rubber band

    @property
    def _reach_scale(self) -> float:
        return self.appearance.zoom * self.bluntness

    def row_at(self, pixel: Floats, *, snap: bool = False, besides: int = -1) -> int | None:
        tiled = self.shape_painter.row_of_tile(pixel)
        if tiled is not None and tiled != besides and tiled < len(self.xy):
            return tiled
        xy, reach = self.xy, (_SNAP if snap else _REACH) * self._reach_scale
        rows = _rows_near(xy, self.area, pixel, reach, self.shape_painter.known_grid(xy, self.area))
        return next((int(row) for row in rows[:2] if row != besides), None)

    def items_at(self, pixel: Floats) -> Items:
        if (row := self.row_at(pixel)) is not None:
            return Items(rows=np.array([row]))
        pairs, reach = self.session.document.links.pairs, LINK_REACH * self._reach_scale
        is_shown = self.session.view.show_links
        link = pair_near(self.xy, pairs, self.area, pixel, reach) if is_shown else None
        return Items() if link is None else Items(links=np.array([link]))

    def centres(self) -> Floats:
        """The centres on show that can be dragged, in the user's units."""
        session, document = self.session, self.session.document
        if document.settings.method.takes_start and not self.embedded:
            run, step = session.run, session.step
            if run is not None and step is not None and step.centres is not None:
                return run.prepared.space.scaler.undo(step.centres)
            if document.start is not None:
                return document.start
        return document.values[:0]

    def centre_at(self, pixel: Floats) -> int | None:
        """The centre at a pixel, unless a point is nearer, such as the one under a medoid."""
        markers, row = self.markers("centres"), self.row_at(pixel)
        if markers is None or len(markers.xy) > len(self.centres()):
            return None
        rivals = markers.xy
        if row is not None and self.session.display.tool != "centre":
            rivals = np.vstack([rivals, self.xy[row]])
        near = _rows_near(rivals, self.area, pixel, 1.3 * _REACH * self._reach_scale)
        return int(near[0]) if len(near) and near[0] < len(markers.xy) else None

    def feature_shift(self, shift: Floats, *, of_queries: bool = False) -> Floats:
        """A move on the canvas as a move of every feature; refused if the view has no inverse.

        Queries may move in the principal plane too, since it is not fitted on them.
        """
        axes, projection = self.session.view.axes, self.session.display.projection
        scaler = projection.space.scaler
        if self.embedded:
            raise InputError(msg("Points cannot be placed or moved while the embedding shows."))
        if axes is None:
            are_numbers = self.session.document.source.is_readable and not scaler.categories
            if of_queries and are_numbers and projection.linear and not scaler.to_unit:
                return shift @ projection.basis.T * scaler.spread
            view = REDUCTIONS[self.session.view.reduction].title
            raise InputError(
                msg("To place or move points, show two columns instead of {view}.", view=view)
            )
        if scaler.to_unit:
            raise InputError(
                msg(
                    "To place or move points, choose another scaling: "
                    "this one moves each row to length 1."
                )
            )
        width = len(self.session.document.features)
        moved = np.zeros((*shift.shape[:-1], width))
        moved[..., list(axes[:width])] = shift[..., :width]
        return moved

    def point_values_at(self, pixel: Floats, *, snap: bool) -> Floats | None:
        """The features of the point at a pixel, with its gaps filled in, for a centre to take."""
        row, space = self.row_at(pixel, snap=snap), self.session.display.projection.space
        if row is None or self.embedded or not space.usable[row]:
            return None
        values: Floats = np.asarray(space.values[[row]])[0]
        return values

    def new_values(self, pixels: Floats, *, fine: bool = False, of_queries: bool = False) -> Floats:
        """The features of new points. Those that the canvas does not show take their mean."""
        document, projection = self.session.document, self.session.display.projection
        values = self.feature_shift(self.area.units(pixels), of_queries=of_queries)
        if self.session.view.axes is None:  # the principal axes cross at the mean of the data
            is_fitted = projection.space.usable & (document.roles == Role.DATA)
            return self.rounded(values + projection.space.values[is_fitted].mean(axis=0))
        if len(document.features) > 2:
            present = ~np.isnan(document.values)
            means = document.values.sum(axis=0, where=present) / np.maximum(present.sum(axis=0), 1)
            values += means * (self.feature_shift(np.ones(2)) == 0)
            self.session.say(msg("The columns that are not shown were given their mean."))
        return self.snapped(values, fine=fine)

    def snapped(self, values: Floats, *, fine: bool = False) -> Floats:
        """The values rounded, and each category's code made whole."""
        scaler = self.session.display.projection.space.scaler
        return scaler.with_whole_codes(self.rounded(values, fine=fine))

    def rounded(self, values: Floats, *, fine: bool = False) -> Floats:
        """The values with the columns on show rounded as suits the zoom, or to the view's grid."""
        display, area, values = self.session.display, self.area, values.copy()
        spans = area.size.min() / np.abs(area.scale)  # of a square, so that equal axes round alike
        if display.view.axes is None:
            known = display.projection.space.values[display.projection.space.usable]
            for column, span in enumerate(np.ptp(known, axis=0)):
                values[..., column] = _rounded(values[..., column], (span or 1) / _FINE_STEPS)
        for column, span in zip(display.projection.columns or (), spans, strict=False):
            if display.view.snap:
                least = 10.0 ** math.floor(math.log10(span / _FEWEST_GRID_STEPS))
            else:
                least = span / (_FINE_STEPS if fine else _ROUND_STEPS)
            values[..., column] = _rounded(values[..., column], least) + 0.0  # no minus zero
        return values

    def is_taken(self, values: Floats) -> bool:
        """Whether a point is drawn exactly where these features would put another."""
        shown = list(self.session.display.projection.columns or ())
        return bool((self.xy[:, : len(shown)] == values[shown]).all(axis=1).any())
