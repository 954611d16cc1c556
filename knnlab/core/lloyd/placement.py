"""COP's rule: each group in turn takes the nearest cluster that holds no rival of its own.

The *rivals* of a group are those that it cannot link with. There are two ways out of a dead end:
shift the groups that block, or go back to an assignment that is known to be valid.
"""

import heapq
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.numerics.blocks import row_blocks
from knnlab.core.numerics.centres import nearest_centres, squared_distances

BLOCK = 1024
_MEASURED_AHEAD = 64  # contested groups, since one call to NumPy costs more than their distances
# How many cannot-links the shifts may follow at one dead end.
SHIFT_WORK = 20_000
# Short chains are tried first, or each dead end would walk the longest one within reach.
CHAIN_LENGTHS = (8, 64, 512)

Moved = Mapping[int, int]  # the new clusters of the groups that a trial has moved so far


@dataclass(frozen=True, eq=False)
class ClusterPreferences:
    """Where the groups would go if there were no cannot-link."""

    nearest: Ints  # the first choice of each group, as int32; NONE leaves a free point out
    distances: Callable[[Ints], Floats]  # from some groups to the k centres
    medoids: Ints = field(default_factory=lambda: np.empty(0, dtype=int))  # rows placed first

    @classmethod
    def by_distance(cls, places: Floats, centres: Floats, control: Control) -> Self:
        """Preferences by Euclidean distance, from each group's place in (groups, d) `places`."""
        return cls(
            nearest_centres(places, centres, control),
            lambda groups: np.sqrt(squared_distances(places[groups], centres)),
        )

    def in_blocks(self, groups: Ints, control: Control) -> Iterator[tuple[Ints, Floats]]:
        """The distances of many groups, a few at a time so that they fit in memory."""
        for block in row_blocks(len(groups), BLOCK, control):
            yield groups[block], self.distances(groups[block])


class Move(NamedTuple):
    group: int
    source: int
    target: int
    pushed_by: int  # the group that it makes way for


@dataclass(frozen=True, eq=False)
class Placement:
    """The clusters that a `Placer` gave, with enough of their history to show any moment again."""

    preferences: ClusterPreferences
    clusters: Ints  # of each group, in the end
    early: Bools  # the groups that were placed before their turn
    moves: Ints  # (m, 4), the fields of each `Move`, in order
    dead_ends: Ints  # the groups that met one, in order
    moves_before: Ints  # how many moves came before each dead end, then how many in all
    fell_back: Bools  # for each dead end: shifting failed, and its moves were made at once
    stuck: bool  # the last dead end was not repaired, and the later groups are not placed

    def after(self, moves: int) -> Ints:
        """The clusters, for the groups placed by then, once so many moves were made."""
        clusters = self.clusters.copy()
        undone, earliest = np.unique(self.moves[moves:, 0], return_index=True)
        clusters[undone] = self.moves[moves + earliest, 1]
        return clusters


