"""PCK's rule: each point takes the cluster where distance and broken links cost least."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.clustering import CentreParameters, require_enough_points
from knnlab.core.constraints.link_matrix import LinkMatrix
from knnlab.core.constraints.soft import propagate_option, propagation_if
from knnlab.core.control import Control
from knnlab.core.lloyd.loop import best_kmeans
from knnlab.core.lloyd.solver import Assignment, IterationState, Solver
from knnlab.core.numerics.centres import nearest_centres, squared_distances, stretched
from knnlab.core.numerics.scaling import varying_columns
from knnlab.core.options import option
from knnlab.core.problem import Problem
from knnlab.i18n import msg

PILOT_POINTS = 1000
PILOT_STARTS = 10
PILOT_ITERATIONS = 5
_LEAST_VARIANCE = 1e-300  # the inverse of a smaller one could overflow
_ROUNDING = 1e-12
_DENSE = 32  # links a point, for each point that moves


@dataclass(frozen=True, kw_only=True)
class PenaltyParameters(CentreParameters):
    link_weight: float = option(
        1.0,
        msg("Weight of the links"),
        msg(
            "Multiplies the price of breaking a link. The price follows the spread of the data, "
            "so 1 suits any unit. Raise it if you trust the links."
        ),
        minimum=0.001,
        maximum=1_000_000,
        slider=(0.1, 10),
        main=True,
    )
    propagate: bool = propagate_option()


class PckSolver(Solver):
    """Lowers half the SSE plus the price of the broken links, with or without the implied ones."""

    def __init__(self, problem: Problem, parameters: PenaltyParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        n, links = len(self.points), problem.links
        self.propagation = propagation_if(parameters.propagate, n, links, self.k, control)
        self.matrix = LinkMatrix.of(n, links, self.propagation, diluted=True)
        self.price = parameters.link_weight * self.usual_price()

    def usual_price(self) -> float:
        """What breaking a link of weight 1 costs: the variance of the data, divided by 2k."""
        return float(self.variances.sum() / (2 * self.k)) or 1.0

    @cached_property
    def variances(self) -> Floats:
        """Each feature's variance: exactly 0 for a constant one, despite rounding errors."""
        variances = np.array([(column - column[0]).var() for column in self.points.T])
        return np.where(varying_columns(self.points) & (variances > _LEAST_VARIANCE), variances, 0)

    def assign(self, state: IterationState) -> Assignment:
        """A free point takes its nearest centre; the linked ones are settled together."""
        points = stretched(self.points, state.feature_weights)
        centres = stretched(state.centres, state.feature_weights)
        labels = nearest_centres(points, centres, self.control)
        for linked, matrix in self.matrix.batches:
            costs = squared_distances(points[linked], centres) / (2 * self.price)
            previous = None if state.labels is None else state.labels[linked]
            labels[linked] = cheapest_labels(matrix, costs, previous, self.control)
        return Assignment(state, labels)

    def cost(self, labels: Ints, means: Floats) -> float:
        return super().cost(labels, means) / 2 + self.penalty(labels)

    def penalty(self, labels: Ints) -> float:
        from_both_ends = sum(
            np.take_along_axis(matrix.penalties(labels[rows], self.k), labels[rows, None], 1).sum()
            for rows, matrix in self.matrix.batches
        )
        return float(self.price * from_both_ends / 2)


def pilot_centres(
    problem: Problem, parameters: CentreParameters, control: Control
) -> Floats | None:
    """Starting centres from short k-means runs on a sample, which spare a large run a poor start.

    None if the points are few, or if the user has chosen how to start.
    """
    points, k = problem.points, parameters.k
    is_free = problem.start is None and (parameters.init, parameters.restarts) == ("kmeans++", 1)
    if not (is_free and len(points) > 2 * PILOT_POINTS and 10 * k <= PILOT_POINTS):
        return None
    require_enough_points(problem, k)
    rows = np.random.default_rng(problem.seed).choice(len(points), PILOT_POINTS, False)
    brief = CentreParameters(k=k, restarts=PILOT_STARTS, max_iterations=PILOT_ITERATIONS)
    return best_kmeans(points[rows], brief, problem.seed, control)[1].centres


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
    """Iterated conditional modes: the labels once no move pays, and each component's cost."""
    labels, targets, rows = labels.copy(), labels.copy(), np.arange(len(labels))
    penalties, gains = matrix.penalties(labels, costs.shape[1]), np.empty(len(labels))
    stale: Ints = rows
    while True:
        control.check()
        totals = costs + penalties if len(stale) == len(rows) else costs[stale] + penalties[stale]
        own_costs, own_penalties = costs[rows, labels], penalties[rows, labels]
        own_totals, targets[stale] = own_costs + own_penalties, totals.argmin(axis=1)
        gains[stale] = own_totals[stale] - totals[rows[: len(stale)], targets[stale]]
        movers = np.flatnonzero(gains > _ROUNDING * (own_totals + matrix.strengths))
        if not len(movers):
            # Each broken link is seen from both its ends.
            shares = own_costs + own_penalties / 2
            return labels, np.bincount(matrix.component, shares).astype(float)
        movers = movers[np.argsort(gains[movers], kind="stable")]
        movers = movers[_unhindered(matrix, matrix.group[movers], targets[movers])]
        sources, labels[movers] = labels[movers], targets[movers]
        stale = matrix.affected_by(movers)
        # Among dense links few points can move at once, yet each affects nearly all the others.
        if len(movers) * len(rows) * _DENSE <= matrix.by_pair.nnz:
            for mover, source in zip(movers.tolist(), sources, strict=True):
                cells = matrix.column(mover)
                penalties[:, source] += cells
                penalties[:, labels[mover]] -= cells
        else:
            penalties[stale] = matrix.penalties(labels, costs.shape[1], stale)


def _unhindered(matrix: LinkMatrix, groups: Ints, targets: Ints) -> Bools:
    """Of moves in rising order of gain, those that can be made at once and still all pay.

    A group waits for any linked group with more to gain. Its members follow its best move.
    """
    rank = np.full(matrix.group_count, -1)
    np.maximum.at(rank, groups, np.arange(len(groups)))
    waits = np.zeros(matrix.group_count, dtype=bool)
    waits[matrix.touching(groups[-1:])[1]] = True  # among dense links, this settles most
    first, second = matrix.touching(np.flatnonzero((rank >= 0) & ~waits))
    waits[first[rank[second] > rank[first]]] = True
    free: Bools = ~waits[groups] & (targets == targets[rank[groups]])
    return free
