"""The texts beside points and centres: names, each on its best side, and counts of the points that
hide each other."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.problem import cluster_name
from knnlab.document.model import Document
from knnlab.document.view import Bounds
from knnlab.i18n import msg, number
from knnlab.scene.appearance import Appearance
from knnlab.scene.canvas.centres import FEW_CENTRES
from knnlab.scene.canvas.layers import FEW_POINTS, Canvas, Layer, point_size
from knnlab.scene.canvas.points import few_queries
from knnlab.scene.frame import (
    NO_BOXES,
    TOLERATED,
    Boxes,
    Size,
    half_box,
    in_pixels,
    pixels_per_unit,
)
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projections.projection import Projection
from knnlab.scene.rows.words import shortened
from knnlab.scene.shapes import Labels

# Where a name may stand beside its point, best first.
SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)])
_PLAIN_SIZE, _STRONG_SIZE = 11, 12.5
_STAR_GAP = 17
_BOLD_ROOM = 1.1  # bold letters are wider, and have a halo
_HALO = 2
_MOST_LINKS = 40  # that names keep clear of
_MARK_RADIUS = 11  # of a star, a centre's cross or a ring
_MOST_NAMES = 400
_ROOM_FOR_A_CENTRE = 40_000  # square pixels of plot
_MOST_POINTS_TO_STACK = 5000
_MOST_COUNTS = 12  # more would hide the points around them


def name_offset(direction: Ints, gap: float) -> Floats:
    offset: Floats = gap * direction / np.linalg.norm(direction, axis=-1, keepdims=True)
    return offset


class _Name(NamedTuple):
    side: int
    middle: Floats
    half: Floats
    readable: bool  # or else even its best side is too crowded, until a zoom makes room


@dataclass(frozen=True, eq=False)
class _NameLayout:
    """The names of `stars` and `plain` rows, arranged once so that they stay still in a run."""

    document: Document
    projection: Projection
    bounds: Bounds
    size: Size
    appearance: Appearance
    stars: tuple[int, ...]
    plain: tuple[int, ...]

    def pixels(self, xy: Floats) -> Floats:
        return in_pixels(xy, pixels_per_unit(self.bounds, self.projection.aspect, self.size))

    def gap(self, *, strong: bool) -> float:
        """The pixels from a point to its name. A strong name also clears the ring of its point."""
        radius = point_size(len(self.document), self.appearance) / 2
        return radius + (11 if strong else 3) * self.appearance.zoom

    def at_step(
        self, strong: Sequence[int], centres: Floats | None
    ) -> tuple[dict[int, _Name], Boxes]:
        """The names and the room taken. `strong` ones go first; others move only if in the way."""
        marks = self.projection.xy[list(strong)]
        marks = marks if centres is None else np.vstack([marks, centres])
        names = {row: name for row, name in self._usual.items() if row not in strong}
        ahead = NO_BOXES.plus(self.pixels(marks), _MARK_RADIUS * self.appearance.zoom)
        rivals = self._spots(*strong)
        taken = self._points.plus(ahead.middles, ahead.halves)
        for row in (*self.stars, *strong):
            names[row] = name = self._place(row, taken, rivals, strong=True)
            if name.readable:
                taken, ahead = (each.plus(name.middle, name.half) for each in (taken, ahead))
        if plain := [row for row in self.plain if row not in strong and names[row].readable]:
            middles = np.vstack([names[row].middle for row in plain])
            halves = np.array([names[row].half for row in plain])
            is_hit = ahead.cover(middles, halves) >= TOLERATED * self.appearance.zoom**2
            taken = taken.plus(middles[~is_hit], halves[~is_hit])
            for row in np.array(plain)[is_hit].tolist():
                names[row] = name = self._place(row, taken, rivals, strong=False)
                if name.readable:
                    taken = taken.plus(name.middle, name.half)
        return names, taken

    @cached_property
    def _usual(self) -> dict[int, _Name]:
        names, taken, rivals = {}, self._points, self._spots()
        for row in (*self.stars, *self.plain):
            names[row] = name = self._place(row, taken, rivals, strong=False)
            if name.readable:
                taken = taken.plus(name.middle, name.half)
        return names

    def _spots(self, *strong: int) -> Floats:
        """The positions of the points that have a name, in pixels."""
        return self.pixels(self.projection.xy[[*self.stars, *self.plain, *strong]])

    @cached_property
    def _points(self) -> Boxes:
        """The named points, the stars, and the count under each stack of points."""
        zoom, xy = self.appearance.zoom, self.projection.xy
        radius = point_size(len(self.document), self.appearance) / 2 + zoom
        points = self.pixels(xy[list(self.plain)])
        spots, counts = np.unique(points, axis=0, return_counts=True)
        return (
            NO_BOXES.plus(points, radius)
            .plus(self.pixels(xy[list(self.stars)]), _MARK_RADIUS * zoom)
            .plus(spots[counts > 1] - (0, radius + 5 * zoom), half_box(2, 10 * zoom) + _HALO * zoom)
        )

    @cached_property
    def _links(self) -> Boxes:
        """The room that the links take, as a row of dots along each."""
        if len(self.document.links) > _MOST_LINKS:
            return NO_BOXES
        ends = self.pixels(self.projection.xy[self.document.links.pairs])
        return NO_BOXES.plus(np.linspace(ends[:, 0], ends[:, 1], 30).reshape(-1, 2), 1.0)

    @cached_property
    def _verdict_letters(self) -> int:
        """Room for the “→ class” after a query's name."""
        if self.document.settings.task is not Task.CLASSIFY:
            return 0
        return 3 + min(max(map(len, self.document.class_names), default=0), 10)

    def _place(self, row: int, taken: Boxes, rivals: Floats, *, strong: bool) -> _Name:
        """The side where it covers least of what is `taken`, and least leaves the plot.

        A name that is nearer to one of the `rivals` than to its point would be misread.
        """
        zoom, is_star = self.appearance.zoom, row in self.stars
        letters = len(shortened(self.document.name(row))) + self._verdict_letters * is_star
        size = _BOLD_ROOM * _STRONG_SIZE if strong or is_star else _PLAIN_SIZE
        half = half_box(letters, size * zoom)
        gap = _STAR_GAP * zoom if is_star else self.gap(strong=strong)
        point = self.pixels(self.projection.xy[row])
        middle = self.pixels(np.reshape(self.bounds, (2, 2)).mean(axis=1))
        places = point + name_offset(SIDES, gap) + SIDES * half
        cover = taken.cover(places, half)
        if (np.abs(point - middle) <= np.divide(self.size, 2)).all():
            # What sticks out of the plot counts as covered, twice over.
            outside = (np.abs(places - middle) + half - np.divide(self.size, 2)).clip(0)
            cover = cover + outside @ (4 * half[::-1])
        crossed = self._links.cover(places, half).clip(max=TOLERATED + 10)
        is_crowded = cover >= TOLERATED * zoom**2
        # The distance from the name's box, on each side, to each rival.
        beyond = (np.abs(places[:, None] - rivals) - half).clip(0)
        misleads = (np.hypot(beyond[..., 0], beyond[..., 1]) < gap - 1).any(axis=1)
        # In square pixels: the weights rank the faults, and break ties by the order of `SIDES`.
        cost = cover + crossed + 3 * np.arange(len(SIDES)) + 60 * misleads + 100 * is_crowded
        side = int(cost.argmin())
        return _Name(side, places[side, None], half, is_star or not is_crowded[side])


