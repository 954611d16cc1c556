"""The three distances, in the plain float64 arithmetic of a pupil's own program."""

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError
from knnlab.i18n import msg

# The order p of each Minkowski distance.
ORDERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}

# Beyond this, a sum of squares could overflow.
LARGEST_COORDINATE = 1e150


def distances_between(first: Floats, second: Floats, metric: str) -> Floats:
    """Along the last axis; the others broadcast.

    Features are summed one after another: NumPy's own sum goes pairwise, which rounds otherwise.
    """
    total = np.zeros(np.broadcast_shapes(first.shape, second.shape)[:-1])
    for feature in range(first.shape[-1]):
        gap = first[..., feature] - second[..., feature]
        if metric == "euclidean":
            total += gap * gap
        elif metric == "manhattan":
            total += np.abs(gap)
        else:
            np.maximum(total, np.abs(gap), out=total)
    return np.sqrt(total) if metric == "euclidean" else total


def require_measurable(points: Floats) -> None:
    if points.size and not max(points.max(), -points.min()) <= LARGEST_COORDINATE:
        raise InputError(
            msg(
                "Distances can only be measured between finite values of at most {limit}.",
                limit=LARGEST_COORDINATE,
            )
        )
