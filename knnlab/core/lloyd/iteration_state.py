"""The state of a k-means run between two phases, and the steps that show it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.exhibits import Curve, Exhibit, Series
from knnlab.core.steps import Level, Step
from knnlab.i18n import Message, msg

LONGEST_TRAIL = 40


@dataclass(frozen=True, eq=False, kw_only=True)
class IterationState:
    """Frozen, so that a `Sweep` can narrate from it long after the loop has gone on."""

    centres: Floats
    labels: Ints | None = None
    iteration: int = 0
    trail: tuple[Floats, ...] = ()
    costs: tuple[float, ...] = ()  # after each iteration so far
    cost_name: Message
    exhibits: tuple[Exhibit, ...] = ()  # shown by every step, such as the pins
    feature_weights: Floats | None = None  # a learned metric

    def moved(self, centres: Floats, cost: float) -> Self:
        """The frame that ends an iteration."""
        trail = (*self.trail[-LONGEST_TRAIL:], self.centres)
        return replace(self, centres=centres, trail=trail, costs=(*self.costs, cost))

    def step(
        self, line: str, message: Message, level: Level, *exhibits: Exhibit, **changes: Any
    ) -> Step:
        """A step that shows this frame; `changes` replace fields of the `Step`."""
        fields: dict[str, Any] = {
            "iteration": self.iteration,
            "labels": self.labels,
            "centres": self.centres,
            "trail": self.trail,
            "exhibits": (*self.exhibits, *exhibits, *self._curves),
        }
        return Step(line, message, level, **(fields | changes))

    @cached_property
    def _curves(self) -> tuple[Curve, ...]:
        if not (done := len(self.costs)):
            return ()
        curve = Curve(
            msg("Cost by iteration"),
            msg("Iteration"),
            self.cost_name,
            (Series(self.cost_name, np.arange(1, done + 1), np.array(self.costs)),),
            cursor=min(self.iteration, done),
            x_range=(1, -(-done // 5) * 5),
        )
        return (curve,)


def labels_before(labels: Ints, row: int) -> Ints:
    """What a visit in row order has settled when it comes to `row`."""
    shown = labels.copy()
    shown[row:] = NONE
    return shown
