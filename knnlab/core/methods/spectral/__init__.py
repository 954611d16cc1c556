"""Constrained spectral clustering (Wacquet, Poisson Caillault, Hamad and Hébert, 2013)."""

from dataclasses import replace

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.control import Control
from knnlab.core.methods.spectral.narration import SpectralNarrator
from knnlab.core.methods.spectral.solver import SpectralParameters, solve
from knnlab.core.narration.steps import Steps
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import msg


def spectral(
    problem: Problem, parameters: SpectralParameters, control: Control
) -> Steps[Clustering]:
    solution = solve(problem, parameters, control)
    return (yield from SpectralNarrator(problem, solution).run(parameters.width, control))


_LINKED = Algorithm(
    key="spectral",
    title=msg("Constrained spectral clustering"),
    summary=msg("Cuts a graph of similarities and links, so it finds clusters of any shape."),
    purpose=msg("For clusters of any shape, such as rings"),
    task=Task.CLUSTER,
    parameters=SpectralParameters,
    pseudocode={
        "graph": Line(msg("Join the points that are close")),
        "s": Line(msg("S ← the similarity of each pair")),
        "q": Line(msg("Q ← the links, as a matrix")),
        "mix": Line(msg("S′ ← αS + (1 − α)Q")),
        "eigen": Line(msg("V ← top k eigenvectors of normalised S′")),
        "embed": Line(msg("U ← the rows of V, scaled to length 1")),
        "kmeans": Line(msg("Run k-means on the rows of U")),
        "back": Line(msg("Give each point the cluster of its row")),
    },
    steps=spectral,
    links=LinkUse.SOFT,
)
_PLAIN = replace(
    _LINKED,
    title=msg("Spectral clustering"),
    summary=msg("Cuts a graph of similarities, so it finds clusters of any shape."),
    pseudocode={key: line for key, line in _LINKED.pseudocode.items() if key not in ("q", "mix")}
    | {"eigen": Line(msg("V ← top k eigenvectors of normalised S"))},
)
ALGORITHM = replace(_LINKED, unlinked=_PLAIN)
