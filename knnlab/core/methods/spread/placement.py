"""The placed points: a cluster for each linked group, and a seed for each cluster that has none."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.arrays import NONE, Bools, Ints
from knnlab.core.clustering import MAX_CLUSTERS
from knnlab.core.constraints.colouring import conflict_of
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.methods.spread.embedding import Embedding, is_densely_linked, is_mostly_linked
from knnlab.core.methods.spread.graph import NeighbourGraph
from knnlab.core.methods.spread.grouping import LinkedGroups, move_points, vote_matrix
from knnlab.core.methods.spread.regression import UNREACHED, Regression
from knnlab.core.methods.spread.separation import separate
from knnlab.i18n import msg

_MOST = 0.75  # of the linked rows, that must hang on the anchors for those to decide
_AT_HUBS = 0.25  # or of the links, as when answers have been added to scattered links
_PLACED_EACH = 4  # linked rows for each cluster, from which a missing one is taken to be small


@dataclass(frozen=True, eq=False)
class PlacedPoints:
    """The rows whose cluster is decided before any spreading: linked rows, and seeds.

    Clusters are numbered by their first cannot-links, so that a new link seldom renumbers.
    Those that only have a seed come last.
    """

    graph: NeighbourGraph
    groups: LinkedGroups
    cluster_of: Ints  # (groups,)
    seeds: Ints = field(default_factory=lambda: np.empty(0, dtype=int))  # unlinked rows
    # (any, 2) An unlinked row and a group: the row starts the cluster of a group that is cut off.
    stand_ins: Ints = field(default_factory=lambda: np.empty((0, 2), dtype=int))

    @classmethod
    def numbered(
        cls,
        graph: NeighbourGraph,
        groups: LinkedGroups,
        cluster_of: Ints,
        seeds: Ints | None = None,
    ) -> Self:
        in_order = cluster_of[groups.group_of[np.argsort(groups.arrivals)]]
        used, first = np.unique(in_order, return_index=True)
        numbers = np.argsort(np.argsort(first))[np.searchsorted(used, cluster_of)]
        return cls(graph, groups, numbers, np.empty(0, int) if seeds is None else np.sort(seeds))

    @cached_property
    def anchors(self) -> Ints:
        """The largest group of each cluster that has any."""
        return np.unique(self.cluster_of, return_index=True)[1]

    @property
    def k(self) -> int:
        return len(self.anchors) + len(self.seeds)

    @cached_property
    def rows(self) -> Ints:
        """The linked rows, then the seeds, then the stand-ins."""
        return np.concatenate([self.groups.rows, self.seeds, self.stand_ins[:, 0]])

    @cached_property
    def clusters(self) -> Ints:
        """The cluster of each of `rows`."""
        seeded = np.arange(len(self.anchors), self.k)
        linked = self.cluster_of[self.groups.group_of]
        return np.concatenate([linked, seeded, self.cluster_of[self.stand_ins[:, 1]]])

    @cached_property
    def regression(self) -> Regression:
        return Regression.of(self.graph, self.rows, self.clusters, self.k)


def place_around_anchors(
    graph: NeighbourGraph, groups: LinkedGroups, k: int | None, control: Control
) -> PlacedPoints | None:
    """Place links that compare points with a few groups, as answers and labels do; else None.

    It may use fewer than k clusters.
    """
    if not groups.count:
        return None
    component = Groups.of(len(groups.rows), Links.of(groups.pairs)).of_point
    in_largest = component == np.bincount(component).argmax()
    has_hubs = (_hubs(groups) & in_largest)[groups.pairs].any(axis=1).mean() >= _AT_HUBS
    if not has_hubs and (in_largest.mean() < _MOST or is_densely_linked(graph, groups)):
        return None
    cluster_of = _place_in_turn(graph, groups, k, control)
    is_anchor = np.zeros(groups.count)
    is_anchor[np.unique(cluster_of, return_index=True)[1]] = 1
    attached = is_anchor + abs(groups.between) @ is_anchor > 0
    if not has_hubs and groups.sizes[attached].sum() < _MOST * len(groups.rows):
        return None
    if k and conflict_of(groups.apart, cluster_of):
        moves = groups.sizes[:, None] * (1.0 - np.eye(k)[cluster_of])
        cluster_of = separate(groups.apart, moves, cluster_of, control)
    return _breaking_less(PlacedPoints.numbered(graph, groups, cluster_of), control)


def completed(placement: PlacedPoints, k: int) -> PlacedPoints | None:
    """The placement with seeds up to k clusters: on islands, then where placed points reach least.

    None while those are so few that the missing clusters may well be large.
    """
    graph, groups = placement.graph, placement.groups
    reach = graph.kernel[placement.regression.nodes].max(axis=0)
    if len(groups.rows) < _PLACED_EACH * k or len(reach) - len(placement.regression.nodes) < k:
        return None
    reach[placement.regression.nodes], seeds = np.inf, list[int]()
    islands = _unplaced_islands(placement)
    for _ in range(k - placement.k):
        seeds.append(islands.pop(0) if islands else int(reach.argmin()))
        reach = np.maximum(reach, graph.kernel[seeds[-1]])
        reach[seeds[-1]] = np.inf
    return PlacedPoints(graph, groups, placement.cluster_of, np.sort(graph.rows[seeds]))


def reconsidered(placement: PlacedPoints, control: Control) -> PlacedPoints:
    """The better of this placement and the embedding's: dense random links hang on any anchors."""
    graph, groups, k = placement.graph, placement.groups, placement.k
    anchored = groups.sizes[placement.anchors].sum()
    if not is_mostly_linked(graph, groups) or anchored >= _MOST * len(groups.rows):
        return placement

    def faults(each: PlacedPoints) -> tuple[float, float]:
        broken = np.abs(groups.votes)[each.groups.broken_by(each.clusters)].sum()
        clusters = each.regression.scores.argmax(axis=1)
        return broken, graph.normalised_cut(clusters, k)

    return min(placement, place_by_embedding(graph, groups, k, control), key=faults)


