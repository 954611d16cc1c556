"""The improvements that the search found, retold as steps with the final numbering."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.clustering import distinct_points_notes
from knnlab.core.constraints.groups import Groups
from knnlab.core.lloyd.steps import who_moves
from knnlab.core.methods.search.state import Cause, Improvement, SearchRecord
from knnlab.core.narration.exhibits import Curve, Exhibit, Mark, Marks, Series
from knnlab.core.narration.steps import Level, Step, Steps
from knnlab.core.numerics.centres import by_first_row, cluster_means, squared_gaps
from knnlab.core.problem import Clustering, Problem
from knnlab.core.scores import matching_numbers
from knnlab.i18n import Message, joined, msg, plural

CAUSES = {
    Cause.RELOCATION: ("relocate", msg("A centre is moved to where it is needed more.")),
    Cause.DISCOUNT: (
        "shift",
        msg("Groups may break cannot-links, at a price that rises until none is broken."),
    ),
    Cause.POLISH: (
        "shift",
        msg("Groups move alone, or swap clusters along a chain of cannot-links."),
    ),
    Cause.CROSSING: ("restart", msg("Two starts are combined, each where it does better.")),
}
BY_BELIEFS = msg(
    "With so many links, each group first tells those that it cannot link with which clusters it "
    "is likely to take, until they agree."
)


def narrate(problem: Problem, k: int, groups: Groups, record: SearchRecord) -> Steps[Clustering]:
    costs: list[float] = []
    previous = None
    for count, (found, labels) in enumerate(_numbered(record.improvements, groups), 1):
        centres = cluster_means(problem.points, labels, k)
        costs.append(float(squared_gaps(problem.points, labels, centres).sum()))
        curve = _curve(costs, len(record.improvements))
        exhibits: tuple[Exhibit, ...] = (curve,)
        if previous is None:
            line, message = "start", _opening(problem, costs[0])
            if found.cause is Cause.BELIEFS:
                message = joined([BY_BELIEFS, message])
        else:
            moved = np.flatnonzero(labels != previous)
            line, reason = _reason(found, record.improvements[count - 2])
            before, sse = costs[-2:]
            fall = msg("The SSE falls by {gain}, to {sse}.", gain=before - sse, sse=sse)
            message = joined([reason, who_moves(problem, moved, limit=3), fall])
            exhibits = (Marks(moved, Mark.MOVED), curve)
        yield Step(line, message, Level.ITERATION, count, labels, centres, exhibits=exhibits)
        previous = labels

    closing = _closing(record, costs[-1])
    yield Step("stop", closing, Level.ITERATION, count, labels, centres, exhibits=(curve,))
    converged = record.settled and not record.cancelled
    return Clustering(
        labels=labels,
        centres=centres,
        sse=costs[-1],
        iterations=count,
        converged=converged,
        notes=(*(() if converged else (closing,)), *distinct_points_notes(problem.points, k)),
    )


def _numbered(
    improvements: list[Improvement], groups: Groups
) -> Iterator[tuple[Improvement, Ints]]:
    """Each improvement with its points' labels, numbered to match those of the last."""
    numbers: list[Ints] = [by_first_row(improvements[-1].labels).argsort()]
    for later, earlier in pairwise(reversed(improvements)):
        if later.start == earlier.start:
            numbers.append(numbers[-1])
        else:
            numbers.append(matching_numbers(earlier.labels, numbers[-1][later.labels]))
    for found, number in zip(improvements, reversed(numbers), strict=True):
        yield found, number.astype(np.int32)[found.labels][groups.of_point]


def _curve(costs: list[float], total: int) -> Curve:
    name, count = msg("SSE"), len(costs)
    series = Series(name, np.arange(1, count + 1), np.array(costs))
    title, axis = msg("Best SSE so far"), msg("Improvement")
    return Curve(title, axis, name, (series,), cursor=count, x_range=(1, max(total, 2)))


def _opening(problem: Problem, sse: float) -> Message:
    if len(problem.links):
        return msg("The first clustering found that keeps every link has an SSE of {sse}.", sse=sse)
    return msg("The first clustering found has an SSE of {sse}.", sse=sse)


def _reason(found: Improvement, before: Improvement) -> tuple[str, Message]:
    if found.start != before.start and found.cause is not Cause.CROSSING:
        return "restart", msg("Start {start}, from new centres, does better.", start=found.start)
    return CAUSES[found.cause]


def _closing(record: SearchRecord, sse: float) -> Message:
    if record.cancelled:
        return msg("The search was stopped early: this is the best clustering it had found.")
    if not record.settled:
        return msg("The effort ran out while points were still moving. More may lower the SSE.")
    if not record.starts:
        return msg("No other clustering is possible with this k.")
    return plural(
        "After {count} trial, the lowest SSE found is {sse}. Nothing proves that none is lower.",
        "After {count} trials, the lowest SSE found is {sse}. Nothing proves that none is lower.",
        record.trials,
        sse=sse,
    )
