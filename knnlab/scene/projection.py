"""From the space where an algorithm works to the two axes on show."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import Floats
from knnlab.core.problem import Role
from knnlab.document.model import Document
from knnlab.document.run import Prepared
from knnlab.document.space import Space
from knnlab.document.view import Bounds, View
from knnlab.i18n import Text, msg
from knnlab.scene.memo import cached_by_identity

MARGIN = 0.08
EMPTY_BOUNDS = (0.0, 10.0, 0.0, 10.0)
_MOST_FOR_EXACT_PCA = 300


@dataclass(frozen=True, eq=False, kw_only=True)
class Projection:
    """A point p of the algorithm's space is drawn at `p @ basis + shift`."""

    xy: Floats  # (n, 2) by document row; NaN for a row that cannot be drawn
    space: Space
    basis: Floats  # (d, 2)
    shift: Floats
    columns: tuple[int, ...] | None  # the one or two features on show, if that is what the axes are
    aspect: float | None  # as in `Scene`
    x_label: Text
    y_label: Text

    @staticmethod
    def of(document: Document, view: View) -> "Projection":
        """Two columns in the user's units, or the first two principal axes of the scaled space."""
        return _project(document, view.axes, view.stretch)

    @staticmethod
    def of_embedding(prepared: Prepared, coordinates: Floats, view: View) -> "Projection":
        """The picture of a step whose points have moved to `coordinates`, one a problem row."""
        return _embed(prepared, coordinates, view.stretch)

    @property
    def editable(self) -> bool:
        return self.columns is not None

    @property
    def is_line(self) -> bool:
        """There is one feature, and y is 0."""
        return len(self.basis) == 1

    @property
    def is_whole(self) -> bool:
        """Nothing is hidden, so what looks near is near."""
        return len(self.basis) <= (2 if self.columns is None else len(set(self.columns)))

    def from_space(self, points: Floats) -> Floats:
        return points @ self.basis + self.shift

    def to_space(self, xy: Floats) -> Floats:
        """The reverse of `from_space`, in a whole view."""
        return (xy - self.shift) @ np.linalg.pinv(self.basis, rcond=0)

    @cached_property
    def hidden_count(self) -> int:
        return int(np.count_nonzero(np.isnan(self.xy[:, 0])))

    @cached_property
    def bounds(self) -> Bounds:
        """The points, with a margin."""
        left, right, bottom, top = EMPTY_BOUNDS
        if self.hidden_count < len(self.xy):
            (left, right), (bottom, top) = (
                (float(np.nanmin(column)), float(np.nanmax(column))) for column in self.xy.T
            )
            # A flat side borrows its room from the other, and a lone point gets the empty view's.
            across, up, ratio = right - left, top - bottom, self.aspect or 1.0
            lone = max(EMPTY_BOUNDS[1] / 2, 1e-6 * max(abs(left), abs(bottom)))
            x_room = MARGIN * (across or up * ratio) or lone
            y_room = MARGIN * (up or across / ratio) or lone
            # Far from 0, a small margin would be rounded away.
            x_room, y_room = max(x_room, 8 * math.ulp(left)), max(y_room, 8 * math.ulp(bottom))
            left, right, bottom, top = left - x_room, right + x_room, bottom - y_room, top + y_room
        return (left, right, -1.0, 1.0) if self.is_line else (left, right, bottom, top)


def _what_matters(document: Document, *choices: Any) -> tuple[Any, ...]:
    settings = document.settings
    is_fitted = (settings.scale, settings.missing) != ("none", "omit")
    labels = document.labels if is_fitted and settings.task is Task.CLASSIFY else None
    fitting = (settings.scale, settings.missing, settings.task, labels)
    return (document.values, document.roles, document.features, *fitting, *choices)


