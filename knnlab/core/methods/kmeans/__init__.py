"""Lloyd's k-means: the baseline, which ignores the links. It is written in `core/lloyd/`."""

from knnlab.core.algorithm import Algorithm, Line, Task
from knnlab.core.clustering import CentreParameters
from knnlab.core.control import Control
from knnlab.core.lloyd.narrator import MOVE, REPEAT, START, UNTIL, Narrator
from knnlab.core.lloyd.solver import Solver
from knnlab.core.narration.steps import Steps
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import msg


def kmeans(problem: Problem, parameters: CentreParameters, control: Control) -> Steps[Clustering]:
    return (yield from Narrator(Solver(problem, parameters, control)).run())


ALGORITHM = Algorithm(
    key="kmeans",
    title=msg("K-means"),
    summary=msg("Groups the points around k centres, by distance alone."),
    purpose=msg("For round clusters. Start here."),
    task=Task.CLUSTER,
    parameters=CentreParameters,
    pseudocode={
        "start": START,
        "repeat": REPEAT,
        "assign": Line(msg("Give each point to its nearest centre"), 1),
        "move": MOVE,
        "until": UNTIL,
    },
    steps=kmeans,
    takes_start=True,
    takes_sparse=True,
)