def with_islands(placement: PlacedPoints) -> PlacedPoints:
    """The placement with a seed on each island that has no placed point."""
    return replace(placement, seeds=np.sort(placement.graph.rows[_unplaced_islands(placement)]))


def _unplaced_islands(placement: PlacedPoints) -> list[int]:
    """A node of each island that has no placed point."""
    islands = placement.graph.islands
    numbers, first = np.unique(islands, return_index=True)
    placed = islands[placement.graph.node_of[placement.rows]]
    return [int(node) for node in first[~np.isin(numbers, [NONE, *placed])]]


def place_by_embedding(
    graph: NeighbourGraph, groups: LinkedGroups, k: int | None, control: Control
) -> PlacedPoints:
    """Place any links, or none, by k-means among the kernel's eigenvectors."""
    control.report(None, msg("Placing the linked points…"))
    fewest = k or max(len(groups.mutually_apart(MAX_CLUSTERS)), 2)
    embedding = Embedding.of(graph, groups, fewest, part_copies=k is not None)
    if k:
        found = embedding.partition(k, control)
    elif chosen := replace(embedding, set_aside=embedding.island_count).choose_partition(
        fewest, 2 * fewest + 40, control
    ):
        found = chosen
    else:
        return PlacedPoints.numbered(graph, groups, _place_in_turn(graph, groups, None, control))
    linked, free = np.split(found.clusters, [groups.count])

    def central(cluster: int) -> int:
        gaps = np.where(free == cluster, found.gaps[groups.count :, cluster], np.inf)
        return int(embedding.free_rows[gaps.argmin()])

    def is_cut_off(cluster: int) -> bool:
        own = groups.rows[linked[groups.group_of] == cluster]
        reach = graph.kernel[np.unique(graph.node_of[own])].max(axis=0)
        return bool(reach[graph.node_of[embedding.free_rows[free == cluster]]].max() < UNREACHED)

    seeds = np.array([central(cluster) for cluster in np.setdiff1d(free, linked)], dtype=int)
    cut_off = filter(is_cut_off, np.intersect1d(free, linked))
    stand_ins = np.array([(central(each), (linked == each).argmax()) for each in cut_off], int)
    placement = PlacedPoints.numbered(graph, groups, linked, seeds)
    return _breaking_less(replace(placement, stand_ins=stand_ins.reshape(-1, 2)), control)


def _hubs(groups: LinkedGroups) -> Bools:
    """The rows that have far more links than chance would give them."""
    degrees = np.bincount(groups.pairs.ravel())
    hubs: Bools = degrees >= 2 * degrees.mean() + 2
    return hubs


def _place_in_turn(
    graph: NeighbourGraph, groups: LinkedGroups, k: int | None, control: Control
) -> Ints:
    """A cluster for each group, greedily: the likeliest that its links allow, maybe a new one.

    Groups that are all apart found the first clusters.
    """
    limit, votes = k or groups.count, groups.between
    clique = groups.mutually_apart(limit)
    cluster_of, count = np.full(groups.count, NONE), len(clique)
    cluster_of[clique] = np.arange(count)
    while (cluster_of == NONE).any():
        clusters = cluster_of[groups.group_of]
        placed = clusters != NONE
        fit = Regression.of(graph, groups.rows[placed], clusters[placed], count)
        prior = fit.prior(groups.means(fit.scores[graph.node_of[groups.rows]]), count < limit)
        for group in np.flatnonzero(cluster_of == NONE):
            control.check()
            entries = slice(*votes.indptr[group : group + 2])
            tally = np.bincount(
                cluster_of[votes.indices[entries]] + 1, votes.data[entries], count + 2
            )
            choices = min(count + 1, limit)
            cluster_of[group] = np.lexsort((prior[group, :choices], tally[1 : choices + 1]))[-1]
            if cluster_of[group] == count:
                count += 1
                break
    return cluster_of


def _breaking_less(placement: PlacedPoints, control: Control) -> PlacedPoints:
    """The placement after giving up must-links to save more cannot-links, where k is too small."""
    groups = placement.groups
    if not conflict_of(groups.apart, placement.cluster_of):
        return placement
    votes = vote_matrix(len(groups.rows), groups.pairs, groups.votes)
    clusters = move_points(votes, placement.clusters[: len(groups.rows)], placement.k, control)
    divided = groups.divided(clusters)
    cluster_of = clusters[np.unique(divided.group_of, return_index=True)[1]]
    seeds = placement.seeds[: placement.k - clusters.max() - 1]
    return PlacedPoints.numbered(placement.graph, divided, cluster_of, seeds)
