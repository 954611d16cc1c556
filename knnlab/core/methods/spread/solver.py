"""The method itself: place the linked points, and let their clusters spread along the graph."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.clustering import require_enough_points
from knnlab.core.control import Control
from knnlab.core.methods.spread.evidence import Evidence
from knnlab.core.methods.spread.graph import graph_of
from knnlab.core.methods.spread.grouping import LinkedGroups
from knnlab.core.methods.spread.placement import (
    PlacedPoints,
    completed,
    place_around_anchors,
    place_by_embedding,
    reconsidered,
    with_islands,
)
from knnlab.core.methods.spread.regression import UNREACHED, shares_of
from knnlab.core.narration.steps import DOUBTFUL
from knnlab.core.neighbours.search import PointIndex
from knnlab.core.numerics.blocks import row_blocks
from knnlab.core.numerics.centres import sum_of_squares
from knnlab.core.problem import Clustering, Problem

_SLIGHT = 0.05  # of the strongest source's pull
_BLOCK_CELLS = 1_000_000


class Sources(NamedTuple):
    """Where a point's cluster comes from."""

    rows: Ints  # placed rows of the point's cluster, strongest first
    links: Ints  # the positions of the kept links that place those rows, in the same order
    reached: bool = True  # False if no path leads to them, and the nearest was taken


@dataclass(frozen=True, eq=False, kw_only=True)
class SpreadResult(Clustering):
    """The clusters of `spread`, with how sure each point is and where its cluster comes from."""

    placement: PlacedPoints
    node_shares: Floats  # (m, k)
    doubt: Floats  # (n,) from 0, for a linked row, to 1, for a row that nothing reaches
    doubtful_links: Ints
    representatives: Ints

    @property
    def doubtful(self) -> Bools:
        return self.doubt >= DOUBTFUL

    @property
    def broken(self) -> Ints:
        """The positions of the broken links."""
        groups = self.placement.groups
        return np.flatnonzero(groups.broken_by(self.labels[groups.rows]))

    def shares(self, row: int) -> Floats:
        """(k,) How the clusters share this row."""
        if row in self.placement.rows:
            return np.array(np.arange(self.placement.k) == self.labels[row], dtype=float)
        shares: Floats = (self.placement.graph.attachment[[row]] @ self.node_shares)[0]
        return shares

    def sources(self, row: int) -> Sources:
        placement, graph = self.placement, self.placement.graph
        if row in placement.rows:
            return self._with_links(np.array([row]))
        fit, rows = placement.regression, placement.rows[placement.clusters == self.labels[row]]
        attachment = graph.attachment[[row]]
        pulls = attachment.data @ graph.kernel[np.ix_(attachment.indices, fit.nodes)] @ fit.inverse
        pulls = pulls[np.searchsorted(fit.nodes, graph.node_of[rows])]
        if pulls.max() < UNREACHED:
            gaps = ((graph.places[rows] - graph.places[row]) ** 2).sum(axis=1)
            return self._with_links(rows[[gaps.argmin()]])._replace(reached=False)
        order = np.argsort(-pulls, kind="stable")[: (pulls >= _SLIGHT * pulls.max()).sum()]
        return self._with_links(rows[order])

    def _with_links(self, rows: Ints) -> Sources:
        """A row is placed by its first must-link or, if it has none, by its cannot-links."""
        groups = self.placement.groups
        rank = np.full(len(self.labels), len(rows))
        rank[rows] = np.arange(len(rows))
        ranks = rank[groups.rows[groups.pairs]]
        ranks[self.broken] = len(rows)
        joined, first = np.unique(ranks[groups.votes > 0], return_index=True)
        owners = np.where(np.isin(ranks, joined), len(rows), ranks).min(axis=1)
        np.minimum.at(owners, np.flatnonzero(groups.votes > 0)[first // 2], joined)
        links = np.flatnonzero(owners < len(rows))
        return Sources(rows, links[np.argsort(owners[links], kind="stable")])


def solve(problem: Problem, k: int | None, control: Control) -> SpreadResult:
    """Cluster by spreading, keeping every link if all can be. Fewer than k only if groups are."""
    require_enough_points(problem, k)
    graph = graph_of(problem.points, problem.seed, control)
    groups = LinkedGroups.of(graph, problem.links, control)
    placement = place_around_anchors(graph, groups, k, control)
    if placement and k and placement.k < k:
        placement = completed(placement, k)
    if placement is None or placement.k < (k or 2):
        placement = place_by_embedding(graph, groups, k, control)
    else:
        placement = reconsidered(placement if k else with_islands(placement), control)
    shares, certainty = _node_shares(placement, k is None and groups.count > 0, control)

    n = len(problem.points)
    labels, doubt = np.empty(n, dtype=np.int32), np.empty(n)
    for block in row_blocks(n, _BLOCK_CELLS // placement.k, control):
        attachment = graph.attachment[block]
        mixed = attachment @ shares
        labels[block] = mixed.argmax(axis=1)
        doubt[block] = np.clip(1 - mixed.max(axis=1) * (attachment @ certainty), 0, 1)
    labels[placement.rows], doubt[groups.rows] = placement.clusters, 0

    evidence = Evidence.of(placement, k) if groups.count else None
    hubs = groups.rows if evidence is None else groups.rows[evidence.hubs]
    return SpreadResult(
        labels=labels,
        sse=sum_of_squares(problem.points, labels),
        placement=placement,
        node_shares=shares,
        doubt=doubt,
        doubtful_links=np.empty(0, dtype=int) if evidence is None else evidence.doubtful_links,
        representatives=np.append(hubs, placement.seeds).astype(int),
    )


def _node_shares(
    placement: PlacedPoints, may_add_cluster: bool, control: Control
) -> tuple[Floats, Floats]:
    """(m, k) shares, and (m,) the chance that a node is in any of these clusters.

    A node that nothing reaches goes to the cluster of the nearest placed row, with a chance of 0.
    """
    graph, fit = placement.graph, placement.regression
    shares, certainty = shares_of(fit.scores), 1 - fit.prior(fit.scores, may_add_cluster)[:, -1]
    unreached = np.flatnonzero(fit.scores.max(axis=1) < UNREACHED)
    placed = PointIndex(graph.places[placement.rows])
    found = placed.nearest(graph.places[graph.rows[unreached]], 1, "euclidean", control).rows
    shares[unreached], certainty[unreached] = 0, 0
    shares[unreached, placement.clusters[found[:, 0]]] = 1
    return shares, certainty
