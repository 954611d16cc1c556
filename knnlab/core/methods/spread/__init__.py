"""The links travel along the graph of nearest neighbours, by Gaussian-process regression on it.

graph        the neighbours, and the kernel G that says how well two points are connected
grouping     the must-link groups, once contradictions are overruled
placement    a cluster for each group: around anchors, or from `embedding`, with `separation`
regression   from the placed points to a score for every point
evidence     how far each link can be trusted
solver       the whole, and its result
likeness     the other way to spread, with no graph, which sorting by pages uses
questions    the "doubt" strategy of asking about pairs
narration    the steps
"""

from dataclasses import dataclass, replace

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.clustering import OptionalKParameters
from knnlab.core.control import Control
from knnlab.core.methods.spread.likeness import narrate_likeness, solve_by_likeness
from knnlab.core.methods.spread.narration import narrate
from knnlab.core.methods.spread.solver import solve
from knnlab.core.narration.steps import Steps
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import msg


@dataclass(frozen=True, kw_only=True)
class SpreadParameters(OptionalKParameters):
    along: str = option(
        "neighbours",
        msg("Spread along"),
        msg(
            "Sorting by pages uses likeness, which compares each point with the linked ones. "
            "It serves only if k is automatic."
        ),
        choices={"neighbours": msg("Nearest neighbours"), "likeness": msg("Likeness")},
    )


def spread(problem: Problem, parameters: SpreadParameters, control: Control) -> Steps[Clustering]:
    if parameters.along == "likeness" and parameters.k is None:
        return (yield from narrate_likeness(problem, solve_by_likeness(problem, control)))
    return (yield from narrate(problem, parameters.k, solve(problem, parameters.k, control)))


_WITH_LINKS = Algorithm(
    key="spread",
    title=msg("Spreading the links"),
    summary=msg("Carries each link from neighbour to neighbour, so a few sort a whole table."),
    purpose=msg("To sort a real table from a few links"),
    task=Task.CLUSTER,
    parameters=SpreadParameters,
    pseudocode={
        "graph": Line(msg("Join each point to its nearest neighbours")),
        "place": Line(msg("Place the linked points in clusters")),
        "flow": Line(msg("Let their colours flow along the edges:")),
        "point": Line(msg("A point takes its strongest colour"), 1),
        "doubt": Line(msg("Leave the doubtful points pale")),
    },
    steps=spread,
    links=LinkUse.SOFT,
    strategy="doubt",
    takes_sparse=True,
)
_WITHOUT_LINKS = replace(
    _WITH_LINKS,
    title=msg("Spreading by neighbours"),
    summary=msg("Starts each cluster from one point, and carries it from neighbour to neighbour."),
    pseudocode={**_WITH_LINKS.pseudocode, "place": Line(msg("Start each cluster from one point"))},
)
ALGORITHM = replace(_WITH_LINKS, unlinked=_WITHOUT_LINKS)