def name_layer(canvas: Canvas) -> Layer:
    """Every name when the points are few; otherwise those of the queries and of the step's
    subjects. A query is followed by the class that it was given."""
    document, view, projection = canvas.document, canvas.view, canvas.projection
    appearance, outcome, centres = canvas.appearance, canvas.outcome, canvas.centres
    is_named = view.show_names is not False
    stars = few_queries(canvas) if is_named else []
    strong = [row for row in dict.fromkeys(canvas.subjects) if is_named and row not in stars]
    wants_all = len(document) <= FEW_POINTS if view.show_names is None else view.show_names
    bounds = view.bounds or projection.bounds
    everyone = _in_view(projection, bounds) if wants_all else ()
    plain = sorted(set(everyone or ()).difference(stars, strong))
    rows = tuple(row for row in everyone or () if row not in stars)
    layout = _layout(document, projection, bounds, canvas.size, appearance, tuple(stars), rows)
    few_centres = centres if centres is not None and len(centres) <= FEW_CENTRES else None
    placed, taken = _at_step(layout, tuple(strong), few_centres)
    if not (view.show_names and everyone):
        plain, strong = ([row for row in each if placed[row].readable] for each in (plain, strong))
    sides = {row: name.side for row, name in placed.items()}
    is_crossed = len(document.links) > 0 or centres is not None

    def text(row: int) -> str:
        name = shortened(document.name(row))
        if outcome is None or row not in stars or document.settings.task is Task.CLUSTER:
            return name
        label = outcome[row]
        return name if label == NONE else f"{name} → {shortened(document.classes[label].name)}"

    def labels(rows: list[int], gap: float, key: str) -> Iterator[Labels]:
        is_plain = rows is plain
        for side in sorted({sides[row] for row in rows}):
            own, direction = [row for row in rows if sides[row] == side], SIDES[side]
            (right, up), (across, high) = name_offset(direction, gap), (1 - direction) / 2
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

    under = tuple(labels(plain, layout.gap(strong=False), "names"))
    over = [*labels(strong, layout.gap(strong=True), "")]
    over += labels(stars, _STAR_GAP * appearance.zoom, "queries")
    if few_centres is not None and _names_centres(len(few_centres), canvas):
        if not wants_all and len(document) <= _MOST_POINTS_TO_STACK:  # or they are taken already
            taken = taken.plus(
                layout.pixels(projection.xy), point_size(len(document), appearance) / 2
            )
        over += _centre_names(few_centres, layout.pixels(few_centres), taken, appearance)
    remarks = (msg("Zoom in to see the names: there are too many points in view."),)
    return Layer(under, tuple(over), (), remarks * (everyone is None))


