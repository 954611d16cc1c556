"""Giving a whole group to a cluster that has lost all its points."""

from dataclasses import replace

import numpy as np

from knnlab.core.arrays import Bools, Ints
from knnlab.core.centres import squared_gaps
from knnlab.core.constraints.groups import Groups
from knnlab.core.exhibits import Mark, marked
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.problem import Problem, cluster_name
from knnlab.core.steps import Level, Steps
from knnlab.i18n import listing, plural


def refill(
    problem: Problem, frame: IterationState, empty: Ints, groups: Groups, movable: Bools, line: str
) -> Steps[IterationState]:
    """Each `empty` cluster takes the movable group that is farthest from its own centre.

    No link can break: the group moves whole, to where it has no rival. No cluster gives up its
    last group.
    """
    assert frame.labels is not None
    clusters = frame.labels[groups.first]
    gaps = squared_gaps(problem.points, frame.labels, frame.centres)
    remoteness = np.bincount(groups.of_point, gaps) / groups.sizes
    held = np.bincount(clusters[clusters >= 0], minlength=len(frame.centres))
    candidates = np.flatnonzero(movable)
    taken: list[int] = []
    for group in candidates[np.argsort(-remoteness[candidates], kind="stable")]:
        if held[clusters[group]] > 1:
            held[clusters[group]] -= 1
            taken.append(group)
        if len(taken) == len(empty):
            break
    clusters[taken] = empty
    rows = np.flatnonzero(np.isin(groups.of_point, taken))
    refilled = replace(frame, labels=clusters[groups.of_point])
    message = plural(
        "{clusters} has no point, so it has no mean. It starts again from what lies farthest "
        "from its own centre and is free to move: {names}.",
        "{clusters} have no point, so they have no mean. They start again from what lies "
        "farthest from its own centre and is free to move: {names}.",
        len(empty),
        clusters=listing(map(cluster_name, empty)),
        names=problem.names(rows),
    )
    yield refilled.step(line, message, Level.PHASE, marked(rows, Mark.MOVED))
    return refilled
