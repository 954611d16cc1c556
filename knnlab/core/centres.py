"""Distances to centres, means, and the choice of starting centres."""

import numpy as np

from knnlab.core.arrays import Floats, Ints


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """(n, k). Coordinates are subtracted before squaring, so large offsets lose nothing."""
    from scipy.spatial.distance import cdist

    distances: Floats = cdist(points, centres, "sqeuclidean")
    return distances


def cluster_means(points: Floats, labels: Ints, k: int) -> Floats:
    """(k, d); NaN for an empty cluster."""
    sizes = np.bincount(labels, minlength=k)
    sums = np.stack([np.bincount(labels, column, k) for column in points.T], axis=1)
    return sums / np.where(sizes > 0, sizes, np.nan)[:, None]


def sum_of_squares(points: Floats, labels: Ints) -> float:
    """The SSE: squared distances from the points to the means of their clusters."""
    gaps = points - cluster_means(points, labels, int(labels.max()) + 1)[labels]
    return float(np.einsum("ij,ij->", gaps, gaps))


def starting_centres(
    points: Floats, k: int, init: str, rng: np.random.Generator, given: Floats | None = None
) -> Floats:
    """The first k of the `given` centres, completed by k-means++ or by random points."""
    centres = [] if given is None else list(given[:k])
    if not centres:
        centres.append(points[rng.integers(len(points))])
    if len(centres) < k:
        nearest = squared_distances(points, np.array(centres)).min(axis=1)
    while len(centres) < k:
        # Either way, a point that already carries a centre is not drawn again.
        odds = nearest if init == "kmeans++" else (nearest > 0).astype(float)
        row = rng.choice(len(points), p=odds / odds.sum() if odds.any() else None)
        centres.append(points[row])
        nearest = np.minimum(nearest, squared_distances(points, points[row, None])[:, 0])
    return np.array(centres)
