"""Whether a greedy rule has done badly, proved by finding much better clusters.

In row order, one doubtful point in the wrong cluster can drive many sure ones out of theirs.
So the check places the surest groups first, around centres that no cannot-link has displaced.
"""

from dataclasses import replace

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.centres import (
    cluster_means,
    nearest_centres,
    squared_gaps,
    sum_of_squares,
)
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.lloyd.assignment_state import ClusterPreferences
from knnlab.core.lloyd.placement import Placer
from knnlab.core.lloyd.solver import Solver
from knnlab.core.problem import Clustering
from knnlab.i18n import msg

MUCH_WORSE = 1.25  # times the SSE of other valid clusters
LEAST_DISPLACEMENT = 0.05  # a share of the SSE, below which the links are not to blame
FREE_ITERATIONS = 10
PLACEMENTS = 2


def reviewed(result: Clustering, solver: Solver) -> Clustering:
    """The same clusters, with a note that offers `search` if much better ones are found."""
    if (better := _much_lower_sse(solver, result)) is None:
        return result
    note = msg(
        "This method’s greedy rule did badly here: the SSE is {sse}, yet other clusters keep every "
        "link with an SSE of {better}. Local search (search) looks for the lowest.",
        sse=result.sse,
        better=better,
    )
    return replace(result, notes=(*result.notes, note), alternative="search")


def _much_lower_sse(solver: Solver, result: Clustering) -> float | None:
    points, groups, k, control = solver.points, solver.groups, solver.k, solver.control
    linked = np.flatnonzero(groups.linked[groups.of_point])
    if not len(linked):
        return None
    centres = cluster_means(points, result.labels, k)
    held, nearest = result.labels[linked], nearest_centres(points[linked], centres, control)
    own, least = (squared_gaps(points[linked], each, centres).sum() for each in (held, nearest))
    if own - least <= LEAST_DISPLACEMENT * result.sse:
        return None
    places = cluster_means(points, groups.of_point, groups.count)
    for _ in range(FREE_ITERATIONS):
        labels = nearest_centres(places, centres, control)[groups.of_point]
        means = cluster_means(points, labels, k)
        centres = np.where(np.isnan(means), centres, means)
    if sum_of_squares(points, labels) * MUCH_WORSE >= result.sse:
        return None  # the cannot-links could only add to it
    for _ in range(PLACEMENTS):
        found = _surest_first(groups, places, centres, result.labels[groups.first], control)
        labels = found[groups.of_point]
        if not np.bincount(labels, minlength=k).all():
            return None
        if (sse := sum_of_squares(points, labels)) * MUCH_WORSE < result.sse:
            return sse
        centres = cluster_means(points, labels, k)
    return None


def _surest_first(
    groups: Groups, places: Floats, centres: Floats, valid: Ints, control: Control
) -> Ints:
    """Valid clusters for the groups: those with most to lose from a second choice go first."""
    preferences = ClusterPreferences.by_distance(places, centres, control)
    margins = np.zeros(groups.count)
    for block, distances in preferences.in_blocks(np.flatnonzero(groups.degrees), control):
        first, second = np.partition(distances, 1, axis=1)[:, :2].T
        margins[block] = groups.sizes[block] * (second**2 - first**2)
    order = np.argsort(-margins, kind="stable")
    turn = np.argsort(order)
    reordered = Groups(turn[groups.of_point], groups.first[order], np.sort(turn[groups.apart]))
    preferences = ClusterPreferences.by_distance(places[order], centres, control)
    return Placer(reordered, preferences, valid[order], True, control).place().clusters[turn]
