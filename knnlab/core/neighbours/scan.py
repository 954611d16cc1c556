"""Nearest neighbours where a tree is of no use: each query is compared with every point.

Both searches give the rows and distances of the first k + 1 places. The last place only tells
whether the k-th is tied: it may hold a farther point, or an infinite distance.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from knnlab.core.arrays import TIE_TOLERANCE, Bools, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.neighbours.metrics import ROUNDING, Metric, unmoved
from knnlab.core.numerics.blocks import blocks, row_blocks
from knnlab.core.numerics.sparse import (
    is_sparse,
    matrix_of,
    sparse_rows,
    squared_lengths,
    without_shared_zeros,
)
from knnlab.core.numerics.threads import shared_out

_TILE, _QUERIES = 2048, 1024  # points and queries in one product: fewer are slower
_FEW_QUERIES = 100  # their products are over before a thread has started
_MOST_NUMBERS = 6_000_000  # in the pairs kept for a block of queries, or in the queries themselves
_POINTS_PER_MEASURE = 150  # single precision saves, on this many points, what one distance costs
_SINGLE_RANGE = 1e30  # of squared lengths
_SINGLE_FEATURES = 50_000
_WHOLE_RANGE = 1e10  # squared lengths up to here are exact, and too far apart to tie otherwise


def distances_to_all(points: Floats, queries: Floats, metric: Metric, control: Control) -> Floats:
    """(queries, points) distances, measured in blocks."""
    parts = blocks(len(points), queries.size, control)
    return np.hstack([metric.between(queries[:, None], points[part]) for part in parts])


def measure_all(
    points: Floats, queries: Floats, k: int, metric: Metric, control: Control
) -> tuple[Ints, Floats]:
    rows, distances = np.empty((len(queries), k + 1), int), np.empty((len(queries), k + 1))
    # Wide queries go few at a time, so that they stay in the cache while the points pass.
    for block in blocks(len(queries), max(len(points), 8 * points.shape[1]), control):
        found = distances_to_all(points, queries[block], metric, control)
        last = np.partition(found, k - 1, axis=1)[:, k - 1, None]
        level = found == last
        too_late = level & (level.cumsum(axis=1) > k + 1)
        asked, near = np.nonzero((found <= last * (1 + TIE_TOLERANCE)) & ~too_late)
        rows[block], distances[block] = _first_places(asked, near, found[asked, near], k)
    return rows, distances


class _Pairs(NamedTuple):
    """The pairs that may be among each query's k nearest, by query and then by `squares`."""

    asked: Ints
    near: Ints
    squares: Floats  # estimated
    errors: Floats  # the most that each is off by

    def in_doubt(self, tolerance: float) -> Bools:
        """Those that may be out of order, or whose distance may be off by more than this share."""
        close = (np.diff(self.squares) <= 2 * self.errors[1:]) & (np.diff(self.asked) == 0)
        rough = self.errors > tolerance * self.squares if tolerance < np.inf else False
        unsure = np.append(close, False) | np.append(False, close) | rough
        return np.asarray(unsure & (self.errors > 0))


