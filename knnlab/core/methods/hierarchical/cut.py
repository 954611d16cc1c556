"""Where the tree is cut: at the k asked for, or else in its largest gap."""

from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import TIE_TOLERANCE
from knnlab.core.clustering import MAX_CLUSTERS
from knnlab.core.constraints.feasibility import require_feasible
from knnlab.core.control import Control
from knnlab.core.errors import UndecidedError
from knnlab.core.methods.hierarchical.solver import Agglomeration
from knnlab.core.problem import Problem
from knnlab.i18n import Message, joined, msg, plural


@dataclass(frozen=True)
class Cut:
    count: int  # of clusters: above k if merging stopped early
    why: Message
    warnings: tuple[Message, ...] = ()  # parts of `why`


def cut_tree(problem: Problem, k: int | None, found: Agglomeration, control: Control) -> Cut:
    """Cut the tree into k clusters, or as near as it goes. Raises if k is proved infeasible."""
    tree = found.tree
    if k is None:
        return _in_largest_gap(found)
    if (fewest := tree.size - len(tree.heights)) > k:
        try:
            require_feasible(problem, k, control)
            advice = msg("Local search can keep every link with k = {k}.", k=k)
        except UndecidedError:
            advice = msg("Local search may keep every link with k = {k}.", k=k)
        stop = msg(
            "Merging stops at {count} clusters, not {k}: a cannot-link parts every two of them, "
            "and no merge is ever undone.",
            count=fewest,
            k=k,
        )
        return Cut(fewest, why := joined([stop, advice]), (why,))
    cut = plural(
        "The tree is cut into {count} cluster.", "The tree is cut into {count} clusters.", k
    )
    if not tree.forced < (made := tree.size - k) < len(tree.heights):
        return Cut(k, cut)
    below, above = tree.heights[made - 1 : made + 1]
    if above - below <= TIE_TOLERANCE * above:
        tie = msg(
            "The cut passes between two merges at the same height, {height}, so other "
            "clusters would be just as right.",
            height=above,
        )
        return Cut(k, joined([cut, tie]), (tie,))
    between = msg("The cut passes between the heights {low} and {high}.", low=below, high=above)
    return Cut(k, joined([cut, between]))


def _in_largest_gap(found: Agglomeration) -> Cut:
    """The cut in the largest gap between merges; the highest, among equals.

    In a forest, the last gap reaches up to the distance between the two nearest trees.
    """
    tree = found.tree
    fewest, heights = tree.size - len(tree.heights), tree.heights[tree.forced :]
    heights = heights[heights > 1e-9 * heights.max(initial=0)]
    if fewest > 1:
        heights = np.append(heights, found.root_distance)
    elif len(heights) == 1:  # the only cut there is
        heights = np.append(0, heights)
    lowest_count = max(fewest, 2)
    falling = heights[::-1][: max(MAX_CLUSTERS - lowest_count + 2, 0)]
    gaps = -np.diff(falling)
    if gaps.max(initial=0) <= 1e-9 * heights.max(initial=0):
        why = plural(
            "No k is given and the tree has no gap, so every merge is kept: {count} cluster.",
            "No k is given and the tree has no gap, so every merge is kept: {count} clusters.",
            fewest,
        )
        return Cut(fewest, why, (why,))
    best = int(np.argmax(gaps >= gaps.max() * (1 - 1e-9)))
    why = msg(
        "No k is given, so the tree is cut in its largest gap, between the heights {low} and "
        "{high}. That gives {count} clusters.",
        low=falling[best + 1],
        high=falling[best],
        count=lowest_count + best,
    )
    return Cut(lowest_count + best, why)
