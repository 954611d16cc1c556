"""The starts, each of which keeps the sizes and the links from its first labels to its last.

Similar groups have the lowest SSE. Mixed groups have the highest, on features that stand for
means, spreads and categories: this is anticlustering (Papenberg and Klau, 2021).
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control, OutOfWork
from knnlab.core.methods.balanced.placement import MOST_UNCOMPILED, Room, share_out
from knnlab.core.methods.balanced.sizes import Plan, even_sizes
from knnlab.core.methods.balanced.swaps import Swap, swap_while_better
from knnlab.core.numerics.centres import cluster_means, starting_centres
from knnlab.core.problem import Problem
from knnlab.i18n import msg

_MOST_ROUNDS = 300
_SMALL_GAIN = 1e-4  # of the SSE: a start pauses there
_SAMPLED, _LEAST_SAMPLED, _SAMPLE_ROUNDS = 8, 30, 10  # one row in 8, if that is 30 a cluster
_FEW_GROUPS = 48  # with fewer, starts are so quick that more are made
_MOST_MIXED_AGAIN = 1000  # points: above, one start leaves nothing to gain
_MOST_CHOICES = 200  # groups × clusters, for an integer program in each start
_SPREAD_WEIGHT = 0.5
_CATEGORY_WEIGHT = 10  # times the length of a row of numbers: no gain in them is worth a category


class Round(NamedTuple):
    labels: Ints
    sse: float
    means: Floats


@dataclass(eq=False)
class Record:
    """What one start did."""

    centres: Floats | None = None  # the first ones; mixed groups have none
    rounds: list[Round] = field(default_factory=list)
    unswapped: Ints = field(default_factory=lambda: np.empty(0, int))  # the labels before `swaps`
    swaps: list[Swap] = field(default_factory=list)
    labels: Ints = field(default_factory=lambda: np.empty(0, int))
    converged: bool = True


def best_start(problem: Problem, plan: Plan, mix: bool, starts: int, control: Control) -> Record:
    """Each start runs until it first pauses, and only the best is then finished."""
    solver = _Solver(problem, _evened(plan, control) if mix else plan, mix, control)
    starts *= max(1, _FEW_GROUPS // plan.room.groups.count)
    if mix and len(problem.points) > _MOST_MIXED_AGAIN:
        starts = 1

    def until_pause(start: int) -> tuple[Record, Iterator[None]]:
        control.report(start / starts, msg("Making the groups"))
        record = Record()
        work = solver.mixed(record) if mix else solver.similar(record)
        next(work, None)
        return record, work

    best, rest = min(map(until_pause, range(starts)), key=lambda each: solver.rank(each[0].labels))
    for _ in rest:
        pass
    return best


class _Solver:
    """What the starts share. `similar` or `mixed` makes one, and writes it in a `Record`."""

    def __init__(self, problem: Problem, plan: Plan, mix: bool, control: Control) -> None:
        self.plan, self.room, self.control = plan, plan.room, control
        self.rng, self.sign = np.random.default_rng(problem.seed), -1 if mix else 1
        self.origin = problem.points.mean(axis=0)
        self.points = problem.points - self.origin
        if mix:
            self.points, self.kinds = traits_of(problem)
        self.scatter = float(np.square(self.points).sum())
        groups = self.room.groups
        self.free = np.flatnonzero(~groups.linked[groups.of_point])

    def sse(self, labels: Ints, means: Floats | None = None) -> float:
        means = cluster_means(self.points, labels, self.room.k) if means is None else means
        return max(self.scatter - float(np.bincount(labels) @ np.vecdot(means, means)), 0)

    def rank(self, labels: Ints) -> float:
        """Lower is better. Rounded, so that the first of two equal starts wins on any machine."""
        return round(self.sign * self.sse(labels) / (self.scatter or 1), 11)

    def mixed(self, record: Record) -> Iterator[None]:
        """The free points are shuffled, sorted by kind and dealt like cards, then swapped."""
        room, rng, kinds = self.room, self.rng, self.kinds[self.free]
        placement = self._first_placement(rng.random((len(room.linked), room.k)))
        # Every seat, from the lowest: the emptiest clusters are filled first.
        loads = room.loads(placement)
        owners = np.repeat(np.arange(room.k), room.high - loads)
        levels = np.concatenate([np.arange(load, room.high) for load in loads])
        seats = owners[np.lexsort((rng.permutation(room.k)[owners], levels))[: len(kinds)]]
        dealt = np.empty_like(seats)
        dealt[np.lexsort((rng.random(len(kinds)), kinds))] = seats
        record.labels = self._labels(placement, dealt)
        self._swap(record, 1e-6)
        yield

    def similar(self, record: Record) -> Iterator[None]:
        """Lloyd's loop under the bounds, then swaps. It pauses whenever little is left to gain."""
        room, points, k = self.room, self.points, self.room.k
        is_small, prices = len(points) <= MOST_UNCOMPILED, np.zeros(k)
        centres = self._first_centres(prices)
        record.centres = centres + self.origin
        free, tied, placement = points[self.free], points[:0], None
        if len(room.linked):
            tied = cluster_means(points, room.groups.of_point, room.groups.count)[room.linked]
        for _ in range(_MOST_ROUNDS):
            self.control.check()
            # Squared distances, less a term that is the same for every centre.
            slopes, lengths = -2 * centres.T, np.vecdot(centres, centres)
            costs = free @ slopes
            costs += lengths
            wishes = (tied @ slopes + lengths + prices) * room.weights[:, None]
            if placement is None:
                options = [self._first_placement(wishes)]
            else:  # the linked groups move only if that helps
                moved = room.place_greedily(wishes) if len(tied) else None
                options = [placement]
                if moved is not None and (moved != placement).any():
                    options.insert(0, moved)
            before = record.rounds[-1].sse if record.rounds else np.inf
            for placement in options:
                loads = room.loads(placement)
                shared = share_out(costs, (room.low - loads).clip(0), room.high - loads, prices)
                labels = self._labels(placement, shared)
                centres = cluster_means(points, labels, k)
                if (sse := self.sse(labels, centres)) < before:
                    break
            else:
                break
            record.labels = labels
            record.rounds.append(Round(labels, sse, centres + self.origin))
            if not is_small and before - sse < _SMALL_GAIN * sse:
                yield
        else:
            record.converged = False
        if is_small:
            self._swap(record, 1e-10 * self.scatter)

    def _first_centres(self, prices: Floats) -> Floats:
        """Drawn centres. On a large table, they and the `prices` then settle on a sample."""
        room, n, k = self.room, len(self.points), self.room.k
        if n <= MOST_UNCOMPILED and k < 5:  # varied starts are then worth more than good ones
            return starting_centres(self.points, k, "random", self.rng)
        size, trials = n // _SAMPLED, 2 + int(np.log(k))
        if size <= max(MOST_UNCOMPILED, _LEAST_SAMPLED * k):
            return starting_centres(self.points, k, "kmeans++", self.rng, trials=trials)
        sample = self.points[self.rng.choice(n, size, replace=False)]
        centres = starting_centres(sample, k, "kmeans++", self.rng, trials=trials)
        low = np.full(k, max(room.low * size // n, 1))
        high = np.full(k, -(-room.high * size // n))
        for _ in range(_SAMPLE_ROUNDS):
            self.control.check()
            costs = np.vecdot(centres, centres) - 2 * sample @ centres.T
            centres = cluster_means(sample, share_out(costs, low, high, prices), k)
        return centres

    def _swap(self, record: Record, least_gain: float) -> None:
        record.unswapped = record.labels
        labels, record.swaps = swap_while_better(
            self.points, record.labels, self.room, self.sign, least_gain, self.rng, self.control
        )
        record.labels = labels.astype(np.int32)

    def _first_placement(self, costs: Floats) -> Ints:
        found = self.room.place_greedily(costs)
        if found is None and costs.size <= _MOST_CHOICES:
            costs = costs - costs.min(axis=1, keepdims=True)
            with suppress(OutOfWork):
                found = self.room.place_exactly(self.control, costs / (costs.max() or 1))
        if found is None:
            from scipy.optimize import linear_sum_assignment

            # The placement that is known to hold, with its clusters matched to these centres.
            totals = np.zeros((self.room.k, self.room.k))
            np.add.at(totals, self.plan.placement, costs)
            found = linear_sum_assignment(totals)[1][self.plan.placement]
        return found

    def _labels(self, placement: Ints, of_free: Ints) -> Ints:
        homes = np.zeros(self.room.groups.count, np.int32)
        homes[self.room.linked] = placement
        labels = homes[self.room.groups.of_point]
        labels[self.free] = of_free
        return labels


def _standardised(columns: Floats) -> Floats:
    columns = columns - columns.mean(axis=0)
    deviations = columns.std(axis=0)
    return np.asarray(columns / np.where(deviations > 1e-9, deviations, np.inf))


def traits_of(problem: Problem) -> tuple[Floats, Ints]:
    """The columns whose means the groups must share, and a number for each row's categories.

    A column with two values is a category.
    """
    dealt = [np.eye(codes.max() + 1)[codes] for codes in problem.dealt.values()]
    columns = np.column_stack([problem.points, *dealt])
    columns = columns - columns.min(axis=0)
    columns = columns[:, columns.any(axis=0)]
    columns /= columns.max(axis=0)
    is_category = ((columns == 0) | (columns == 1)).all(axis=0)
    numbers, categories = _standardised(columns[:, ~is_category]), columns[:, is_category]
    weight = _CATEGORY_WEIGHT * np.sqrt(numbers.shape[1] + 1)
    # A normal column's squares have a variance of 2. Those that vary less are not blown up.
    spreads = _SPREAD_WEIGHT * numbers**2 / np.sqrt(np.maximum(np.var(numbers**2, axis=0), 2))
    traits = np.column_stack([numbers, spreads, weight * categories, np.zeros(len(columns))])
    kinds = np.unique(traits[:, 2 * numbers.shape[1] :], axis=0, return_inverse=True)[1]
    return traits - traits.mean(axis=0), kinds.ravel()


def _evened(plan: Plan, control: Control) -> Plan:
    """The plan with sizes that differ by 1 at most, if the links allow: copies are of one size."""
    room = plan.room
    even = Room(room.groups, room.k, *even_sizes(len(room.groups.of_point), room.k))
    if even.holds(plan.placement):
        return Plan(even, plan.placement)
    with suppress(OutOfWork):
        if (placement := even.place_anyhow(control)) is not None:
            return Plan(even, placement)
    return plan
