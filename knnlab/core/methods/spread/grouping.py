"""Groups of linked points. When the links contradict each other, few of them are overruled."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.constraints.groups import Groups, mutual_rivals
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.methods.spread.graph import NeighbourGraph
from knnlab.core.numerics.centres import cluster_means

_ATTEMPTS = 8
_RETRIED_LINKS = 2000  # the attempts after the first go through at most this many links in all


def vote_matrix(size: int, pairs: Ints, votes: Floats) -> Any:
    """The symmetric CSR array of the sums of the votes on each pair, without its diagonal."""
    from scipy.sparse import csr_array

    distinct = pairs[:, 0] != pairs[:, 1]
    first, second = pairs[distinct].T
    ends = np.concatenate([first, second]), np.concatenate([second, first])
    return csr_array((np.tile(votes[distinct], 2), ends), shape=(size, size))


def _by_kind(votes: Floats) -> Ints:
    """The order of the links by kind: cannot-links, which found the clusters, then must-links.

    An estimator is given one list of each, so nothing may depend on how they were interleaved.
    """
    return np.argsort(votes > 0, kind="stable")


@dataclass(frozen=True, eq=False)
class LinkedGroups:
    """The must-link groups of the linked rows, numbered from the largest, then the earliest."""

    rows: Ints  # (l,) ascending
    pairs: Ints  # (links, 2) positions in `rows`, the lower first
    votes: Floats  # (links,) the weight of a must-link, or minus that of a cannot-link
    group_of: Ints  # (l,)

    @classmethod
    def of(cls, graph: NeighbourGraph, links: Links, control: Control) -> Self:
        rows, ends = np.unique(np.sort(links.pairs).ravel(), return_inverse=True)
        pairs, votes = ends.reshape(-1, 2), np.where(links.must, links.weights, -links.weights)
        group_of = Groups.of(len(rows), Links.of(pairs[links.must])).of_point
        first, second = group_of[pairs].T
        is_inner = first == second
        is_contradictory = is_inner & np.isin(first, first[is_inner & ~links.must])
        if is_contradictory.any():
            contradictory = np.flatnonzero(is_contradictory)[_by_kind(votes[is_contradictory])]
            members, inner = np.unique(pairs[contradictory].ravel(), return_inverse=True)
            closeness = graph.closeness(*links.pairs[contradictory].T)
            parts = _split(inner.reshape(-1, 2), votes[contradictory], closeness, control)
            group_of = group_of.copy()
            group_of[members] = len(rows) + parts
        return cls._numbered(rows, pairs, votes, group_of)

    @classmethod
    def _numbered(cls, rows: Ints, pairs: Ints, votes: Floats, group_of: Ints) -> Self:
        seen = group_of[pairs[_by_kind(votes)].ravel()]
        names, earliest = np.unique(seen, return_index=True)
        order = np.lexsort((earliest, -np.bincount(group_of)[names]))
        return cls(rows, pairs, votes, np.argsort(order)[np.searchsorted(names, group_of)])

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.group_of)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @cached_property
    def between(self) -> Any:
        """(count, count) The votes between groups, added up. Below 0, they are apart."""
        return vote_matrix(self.count, self.group_of[self.pairs], self.votes)

    @cached_property
    def apart(self) -> Any:
        """(count, count) The weight by which cannot-links outvote must-links, where they do."""
        apart = (-self.between).maximum(0).tocsr()
        apart.eliminate_zeros()
        return apart

    @cached_property
    def arrivals(self) -> Ints:
        """(l,) Numbers that rise in the order in which the links, by kind, name the rows."""
        return np.unique(self.pairs[_by_kind(self.votes)].ravel(), return_index=True)[1]

    def rivals(self, group: int) -> Ints:
        rivals: Ints = self.apart.indices[slice(*self.apart.indptr[group : group + 2])]
        return rivals

    def mutually_apart(self, limit: int) -> list[int]:
        """Up to `limit` groups that are all apart from each other, the largest first."""
        return mutual_rivals(np.arange(self.count), self.rivals, limit)

    def broken_by(self, clusters: Ints) -> Bools:
        """(links,) Which links are broken by these clusters of the linked rows."""
        return Links.of(self.pairs, self.votes > 0).broken_by(clusters)

    def divided(self, clusters: Ints) -> Self:
        """The groups once the must-links between these clusters of the rows are given up."""
        first, second = (self.group_of * (clusters.max() + 1) + clusters)[self.pairs].T
        kept = self.pairs[(first == second) & (self.votes > 0)]
        group_of = Groups.of(len(self.rows), Links.of(kept)).of_point
        return self._numbered(self.rows, self.pairs, self.votes, group_of)

    def means(self, values: Floats) -> Floats:
        """(count, w) from one row of values for each linked row."""
        return cluster_means(values, self.group_of, self.count)


def _split(pairs: Ints, votes: Floats, closeness: Floats, control: Control) -> Ints:
    """Correlation clustering: parts that break little weight, and close points first."""
    size = int(pairs.max()) + 1
    matrix, rng = vote_matrix(size, pairs, votes), np.random.default_rng(0)
    best: Ints = np.arange(size)
    lowest = np.inf
    # Too small to outweigh a link: among equals, overrule the link that the graph supports least.
    nudges = 1e-3 * np.abs(votes).min() / len(votes) * closeness
    for attempt in range(min(_ATTEMPTS, 1 + _RETRIED_LINKS // len(pairs))):
        perturbed = nudges * rng.random(len(pairs)) ** (3 if attempt else 0)
        parts = _merge(vote_matrix(size, pairs, votes + perturbed), control)
        parts = move_points(matrix, parts, None, control)
        parts = _merge(vote_matrix(size, parts[pairs], votes), control)[parts]
        together = parts[pairs[:, 0]] == parts[pairs[:, 1]]
        if (cost := -(votes + nudges)[together].sum()) < lowest:
            best, lowest = parts, cost
    return best


def _merge(matrix: Any, control: Control) -> Ints:
    """Join the two parts with the most votes between them, for as long as some are in favour."""
    size, entries = matrix.shape[0], matrix.tocoo()
    votes: list[dict[int, float]] = [{} for _ in range(size)]
    queue = []
    for a, b, vote in zip(*(x.tolist() for x in (*entries.coords, entries.data)), strict=True):
        votes[a][b] = vote
        if a < b and vote > 0:
            queue.append((-vote, a, b))
    heapq.heapify(queue)
    merges = []
    while queue:
        control.check()
        negated, kept, gone = heapq.heappop(queue)
        if votes[kept].get(gone) != -negated:
            continue
        if len(votes[kept]) < len(votes[gone]):
            kept, gone = gone, kept
        merges.append((kept, gone))
        for other, vote in votes[gone].items():
            del votes[other][gone]
            if other != kept:
                total = votes[kept][other] = votes[other][kept] = votes[kept].get(other, 0) + vote
                if total > 0:
                    heapq.heappush(queue, (-total, kept, other))
        votes[gone] = {}
    parts = np.arange(size)
    for kept, gone in reversed(merges):
        parts[gone] = parts[kept]
    return parts


def move_points(matrix: Any, start: Ints, k: int | None, control: Control) -> Ints:
    """Move single points to the part that their links favour: one of k, or else maybe a new one."""
    parts, unused, moved = start.tolist(), int(start.max()) + 1, True
    starts, others, votes = matrix.indptr.tolist(), matrix.indices.tolist(), matrix.data.tolist()
    margin = 1e-9 * np.abs(matrix.data).max(initial=0)
    while moved:
        moved = False
        for point in range(len(parts)):
            control.check()
            totals = defaultdict(float, dict.fromkeys(range(k) if k else [unused], 0.0))
            for entry in range(starts[point], starts[point + 1]):
                totals[parts[others[entry]]] += votes[entry]
            best = max(totals, key=totals.__getitem__)
            if totals[best] > totals[parts[point]] + margin:
                parts[point], unused, moved = best, unused + (best == unused), True
    return np.unique(parts, return_inverse=True)[1]
