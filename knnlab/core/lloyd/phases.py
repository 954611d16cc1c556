"""What each phase of Lloyd's loop has computed: all that a narrator needs to tell it."""

from dataclasses import dataclass

from knnlab.core.arrays import Floats, Ints
from knnlab.core.errors import UndecidedError
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.lloyd.placement import Placement


@dataclass(frozen=True, eq=False)
class Assignment:
    before: IterationState
    labels: Ints  # (n,) int32
    placement: Placement | None = None  # how they were reached, if cannot-links had a say


@dataclass(frozen=True, eq=False)
class Refill:
    after: IterationState
    clusters: Ints  # those that were empty
    rows: Ints  # the points that they took


@dataclass(frozen=True, eq=False)
class Start:
    """All that comes before the first iteration."""

    after: IterationState
    assignment: Assignment | None = None  # of the points that are placed once and for all
    refill: Refill | None = None


@dataclass(frozen=True, eq=False)
class Update:
    before: IterationState
    after: IterationState
    means: Floats  # (k, d); the new centres, unless those are medoids


@dataclass(frozen=True, eq=False)
class Ending:
    kept: IterationState  # the last if the run converged, else the one of lowest cost
    iterations: int
    converged: bool
    repeats: int | None = None  # the earlier iteration that the last one repeats, in a cycle
    renumbered: bool = False  # the last assignment gave the same clusters under other numbers

    @property
    def cost(self) -> float:
        return self.kept.costs[self.kept.iteration - 1]


Phase = Start | Assignment | Refill | Update | Ending


class DeadEndError(Exception):
    """No cluster is allowed to `row`, so `assignment` holds only up to there."""

    def __init__(self, assignment: Assignment, row: int, undecided: UndecidedError | None) -> None:
        self.assignment, self.row = assignment, row
        self.undecided = undecided  # set if the links are not known to be feasible
