"""Distance-based k-means: the centres are data points, and the links are written into D."""

from dataclasses import replace

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.control import Control
from knnlab.core.lloyd.narrator import DEAD_END, FOLLOW, IN_ORDER, REPEAT, UNTIL
from knnlab.core.methods.medoids.narration import MedoidNarrator
from knnlab.core.methods.medoids.solver import MedoidParameters, MedoidSolver
from knnlab.core.narration.steps import Steps
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import msg


def medoids(problem: Problem, parameters: MedoidParameters, control: Control) -> Steps[Clustering]:
    return (yield from MedoidNarrator(MedoidSolver(problem, parameters, control)).run())


_LINKED = Algorithm(
    key="medoids",
    title=msg("Distance-based k-means (medoids)"),
    summary=msg("Uses data points as centres, and writes the links into the distance matrix."),
    purpose=msg("For centres that are points of the data"),
    task=Task.CLUSTER,
    parameters=MedoidParameters,
    pseudocode={
        "matrix": Line(msg("D: distances; 0 must-link, ∞ cannot-link")),
        "start": Line(msg("Choose k points as medoids")),
        "repeat": REPEAT,
        "assign": IN_ORDER,
        "follow": FOLLOW,
        "nearest": Line(msg("Else take the allowed medoid of least D"), 2),
        "dead_end": Line(DEAD_END, 2),
        "move": Line(msg("New medoid: the point nearest the mean"), 1),
        "until": UNTIL,
    },
    steps=medoids,
    links=LinkUse.HARD,
    takes_start=True,
    advanced=True,
)
_PLAIN = replace(
    _LINKED,
    summary=msg("Like k-means, but each centre is one of the points."),
    pseudocode={
        "matrix": Line(msg("D: the distance of each pair")),
        "start": _LINKED.pseudocode["start"],
        "repeat": REPEAT,
        "assign": IN_ORDER,
        "follow": Line(msg("If it is a medoid, leave it"), 2),
        "nearest": Line(msg("Else take the medoid of least D"), 2),
        "move": _LINKED.pseudocode["move"],
        "until": UNTIL,
    },
)
ALGORITHM = replace(_LINKED, unlinked=_PLAIN)
