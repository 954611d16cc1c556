"""The strategy of `spread`: check what looks wrong, then ask where most doubt would be settled."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import chain

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.methods.spread.evidence import Evidence
from knnlab.core.methods.spread.graph import NeighbourGraph
from knnlab.core.methods.spread.grouping import LinkedGroups
from knnlab.core.methods.spread.placement import place_around_anchors, place_by_embedding
from knnlab.core.methods.spread.regression import NOISE, shares_of

DOUBT = 0.1  # a linked point is asked about again while its doubt is above this
WORTH_GOING_ON = 0.08  # the chance that another cluster needs, for the point in hand
WORTH_GOING_BACK = 0.15  # and for an earlier point
EXPLORATION = 20  # placed points, at which the pull of unexplored regions is halved
CANDIDATES = 200  # doubtful nodes whose gain is computed for each question
TWIN_ODDS = 0.002  # that two clusters are one, if they do not overlap at all
_WRONG = 0.05  # the chance of a wrong answer, when a whole cluster is at stake


class Purpose(Enum):
    EXPLORE = auto()  # the first pair
    PLACE = auto()  # which cluster is this point in?
    GO_ON = auto()  # the same, for a point that has been compared already
    COMPARE = auto()  # are these two clusters one?
    CHECK = auto()  # the links settle this pair, but one of them may be wrong


@dataclass(frozen=True)
class ChosenPair:
    row: int
    other: int
    purpose: Purpose


def next_pair(
    graph: NeighbourGraph,
    links: Links,
    k: int | None,
    skipped: Collection[tuple[int, int]],
    askable: Bools | None,
    control: Control,
) -> ChosenPair | None:
    """The most urgent pair not asked yet, or None once every askable point is placed."""
    if k == 1:
        return None
    passed = np.array(list(skipped), dtype=int).reshape(-1, 2)
    willing = np.ones(len(graph.node_of), dtype=bool) if askable is None else askable.copy()
    willing[passed[:, 0]] = False
    if not len(links):
        return _first_pair(graph, willing, passed[:, 0])
    groups = LinkedGroups.of(graph, links, control)
    placement = place_around_anchors(graph, groups, k, control)
    evidence = Evidence.of(placement or place_by_embedding(graph, groups, k, control), k)
    return next(_Chooser(evidence, willing, passed).pairs(), None)


def _first_pair(graph: NeighbourGraph, willing: Bools, passed: Ints) -> ChosenPair | None:
    if willing.sum() < 2:
        return None
    no_doubt, rows = np.zeros(len(graph.rows)), np.flatnonzero(willing)
    other = _most_useful(graph, no_doubt, passed, rows)
    row = _most_useful(graph, no_doubt, np.append(passed, other), rows[rows != other])
    return ChosenPair(row, other, Purpose.EXPLORE)


def _most_useful(graph: NeighbourGraph, doubt: Floats, known: Ints, rows: Ints) -> int:
    """The one of `rows` that would settle most doubt: the largest √uⱼ Σᵢ uᵢ Cᵢⱼ² / (Cⱼⱼ + NOISE).

    C is G given the `known` rows, and u is a node's doubt plus a part of its variance.
    """
    kernel, nodes = graph.kernel, np.unique(graph.node_of[known])
    # With K = LLᵀ among the known nodes, the posterior covariance is G − EᵀE, where E = L⁻¹G.
    factor = np.linalg.cholesky(kernel[np.ix_(nodes, nodes)] + NOISE * np.eye(len(nodes)))
    explained = np.linalg.inv(factor).astype(np.float32) @ kernel[nodes]
    variance = np.maximum(1 - np.einsum("ij,ij->j", explained, explained), 0)
    need = doubt + variance / (1 + len(nodes) / EXPLORATION)
    need[nodes] = 0
    row_at = np.full(len(graph.rows), -1)
    row_at[graph.node_of[rows]] = rows
    own = rows[graph.rows[graph.node_of[rows]] == rows]  # a node's own row speaks for it best
    row_at[graph.node_of[own]] = own
    candidates = np.flatnonzero(row_at >= 0)
    # A random shortlist that favours nodes in need, since each gain costs a row of C.
    draws = np.random.default_rng([graph.seed, len(known)]).random(len(candidates))
    candidates = candidates[np.argsort(draws / (need[candidates] ** 2 + 1e-9))[:CANDIDATES]]
    covariances = kernel[candidates] - explained[:, candidates].T @ explained
    settled = covariances**2 @ (need * graph.masses).astype(np.float32)
    gains = np.sqrt(need[candidates]) * settled / (variance[candidates] + NOISE)
    return int(row_at[candidates[gains.argmax()]])


class _Chooser:
    """Lists the pairs to ask about. Only `willing` rows may serve; `passed` pairs were skipped."""

    def __init__(self, evidence: Evidence, willing: Bools, passed: Ints) -> None:
        self._evidence, self._willing, self._passed = evidence, willing, passed
        self._placement = evidence.placement
        self._graph, self._groups = self._placement.graph, self._placement.groups
        self._asked = np.concatenate([self._groups.rows[self._groups.pairs], passed])

    def pairs(self) -> Iterator[ChosenPair]:
        """The pairs worth asking, the most urgent first."""
        return chain(
            self._confirm_merge(),
            self._doubtful_points(),
            self._twin_clusters(),
            self._new_points(),
            self._clusters_never_compared(),
        )

    @cached_property
    def _shares(self) -> Floats:
        return shares_of(self._placement.regression.scores)

    def _confirm_merge(self) -> Iterator[ChosenPair]:
        """A second pair across two groups that only the last answer joins."""
        groups = self._groups
        first, second = groups.group_of[groups.pairs].T
        joining = (groups.votes > 0) & (first == second)
        degrees = np.bincount(groups.pairs[joining].ravel())
        if not joining[-1] or degrees[groups.pairs[-1]].min() < 2:
            return
        before = Groups.of(len(groups.rows), Links.of(groups.pairs[:-1][joining[:-1]]))
        one, other = before.of_point[groups.pairs[-1]]
        if one != other:
            rows, others = (
                groups.rows[self._evidence.by_trust(before.of_point == side)]
                for side in (one, other)
            )
            yield from self._across(rows, others, Purpose.CHECK)

    def _doubtful_points(self) -> Iterator[ChosenPair]:
        """The point in hand, then earlier ones, each against its likeliest clusters."""
        evidence, latest = self._evidence, self._groups.pairs[-1]
        compared = evidence.anchored | evidence.tallies.any(axis=1)
        doubtful = np.flatnonzero((evidence.doubt > DOUBT) & compared)
        for point in doubtful[np.lexsort((-evidence.doubt[doubtful], ~np.isin(doubtful, latest)))]:
            chances, own = evidence.chances[point, :-1], self._placement.clusters[point]
            worth = chances >= (WORTH_GOING_ON if point in latest else WORTH_GOING_BACK)
            worth[own] = not evidence.alone[point]
            for cluster in np.flatnonzero(worth)[np.argsort(-chances[worth], kind="stable")]:
                purpose = self._purpose(self._groups.group_of[point], cluster, Purpose.GO_ON)
                yield from self._across(self._groups.rows[[point]], self._members(cluster), purpose)

    def _twin_clusters(self) -> Iterator[ChosenPair]:
        """Large clusters that overlap, and that few answers part."""
        shares, masses = self._shares, self._graph.masses
        overlaps = (shares.T * masses) @ shares
        sizes = overlaps.sum(axis=1) + 1e-30
        # The odds that two clusters are one rise with their overlap, and fall at each "different".
        odds = TWIN_ODDS + 2 * overlaps / np.minimum.outer(sizes, sizes)
        odds *= (1 / _WRONG - 1) ** np.minimum(self._evidence.between_anchors, 0)
        gains = np.triu(odds / (1 + odds) * np.outer(sizes, sizes) / (sizes @ sizes), 1)
        # About what a question on a new point gains.
        doubt = masses @ (1 - shares.max(axis=1)) / masses.sum()
        usual = 0.1 * (doubt + 0.01) / (1 + len(self._groups.rows) / EXPLORATION)
        pairs = np.argwhere(gains > usual)
        yield from self._compare(pairs[np.argsort(-gains[gains > usual], kind="stable")])

    def _new_points(self) -> Iterator[ChosenPair]:
        """The most useful unplaced point; at the end, those only placed by elimination."""
        evidence, groups, graph = self._evidence, self._groups, self._graph
        denials = (evidence.tallies < 0).sum(axis=1)
        settled = evidence.anchored
        if self._all_found:
            settled = settled | (denials >= self._placement.k - 1)
        known = groups.rows[settled | (denials > 0) & (groups.sizes[groups.group_of] == 1)]
        doubt, explored = 2 * (1 - self._shares.max(axis=1)), np.append(known, self._passed[:, 0])
        waiting = self._willing.copy()
        waiting[groups.rows[settled]] = False
        while waiting.any():
            row = _most_useful(graph, doubt, explored, np.flatnonzero(waiting))
            waiting[row] = False
            if len(linked := np.flatnonzero(groups.rows == row)):
                cluster = self._placement.clusters[linked[0]]
                purpose = self._purpose(groups.group_of[linked[0]], cluster, Purpose.GO_ON)
                yield from self._across(np.array([row]), self._members(cluster), purpose)
                continue
            for cluster in np.argsort(-self._shares[graph.node_of[row]], kind="stable"):
                yield from self._across(np.array([row]), self._members(cluster), Purpose.PLACE)
            # No anchor can be asked about, so begin afresh.
            if pair := _first_pair(graph, self._unlinked, explored):
                yield pair

    def _clusters_never_compared(self) -> Iterator[ChosenPair]:
        yield from self._compare(np.argwhere(np.triu(self._evidence.between_anchors >= 0, 1)))

    @cached_property
    def _unlinked(self) -> Bools:
        unlinked = self._willing.copy()
        unlinked[self._groups.rows] = False
        return unlinked

    @cached_property
    def _all_found(self) -> bool:
        """Whether k anchors are all apart, so that k − 1 "different" settle a point."""
        apart = np.triu(self._evidence.between_anchors < 0, 1).sum()
        k = self._placement.k
        return not self._evidence.may_add_cluster and apart == k * (k - 1) // 2

    def _compare(self, pairs: Ints) -> Iterator[ChosenPair]:
        for earlier, later in pairs:
            purpose = self._purpose(self._placement.anchors[later], earlier, Purpose.COMPARE)
            yield from self._across(self._members(later), self._members(earlier), purpose)

    def _purpose(self, group: int, cluster: int, otherwise: Purpose) -> Purpose:
        anchors, rivals = self._placement.anchors, self._groups.rivals(group)
        inferred = self._all_found and np.isin(anchors, rivals).sum() >= len(anchors) - 1
        settled = group == anchors[cluster] or anchors[cluster] in rivals or inferred
        return Purpose.CHECK if settled else otherwise

    def _members(self, cluster: int) -> Ints:
        """Its rows, most trusted first; but one that was twice in a skipped pair comes last."""
        rows = self._groups.rows[self._evidence.members(cluster)]
        skips = np.bincount(self._passed[:, 1], minlength=len(self._willing))[rows]
        return rows[np.argsort(skips // 2, kind="stable")]

    def _across(self, rows: Ints, others: Ints, purpose: Purpose) -> Iterator[ChosenPair]:
        """The pairs not asked yet."""
        others = others[self._willing[others]]
        for row in rows[self._willing[rows]]:
            partners = np.append(self._asked[(self._asked == row).any(axis=1)], row)
            for other in others[~np.isin(others, partners)]:
                yield ChosenPair(int(row), int(other), purpose)
