"""A cluster for each linked group, then the cheapest way to share out the free points."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control, OutOfWork
from knnlab.core.numerics.threads import cancellable

_MOST_NODES = 5000
_MOST_SECONDS = 20
_INFEASIBLE = 2  # SciPy's status
MOST_UNCOMPILED = 300  # points


@dataclass(frozen=True, eq=False)
class Room:
    """k clusters of `low` to `high` points, and the groups that must go in them.

    A *placement* is a cluster for each group of `linked`. The free points can complete it if no
    cluster is too full, and the points above `low` are no more than `spare` in all.
    """

    groups: Groups
    k: int
    low: int
    high: int

    @property
    def spare(self) -> int:
        return len(self.groups.of_point) - self.k * self.low

    @cached_property
    def linked(self) -> Ints:
        return np.flatnonzero(self.groups.linked)

    @cached_property
    def weights(self) -> Ints:
        return self.groups.sizes[self.linked]

    @cached_property
    def _graph(self) -> Groups:
        return self.groups.among(self.groups.linked)

    @cached_property
    def _rivals(self) -> list[list[int]]:
        return [self._graph.rivals(group).tolist() for group in range(len(self.linked))]

    def loads(self, placement: Ints) -> Ints:
        return np.bincount(placement, self.weights, self.k).astype(int)

    def holds(self, placement: Ints) -> bool:
        """Whether the sizes can still be met. The cannot-links are not looked at."""
        loads = self.loads(placement)
        return bool(loads.max() <= self.high and (loads - self.low).clip(0).sum() <= self.spare)

    def place_greedily(self, costs: Floats) -> Ints | None:
        """Each group takes its cheapest cluster that is allowed. None at a dead end.

        The largest go first, then those with many rivals, then those with the most to lose.
        """
        ranked = np.sort(costs, axis=1)
        regrets = ranked[:, min(1, self.k - 1)] - ranked[:, 0]
        order = np.lexsort((-regrets, -(self._graph.degrees // self.k), -self.weights))
        choices, weights = costs.argsort(axis=1).tolist(), self.weights.tolist()
        placement, loads, spare = [-1] * len(order), [0] * self.k, self.spare
        for group in order.tolist():
            barred = {placement[rival] for rival in self._rivals[group]}
            for cluster in choices[group]:
                load = loads[cluster] + weights[group]
                above = min(weights[group], max(load - self.low, 0))
                if cluster not in barred and load <= self.high and above <= spare:
                    placement[group], loads[cluster], spare = cluster, load, spare - above
                    break
            else:
                return None
        return np.array(placement, dtype=int)

    def place_exactly(self, control: Control, costs: Floats | None = None) -> Ints | None:
        """A cheap placement, by an integer program. None proves that there is none.

        Raises `OutOfWork` if it cannot tell.
        """
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import block_array, coo_array, eye_array, kron

        # A 0 or 1 for each group and cluster, then each cluster's points above `low`.
        count, k, apart = len(self.linked), self.k, self._graph.apart
        ends = np.arange(apart.size) // 2, apart.ravel()
        pairs = coo_array((np.ones(apart.size), ends), shape=(len(apart), count))
        rules = [
            ([kron(eye_array(count), np.ones((1, k))), None], 1, 1),
            ([kron(pairs, eye_array(k)), None], 0, 1),
            ([kron(self.weights[None], eye_array(k)), -eye_array(k)], -np.inf, self.low),
            ([None, coo_array(np.ones((1, k)))], 0, self.spare),
        ]
        heights = count, len(apart) * k, k, 1
        blocks, floors, ceilings = zip(*rules, strict=True)
        largest = np.append(np.ones(count * k), np.full(k, self.high - self.low))
        if costs is None:  # clusters are then interchangeable: the nth group needs only the first n
            ranks = np.lexsort((-self._graph.degrees, -self.weights)).argsort()
            largest[:-k] = (np.arange(k) <= ranks[:, None]).ravel()
        program = partial(
            milp,
            np.append(np.zeros(count * k) if costs is None else costs, np.zeros(k)),
            integrality=np.ones(len(largest)),
            bounds=Bounds(0, largest),
            constraints=LinearConstraint(
                block_array(blocks), np.repeat(floors, heights), np.repeat(ceilings, heights)
            ),
            options={"node_limit": _MOST_NODES, "time_limit": _MOST_SECONDS, "mip_rel_gap": 0.05},
        )
        answer = cancellable(program, control)
        if answer.status == _INFEASIBLE:
            return None
        if answer.x is None:
            raise OutOfWork
        return np.asarray(answer.x[:-k].reshape(count, k).argmax(axis=1))

    def place_anyhow(self, control: Control) -> Ints | None:
        """Any placement, or None if there is proved to be none. Raises `OutOfWork`."""
        rng = np.random.default_rng(0)
        for _ in range(10):
            if (found := self.place_greedily(rng.random((len(self.linked), self.k)))) is not None:
                return found
        return self.place_exactly(control)


def share_out(costs: Floats, low: Ints, high: Ints, prices: Floats) -> Ints:
    """A cluster for each row of `costs`, with `low` to `high` rows in each. It is exact.

    On a large table each row takes the least cost plus price. The `prices` are updated, and make
    the next call quick if its costs are close to these.
    """
    n, k = costs.shape
    if n <= MOST_UNCOMPILED:
        return _by_seats(costs, low, np.minimum(high, n - low.sum() + low))
    from knnlab.core.methods.balanced.paths import Flow, balance

    flow = Flow.empty(costs)
    flow.prices[:k] = prices
    balance(flow, low, high)
    prices[:] = flow.prices[:k] - flow.prices[k]
    return flow.labels


def _by_seats(costs: Floats, low: Ints, high: Ints) -> Ints:
    """Match rows to seats. A cluster's first `low` seats are so cheap that none stays empty."""
    from scipy.optimize import linear_sum_assignment

    nearest = costs.argmin(axis=1)
    sizes = np.bincount(nearest, minlength=len(low))
    if ((low <= sizes) & (sizes <= high)).all():
        return np.asarray(nearest)
    owners = np.repeat(np.arange(len(low)), high)
    is_required = np.arange(len(owners)) - (high.cumsum() - high)[owners] < low[owners]
    bonus = (len(low) + 1) * (np.ptp(costs) or 1)
    return np.asarray(owners[linear_sum_assignment(costs[:, owners] - bonus * is_required)[1]])
