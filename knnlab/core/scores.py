"""How good a clustering is, how it matches another, and where a new point would go."""

from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.neighbours.search import PointIndex
from knnlab.core.numerics.centres import (
    all_squared_distances,
    cluster_means,
    nearest_centres,
    stretched,
)
from knnlab.core.problem import Clustering, Problem

# The silhouette measures every pair of points, so above this many it is estimated.
SILHOUETTE_POINTS = 3000


@dataclass(frozen=True, eq=False, kw_only=True)
class Scores:
    """The measures of a clustering's quality. One that is undefined is None."""

    sse: float
    broken: Ints  # positions among the problem's links
    sizes: Ints  # of each cluster
    silhouette: float | None
    silhouette_sampled: bool
    ari: float | None
    nmi: float | None
    labelled: int  # how many points ARI and NMI are about


def score_clustering(
    problem: Problem, clustering: Clustering, truth: Ints | None, control: Control
) -> Scores:
    """Measure a clustering. `truth` has the class of each of the problem's points, or NONE."""
    labels = clustering.labels
    known = np.zeros(len(labels), dtype=bool) if truth is None else truth >= 0
    ari = nmi = None
    if truth is not None and known.any() and np.ptp(truth[known]) > 0:
        from sklearn.metrics import normalized_mutual_info_score

        ari = adjusted_rand_index(truth[known], labels[known])
        nmi = float(normalized_mutual_info_score(truth[known], labels[known]))
    sample, each = silhouettes(problem, labels, control)
    return Scores(
        sse=clustering.sse,
        broken=np.flatnonzero(problem.links.broken_by(labels)),
        sizes=np.bincount(labels),
        silhouette=None if each is None else float(each.mean()),
        silhouette_sampled=len(sample) < len(labels),
        ari=ari,
        nmi=nmi,
        labelled=int(known.sum()),
    )


def nearest_cluster(clustering: Clustering, clustered: Floats, points: Floats) -> Ints:
    """The cluster that each new point would join: by the method's centres, if it has any."""
    if clustering.centres is None:
        return nearest_labels(clustered, clustering.labels, points)
    weights = clustering.feature_weights
    return nearest_centres(stretched(points, weights), stretched(clustering.centres, weights))


def nearest_labels(clustered: Floats, labels: Ints, points: Floats) -> Ints:
    """The label of each point's nearest clustered point, which follows clusters of any shape."""
    return labels[PointIndex(clustered).nearest(points, 1, "euclidean", Control()).rows[:, 0]]


def centres_of(clustering: Clustering, clustered: Floats) -> Floats:
    """The method's own centres, or else the means of its clusters."""
    if clustering.centres is not None:
        return clustering.centres
    return cluster_means(clustered, clustering.labels, int(clustering.labels.max()) + 1)


def adjusted_rand_index(truth: Ints, labels: Ints) -> float:
    from sklearn.metrics import adjusted_rand_score

    return float(adjusted_rand_score(truth, labels))


def matching_numbers(labels: Ints, reference: Ints) -> Ints:
    """A new number for each cluster, so that `labels` agree with `reference` as far as they can."""
    from scipy.optimize import linear_sum_assignment

    count = int(labels.max()) + 1
    width = max(count, int(reference.max()) + 1)
    # The contingency table, on which the Hungarian method finds the best matching.
    shared = np.bincount(labels.astype(np.int64) * width + reference, minlength=count * width)
    numbers: Ints = linear_sum_assignment(shared.reshape(count, width), maximize=True)[1]
    return numbers


def silhouettes(problem: Problem, labels: Ints, control: Control) -> tuple[Ints, Floats | None]:
    """The rows measured, which are a sample if there are many, and their silhouettes from −1 to 1.

    There are no silhouettes with one cluster, or with one for each point.
    """
    rows = np.arange(len(labels))
    if len(rows) > SILHOUETTE_POINTS:
        rows = np.random.default_rng(problem.seed).choice(rows, SILHOUETTE_POINTS, replace=False)
    if not 1 < len(np.unique(labels[rows])) < len(rows):
        return rows, None
    from sklearn.metrics import silhouette_samples

    # scikit-learn's own distances cannot be cancelled, and lose their digits far from the origin.
    squares = all_squared_distances(problem.points[rows], control)
    distances = np.sqrt(squares, out=squares)
    return rows, silhouette_samples(distances, labels[rows], metric="precomputed")