class Placer:
    """COP's assignment. It equals a visit of every group in order, but skips the unhindered.

    A group whose turn is to come holds its first choice. The few that meet a rival go one at a
    time, through memoryviews: they give Python's own integers several times faster than an array.
    """

    def __init__(self, groups: Groups, preferences: ClusterPreferences, control: Control) -> None:
        self.groups, self._preferences, self._control = groups, preferences, control
        # The cluster of each medoid's group, which no shift may take from it.
        self.medoid_clusters = {
            int(group): j for j, group in enumerate(groups.of_point[preferences.medoids])
        }
        self._clusters = preferences.nearest.copy()
        self._clusters[list(self.medoid_clusters)] = list(self.medoid_clusters.values())
        self._early = np.zeros(groups.count, dtype=bool)  # placed before their turn
        self._early[list(self.medoid_clusters)] = True
        self.cluster_of, self._is_early = self._clusters.data, self._early.data
        self._offsets, self._rivals = (array.data for array in groups.adjacency)
        self._distances: dict[int, list[float]] = {}
        self._turn, self._moves = -1, array("q")
        # Where two rivals want the same cluster, the one placed later has to choose again.
        low, high = groups.apart.T
        clash = self._clusters[low] == self._clusters[high]
        later = np.where(self._early[high[clash]], low[clash], high[clash])
        self._contested: list[int] = np.sort(later).tolist()  # a heap

    def place(self, valid: Ints | None, *, repairs: bool) -> Placement:
        """`valid` is an assignment of the groups to fall back on, if one is known."""
        dead_ends, moves_before, fell_back, stuck = [], [0], [], False
        while self._contested and not stuck:
            self._control.check()
            done = self._turn
            group = self._turn = heapq.heappop(self._contested)
            if group <= done or self._is_early[group] or self.take_nearest_allowed(group):
                continue
            shifted = repairs and self._shift(group)
            stuck = not shifted and (not repairs or valid is None)
            if valid is not None and not (shifted or stuck):
                self._fall_back(group, valid)
            dead_ends.append(group)
            moves_before.append(len(self._moves) // 4)
            fell_back.append(not (shifted or stuck))
        return Placement(
            self._preferences,
            self._clusters,
            self._early,
            np.array(self._moves).reshape(-1, 4),
            np.array(dead_ends, dtype=int),
            np.array(moves_before),
            np.array(fell_back, dtype=bool),
            stuck,
        )

    def take_nearest_allowed(self, group: int) -> bool:
        """Apply COP's rule to a group that starts in its nearest cluster. False is a dead end."""
        forbidden = {self.cluster_of[rival] for rival in self.placed_rivals(group)}
        if self.cluster_of[group] not in forbidden:
            return True
        for cluster in self.ranking(group, soon=self._contested[:_MEASURED_AHEAD]):
            if cluster not in forbidden:
                self._put(group, cluster)
                return True
        return False

    def rivals(self, group: int) -> memoryview:
        return self._rivals[self._offsets[group] : self._offsets[group + 1]]

    def placed_rivals(self, group: int) -> list[int]:
        return [each for each in self.rivals(group) if each < self._turn or self._is_early[each]]

    def distances(self, group: int, soon: Iterable[int] = ()) -> list[float]:
        """The distances from a group to the centres. Those needed `soon` are measured with it."""
        if group not in self._distances:
            if len(self._distances) > 4 * BLOCK:
                self._distances.clear()
            wanted = [group, *(other for other in soon if other not in self._distances)]
            measured = self._preferences.distances(np.array(wanted)).tolist()
            self._distances.update(zip(wanted, measured, strict=True))
        return self._distances[group]

    def ranking(self, group: int, soon: Iterable[int] = ()) -> list[int]:
        """The clusters, nearest first."""
        distances = self.distances(group, soon)
        return sorted(range(len(distances)), key=distances.__getitem__)

    def _put(self, group: int, cluster: int) -> None:
        self.cluster_of[group] = cluster
        for rival in self.rivals(group):
            if rival > self._turn and self.cluster_of[rival] == cluster:
                heapq.heappush(self._contested, rival)

    def _shift(self, group: int) -> bool:
        if (way := _Shifts(self, group).cheapest()) is None:
            return False
        cluster, moves = way
        for move in moves:
            self._put(move.group, move.target)
            self._moves.extend(move)
        self._put(group, cluster)
        return True

    def _fall_back(self, group: int, valid: Ints) -> None:
        """Give its `valid` cluster to each group of this one's component, then improve on them."""
        component = self._component(group)
        placed = component[(component < group) | self._early[component]]
        before = self._clusters[placed]
        self._clusters[component] = self._best_numbering(component, valid)[valid[component]]
        for block, distances in self._preferences.in_blocks(component, self._control):
            rankings = np.argsort(distances, axis=1, kind="stable")
            for member, wanted in zip(block.tolist(), rankings.tolist(), strict=True):
                taken = {self.cluster_of[rival] for rival in self.rivals(member)}
                if member in self.medoid_clusters:
                    wanted.insert(0, self.medoid_clusters[member])
                self.cluster_of[member] = next(each for each in wanted if each not in taken)
        self._early[component[component >= group]] = True
        after = self._clusters[placed]
        moves = np.column_stack([placed, before, after, np.full(len(placed), group)])
        self._moves.frombytes(moves[before != after].astype(np.int64).tobytes())

    def _component(self, group: int) -> Ints:
        """The groups that chains of cannot-links join to this one, in order."""
        component, reached = [group], {group}
        for member in component:
            self._control.check()
            found = set(self.rivals(member)) - reached
            reached |= found
            component += found
        return np.sort(component)

    def _best_numbering(self, component: Ints, valid: Ints) -> Ints:
        """The centre to give to each cluster of `valid`: any exchange keeps the links."""
        from scipy.optimize import linear_sum_assignment

        k = len(self.distances(int(component[0])))
        costs = np.zeros((k, k))
        for block, distances in self._preferences.in_blocks(component, self._control):
            np.add.at(costs, valid[block], self.groups.sizes[block, None] * distances**2)
        costs /= costs.sum() or 1
        for group in component[np.isin(component, list(self.medoid_clusters))]:
            costs[valid[group], self.medoid_clusters[group]] -= 2  # outweighs all distances
        return np.asarray(linear_sum_assignment(costs)[1])


class _Shifts:
    """The search for Kempe chains that clear one cluster of the rivals of a stuck group."""

    def __init__(self, placer: Placer, stuck: int) -> None:
        self._placer, self._stuck = placer, stuck
        self._blockers = dict.fromkeys(placer.placed_rivals(stuck))
        self._work = 0

    def cheapest(self) -> tuple[int, list[Move]] | None:
        """The cluster that is cleared with the least added squared distance, and the moves."""
        for longest in CHAIN_LENGTHS:
            ways = [
                (cluster, moves)
                for cluster in self._placer.ranking(self._stuck)
                if self._work < SHIFT_WORK and (moves := self._clear(cluster, longest))
            ]
            if ways:
                return min(ways, key=lambda way: self._cost(*way))
        return None

    def _cost(self, cluster: int, moves: list[Move]) -> float:
        placer, sizes = self._placer, self._placer.groups.sizes
        cost = sizes[self._stuck] * placer.distances(self._stuck)[cluster] ** 2
        for group, source, target, _ in moves:
            distances = placer.distances(group, (move.group for move in moves))
            cost += sizes[group] * (distances[target] ** 2 - distances[source] ** 2)
        return float(cost)

    def _clear(self, cluster: int, longest: int) -> list[Move] | None:
        moves: list[Move] = []
        moved: dict[int, int] = {}
        for blocker in self._blockers:
            if moved.get(blocker, self._placer.cluster_of[blocker]) == cluster:
                chain = self._shortest_chain(blocker, cluster, moved, longest)
                if chain is None:
                    return None
                moves += chain
                moved |= {move.group: move.target for move in chain}
        return moves

    def _shortest_chain(
        self, blocker: int, cluster: int, moved: Moved, longest: int
    ) -> list[Move] | None:
        shortest = None
        for other in self._placer.ranking(blocker, self._blockers):
            longest = longest if shortest is None else len(shortest) - 1
            if other != cluster and longest:
                first = Move(blocker, cluster, other, self._stuck)
                shortest = self._chain(first, moved, longest) or shortest
        return shortest

    def _chain(self, first: Move, moved: Moved, longest: int) -> list[Move] | None:
        """The moves of a Kempe chain: a group changes cluster, its rivals there swap, and so on."""
        placer, chain, reached = self._placer, [first], {first.group}
        for group, source, target, _ in chain:
            blocks_again = target == first.source and group in self._blockers
            if blocks_again or group in placer.medoid_clusters:
                return None
            if len(chain) > longest or self._work >= SHIFT_WORK:
                return None
            self._work += len(placer.rivals(group))
            for rival in placer.placed_rivals(group):
                if moved.get(rival, placer.cluster_of[rival]) == target and rival not in reached:
                    reached.add(rival)
                    chain.append(Move(rival, target, source, group))
        return chain
