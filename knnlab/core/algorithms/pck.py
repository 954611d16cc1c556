"""PCK-means (Basu, Banerjee and Mooney, 2004): k-means that may break a link, at a price."""

from knnlab.core.algorithm import Algorithm, LinkUse, Task
from knnlab.core.control import Control
from knnlab.core.lloyd.loop import MOVE, REPEAT, START, UNTIL
from knnlab.core.problem import Clustering, Problem
from knnlab.core.soft.penalised import ASSIGN, PRICE, Penalised, PenaltyParameters
from knnlab.core.steps import Steps
from knnlab.i18n import msg


def pck(problem: Problem, parameters: PenaltyParameters, control: Control) -> Steps[Clustering]:
    return (yield from Penalised(problem, parameters, control).run())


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
