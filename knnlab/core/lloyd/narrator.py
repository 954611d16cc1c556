"""A whole run of k-means as steps, and the lines of pseudo-code that its family shares."""

from dataclasses import replace
from functools import partial

import numpy as np

from knnlab.core.algorithm import Line
from knnlab.core.arrays import Ints
from knnlab.core.clustering import distinct_points_notes
from knnlab.core.errors import UndecidedError
from knnlab.core.lloyd import steps
from knnlab.core.lloyd.loop import best_start, draw_starts, lloyd
from knnlab.core.lloyd.solver import (
    Assignment,
    DeadEndError,
    Ending,
    IterationState,
    Phase,
    Refill,
    Solver,
    Start,
    Update,
)
from knnlab.core.lloyd.steps import Snapshot
from knnlab.core.narration.calculation import MOST_BY_HAND
from knnlab.core.narration.exhibits import Exhibit, Mark, Marks, Means, marked
from knnlab.core.narration.steps import Level, Step, Steps, Sweep, mapped
from knnlab.core.numerics.centres import sum_of_squares
from knnlab.core.problem import Clustering, cluster_name
from knnlab.i18n import Message, joined, listing, msg, plural

MOST_MARKED = 200

START = Line(msg("Choose k starting centres"))
REPEAT = Line(msg("Repeat:"))
MOVE = Line(msg("Move each centre to its cluster’s mean"), 1)
UNTIL = Line(msg("Until no point changes cluster"))
IN_ORDER = Line(msg("For each point, in row order:"), 1)
FOLLOW = Line(msg("If its group is placed, follow it"), 2)
DEAD_END = msg("If none is allowed: dead end, repair")