class _Sieve:
    """Keeps the few pairs that matter, from tiles of |p|² − 2 p·q with a row for each point.

    The points are dealt into sets. A query's k-th smallest of the sets' minima so far is no less
    than its k-th estimate, so only what is below that, but for the errors, need be kept.
    """

    def __init__(self, k: int, own: Floats, minima: Floats, features: int, slack: float) -> None:
        """`own` has each |q|², and `minima` is (sets, queries) of infinity."""
        self._k, self._own, self._features, self._slack = k, own, features, slack
        self._minima, self._limits = minima, minima[0].copy()
        self._fresh = 0  # minima under the limits, since these were last lowered
        self.cells: list[Ints] = []
        self._values: list[Floats] = []
        self.longest = 0.0  # of the |p|²

    def take(self, tile: Floats, first_row: int) -> None:
        count = len(self._own)
        least = tile.reshape(-1, *self._minima.shape).min(axis=0)
        np.minimum(self._minima, least, out=self._minima)
        is_low = least <= self._limits
        self._fresh += int(np.count_nonzero(is_low))
        if self._fresh >= self._k * count:
            last, errors = self._kth(np.inf)  # the longest point may be still to come
            self._limits[:], self._fresh = last + 2 * errors, 0
            is_low = least <= self._limits
        low = np.flatnonzero(is_low)
        found = tile.reshape(-1, least.size).take(low, axis=1)
        kept = np.flatnonzero(found <= self._limits[low % count])
        layers, places = np.divmod(kept, max(1, len(low)))
        self.cells.append(first_row * count + layers * least.size + low[places])
        self._values.append(found.take(kept))

    def join(self, other: "_Sieve") -> "_Sieve":
        np.minimum(self._minima, other._minima, out=self._minima)
        self.cells += other.cells
        self._values += other._values
        self.longest = max(self.longest, other.longest)
        return self

    def pairs(self, *, is_exact: bool) -> _Pairs:
        last, errors = self._kth(self.longest)
        errors *= not is_exact
        near, asked = np.divmod(np.concatenate(self.cells), len(last))
        values = np.concatenate(self._values)
        kept = np.flatnonzero(values <= (last + 2 * errors)[asked])
        kept = kept[_by_query(asked[kept], values[kept])]
        last = values[kept[np.searchsorted(asked[kept], np.arange(len(last))) + self._k - 1]]
        kept = kept[values[kept] <= (last + 2 * errors)[asked[kept]]]
        asked = asked[kept]
        return _Pairs(asked, near[kept], values[kept] + self._own[asked], errors[asked])

    def _kth(self, longest: float) -> tuple[Floats, Floats]:
        """Each query's k-th minimum, and the most that an estimate as low as that is off by.

        In any order, a sum of d products is off by at most d × eps / 2 times the sum of their
        sizes: |p|² for the length of p, then |p|² + 2 |p| |q|. Rounding p and q adds
        eps × (|p| + |q|)², |q|² and the metric have their own rounding, and a tenth more covers
        the errors of the errors. No |p|² is over `longest`, and a p half as long again as
        |q| + |p − q| is too far to come in.
        """
        minima = self._minima.T.copy()
        minima.partition(self._k - 1)
        last, limits = minima[:, self._k - 1], np.finfo(minima.dtype)
        query, squares = np.sqrt(self._own), np.abs(last + self._own)
        point = np.minimum(1.5 * (query + np.sqrt(squares)), np.sqrt(longest))
        errors = self._features * float(limits.eps) * point * (point + query)
        errors += 4 * float(limits.eps) * (point + query) ** 2
        errors += self._features * np.finfo(float).eps * self._own + ROUNDING * squares
        return last, 1.1 * errors + float(limits.tiny / limits.eps) + 4 * self._slack


