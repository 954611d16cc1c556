"""The whole tree of merges, and the merges that a cannot-link forbids on the way."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.clustering import require_enough_points
from knnlab.core.constraints.feasibility import require_feasible
from knnlab.core.constraints.groups import Groups, distinct
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods.hierarchical.linkages import ClusterDistances, Linkage
from knnlab.core.narration.dendrogram import MergeTree
from knnlab.core.numerics.sparse import fingerprints
from knnlab.core.problem import Problem
from knnlab.i18n import msg

MOST_POINTS = 20_000
_REPORT_EVERY = 200  # merges


class Merge(NamedTuple):
    height: float
    first: int  # the first row of each cluster, the lower one first
    second: int


class Refusal(NamedTuple):
    """Two nodes that would have merged next, but for a cannot-link."""

    before: int  # the merge that is made instead
    height: float
    first: int
    second: int


@dataclass(frozen=True, eq=False)
class Agglomeration:
    tree: MergeTree
    refusals: list[Refusal]  # in order; two clusters are not refused again as they grow
    root_distance: float  # between the two nearest trees of a forest; ∞ for a single tree


# The tree does not depend on k, so the last ones are kept for when only k changes.
RECENT: dict[tuple[Linkage, bytes], Agglomeration] = {}
_MOST_RECENT = 2


def agglomerate(
    problem: Problem, k: int | None, linkage: Linkage, control: Control
) -> Agglomeration:
    """Build the tree of merges. k only serves to refuse at once what no cut could give."""
    control.check()
    require_enough_points(problem, k)
    if len(problem.points) > MOST_POINTS:
        raise InputError(
            msg(
                "Hierarchical clustering measures every pair of points, so it takes at most "
                "{limit} points, and there are {count}. COP k-means and local search "
                "keep the links of much larger tables: choose one as the method "
                "(--algorithm cop or --algorithm search).",
                limit=MOST_POINTS,
                count=len(problem.points),
            )
        )
    groups = Groups.of(len(problem.points), problem.links)
    if len(groups.contradictory) or groups.count < (k or 1):
        require_feasible(problem, k, control)
    digest = hashlib.sha256(repr(problem.points.shape).encode())
    for array in (fingerprints(problem.points), groups.of_point, groups.apart):
        digest.update(array.tobytes())
    key = linkage, digest.digest()
    if (found := RECENT.get(key)) is None:
        found = RECENT[key] = _agglomerate(problem, groups, linkage, control)
        for old in list(RECENT)[:-_MOST_RECENT]:
            RECENT.pop(old, None)
    return found


def _agglomerate(
    problem: Problem, groups: Groups, linkage: Linkage, control: Control
) -> Agglomeration:
    clusters = ClusterDistances(problem.points, groups, linkage, control)
    merges = sorted(_merges(clusters, groups, control), key=lambda merge: merge.height)
    tree = _tree(groups, merges)
    if not len(groups.apart):
        return Agglomeration(tree, [], np.inf)
    gap = min(clusters.from_cluster(root).min() for root in distinct(clusters.of_point))
    clusters = ClusterDistances(problem.points, groups, linkage, control)
    return Agglomeration(tree, _refusals(clusters, groups, merges, tree, control), float(gap))


class _Partners:
    """For each cluster, some others, which it goes on knowing as they merge."""

    def __init__(self, clusters: ClusterDistances, rows: dict[int, Ints]) -> None:
        self._clusters, self._rows = clusters, rows

    def __contains__(self, cluster: int) -> bool:
        return cluster in self._rows

    def of(self, cluster: int) -> Ints:
        return self._clusters.of_point[self._rows.get(cluster, slice(0))]

    def add(self, cluster: int, others: Ints) -> None:
        self._rows[cluster] = distinct(np.concatenate([self.of(cluster), others]))

    def merge(self, first: int, second: int) -> None:
        if second in self._rows:
            self.add(first, self.of(second))
            del self._rows[second]


def _rivals(clusters: ClusterDistances, groups: Groups) -> _Partners:
    linked = np.flatnonzero(groups.degrees).tolist()
    return _Partners(clusters, {groups.first[g]: groups.first[groups.rivals(g)] for g in linked})


def _merges(clusters: ClusterDistances, groups: Groups, control: Control) -> list[Merge]:
    """The merges, by the nearest-neighbour chain: mutual nearest clusters can merge at once.

    It gives the merges of the plain rule, in another order, because a merged cluster is never
    nearer to a third than the nearer of its parts was. That stays true with rivals at ∞.
    """
    rivals, merges, heights = _rivals(clusters, groups), list[Merge](), dict[int, float]()
    # 0 for a cluster that may join the chain. One in it is never nearer, except by rounding.
    closed = np.full(len(groups.of_point), np.inf)
    closed[groups.first] = 0
    chain: list[tuple[int, float]] = []  # each cluster, with its distance from the one before
    while chain or closed.min() == 0:
        if not chain:
            chain.append((int(closed.argmin()), np.inf))
        last, back = chain[-1]
        closed[last] = np.inf
        distances = clusters.from_cluster(last) + closed
        distances[rivals.of(last)] = np.inf
        nearest = int(distances.argmin())
        if distances[nearest] < back:
            chain.append((nearest, float(distances[nearest])))
        elif len(chain) == 1:  # it can merge with nothing, now or later
            chain.pop()
        else:
            first, second = sorted((chain.pop()[0], chain.pop()[0]))
            # Rounding must not put a merge below one of its parts.
            heights[first] = max(back, heights.get(first, 0), heights.get(second, 0))
            merges.append(Merge(heights[first], first, second))
            clusters.merge(first, second, back)
            rivals.merge(first, second)
            closed[first] = 0
            if len(merges) % _REPORT_EVERY == 0:
                share = len(merges) / groups.count * (0.7 if len(groups.apart) else 1)
                control.report(share, msg("Merging the nearest clusters…"))
    return merges


def _tree(groups: Groups, merges: list[Merge]) -> MergeTree:
    leaders = groups.first[groups.of_point].tolist()
    forced = [Merge(0.0, first, row) for row, first in enumerate(leaders) if first != row]
    node_of, children = list(range(len(leaders))), []
    for node, (_, first, second) in enumerate(forced + merges, len(leaders)):
        children.append((node_of[first], node_of[second]))
        node_of[first] = node
    heights = np.array([merge.height for merge in forced + merges], dtype=float)
    return MergeTree(len(leaders), np.array(children, int).reshape(-1, 2), heights, len(forced))


def _refusals(
    clusters: ClusterDistances,
    groups: Groups,
    merges: list[Merge],
    tree: MergeTree,
    control: Control,
) -> list[Refusal]:
    """Replay the merges in order, and measure each new cluster against its rivals."""
    rivals, refused = _rivals(clusters, groups), _Partners(clusters, {})
    node_of, refusals = tree.nodes_of_points(tree.forced), list[Refusal]()

    def measure(cluster: int, made: int) -> None:
        distances, others = clusters.from_cluster(cluster), rivals.of(cluster)
        distances[refused.of(cluster)] = np.inf
        turns = np.maximum(np.searchsorted(tree.heights, distances[others]), made)
        ends = np.minimum(tree.merged_at[node_of[others]], tree.merged_at[node_of[cluster]])
        due = (turns <= ends) & (distances[others] < np.inf)
        turn_of = dict(zip(others[due].tolist(), turns[due].tolist(), strict=True))
        for other, turn in turn_of.items():
            nodes = node_of[sorted((cluster, other))].tolist()
            refusals.append(Refusal(turn, float(distances[other]), *nodes))
            refused.add(other, np.array([cluster]))
        if due.any():
            refused.add(cluster, others[due])

    for cluster in groups.first[groups.degrees > 0].tolist():
        measure(cluster, tree.forced)
    for made, (height, first, second) in enumerate(merges, tree.forced + 1):
        clusters.merge(first, second, height, in_use=first in rivals or second in rivals)
        rivals.merge(first, second)
        refused.merge(first, second)
        node_of[first] = tree.size + made - 1
        if first in rivals:
            measure(first, made)
        if made % _REPORT_EVERY == 0:
            control.report(0.7 + 0.3 * made / tree.size, msg("Merging the nearest clusters…"))
    return sorted(refusals)
