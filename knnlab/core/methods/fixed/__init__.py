"""K-means constrained by the centres: linked points are pinned once, and never move again."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.arrays import NONE, TIE_TOLERANCE, Bools, Ints
from knnlab.core.centres import cluster_means, nearest_centres, squared_gaps
from knnlab.core.clustering import CentreParameters
from knnlab.core.control import Control
from knnlab.core.exhibits import Mark, marked
from knnlab.core.lloyd.hard import DEAD_END, HardLloyd
from knnlab.core.lloyd.iteration_state import IterationState, labels_before
from knnlab.core.lloyd.loop import MOST_MARKED, MOVE, REPEAT, START, UNTIL
from knnlab.core.lloyd.nearest import distances_to, nearer_than, nearest_step, spokes
from knnlab.core.lloyd.refill import refill
from knnlab.core.problem import Clustering, Problem, cluster_name
from knnlab.core.steps import Level, Step, Steps, Sweep
from knnlab.i18n import Message, joined, msg, plural


class Fixed(HardLloyd):
    @cached_property
    def movable(self) -> Bools:
        return ~self.linked

    @cached_property
    def _pinned(self) -> Ints:
        return np.flatnonzero(self.linked[self.groups.of_point])

    def begin(self, frame: IterationState, origin: Message) -> Steps[IterationState]:
        frame = yield from super().begin(frame, origin)
        if not len(self._pinned):
            yield frame.step(
                "pin", msg("There is no link, so this run is plain k-means."), Level.PHASE
            )
            return replace(frame, labels=np.full(len(self.points), NONE, dtype=np.int32))
        means = cluster_means(self.points, self.groups.of_point, self.groups.count)
        wishes = self.wishes_from(means, frame.centres)
        wishes = replace(wishes, nearest=np.where(self.linked, wishes.nearest, NONE))
        labels, repairs = yield from self.place(
            frame,
            wishes,
            visited=self._pinned,
            by_whole_group=True,
            lines={"follow": "pin", "nearest": "pin"},
        )
        frame = yield from self._leave_none_empty(replace(frame, labels=labels))
        frame = replace(frame, exhibits=(marked(self._pinned, Mark.PINNED),))
        pinned = msg(
            "The linked points are pinned, and will never change cluster: {names}.",
            names=self.problem.names(self._pinned),
        )
        yield frame.step("pin", joined([*repairs, pinned]), Level.ITERATION)
        return frame

    def _leave_none_empty(self, frame: IterationState) -> Steps[IterationState]:
        """A cluster that no free point is left to fill must get a group before the pins set."""
        assert frame.labels is not None
        unpinned = np.setdiff1d(np.arange(self.k), frame.labels[self._pinned])
        unfillable = unpinned[len(self.points) - len(self._pinned) :]
        if len(unfillable):
            return (
                yield from refill(self.problem, frame, unfillable, self.groups, self.linked, "pin")
            )
        return frame

    def assign(self, frame: IterationState) -> Steps[Ints]:
        assert frame.labels is not None
        pinned = self._pinned
        labels = nearest_centres(self.points, frame.centres, self.control)
        nearest = labels[pinned]
        labels[pinned] = frame.labels[pinned]
        yield Sweep(len(labels), partial(self._point_step, frame, labels), (labels,))
        yield self.assigned(frame, labels, msg("Each free point takes its nearest centre."))
        gaps = partial(squared_gaps, self.points[pinned], centres=frame.centres)
        regrets = gaps(labels[pinned]) - gaps(nearest) * (1 + TIE_TOLERANCE) ** 2
        if len(astray := pinned[regrets > 0]):
            yield self._astray_step(frame, labels, astray, int(pinned[regrets.argmax()]))
        return labels

    def _point_step(self, frame: IterationState, labels: Ints, row: int) -> Step:
        if self.linked[self.groups.of_point[row]]:
            step = self._pinned_step(frame, labels, row)
        else:
            step = nearest_step(self.problem, frame, labels, "nearest", row)
        shown = labels_before(labels, row + 1)
        shown[self._pinned] = labels[self._pinned]
        return replace(step, labels=shown)

    def _pinned_step(self, frame: IterationState, labels: Ints, row: int) -> Step:
        place, cluster = self.points[row], int(labels[row])
        distances = distances_to(place, frame.centres)
        words = {"name": self.problem.name(row), "cluster": cluster_name(cluster)}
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
        shown = [*spokes(place, frame.centres, distances, cluster), marked(row)]
        return frame.step("pinned", message, Level.POINT, *shown, labels=labels)

    def _astray_step(self, frame: IterationState, labels: Ints, astray: Ints, worst: int) -> Step:
        """Point out the pinned point that would gain most by moving."""
        step = self._pinned_step(frame, labels, worst)
        others = plural(
            "{count} other pinned point is in the same case.",
            "{count} other pinned points are in the same case.",
            len(astray) - 1,
        )
        return replace(
            step,
            level=Level.PHASE,
            message=joined([step.message, others]) if len(astray) > 1 else step.message,
            exhibits=(*step.exhibits, marked(astray[:MOST_MARKED], Mark.PROBLEM)),
        )


def fixed(problem: Problem, parameters: CentreParameters, control: Control) -> Steps[Clustering]:
    return (yield from Fixed(problem, parameters, control).run())


ALGORITHM = Algorithm(
    key="fixed",
    title=msg("K-means constrained by the centres"),
    summary=msg("Pins each linked point to a cluster at the start; only the free points move."),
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
)
