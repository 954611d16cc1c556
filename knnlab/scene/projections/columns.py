"""Two columns, in the user's units."""

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.document.model import Document
from knnlab.document.space import Space
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projection import Projection


def of_columns(document: Document, axes: tuple[int, int]) -> Projection:
    space, width = Space.of(document), len(document.features)
    # A view may outlive the columns that it names.
    columns = (axes if max(axes) < width else (0, 1))[:width]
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
        aspect=None if width == 1 else float(x_spread / y_spread),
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
