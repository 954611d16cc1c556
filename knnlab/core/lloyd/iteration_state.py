"""The state of a k-means run between two phases."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from knnlab.core.arrays import Floats, Ints

LONGEST_TRAIL = 40


@dataclass(frozen=True, eq=False, kw_only=True)
class IterationState:
    """Frozen, so that a `Sweep` can narrate from it long after the loop has gone on."""

    centres: Floats  # (k, d)
    labels: Ints | None = None  # (n,) int32
    iteration: int = 0
    trail: tuple[Floats, ...] = ()  # the earlier centres
    costs: tuple[float, ...] = ()  # after each iteration so far
    feature_weights: Floats | None = None  # a learned metric
    medoids: Ints = field(default_factory=lambda: np.empty(0, dtype=int))  # rows that are centres

    def moved(self, centres: Floats, cost: float) -> Self:
        """The state that ends an iteration."""
        trail = (*self.trail[-LONGEST_TRAIL:], self.centres)
        return replace(self, centres=centres, trail=trail, costs=(*self.costs, cost))
