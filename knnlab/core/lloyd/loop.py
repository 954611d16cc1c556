"""Lloyd's loop: assign the points, move the centres, and repeat until nothing changes."""

import math
import zlib
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from knnlab.core.algorithm import Line
from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.centres import (
    by_first_row,
    cluster_means,
    nearest_centres,
    squared_gaps,
    starting_centres,
    sum_of_squares,
)
from knnlab.core.clustering import (
    CentreParameters,
    distinct_points_notes,
    require_enough_points,
    require_squarable,
)
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.errors import UndecidedError
from knnlab.core.exhibits import Mark, marked
from knnlab.core.links import Links
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.lloyd.nearest import nearest_step
from knnlab.core.lloyd.refill import refill
from knnlab.core.problem import Clustering, Problem, cluster_name
from knnlab.core.steps import Level, Step, Steps, Sweep, finish
from knnlab.i18n import Message, joined, msg, plural

# The loop's steps light the lines "start", "assign", "move" and "until".
START = Line(msg("Choose k starting centres"))
REPEAT = Line(msg("Repeat:"))
MOVE = Line(msg("Move each centre to its cluster’s mean"), 1)
UNTIL = Line(msg("Until no point changes cluster"))

MOST_MARKED = 200


class Lloyd:
    """Plain k-means. Its relatives override `begin`, `assign`, `move` or `cost`.

    Only the starting centres are random: a start decides its whole run.
    """

    cost_name = msg("SSE")

    def __init__(self, problem: Problem, parameters: CentreParameters, control: Control) -> None:
        require_enough_points(problem, parameters.k)
        if problem.start is not None:  # scaling can send a centre far beyond the points
            require_squarable(problem.points, problem.start)
        self.problem, self.parameters, self.control = problem, parameters, control
        self.points, self.k = problem.points, parameters.k

    def run(self) -> Steps[Clustering]:
        """Try each start unseen, then show the best."""
        starts, origin = self._starts()
        best = self._best_of(starts)[0] if len(starts) > 1 else starts[0]
        frame, iterations, doubt = yield from self._descend(best, origin)
        assert frame.labels is not None
        notes = [doubt] if doubt else []
        return Clustering(
            labels=frame.labels,
            notes=(*notes, *distinct_points_notes(self.points, self.k), *self.notes(frame.labels)),
            sse=sum_of_squares(self.points, frame.labels),
            iterations=iterations,
            converged=doubt is None,
            centres=frame.centres,
            start=best if len(starts) == 1 else None,
            feature_weights=frame.feature_weights,
        )

    def best_start(self) -> tuple[Floats, Ints | None]:
        """The start that ends best and its labels, without any step."""
        return self._best_of(self._starts()[0])

    def begin(self, frame: IterationState, origin: Message) -> Steps[IterationState]:
        """All that comes before the loop, once for each start; `origin` says how it was chosen."""
        yield frame.step("start", origin, Level.ITERATION)
        return frame

    def assign(self, frame: IterationState) -> Steps[Ints]:
        """The new labels, as int32. `frame` holds the old ones, or None at first."""
        labels = nearest_centres(self.points, frame.centres, self.control)
        narrate = partial(nearest_step, self.problem, frame, labels, "assign")
        yield Sweep(len(labels), narrate, (labels,))
        yield self.assigned(frame, labels, msg("Each point takes its nearest centre."))
        return labels

    def move(self, frame: IterationState) -> Steps[IterationState]:
        """End the iteration with new centres. No cluster of `frame` is empty."""
        assert frame.labels is not None
        means = cluster_means(self.points, frame.labels, self.k)
        moved = frame.moved(means, self.cost(frame.labels, means))
        shifts = np.linalg.norm(means - frame.centres, axis=1)
        message = msg(
            "Each centre moves to the mean of its points; {cluster} goes farthest, by {shift}.",
            cluster=cluster_name(int(shifts.argmax())),
            shift=shifts.max(),
        )
        yield moved.step("move", joined([message, cost_change(moved)]), Level.ITERATION)
        return moved

    def cost(self, labels: Ints, means: Floats) -> float:
        """What the method lowers: here the SSE, as the scatter that the means leave unexplained."""
        centre, scatter = self._scatter
        sse = scatter - np.bincount(labels) @ np.square(means - centre).sum(axis=1)
        # A small difference of large sums has lost its digits.
        return float(sse if sse > 1e-6 * scatter else sum_of_squares(self.points, labels))

    def notes(self, labels: Ints) -> list[Message]:
        """What else the user must know about the result."""
        return []

    def assigned(self, frame: IterationState, labels: Ints, *rule: Message) -> Step:
        """The step that closes the assignment: its rule, and who changed cluster."""
        if not frame.costs:
            return frame.step("assign", joined(rule), Level.PHASE, labels=labels)
        changed = np.flatnonzero(labels != frame.labels)
        count = plural(
            "{count} point changes cluster: {names}.",
            "{count} points change cluster: {names}.",
            len(changed),
            names=self.problem.names(changed, 4),
        )
        message = joined([*rule, count if len(changed) else msg("No point changes cluster.")])
        marks = [marked(changed, Mark.MOVED)] if 0 < len(changed) <= MOST_MARKED else []
        return frame.step("assign", message, Level.PHASE, *marks, labels=labels)

    @cached_property
    def groups(self) -> Groups:
        """What moves as one into an empty cluster: here, each point alone."""
        return Groups.of(len(self.points), Links.of())

    @cached_property
    def movable(self) -> Bools:
        """The groups that an empty cluster may take."""
        return np.ones(self.groups.count, dtype=bool)

    @cached_property
    def _scatter(self) -> tuple[Floats, float]:
        together = np.zeros(len(self.points), dtype=np.int32)
        centre = cluster_means(self.points, together, 1)
        return centre, float(squared_gaps(self.points, together, centre).sum())

    def _starts(self) -> tuple[list[Floats], Message]:
        """Given centres belong to the first start; the others are drawn afresh."""
        given, init, count = self.problem.start, self.parameters.init, self.parameters.restarts
        rng = np.random.default_rng(self.problem.seed)
        starts = []
        for index in range(count):
            self.control.check()
            starts.append(
                starting_centres(self.points, self.k, init, rng, None if index else given)
            )
        if count > 1:
            return starts, msg("Of {count} starts tried, this one ends best.", count=count)
        if given is not None and len(given) >= self.k:
            return starts, msg("The centres start where they were placed.")
        if given is not None and len(given):
            return starts, msg("Some centres were placed; the others start on points drawn by lot.")
        if init == "random":
            return starts, msg("The centres start on points drawn at random.")
        return starts, msg(
            "The centres start on points drawn at random, with better odds for points far from "
            "the centres already drawn (k-means++)."
        )

    def _best_of(self, starts: list[Floats]) -> tuple[Floats, Ints | None]:
        """Its clusters are numbered by first row, so they keep their colours whichever wins."""
        ends = ((*self._end_of(start), start) for start in starts)
        cost, labels, best = min(ends, key=lambda end: end[0])
        if labels is None or (best is starts[0] and self.problem.start is not None):
            return best, labels
        ordered = best[by_first_row(labels)]
        # Ties go to the first centre, so another order may take another path.
        new_cost, new_labels = self._end_of(ordered)
        return (ordered, new_labels) if new_cost <= cost + 1e-9 * abs(cost) else (best, labels)

    def _end_of(self, start: Floats) -> tuple[float, Ints | None]:
        try:
            frame, _, _ = finish(self._descend(start, joined([])))
        except UndecidedError:  # another start may avoid the dead end
            return math.inf, None
        return frame.costs[frame.iteration - 1], frame.labels

    def _descend(
        self, start: Floats, origin: Message
    ) -> Steps[tuple[IterationState, int, Message | None]]:
        """The frame to keep, the number of iterations, and why the run did not converge."""
        frame = yield from self.begin(
            IterationState(centres=start, cost_name=self.cost_name), origin
        )
        best, seen = frame, dict[tuple[int, float], int]()
        for iteration in range(1, self.parameters.max_iterations + 1):
            self.control.report(None, msg("Iteration {iteration}", iteration=iteration))
            previous = frame
            frame = yield from self._assign_and_refill(replace(frame, iteration=iteration))
            labels = np.asarray(frame.labels)
            if previous.costs and np.array_equal(labels, np.asarray(previous.labels)):
                frame = replace(frame, costs=(*frame.costs, frame.costs[-1]))
                settled = msg("No point has changed cluster, so the centres stay: the run is over.")
                yield frame.step("until", joined([settled, self._verdict(frame)]), Level.ITERATION)
                return frame, iteration, None
            frame = yield from self.move(frame)
            if not best.costs or frame.costs[-1] <= best.costs[-1]:
                best = frame
            first_seen = seen.setdefault((zlib.crc32(labels.tobytes()), frame.costs[-1]), iteration)
            if first_seen < iteration:
                break
        doubt = _why_stopped(iteration, first_seen, best.iteration)
        best = replace(best, costs=frame.costs)
        message = joined([doubt, self._verdict(best)])
        yield best.step("until", message, Level.ITERATION, iteration=iteration)
        return best, iteration, doubt

    def _assign_and_refill(self, frame: IterationState) -> Steps[IterationState]:
        labels = yield from self.assign(frame)
        frame = replace(frame, labels=labels)
        empty = np.flatnonzero(np.bincount(labels, minlength=self.k) == 0)
        if len(empty):
            return (
                yield from refill(self.problem, frame, empty, self.groups, self.movable, "move")
            )
        return frame

    def _verdict(self, frame: IterationState) -> Message:
        assert frame.labels is not None
        cost = msg("{name}: {cost}.", name=self.cost_name, cost=frame.costs[frame.iteration - 1])
        if not len(self.problem.links):
            return cost
        broken = int(self.problem.links.broken_by(frame.labels).sum())
        if not broken:
            return joined([cost, msg("Every link is kept.")])
        return joined(
            [cost, plural("{count} link is broken.", "{count} links are broken.", broken)]
        )


def cost_change(frame: IterationState) -> Message:
    """What the iteration that has just ended did to the cost."""
    name, cost = frame.cost_name, frame.costs[-1]
    if len(frame.costs) == 1:
        return msg("{name}: {cost}.", name=name, cost=cost)
    return msg("{name}: from {old} to {cost}.", name=name, old=frame.costs[-2], cost=cost)


def _why_stopped(iteration: int, first_seen: int, best: int) -> Message:
    if first_seen < iteration:
        return msg(
            "Iteration {last} gives the same clusters as iteration {first}, so the run would go "
            "round for ever. The best clusters seen, those of iteration {best}, are kept.",
            last=iteration,
            first=first_seen,
            best=best,
        )
    return msg(
        "The run stops at iteration {last}, its limit, before it has settled. "
        "The best clusters seen, those of iteration {best}, are kept.",
        last=iteration,
        best=best,
    )
