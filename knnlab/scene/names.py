"""Which points are named on the canvas."""

from collections.abc import Iterable

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Ints
from knnlab.document.model import Document
from knnlab.document.view import View
from knnlab.i18n import msg
from knnlab.scene.layers import Layer, point_size
from knnlab.scene.look import Look
from knnlab.scene.points import query_rows
from knnlab.scene.projection import Projection
from knnlab.scene.shapes import Labels, Shape

FEW_POINTS = 40
FEW_SUBJECTS = 12
_MOST_NAMES = 400
_LONGEST = 28


def shortened(text: str, longest: int = _LONGEST) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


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
    strong = sorted(set(subjects) - set(stars))
    rows = _all_named(projection, view) if view.show_names or len(document) <= FEW_POINTS else ()
    too_many = rows is None
    plain = [row for row in (() if rows is None else rows) if row not in stars + strong]

    def star_text(row: int) -> str:
        name = shortened(document.name(row))
        if outcome is None or outcome[row] == NONE or document.settings.task is Task.CLUSTER:
            return name
        return f"{name} → {shortened(document.classes[outcome[row]].name)}"

    def labels(rows: list[int], texts: Iterable[str], gap: float, key: str) -> Labels:
        is_plain = key == "names"
        return Labels(
            projection.xy[rows],
            tuple(texts),
            look.theme.muted if is_plain else look.theme.ink,
            (11 if is_plain else 12.5) * look.zoom,
            offset=(gap, gap * 0.7),
            anchor=(0.0, 0.0),
            bold=not is_plain,
            halo=look.theme.paper,
            key=key,
        )

    size = point_size(len(document), look)
    shapes: list[Shape] = []
    if plain:
        shapes.append(labels(plain, map(shortened, map(document.name, plain)), size * 0.5, "names"))
    if strong:
        texts = map(shortened, map(document.name, strong))
        shapes.append(labels(strong, texts, size * 0.5 + 6 * look.zoom, ""))
    if stars:
        shapes.append(labels(stars, map(star_text, stars), 12.5 * look.zoom, "query names"))
    remark = msg("Zoom in to see the names: there are too many points in view.")
    return Layer(over=tuple(shapes), remarks=(remark,) * too_many)


def _all_named(projection: Projection, view: View) -> list[int] | None:
    """Every row, or else those in view; None if even they are too many to read."""
    if len(projection.xy) <= _MOST_NAMES:
        return list(range(len(projection.xy)))
    if view.bounds is None:
        return None
    (left, right, bottom, top), (x, y) = view.bounds, projection.xy.T
    inside = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
    return np.flatnonzero(inside).tolist() if np.count_nonzero(inside) <= _MOST_NAMES else None
