"""Moving groups between k clusters until no two rivals share one, or as few as can be found."""

import sys
from typing import Any

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.constraints.colouring import colour, conflict_of, tabu_search
from knnlab.core.constraints.exact_search import Uncolourable
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Budget, Control, OutOfWork

_TABU_MOVES = 200  # without a gain, before giving up


def separate(apart: Any, costs: Floats, start: Ints, control: Control) -> Ints:
    """A cluster for each group, near `start`. It parts all rivals if the feasibility check can."""
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse import triu
    from scipy.sparse.csgraph import connected_components

    clusters = part_rivals(apart, costs, start, control)
    if not conflict_of(apart, clusters):
        return clusters
    k, component = costs.shape[1], connected_components(apart, directed=False)[1]
    first, second = apart.tocoo().coords
    for troubled in np.unique(component[first[clusters[first] == clusters[second]]]):
        members = np.flatnonzero(component == troubled)
        rivals = np.column_stack(triu(apart[members][:, members]).coords).astype(int)
        try:
            colours = colour(Groups.of_rivals(len(members), rivals), k, control)
        except (Uncolourable, OutOfWork):
            continue
        clusters[members] = linear_sum_assignment(np.eye(k)[colours].T @ costs[members])[1][colours]
        _settle(apart, costs, clusters, members, control)
    return clusters


def _settle(apart: Any, costs: Floats, clusters: Ints, members: Ints, control: Control) -> None:
    """Move each of `members` to the cheapest cluster that holds none of its rivals."""
    moved = True
    while moved:
        moved = False
        for group in members:
            control.check()
            allowed = costs[group].copy()
            allowed[clusters[apart.indices[slice(*apart.indptr[group : group + 2])]]] = np.inf
            if allowed.min() < allowed[clusters[group]]:
                clusters[group], moved = allowed.argmin(), True


def part_rivals(apart: Any, costs: Floats, start: Ints, control: Control) -> Ints:
    """Clusters that part as many rivals as a short tabu search can, by the cheapest moves."""
    unlimited = Budget(sys.maxsize, control)
    return tabu_search(apart, costs.shape[1], start, _TABU_MOVES, unlimited, costs)
