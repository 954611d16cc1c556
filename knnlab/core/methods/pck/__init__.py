"""PCK-means (Basu, Banerjee and Mooney, 2004): k-means that may break a link, at a price."""

from dataclasses import replace

import numpy as np

from knnlab.core.algorithm import Algorithm, LinkUse, Task
from knnlab.core.clustering import CentreParameters
from knnlab.core.control import Control
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.lloyd.loop import MOVE, REPEAT, START, UNTIL, Lloyd
from knnlab.core.methods.pck.penalised import ASSIGN, PRICE, Penalised, PenaltyParameters
from knnlab.core.problem import Clustering, Problem
from knnlab.core.steps import Steps, finish
from knnlab.i18n import Message, msg

PILOT_POINTS = 1000
PILOT_STARTS = 10
PILOT_ITERATIONS = 5


class _Piloted(Penalised):
    """Among many points, a poor start costs more than trying several on a sample."""

    def __init__(self, problem: Problem, parameters: PenaltyParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        rows = np.random.default_rng(problem.seed).choice(len(self.points), PILOT_POINTS, False)
        brief = CentreParameters(k=self.k, restarts=PILOT_STARTS, max_iterations=PILOT_ITERATIONS)
        pilot = Lloyd(Problem(self.points[rows], seed=problem.seed), brief, control)
        self.problem = replace(problem, start=finish(pilot.run()).centres)

    def begin(self, frame: IterationState, origin: Message) -> Steps[IterationState]:
        origin = msg(
            "The centres start where the best of {starts} short k-means runs on a sample of "
            "{count} points left them.",
            starts=PILOT_STARTS,
            count=PILOT_POINTS,
        )
        return (yield from super().begin(frame, origin))


def pck(problem: Problem, parameters: PenaltyParameters, control: Control) -> Steps[Clustering]:
    is_free = problem.start is None and (parameters.init, parameters.restarts) == ("kmeans++", 1)
    is_large = len(problem.points) > 2 * PILOT_POINTS and 10 * parameters.k <= PILOT_POINTS
    method = _Piloted if is_free and is_large else Penalised
    return (yield from method(problem, parameters, control).run())


ALGORITHM = Algorithm(
    key="pck",
    title=msg("PCK-means"),
    summary=msg("K-means that may break a link, at a price. For links that may be wrong."),
    task=Task.CLUSTER,
    parameters=PenaltyParameters,
    pseudocode={
        "start": START,
        "price": PRICE,
        "repeat": REPEAT,
        "assign": ASSIGN,
        "move": MOVE,
        "until": UNTIL,
    },
    steps=pck,
    links=LinkUse.SOFT,
    takes_start=True,
    advanced=True,
)
