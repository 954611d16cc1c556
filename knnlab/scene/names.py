"""Which points are named on the canvas, and on which side."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.document.model import Document
from knnlab.document.view import Bounds, View
from knnlab.i18n import msg
from knnlab.scene.layers import Layer, nominal_scale, point_size, shortened
from knnlab.scene.look import Look
from knnlab.scene.memo import remembered
from knnlab.scene.points import query_rows
from knnlab.scene.projection import Projection
from knnlab.scene.shapes import Labels

FEW_POINTS = 40
FEW_SUBJECTS = 12
_MOST_NAMES = 400
# Where a name may stand beside its point, best first.
_SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)])
_SIZE = 11
_LETTER = np.array([0.66, 1.0]) * _SIZE


def name_layer(
    document: Document,
    projection: Projection,
    view: View,
    look: Look,
    subjects: Iterable[int],
    outcome: Ints | None,
) -> Layer:
    """Every name when the points are few; otherwise those of the queries and of `subjects`, the
    rows that the step speaks of. A query is followed by the class that it was given."""
    if view.show_names is False:
        return Layer()
    queries = query_rows(document, projection)
    stars = queries.tolist() if len(queries) <= FEW_SUBJECTS else []
    strong = sorted(set(subjects).difference(stars))
    wants_all = view.show_names or len(document) <= FEW_POINTS
    everyone = _in_view(projection, view.bounds) if wants_all else ()
    plain = sorted(set(everyone or ()).difference(stars, strong))
    # Placed once for all the steps if it can be, so that no name hops from side to side.
    placed = everyone or (*stars, *strong)
    spacing = look if everyone else replace(look, zoom=1.5 * look.zoom)
    sides = _sides(document, projection, view.bounds or projection.bounds, spacing, placed)

    def text(row: int) -> str:
        name = shortened(document.name(row))
        if outcome is None or row not in stars or document.settings.task is Task.CLUSTER:
            return name
        label = outcome[row]
        return name if label == NONE else f"{name} → {shortened(document.classes[label].name)}"

    def labels(rows: list[int], gap: float, key: str) -> Iterator[Labels]:
        is_plain = rows is plain
        for side in sorted({sides.get(row, 0) for row in rows}):
            own, direction = [row for row in rows if sides.get(row, 0) == side], _SIDES[side]
            (right, up), (across, high) = _offset(direction, gap), (1 - direction) / 2
            yield Labels(
                projection.xy[own],
                tuple(map(text, own)),
                look.theme.muted if is_plain else look.theme.ink,
                (_SIZE if is_plain else 12.5) * look.zoom,
                offset=(right, up),
                anchor=(across, high),
                bold=not is_plain,
                halo=None if is_plain else look.theme.paper,
                key=key and f"{key} {side}",
            )

    gap = _gap(document, look)
    remark = msg("Zoom in to see the names: there are too many points in view.")
    return Layer(
        under=tuple(labels(plain, gap, "names")),
        over=(*labels(strong, gap + 8 * look.zoom, ""), *labels(stars, 17 * look.zoom, "queries")),
        remarks=(remark,) * (everyone is None),
    )


def _gap(document: Document, look: Look) -> float:
    return point_size(len(document), look) / 2 + 3 * look.zoom


def _offset(direction: Ints, gap: float) -> Floats:
    offset: Floats = gap * direction / np.linalg.norm(direction, axis=-1, keepdims=True)
    return offset


@remembered()
def _in_view(projection: Projection, bounds: Bounds | None) -> tuple[int, ...] | None:
    """Every row, or else those in view; None if even they are too many to read."""
    if len(projection.xy) <= _MOST_NAMES:
        return tuple(range(len(projection.xy)))
    (left, right, bottom, top), (x, y) = bounds or projection.bounds, projection.xy.T
    rows = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    return tuple(rows.tolist()) if len(rows) <= _MOST_NAMES else None


@remembered()
def _sides(
    document: Document, projection: Projection, bounds: Bounds, look: Look, rows: tuple[int, ...]
) -> dict[int, int]:
    """Each name in turn takes the side where it covers least of the points and earlier names."""
    (left, _, bottom, _), scale = bounds, nominal_scale(bounds, projection.aspect)
    points = np.nan_to_num((projection.xy[list(rows)] - (left, bottom)) * scale, nan=-1e4)
    gap, count = _gap(document, look), len(rows)
    # Boxes as centres and half sides: those of the points, then those of the names.
    centres, halves = np.concatenate([points, points]), np.full((2 * count, 2), gap - look.zoom)
    offsets, reluctance, sides = _offset(_SIDES, gap + 1), 3 * np.arange(len(_SIDES)), {}
    for index, row in enumerate(rows):
        half = _LETTER * (len(shortened(document.name(row))), 1) * look.zoom / 2
        places, taken = points[index] + offsets + _SIDES * half, slice(count + index)
        overlaps = (half + halves[taken] - np.abs(places[:, None] - centres[taken])).clip(0)
        overlaps[:, index] = 0
        sides[row] = int((overlaps.prod(axis=2).sum(axis=1) + reluctance).argmin())
        centres[count + index], halves[count + index] = places[sides[row]], half
    return sides
