"""Paths along links, for saying why two points are tied together."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.constraints.groups import Groups, pair_keys
from knnlab.core.links import Links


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
    chosen: Ints = positions[order[found]]
    return chosen
