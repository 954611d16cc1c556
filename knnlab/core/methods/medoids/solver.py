"""The rule of `medoids`: the centres are data points, and the matrix D says which is nearest."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.clustering import CentreParameters
from knnlab.core.constraints.groups import Groups, pair_keys
from knnlab.core.control import Control
from knnlab.core.lloyd.placement import BLOCK, ClusterPreferences
from knnlab.core.lloyd.solver import (
    Assignment,
    DeadEndError,
    HardSolver,
    IterationState,
    Start,
    Update,
)
from knnlab.core.numerics.blocks import row_blocks
from knnlab.core.numerics.centres import (
    cluster_means,
    nearest_centres,
    squared_distances,
    squared_gaps,
)
from knnlab.core.options import option
from knnlab.core.problem import Problem
from knnlab.i18n import msg

MOST_FOR_DIAMETER = 1000
MOST_CELLS = 2**21


class DistanceMatrix:
    """Distances scaled to [0, 1], with 0 for a must-link and ∞ for a cannot-link.

    It holds the closed links, or only the given ones if `literal`. Only the cells read are made.
    """

    def __init__(self, problem: Problem, groups: Groups, literal: bool) -> None:
        self._problem, self._groups = problem, groups
        points, links = problem.points, problem.links
        if len(points) <= MOST_FOR_DIAMETER:
            diameter = np.sqrt(squared_distances(points, points).max())
        else:  # the diagonal of the bounding box: the scale changes no choice
            diameter = np.linalg.norm(np.ptp(points, axis=0))
        self.scale = float(diameter) or 1.0
        self._units = np.arange(len(points)) if literal else groups.of_point
        self._must, self._cannot = (
            np.sort(pair_keys(self._units[pairs], len(points)))
            for pairs in (links.must_pairs, links.cannot_pairs)
        )

    def cells(self, rows: Ints, columns: Ints) -> Floats:
        cells = self._plain(rows, columns)
        units = np.stack(np.meshgrid(self._units[rows], self._units[columns], indexing="ij"), -1)
        keys = pair_keys(units.reshape(-1, 2), len(self._units)).reshape(cells.shape)
        cells[(units[..., 0] == units[..., 1]) | _among(keys, self._must)] = 0
        cells[_among(keys, self._cannot)] = np.inf
        return cells

    def group_means(self, medoids: Ints, groups: Ints) -> Floats:
        """(groups, k): the mean D from a group's members to each medoid, links aside."""
        # List the members of the groups one after another, so that `reduceat` can sum each group.
        order, offsets = self._groups.rows_by_group
        sizes = self._groups.sizes[groups]
        starts = np.cumsum(sizes) - sizes
        rows = order[np.repeat(offsets[groups] - starts, sizes) + np.arange(sizes.sum())]
        parts = np.array_split(
            medoids, min(len(medoids), 1 + len(rows) * len(medoids) // MOST_CELLS)
        )
        sums = np.hstack([np.add.reduceat(self._plain(rows, part), starts) for part in parts])
        means: Floats = sums / sizes[:, None]
        return means

    def _plain(self, rows: Ints, columns: Ints) -> Floats:
        points = self._problem.points
        return np.sqrt(squared_distances(points[rows], points[columns])) / self.scale


def _among(keys: Ints, ordered: Ints) -> Bools:
    return np.searchsorted(ordered, keys, side="right") > np.searchsorted(ordered, keys)


@dataclass(frozen=True, kw_only=True)
class MedoidParameters(CentreParameters):
    literal: bool = option(
        False,
        msg("Textbook version"),
        msg("Only edit the matrix. A link is then kept only if one of its points is a medoid."),
    )


class MedoidSolver(HardSolver):
    def __init__(self, problem: Problem, parameters: MedoidParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        self.literal = parameters.literal
        self.matrix = DistanceMatrix(problem, self.groups, self.literal)

    def start(self, centres: Floats) -> Start:
        """For each centre in turn, the nearest point of a group that has no medoid yet."""
        of_point, rows = self.groups.of_point, []
        taken = np.zeros(len(self.points), dtype=bool)
        for centre in centres:
            self.control.check()
            distances = squared_distances(self.points, centre[None])[:, 0]
            rows.append(np.where(taken, np.inf, distances).argmin())
            taken |= of_point == of_point[rows[-1]]
        return Start(IterationState(centres=self.points[rows], medoids=np.array(rows)))

    def update(self, state: IterationState) -> Update:
        """The new medoid of a cluster is its point nearest to the mean."""
        assert state.labels is not None
        means = cluster_means(self.points, state.labels, self.k)
        gaps = squared_gaps(self.points, state.labels, means)
        medoids = _least_of_each(gaps, state.labels, self.k)
        moved = state.moved(self.points[medoids], float(gaps.sum()))
        return Update(state, replace(moved, medoids=medoids), means)

    def assign(self, state: IterationState) -> Assignment:
        """After the medoids' own groups, each takes the allowed medoid of least mean D."""
        if self.literal:
            return self._by_point(state)
        groups, medoids = self.groups, state.medoids
        nearest = nearest_centres(self.points, state.centres, self.control)[groups.first]
        preferences = ClusterPreferences(
            nearest, partial(self.matrix.group_means, medoids), medoids
        )
        several = np.flatnonzero(groups.sizes > 1)
        for block, distances in preferences.in_blocks(several, self.control):
            nearest[block] = distances.argmin(axis=1)
        return self.nearest_allowed(state, preferences)

    def _by_point(self, state: IterationState) -> Assignment:
        """Each point reads its own row of D, so a link between two other points binds nothing."""
        medoids, pairs = state.medoids, self.problem.links.pairs
        labels = nearest_centres(self.points, state.centres, self.control)
        edited = np.unique(pairs[np.isin(pairs, medoids).any(axis=1)])
        stuck: list[int] = []
        for block in row_blocks(len(edited), BLOCK, self.control):
            rows = edited[block]
            cells = self.matrix.cells(rows, medoids)
            labels[rows] = cells.argmin(axis=1)
            stuck.extend(rows[np.isinf(cells).all(axis=1)])
        labels[medoids] = np.arange(self.k)
        if stuck:
            raise DeadEndError(Assignment(state, labels), int(stuck[0]))
        return Assignment(state, labels)


def _least_of_each(values: Floats, labels: Ints, k: int) -> Ints:
    """The row with the least value in each cluster; the earliest, among equals."""
    least = np.full(k, np.inf)
    np.minimum.at(least, labels, values)
    rows = np.flatnonzero(values == least[labels])
    return rows[np.unique(labels[rows], return_index=True)[1]]
