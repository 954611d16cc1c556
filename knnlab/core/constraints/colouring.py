"""Giving each group one of k colours, so that rivals differ: what feasibility comes down to."""

from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.constraints.beliefs import ROUNDS, likely_clusters
from knnlab.core.constraints.exact_search import Uncolourable, backtrack, cliques, one_pass
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Budget, Control, OutOfWork, Quiet
from knnlab.core.links import Links

# In the units of `Budget`.
QUICK_WORK = 200_000
GUESSING_WORK = 30_000_000
PROVING_WORK = 10_000_000
ADVISING_WORK = 1_000_000  # for each k tried, when looking for one that works
FIRST_TABU_PATIENCE = 500  # moves without a gain

_ROUNDING = 1e-9  # of sums of weights


def colour(groups: Groups, k: int, control: Control, places: Floats | None = None) -> Ints:
    """A colour below k for each group, such that rivals differ. By exact and tabu searches in turn.

    Raises `Uncolourable`, or `OutOfWork`. `places`, one for each group, guide the heuristics.
    """
    if k <= 2 or len(groups.contradictory):
        return colour_exactly(groups, k, Budget(0, control))
    peeled = _peel(groups, k, control)
    in_core = np.ones(groups.count, dtype=bool)
    in_core[peeled] = False
    colours = np.full(groups.count, NONE)
    try:
        colours[in_core] = _colour_core(
            groups.among(in_core), k, None if places is None else places[in_core], control
        )
    except Uncolourable as failure:
        raise Uncolourable(np.flatnonzero(in_core)[failure.proof]) from None
    _colour_greedily(groups, colours, peeled[::-1], control)
    return colours


def colour_exactly(groups: Groups, k: int, budget: Budget) -> Ints:
    """Like `colour`, by exact means alone. The budget only matters beyond two colours."""
    if len(groups.contradictory):
        raise Uncolourable(groups.contradictory[:1])
    if not len(groups.apart):
        return np.zeros(groups.count, dtype=int)
    if k == 1:
        raise Uncolourable(groups.apart[0])
    return _two_colours(groups) if k == 2 else backtrack(groups, k, budget)


def double_cover(groups: Groups) -> Ints:
    """Edges between nodes 2g and 2g + 1, which stand for “g has colour 0” and “g has colour 1”."""
    doubled = 2 * groups.apart
    return np.concatenate([doubled + np.array([0, 1]), doubled + np.array([1, 0])])


def _two_colours(groups: Groups) -> Ints:
    """Two-colour the graph. An odd cycle is what joins a group's two nodes in the double cover."""
    sides = Groups.of(2 * groups.count, Links.of(double_cover(groups))).of_point
    zero, one = sides[::2], sides[1::2]
    if (zero == one).any():
        raise Uncolourable(np.flatnonzero(zero == one))
    return (zero > one).astype(int)


def _peel(groups: Groups, k: int, control: Control) -> Ints:
    """Set aside in turn the groups with fewer than k rivals left: they can always be placed."""
    offsets, rivals = (array.data for array in groups.adjacency)
    left = groups.degrees.copy().data
    easy = np.flatnonzero(groups.degrees < k)
    order = np.resize(easy, groups.count)
    queue, done, end = order.data, 0, len(easy)
    while done < end < groups.count:
        control.check()
        group = queue[done]
        done += 1
        for rival in rivals[offsets[group] : offsets[group + 1]]:
            left[rival] -= 1
            if left[rival] == k - 1:
                queue[end] = rival
                end += 1
    return order[:end]


def _colour_greedily(groups: Groups, colours: Ints, order: Ints, control: Control) -> None:
    offsets, rivals = (array.data for array in groups.adjacency)
    colours[groups.degrees == 0] = 0
    painted = colours.data
    for group in order[groups.degrees[order] > 0].data:
        control.check()
        taken = {painted[rival] for rival in rivals[offsets[group] : offsets[group + 1]]}
        free = 0
        while free in taken:
            free += 1
        painted[group] = free


def _refute_by_clique(core: Groups, k: int, control: Control) -> None:
    with suppress(OutOfWork):
        for clique, _ in cliques(core, k + 1, 0, Budget(one_pass(core) + QUICK_WORK, control)):
            raise Uncolourable(np.sort(clique))


def _colour_core(core: Groups, k: int, places: Floats | None, control: Control) -> Ints:
    try:
        return backtrack(core, k, Budget(one_pass(core) + QUICK_WORK, control))
    except Uncolourable:
        _refute_by_clique(core, k, control)  # a shorter proof, if there is one
        raise
    except OutOfWork:
        _refute_by_clique(core, k, control)
    with suppress(OutOfWork):
        return _guess(core, k, places, Budget(GUESSING_WORK, control))
    return backtrack(core, k, Budget(PROVING_WORK, control))


def _guess(core: Groups, k: int, places: Floats | None, budget: Budget) -> Ints:
    """Ever longer tabu searches, each from a new guess; every third one ignores the geometry."""
    from scipy.sparse import csr_array

    offsets, rivals = core.adjacency
    apart = csr_array((np.ones(len(rivals)), rivals, offsets), (core.count, core.count))
    rng = np.random.default_rng(0)
    for attempt in count(1):
        budget.spend(ROUNDS * (300 + (len(rivals) + core.count) * k // 20))
        seen = places if places is not None and attempt % 3 else np.zeros((core.count, 1))
        guess, _ = likely_clusters(core, seen, k, rng, Quiet(budget.control))
        colours = tabu_search(apart, k, guess, FIRST_TABU_PATIENCE * attempt**2, budget)
        if not conflict_of(apart, colours):
            break
    return colours


def fewest_colours(groups: Groups, too_few: int, places: Floats, control: Control) -> int:
    """The lowest k above `too_few` for which a quick search finds a colouring."""
    colours = np.full(groups.count, NONE)
    _colour_greedily(groups, colours, np.argsort(-groups.degrees, kind="stable"), control)
    enough = int(colours.max()) + 1
    budget = Budget(2 * one_pass(groups) + 5 * QUICK_WORK, control)
    with suppress(OutOfWork):
        with suppress(Uncolourable):
            while enough - 1 > too_few:
                enough = int(colour_exactly(groups, enough - 1, budget).max()) + 1
        return enough
    # Among dense links the exact search gives up far too high, so guesses halve what is left.
    while (k := (too_few + enough) // 2) > too_few:
        try:
            _guess(groups, k, places, Budget(ADVISING_WORK, control))
            enough = k
        except OutOfWork:
            too_few = k
    return enough


def conflict_of(apart: Any, colours: Ints) -> float:
    """The total weight of the cannot-links, in the CSR array `apart`, that join equal colours."""
    first, second = apart.tocoo().coords
    return float(apart.data[colours[first] == colours[second]].sum() / 2)


def tabu_search(
    apart: Any, k: int, start: Ints, patience: int, budget: Budget, costs: Floats | None = None
) -> Ints:
    """The colouring of least conflict that TabuCol (Hertz and de Werra, 1987) finds from `start`.

    Each move is the best recolouring that undoes no recent one. Among equals it is the one of
    lowest (groups, k) `costs`, or else a random one. It stops after `patience` moves with no gain,
    which never proves that there is no colouring.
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
