"""The few given links behind a conflict or an implied link, found by walking along the links."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.constraints.colouring import colour_exactly, double_cover
from knnlab.core.constraints.exact_search import Uncolourable
from knnlab.core.constraints.groups import Groups, pair_keys
from knnlab.core.control import Budget, OutOfWork
from knnlab.core.links import Links

# What setting up one more search costs, in the units of `Budget`.
_SETUP_WORK = 2000


class Forest:
    """The shortest paths from `roots`, one in each connected part of interest, along `pairs`."""

    def __init__(self, size: int, pairs: Ints, roots: Ints) -> None:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import breadth_first_order

        # One more node above the roots lets a single search grow every tree.
        edges = np.concatenate([pairs, np.column_stack([np.full(len(roots), size), roots])])
        graph = coo_array((np.ones(len(edges), bool), tuple(edges.T)), shape=(size + 1, size + 1))
        order, parent = breadth_first_order(graph, size, directed=False)
        rank = np.zeros(size + 1, dtype=np.int64)
        rank[order] = np.arange(len(order))
        edge = np.full(size, -1)
        for child, other in (pairs.T, pairs.T[::-1]):
            upward = np.flatnonzero(parent[child] == other)
            edge[child[upward]] = upward
        self._parent, self._rank, self._edge = parent.data, rank.data, edge.data

    def edges(self) -> Ints:
        """The positions in `pairs` of all the trees' edges."""
        edge = np.asarray(self._edge)
        return np.sort(edge[edge >= 0])

    def path(self, start: int, end: int) -> list[int]:
        """The positions in `pairs` of the edges from one node to another of its tree, in order."""
        outward, inward = [], []
        while start != end:
            if self._rank[start] > self._rank[end]:
                outward.append(self._edge[start])
                start = self._parent[start]
            else:
                inward.append(self._edge[end])
                end = self._parent[end]
        return outward + inward[::-1]

    def joining(self, rows: Iterable[int], groups: Groups) -> set[int]:
        """The edges that join each of `rows` to the others of its group."""
        of_point = groups.of_point
        ordered = sorted({(of_point[row], int(row)) for row in rows})
        neighbours = ((a, b) for (g, a), (h, b) in pairwise(ordered) if g == h)
        return {edge for a, b in neighbours for edge in self.path(a, b)}


def cannot_links_between(groups: Groups, links: Links, group_pairs: Ints) -> Ints:
    """The position of the last cannot-link between each of these pairs of rival groups."""
    wanted = np.zeros(groups.count, dtype=bool)
    wanted[group_pairs] = True
    first, second = wanted[groups.of_point][links.pairs].T
    positions = np.flatnonzero(first & second & ~links.must)
    keys = pair_keys(groups.of_point[links.pairs[positions]], groups.count)
    order = np.argsort(keys, kind="stable")
    found = np.searchsorted(keys[order], pair_keys(group_pairs, groups.count), side="right") - 1
    return positions[order[found]]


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
    """The pairs of rivals along a cycle of odd length, which two colours cannot colour.

    Walk from a group to itself in the other colour: the first loop of that walk is odd.
    """
    forest = Forest(2 * groups.count, double_cover(groups), np.array([2 * start]))
    walk: Ints = groups.apart[np.array(forest.path(2 * start, 2 * start + 1)) % len(groups.apart)]
    reached: dict[int, int] = {}
    group = start
    while group not in reached:
        reached[group] = len(reached)
        group = int(walk[reached[group]].sum()) - group
    return walk[reached[group] : len(reached)]


def smaller_conflict(links: Links, k: int, budget: Budget) -> tuple[Ints, bool] | None:
    """A conflict among a few links, as from `conflict_from`, or None if they can all hold."""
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
