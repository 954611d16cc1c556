"""Moving groups between k clusters until no two rivals share one, or as few as can be found."""

from typing import Any

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.constraints.backtracking import Uncolourable
from knnlab.core.constraints.budget import OutOfWork
from knnlab.core.constraints.colouring import colour
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control

_TABU_MOVES = 200  # without a gain, before giving up


def separate(apart: Any, costs: Floats, start: Ints, control: Control) -> Ints:
    """A cluster for each group, near `start`. It parts all rivals if the feasibility check can."""
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse import triu
    from scipy.sparse.csgraph import connected_components

    clusters = tabu_search(apart, costs, start, control)
    if not conflict_of(apart, clusters):
        return clusters
    k, component = costs.shape[1], connected_components(apart, directed=False)[1]
    first, second = apart.tocoo().coords
    for troubled in np.unique(component[first[clusters[first] == clusters[second]]]):
        members = np.flatnonzero(component == troubled)
        rivals, numbers = triu(apart[members][:, members]).coords, np.arange(len(members))
        try:
            colours = colour(
                Groups(numbers, numbers, np.column_stack(rivals).astype(int)), k, control
            )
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


def conflict_of(apart: Any, clusters: Ints) -> float:
    """The weight of the cannot-links that lie inside a cluster."""
    first, second = apart.tocoo().coords
    return float(apart.data[clusters[first] == clusters[second]].sum() / 2)


def tabu_search(apart: Any, costs: Floats, start: Ints, control: Control) -> Ints:
    """Clusters that part the rivals, by the cheapest moves that help most."""
    count, k = costs.shape
    clusters, best, everyone = start.copy(), start.copy(), np.arange(count)
    conflict = lowest = conflict_of(apart, clusters)
    if not conflict or k == 1:
        return best
    rng = np.random.default_rng(0)
    pressure = apart @ np.eye(k)[clusters]
    nudges = costs * (0.5 * apart.data.min() / (costs.max() + 1e-30))
    barred_until, move, last_gain = np.zeros((count, k), dtype=int), 0, 0
    while lowest > 1e-9 and move < last_gain + _TABU_MOVES:
        control.check()
        move += 1
        troubled = np.flatnonzero(pressure[everyone, clusters] > 1e-9)
        changes = pressure[troubled] + nudges[troubled]
        own = np.arange(len(troubled)), clusters[troubled]
        changes -= changes[own][:, None]
        changes[own] = changes[barred_until[troubled] > move] = np.inf
        which, new = divmod(int(changes.argmin()), k)
        group = troubled[which]
        old, entries = clusters[group], slice(*apart.indptr[group : group + 2])
        conflict += pressure[group, new] - pressure[group, old]
        pressure[apart.indices[entries], old] -= apart.data[entries]
        pressure[apart.indices[entries], new] += apart.data[entries]
        clusters[group], barred_until[group, old] = new, move + rng.integers(3, 12)
        if conflict < lowest - 1e-9:
            best, lowest, last_gain = clusters.copy(), conflict, move
    return best
