"""Agglomerative clustering under constraints (Davidson and Ravi, 2005).

linkages    the distance between two clusters
solver      the merges, and those that a cannot-link forbids
narration   the steps, and where the tree is cut
"""

from dataclasses import dataclass, replace

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.clustering import OptionalKParameters
from knnlab.core.control import Control
from knnlab.core.methods.hierarchical.linkages import LINKAGES
from knnlab.core.methods.hierarchical.narration import MergeNarrator
from knnlab.core.methods.hierarchical.solver import agglomerate
from knnlab.core.narration.steps import Steps
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import msg


@dataclass(frozen=True, kw_only=True)
class HierarchicalParameters(OptionalKParameters):
    linkage: str = option(
        "average",
        msg("Linkage"),
        msg("How the distance between two clusters is measured."),
        choices={key: linkage.title for key, linkage in LINKAGES.items()},
        main=True,
    )


def hierarchical(
    problem: Problem, parameters: HierarchicalParameters, control: Control
) -> Steps[Clustering]:
    linkage = LINKAGES[parameters.linkage]
    found = agglomerate(problem, parameters.k, linkage, control)
    return (yield from MergeNarrator(problem, parameters.k, found, control).run(linkage))


_LINKED = Algorithm(
    key="hierarchical",
    title=msg("Hierarchical clustering"),
    summary=msg("Merges the two nearest clusters again and again, into a tree. It needs no k."),
    purpose=msg("For a tree of clusters, without choosing k"),
    task=Task.CLUSTER,
    parameters=HierarchicalParameters,
    pseudocode={
        "start": Line(msg("Each point or must-link group is a cluster")),
        "repeat": Line(msg("Repeat with the two nearest clusters:")),
        "forbid": Line(msg("If a cannot-link parts them, skip them"), 1),
        "merge": Line(msg("Otherwise merge them"), 1),
        "cut": Line(msg("Cut the tree into k, or in its largest gap")),
    },
    steps=hierarchical,
    links=LinkUse.HARD,
    takes_sparse=True,
)
_PLAIN_LINES = {
    "start": Line(msg("Each point is a cluster")),
    "repeat": Line(msg("Repeat:")),
    "merge": Line(msg("Merge the two nearest clusters"), 1),
    "cut": _LINKED.pseudocode["cut"],
}
ALGORITHM = replace(_LINKED, unlinked=replace(_LINKED, pseudocode=_PLAIN_LINES))
