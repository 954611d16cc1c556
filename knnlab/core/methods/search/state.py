"""The arrays that the kernels work on, and the record of the best clusterings found.

Unlike knnlab's other arrays, these change in place.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.constraints.groups import Groups, pair_keys

# The cells of `tally`. A unit of work is roughly a nanosecond, but is counted, not timed.
WORK, MOVES, BROKEN = range(3)

# Beyond any cost, yet finite. A gap of -HUGE has the group evaluated again.
HUGE = 1e200
# The points lie between -1 and 1, so a cost below this may be nothing but rounding.
NOISE = 1e-26


class SearchState(NamedTuple):
    """n groups in k clusters, in d dimensions, with m cannot-links between groups."""

    points: Floats  # (n, d) the mean of each group
    weights: Floats  # (n,) its number of points
    offsets: Ints  # (n + 1,) where each group's part of `rivals` and `edges` begins
    rivals: Ints  # (2m,) the groups that it cannot link with
    edges: Ints  # (2m,) the number of each of those links
    penalty_row: Ints  # (n,) groups without rivals share row 0 of `penalties`, which stays zero

    labels: Ints  # (n,)
    sizes: Floats  # (k,) in points
    sums: Floats  # (k, d)
    centres: Floats  # (d, k), so that one group is measured against all centres at once

    prices: Floats  # (m,) what it costs to break each link
    penalties: Floats  # (rows, k) the prices that a group would pay in each cluster
    clashes: Ints  # (n,) how many of its rivals share its cluster

    # What the last evaluation of each group found, so that most need no other.
    second: Ints  # (n,) its best other cluster
    gaps: Floats  # (n,) how much more that one would cost
    slopes: Floats  # (n,) how fast the gap can close as those two centres move
    seen_drift: Floats  # (n,) the drift of those two centres at the time
    drift: Floats  # (k,) how far each centre has travelled
    last_centres: Floats  # (d, k) where the centres were when `drift` was last brought up to date

    kept: Ints  # (n,) the valid labels that a failed trial goes back to
    kept_costs: Floats  # (k,) the SSE of each of their clusters

    tally: Ints
    # Scratch space.
    costs: Floats  # (k,)
    changes: Floats  # (k,)
    parents: Ints  # (k,)
    chain: Ints  # (n,)
    seen: Ints  # (n,)


def empty_state(points: Floats, groups: Groups, k: int) -> SearchState:
    """Room for a search; `points` holds the mean of each group."""
    n, d = points.shape
    offsets, rivals = groups.adjacency
    ends = np.column_stack([np.repeat(np.arange(n), groups.degrees), rivals])
    edges = np.searchsorted(pair_keys(groups.apart, n), pair_keys(ends, n))
    linked = groups.degrees > 0
    # In the innermost loops, this spares Numba a check for negative indexes.
    index = np.uint32
    return SearchState(
        points=np.ascontiguousarray(points),
        weights=groups.sizes.astype(float),
        offsets=offsets.astype(index),
        rivals=rivals.astype(index),
        edges=edges.astype(index),
        penalty_row=(np.cumsum(linked) * linked).astype(index),
        labels=np.zeros(n, np.int64),
        sizes=np.zeros(k),
        sums=np.zeros((k, d)),
        centres=np.zeros((d, k)),
        prices=np.zeros(len(groups.apart)),
        penalties=np.zeros((linked.sum() + 1, k)),
        clashes=np.zeros(n, np.int64),
        second=np.zeros(n, np.int64),
        gaps=np.zeros(n),
        slopes=np.zeros(n),
        seen_drift=np.zeros(n),
        drift=np.zeros(k),
        last_centres=np.zeros((d, k)),
        kept=np.zeros(n, np.int64),
        kept_costs=np.zeros(k),
        tally=np.zeros(3, np.int64),
        costs=np.zeros(k),
        changes=np.zeros(k),
        parents=np.zeros(k, np.int64),
        chain=np.zeros(n, np.int64),
        seen=np.zeros(n, np.int64),
    )


def is_lower(cost: float, other: float) -> bool:
    """Whether a cost is lower than another by more than rounding could explain."""
    return cost < other * (1 - 1e-9) - NOISE


class Cause(Enum):
    START = auto()
    BELIEFS = auto()
    RELOCATION = auto()
    DISCOUNT = auto()
    POLISH = auto()
    CROSSING = auto()


@dataclass(frozen=True, eq=False)
class Improvement:
    labels: Ints  # of the groups; valid
    cause: Cause
    start: int  # from 1


class SearchRecord:
    def __init__(self) -> None:
        self.improvements: list[Improvement] = []
        self.cost = np.inf  # of the last one, in the search's own units
        self.starts = self.trials = 0
        self.settled = False  # whether no single move or chain can improve on the last one
        self.cancelled = False

    def offer(self, labels: Ints, cost: float, cause: Cause) -> None:
        """Keep a copy of the labels if they are the best yet."""
        if is_lower(cost, self.cost):
            self.improvements.append(Improvement(labels.astype(np.int16), cause, self.starts))
            self.cost, self.settled = cost, False
