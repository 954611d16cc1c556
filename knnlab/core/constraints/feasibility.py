"""Can k non-empty clusters keep every link? The answer is yes, no with a reason, or undecided."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.clustering import MAX_CLUSTERS, require_enough_points
from knnlab.core.constraints.colouring import PROVING_WORK, colour, fewest_colours
from knnlab.core.constraints.conflicts import Forest, conflict_from, minimised
from knnlab.core.constraints.exact_search import Uncolourable
from knnlab.core.constraints.groups import Groups, distinct
from knnlab.core.control import Budget, Control, OutOfWork
from knnlab.core.errors import InfeasibleError, InputError, UndecidedError
from knnlab.core.numerics.centres import cluster_means
from knnlab.core.problem import Problem
from knnlab.i18n import Message, Text, joined, msg, plural

FEASIBLE = "feasible"
IMPOSSIBLE = InfeasibleError.status
UNDECIDED = UndecidedError.status


@dataclass(frozen=True, eq=False)
class Feasibility:
    status: str
    message: Text
    colours: Ints | None = None  # if feasible, a valid cluster for each point; all k are used
    conflict: Ints = field(default_factory=lambda: np.empty(0, dtype=int))  # positions in the links
    minimal: bool = True  # False if the conflict may hold links that it does not need
    better_k: int | None = None  # a k with which every link can be kept, if this one fails


def check_feasibility(problem: Problem, k: int | None, control: Control) -> Feasibility:
    """Whether k clusters can keep every link. Without k, only a contradiction is impossible."""
    try:
        require_enough_points(problem, k)
    except InputError as error:
        return Feasibility(IMPOSSIBLE, error.message)
    groups = Groups.of(len(problem.points), problem.links)
    if k is None:
        return _with_any_k(problem, groups)
    if groups.count < k and not len(groups.contradictory):
        return _too_few_groups(problem, groups, k)
    try:
        colours = _colour_using_all(groups, k, control, problem.points)
    except Uncolourable as failure:
        return _impossible(problem, groups, k, failure.proof, control)
    except OutOfWork:
        message = msg(
            "The search reached its work limit without finding a clustering that keeps every link "
            "with k = {k}. One may still exist.",
            k=k,
        )
        better_k = _more_clusters(problem, groups, k, control)
        return Feasibility(UNDECIDED, _with_advice(message, better_k), better_k=better_k)
    message = msg("Every link can be kept with k = {k}.", k=k)
    return Feasibility(FEASIBLE, message, colours[groups.of_point])


def require_feasible(problem: Problem, k: int | None, control: Control) -> Ints:
    """A valid cluster for each point, with all k used. Raises `InputError` or its subclasses."""
    require_enough_points(problem, k)
    answer = check_feasibility(problem, k, control)
    if answer.colours is None:
        error = InfeasibleError if answer.status == IMPOSSIBLE else UndecidedError
        raise error(answer.message, problem.links[answer.conflict].triples())
    return answer.colours


def refuse_impossible(problem: Problem, k: int | None, control: Control) -> None:
    """Raise if the links are proved infeasible. An undecided check passes."""
    if len(problem.links):
        with suppress(UndecidedError):
            require_feasible(problem, k, control)


def _with_any_k(problem: Problem, groups: Groups) -> Feasibility:
    if not len(groups.contradictory):
        return Feasibility(FEASIBLE, msg("Every link can be kept."), groups.of_point)
    conflict, _ = conflict_from(groups, problem.links, None, groups.contradictory)
    return Feasibility(IMPOSSIBLE, _reason(problem, conflict, None), conflict=conflict)


def _colour_using_all(groups: Groups, k: int, control: Control, points: Floats) -> Ints:
    places = None
    if k > 2 and groups.degrees.max(initial=0) >= k:
        places = cluster_means(points, groups.of_point, groups.count)
    colours = colour(groups, k, control, places).astype(np.int32)
    # Any group that shares its colour can take an unused one instead.
    keeper = np.full(k, -1)
    keeper[colours] = np.arange(groups.count)
    unused = np.flatnonzero(keeper < 0)
    spare = np.flatnonzero(keeper[colours] != np.arange(groups.count))[: len(unused)]
    colours[spare] = unused[: len(spare)]
    return colours


def about_few_groups(count: int, k: int) -> Message:
    return plural(
        "The must-links tie the points into only {count} group, too few for {k} clusters.",
        "The must-links tie the points into only {count} groups, too few for {k} clusters.",
        count,
        k=k,
    )


def _too_few_groups(problem: Problem, groups: Groups, k: int) -> Feasibility:
    links, n = problem.links, len(problem.points)
    # Each link of a forest makes one group fewer, so this many leave exactly k − 1.
    joining = Forest(n, links.must_pairs, groups.first).edges()[-(n - k + 1) :]
    conflict = np.flatnonzero(links.must)[joining]
    advised = _with_advice(about_few_groups(groups.count, k), groups.count)
    return Feasibility(IMPOSSIBLE, advised, conflict=conflict, better_k=groups.count)


def _impossible(
    problem: Problem, groups: Groups, k: int, proof: Ints, control: Control
) -> Feasibility:
    conflict, minimal = conflict_from(groups, problem.links, k, proof)
    if not minimal:
        conflict, minimal = minimised(problem.links, conflict, k, Budget(PROVING_WORK, control))
    better_k = None if len(groups.contradictory) else _more_clusters(problem, groups, k, control)
    message = _with_advice(_reason(problem, conflict, k), better_k)
    return Feasibility(IMPOSSIBLE, message, None, conflict, minimal, better_k)


def _more_clusters(problem: Problem, groups: Groups, k: int, control: Control) -> int | None:
    places = cluster_means(problem.points, groups.of_point, groups.count)
    enough = max(fewest_colours(groups, k, places, control), k + 1)
    return enough if enough <= MAX_CLUSTERS else None


def _with_advice(message: Message, better_k: int | None) -> Message:
    if better_k is None:
        return message
    return joined([message, msg("Every link can be kept with k = {k}.", k=better_k)])


def _reason(problem: Problem, conflict: Ints, k: int | None) -> Message:
    links = problem.links[conflict]
    groups = Groups.of(len(problem.points), links)
    cannot, rows = links.cannot_pairs, distinct(links.pairs.ravel())
    a, b = (problem.name(int(row)) for row in cannot[0])
    if len(rows) == 1:
        return msg("{a} has a cannot-link with itself, which nothing can keep.", a=a)
    if k == 1:
        return msg("{a} and {b} cannot link, but there is only one cluster.", a=a, b=b)
    if len(rows) == 2:
        return msg("{a} and {b} have both a must-link and a cannot-link.", a=a, b=b)
    if k is None or len(cannot) == 1:
        return msg(
            "{a} and {b} cannot link, yet a chain of must-links through {names} joins them.",
            a=a,
            b=b,
            names=problem.names(rows[~np.isin(rows, cannot)]),
        )
    leaders = groups.first[distinct(groups.apart.ravel())]
    names: Message = problem.names(leaders)
    if links.must.any():
        names = msg("{names} (with the points must-linked to them)", names=names)
    if len(leaders) == k + 1:
        return msg(
            "{names} must all be in different clusters. That takes {count} clusters, and k is {k}.",
            names=names,
            count=k + 1,
            k=k,
        )
    if k == 2:
        return msg(
            "{names} form a loop of {count} cannot-links. Two clusters would have to alternate "
            "around it, which an odd number does not allow.",
            names=names,
            count=len(cannot),
        )
    return msg(
        "However {names} are shared among {k} clusters, one of these {count} links is broken.",
        names=names,
        k=k,
        count=len(links),
    )
