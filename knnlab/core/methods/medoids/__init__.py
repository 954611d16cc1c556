"""Distance-based k-means: the centres are data points, and the links are written into D."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.arrays import Floats, Ints
from knnlab.core.centres import cluster_means, nearest_centres, squared_distances, squared_gaps
from knnlab.core.clustering import CentreParameters
from knnlab.core.control import Control
from knnlab.core.exhibits import Mark, Means, Segments, Stroke, marked
from knnlab.core.lloyd.assignment_state import BLOCK, ClusterPreferences
from knnlab.core.lloyd.hard import DEAD_END, FOLLOW, IN_ORDER, HardLloyd
from knnlab.core.lloyd.iteration_state import IterationState, labels_before
from knnlab.core.lloyd.loop import REPEAT, UNTIL, cost_change
from knnlab.core.lloyd.nearest import outcome, spokes, why_nearest
from knnlab.core.methods.medoids.distance_matrix import MOST_SHOWN, DistanceMatrix
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem, cluster_name
from knnlab.core.steps import Level, Step, Steps, Sweep
from knnlab.i18n import Message, joined, msg, plural


@dataclass(frozen=True, kw_only=True)
class MedoidParameters(CentreParameters):
    literal: bool = option(
        False,
        msg("Textbook version"),
        msg("Only edit the matrix. A link is then kept only if one of its points is a medoid."),
    )


class Medoids(HardLloyd):
    def __init__(self, problem: Problem, parameters: MedoidParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        self.matrix = DistanceMatrix(problem, self.groups, parameters.literal)
        self.medoids: Ints = np.empty(0, dtype=int)  # the row of each cluster's medoid

    def begin(self, frame: IterationState, origin: Message) -> Steps[IterationState]:
        told = [
            msg(
                "D holds each distance divided by {scale}, so from 0 to 1. "
                "A must-link sets its cell to 0, and a cannot-link to ∞.",
                scale=self.matrix.scale,
            )
        ]
        if len(self.points) > MOST_SHOWN:
            told.append(msg("It is too large to show: only the cells needed are computed."))
        yield Step("matrix", joined(told), Level.ITERATION, exhibits=self.matrix.shown())
        self.medoids = self._nearest_points(frame.centres)
        frame = self._with_medoids(replace(frame, centres=self.points[self.medoids]))
        names = self.problem.names(self.medoids, 4)
        chosen = msg("The medoids are {names}: no two are in one group.", names=names)
        shown = self.matrix.shown(self.medoids)
        yield frame.step("start", joined([origin, chosen]), Level.ITERATION, *shown)
        return frame

    def assign(self, frame: IterationState) -> Steps[Ints]:
        groups, medoids = self.groups, self.medoids
        nearest = nearest_centres(self.points, frame.centres, self.control)[groups.first]
        wishes = ClusterPreferences(nearest, partial(self.matrix.group_means, medoids), medoids)
        for block, distances in wishes.in_blocks(np.flatnonzero(groups.sizes > 1)):
            self.control.check()
            nearest[block] = distances.argmin(axis=1)
        labels, repairs = yield from self.place(
            frame,
            wishes,
            visited=self.rows,
            by_whole_group=True,
            extras=partial(self.matrix.shown, medoids),
        )
        rule = msg("Each group takes the allowed medoid with the smallest D.")
        yield self.assigned(frame, labels, rule, *repairs)
        return labels

    def move(self, frame: IterationState) -> Steps[IterationState]:
        labels = frame.labels
        assert labels is not None
        means = cluster_means(self.points, labels, self.k)
        message = msg("The mean of each cluster is found. It is seldom a data point.")
        yield frame.step("move", message, Level.PHASE, Means(means))
        gaps = squared_gaps(self.points, labels, means)
        self.medoids = _least_of_each(gaps, labels, self.k)
        moved = self._with_medoids(frame.moved(self.points[self.medoids], float(gaps.sum())))
        message = msg(
            "In each cluster, the point nearest to the mean becomes the medoid: {names}.",
            names=self.problem.names(self.medoids),
        )
        shown = Means(means), Segments(means, moved.centres, Stroke.CHOSEN)
        yield moved.step("move", joined([message, cost_change(moved)]), Level.ITERATION, *shown)
        return moved

    def _with_medoids(self, frame: IterationState) -> IterationState:
        return replace(frame, exhibits=(marked(self.medoids, Mark.MEDOID),))

    def _nearest_points(self, centres: Floats) -> Ints:
        """For each centre in turn, the nearest point of a group that has no medoid yet."""
        of_point, rows = self.groups.of_point, []
        taken = np.zeros(len(self.points), dtype=bool)
        for centre in centres:
            self.control.check()
            distances = squared_distances(self.points, centre[None])[:, 0]
            rows.append(np.where(taken, np.inf, distances).argmin())
            taken |= of_point == of_point[rows[-1]]
        return np.array(rows)


class LiteralMedoids(Medoids):
    """Each point reads its own row of D, so a link between two other points binds nothing."""

    def assign(self, frame: IterationState) -> Steps[Ints]:
        medoids, pairs = self.medoids, self.problem.links.pairs
        labels = nearest_centres(self.points, frame.centres, self.control)
        edited = np.unique(pairs[np.isin(pairs, medoids).any(axis=1)])
        narrate = partial(self._point_step, frame, medoids, labels)
        stuck: list[int] = []
        for start in range(0, len(edited), BLOCK):
            self.control.check()
            rows = edited[start : start + BLOCK]
            cells = self.matrix.cells(rows, medoids)
            labels[rows] = cells.argmin(axis=1)
            stuck.extend(rows[np.isinf(cells).all(axis=1)])
        labels[medoids] = np.arange(self.k)
        yield Sweep(int(stuck[0]) if stuck else len(labels), narrate, (labels,))
        if stuck:
            yield self._dead_end_step(frame, labels, int(stuck[0]))
            raise self.dead_end_error(int(stuck[0]))
        yield self.assigned(frame, labels, msg("Each point takes the medoid with the smallest D."))
        return labels

    def notes(self, labels: Ints) -> list[Message]:
        broken = int(self.problem.links.broken_by(labels).sum())
        note = plural(
            "The textbook version breaks {count} link: D only binds a point to a medoid.",
            "The textbook version breaks {count} links: D only binds a point to a medoid.",
            broken,
        )
        return [note] if broken else []

    def _point_step(self, frame: IterationState, medoids: Ints, labels: Ints, row: int) -> Step:
        cluster, name = int(labels[row]), self.problem.name(row)
        cells = self.matrix.cells(np.array([row]), medoids)[0]
        told = [why_nearest(name, cells, cluster), outcome(frame, row, cluster)]
        if medoids[cluster] == row:
            told = [
                msg("{name} is the medoid of {cluster}.", name=name, cluster=cluster_name(cluster))
            ]
        if len(forbidden := np.flatnonzero(np.isinf(cells))):
            rivals = self.problem.names(medoids[forbidden], 3)
            told.insert(0, msg("D is ∞ between {name} and {names}.", name=name, names=rivals))
        return frame.step(
            "nearest" if cells[cluster] else "follow",
            joined(told),
            Level.POINT,
            *spokes(self.points[row], frame.centres, cells, cluster, forbidden),
            *self.matrix.shown(medoids, row),
            marked(row),
            labels=labels_before(labels, row + 1),
            decides=row,
        )

    def _dead_end_step(self, frame: IterationState, labels: Ints, row: int) -> Step:
        name = self.problem.name(row)
        return frame.step(
            "dead_end",
            msg("Dead end: {name} cannot link with any medoid, so each D is ∞.", name=name),
            Level.ITERATION,
            marked(self.medoids, Mark.PROBLEM),
            marked(row),
            *self.matrix.shown(self.medoids, row),
            labels=labels_before(labels, row),
        )


def _least_of_each(values: Floats, labels: Ints, k: int) -> Ints:
    """The row with the least value in each cluster; the earliest, among equals."""
    least = np.full(k, np.inf)
    np.minimum.at(least, labels, values)
    rows = np.flatnonzero(values == least[labels])
    return rows[np.unique(labels[rows], return_index=True)[1]]


def medoids(problem: Problem, parameters: MedoidParameters, control: Control) -> Steps[Clustering]:
    method = LiteralMedoids if parameters.literal else Medoids
    return (yield from method(problem, parameters, control).run())


ALGORITHM = Algorithm(
    key="medoids",
    title=msg("Distance-based k-means (medoids)"),
    summary=msg("Uses data points as centres, and writes the links into the distance matrix."),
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
)
