"""The best clusterings found, in order."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.methods.search.state import NOISE


def is_lower(cost: float, other: float) -> bool:
    """By more than rounding could explain."""
    return cost < other * (1 - 1e-9) - NOISE


class Cause(Enum):
    START = auto()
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
