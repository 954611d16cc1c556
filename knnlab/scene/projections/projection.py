"""From the space where an algorithm works to the two axes on show."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.document.model import Document
from knnlab.document.space import Space
from knnlab.document.view import Bounds, Places
from knnlab.i18n import Text

MARGIN = 0.08
EMPTY_BOUNDS = (0.0, 10.0, 0.0, 10.0)
Ticks = tuple[tuple[float, str], ...] | None  # as in `Axis`


@dataclass(frozen=True, eq=False, kw_only=True)
class Projection:
    """Where the rows are drawn. If it is linear, a point p is drawn at `p @ basis + shift`."""

    xy: Floats  # (n, 2) by document row; NaN for a row that cannot be drawn
    space: Space
    basis: Floats  # (d, 2)
    shift: Floats
    columns: tuple[int, ...] | None = None  # the one or two features that the axes are, if any
    aspect: float | None = 1.0  # as in `Scene`
    x_label: Text
    y_label: Text
    x_ticks: Ticks = None
    y_ticks: Ticks = None
    remarks: tuple[Text, ...] = ()  # what a reader of the plot must know
    places: Places | None = None  # what the view should keep, to spare computing it again
    linear: bool = True
    formula: Callable[[Floats], Floats] | None = None  # where any point goes, though not linear
    pending: bool = False  # a stand-in, while the real one is computed

    @classmethod
    def of_places(cls, xy: Floats, space: Space, x_label: Text, y_label: Text) -> "Projection":
        """A projection that is not linear, and has no inverse: it only says where rows go."""
        return cls(
            xy=xy,
            space=space,
            basis=np.zeros((len(space.scaler.features), 2)),
            shift=np.zeros(2),
            x_label=x_label,
            y_label=y_label,
            x_ticks=(),
            y_ticks=(),
            linear=False,
        )

    @classmethod
    def blank(cls, document: Document) -> "Projection":
        nowhere = np.full((len(document), 2), np.nan)
        return replace(cls.of_places(nowhere, Space.of(document), "", ""), pending=True)

    def carried(self, before: Document, after: Document) -> "Projection":
        """A stand-in for `after`, where the rows that it shares with `before` have not moved."""
        xy = self.xy
        if after.ids is not before.ids:
            _, old, new = np.intersect1d(before.ids, after.ids, True, return_indices=True)
            xy = np.full((len(after), 2), np.nan)
            xy[new] = self.xy[old]
        space = self.space if after is before else Space.of(after)
        linear = self.linear and len(self.basis) == len(space.scaler.features)
        return replace(
            self, xy=xy, space=space, columns=None, linear=linear, formula=None, pending=True
        )

    @property
    def editable(self) -> bool:
        return self.columns is not None and not self.space.scaler.to_unit

    @property
    def is_line(self) -> bool:
        """Whether there is only one feature, drawn along y = 0."""
        return len(self.basis) == 1

    @property
    def is_whole(self) -> bool:
        """Whether no feature is hidden, so that what looks near is near."""
        shown = 2 if self.columns is None else len(set(self.columns))
        return self.linear and len(self.basis) <= shown

    def from_space(self, points: Floats) -> Floats:
        """Where points are drawn. Without a formula, each goes on the row nearest to it."""
        if self.linear:
            return points @ self.basis + self.shift
        if self.formula is not None:
            return self.formula(points)
        rows, known, sums = self._drawn_rows
        if not len(rows):
            return np.full((*points.shape[:-1], 2), np.nan)
        flat = points.reshape(-1, points.shape[-1])
        # Most are rows, which their checksum finds at once.
        nearest = np.searchsorted(sums, _checksums(flat)).clip(max=len(rows) - 1)
        for other in np.flatnonzero((known[nearest] != flat).any(axis=1)):
            nearest[other] = np.square(known - flat[other]).sum(axis=1).argmin()
        return np.reshape(self.xy[rows[nearest]], (*points.shape[:-1], 2))

    @cached_property
    def _drawn_rows(self) -> tuple[Ints, Floats, Floats]:
        """The rows on show, their points and their checksums, sorted by checksum."""
        rows = np.flatnonzero(self.space.usable & ~np.isnan(self.xy[:, 0]))
        points = self.space.scaler.apply(self.space.values[rows])
        order = (sums := _checksums(points)).argsort(kind="stable")
        return rows[order], points[order], sums[order]

    def to_space(self, xy: Floats) -> Floats:
        """The reverse of `from_space`, in a whole view."""
        return (xy - self.shift) @ np.linalg.pinv(self.basis, rcond=0)

    @cached_property
    def hidden_count(self) -> int:
        return int(np.count_nonzero(np.isnan(self.xy[:, 0])))

    @cached_property
    def bounds(self) -> Bounds:
        """The bounds of the points, with a margin."""
        left, right, bottom, top = EMPTY_BOUNDS
        if self.hidden_count < len(self.xy):
            # `nanmin` can take twenty times as long.
            drawn = self.xy[~np.isnan(self.xy[:, 0])] if self.hidden_count else self.xy
            (left, right), (bottom, top) = ((float(c.min()), float(c.max())) for c in drawn.T)
            # A flat side borrows its room from the other, and a lone point gets the empty view's.
            across, up, ratio = right - left, top - bottom, self.aspect or 1.0
            lone = max(EMPTY_BOUNDS[1] / 2, 1e-6 * max(abs(left), abs(bottom)))
            x_room = MARGIN * (across or up * ratio) or lone
            y_room = MARGIN * (up or across / ratio) or lone
            # Far from 0, a small margin would be rounded away.
            x_room, y_room = max(x_room, 8 * math.ulp(left)), max(y_room, 8 * math.ulp(bottom))
            left, right, bottom, top = left - x_room, right + x_room, bottom - y_room, top + y_room
        return (left, right, -1.0, 1.0) if self.is_line else (left, right, bottom, top)


def _checksums(points: Floats) -> Floats:
    weights = np.random.default_rng(0).random(points.shape[1])
    return np.asarray(np.ascontiguousarray(points * weights).sum(axis=1))


def start_places(document: Document, projection: Projection) -> Floats | None:
    """Where the centres placed by hand are drawn, if the method reads them."""
    if document.start is None or not document.settings.method.takes_start:
        return None
    return projection.from_space(projection.space.scaler.apply(document.start))


def fitted_bounds(document: Document, projection: Projection) -> Bounds:
    """The bounds of the points and the starting centres, with a margin."""
    start = start_places(document, projection)
    if start is None or np.isnan(start).any():
        return projection.bounds
    low, high = np.reshape(projection.bounds, (2, 2)).T
    room = MARGIN * (np.maximum(high, start.max(axis=0)) - np.minimum(low, start.min(axis=0)))
    left, bottom = np.minimum(low, start.min(axis=0) - room).tolist()
    right, top = np.maximum(high, start.max(axis=0) + room).tolist()
    return left, right, bottom, top
