"""The ways to put a table on two axes: two of its columns, or a reduction of them all."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.numerics.scaling import FITTED_SCALES
from knnlab.document.changes import ANNOTATIONS, signature
from knnlab.document.model import Document
from knnlab.document.space import Space
from knnlab.document.view import ReductionKey, View
from knnlab.i18n import Text, msg
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projections.projection import Projection, Ticks
from knnlab.scene.projections.reductions import of_pca, of_tsne
from knnlab.scene.rows.words import shortened

METHOD_FIELDS = {"algorithm", "options", "seed", "group"}  # of a document's signature
# These move no point.
_IGNORED = ANNOTATIONS | METHOD_FIELDS | {"links", "classes", "names", "start"}
_MOST_TICKS = 16


@dataclass(frozen=True)
class Reduction:
    """A way to put all the columns on two axes. `project` may be slow: it runs on a worker."""

    title: Text
    summary: Text
    project: Callable[[Document, View, Control], Projection]


REDUCTIONS: dict[ReductionKey, Reduction] = {
    "pca": Reduction(
        msg("PCA"), msg("Show the plane that keeps most of the spread of all columns."), of_pca
    ),
    "tsne": Reduction(
        msg("t-SNE"),
        msg("Show which points are neighbours in all columns. The methods never see this picture."),
        of_tsne,
    ),
}


def is_immediate(document: Document, view: View) -> bool:
    """Whether the projection only copies columns. Anything else is work for a worker."""
    return view.axes is not None or len(document.features) == 1


def what_matters(document: Document, view: View) -> tuple[Hashable, ...]:
    """A key that is equal for two documents and views that have the same projection."""
    return (*_fitted_on(document, view), view.stretch)


def _fitted_on(document: Document, view: View, *_: object) -> tuple[Hashable, ...]:
    settings = document.settings
    # The labels say which rows the scaling and the filling in are fitted on.
    is_fitted = settings.scale in FITTED_SCALES or settings.missing != "omit"
    ignored = _IGNORED if is_fitted and settings.task is Task.CLASSIFY else _IGNORED | {"labels"}
    return (*signature(document, ignored).values(), settings.task, view.axes or view.reduction)


def project(document: Document, view: View, control: Control | None = None) -> Projection:
    """The projection that the view names. The last few are remembered."""
    projection = _project(document, view, control or Control())
    return _stretched(projection) if view.stretch else projection


@cached_by_identity(key=_fitted_on)
def _project(document: Document, view: View, control: Control) -> Projection:
    if is_immediate(document, view):
        return _of_columns(document, view.axes or (0, 1))
    return REDUCTIONS[view.reduction].project(document, view, control)


@cached_by_identity()
def _stretched(projection: Projection) -> Projection:
    return replace(projection, aspect=None)


def _of_columns(document: Document, axes: tuple[int, int]) -> Projection:
    """Two columns, in the user's units."""
    space, width = Space.of(document), len(document.features)
    # A view may outlive the columns that it names.
    columns = (axes if max(axes) < width else (0, 1))[:width]
    scaler = space.scaler
    basis, shift = np.zeros((len(scaler.features), 2)), np.zeros(2)
    for axis, column in enumerate(columns):
        basis[:, axis], shift[axis] = scaler.axis(column), scaler.offset[column]
    x_name, y_name = (*(document.features[column] for column in columns), "")[:2]
    x_label, y_label = (
        msg("{name}, in rows of length 1", name=name) if scaler.to_unit and name else name
        for name in (x_name, y_name)
    )
    x_ticks, y_ticks = (_ticks(document.categories.get(name)) for name in (x_name, y_name))
    is_free = width == 1 or x_ticks or y_ticks  # categories have no scale for the other to match
    return Projection(
        # Rows brought to length 1 are drawn where they land, or centres and balls would miss them.
        xy=_columns(scaler.apply(space.values) if scaler.to_unit else space.values, columns),
        space=space,
        basis=basis,
        shift=shift,
        columns=columns,
        aspect=None if is_free else float(scaler.spread[columns[0]] / scaler.spread[columns[1]]),
        x_label=x_label,
        y_label=y_label,
        x_ticks=x_ticks,
        y_ticks=() if width == 1 else y_ticks,
    )


def _ticks(categories: tuple[str, ...] | None) -> Ticks:
    if categories is None:
        return None
    places = range(0, len(categories), len(categories) // _MOST_TICKS + 1)
    return tuple((at, shortened(categories[at], 14)) for at in places)


@cached_by_identity()
def _columns(values: Floats, columns: tuple[int, ...]) -> Floats:
    if values.shape[1] == 2 and columns == (0, 1) and not np.isnan(values).any():
        return values
    xy = np.zeros((len(values), 2))
    for axis, column in enumerate(columns):
        xy[:, axis] = values[:, column]
    xy[np.isnan(xy[:, 0] + xy[:, 1])] = np.nan
    return xy
