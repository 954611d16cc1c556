"""Lloyd's loop (Lloyd, 1982): assign the points, update the centres, repeat."""

import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.lloyd.phases import Ending, Phase
from knnlab.core.lloyd.refill import refill_empty
from knnlab.core.lloyd.solver import Solver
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
            yield (refill := refill_empty(solver, state, empty, solver.movable))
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

        first_seen = seen.setdefault((zlib.crc32(labels.tobytes()), state.costs[-1]), iteration)
        if first_seen < iteration:
            break
    repeats = first_seen if first_seen < iteration else None
    yield Ending(replace(best, costs=state.costs), iteration, False, repeats)


def _same_clusters(labels: Ints, old: Ints, k: int) -> bool:
    """Whether two labellings, each with k clusters, differ at most by their numbering."""
    new_number = np.zeros(k, dtype=labels.dtype)
    for part in slice(1000), slice(None):  # the first rows usually tell
        new_number[old[part]] = labels[part]
        if not np.array_equal(new_number[old[part]], labels[part]):
            return False
    return True
