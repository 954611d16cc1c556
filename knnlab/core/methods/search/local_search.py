"""Starts and trials. Kernels run in short slices, between which the work can be cancelled."""

import math
from collections.abc import Callable

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.control import Control
from knnlab.core.methods.search.interpreted import kernels
from knnlab.core.methods.search.state import BROKEN, HUGE, NOISE, WORK, Cause, SearchState
from knnlab.core.numerics.centres import nearest_centres, squared_gaps, starting_centres
from knnlab.core.scores import matching_numbers

SLICE = 10_000_000  # of work
PYTHON_WORK = 12_000  # what the interpreter adds to a trial
SEEDING_SAMPLE = 4000  # groups among which k-means++ draws

# Prices are in units of the mean SSE of a group. At each sweep that leaves a link broken, its
# price gains a rise, and a share of itself called the growth. Slow rises find the better
# clusterings; growth is for links that can only be kept at a great cost.
START_STAGES = ((4000, 0.15, 0.0), (3000, 0.6, 0.0), (800, 1.0, 0.1))  # sweeps, rise, growth
HOLDING_PRICE = 2.0  # over √d, as the gaps between a group's costs are
TRIAL_SWEEPS, TRIAL_RISES, TRIAL_GROWTH = 600, (0.05, 0.5), 0.04
DISCOUNTS = (0.1, 0.7)
RELOCATING = 0.5  # the share of trials that move a centre; the others only lower prices
CHAINING = 2  # this many trials in k also swap chains, which are long when clusters are few
CANDIDATES = 2  # centres considered for a relocation
ALLOWED_RISE = 0.5  # the mean rise in SSE with which a trial is still kept, in the units of prices


class LocalSearch:
    """Iterated local search, in which a broken cannot-link has a price that keeps rising.

    After a successful `begin` or an `adopt`, `state.kept` is valid and `cost` is its SSE.
    No descent may take more work than `longest`.
    """

    def __init__(
        self,
        state: SearchState,
        rng: np.random.Generator,
        longest: float,
        control: Control,
        compiled: bool = True,
    ) -> None:
        self.state, self.cost = state, HUGE
        self._rng, self._longest, self._control = rng, longest, control
        self._kernels, self._view = kernels(state, compiled)
        self._k = len(state.sizes)
        self._unit = self._highest_price = 0.0

    @property
    def work(self) -> int:
        return int(self._view.tally[WORK])

    @property
    def must_compile(self) -> bool:
        """Whether the kernels are compiled ones, and have not been called yet."""
        return getattr(self._kernels.descend, "signatures", None) == []

    def begin(self, likely: Ints | None = None) -> bool:
        """Start from k-means++, and raise prices until no link is broken. False if that fails.

        `likely` labels, which keep most links already, are a start that prices hold from the first.
        """
        s = self.state
        s.prices[:] = 0
        self._load(self._filled(self._seeded_labels() if likely is None else likely))
        if likely is None:
            self._descend(10, 0.0, 0.0)
        squares = squared_gaps(s.points, s.labels, s.centres.T)
        self._unit = max(float(s.weights @ squares) / len(squares), NOISE)
        if likely is not None:
            s.prices[:] = HOLDING_PRICE * self._unit / s.points.shape[1] ** 0.5
            self._kernels.rebuild(self._view)
        for stage in START_STAGES:
            self._descend(*stage)
        if s.tally[BROKEN]:
            return False
        self._keep()
        return True

    def adopt(self, labels: Ints) -> None:
        """Go on from valid labels, at prices that no group can afford."""
        s = self.state
        s.prices[:] = 16 * s.points.shape[1] * s.weights.sum()
        self._load(labels)
        self._keep()

    def try_once(self) -> Cause:
        """Perturb, descend, and keep what helped."""
        s, draws = self.state, self._rng.random(6 + CANDIDATES)
        kind, pace, depth, chains, leniency = draws[:5].tolist()
        discount = DISCOUNTS[0] + depth * (DISCOUNTS[1] - DISCOUNTS[0])
        relocating = kind < RELOCATING or not len(s.prices)
        relocated = self._kernels.perturb(self._view, draws[5:], discount, relocating)
        rise = TRIAL_RISES[0] * (TRIAL_RISES[1] / TRIAL_RISES[0]) ** pace
        self._descend(TRIAL_SWEEPS, rise, TRIAL_GROWTH)
        if len(s.prices) and not s.tally[BROKEN] and chains * self._k < CHAINING:
            self._swap_chains()
            self._descend(TRIAL_SWEEPS, rise, TRIAL_GROWTH)
        if s.tally[BROKEN]:
            # Failures would otherwise drive the prices up without end.
            np.minimum(s.prices, self._highest_price, out=s.prices)
            self._kernels.rebuild(self._view)
        # The allowance is drawn from an exponential law, as in simulated annealing.
        self.cost = self._kernels.select(
            self._view, -ALLOWED_RISE * self._unit * math.log1p(-leniency)
        )
        s.tally[WORK] += PYTHON_WORK
        return Cause.RELOCATION if relocated else Cause.DISCOUNT

    def cross(self, labels: Ints) -> None:
        """Take from other valid labels each region where they do better."""
        self._load(matching_numbers(labels, self.state.kept)[labels])
        self.cost = self._kernels.select(self._view, 0.0)

    def polish(self) -> bool:
        """After `adopt`: move groups, skipping none, and swap chains. True once neither pays."""
        limit, settled = self.work + self._longest, False
        while not settled and self.work < limit:
            self._kernels.rebuild(self._view)
            self._swap_chains()
            self._descend(TRIAL_SWEEPS, 0.0, 0.0)
            before, self.cost = self.cost, self._kernels.select(self._view, 0.0)
            settled = self.cost >= before
        return settled

    def _seeded_labels(self) -> Ints:
        points, k = self.state.points, self._k
        sample = points[self._rng.permutation(len(points))[:SEEDING_SAMPLE]]
        centres = starting_centres(sample, k, "kmeans++", self._rng)
        self.state.tally[WORK] += k * (4 * PYTHON_WORK + len(points) + points.size // 4)
        return nearest_centres(points, centres, self._control)

    def _filled(self, labels: Ints) -> Ints:
        """The labels with a group in every cluster: identical points can leave one with none."""
        empty = np.flatnonzero(np.bincount(labels, minlength=self._k) == 0)
        if len(empty):
            spare = np.delete(np.arange(len(labels)), np.unique(labels, return_index=True)[1])
            labels[spare[: len(empty)]] = empty
        return labels

    def _load(self, labels: Ints) -> None:
        self.state.labels[:] = labels
        self._kernels.rebuild(self._view)

    def _keep(self) -> None:
        s = self.state
        s.kept[:] = s.labels
        self._highest_price = s.prices.max(initial=0)
        self._control.check()
        self.cost = self._kernels.select(self._view, HUGE)

    def _descend(self, sweeps: int, rise: float, growth: float) -> None:
        s, visits, step = self._view, sweeps * len(self.state.labels), rise * self._unit
        self._sliced(
            lambda visit, until: self._kernels.descend(s, visit, visits, until, step, growth),
            visits,
        )

    def _swap_chains(self) -> None:
        s = self._view
        self._sliced(lambda group, until: self._kernels.swap_chains(s, group, until), len(s.labels))

    def _sliced(self, advance: Callable[[int, int], int], end: int) -> None:
        position, limit = 0, self.work + self._longest
        while position < end and (work := self.work) < limit:
            self._control.check()
            position = advance(position, work + SLICE)
