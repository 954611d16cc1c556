"""The search itself: labels out, and no sentences. Numba is loaded only when there is a choice."""

from knnlab.core.arrays import Ints
from knnlab.core.centres import by_first_row
from knnlab.core.clustering import require_enough_points
from knnlab.core.constraints.feasibility import require_feasible
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Cancelled, Control
from knnlab.core.methods.search.record import Cause, SearchRecord
from knnlab.core.problem import Problem


def lowest_sse_labels(problem: Problem, k: int, effort: float, control: Control) -> Ints:
    """k clusters that keep every link, numbered by first row. Raises as `require_feasible` does."""
    groups, record = search_groups(problem, k, effort, control)
    control.check()
    labels = record.improvements[-1].labels
    return by_first_row(labels).argsort()[labels][groups.of_point]


def search_groups(
    problem: Problem, k: int, effort: float, control: Control
) -> tuple[Groups, SearchRecord]:
    """Once it has a valid clustering, a cancelled search returns what it has found."""
    require_enough_points(problem, k)
    groups, record = Groups.of(len(problem.points), problem.links), SearchRecord()
    forced = k == 1 or groups.count <= k
    # In these cases the check is quick and always decides, so nothing need be compiled to fail.
    if forced or k == 2 or len(groups.contradictory):
        colours = require_feasible(problem, k, control)
    if forced:
        record.offer(colours[groups.first], 0.0, Cause.START)
        record.settled = True
        return groups, record

    from knnlab.core.methods.search.multistart import MultiStart

    try:
        MultiStart(problem, groups, k, effort, control).run(record)
    except Cancelled:
        if not record.improvements:
            raise
        record.cancelled = True
    return groups, record