class Narrator:
    """Turns Lloyd's phases into steps, on the lines "start", "assign", "move" and "until"."""

    cost_name = msg("SSE")
    rule = msg("Each point takes its nearest centre.")
    nearest_line = "assign"
    tabulates_distances = True  # False if points choose by something else

    def __init__(self, solver: Solver) -> None:
        self.solver, self.problem, self.name = solver, solver.problem, solver.problem.name

    def run(self) -> Steps[Clustering]:
        """Try each start of the solver unseen, then tell the best."""
        solver = self.solver
        single = solver.parameters.restarts == 1
        start = draw_starts(solver)[0] if single else best_start(solver)[0]
        try:
            for phase in lloyd(solver, start):
                yield from self.phase_steps(phase)
        except DeadEndError as dead_end:
            yield from self.dead_end(dead_end.assignment, dead_end.row)
            why = msg(
                "The textbook method stops at a dead end on {name}, although the links can all "
                "be kept. Try another start, or let it repair its dead ends.",
                name=self.name(dead_end.row),
            )
            raise solver.undecided or UndecidedError(why) from None
        assert isinstance(phase, Ending) and phase.kept.labels is not None
        labels = phase.kept.labels
        return Clustering(
            labels=labels,
            notes=(
                *([] if phase.converged else [_why_stopped(phase)]),
                *distinct_points_notes(solver.points, solver.k),
                *self.notes(labels),
            ),
            sse=sum_of_squares(solver.points, labels),
            iterations=phase.iterations,
            converged=phase.converged,
            centres=phase.kept.centres,
            start=start if single else None,
            feature_weights=phase.kept.feature_weights,
        )

    def phase_steps(self, phase: Phase) -> Steps[None]:
        match phase:
            case Start():
                yield from self.start(phase)
            case Assignment():
                with_table = partial(self._with_distances, phase.before)
                yield from (mapped(each, with_table) for each in self.assignment(phase))
            case Refill():
                yield self.refill_step(self.snapshot(phase.after), phase, "move")
            case Update():
                yield from self._means_then_update(phase)
            case Ending():
                yield self._ending_step(phase)

    def _with_distances(self, state: IterationState, step: Step) -> Step:
        if not self.tabulates_distances:
            return step
        marks = (e for e in step.exhibits if isinstance(e, Marks) and e.mark is Mark.FOCUS)
        row = next((int(each.rows[0]) for each in marks), None)
        table = steps.distance_table(self.problem, state, np.asarray(step.labels), row)
        return replace(step, exhibits=(table, *step.exhibits))

    def _means_then_update(self, update: Update) -> Steps[None]:
        """One point step for each mean, and the whole table on the step that follows."""
        labels, before = np.asarray(update.after.labels), self.snapshot(update.before)
        tables = steps.MeanTables(self.problem, labels, update.means)

        def mean_step(cluster: int) -> Step:
            shown = Means(update.means[: cluster + 1]), tables.filled_to(cluster)
            return before.step("move", tables.about(cluster), Level.POINT, *shown)

        yield Sweep(len(update.means), mean_step, (labels,))
        moved, *others = self.update(update)
        assert isinstance(moved, Step)
        asked = (tables.question(),) if self._is_by_hand(update.before) else ()
        yield replace(moved, exhibits=(*moved.exhibits, tables.filled_to(None), *asked))
        yield from others

    def _is_by_hand(self, state: IterationState) -> bool:
        count, features = self.problem.points.shape
        is_small = count <= MOST_BY_HAND and max(features, self.solver.k) <= steps.MOST_COLUMNS
        return self.tabulates_distances and is_small and state.feature_weights is None

    def snapshot(self, state: IterationState) -> Snapshot:
        return Snapshot(state, self.cost_name, self.exhibits(state))

    def exhibits(self, state: IterationState) -> tuple[Exhibit, ...]:
        """What every step of this state shows."""
        return ()

    def origin(self) -> Message:
        """How the starting centres were chosen."""
        given, parameters = self.problem.start, self.solver.parameters
        if parameters.restarts > 1:
            return msg("Of {count} starts tried, this one ends best.", count=parameters.restarts)
        if given is not None and len(given) >= parameters.k:
            return msg("The centres start where they were placed.")
        if given is not None and len(given):
            return msg("Some centres were placed; the others start on points drawn by lot.")
        if parameters.init == "random":
            return msg("The centres start on points drawn at random.")
        return msg(
            "The centres start on points drawn at random, with better odds for points far from "
            "the centres already drawn (k-means++)."
        )

    def start(self, start: Start) -> Steps[None]:
        yield self.snapshot(start.after).step("start", self.origin(), Level.ITERATION)

    def assignment(self, assignment: Assignment) -> Steps[None]:
        yield self.sweep(assignment, len(assignment.labels))
        yield self.summary_step(assignment, self.rule)

    def dead_end(self, assignment: Assignment, row: int) -> Steps[None]:
        """The steps of an assignment that stops at `row`; only hard links can stop one."""
        yield self.sweep(assignment, row)

    def sweep(self, assignment: Assignment, count: int) -> Sweep:
        """The steps of the first `count` points."""
        before, labels = self.snapshot(assignment.before), assignment.labels
        return Sweep(count, partial(self.point_step, before, labels), (labels,))

    def point_step(self, before: Snapshot, labels: Ints, row: int) -> Step:
        """The step in which a point takes its cluster, which is `labels[row]`."""
        place, centres, cluster = self.problem.points[row], before.state.centres, int(labels[row])
        why = steps.why_nearest_centre(self.problem, row, centres, cluster)
        shown = steps.spokes(place, centres, steps.distances_to(place, centres), cluster)
        told = [why, steps.outcome(before.state, row, cluster)]
        return before.decision(self.nearest_line, told, shown, labels, row)

    def summary_step(self, assignment: Assignment, *rule: Message) -> Step:
        """The step that closes the assignment: its rule, and who changed cluster."""
        before, labels = assignment.before, assignment.labels
        told, shown = list(rule), list[Exhibit]()
        if before.costs:
            changed = np.flatnonzero(labels != before.labels)
            count = steps.who_moves(self.problem, changed, limit=4)
            told.append(count if len(changed) else msg("No point changes cluster."))
            if 0 < len(changed) <= MOST_MARKED:
                shown.append(marked(changed, Mark.MOVED))
        if self._is_by_hand(before):
            shown.append(steps.distance_question(self.problem, before, labels, rule[0]))
        snapshot = self.snapshot(before)
        return snapshot.step("assign", joined(told), Level.PHASE, *shown, labels=labels)

    def refill_step(self, snapshot: Snapshot, refill: Refill, line: str) -> Step:
        message = plural(
            "{clusters} has no point, so it has no mean. It starts again from what lies farthest "
            "from its own centre and is free to move: {names}.",
            "{clusters} have no point, so they have no mean. They start again from what lies "
            "farthest from its own centre and is free to move: {names}.",
            len(refill.clusters),
            clusters=listing(map(cluster_name, refill.clusters)),
            names=self.problem.names(refill.rows),
        )
        return snapshot.step(line, message, Level.PHASE, marked(refill.rows, Mark.MOVED))

    def update(self, update: Update) -> Steps[None]:
        shifts = np.linalg.norm(update.means - update.before.centres, axis=1)
        message = msg(
            "Each centre moves to the mean of its points; {cluster} goes farthest, by {shift}.",
            cluster=cluster_name(int(shifts.argmax())),
            shift=shifts.max(),
        )
        after = self.snapshot(update.after)
        yield after.step("move", joined([message, cost_change(after)]), Level.ITERATION)

    def notes(self, labels: Ints) -> list[Message]:
        """What else the user must know about the result."""
        return []

    def _ending_step(self, ending: Ending) -> Step:
        settled = msg("No point has changed cluster, so the centres stay: the run is over.")
        if ending.renumbered:
            settled = msg(
                "These are the same clusters as before, under other numbers. "
                "They keep their old numbers, and the run is over."
            )
        told = [
            settled if ending.converged else _why_stopped(ending),
            msg("{name}: {cost}.", name=self.cost_name, cost=ending.cost),
        ]
        if len(self.problem.links):
            broken = int(self.problem.links.broken_by(np.asarray(ending.kept.labels)).sum())
            count = plural("{count} link is broken.", "{count} links are broken.", broken)
            told.append(count if broken else msg("Every link is kept."))
        last = self.snapshot(ending.kept)
        return last.step("until", joined(told), Level.ITERATION, iteration=ending.iterations)


def cost_change(after: Snapshot) -> Message:
    """What the iteration that has just ended did to the cost."""
    name, cost = after.cost_name, after.state.costs[-1]
    if len(after.state.costs) == 1:
        return msg("{name}: {cost}.", name=name, cost=cost)
    return msg("{name}: from {old} to {cost}.", name=name, old=after.state.costs[-2], cost=cost)


def _why_stopped(ending: Ending) -> Message:
    if ending.repeats is not None:
        return msg(
            "Iteration {last} gives the same clusters as iteration {first}, so the run would go "
            "round for ever. The best clusters seen, those of iteration {best}, are kept.",
            last=ending.iterations,
            first=ending.repeats,
            best=ending.kept.iteration,
        )
    return msg(
        "The run stops at iteration {last}, its limit, before it has settled. "
        "The best clusters seen, those of iteration {best}, are kept.",
        last=ending.iterations,
        best=ending.kept.iteration,
    )
