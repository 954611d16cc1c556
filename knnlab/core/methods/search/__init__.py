"""Local search for the lowest SSE that keeps every link. Its steps are its improvements.

The search runs first, in `core.local_search`; the steps then retell it with the final numbering.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.arrays import Ints
from knnlab.core.centres import by_first_row, cluster_means, squared_gaps
from knnlab.core.clustering import ClusterParameters, distinct_points_notes, require_enough_points
from knnlab.core.constraints.feasibility import require_feasible
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Cancelled, Control
from knnlab.core.exhibits import Curve, Exhibit, Mark, Marks, Series
from knnlab.core.methods.search.record import Cause, Improvement, Record, matched
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem
from knnlab.core.steps import Level, Step, Steps
from knnlab.i18n import Message, joined, msg, plural


@dataclass(frozen=True, kw_only=True)
class SearchParameters(ClusterParameters):
    effort: float = option(
        1.0,
        msg("Effort"),
        msg("How long to search: 2 allows twice the usual work, and may find a lower SSE."),
        minimum=0.01,
        maximum=1000,
        slider=(0.1, 10),
        main=True,
    )


PSEUDOCODE = {
    "restart": Line(msg("Make several starts, and keep the best parts:")),
    "start": Line(msg("Find a clustering that keeps the links"), 1),
    "repeat": Line(msg("Repeat, keeping what lowers the SSE:"), 1),
    "relocate": Line(msg("Move one centre elsewhere"), 2),
    "shift": Line(msg("Or let groups push one another aside"), 2),
    "stop": Line(msg("Until the effort is spent or starts agree")),
}

CAUSES = {
    Cause.RELOCATION: ("relocate", msg("A centre is moved to where it is needed more.")),
    Cause.LOOSENING: (
        "shift",
        msg("Groups may break cannot-links, at a price that rises until none is broken."),
    ),
    Cause.POLISH: (
        "shift",
        msg("Groups move alone, or swap clusters along a chain of cannot-links."),
    ),
    Cause.CROSSING: ("restart", msg("Two starts are combined, each where it does better.")),
}


def search(problem: Problem, parameters: SearchParameters, control: Control) -> Steps[Clustering]:
    k = parameters.k
    require_enough_points(problem, k)
    groups, record, stopped = Groups.of(len(problem.points), problem.links), Record(), False
    try:
        _explore(problem, groups, parameters, record, control)
    except Cancelled:
        if not record.improvements:
            raise
        stopped = True

    costs: list[float] = []
    previous = None
    for count, (found, labels) in enumerate(_numbered(record.improvements, groups, k), 1):
        centres = cluster_means(problem.points, labels, k)
        costs.append(float(squared_gaps(problem.points, labels, centres).sum()))
        curve = _curve(costs, len(record.improvements))
        exhibits: tuple[Exhibit, ...] = (curve,)
        if previous is None:
            line, message = "start", _opening(problem, costs[0])
        else:
            moved = np.flatnonzero(labels != previous)
            line, reason = _reason(found, record.improvements[count - 2])
            message = joined([reason, _outcome(problem, moved, costs)])
            exhibits = (Marks(moved, Mark.MOVED), curve)
        yield Step(line, message, Level.ITERATION, count, labels, centres, exhibits=exhibits)
        previous = labels

    closing = _closing(record, costs[-1], stopped)
    yield Step("stop", closing, Level.ITERATION, count, labels, centres, exhibits=(curve,))
    converged = record.settled and not stopped
    return Clustering(
        labels=labels,
        centres=centres,
        sse=costs[-1],
        iterations=count,
        converged=converged,
        notes=(*(() if converged else (closing,)), *distinct_points_notes(problem.points, k)),
    )


def _explore(
    problem: Problem, groups: Groups, parameters: SearchParameters, record: Record, control: Control
) -> None:
    k = parameters.k
    forced = k == 1 or groups.count <= k
    # In these cases the check is quick and always decides, so nothing need be compiled to fail.
    if forced or k == 2 or len(groups.contradictory):
        colours = require_feasible(problem, k, control)
    if forced:
        record.offer(colours[groups.first], 0.0, Cause.START)
        record.settled = True
        return

    from knnlab.core.methods.search.driver import Search

    Search(problem, groups, k, parameters.effort, control).run(record)


def _numbered(
    improvements: list[Improvement], groups: Groups, k: int
) -> Iterator[tuple[Improvement, Ints]]:
    """Each with its points' labels: the last numbered by first row, the others to match it."""
    numbers: list[Ints] = [by_first_row(improvements[-1].labels).argsort()]
    for later, earlier in pairwise(reversed(improvements)):
        if later.start == earlier.start:
            numbers.append(numbers[-1])
        else:
            numbers.append(matched(earlier.labels, numbers[-1][later.labels], k))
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


def _outcome(problem: Problem, moved: Ints, costs: list[float]) -> Message:
    change = plural(
        "{count} point changes cluster: {names}.",
        "{count} points change cluster: {names}.",
        len(moved),
        names=problem.names(moved, limit=3),
    )
    fall = msg("The SSE falls by {gain}, to {sse}.", gain=costs[-2] - costs[-1], sse=costs[-1])
    return joined([change, fall])


def _closing(record: Record, sse: float, stopped: bool) -> Message:
    if stopped:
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


ALGORITHM = Algorithm(
    key="search",
    title=msg("Local search"),
    summary=msg("Tries thousands of changes to find the lowest SSE that keeps every link."),
    task=Task.CLUSTER,
    parameters=SearchParameters,
    pseudocode=PSEUDOCODE,
    steps=search,
    links=LinkUse.HARD,
    advanced=True,
)
