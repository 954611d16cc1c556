"""The distances, in the plain float64 arithmetic of a pupil's own program.

Each takes points along the last axis of two arrays, whose other axes broadcast.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError
from knnlab.core.narration import formulas
from knnlab.core.numerics.scaling import by_largest, refuse_categories, unit_rows
from knnlab.core.numerics.sparse import is_sparse
from knnlab.i18n import Message, msg

LARGEST_COORDINATE = 1e150  # beyond this, a sum of squares could overflow
UNDERFLOW = 1e-150  # a smaller gap loses digits when it is squared
ROUNDING = 1e-10  # more than the relative rounding error of any distance
_FEW_FEATURES = 32
_MOST_INDICATORS = 300
_MAGNIFIER = 2.0**600  # a power of two changes no digit


def unmoved(points: Floats) -> Floats:
    return points


@dataclass(frozen=True)
class Tree:
    """A Minkowski distance, between points that may be moved first, that ranks as a metric does."""

    order: float
    place: Callable[[Floats], Floats] = unmoved
    distance: Callable[[Floats], Floats] = np.asarray  # the metric's, from the tree's
    slack: float = UNDERFLOW  # how far off that can be, beyond `ROUNDING`


@dataclass(frozen=True, kw_only=True)
class Metric:
    """A distance, and everything that depends on the choice of it. Nothing has a default."""

    title: Message
    phrase: Message  # its name within a sentence
    formula: formulas.Formula
    between: Callable[[Floats, Floats], Floats]
    tree: Tree | None
    # Of a ball in the plane, from its centre, its radius and the farthest place worth drawing.
    outline: Callable[[Floats, float, float], Floats] | None
    skips_cells: bool  # no distance changes by more than a cell's radius across it; needs a tree
    is_angle: bool  # so neither a row of zeros nor a category can be measured


def _over_features(
    join: np.ufunc, term: Callable[[Floats, Floats], Floats], first: Floats, second: Floats
) -> Floats:
    """Join the terms feature by feature. NumPy's own sum goes pairwise, which rounds otherwise."""
    if first.shape[-1] > _FEW_FEATURES:
        terms = term(first, second)
        return join.accumulate(terms, axis=-1, out=terms)[..., -1].copy()
    return reduce(join, (term(first[..., i], second[..., i]) for i in range(first.shape[-1])))


def _gap(first: Floats, second: Floats) -> Floats:
    return np.abs(first - second)


def _squared_gap(first: Floats, second: Floats) -> Floats:
    return (first - second) ** 2


def _magnified_squared_gap(first: Floats, second: Floats) -> Floats:
    return ((first - second) * _MAGNIFIER) ** 2


def _euclidean(first: Floats, second: Floats) -> Floats:
    found = np.asarray(np.sqrt(_over_features(np.add, _squared_gap, first, second)))
    if (tiny := found < UNDERFLOW).any():
        ends = (each[tiny] for each in np.broadcast_arrays(first, second))
        found[tiny] = np.sqrt(_over_features(np.add, _magnified_squared_gap, *ends)) / _MAGNIFIER
    return found


def _cosine(first: Floats, second: Floats) -> Floats:
    first, second = by_largest(first), by_largest(second)
    dot = partial(_over_features, np.add, np.multiply)
    cosine = dot(first, second) / np.sqrt(dot(first, first) * dot(second, second))
    return np.clip(1 - cosine, 0, 2)


def _hamming(first: Floats, second: Floats) -> Floats:
    # `count_nonzero` would widen each truth value to 64 bits, which is slower.
    return np.asarray((first != second).sum(axis=-1, dtype=np.uint32), dtype=float)


def _around(shape: Floats, centre: Floats, radius: float, _reach: float) -> Floats:
    return centre + radius * shape


def _sector(centre: Floats, radius: float, reach: float) -> Floats:
    """The directions within an angle of the centre's, as seen from the origin."""
    turn = np.arctan2(centre[1], centre[0]) + np.arccos(1 - radius) * np.linspace(-1, 1, 90)
    return np.vstack([(0, 0), reach * np.column_stack([np.cos(turn), np.sin(turn)])])


_TURN = np.linspace(0, 2 * np.pi, 180, endpoint=False)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_DIAMOND = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)])
_SQUARE = np.array([(1.0, 1), (-1, 1), (-1, -1), (1, -1)])

METRICS = {
    "euclidean": Metric(
        title=msg("Euclidean"),
        phrase=msg("Euclidean distance"),
        formula=formulas.euclidean,
        between=_euclidean,
        tree=Tree(2),
        outline=partial(_around, CIRCLE),
        skips_cells=True,
        is_angle=False,
    ),
    "manhattan": Metric(
        title=msg("Manhattan"),
        phrase=msg("Manhattan distance"),
        formula=formulas.manhattan,
        between=partial(_over_features, np.add, _gap),
        tree=Tree(1),
        outline=partial(_around, _DIAMOND),
        skips_cells=True,
        is_angle=False,
    ),
    "chebyshev": Metric(
        title=msg("Chebyshev"),
        phrase=msg("Chebyshev distance"),
        formula=formulas.chebyshev,
        between=partial(_over_features, np.maximum, _gap),
        tree=Tree(np.inf),
        outline=partial(_around, _SQUARE),
        skips_cells=True,
        is_angle=False,
    ),
    "cosine": Metric(
        title=msg("Cosine"),
        phrase=msg("cosine distance"),
        formula=formulas.cosine,
        between=_cosine,
        # Between rows of length 1, 1 − cosine is half the squared chord.
        tree=Tree(2, unit_rows, lambda chord: chord**2 / 2, ROUNDING),
        outline=_sector,
        skips_cells=False,
        is_angle=True,
    ),
    "hamming": Metric(
        title=msg("Hamming"),
        phrase=msg("Hamming distance"),
        formula=formulas.hamming,
        between=_hamming,
        tree=None,
        outline=None,
        skips_cells=False,
        is_angle=False,
    ),
}


def with_categories(metric: Metric, points: Floats, columns: Sequence[int]) -> Metric:
    """The same metric among `points`, but in these columns a gap is 0 or 1."""
    if metric.is_angle:
        refuse_categories([str(column) for column in columns])
    is_code = np.isin(np.arange(points.shape[1]), columns)

    def between(first: Floats, second: Floats) -> Floats:
        gaps = np.where(is_code, first != second, first - second)
        return metric.between(gaps, np.zeros(len(is_code)))

    seen, tree = [np.unique(points[:, column]) for column in columns], None
    if metric.tree is not None and sum(map(len, seen)) <= _MOST_INDICATORS:
        # Two categories differ in two indicators, which at this height puts them at distance 1.
        height = 0.5 ** (1 / metric.tree.order)

        def place(places: Floats) -> Floats:
            """A column for each category, and one for all those never seen."""
            lit = [places[:, [c]] == codes for c, codes in zip(columns, seen, strict=True)]
            unseen = [~each.any(axis=1, keepdims=True) for each in lit]
            return np.hstack([places[:, ~is_code], np.hstack([*lit, *unseen]) * height])

        tree = replace(metric.tree, place=place)
    return replace(metric, between=between, tree=tree, outline=None, skips_cells=False)


def require_measurable(points: Floats) -> None:
    # A sum of squares takes one pass, and clears nearly every table.
    if not is_sparse(points) and float(np.vdot(points, points)) < LARGEST_COORDINATE:
        return
    if points.size and not float(max(points.max(), -points.min())) <= LARGEST_COORDINATE:
        raise InputError(
            msg(
                "Distances can only be measured between finite values of at most {limit}.",
                limit=LARGEST_COORDINATE,
            )
        )
