"""The steps of `medoids`, with the matrix D beside them."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.lloyd.assignment_narrator import HardNarrator, is_medoid
from knnlab.core.lloyd.narrator import cost_change
from knnlab.core.lloyd.solver import Assignment, IterationState, Start, Update
from knnlab.core.lloyd.steps import Snapshot, labels_before, outcome, spokes, why_nearest
from knnlab.core.methods.medoids.solver import MedoidSolver
from knnlab.core.narration.exhibits import Exhibit, Mark, Matrix, Means, Segments, Stroke, marked
from knnlab.core.narration.steps import Level, Step, Steps
from knnlab.i18n import Message, joined, msg, plural

MOST_SHOWN = 200


class MedoidNarrator(HardNarrator):
    solver: MedoidSolver
    rule = msg("Each group takes the allowed medoid with the smallest D.")
    tabulates_distances = False  # D is on show

    def exhibits(self, state: IterationState) -> tuple[Exhibit, ...]:
        return (marked(state.medoids, Mark.MEDOID),)

    def extras(self, state: IterationState, row: int) -> tuple[Exhibit, ...]:
        return self._matrix(state.medoids, row)

    def start(self, start: Start) -> Steps[None]:
        scale, has_links = self.solver.matrix.scale, len(self.problem.links) > 0
        told = [msg("D holds each distance divided by {scale}, so from 0 to 1.", scale=scale)]
        if has_links:
            told.append(msg("A must-link sets its cell to 0, and a cannot-link to ∞."))
        if len(self.visited) > MOST_SHOWN:
            told.append(msg("It is too large to show: only the cells needed are computed."))
        yield Step("matrix", joined(told), Level.ITERATION, exhibits=self._matrix())
        names = self.problem.names(start.after.medoids, 4)
        chosen = msg("The medoids are {names}: no two are in one group.", names=names)
        if not has_links:
            chosen = msg("The medoids are {names}.", names=names)
        shown = self._matrix(start.after.medoids)
        yield self.snapshot(start.after).step(
            "start", joined([self.origin(), chosen]), Level.ITERATION, *shown
        )

    def assignment(self, assignment: Assignment) -> Steps[None]:
        if self.solver.literal or not len(self.problem.links):
            yield self.sweep(assignment, len(assignment.labels))
            rule = msg("Each point takes the medoid with the smallest D.")
            yield self.summary_step(assignment, rule)
        else:
            yield from super().assignment(assignment)

    def dead_end(self, assignment: Assignment, row: int) -> Steps[None]:
        if not self.solver.literal:
            yield from self.turns(assignment)
            return
        yield self.sweep(assignment, row)
        state, name = assignment.before, self.name(row)
        message = msg("Dead end: {name} cannot link with any medoid, so each D is ∞.", name=name)
        shown = [marked(state.medoids, Mark.PROBLEM), marked(row), *self.extras(state, row)]
        labels = labels_before(assignment.labels, row)
        yield self.snapshot(state).step("dead_end", message, Level.ITERATION, *shown, labels=labels)

    def update(self, update: Update) -> Steps[None]:
        means, after = update.means, self.snapshot(update.after)
        message = msg("The mean of each cluster is found. It is seldom a data point.")
        yield self.snapshot(update.before).step("move", message, Level.PHASE, Means(means))
        message = msg(
            "In each cluster, the point nearest to the mean becomes the medoid: {names}.",
            names=self.problem.names(update.after.medoids),
        )
        shown = Means(means), Segments(means, update.after.centres, Stroke.CHOSEN)
        yield after.step("move", joined([message, cost_change(after)]), Level.ITERATION, *shown)

    def notes(self, labels: Ints) -> list[Message]:
        broken = int(self.problem.links.broken_by(labels).sum())
        note = plural(
            "The textbook version breaks {count} link: D only binds a point to a medoid.",
            "The textbook version breaks {count} links: D only binds a point to a medoid.",
            broken,
        )
        return [note] if broken else []

    def point_step(self, before: Snapshot, labels: Ints, row: int) -> Step:
        state, medoids = before.state, before.state.medoids
        cluster, name = int(labels[row]), self.name(row)
        cells = self.solver.matrix.cells(np.array([row]), medoids)[0]
        told = [why_nearest(name, cells, cluster), outcome(state, row, cluster)]
        if medoids[cluster] == row:
            told = [is_medoid(name, cluster)]
        if len(forbidden := np.flatnonzero(np.isinf(cells))):
            blockers = self.problem.names(medoids[forbidden], 3)
            told.insert(0, msg("D is ∞ between {name} and {names}.", name=name, names=blockers))
        line = "nearest" if cells[cluster] else "follow"
        shown = spokes(self.problem.points[row], state.centres, cells, cluster, forbidden)
        return before.decision(line, told, [*shown, *self.extras(state, row)], labels, row)

    def _matrix(self, medoids: Ints | None = None, row: int | None = None) -> tuple[Matrix, ...]:
        """The whole matrix if it is small, framing the cells that `row` reads, or the medoids."""
        if len(self.visited) > MOST_SHOWN:
            return ()
        columns = [] if medoids is None else medoids.tolist()
        lit = tuple((column if row is None else row, column) for column in columns)
        return (replace(self._whole, lit=lit),)

    @cached_property
    def _whole(self) -> Matrix:
        rows = self.visited
        names = tuple(map(self.problem.name, rows.tolist()))
        return Matrix(msg("Distance matrix D"), self.solver.matrix.cells(rows, rows), names, names)
