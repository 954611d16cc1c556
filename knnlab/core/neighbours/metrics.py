"""The distances, in the plain float64 arithmetic of a pupil's own program.

Each takes points along the last axis of two arrays, whose other axes broadcast.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError
from knnlab.i18n import Message, msg

LARGEST_COORDINATE = 1e150  # beyond this, a sum of squares could overflow
UNDERFLOW = 1e-150  # a smaller gap loses digits when it is squared
_MAGNIFIER = 2.0**600  # a power of two changes no digit


@dataclass(frozen=True, kw_only=True)
class Metric:
    """Everything that depends on the choice of distance. Nothing has a default."""

    title: Message
    between: Callable[[Floats, Floats], Floats]
    tree_order: float | None  # the p of a k-d tree that measures the same, if there is one
    outline: Callable[[Floats, float], Floats] | None  # of a ball in the plane: centre, radius
    skips_cells: bool  # no distance changes by more than a cell's radius across it; needs a tree


def _gaps(first: Floats, second: Floats) -> Iterator[Floats]:
    """One feature after another: NumPy's own sum goes pairwise, which rounds otherwise."""
    return (first[..., feature] - second[..., feature] for feature in range(first.shape[-1]))


def _euclidean(first: Floats, second: Floats) -> Floats:
    found = np.asarray(np.sqrt(sum(gap * gap for gap in _gaps(first, second))))
    if (tiny := found < UNDERFLOW).any():
        first, second = (each[tiny] for each in np.broadcast_arrays(first, second))
        squares = (np.square(gap * _MAGNIFIER) for gap in _gaps(first, second))
        found[tiny] = np.sqrt(sum(squares)) / _MAGNIFIER
    return found


def _manhattan(first: Floats, second: Floats) -> Floats:
    return reduce(np.add, map(np.abs, _gaps(first, second)))


def _chebyshev(first: Floats, second: Floats) -> Floats:
    return reduce(np.maximum, map(np.abs, _gaps(first, second)))


def _around(shape: Floats, centre: Floats, radius: float) -> Floats:
    return centre + radius * shape


_TURN = np.linspace(0, 2 * np.pi, 180, endpoint=False)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_DIAMOND = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1)])
_SQUARE = np.array([(1.0, 1), (-1, 1), (-1, -1), (1, -1)])

METRICS = {
    "euclidean": Metric(
        title=msg("Euclidean"),
        between=_euclidean,
        tree_order=2,
        outline=partial(_around, CIRCLE),
        skips_cells=True,
    ),
    "manhattan": Metric(
        title=msg("Manhattan"),
        between=_manhattan,
        tree_order=1,
        outline=partial(_around, _DIAMOND),
        skips_cells=True,
    ),
    "chebyshev": Metric(
        title=msg("Chebyshev"),
        between=_chebyshev,
        tree_order=np.inf,
        outline=partial(_around, _SQUARE),
        skips_cells=True,
    ),
}


def require_measurable(points: Floats) -> None:
    if points.size and not max(points.max(), -points.min()) <= LARGEST_COORDINATE:
        raise InputError(
            msg(
                "Distances can only be measured between finite values of at most {limit}.",
                limit=LARGEST_COORDINATE,
            )
        )
