"""The assignment that `fixed`, `cop` and `medoids` share, which keeps every link."""

from knnlab.core.arrays import Ints
from knnlab.core.constraints.feasibility import require_feasible
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.errors import UndecidedError
from knnlab.core.lloyd.assignment_state import ClusterPreferences
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.lloyd.phases import Assignment, DeadEndError
from knnlab.core.lloyd.placement import Placer
from knnlab.core.problem import Problem


class HardLinks:
    """The links closed into groups. Those that cannot all hold are refused at once."""

    def __init__(self, problem: Problem, k: int, control: Control) -> None:
        self._control = control
        self._colouring: Ints | None = None
        self.undecided: UndecidedError | None = None
        try:
            self._colouring = require_feasible(problem, k, control)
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
        placement = Placer(groups, preferences, valid, repairs, self._control).place()
        assignment = Assignment(state, placement.clusters[groups.of_point], placement)
        if placement.stuck:
            row = int(groups.first[placement.dead_ends[-1]])
            raise DeadEndError(assignment, row, self.undecided)
        return assignment
