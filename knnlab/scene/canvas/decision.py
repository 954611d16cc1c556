"""The decision map: each pixel in the colour of the class that a query there would get."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.numerics.scaling import require_directions
from knnlab.core.predictor import Grid, Predictor, Regions, TrainingSet, every_pixel
from knnlab.document.changes import ANNOTATIONS, signature
from knnlab.document.model import Document
from knnlab.document.space import Space, categories_by_position, require_usable_categories
from knnlab.document.view import Bounds, View
from knnlab.i18n import Message, msg
from knnlab.scene.appearance import Appearance, channels
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projections import METHOD_FIELDS, project
from knnlab.scene.projections.projection import Projection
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
    """The map as an image of `size` (width, height). A pixel takes the class of its centre.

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
    if not projection.is_whole or why_no_map(document, projection):
        return None
    try:
        (predictor, space), grid = trained(document), _grid(projection, bounds, size)
        if space.scaler.categories:
            return _by_distinct_pixels(predictor, grid, control, view.shade_map)
        if not space.scaler.to_unit:
            return predictor.regions(grid, control, with_support=view.shade_map)

        def predict(pixels: Floats) -> Ints:
            return predictor.predict(space.scaler.apply(pixels), control)

        return every_pixel(grid, predict, control)
    except InputError:  # no training points, or values too large: the run says which
        return None


def why_no_map(document: Document, projection: Projection) -> Message | None:
    """Why no map can be drawn, if there is a reason other than a feature that the view hides."""
    if projection.is_whole and not projection.columns and categories_by_position(document):
        return msg("The map is hidden: this view mixes categories with other features.")
    predictor = document.settings.method.predictor
    return predictor.why_no_map(document.settings.parameters) if predictor else None


def trained(document: Document) -> tuple[Predictor, Space]:
    """The chosen method's predictor, whose rows are the document's, and the space it works in."""
    training, space = _training_set(document)
    return document.settings.method.trained(training, document.settings.parameters), space


def _what_is_learnt(document: Document) -> Iterable[Hashable]:
    return signature(document, ANNOTATIONS | METHOD_FIELDS).values()


@cached_by_identity(size=1, key=_what_is_learnt)
def _training_set(document: Document) -> tuple[TrainingSet, Space]:
    require_usable_categories(document)
    space = Space.of(document)
    rows = np.flatnonzero(space.training)
    points = space.scaler.apply(space.values[rows])
    if space.scaler.to_unit:
        require_directions(points, lambda place: document.name(int(rows[place])))
    labels, categorical = document.labels[rows], tuple(space.scaler.categories)
    return TrainingSet(points, labels, document.class_names, rows, categorical), space


def _grid(projection: Projection, bounds: Bounds, size: tuple[int, int]) -> Grid:
    """What each column and each row of pixels adds to a position in the algorithm's space."""
    x, y = (
        low + (np.arange(count) + 0.5) * ((high - low) / count)
        for low, high, count in zip(bounds[::2], bounds[1::2], size, strict=True)
    )
    if projection.columns is None or projection.space.scaler.to_unit:
        across, up = (projection.to_space(np.outer(v, a)) for v, a in ((x, [1, 0]), (y, [0, 1])))
        return across, up - projection.to_space(np.zeros(2))
    # The very arithmetic that a query placed there goes through, so that ties fall alike.
    scaler, axes = projection.space.scaler, np.eye(len(projection.columns))
    across = scaler.apply(x[:, None].repeat(len(axes), 1)) * axes[projection.columns[0]]
    if projection.is_line:
        return across, np.zeros((1, 1))
    return across, scaler.apply(y[:, None].repeat(2, 1)) * axes[projection.columns[1]]


def _by_distinct_pixels(
    predictor: Predictor, grid: Grid, control: Control, with_support: bool
) -> Regions:
    """The map along an axis of categories, where a whole band of pixels is one query."""
    (across, x), (up, y) = (np.unique(each, axis=0, return_inverse=True) for each in grid)
    labels, support = predictor.regions((across, up), control, with_support=with_support)
    pixels = np.ix_(y.ravel(), x.ravel())
    return Regions(labels[pixels], None if support is None else support[pixels])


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
        # The winner's share of the vote runs from `even` to 1, and the opacity with it.
        even = 1 / max(2, int(np.count_nonzero(np.bincount(_training_set(document)[0].labels))))
        faint, strong = _SHADED_OPACITIES
        rgba[..., 3] = 255 * (faint + (strong - faint) * (regions.support - even) / (1 - even))
    return rgba
