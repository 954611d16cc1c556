"""COP-k-means (Wagstaff, Cardie, Rogers and Schrödl, 2001), with a way out of its dead ends."""

from dataclasses import dataclass

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.arrays import Ints
from knnlab.core.centres import cluster_means
from knnlab.core.clustering import CentreParameters
from knnlab.core.constraints.propagation import propagate
from knnlab.core.control import Control
from knnlab.core.exhibits import Exhibit
from knnlab.core.lloyd.hard import DEAD_END, FOLLOW, IN_ORDER, HardLloyd
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.lloyd.loop import MOVE, REPEAT, START, UNTIL
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem
from knnlab.core.steps import Level, Step, Steps
from knnlab.i18n import Message, msg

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


class Cop(HardLloyd):
    def __init__(self, problem: Problem, parameters: CopParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        self.repairs = parameters.dead_end == "repair"
        self._by_mean = parameters.group_by == "mean"
        if self._by_mean:
            self._places = cluster_means(self.points, self.groups.of_point, self.groups.count)
        else:
            self._places = self.points[self.groups.first]

    def begin(self, frame: IterationState, origin: Message) -> Steps[IterationState]:
        yield Step("close", self._closure(), Level.ITERATION, exhibits=self._implied_links())
        return (yield from super().begin(frame, origin))

    def assign(self, frame: IterationState) -> Steps[Ints]:
        wishes = self.wishes_from(self._places, frame.centres)
        labels, repairs = yield from self.place(
            frame, wishes, visited=self.rows, by_whole_group=self._by_mean
        )
        rule = msg("Each point takes the nearest centre that its links allow.")
        yield self.assigned(frame, labels, rule, *repairs)
        return labels

    def _closure(self) -> Message:
        if not len(self.problem.links):
            return msg("There is no link, so this run is plain k-means.")
        return msg(
            "A chain of must-links makes a group, and a cannot-link keeps two whole groups apart. "
            "Groups of several points: {groups}. Pairs to keep apart: {pairs}.",
            groups=int((self.groups.sizes > 1).sum()),
            pairs=len(self.groups.apart),
        )

    def _implied_links(self) -> tuple[Exhibit, ...]:
        """What the closure adds to the given links, if that is little enough to draw."""
        if not 0 < len(self.problem.links) <= MOST_DRAWN:
            return ()
        return propagate(len(self.points), self.problem.links, None, self.control).drawn(MOST_DRAWN)


def cop(problem: Problem, parameters: CopParameters, control: Control) -> Steps[Clustering]:
    return (yield from Cop(problem, parameters, control).run())


ALGORITHM = Algorithm(
    key="cop",
    title=msg("Extended constrained k-means (COP)"),
    summary=msg("Each point takes the nearest centre that its links allow, at every iteration."),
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
)
