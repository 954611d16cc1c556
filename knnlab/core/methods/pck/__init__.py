"""PCK-means (Basu, Banerjee and Mooney, 2004): k-means that may break a link, at a price."""

from dataclasses import dataclass, replace

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.control import Control
from knnlab.core.lloyd.narrator import MOVE, REPEAT, START, UNTIL
from knnlab.core.methods.pck.narration import PckNarrator
from knnlab.core.methods.pck.solver import PckSolver, PenaltyParameters, pilot_centres
from knnlab.core.narration.steps import Steps
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import msg

PRICE = Line(msg("Cost = ½ distance² + price of broken links"))
ASSIGN = Line(msg("Give each point its cheapest cluster"), 1)


@dataclass(frozen=True, kw_only=True)
class PckParameters(PenaltyParameters):
    pilot: bool = option(
        True,
        msg("Pilot starts"),
        msg(
            "Above 2,000 points, start from the best of 10 short k-means runs on a sample, "
            "in place of a single k-means++ draw."
        ),
    )


def pck(problem: Problem, parameters: PckParameters, control: Control) -> Steps[Clustering]:
    centres = pilot_centres(problem, parameters, control) if parameters.pilot else None
    if centres is not None:
        problem = replace(problem, start=centres)
    solver = PckSolver(problem, parameters, control)
    return (yield from PckNarrator(solver, piloted=centres is not None).run())


ALGORITHM = Algorithm(
    key="pck",
    title=msg("PCK-means"),
    summary=msg("K-means that may break a link, at a price. For links that may be wrong."),
    purpose=msg("For links that may be wrong"),
    task=Task.CLUSTER,
    parameters=PckParameters,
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
