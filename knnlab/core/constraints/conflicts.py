"""From a proof that the groups cannot be coloured to a few given links that cannot all hold."""

from contextlib import suppress

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.constraints.backtracking import Uncolourable
from knnlab.core.constraints.budget import Budget, OutOfWork
from knnlab.core.constraints.colouring import colour_exactly, double_cover
from knnlab.core.constraints.forest import Forest, cannot_links_between
from knnlab.core.constraints.groups import Groups
from knnlab.core.links import Links

# What setting up one more search costs, in the units of `Budget`.
_SETUP_WORK = 2000


def conflict_from(groups: Groups, links: Links, k: int | None, proof: Ints) -> tuple[Ints, bool]:
    """The positions of the links behind a proof, and whether its shape shows them to be minimal."""
    if k == 1:
        return np.flatnonzero(~links.must)[-1:], True
    if k is None or len(groups.contradictory):
        rivals, minimal = np.array([[proof[0], proof[0]]]), True
    elif k == 2:
        rivals, minimal = _odd_cycle(groups, int(proof[0])), True
    else:
        rivals = groups.apart[np.isin(groups.apart, proof).all(axis=1)]
        minimal = len(proof) == k + 1
    cannot = cannot_links_between(groups, links, rivals)
    ends = links.pairs[cannot].ravel()
    _, one_of_each = np.unique(groups.of_point[ends], return_index=True)
    forest = Forest(len(groups.of_point), links.must_pairs, ends[one_of_each])
    must = np.flatnonzero(links.must)[list(forest.joining(ends, groups))]
    return np.sort(np.concatenate([cannot, must])), minimal


def _odd_cycle(groups: Groups, start: int) -> Ints:
    """Walk from a group to itself in the other colour: the first loop of that walk is odd."""
    forest = Forest(2 * groups.count, double_cover(groups), np.array([2 * start]))
    walk: Ints = groups.apart[np.array(forest.path(2 * start, 2 * start + 1)) % len(groups.apart)]
    reached: dict[int, int] = {}
    group = start
    while group not in reached:
        reached[group] = len(reached)
        group = int(walk[reached[group]].sum()) - group
    return walk[reached[group] : len(reached)]


def smaller_conflict(links: Links, k: int, budget: Budget) -> tuple[Ints, bool] | None:
    """`conflict_from` for a few links among any number of points; None if they can all hold."""
    budget.spend(_SETUP_WORK + 2 * len(links))
    rows, pairs = np.unique(links.pairs.ravel(), return_inverse=True)
    compact = Links.of(pairs, links.must)
    groups = Groups.of(len(rows), compact)
    try:
        colour_exactly(groups, k, budget)
    except Uncolourable as failure:
        return conflict_from(groups, compact, k, failure.proof)
    return None


def minimised(links: Links, conflict: Ints, k: int, budget: Budget) -> tuple[Ints, bool]:
    """Drop each link that the conflict does not need. False if the work ran out first."""
    with suppress(OutOfWork):
        for position in conflict:
            rest = conflict[conflict != position]
            if len(rest) < len(conflict) and (found := smaller_conflict(links[rest], k, budget)):
                conflict = rest[found[0]]
                if found[1]:
                    break
        return conflict, True
    return conflict, False
