"""The groups and their clusters, part-way through an assignment that keeps every link."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.constraints.groups import Groups

BLOCK = 1024


@dataclass(frozen=True, eq=False)
class ClusterPreferences:
    """Where the groups would go if there were no cannot-link."""

    nearest: Ints  # the first choice of each group, as int32; NONE leaves a free point out
    distances: Callable[[Ints], Floats]  # from some groups to the k centres
    medoids: Ints = field(default_factory=lambda: np.empty(0, dtype=int))  # rows placed first

    def in_blocks(self, groups: Ints) -> Iterator[tuple[Ints, Floats]]:
        """The distances of many groups, a few at a time so that they fit in memory."""
        for start in range(0, len(groups), BLOCK):
            block = groups[start : start + BLOCK]
            yield block, self.distances(block)


class Move(NamedTuple):
    group: int
    source: int
    target: int
    pushed_by: int  # the group that it makes way for


class AssignmentState:
    """Groups take their turns in order. One whose turn is to come holds its first choice.

    The few groups that meet a rival are handled one at a time, through memoryviews: they give
    Python's own integers several times faster than an array does.
    """

    def __init__(self, groups: Groups, wishes: ClusterPreferences) -> None:
        self.groups, self.wishes = groups, wishes
        self.clusters = wishes.nearest.copy()
        self.cluster_of = self.clusters.data
        self.turn = 0
        # The cluster of each medoid's group, which no shift may take from it.
        self.homes = {int(group): j for j, group in enumerate(groups.of_point[wishes.medoids])}
        self.clusters[list(self.homes)] = list(self.homes.values())
        self.early = np.zeros(groups.count, dtype=bool)  # placed before their turn
        self.early[list(self.homes)] = True
        self.is_early = self.early.data
        self._offsets, self._rivals = (array.data for array in groups.adjacency)
        self._distances: dict[int, list[float]] = {}

    def rivals(self, group: int) -> memoryview:
        return self._rivals[self._offsets[group] : self._offsets[group + 1]]

    def placed_rivals(self, group: int) -> list[int]:
        return [rival for rival in self.rivals(group) if rival < self.turn or self.is_early[rival]]

    def distances(self, group: int, soon: Iterable[int] = ()) -> list[float]:
        """From a group to each centre. Those needed `soon` are measured in the same call."""
        if group not in self._distances:
            if len(self._distances) > 4 * BLOCK:
                self._distances.clear()
            wanted = [group, *(other for other in soon if other not in self._distances)]
            measured = self.wishes.distances(np.array(wanted)).tolist()
            self._distances.update(zip(wanted, measured, strict=True))
        return self._distances[group]

    def ranking(self, group: int, soon: Iterable[int] = ()) -> list[int]:
        """The clusters, nearest first."""
        distances = self.distances(group, soon)
        return sorted(range(len(distances)), key=distances.__getitem__)
