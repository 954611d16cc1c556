"""Lloyd's loop for the methods that keep every link."""

from functools import cached_property
from typing import Any

import numpy as np

from knnlab.core.algorithm import Line
from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.centres import nearest_centres, squared_distances
from knnlab.core.clustering import CentreParameters
from knnlab.core.constraints.feasibility import require_feasible
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.errors import UndecidedError
from knnlab.core.lloyd.assignment_narrator import AssignmentNarrator
from knnlab.core.lloyd.assignment_state import ClusterPreferences
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.lloyd.loop import Lloyd
from knnlab.core.lloyd.placement import Placer
from knnlab.core.problem import Problem
from knnlab.core.steps import Steps
from knnlab.i18n import Message, msg, plural

IN_ORDER = Line(msg("For each point, in row order:"), 1)
FOLLOW = Line(msg("If its group is placed, follow it"), 2)
DEAD_END = msg("If none is allowed: dead end, repair")


class HardLloyd(Lloyd):
    """Links that cannot all hold are refused before the first step."""

    repairs = True

    def __init__(self, problem: Problem, parameters: CentreParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        self._colouring: Ints | None = None
        self._undecided: UndecidedError | None = None
        try:
            self._colouring = require_feasible(problem, self.k, control)
        except UndecidedError as error:  # the run itself may yet find a way
            self._undecided = error

    @cached_property
    def groups(self) -> Groups:
        return Groups.of(len(self.points), self.problem.links)

    @cached_property
    def linked(self) -> Bools:
        """The groups that are not free points."""
        return (self.groups.sizes > 1) | (self.groups.degrees > 0)

    @cached_property
    def rows(self) -> Ints:
        return np.arange(len(self.points))

    def wishes_from(self, places: Floats, centres: Floats) -> ClusterPreferences:
        """Each group is measured from one place."""
        return ClusterPreferences(
            nearest_centres(places, centres, self.control),
            lambda groups: np.sqrt(squared_distances(places[groups], centres)),
        )

    def place(
        self, frame: IterationState, wishes: ClusterPreferences, **story: Any
    ) -> Steps[tuple[Ints, list[Message]]]:
        """Labels that keep every link, and a word on the dead ends. `story` goes to `Story`."""
        groups = self.groups
        valid = self._colouring if frame.labels is None else frame.labels
        valid = None if valid is None else valid[groups.first]
        placement = Placer(groups, wishes, valid, self.repairs, self.control).place()
        yield from AssignmentNarrator(
            problem=self.problem,
            groups=groups,
            frame=frame,
            wishes=wishes,
            placement=placement,
            **story,
        ).entries()
        if placement.stuck:
            raise self.dead_end_error(int(groups.first[placement.dead_ends[-1]]))
        count = len(placement.dead_ends)
        met = plural("{count} dead end was repaired.", "{count} dead ends were repaired.", count)
        return placement.clusters[groups.of_point], [met] if count else []

    def dead_end_error(self, row: int) -> UndecidedError:
        return self._undecided or UndecidedError(
            msg(
                "The textbook method stops at a dead end on {name}, although the links can all "
                "be kept. Try another start, or let it repair its dead ends.",
                name=self.problem.name(row),
            )
        )
