"""The rule of k-means. The loop around it is in `core/lloyd/loop.py`."""

from knnlab.core.centres import nearest_centres
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.lloyd.phases import Assignment
from knnlab.core.lloyd.solver import Solver


class KMeansSolver(Solver):
    def assign(self, state: IterationState) -> Assignment:
        """Each point takes its nearest centre; the first, among equals."""
        return Assignment(state, nearest_centres(self.points, state.centres, self.control))
