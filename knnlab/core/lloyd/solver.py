"""The rules that a method gives to Lloyd's loop, and what each phase yields for the narrator."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.clustering import CentreParameters, require_enough_points, require_squarable
from knnlab.core.constraints.feasibility import require_feasible
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.errors import UndecidedError
from knnlab.core.links import Links
from knnlab.core.lloyd.placement import ClusterPreferences, Placement, Placer
from knnlab.core.numerics.centres import (
    cluster_means,
    nearest_centres,
    squared_gaps,
    sum_of_squares,
)
from knnlab.core.problem import Problem

LONGEST_TRAIL = 40


@dataclass(frozen=True, eq=False, kw_only=True)
class IterationState:
    """The centres, labels and costs between two phases. Frozen: a `Sweep` reads it later."""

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
    """The phase before the first iteration."""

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
    """Raised when cannot-links forbid every cluster to `row`. `assignment` holds up to there."""

    def __init__(self, assignment: Assignment, row: int) -> None:
        self.assignment, self.row = assignment, row


class Solver:
    """The phases of plain k-means. Another method replaces `assign`, and perhaps the others.

    Nothing here is random: the starting centres decide the whole run.
    """

    undecided: UndecidedError | None = None  # set if hard links are not known to be feasible

    def __init__(self, problem: Problem, parameters: CentreParameters, control: Control) -> None:
        require_enough_points(problem, parameters.k)
        if problem.start is not None:  # scaling can send a centre far beyond the points
            require_squarable(problem.points, problem.start)
        self.problem, self.parameters, self.control = problem, parameters, control
        self.points, self.k = problem.points, parameters.k

    def start(self, centres: Floats) -> Start:
        return Start(IterationState(centres=centres))

    def assign(self, state: IterationState) -> Assignment:
        """Each point takes its nearest centre; the first, among equals.

        `state.labels` are the old clusters, or None at first.
        """
        return Assignment(state, nearest_centres(self.points, state.centres, self.control))

    def refill(self, state: IterationState, empty: Ints, movable: Bools) -> Refill:
        """Give each `empty` cluster the movable group that is farthest from its own centre.

        No link can break, as the group moves whole and is then alone. None gives up its last group.
        """
        assert state.labels is not None
        groups = self.groups
        clusters = state.labels[groups.first]
        gaps = squared_gaps(self.points, state.labels, state.centres)
        remoteness = np.bincount(groups.of_point, gaps) / groups.sizes
        held = np.bincount(clusters[clusters >= 0], minlength=len(state.centres))
        candidates = np.flatnonzero(movable)
        taken: list[int] = []
        for group in candidates[np.argsort(-remoteness[candidates], kind="stable")]:
            if held[clusters[group]] > 1:
                held[clusters[group]] -= 1
                taken.append(group)
            if len(taken) == len(empty):
                break
        clusters[taken] = empty
        rows = np.flatnonzero(np.isin(groups.of_point, taken))
        return Refill(replace(state, labels=clusters[groups.of_point]), empty, rows)

    def update(self, state: IterationState) -> Update:
        """Move each centre to the mean of its cluster. No cluster is empty."""
        assert state.labels is not None
        means = cluster_means(self.points, state.labels, self.k)
        return Update(state, state.moved(means, self.cost(state.labels, means)), means)

    def cost(self, labels: Ints, means: Floats) -> float:
        """What the method lowers: here the SSE, as the scatter that the means leave unexplained."""
        # Huygens: total scatter = SSE + Σ size × |mean − centre|², so no pass over the points.
        centre, scatter = self._scatter
        sse = scatter - np.bincount(labels) @ np.square(means - centre).sum(axis=1)
        # A small difference of large sums has lost its digits.
        return float(sse if sse > 1e-6 * scatter else sum_of_squares(self.points, labels))

    @cached_property
    def groups(self) -> Groups:
        """What moves as one into an empty cluster: here, each point alone."""
        return Groups.of(len(self.points), Links.of())

    @cached_property
    def movable(self) -> Bools:
        """The groups that an empty cluster may take."""
        return np.ones(self.groups.count, dtype=bool)

    @cached_property
    def _scatter(self) -> tuple[Floats, float]:
        together = np.zeros(len(self.points), dtype=np.int32)
        centre = cluster_means(self.points, together, 1)
        return centre, float(squared_gaps(self.points, together, centre).sum())


class HardSolver(Solver):
    """The base of the methods that keep every link. Infeasible links are refused at once."""

    def __init__(self, problem: Problem, parameters: CentreParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        self._colouring: Ints | None = None
        try:
            self._colouring = require_feasible(problem, self.k, control)
        except UndecidedError as error:  # the run itself may yet find a way
            self.undecided = error
        self.groups = Groups.of(len(problem.points), problem.links)

    def nearest_allowed(
        self, state: IterationState, preferences: ClusterPreferences, *, repairs: bool = True
    ) -> Assignment:
        """In row order, each group takes the nearest cluster that no cannot-link forbids it.

        If all are forbidden, it `repairs` the dead end, or else raises `DeadEndError`.
        """
        groups = self.groups
        valid = self._colouring if state.labels is None else state.labels
        valid = None if valid is None else valid[groups.first]
        placement = Placer(groups, preferences, self.control).place(valid, repairs=repairs)
        assignment = Assignment(state, placement.clusters[groups.of_point], placement)
        if placement.stuck:
            row = int(groups.first[placement.dead_ends[-1]])
            raise DeadEndError(assignment, row)
        return assignment
