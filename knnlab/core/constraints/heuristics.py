"""Tabu search, which can find a colouring but never prove that there is none."""

from typing import Any

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Budget

_ROUNDING = 1e-9  # of sums of weights


def conflict_of(apart: Any, colours: Ints) -> float:
    """The total weight of the cannot-links, in the CSR array `apart`, that join equal colours."""
    first, second = apart.tocoo().coords
    return float(apart.data[colours[first] == colours[second]].sum() / 2)


def tabu_search(
    apart: Any, k: int, start: Ints, patience: int, budget: Budget, costs: Floats | None = None
) -> Ints:
    """The colouring of least conflict that TabuCol (Hertz and de Werra, 1987) finds from `start`.

    Each move is the best recolouring that undoes no recent one. Among equals it is the one of
    lowest (groups, k) `costs`, or else a random one. It stops after `patience` moves with no gain.
    """
    colours, best, everyone = start.copy(), start.copy(), np.arange(len(start))
    conflict = lowest = conflict_of(apart, colours)
    if not conflict or k == 1:
        return best
    rng = np.random.default_rng(patience)
    clashes = apart @ np.eye(k)[colours]  # the weight of each group's rivals in each colour
    own = clashes[everyone, colours]
    # Less than half the lightest link, so that costs only break ties.
    nudges = None if costs is None else costs * (0.5 * apart.data.min() / (costs.max() + 1e-30))
    barred_until, move, last_gain = np.zeros(clashes.shape, dtype=int), 0, 0
    while len(troubled := np.flatnonzero(own > _ROUNDING)) and move < last_gain + patience:
        budget.spend(100 + len(colours) // 200 + len(troubled) * k // 30)
        move += 1
        changes = clashes[troubled] - own[troubled, None]
        if nudges is None:
            changes += rng.random(changes.shape)
        else:
            changes += nudges[troubled] - nudges[troubled, colours[troubled], None]
        changes[barred_until[troubled] > move] = np.inf
        changes[everyone[: len(troubled)], colours[troubled]] = np.inf
        which, new = divmod(int(changes.argmin()), k)
        group = troubled[which]
        old, cells = colours[group], slice(*apart.indptr[group : group + 2])
        # The way back is barred for longer while many groups are in conflict.
        barred_until[group, old] = move + 1 + int(10 * rng.random() + 0.6 * len(troubled))
        conflict += clashes[group, new] - own[group]
        colours[group], own[group], rivals = new, clashes[group, new], apart.indices[cells]
        clashes[rivals, old] -= apart.data[cells]
        clashes[rivals, new] += apart.data[cells]
        own[rivals] = clashes[rivals, colours[rivals]]
        if conflict < lowest - _ROUNDING:
            best, lowest, last_gain = colours.copy(), conflict, move
    return best
