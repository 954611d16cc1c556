"""Lloyd's loop (assign the points, update the centres, repeat), and the best of several starts."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.clustering import CentreParameters
from knnlab.core.control import Control
from knnlab.core.lloyd.solver import DeadEndError, Ending, IterationState, Phase, Solver
from knnlab.core.numerics.centres import by_first_row, starting_centres
from knnlab.core.problem import Problem
from knnlab.i18n import msg


def lloyd(solver: Solver, centres: Floats) -> Iterator[Phase]:
    """Run from (k, d) `centres`, yielding each phase as it ends. The last is an `Ending`.

    The run converges when an assignment gives the same clusters again, under whatever numbers.
    With links it may cycle instead. Then, as at the limit of iterations, the state of lowest cost
    is kept, the latest among equals.
    """
    yield (start := solver.start(centres))
    state = best = start.after
    seen: dict[tuple[int, float], int] = {}
    for iteration in range(1, solver.parameters.max_iterations + 1):
        solver.control.report(None, msg("Iteration {iteration}", iteration=iteration))
        previous = replace(state, iteration=iteration)

        yield (assignment := solver.assign(previous))
        state = replace(previous, labels=assignment.labels)
        empty = np.flatnonzero(np.bincount(assignment.labels, minlength=solver.k) == 0)
        if len(empty):
            yield (refill := solver.refill(state, empty, solver.movable))
            state = refill.after

        labels = np.asarray(state.labels)
        if previous.costs and _same_clusters(labels, old := np.asarray(previous.labels), solver.k):
            kept = replace(previous, costs=(*previous.costs, previous.costs[-1]))
            yield Ending(kept, iteration, True, renumbered=not np.array_equal(labels, old))
            return

        yield (update := solver.update(state))
        state = update.after
        if not best.costs or state.costs[-1] <= best.costs[-1]:
            best = state

        # The same labels at the same cost mean a cycle.
        first_seen = seen.setdefault((zlib.crc32(labels.tobytes()), state.costs[-1]), iteration)
        if first_seen < iteration:
            break
    repeats = first_seen if first_seen < iteration else None
    yield Ending(replace(best, costs=state.costs), iteration, False, repeats)


def _same_clusters(labels: Ints, old: Ints, k: int) -> bool:
    """Whether two labellings, each with k clusters, differ at most by their numbering."""
    # If any renumbering turns the old labels into the new, it is the one that the rows write.
    new_number = np.zeros(k, dtype=labels.dtype)
    for part in slice(1000), slice(None):  # the first rows usually tell
        new_number[old[part]] = labels[part]
        if not np.array_equal(new_number[old[part]], labels[part]):
            return False
    return True


def draw_starts(solver: Solver) -> list[Floats]:
    """The starting centres of each restart. Those placed by hand belong to the first."""
    rng, starts = np.random.default_rng(solver.problem.seed), list[Floats]()
    for _ in range(solver.parameters.restarts):
        solver.control.check()
        given = None if starts else solver.problem.start
        starts.append(starting_centres(solver.points, solver.k, solver.parameters.init, rng, given))
    return starts


def best_start(solver: Solver) -> tuple[Floats, Ending | None]:
    """The start that ends best, and its ending: None if every start meets a dead end.

    Its clusters are numbered by first row, so they keep their colours whichever start wins.
    """
    starts = draw_starts(solver)
    runs = ((start, _ending(solver, start)) for start in starts)
    best, ending = min(runs, key=lambda each: each[1].cost if each[1] else math.inf)
    if ending is None or (best is starts[0] and solver.problem.start is not None):
        return best, ending
    ordered = best[by_first_row(np.asarray(ending.kept.labels))]
    # Ties go to the first centre, so another order may take another path.
    again = _ending(solver, ordered)
    if again and again.cost <= ending.cost + 1e-9 * abs(ending.cost):
        return ordered, again
    return best, ending


def best_kmeans(
    points: Floats, parameters: CentreParameters, seed: int, control: Control
) -> tuple[Floats, IterationState]:
    """For methods that run k-means unseen: the start that ends best, and where it ends."""
    start, ending = best_start(Solver(Problem(points, seed=seed), parameters, control))
    assert ending is not None, "plain k-means meets no dead end"
    return start, ending.kept


def _ending(solver: Solver, start: Floats) -> Ending | None:
    try:
        return next(phase for phase in lloyd(solver, start) if isinstance(phase, Ending))
    except DeadEndError:  # another start may avoid it
        return None
