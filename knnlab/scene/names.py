"""Which points and centres are named on the canvas, and on which side."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.problem import cluster_name
from knnlab.document.model import Document
from knnlab.document.view import Bounds, View
from knnlab.i18n import msg
from knnlab.scene.appearance import Appearance
from knnlab.scene.boxes import TOLERATED, Boxes, half_box, nominal
from knnlab.scene.centres import FEW_CENTRES
from knnlab.scene.layers import Layer, nominal_scale, point_size, shortened
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.points import query_rows
from knnlab.scene.projection import Projection
from knnlab.scene.shapes import Labels

FEW_POINTS = 40
FEW_SUBJECTS = 12
_MOST_NAMES = 400
# Where a name may stand beside its point, best first.
_SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)])
_STAR_GAP = 17
_BOLD_ROOM = 1.2  # bold letters are wider, and have a halo
_PLAIN_SIZE, _STRONG_SIZE = 11, 12.5


def name_layer(
    document: Document,
    projection: Projection,
    view: View,
    appearance: Appearance,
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
    if everyone:  # arranged once for all the steps, so that no name hops from side to side
        rows = tuple(row for row in everyone if row not in stars)
        layout = _arranged(document, projection, bounds, appearance, tuple(stars), rows, False)
        if view.show_names is None:
            plain = [row for row in plain if row not in layout.unreadable]
    else:
        layout = _arranged(
            document, projection, bounds, appearance, tuple(stars), tuple(strong), True
        )
        strong = [row for row in strong if row not in layout.unreadable]
    sides, is_crossed = layout.sides, len(document.links) > 0 or centres is not None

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
                appearance.theme.muted if is_plain else appearance.theme.ink,
                (_PLAIN_SIZE if is_plain else _STRONG_SIZE) * appearance.zoom,
                offset=(right, up),
                anchor=(across, high),
                bold=not is_plain,
                halo=None if is_plain and not is_crossed else appearance.theme.paper,
                key=key and f"{key} {side}",
            )

    under = tuple(labels(plain, _gap(document, appearance, False), "names"))
    over = [*labels(strong, _gap(document, appearance, True), "")]
    over += labels(stars, _STAR_GAP * appearance.zoom, "queries")
    if centres is not None and len(centres) <= FEW_CENTRES:
        pixels = nominal(centres, nominal_scale(bounds, projection.aspect))
        over += _centre_names(centres, pixels, layout.taken, appearance)
    remarks = (msg("Zoom in to see the names: there are too many points in view."),)
    return Layer(under, tuple(over), (), remarks * (everyone is None))


def _gap(document: Document, appearance: Appearance, strong: bool) -> float:
    """From a point to its name. A strong name also clears the ring that marks its point."""
    return point_size(len(document), appearance) / 2 + (11 if strong else 3) * appearance.zoom


def _offset(direction: Ints, gap: float) -> Floats:
    offset: Floats = gap * direction / np.linalg.norm(direction, axis=-1, keepdims=True)
    return offset


@cached_by_identity()
def _in_view(projection: Projection, bounds: Bounds) -> tuple[int, ...] | None:
    """Every row, or else those in view; None if even they are too many to read."""
    if len(projection.xy) <= _MOST_NAMES:
        return tuple(range(len(projection.xy)))
    (left, right, bottom, top), (x, y) = bounds, projection.xy.T
    rows = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    return tuple(rows.tolist()) if len(rows) <= _MOST_NAMES else None


@dataclass(frozen=True, eq=False)
class _Layout:
    sides: dict[int, int]
    unreadable: set[int]  # rows whose best side is still too crowded, until a zoom makes room
    taken: Boxes


@cached_by_identity()
def _arranged(
    document: Document,
    projection: Projection,
    bounds: Bounds,
    appearance: Appearance,
    stars: tuple[int, ...],
    others: tuple[int, ...],
    strong: bool,
) -> _Layout:
    """Each name in turn takes the side where it covers least of the points and earlier names."""
    rows = [*stars, *others]
    points = nominal(projection.xy[rows], nominal_scale(bounds, projection.aspect))
    taken = Boxes(
        points, np.full(points.shape, _gap(document, appearance, False) - 2 * appearance.zoom)
    )
    reluctance, sides, unreadable = 3 * np.arange(len(_SIDES)), {}, set()
    verdict = 6 * (document.settings.task is Task.CLASSIFY)  # room for a query’s “→ class”
    for row, point in zip(rows, points, strict=True):
        is_star = row in stars
        letters = len(shortened(document.name(row))) + verdict * is_star
        size = _BOLD_ROOM * _STRONG_SIZE if strong or is_star else _PLAIN_SIZE
        half = half_box(letters, size * appearance.zoom)
        gap = _STAR_GAP * appearance.zoom if is_star else _gap(document, appearance, strong)
        places = point + _offset(_SIDES, gap) + _SIDES * half
        cover = taken.cover(places, half)
        sides[row] = side = int((cover + reluctance).argmin())
        if cover[side] < TOLERATED * appearance.zoom**2 or is_star:
            taken = taken.plus(places[side, None], half)
        else:
            unreadable.add(row)
    return _Layout(sides, unreadable, taken)


def _centre_names(
    centres: Floats, pixels: Floats, taken: Boxes, appearance: Appearance
) -> Iterator[Labels]:
    """Each between two arms of its cross, where it covers least."""
    corners, gap, half = (
        _SIDES[[2, 3, 0, 1]],
        8 * appearance.zoom,
        np.array([11, 7]) * appearance.zoom,
    )
    for index, place in enumerate(pixels):
        cover = taken.cover(place + corners * (gap + half), half)
        right, up = corners[(cover + 10 * np.arange(4)).argmin()].tolist()
        yield Labels(
            centres[index, None],
            (cluster_name(index),),
            appearance.theme.ink,
            13.5 * appearance.zoom,
            offset=(right * gap, up * gap),
            anchor=((1 - right) / 2, (1 - up) / 2),
            bold=True,
            halo=appearance.theme.paper,
            key=f"centre name {index}",
        )
