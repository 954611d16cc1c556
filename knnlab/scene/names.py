"""Which points and centres are named on the canvas, and on which side."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.problem import Role, cluster_name
from knnlab.document.model import Document
from knnlab.document.view import Bounds, View
from knnlab.i18n import msg
from knnlab.scene.centres import FEW_CENTRES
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
_TOLERATED = 20  # square pixels of overlap
_LETTER = np.array([0.66, 1.0]) * _SIZE


def name_layer(
    document: Document,
    projection: Projection,
    view: View,
    look: Look,
    subjects: Iterable[int],
    outcome: Ints | None,
    centres: Floats | None,
) -> Layer:
    """Every name when the points are few; otherwise those of the queries and of `subjects`, the
    rows that the step speaks of. A query is followed by the class that it was given."""
    stars: list[int] = []
    strong: list[int] = []
    if view.show_names is not False:
        queries = query_rows(document, projection)
        stars = queries.tolist() if len(queries) <= FEW_SUBJECTS else []
        strong = [row for row in dict.fromkeys(subjects) if row not in stars]
    wants_all = len(document) <= FEW_POINTS if view.show_names is None else view.show_names
    bounds = view.bounds or projection.bounds
    everyone = _in_view(projection, bounds) if wants_all else ()
    plain = sorted(set(everyone or ()).difference(stars, strong))
    # Arranged once for all the steps if it can be, so that no name hops from side to side.
    spacing = look if everyone else replace(look, zoom=1.35 * look.zoom)
    arranged, optional = everyone or (*stars, *strong), () if everyone else tuple(strong)
    sides, taken = _arranged(document, projection, bounds, spacing, arranged, optional)
    if optional:
        strong = [row for row in strong if row in sides]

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
    over = [*labels(strong, gap + 8 * look.zoom, ""), *labels(stars, 17 * look.zoom, "queries")]
    if centres is not None and len(centres) <= FEW_CENTRES:
        over += _centre_names(centres, _nominal(centres, projection, bounds), taken, look)
    remarks = (msg("Zoom in to see the names: there are too many points in view."),)
    return Layer(tuple(labels(plain, gap, "names")), tuple(over), (), remarks * (everyone is None))


def _gap(document: Document, look: Look) -> float:
    return point_size(len(document), look) / 2 + 3 * look.zoom


def _offset(direction: Ints, gap: float) -> Floats:
    offset: Floats = gap * direction / np.linalg.norm(direction, axis=-1, keepdims=True)
    return offset


@remembered()
def _in_view(projection: Projection, bounds: Bounds) -> tuple[int, ...] | None:
    """Every row, or else those in view; None if even they are too many to read."""
    if len(projection.xy) <= _MOST_NAMES:
        return tuple(range(len(projection.xy)))
    (left, right, bottom, top), (x, y) = bounds, projection.xy.T
    rows = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    return tuple(rows.tolist()) if len(rows) <= _MOST_NAMES else None


@dataclass(frozen=True, eq=False)
class _Boxes:
    """What is taken on a nominal canvas, in pixels."""

    middles: Floats
    halves: Floats  # half the width and half the height

    def cover(self, places: Floats, half: Floats) -> Floats:
        """The area that a box would hide at each of `places`."""
        overlaps = (half + self.halves - np.abs(places[:, None] - self.middles)).clip(0)
        area: Floats = (overlaps[..., 0] * overlaps[..., 1]).sum(axis=1)
        return area


def _nominal(xy: Floats, projection: Projection, bounds: Bounds) -> Floats:
    pixels = (xy - (bounds[0], bounds[2])) * nominal_scale(bounds, projection.aspect)
    return np.where(np.isnan(pixels), -1e4, pixels)


@remembered()
def _arranged(
    document: Document,
    projection: Projection,
    bounds: Bounds,
    look: Look,
    rows: tuple[int, ...],
    optional: tuple[int, ...],
) -> tuple[dict[int, int], _Boxes]:
    """Each name in turn takes the side where it covers least of the points and earlier names.

    An `optional` one that would be unreadable there gets no side, until a zoom makes room.
    """
    points = _nominal(projection.xy[list(rows)], projection, bounds)
    gap, count = _gap(document, look), len(rows)
    middles, halves = np.concatenate([points, points]), np.full((2 * count, 2), gap - 2 * look.zoom)
    offsets, reluctance, sides = _offset(_SIDES, gap + 1), 3 * np.arange(len(_SIDES)), {}
    verdict = 8 * (document.settings.task is Task.CLASSIFY)  # room for a query’s “→ class”
    for index, row in enumerate(rows):
        letters = len(shortened(document.name(row))) + verdict * (document.roles[row] == Role.QUERY)
        half = _LETTER * (letters, 1) * look.zoom / 2
        places, taken = points[index] + offsets + _SIDES * half, count + index
        cover = _Boxes(middles[:taken], halves[:taken]).cover(places, half)
        side = int((cover + reluctance).argmin())
        if row not in optional or cover[side] < _TOLERATED * look.zoom**2:
            sides[row], middles[taken], halves[taken] = side, places[side], half
    return sides, _Boxes(middles, halves)


def _centre_names(centres: Floats, pixels: Floats, taken: _Boxes, look: Look) -> Iterator[Labels]:
    """Each between two arms of its cross, where it covers least."""
    corners, gap, half = _SIDES[[2, 3, 0, 1]], 8 * look.zoom, np.array([11, 7]) * look.zoom
    for index, place in enumerate(pixels):
        cover = taken.cover(place + corners * (gap + half), half)
        right, up = corners[(cover + 10 * np.arange(4)).argmin()].tolist()
        yield Labels(
            centres[index, None],
            (cluster_name(index),),
            look.theme.ink,
            13.5 * look.zoom,
            offset=(right * gap, up * gap),
            anchor=((1 - right) / 2, (1 - up) / 2),
            bold=True,
            halo=look.theme.paper,
            key=f"centre name {index}",
        )
