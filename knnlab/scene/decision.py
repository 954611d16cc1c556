"""The decision map: each pixel in the colour of the class that a query there would get."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.predictor import Grid, Predictor, Regions, TrainingSet, every_pixel
from knnlab.core.scaling import require_directions
from knnlab.document.model import Document
from knnlab.document.space import Space
from knnlab.document.view import Bounds, View
from knnlab.i18n import Message
from knnlab.scene.appearance import Appearance, channels
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projection import Projection
from knnlab.scene.projections import project
from knnlab.scene.shapes import Raster

_OPACITY = 0.2
# With shading: from a vote split evenly between the classes to a unanimous one.
_SHADED_OPACITIES = (0.08, 0.36)


def decision_map(
    document: Document,
    view: View,
    appearance: Appearance,
    bounds: Bounds,
    size: tuple[int, int],
    control: Control | None = None,
    *,
    outlined: bool = False,
) -> Raster | None:
    """`size` is the width and the height. Each pixel takes the class of its centre.

    There is no map without a predictor or training points, or when the view hides a feature.
    """
    regions = map_regions(document, view, bounds, size, control)
    if regions is None:
        return None
    rgba = _paint(regions, document, appearance)
    if outlined:
        rgba[_borders(regions.labels)] = channels(appearance.theme.muted)
    return Raster(rgba if len(rgba) == size[1] else rgba.repeat(size[1], axis=0), bounds)


def map_regions(
    document: Document,
    view: View,
    bounds: Bounds,
    size: tuple[int, int],
    control: Control | None = None,
) -> Regions | None:
    """The map before it is coloured, the bottom row first. With one feature it has one row."""
    if document.settings.method.predictor is None or len(document.features) > 2 or min(size) < 1:
        return None
    control = control or Control()
    projection = project(document, view, control)
    if not projection.is_whole or why_no_map(document):
        return None
    try:
        (predictor, space), grid = trained(document), _grid(projection, bounds, size)
        if not space.scaler.to_unit:
            return predictor.regions(grid, control, with_support=view.shade_map)

        def predict(pixels: Floats) -> Ints:
            return predictor.predict(space.scaler.apply(pixels), control)

        return every_pixel(grid, predict, control)
    except InputError:  # no training points, or values too large: the run says which
        return None


def why_no_map(document: Document) -> Message | None:
    """Whatever the view."""
    predictor = document.settings.method.predictor
    return predictor.why_no_map(document.settings.parameters) if predictor else None


def trained(document: Document) -> tuple[Predictor, Space]:
    """The chosen method's predictor, whose rows are the document's, and the space it works in."""
    training, space = _training_set(document)
    return document.settings.method.trained(training, document.settings.parameters), space


def _what_is_learnt(document: Document) -> tuple[Any, ...]:
    arrays = document.values, document.labels, document.roles
    return (*arrays, document.class_names, document.settings.scale, document.settings.missing)


@cached_by_identity(size=1, key=_what_is_learnt)
def _training_set(document: Document) -> tuple[TrainingSet, Space]:
    space = Space.of(document)
    rows = np.flatnonzero(space.training)
    points = space.scaler.apply(space.values[rows])
    if space.scaler.to_unit:
        require_directions(points, lambda place: document.name(int(rows[place])))
    return TrainingSet(points, document.labels[rows], document.class_names, rows), space


def _grid(projection: Projection, bounds: Bounds, size: tuple[int, int]) -> Grid:
    """What each column and each row of pixels adds to a position in the algorithm's space."""
    x, y = (
        low + (np.arange(count) + 0.5) * ((high - low) / count)
        for low, high, count in zip(bounds[::2], bounds[1::2], size, strict=True)
    )
    if projection.columns is None:
        across, up = (projection.to_space(np.outer(v, a)) for v, a in ((x, [1, 0]), (y, [0, 1])))
        return across, up - projection.to_space(np.zeros(2))
    # The very arithmetic that a query placed there goes through, so that ties fall alike.
    scaler, axes = projection.space.scaler, np.eye(len(projection.columns))
    across = scaler.apply(x[:, None]) * axes[projection.columns[0]]
    if projection.is_line:
        return across, np.zeros((1, 1))
    return across, scaler.apply(y[:, None]) * axes[projection.columns[1]]


def _borders(labels: Ints) -> NDArray[np.bool_]:
    """The pixels whose class differs from that of the pixel to their left or below."""
    across, up = (np.diff(labels, axis=a, prepend=labels.take([0], a)) != 0 for a in (1, 0))
    return np.asarray(across | up)


def _paint(regions: Regions, document: Document, appearance: Appearance) -> NDArray[np.uint8]:
    count = len(document.classes)
    colours = [channels(appearance.class_colour(document.classes, each)) for each in range(count)]
    palette = np.array(colours, dtype=np.uint8)
    palette[:, 3] = round(255 * _OPACITY)
    rgba = palette.view(np.uint32).ravel().take(regions.labels)[..., None].view(np.uint8)
    if regions.support is not None:
        even = 1 / max(2, int(np.count_nonzero(np.bincount(_training_set(document)[0].labels))))
        faint, strong = _SHADED_OPACITIES
        rgba[..., 3] = 255 * (faint + (strong - faint) * (regions.support - even) / (1 - even))
    return rgba