@cached_by_identity()
def _in_view(projection: Projection, bounds: Bounds) -> tuple[int, ...] | None:
    """Every row, or else those in view; None if even they are too many to read."""
    if len(projection.xy) <= _MOST_NAMES:
        return tuple(range(len(projection.xy)))
    (left, right, bottom, top), (x, y) = bounds, projection.xy.T
    rows = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    return tuple(rows.tolist()) if len(rows) <= _MOST_NAMES else None


_layout = cached_by_identity()(_NameLayout)
_at_step = cached_by_identity()(_NameLayout.at_step)


def _names_centres(count: int, canvas: Canvas) -> bool:
    """In a small figure, the legend names the centres of a crowd, unless their colours repeat."""
    if not canvas.appearance.is_exported or count > len(canvas.appearance.theme.clusters):
        return True
    return len(canvas.document) <= FEW_POINTS or count * _ROOM_FOR_A_CENTRE <= math.prod(
        canvas.size
    )


def _centre_names(
    centres: Floats, pixels: Floats, taken: Boxes, appearance: Appearance
) -> Iterator[Labels]:
    """The name of each centre, on the side of its cross where it covers least."""
    sides = SIDES[[2, 3, 0, 1, 4, 5, 7, 6]]  # the lower corners first
    gaps, half = name_offset(sides, 12 * appearance.zoom), np.array([11, 7]) * appearance.zoom
    for index, place in enumerate(pixels):
        middles = place + gaps + sides * half
        best = (taken.cover(middles, half + _HALO) + 5 * np.arange(len(sides))).argmin()
        (right, up), taken = sides[best].tolist(), taken.plus(middles[best, None], half)
        yield Labels(
            centres[index, None],
            (cluster_name(index),),
            appearance.theme.ink,
            13.5 * appearance.zoom,
            offset=tuple(gaps[best]),
            anchor=((1 - right) / 2, (1 - up) / 2),
            bold=True,
            halo=appearance.theme.paper,
            key=f"centre name {index}",
        )


@cached_by_identity()
def stack_layer(projection: Projection, appearance: Appearance) -> Layer:
    xy = projection.xy
    if len(xy) > _MOST_POINTS_TO_STACK:
        return Layer()
    spots, counts = np.unique(xy[~np.isnan(xy[:, 0])], axis=0, return_counts=True)
    stacked = counts > 1
    if not stacked.any():
        return Layer()
    if stacked.sum() > _MOST_COUNTS or (appearance.is_exported and len(xy) > FEW_POINTS):
        remark = msg(
            "The {count} points lie on {spots} spots.", count=int(counts.sum()), spots=len(spots)
        )
        return Layer(remarks=(remark,))
    labels = Labels(
        spots[stacked],
        tuple(f"×{number(count)}" for count in counts[stacked].tolist()),
        appearance.theme.ink,
        10 * appearance.zoom,
        offset=(0, -point_size(len(xy), appearance) / 2 - appearance.zoom),
        anchor=(0.5, 1),
        halo=appearance.theme.paper,
        key="stacks",
    )
    remark = msg("“×{count}” marks {count} points on one spot.", count=int(counts[stacked].min()))
    return Layer(over=(labels,), remarks=(remark,))
