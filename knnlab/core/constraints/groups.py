"""The closure of the links: points joined by chains of must-links form a group."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.links import Links


@dataclass(frozen=True, eq=False)
class Groups:
    """Every point is in one group, alone if need be. Groups are numbered by their first row."""

    of_point: Ints  # (n,)
    first: Ints  # (count,) the first row of each group, ascending
    apart: Ints  # (m, 2) distinct pairs a ≤ b that cannot link; a = b is a contradiction

    @classmethod
    def of(cls, n: int, links: Links) -> Self:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        must = links.must_pairs
        graph = coo_array((np.ones(len(must), bool), (must[:, 0], must[:, 1])), shape=(n, n))
        count, component = connected_components(graph, directed=False)
        first_of_component = np.full(count, n)
        np.minimum.at(first_of_component, component, np.arange(n))
        first = np.sort(first_of_component)
        of_point = np.searchsorted(first, first_of_component)[component]
        low, high = np.sort(of_point[links.cannot_pairs], axis=1).T
        apart = np.column_stack(np.divmod(np.unique(low * count + high), max(count, 1)))
        return cls(of_point, first, apart)

    @property
    def count(self) -> int:
        return len(self.first)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of_point, minlength=self.count)

    @cached_property
    def adjacency(self) -> tuple[Ints, Ints]:
        """`(offsets, rivals)`: group g cannot link with `rivals[offsets[g]:offsets[g + 1]]`."""
        both = np.concatenate([self.apart, self.apart[:, ::-1]])
        both = both[np.lexsort((both[:, 1], both[:, 0]))]
        return np.searchsorted(both[:, 0], np.arange(self.count + 1)), both[:, 1].copy()

    def rivals(self, group: int) -> Ints:
        offsets, rivals = self.adjacency
        return rivals[offsets[group] : offsets[group + 1]]

    def members(self, group: int) -> Ints:
        return np.flatnonzero(self.of_point == group)
