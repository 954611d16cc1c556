"""The propagation rule that depends on k.

If k − 1 groups are all rivals, they take k − 1 clusters, and only one is left for their common
rivals, which must therefore link. With k = 2 this reads “cannot-link + cannot-link = must-link”.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.constraints.budget import Budget, OutOfWork
from knnlab.core.constraints.cliques import cliques
from knnlab.core.constraints.forest import Forest
from knnlab.core.constraints.groups import Groups
from knnlab.core.links import Links


@dataclass(frozen=True, eq=False)
class Round:
    """Merges that all follow from the same groups. None of them follows from the others."""

    groups: Groups  # as they were before
    merges: Ints  # (m, k + 1): two groups that must link, then the k − 1 rivals of both

    @property
    def links(self) -> Links:
        return Links.of(self.groups.first[self.merges[:, :2]])


def next_round(groups: Groups, k: int, budget: Budget) -> Round:
    """What the rule finds within the budget, less any merge that would contradict a link."""
    merges = _around_each_group(groups) if k == 2 else _around_cliques(groups, k, budget)
    pairs = merges[:, :2]
    merged = Groups.of(groups.count, Links.of(pairs) + Links.of(groups.apart, must=False))
    roots = np.delete(merged.first, merged.contradictory)
    return Round(groups, merges[Forest(groups.count, pairs, roots).edges()])


def _around_each_group(groups: Groups) -> Ints:
    offsets, rivals = groups.adjacency
    owners = np.repeat(np.arange(groups.count), groups.degrees)
    merges = np.column_stack([rivals[offsets[owners]], rivals, owners])
    return np.compress(merges[:, 0] != merges[:, 1], merges, axis=0)


def _around_cliques(groups: Groups, k: int, budget: Budget) -> Ints:
    merges: list[list[int]] = []
    # Merging shrinks the graph, so after this much work a new round is cheaper than going on.
    enough = budget.left - 2000 - groups.count - 4 * len(groups.apart)
    with suppress(OutOfWork):
        for clique, common in cliques(groups, k - 1, 2, budget):
            budget.spend(k * len(common))
            first, *others = sorted(common)
            merges += [[first, other, *clique] for other in others]
            if budget.left < enough:
                break
    return np.array(merges, dtype=int).reshape(-1, k + 1)
