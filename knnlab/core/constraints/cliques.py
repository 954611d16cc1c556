"""Cliques: sets of groups that are all rivals of one another."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from knnlab.core.constraints.budget import Budget
from knnlab.core.constraints.groups import Groups


def cliques(
    groups: Groups, size: int, shared: int, budget: Budget
) -> Iterator[tuple[list[int], set[int]]]:
    """Each clique of `size` groups that has at least `shared` common rivals, with those rivals.

    The groups with most rivals come first: large cliques are likeliest among them.
    """
    enough = groups.degrees >= size - 1 + shared
    order = np.flatnonzero(enough)[np.argsort(-groups.degrees[enough], kind="stable")]
    ranks = np.full(groups.count, -1)
    ranks[order] = np.arange(len(order))
    rank = ranks.data

    @cache
    def rivals(group: int) -> set[int]:
        budget.spend(10 + int(groups.degrees[group]) // 4)
        return set(groups.rivals(group).tolist())

    def extensions(clique: list[int], common: set[int]) -> Iterator[tuple[list[int], set[int]]]:
        budget.spend(5 + len(common))
        missing, last = size - len(clique), rank[clique[-1]]
        later = sorted((group for group in common if rank[group] > last), key=rank.__getitem__)
        for group in later[: max(0, len(later) - missing + 1)]:
            budget.spend(2 + min(len(common), len(rivals(group))) // 8)
            narrowed = common & rivals(group)
            if len(narrowed) >= missing - 1 + shared:
                yield [*clique, group], narrowed

    # A stack, because k may be deeper than Python's recursion limit.
    stack: list[Iterator[tuple[list[int], set[int]]]] = [(([g], rivals(g)) for g in order.data)]
    while stack:
        found = next(stack[-1], None)
        if found is None:
            stack.pop()
        elif len(found[0]) == size:
            yield found
        else:
            stack.append(extensions(*found))
