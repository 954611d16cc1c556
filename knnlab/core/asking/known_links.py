"""What the links already say, from which the next question follows."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.arrays import Bools, Ints
from knnlab.core.constraints.groups import Groups, mutual_rivals
from knnlab.core.constraints.propagation import propagate
from knnlab.core.control import Control
from knnlab.core.problem import Problem

Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class KnownLinks:
    """The groups after propagation, and the points and pairs that may still be asked about."""

    problem: Problem
    k: int | None
    groups: Groups  # after propagation, which infers the last answer from k − 1 "different"
    askable: Bools
    skipped: Ints  # (m, 2): the point asked about, then the one it was compared with
    barred: Ints  # (m, 2): the skipped pairs, and linked pairs that a contradiction leaves open

    @classmethod
    def of(
        cls,
        problem: Problem,
        k: int | None,
        skipped: Collection[Pair],
        askable: Bools | None,
        control: Control,
    ) -> Self:
        n, links = len(problem.points), problem.links
        propagation = propagate(n, links, k, control)
        pairs = np.array(list(skipped), dtype=np.int64).reshape(-1, 2)
        barred = np.concatenate([pairs, np.delete(links.pairs, propagation.trusted, axis=0)])
        askable = np.ones(n, dtype=bool) if askable is None else askable
        return cls(problem, k, propagation.groups, askable, pairs, barred)

    def open_with(self, row: int) -> Bools:
        """The points that `row` may be compared with: nothing says yet how they stand."""
        group = self.groups.of_point[row]
        settled = np.zeros(self.groups.count, dtype=bool)
        settled[self.groups.rivals(group)] = settled[group] = True
        is_open: Bools = self.askable & ~settled[self.groups.of_point]
        is_open[self.barred[(self.barred == row).any(axis=1)].ravel()] = False
        return is_open

    @cached_property
    def unsettled(self) -> Bools:
        """The askable points whose group has no link to some other askable group."""
        asked = np.bincount(self.groups.of_point, self.askable, self.groups.count) > 0
        among = self.groups.among(asked)
        lacking = np.zeros(self.groups.count, dtype=bool)
        lacking[asked] = among.degrees < among.count - 1
        return self.askable & lacking[self.groups.of_point]

    @cached_property
    def anchors(self) -> list[Ints]:
        """The rows of up to k groups known to differ from each other: each stands for a cluster.

        Large groups come first, then those linked earliest, so that a point still being asked
        about does not displace one.
        """
        groups, ends = self.groups, self.problem.links.pairs.ravel()
        linked, earliest = np.unique(groups.of_point[ends[self.askable[ends]]], return_index=True)
        candidates = linked[np.lexsort((earliest, -groups.sizes[linked]))]
        return [groups.members(each) for each in mutual_rivals(candidates, groups.rivals, self.k)]

    @cached_property
    def candidates(self) -> Bools:
        """The points still to be attached to an anchor. One that was skipped is left in peace."""
        candidates = self.unsettled.copy()
        for rows in (*self.anchors, self.skipped[:, 0]):
            candidates[rows] = False
        return candidates

    @property
    def pending(self) -> int | None:
        """The point that the last link has just parted from an anchor, if it has none yet."""
        links = self.problem.links
        if not len(links) or links.must[-1]:
            return None
        waiting = links.pairs[-1][self.candidates[links.pairs[-1]]]
        return int(waiting[0]) if len(waiting) == 1 else None
