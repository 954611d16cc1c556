"""COP-k-means (Wagstaff, Cardie, Rogers and Schrödl, 2001), with a way out of its dead ends.

In row order, each group takes the nearest centre that no cannot-link forbids. `textbook.py` spells
this out point by point. The fast form, which `fixed` and `medoids` share, is
`Placer.take_nearest_allowed` in `core/lloyd/placement.py`. It gives the same clusters, but visits
only the groups whose nearest centre is forbidden, and can repair a dead end.
"""

from dataclasses import dataclass

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.clustering import CentreParameters
from knnlab.core.constraints.propagation import propagate
from knnlab.core.control import Control
from knnlab.core.lloyd.assignment_narrator import HardNarrator
from knnlab.core.lloyd.narrator import DEAD_END, FOLLOW, IN_ORDER, MOVE, REPEAT, START, UNTIL
from knnlab.core.lloyd.placement import ClusterPreferences
from knnlab.core.lloyd.solver import Assignment, HardSolver, IterationState, Start
from knnlab.core.methods import kmeans
from knnlab.core.narration.exhibits import Exhibit
from knnlab.core.narration.steps import Level, Step, Steps
from knnlab.core.numerics.centres import cluster_means
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import msg

MOST_DRAWN = 300


@dataclass(frozen=True, kw_only=True)
class CopParameters(CentreParameters):
    dead_end: str = option(
        "repair",
        msg("At a dead end"),
        msg("What to do when cannot-links forbid every centre to a point."),
        choices={"repair": msg("Repair and go on"), "stop": msg("Stop, as in the textbook")},
    )
    group_by: str = option(
        "first",
        msg("A group follows"),
        msg("What chooses the centre for a group of must-linked points."),
        choices={"first": msg("Its first point"), "mean": msg("Its mean")},
    )


class CopSolver(HardSolver):
    def __init__(self, problem: Problem, parameters: CopParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        self.by_mean, self.repairs = parameters.group_by == "mean", parameters.dead_end == "repair"
        # A group chooses from where its first point is, or from its mean.
        if self.by_mean:
            self._places = cluster_means(self.points, self.groups.of_point, self.groups.count)
        else:
            self._places = self.points[self.groups.first]

    def assign(self, state: IterationState) -> Assignment:
        preferences = ClusterPreferences.by_distance(self._places, state.centres, self.control)
        return self.nearest_allowed(state, preferences, repairs=self.repairs)


class CopNarrator(HardNarrator):
    rule = msg("Each point takes the nearest centre that its links allow.")

    def __init__(self, solver: CopSolver) -> None:
        super().__init__(solver)
        self.by_whole_group = solver.by_mean

    def start(self, start: Start) -> Steps[None]:
        n, links, groups = len(self.problem.points), self.problem.links, self.solver.groups
        closure = msg(
            "A chain of must-links makes a group, and a cannot-link keeps two whole groups apart. "
            "Groups of several points: {groups}. Pairs to keep apart: {pairs}.",
            groups=int((groups.sizes > 1).sum()),
            pairs=len(groups.apart),
        )
        implied: tuple[Exhibit, ...] = ()
        if len(links) <= MOST_DRAWN:
            implied = propagate(n, links, None, self.solver.control).drawn(MOST_DRAWN)
        yield Step("close", closure, Level.ITERATION, exhibits=implied)
        yield from super().start(start)


def cop(problem: Problem, parameters: CopParameters, control: Control) -> Steps[Clustering]:
    if not len(problem.links):
        return (yield from kmeans.kmeans(problem, parameters, control))
    return (yield from CopNarrator(CopSolver(problem, parameters, control)).run())


ALGORITHM = Algorithm(
    key="cop",
    title=msg("Extended constrained k-means (COP)"),
    summary=msg("Each point takes the nearest centre that its links allow, at every iteration."),
    purpose=msg("For round clusters that keep every link"),
    task=Task.CLUSTER,
    parameters=CopParameters,
    pseudocode={
        "close": Line(msg("Close the links into groups")),
        "start": START,
        "repeat": REPEAT,
        "assign": IN_ORDER,
        "follow": FOLLOW,
        "nearest": Line(msg("Else take the nearest allowed centre"), 2),
        "dead_end": Line(DEAD_END, 2),
        "move": MOVE,
        "until": UNTIL,
    },
    steps=cop,
    links=LinkUse.HARD,
    takes_start=True,
    unlinked=kmeans.ALGORITHM,
)
