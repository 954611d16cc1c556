"""K-means constrained by the centres: linked points are pinned once, and never move again."""

from dataclasses import replace

import numpy as np

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.arrays import NONE, TIE_TOLERANCE, Floats, Ints
from knnlab.core.clustering import CentreParameters
from knnlab.core.control import Control
from knnlab.core.lloyd.assignment_narrator import HardNarrator
from knnlab.core.lloyd.narrator import DEAD_END, MOST_MARKED, MOVE, REPEAT, START, UNTIL
from knnlab.core.lloyd.placement import ClusterPreferences
from knnlab.core.lloyd.solver import Assignment, HardSolver, IterationState, Start
from knnlab.core.lloyd.steps import Snapshot, distances_to, labels_before, nearer_than, spokes
from knnlab.core.methods import kmeans
from knnlab.core.narration.exhibits import Exhibit, Mark, marked
from knnlab.core.narration.steps import Level, Step, Steps
from knnlab.core.numerics.centres import cluster_means, nearest_centres, squared_gaps
from knnlab.core.problem import Clustering, Problem, cluster_name
from knnlab.i18n import joined, msg, plural


class FixedSolver(HardSolver):
    """Linked points are pinned at the start, and the others follow k-means."""

    def __init__(self, problem: Problem, parameters: CentreParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        self.movable = ~self.groups.linked
        self.pinned = np.flatnonzero(self.groups.linked[self.groups.of_point])

    def start(self, centres: Floats) -> Start:
        """Pin each linked group to the allowed centre nearest to its mean."""
        state, linked = IterationState(centres=centres), self.groups.linked
        means = cluster_means(self.points, self.groups.of_point, self.groups.count)
        preferences = ClusterPreferences.by_distance(means, centres, self.control)
        preferences = replace(preferences, nearest=np.where(linked, preferences.nearest, NONE))
        pins = self.nearest_allowed(state, preferences)
        state = replace(state, labels=pins.labels)
        # A cluster that no free point is left to fill must get a group before the pins set.
        unpinned = np.setdiff1d(np.arange(self.k), pins.labels[self.pinned])
        if len(unfillable := unpinned[len(self.points) - len(self.pinned) :]):
            refill = self.refill(state, unfillable, linked)
            return Start(refill.after, pins, refill)
        return Start(state, pins)

    def assign(self, state: IterationState) -> Assignment:
        """A pinned point stays, and a free one takes its nearest centre."""
        assert state.labels is not None
        labels = nearest_centres(self.points, state.centres, self.control)
        labels[self.pinned] = state.labels[self.pinned]
        return Assignment(state, labels)

    def regrets(self, assignment: Assignment) -> Floats:
        """The squared distance that each pinned point would save by moving, beyond rounding."""
        points, centres = self.points[self.pinned], assignment.before.centres
        own = squared_gaps(points, assignment.labels[self.pinned], centres)
        least = squared_gaps(points, nearest_centres(points, centres, self.control), centres)
        return own - least * (1 + TIE_TOLERANCE) ** 2


class FixedNarrator(HardNarrator):
    """Tells the pinning, then points out the pins that have become absurd."""

    solver: FixedSolver
    rule = msg("Each free point takes its nearest centre.")
    line, nearest_line = "pin", "nearest"

    def __init__(self, solver: FixedSolver) -> None:
        super().__init__(solver)
        self.visited = solver.pinned

    def exhibits(self, state: IterationState) -> tuple[Exhibit, ...]:
        return () if state.labels is None else (marked(self.solver.pinned, Mark.PINNED),)

    def start(self, start: Start) -> Steps[None]:
        assert start.assignment is not None
        yield from super().start(Start(start.assignment.before))
        repairs = yield from self.turns(start.assignment)
        if start.refill is not None:
            yield self.refill_step(Snapshot(start.after, self.cost_name), start.refill, "pin")
        pinned = msg(
            "The linked points are pinned, and will never change cluster: {names}.",
            names=self.problem.names(self.solver.pinned),
        )
        yield self.snapshot(start.after).step("pin", joined([*repairs, pinned]), Level.ITERATION)

    def assignment(self, assignment: Assignment) -> Steps[None]:
        """It ends on the pinned point that would gain most by moving, if any would."""
        yield from super().assignment(assignment)
        pinned, regrets = self.solver.pinned, self.solver.regrets(assignment)
        if not len(astray := pinned[regrets > 0]):
            return
        before, worst = self.snapshot(assignment.before), int(pinned[regrets.argmax()])
        step = self._pinned_step(before, assignment.labels, worst)
        others = plural(
            "{count} other pinned point is in the same case.",
            "{count} other pinned points are in the same case.",
            len(astray) - 1,
        )
        yield replace(
            step,
            level=Level.PHASE,
            message=joined([step.message, others]) if len(astray) > 1 else step.message,
            exhibits=(*step.exhibits, marked(astray[:MOST_MARKED], Mark.PROBLEM)),
        )

    def dead_end(self, assignment: Assignment, row: int) -> Steps[None]:
        yield from super().start(Start(assignment.before))
        yield from self.turns(assignment)

    def point_step(self, before: Snapshot, labels: Ints, row: int) -> Step:
        if self.solver.groups.linked[self.solver.groups.of_point[row]]:
            step = self._pinned_step(before, labels, row)
        else:
            step = super().point_step(before, labels, row)
        shown = labels_before(labels, row + 1)
        shown[self.solver.pinned] = labels[self.solver.pinned]
        return replace(step, labels=shown)

    def _pinned_step(self, before: Snapshot, labels: Ints, row: int) -> Step:
        place, cluster = self.problem.points[row], int(labels[row])
        distances = distances_to(place, before.state.centres)
        words = {"name": self.name(row), "cluster": cluster_name(cluster)}
        message = msg("{name} is pinned to {cluster}, so it stays there.", **words)
        if (nearer := nearer_than(cluster, distances)) is not None:
            message = msg(
                "{name} is nearer to {other}, at {near}, than to {cluster}, at {far}, "
                "but it is pinned to {cluster} and stays there.",
                other=cluster_name(nearer),
                near=distances[nearer],
                far=distances[cluster],
                **words,
            )
        shown = [*spokes(place, before.state.centres, distances, cluster), marked(row)]
        return before.step("pinned", message, Level.POINT, *shown, labels=labels)


def fixed(problem: Problem, parameters: CentreParameters, control: Control) -> Steps[Clustering]:
    if not len(problem.links):
        return (yield from kmeans.kmeans(problem, parameters, control))
    return (yield from FixedNarrator(FixedSolver(problem, parameters, control)).run())


ALGORITHM = Algorithm(
    key="fixed",
    title=msg("K-means constrained by the centres"),
    summary=msg("Pins each linked point to a cluster at the start; only the free points move."),
    purpose=msg("To see the simplest way of keeping links"),
    task=Task.CLUSTER,
    parameters=CentreParameters,
    pseudocode={
        "start": START,
        "pin": Line(msg("Pin each linked point to an allowed centre")),
        "dead_end": Line(DEAD_END, 1),
        "repeat": REPEAT,
        "assign": Line(msg("For each point:"), 1),
        "pinned": Line(msg("If it is pinned, leave it"), 2),
        "nearest": Line(msg("Else take the nearest centre"), 2),
        "move": MOVE,
        "until": UNTIL,
    },
    steps=fixed,
    links=LinkUse.HARD,
    takes_start=True,
    advanced=True,
    unlinked=kmeans.ALGORITHM,
)
