"""The cheapest clusters for linked points, whose costs depend on each other's choices."""

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.constraints.link_matrix import LinkMatrix
from knnlab.core.control import Control

_ROUNDING = 1e-12


def cheapest_labels(
    matrix: LinkMatrix, costs: Floats, previous: Ints | None, control: Control
) -> Ints:
    """Labels for `matrix.rows` that no point can improve alone, and no worse than `previous`.

    `costs` is (linked points, k), in units of link weight. Points that hold each other in a poor
    cluster would stay there for ever, so they also try afresh from their nearest centres.
    """
    fresh, fresh_totals = _settled(matrix, costs, costs.argmin(axis=1), control)
    if previous is None:
        return fresh
    kept, kept_totals = _settled(matrix, costs, previous, control)
    better = fresh_totals < kept_totals * (1 - _ROUNDING)
    return np.where(better[matrix.component], fresh, kept)


def _settled(
    matrix: LinkMatrix, costs: Floats, labels: Ints, control: Control
) -> tuple[Ints, Floats]:
    """Move points while that pays. Also gives the total cost of each component of links."""
    labels, targets, stale = labels.copy(), labels.copy(), np.arange(len(labels))
    own_penalties, own_totals, gains = np.empty((3, len(labels)))
    while True:
        control.check()
        totals, each = matrix.penalties(labels, costs.shape[1], stale), np.arange(len(stale))
        own_penalties[stale] = totals[each, labels[stale]]
        totals += costs if len(stale) == len(costs) else costs[stale]
        own_totals[stale], targets[stale] = totals[each, labels[stale]], totals.argmin(axis=1)
        gains[stale] = own_totals[stale] - totals[each, targets[stale]]
        movers = np.flatnonzero(gains > _ROUNDING * (own_totals + matrix.strengths))
        if not len(movers):
            # Each broken link is seen from both its ends.
            shares = costs[np.arange(len(labels)), labels] + own_penalties / 2
            return labels, np.bincount(matrix.component, shares).astype(float)
        movers = movers[np.argsort(gains[movers], kind="stable")]
        movers = movers[_unhindered(matrix, matrix.group[movers], targets[movers])]
        labels[movers] = targets[movers]
        stale = matrix.affected_by(movers)


def _unhindered(matrix: LinkMatrix, groups: Ints, targets: Ints) -> Bools:
    """Of moves in rising order of gain, those that can be made at once and still all pay.

    A group waits for any linked group with more to gain. Its members follow its best move.
    """
    rank = np.full(matrix.group_count, -1)
    np.maximum.at(rank, groups, np.arange(len(groups)))
    first, second = matrix.touching
    waits = np.zeros(matrix.group_count, dtype=bool)
    waits[first[rank[second] > rank[first]]] = True
    free: Bools = ~waits[groups] & (targets == targets[rank[groups]])
    return free
