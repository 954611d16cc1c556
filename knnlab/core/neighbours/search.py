"""Exact nearest neighbours: by distance, and among equal distances by row.

A tree only proposes candidates, with a floor under the distance of every other point.
The candidates are measured again and put in order, and the search widens until the floor is
clear of the k-th distance. Where a tree is of no use, `scan` does the work.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from knnlab.core.arrays import TIE_TOLERANCE, Bools, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.neighbours.metrics import (
    METRICS,
    ROUNDING,
    Metric,
    Tree,
    require_measurable,
    with_categories,
)
from knnlab.core.neighbours.scan import ProductSearch, measure_all
from knnlab.core.numerics.blocks import blocks
from knnlab.core.numerics.scaling import require_directions
from knnlab.core.numerics.sparse import as_bytes, fingerprints, is_sparse
from knnlab.core.numerics.threads import shared_out
from knnlab.i18n import msg

_FEW_NUMBERS = 50_000  # quicker to measure them all than to load SciPy
_SAMPLE = 500  # points looked at to tell whether many are copies
_MANY_FEATURES = 16  # from here on, a tree visits most of its points
_TOO_MANY_FEATURES = 64  # and from here on, it is slower than a plain loop over them


class Neighbours(NamedTuple):
    rows: Ints  # (m, k), nearest first
    distances: Floats  # (m, k)
    equidistant: Bools  # (m,): a point left out is as near as the k-th, to 12 digits


class PointIndex:
    """The exact nearest-neighbour search among some points, by any metric. Threads may share it."""

    def __init__(
        self, points: Floats, categorical: Sequence[int] = (), *, copy: bool = False
    ) -> None:
        kind = np.float32 if points.dtype == np.float32 else float
        self._copy = _measurable_copy(points, kind) if copy else None
        if self._copy is not None:
            self.stored = self._copy[:, : points.shape[1]]
        else:
            self.stored = points if is_sparse(points) else np.ascontiguousarray(points, dtype=kind)
            require_measurable(self.stored)
        self.categorical = tuple(categorical)
        self._thinned_by_k: dict[int, tuple[PointIndex, Ints]] = {}  # the last few
        self._metrics: dict[str, Metric] = {}
        self._kd_trees: dict[object, Any] = {}
        self._products: dict[str, ProductSearch] = {}

    def __len__(self) -> int:
        return len(self.stored)

    @cached_property
    def points(self) -> Floats:
        """In double precision. A search by products does without this copy of single ones."""
        return self.stored if is_sparse(self.stored) else self.stored.astype(float, copy=False)

    def metric(self, key: str) -> Metric:
        """The metric of this key, adapted to the points' categorical columns."""
        if not self.categorical:
            return METRICS[key]
        if key not in self._metrics:
            self._metrics[key] = with_categories(METRICS[key], self.points, self.categorical)
        return self._metrics[key]

    def nearest(
        self, queries: Floats, k: int, metric: str, control: Control, *, tolerance: float = 0
    ) -> Neighbours:
        """The k nearest points of each query; k is at most the number of points.

        The distances may be estimates, off by the share `tolerance` at most. The rest is exact.
        """
        require_measurable(queries)
        if self.metric(metric).is_angle:
            require_directions(self.stored, lambda _: msg("a training point"))
            require_directions(queries, lambda _: msg("the query"))
        if thinned := self._thinned(k):
            found = thinned[0].nearest(queries, k, metric, control, tolerance=tolerance)
            return found._replace(rows=thinned[1][found.rows])
        tree, is_small = self.metric(metric).tree, len(queries) * self.stored.size <= _FEW_NUMBERS
        if not is_sparse(self.stored):
            queries = np.asarray(queries, dtype=float)
        elif tree is None or tree.order != 2:  # only products gain from the zeros
            return self._dense.nearest(queries, k, metric, control, tolerance=tolerance)
        if tree is None:
            rows, distances = measure_all(self.points, queries, k, self.metric(metric), control)
        elif is_sparse(self.stored) or (
            tree.order == 2 and not is_small and tree.place(queries[:1]).size >= _MANY_FEATURES
        ):
            if metric not in self._products:
                self._products[metric] = ProductSearch(self.stored, self.metric(metric), self._copy)
            rows, distances = self._products[metric].nearest(queries, k, control, tolerance)
        else:
            return self._search(queries, k, metric, k + 1, control)
        equidistant = distances[:, k] <= distances[:, k - 1] * (1 + TIE_TOLERANCE)
        return Neighbours(rows[:, :k], distances[:, :k], equidistant)

    def rough_nearest(self, queries: Floats, k: int, metric: str) -> tuple[Ints, Floats]:
        """The k nearest by the tree alone: right but for rounding, with ties in any order.

        Places beyond the number of points have an infinite distance, and no valid row.
        """
        if thinned := self._thinned(k):
            rows, distances = thinned[0].rough_nearest(queries, k, metric)
            return thinned[1].take(rows, mode="clip"), distances
        tree = self._tree(metric)
        distances, rows = self._kd_tree(tree).query(tree.place(queries), k, p=tree.order)
        return rows.reshape(-1, k), tree.distance(distances).reshape(-1, k)

    def _search(
        self, queries: Floats, k: int, metric: str, width: int, control: Control
    ) -> Neighbours:
        count, features = queries.shape
        if 2 * width >= len(self) or count * self.points.size <= _FEW_NUMBERS:
            width = len(self)
        found = Neighbours(np.empty((count, k), int), np.empty((count, k)), np.zeros(count, bool))
        settled = np.empty(count, dtype=bool)
        scanned = len(self) // 8 if features >= _MANY_FEATURES // 2 else 0
        for block in blocks(count, width * features + scanned, control):
            rows, floor = self._candidates(queries[block], width, metric)
            distances = self.metric(metric).between(queries[block, None], self.points.take(rows, 0))
            _put_in_order(rows, distances)
            found.rows[block], found.distances[block] = rows[:, :k], distances[:, :k]
            reach = distances[:, k - 1] * (1 + TIE_TOLERANCE)
            if width > k:
                found.equidistant[block] = distances[:, k] <= reach
            settled[block] = floor > reach
        if not settled.all():
            wider = self._search(queries[~settled], k, metric, 3 * width, control)
            for whole, part in zip(found, wider, strict=True):
                whole[~settled] = part
        return found

    def _thinned(self, k: int) -> "tuple[PointIndex, Ints] | None":
        """The points less the copies that come too late to matter, and their rows.

        Ratings and counts pile thousands of rows on one spot, and a search would read them all.
        """
        if self._copies is None:
            return None
        if (thinned := self._thinned_by_k.get(k)) is None:
            rows = np.flatnonzero(self._copies <= k)
            thinned = PointIndex(self.stored[rows], self.categorical), rows
            thinned[0]._copies = None
            self._thinned_by_k = dict([*self._thinned_by_k.items()][-2:]) | {k: thinned}
        return thinned

    def _candidates(self, queries: Floats, width: int, metric: str) -> tuple[Ints, Floats]:
        """`width` rows for each query, and a distance that no other row is below."""
        if width == len(self):
            return np.tile(np.arange(width), (len(queries), 1)), np.full(len(queries), np.inf)
        tree = self._tree(metric)
        if queries.shape[1] < _TOO_MANY_FEATURES or tree.order == 2:
            rows, distances = self.rough_nearest(queries, width, metric)
        else:
            from scipy.spatial.distance import cdist

            found = cdist(tree.place(queries), tree.place(self.points), "minkowski", p=tree.order)
            rows = np.argpartition(found, width - 1, axis=1)[:, :width]
            distances = tree.distance(np.take_along_axis(found, rows, axis=1))
        return rows, distances[:, -1] * (1 - ROUNDING) - tree.slack

    def _kd_tree(self, tree: Tree) -> Any:
        from scipy.spatial import cKDTree

        if tree.place not in self._kd_trees:
            self._kd_trees[tree.place] = cKDTree(tree.place(self.points), balanced_tree=False)
        return self._kd_trees[tree.place]

    def _tree(self, metric: str) -> Tree:
        tree = self.metric(metric).tree
        assert tree is not None, "only for a metric that has one"
        return tree

    @cached_property
    def _dense(self) -> "PointIndex":
        return PointIndex(np.asarray(self.points))

    @cached_property
    def _copies(self) -> Ints | None:
        """`_earlier_copies`, if there are many points and a sample of them shows heaps."""
        if len(self) <= 4 * _SAMPLE:
            return None
        points = fingerprints(self.stored)
        sample = points[np.random.default_rng(0).choice(len(self), _SAMPLE, replace=False)]
        distinct = len(np.unique(as_bytes(sample)))
        return _earlier_copies(points) if distinct < _SAMPLE - 1 else None


