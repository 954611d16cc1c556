"""For scattered links: k-means among the kernel's leading eigenvectors, with rivals kept apart."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.constraints.beliefs import MANY_LINKS, likely_clusters, mergers, weighted_means
from knnlab.core.constraints.colouring import conflict_of
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.methods.spread.graph import NeighbourGraph
from knnlab.core.methods.spread.grouping import LinkedGroups
from knnlab.core.methods.spread.separation import part_rivals, separate
from knnlab.core.numerics.centres import (
    nearest_centres,
    squared_distances,
    starting_centres,
)
from knnlab.core.numerics.scaling import unit_rows

SPARE_AXES = (1, 3, 0, 3, 1, 3)  # each start uses k eigenvectors and so many more
ITERATIONS = 20
FEATURE_ITERATIONS = 80  # of a start among the features
RESOLUTION = 0.1  # of the modularity that chooses k
_PATIENCE = 4  # values of k tried without a gain
_ISLAND_TRIALS = 6  # numbers of islands tried, with k given
# Among the eigenvectors all other clusters are equally far, so a displaced group may land anywhere.
_FEATURES_FAVOUR = 1.25
_TOLD_APART = 0.85  # of the cannot-links that chance would put between two clusters
_PIECES = 100  # from which k is guessed, where links are many
_CLUSTER_COST = 8  # what each cluster must add to a log-likelihood, in that guess
_CELLS = 300_000  # items × k × starts, beyond which there are fewer starts


@dataclass(frozen=True, eq=False)
class ItemClusters:
    """A cluster for each item: the linked groups, then the nodes that hold an unlinked row."""

    clusters: Ints  # (items,)
    gaps: Floats  # (items, k) squared distances to the centres


@dataclass(frozen=True, eq=False)
class Embedding:
    """Coordinates for the nodes in which must-linked points lie close, and ways to cluster them."""

    graph: NeighbourGraph
    groups: LinkedGroups
    axes: Floats  # (m, r) the eigenvectors of G given the must-links, times √eigenvalue
    free_rows: Ints  # one unlinked row for each node that has any
    weights: Floats  # (items,) how many rows each stands for
    set_aside: int = 0  # so many islands are clusters by themselves, numbered after the others

    @classmethod
    def of(cls, graph: NeighbourGraph, groups: LinkedGroups, k: int, part_copies: bool) -> Self:
        """The embedding with enough axes for about k clusters."""
        basis = graph.eigenvectors(k)
        linked = basis[graph.node_of[groups.rows]]
        gaps = linked - groups.means(linked)[groups.group_of]
        # What the basis leaves out of G acts as noise on "these rows have equal scores".
        noise = 0.3 * max(1 - (basis**2).sum(axis=1).mean(), 0) + 0.01
        # Condition the Gaussian prior on the must-links, then sort the axes by variance.
        values, vectors = np.linalg.eigh(np.eye(basis.shape[1]) + gaps.T @ gaps / noise)
        given = basis @ (vectors / np.sqrt(values))
        axes = given @ np.linalg.eigh(given.T @ given)[1][:, ::-1]
        unlinked = np.delete(np.arange(len(graph.node_of)), groups.rows)
        _, first, counts = np.unique(graph.node_of[unlinked], return_index=True, return_counts=True)
        # With too few distinct points for k clusters, copies stand as items of their own.
        copies = np.delete(unlinked, first)[: max(k - groups.count - len(first), 0) * part_copies]
        weights = np.concatenate([groups.sizes, counts, np.ones(len(copies))], dtype=float)
        return cls(graph, groups, axes, np.append(unlinked[first], copies), weights)

    def partition(self, k: int, control: Control) -> ItemClusters:
        """k clusters, or one for each item if those are fewer.

        An island is one of them if that breaks no more links and lowers the SSE.
        """
        k = min(k, len(self.weights))
        if is_densely_linked(self.graph, self.groups):
            return self._parted(self._by_beliefs(k, control), control)
        most = min(self.island_count, k - 1)
        counts = np.unique(np.linspace(0, most, _ISLAND_TRIALS + 1).astype(int)).tolist()
        trials = (replace(self, set_aside=count) for count in counts)
        starts = (trial._best_start(k, len(SPARE_AXES), control) for trial in trials)
        found = [self._parted(start, control) for start in starts]
        if len(found) == 1:
            return found[0]
        return min(found, key=lambda each: (self._conflict(each), self._sse(each)))

    @cached_property
    def islands(self) -> Ints:
        """(items,) The island of each, or NONE. The links must let it stand whole, alone."""
        groups, of_row = self.groups, self.graph.islands[self.graph.node_of]
        first, second = ends = of_row[groups.rows[groups.pairs]].T
        denied = ends[:, (first == second) != (groups.votes > 0)]
        linked = groups.rows[np.unique(groups.group_of, return_index=True)[1]]
        islands = of_row[np.append(linked, self.free_rows)]
        islands[np.isin(islands, denied)] = NONE
        return np.unique(np.append(islands, NONE), return_inverse=True)[1][:-1] - 1

    @property
    def island_count(self) -> int:
        return int(self.islands.max()) + 1

    def _conflict(self, found: ItemClusters) -> float:
        return conflict_of(self.groups.apart, found.clusters)

    def _sse(self, found: ItemClusters) -> float:
        """The SSE of the nodes, each measured to the nearest mean."""
        places, clusters = self.graph.unwhitened, self._of_nodes(found)
        means = weighted_means(places, self.graph.masses, clusters)
        return float(self.graph.masses @ squared_distances(places, means).min(axis=1))

    def _parted(
        self, found: ItemClusters, control: Control, part: Callable[..., Ints] = separate
    ) -> ItemClusters:
        count, clusters = self.groups.count, found.clusters.copy()
        costs = found.gaps[:count] * self.weights[:count, None]
        clusters[:count] = part(self.groups.apart, costs, clusters[:count], control)
        return _filled(replace(found, clusters=clusters))

    def choose_partition(self, fewest: int, most: int, control: Control) -> ItemClusters | None:
        """Choose k: the partition of highest modularity that parts all rivals, if any does."""
        if is_densely_linked(self.graph, self.groups):
            return self._choose_by_links(fewest, most, control)
        best, lowest, whole = None, np.inf, None
        fewest, most = max(fewest, self.set_aside + 1), most + self.set_aside
        k, last_gain = min(fewest, len(self.weights)), fewest
        while k <= min(most, len(self.weights)) and (best is None or k <= last_gain + _PATIENCE):
            found = self._best_start(k, 2, control)
            if not self._conflict(found):
                cuts, volumes = self.graph.cuts(self._of_nodes(found))
                if (cost := cuts.sum() + RESOLUTION * volumes @ volumes) < lowest:
                    best, lowest, last_gain = found, cost, k
                # Modularity would cut up long thin clusters that the graph already parts.
                if cuts.sum() < 1e-3 and volumes.max() < 0.8:
                    whole = found
            k += 1 + k // 24
        return whole or best

    def _choose_by_links(self, fewest: int, most: int, control: Control) -> ItemClusters | None:
        """Raise k from a low guess: until rivals are parted, then while links tell all apart."""
        rng, guesses = np.random.default_rng(self.graph.seed), []
        for places in self._spaces(_PIECES // 10):
            for centres in mergers(self._items, places, _PIECES, rng, control):
                if (k := len(centres)) <= most:
                    agreement = self._agreement(nearest_centres(places, centres))
                    guesses.append((agreement - _CLUSTER_COST * k, k))
        best, last_gain = None, 0
        for k in range(max(max(guesses)[1], fewest), min(most, len(self.weights)) + 1):
            if best is not None and k > last_gain + _PATIENCE // 2:
                break
            found = _filled(self._by_beliefs(k, control))
            if best is None or self._are_told_apart(found):
                found = self._parted(found, control, part_rivals)
                if not self._conflict(found):
                    best, last_gain = found, k
        return best

    def _are_told_apart(self, found: ItemClusters) -> bool:
        """Whether every two clusters have about their share of the cannot-links between them."""
        k = found.gaps.shape[1]
        members = np.eye(k)[found.clusters[: self.groups.count]]
        links = members.T @ self.groups.apart @ members
        by_chance = np.outer(links.sum(axis=0), links.sum(axis=0)) / links.sum()
        return bool((links > _TOLD_APART * by_chance)[np.triu_indices(k, 1)].all())

    def _by_beliefs(self, k: int, control: Control) -> ItemClusters:
        """Belief propagation, in the space whose centres foretell the links better."""
        rng, found = np.random.default_rng(self.graph.seed), []
        for places, favour in zip(self._spaces(k), (1, 1, _FEATURES_FAVOUR), strict=True):
            clusters, centres = likely_clusters(self._items, places, k, rng, control)
            gaps = squared_distances(places, centres)
            agreement = favour * self._agreement(gaps.argmin(axis=1))
            found.append((agreement, ItemClusters(clusters, gaps)))
        return max(found, key=lambda each: each[0])[1]

    def _spaces(self, k: int) -> list[Floats]:
        """The items among few eigenvectors, among more, and among the features."""
        graph, groups = self.graph, self.groups
        widths = (each * k + max(SPARE_AXES) for each in (1, 3))
        spaces = *(graph.attachment @ unit_rows(self.axes[:, :r]) for r in widths), graph.places
        return [np.vstack([groups.means(of[groups.rows]), of[self.free_rows]]) for of in spaces]

    @cached_property
    def _items(self) -> Groups:
        """The items as groups of their weights, with their rivals."""
        numbers, pairs = np.arange(len(self.weights)), np.column_stack(self.groups.apart.nonzero())
        of_point = np.repeat(numbers, self.weights.astype(int))
        return Groups(of_point, numbers, pairs[pairs[:, 0] < pairs[:, 1]].astype(int))

    def _agreement(self, clusters: Ints) -> float:
        """How much better than chance these clusters part the rivals: a log-likelihood ratio."""
        from scipy.special import rel_entr

        ends = clusters[self._items.apart]
        shares = np.bincount(ends.ravel()) / ends.size
        chance = min(float(shares @ shares), 1.0)
        met = min(float(np.mean(ends[:, 0] == ends[:, 1])), chance)
        return len(ends) * float(rel_entr([met, 1 - met], [chance, 1 - chance]).sum())

    def _best_start(self, k: int, starts: int, control: Control) -> ItemClusters:
        """The best of several k-means runs: by broken weight, then by normalised cut."""

        def faults(found: ItemClusters) -> tuple[float, float]:
            return self._conflict(found), self.graph.normalised_cut(self._of_nodes(found), k)

        rng = np.random.default_rng(self.graph.seed)
        starts = min(starts, 1 + _CELLS // (len(self.weights) * k))
        spaces = [
            (unit_rows(self.axes[:, : k + spare]), ITERATIONS) for spare in SPARE_AXES[:starts]
        ]
        if is_mostly_linked(self.graph, self.groups):
            # The eigenvectors blur clusters that overlap, which so many links can part.
            places = self.graph.unwhitened
            places = places / (np.linalg.norm(places, axis=1).max() or 1)
            spaces += [(places, FEATURE_ITERATIONS)] * -(-starts // 2)
        return min((self._fit(k, *space, rng, control) for space in spaces), key=faults)

    def _of_nodes(self, found: ItemClusters) -> Ints:
        clusters = np.empty(len(self.graph.rows), dtype=int)
        clusters[self.graph.node_of[self.groups.rows]] = found.clusters[self.groups.group_of]
        clusters[self.graph.node_of[self.free_rows]] = found.clusters[self.groups.count :]
        return clusters

    def _fit(
        self, k: int, nodes: Floats, iterations: int, rng: np.random.Generator, control: Control
    ) -> ItemClusters:
        """Soft k-means on nodes of length 1 at most. A group shuns the clusters of its rivals."""
        groups, count, k = self.groups, self.groups.count, k - self.set_aside
        aside = (self.islands != NONE) & (self.islands < self.set_aside)
        weights = np.where(aside, 1e-9, self.weights)
        linked = groups.means(nodes[self.graph.node_of[groups.rows]])
        items = np.concatenate([linked, nodes[self.graph.node_of[self.free_rows]]])
        centres = starting_centres(items, k, "kmeans++", rng, weights=weights, trials=4)
        lengths, rivals = (items**2).sum(axis=1), groups.apart.sign()
        # Groups stay softer than free points, so that the links have time to move them.
        firmness = np.concatenate([groups.sizes, np.full(len(self.free_rows), 4)])
        shares = np.full((k, len(items)), 1 / k)
        for _ in range(iterations):
            control.check()
            gaps = np.maximum(
                lengths - 2 * centres @ items.T + (centres**2).sum(axis=1)[:, None], 0
            )
            # E step: a Gaussian's log-density, plus the log-chance that no rival is in the cluster.
            variance = weights @ gaps.min(axis=0) / weights.sum() + 1e-6
            logits = gaps * (-firmness / variance)
            logits[:, :count] += (rivals @ np.log(1.001 - shares[:, :count].T)).T
            fresh = np.exp(np.maximum(logits - logits.max(axis=0), -30))
            fresh /= fresh.sum(axis=0)
            fresh[:, :count] = (fresh[:, :count] + shares[:, :count]) / 2  # or rivals swap for ever
            # M step: each centre is the mean of the items, weighted by their shares.
            shares, masses = fresh, fresh * weights
            centres = masses @ items / masses.sum(axis=1, keepdims=True)
        # A gap between rows of length 1 is 4 at most.
        own = self.islands == np.arange(self.set_aside)[:, None]
        gaps = np.concatenate([np.where(aside, 4, gaps), np.where(own, 0, 4)])
        clusters = np.where(aside, k + self.islands, shares.argmax(axis=0))
        return self._parted(ItemClusters(clusters, gaps.T), control, part_rivals)


def is_mostly_linked(graph: NeighbourGraph, groups: LinkedGroups) -> bool:
    """Whether three rows in four have a link. Then the placing decides, and little spreads."""
    return 4 * len(groups.rows) >= 3 * len(graph.node_of)


def is_densely_linked(graph: NeighbourGraph, groups: LinkedGroups) -> bool:
    """Whether the links are also so many that they can judge a clustering by themselves."""
    return is_mostly_linked(graph, groups) and groups.apart.nnz >= 2 * MANY_LINKS


def _filled(found: ItemClusters) -> ItemClusters:
    """Each empty cluster takes the nearest item that is not alone in its own."""
    clusters, k = found.clusters.copy(), found.gaps.shape[1]
    for empty in np.setdiff1d(np.arange(k), clusters):
        movable = np.bincount(clusters, minlength=k)[clusters] > 1
        clusters[np.where(movable, found.gaps[:, empty], np.inf).argmin()] = empty
    return replace(found, clusters=clusters)