@cached_by_identity(key=_what_matters)
def _project(document: Document, axes: tuple[int, int] | None, stretch: bool) -> Projection:
    space, width = Space.of(document), len(document.features)
    if axes is None and width > 1:
        points = space.scaler.apply(space.values)
        fitted = space.usable & (document.roles == Role.DATA)
        basis, shift, shares = _principal_axes(points if fitted.all() else points[fitted])
        x_label, y_label = (
            msg("Principal axis {axis} ({share:.0%} of the variance)", axis=axis, share=share)
            for axis, share in enumerate(shares, 1)
        )
        return Projection(
            xy=points @ basis + shift,
            space=space,
            basis=basis,
            shift=shift,
            columns=None,
            aspect=None if stretch else 1.0,
            x_label=x_label,
            y_label=y_label,
        )
    # A view may outlive the columns that it names.
    columns = (axes if axes is not None and max(axes) < width else (0, 1))[:width]
    basis, shift = np.zeros((width, 2)), np.zeros(2)
    for axis, column in enumerate(columns):
        basis[column, axis], shift[axis] = space.scaler.spread[column], space.scaler.offset[column]
    x_spread, y_spread = basis.sum(axis=0)
    return Projection(
        xy=_columns(space.values, columns),
        space=space,
        basis=basis,
        shift=shift,
        columns=columns,
        aspect=None if stretch or width == 1 else float(x_spread / y_spread),
        x_label=document.features[columns[0]],
        y_label=document.features[columns[1]] if width > 1 else "",
    )


@cached_by_identity()
def _columns(values: Floats, columns: tuple[int, ...]) -> Floats:
    if values.shape[1] == 2 and columns == (0, 1) and not np.isnan(values).any():
        return values
    xy = np.zeros((len(values), 2))
    for axis, column in enumerate(columns):
        xy[:, axis] = values[:, column]
    xy[np.isnan(xy[:, 0] + xy[:, 1])] = np.nan
    return xy


@cached_by_identity()
def _embed(prepared: Prepared, coordinates: Floats, stretch: bool) -> Projection:
    width = coordinates.shape[1]
    basis, shift = np.eye(width, 2), np.zeros(2)
    labels = [msg("New coordinate {axis}", axis=axis) for axis in (1, 2)]
    if width > 2:
        basis, shift, _ = _principal_axes(coordinates)
        labels = [
            msg("Principal axis {axis} of the {count} new coordinates", axis=axis, count=width)
            for axis in (1, 2)
        ]
    xy = np.full((len(prepared.document), 2), np.nan)
    xy[prepared.rows] = coordinates @ basis + shift
    return Projection(
        xy=xy,
        space=prepared.space,
        basis=basis,
        shift=shift,
        columns=None,
        aspect=None if stretch or width == 1 else 1.0,
        x_label=labels[0],
        y_label=labels[1] if width > 1 else "",
    )


def _principal_axes(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The basis and shift of the first two axes, and the share of the variance along each."""
    width = points.shape[1]
    if len(points) < 2:
        return np.eye(width, 2), np.zeros(2), np.zeros(2)
    mean = points.mean(axis=0)
    centred = points - mean
    if width <= _MOST_FOR_EXACT_PCA:
        variances, axes = np.linalg.eigh(centred.T @ centred)
    else:
        # Subspace iteration: a covariance matrix this wide would freeze the window.
        subspace = np.random.default_rng(0).standard_normal((width, 16))
        for _ in range(8):
            subspace = np.linalg.qr(centred.T @ (centred @ subspace)).Q
        reduced = centred @ subspace
        variances, axes = np.linalg.eigh(reduced.T @ reduced)
        axes = subspace @ axes
    basis = axes[:, :-3:-1]
    # An axis has no direction of its own; choosing one keeps the picture from flipping.
    basis = basis * np.sign(basis[np.abs(basis).argmax(axis=0), [0, 1]])
    total = float(np.einsum("ij,ij->", centred, centred)) or 1.0
    return basis, -mean @ basis, np.maximum(variances[:-3:-1], 0) / total