def nearest_others(points: Floats, count: int, control: Control) -> tuple[Ints, Floats]:
    """The graph of nearest neighbours: each point's `count` nearest other points.

    Returns their rows and Euclidean distances, both (n, count), nearest first.
    """
    rows, distances, _ = PointIndex(points).nearest(points, count + 1, "euclidean", control)
    # Among duplicates a point need not come first in its own list, nor be in it at all.
    itself = rows == np.arange(len(points))[:, None]
    itself[:, -1] |= ~itself.any(axis=1)
    shape = len(points), count
    return rows[~itself].reshape(shape), distances[~itself].reshape(shape)


def _measurable_copy(points: Floats, kind: type) -> Floats:
    """In single precision, with the squared lengths as a last column: products take it as it is.

    Each block is checked while it is still in the cache.
    """
    (count, width), is_single = points.shape, kind is np.float32
    copy: Floats = np.empty((count, width + is_single), kind)

    def fill(parts: Sequence[slice]) -> None:
        for part in parts:
            block = copy[part, :width]
            block[:] = points[part]
            if is_single:
                with np.errstate(over="ignore", invalid="ignore"):
                    copy[part, width] = np.vecdot(block, block)
            if not (is_single and np.isfinite(copy[part, width]).all()):
                require_measurable(block)

    shared_out(fill, list(blocks(count, 2 * width)))
    return copy


def _earlier_copies(points: Floats) -> Ints:
    """For each row, how many earlier rows hold the very same point."""
    rows = as_bytes(points)
    order, places = rows.argsort(kind="stable"), np.arange(len(points))
    rows = rows[order]
    is_new = np.append(True, rows[1:] != rows[:-1])
    copies = np.empty_like(order)
    copies[order] = places - np.maximum.accumulate(places * is_new)
    return copies


def _put_in_order(rows: Ints, distances: Floats) -> None:
    faults = np.flatnonzero(distances[:, 1:] <= distances[:, :-1])
    unordered = np.unique(faults // max(1, distances.shape[1] - 1))
    order = np.lexsort((rows[unordered], distances[unordered]))
    rows[unordered] = rows[unordered[:, None], order]
    distances[unordered] = distances[unordered[:, None], order]
