"""Local search for the lowest SSE that keeps every link. Its steps are its improvements.

solver         the way in: when to start afresh, and when to stop
local_search   one start and its trials, made of the kernels in `moves` and `trials`
state          the kernels' arrays, and the record of improvements
compiled       how the kernels are compiled; `interpreted` runs them as they are, for small tables
narration      the steps, from that record
"""

from dataclasses import dataclass

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.clustering import ClusterParameters
from knnlab.core.control import Control
from knnlab.core.methods.search.narration import narrate
from knnlab.core.methods.search.solver import search_groups
from knnlab.core.narration.steps import Steps
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import msg


@dataclass(frozen=True, kw_only=True)
class SearchParameters(ClusterParameters):
    effort: float = option(
        1.0,
        msg("Effort"),
        msg("How long to search: 2 allows twice the usual work, and may find a lower SSE."),
        minimum=0.01,
        maximum=1000,
        slider=(0.1, 10),
        main=True,
    )


def search(problem: Problem, parameters: SearchParameters, control: Control) -> Steps[Clustering]:
    groups, record = search_groups(problem, parameters.k, parameters.effort, control)
    return (yield from narrate(problem, parameters.k, groups, record))


ALGORITHM = Algorithm(
    key="search",
    title=msg("Local search"),
    summary=msg("Tries thousands of changes to find the lowest SSE that keeps every link."),
    purpose=msg("For the lowest SSE that keeps every link"),
    task=Task.CLUSTER,
    parameters=SearchParameters,
    pseudocode={
        "restart": Line(msg("Make several starts, and keep the best parts:")),
        "start": Line(msg("Find a clustering that keeps the links"), 1),
        "repeat": Line(msg("Repeat, keeping what lowers the SSE:"), 1),
        "relocate": Line(msg("Move one centre elsewhere"), 2),
        "shift": Line(msg("Or let groups push one another aside"), 2),
        "stop": Line(msg("Until the effort is spent or starts agree")),
    },
    steps=search,
    links=LinkUse.HARD,
    advanced=True,
)
