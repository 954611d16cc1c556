"""The closure of the links: points joined by chains of must-links form a group."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.arrays import Bools, Ints
from knnlab.core.links import Links


def pair_keys(pairs: Ints, size: int) -> Ints:
    """One number for each pair of numbers below `size`, the same in either order."""
    first, second = np.asarray(pairs, dtype=np.int64).T
    keys: Ints = np.minimum(first, second) * size + np.maximum(first, second)
    return keys


def distinct(values: Ints) -> Ints:
    """`np.unique` by sorting, which is many times quicker on a million distinct values."""
    ordered = np.sort(values)
    return ordered[np.diff(ordered, prepend=-1) > 0]


def mutual_rivals(candidates: Ints, rivals: Callable[[int], Ints], most: int | None) -> list[int]:
    """At `most` so many groups that are rivals of each other, taken greedily in the given order."""
    chosen: list[int] = []
    while len(candidates) and len(chosen) != most:
        chosen.append(int(candidates[0]))
        candidates = candidates[1:][np.isin(candidates[1:], rivals(chosen[-1]))]
    return chosen


def _components(n: int, pairs: Ints) -> tuple[Ints, Ints]:
    """The connected part of each row, and the first row of each part, which gives their order."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = np.arange(n)
    if not len(pairs):
        return rows, rows
    graph = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(n, n))
    count, component = connected_components(graph, directed=False)
    first_of_component = np.full(count, n)
    np.minimum.at(first_of_component, component, rows)
    first = np.sort(first_of_component)
    return np.searchsorted(first, first_of_component)[component], first


@dataclass(frozen=True, eq=False)
class Groups:
    """The sets of points that must-links join, numbered by first row. A point may be alone.

    The *rivals* of a group are the groups that it cannot link with.
    """

    of_point: Ints  # (n,)
    first: Ints  # (count,) the first row of each group, ascending
    apart: Ints  # (m, 2) distinct pairs a ≤ b that cannot link; a = b is a contradiction

    @classmethod
    def of(cls, n: int, links: Links) -> Self:
        of_point, first = _components(n, links.must_pairs)
        count = len(first)
        keys = distinct(pair_keys(of_point[links.cannot_pairs], count))
        apart = np.column_stack(np.divmod(keys, max(count, 1)))
        return cls(of_point, first, apart)

    @classmethod
    def of_rivals(cls, count: int, apart: Ints) -> Self:
        """A bare graph of rivals, in which each group stands as one point."""
        return cls(np.arange(count), np.arange(count), apart)

    @property
    def count(self) -> int:
        return len(self.first)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of_point, minlength=self.count)

    @cached_property
    def rows_by_group(self) -> tuple[Ints, Ints]:
        """The rows in order of group, and where each group starts among them."""
        return np.argsort(self.of_point, kind="stable"), np.cumsum(self.sizes) - self.sizes

    @cached_property
    def adjacency(self) -> tuple[Ints, Ints]:
        """The graph of rivals, as CSR: those of group g are `rivals[offsets[g]:offsets[g + 1]]`."""
        low, high = self.apart.T
        keys = np.sort(np.concatenate([low * self.count + high, high * self.count + low]))
        owners, rivals = np.divmod(keys, max(self.count, 1))
        return np.searchsorted(owners, np.arange(self.count + 1)), rivals

    @cached_property
    def degrees(self) -> Ints:
        return np.diff(self.adjacency[0])

    @cached_property
    def linked(self) -> Bools:
        """The groups that are not free points."""
        return (self.sizes > 1) | (self.degrees > 0)

    @property
    def contradictory(self) -> Ints:
        """The groups that hold both ends of a cannot-link."""
        low, high = self.apart.T
        groups: Ints = low[low == high]
        return groups

    def rivals(self, group: int) -> Ints:
        offsets, rivals = self.adjacency
        return rivals[offsets[group] : offsets[group + 1]]

    def members(self, group: int) -> Ints:
        return np.flatnonzero(self.of_point == group)

    def among(self, kept: Bools) -> "Groups":
        """The kept groups alone, renumbered, each standing as one point."""
        apart = self.apart[kept[self.apart].all(axis=1)]
        return Groups.of_rivals(int(kept.sum()), (np.cumsum(kept) - 1)[apart])