class ProductSearch:
    """Nearest neighbours by a matrix product, for any metric whose tree has order 2.

    |p − q|² = |p|² − 2 p·q + |q|² is quick but loses digits, so it only gives estimates. Their
    error is bounded, and the pairs that the bound leaves in doubt are measured.
    """

    def __init__(self, points: Floats, metric: Metric, lifted: Floats | None = None) -> None:
        """In single precision, `lifted` has the points and then their squared lengths."""
        assert metric.tree is not None
        self._points, self._metric, self._tree = points, metric, metric.tree
        self._is_sparse = is_sparse(points)
        # Errors grow with the distance from the origin. A median is not led off by an outlier.
        sample = np.asarray(self._placed(np.linspace(0, len(points) - 1, 15).astype(int)))
        self._origin = np.sort(sample, axis=0)[len(sample) // 2]
        spread = np.median(squared_lengths(np.subtract(sample, self._origin, dtype=float)))
        if self._is_sparse or squared_lengths(self._origin.astype(float)) <= 2 * spread:
            self._origin[:] = 0  # any other would fill in the zeros, or gain little
        # Below its range, single precision is not only blind but very slow.
        self._suits_single = (
            points.shape[1] <= _SINGLE_FEATURES and not 0 < spread < 1 / _SINGLE_RANGE
        )
        self._tables: dict[type, Floats | None] = {}
        is_in_place = self._tree.place is unmoved and not self._origin.any()
        if lifted is not None and points.dtype == np.float32 and is_in_place:
            self._tables[np.float32] = lifted

    def nearest(
        self, queries: Floats, k: int, control: Control, tolerance: float
    ) -> tuple[Ints, Floats]:
        """The distances may be off by the share `tolerance`."""
        count, size, features = len(queries), *self._points.shape
        rows, distances = np.empty((count, k + 1), int), np.empty((count, k + 1))
        single = self._suits_single and size >= _POINTS_PER_MEASURE * k
        start = 0
        while start < count:
            # In double precision nothing limits the ties, so there must be room for every pair.
            most = 2 * k + size // _POINTS_PER_MEASURE if single else size
            block = slice(start, start + min(_QUERIES, _MOST_NUMBERS // max(most, features) + 1))
            own = queries[block]
            pairs = self._screen(own, k, np.float32 if single else np.float64, most, control)
            if pairs is None:
                single = False
                continue
            lengths = self._lengths(own, pairs, tolerance, control)
            rows[block], distances[block] = _first_places(pairs.asked, pairs.near, lengths, k)
            start = block.stop
        return rows, distances

    def _screen(
        self, queries: Floats, k: int, precision: Any, most: int, control: Control
    ) -> _Pairs | None:
        """None if single precision overflows, or leaves over `most` pairs a query in doubt."""
        count, size, is_single = len(queries), len(self._points), precision is np.float32
        factors = np.asarray(self._lifted(self._tree.place(queries), precision))
        if is_single and not factors[:, -1].max() < _SINGLE_RANGE:
            return None
        own = np.einsum("ij,ij->i", factors[:, :-1], factors[:, :-1], dtype=float)
        factors *= -2
        factors[:, -1] = 1
        factors = np.ascontiguousarray(factors.T)
        sets = min(size, max(min(size, _TILE) // 8, 4 * k))
        depth = min(max(1, _TILE // sets), -(-size // sets))
        table = self._table(precision)

        def sift(parts: Sequence[slice]) -> _Sieve | None:
            minima = np.full((sets, count), np.inf, precision)
            sieve = _Sieve(k, own, minima, len(self._origin), self._tree.slack)
            tile = np.empty((depth * sets, count), precision)
            for part in parts:
                control.check()
                points = (
                    self._lifted(self._placed(part), precision) if table is None else table[part]
                )
                sieve.longest = max(sieve.longest, float(points[:, -1].max()))
                is_full = sum(map(len, sieve.cells)) > 8 * most * count
                if is_single and (is_full or not sieve.longest < _SINGLE_RANGE):
                    return None
                if self._is_sparse:
                    tile[: len(points)] = points @ factors
                else:
                    np.matmul(points, factors, out=tile[: len(points)])
                tile[len(points) :] = np.inf
                sieve.take(tile, part.start)
            return sieve

        tiles = list(row_blocks(size, depth * sets))
        sieves = shared_out(sift, tiles) if count >= _FEW_QUERIES else [sift(tiles)]
        if not all(sieves):
            return None
        sieve = reduce(_Sieve.join, filter(None, sieves))
        is_small = not is_single and max(sieve.longest, own.max()) < _WHOLE_RANGE
        pairs = sieve.pairs(is_exact=is_small and _all_whole(queries) and self._is_whole)
        return pairs if len(pairs.asked) <= most * count else None

    def _lengths(
        self, queries: Floats, pairs: _Pairs, tolerance: float, control: Control
    ) -> Floats:
        """The pairs' distances: estimated where that will do, and measured elsewhere."""
        asked, near, squares, errors = pairs
        doubtful = pairs.in_doubt(tolerance)
        if tolerance and doubtful.any() and not self._is_sparse:
            # A sum in any order is several times quicker than the metric's, and settles most.
            placed, squares = self._tree.place(queries), squares.copy()
            for part in _parts(doubtful, 4 * placed.shape[1], control):
                squares[part] = squared_lengths(placed[asked[part]] - self._placed(near[part]))
            errors = ROUNDING * np.abs(squares) + 4 * self._tree.slack
            order = _by_query(asked, squares)
            closer = _Pairs(asked, near[order], squares[order], errors[order])
            doubtful[order] &= closer.in_doubt(tolerance)
        lengths = self._tree.distance(np.sqrt(np.maximum(squares, 0)))
        width = 4 * queries.shape[1]  # the work to measure a pair
        if self._is_sparse:
            queries, width = sparse_rows(matrix_of(queries)), width // 64
        for part in _parts(doubtful, width, control):
            ends = queries[asked[part]], self._points[near[part]]
            if self._is_sparse:
                ends = without_shared_zeros(*ends)
            lengths[part] = self._metric.between(ends[0], np.asarray(ends[1], dtype=float))
        return lengths

    def _placed(self, rows: slice | Ints) -> Floats:
        """Some of the points, where the tree would put them."""
        points = self._points[rows]
        if self._tree.place is unmoved:
            return points
        return self._tree.place(points if self._is_sparse else points.astype(float, copy=False))

    def _lifted(self, points: Floats, precision: Any) -> Floats:
        """The points as seen from the origin, with their squared lengths as a last column."""
        with np.errstate(over="ignore"):
            if is_sparse(points):
                from scipy.sparse import hstack

                columns = matrix_of(points), matrix_of(squared_lengths(points)[:, None])
                return sparse_rows(hstack(columns, dtype=precision))
            lifted = np.empty((len(points), points.shape[1] + 1), precision)
            for part in blocks(len(points), 2 * points.shape[1]):
                moved = lifted[part, :-1]
                if self._origin.any():
                    kind = np.result_type(points, moved)
                    np.subtract(points[part], self._origin, out=moved, dtype=kind)
                else:
                    moved[:] = points[part]
                lifted[part, -1] = np.vecdot(moved, moved)
        return lifted

    def _table(self, precision: Any) -> Floats | None:
        """All the points, `_lifted`. None the first time: for one use, tiles are quicker."""
        if precision not in self._tables:
            self._tables[precision] = None
        elif self._tables[precision] is None:
            self._tables[precision] = self._lifted(self._placed(slice(None)), precision)
        return self._tables[precision]

    @cached_property
    def _is_whole(self) -> bool:
        """Counts and pixels tie all the time, but their products are exact."""
        return not self._is_sparse and self._tree.place is unmoved and _all_whole(self._points)


def _all_whole(points: Floats) -> bool:
    parts = (points[part] for part in blocks(len(points), points.shape[1]))
    return all((np.rint(part) == part).all() for part in parts)


def _by_query(asked: Ints, values: Floats) -> Ints:
    """The order by query, then by value. NumPy sorts short integers without comparing them."""
    order = values.argsort()
    return order[asked[order].astype(np.int16).argsort(kind="stable")]


def _parts(chosen: Bools, numbers_each: int, control: Control) -> Iterator[Ints]:
    places = np.flatnonzero(chosen)
    return (places[part] for part in blocks(len(places), numbers_each, control))


def _first_places(asked: Ints, rows: Ints, distances: Floats, k: int) -> tuple[Ints, Floats]:
    """The rows and distances of each query's first k + 1 pairs. `asked` must be sorted."""
    counts = np.bincount(asked)
    places = (counts.cumsum() - counts)[:, None] + np.arange(k + 1)
    faulty = asked[1:][(np.diff(distances) <= 0) & (np.diff(asked) == 0)]
    order, mixed = np.arange(len(asked)), np.flatnonzero(np.isin(asked, faulty))
    order[mixed] = mixed[np.lexsort((rows[mixed], distances[mixed], asked[mixed]))]
    chosen = order.take(places, mode="clip")
    return rows[chosen], np.where(np.arange(k + 1) < counts[:, None], distances[chosen], np.inf)
