"""The exact search for a colouring: DSATUR (Brélaz 1979) with backtracking."""

from heapq import heappop, heappush

import numpy as np

from knnlab.core.arrays import NONE, Ints
from knnlab.core.constraints.budget import Budget
from knnlab.core.constraints.groups import Groups


class Uncolourable(Exception):
    """There is no colouring, not even of the groups in `proof` alone."""

    def __init__(self, proof: Ints) -> None:
        self.proof = proof


class _Partial:
    """A partial colouring that knows which group has the fewest colours left."""

    def __init__(self, groups: Groups) -> None:
        self._offsets, self._rivals = (array.data for array in groups.adjacency)
        order = np.argsort(-groups.degrees, kind="stable")
        self._order, self._rank = order.data, np.argsort(order).data
        self._count = groups.count
        # Entries are rank − count × banned colours. Outdated ones are skipped when they come up.
        self._queue = list(range(groups.count))
        self.colours = np.full(groups.count, NONE).data
        self.banned = [0] * groups.count  # a bit for each colour that a rival has

    def enqueue(self, group: int) -> None:
        heappush(self._queue, self._rank[group] - self._count * self.banned[group].bit_count())

    def tightest(self) -> int | None:
        while self._queue:
            level, rank = divmod(heappop(self._queue), self._count)
            group = self._order[rank]
            if self.colours[group] == NONE and self.banned[group].bit_count() == -level:
                return group
        return None

    def paint(self, group: int, colour: int, budget: Budget) -> list[int]:
        """Returns the rivals that lose this colour."""
        colours, banned, bit = self.colours, self.banned, 1 << colour
        rivals = self._rivals[self._offsets[group] : self._offsets[group + 1]]
        losers = [other for other in rivals if colours[other] == NONE and not banned[other] & bit]
        budget.spend(10 + len(rivals) // 2 + 5 * len(losers))
        colours[group] = colour
        self._toggle(losers, bit)
        return losers

    def erase(self, group: int, losers: list[int]) -> None:
        self._toggle(losers, 1 << self.colours[group])
        self.colours[group] = NONE

    def _toggle(self, groups: list[int], bit: int) -> None:
        for group in groups:
            self.banned[group] ^= bit
            self.enqueue(group)


def one_pass(groups: Groups) -> int:
    """The most work that the search needs when it never has to go back."""
    return 10 * groups.count + 7 * len(groups.apart)


def backtrack(groups: Groups, k: int, budget: Budget) -> Ints:
    """A colour below k for each group. Raises `Uncolourable`, or `OutOfWork`."""
    partial = _Partial(groups)
    choices: list[tuple[int, int, int, list[int]]] = []
    visited: set[int] = set()
    used = 0
    while (group := partial.tightest()) is not None:
        if not partial.banned[group]:
            # A new connected part begins: no earlier choice can matter to it.
            choices, visited, used = [], set(), 0
        visited.add(group)
        # Unused colours are interchangeable, so only one of them is tried.
        options = ~partial.banned[group] & ((1 << min(used + 1, k)) - 1)
        while not options:
            if not choices:
                raise Uncolourable(np.array(sorted(visited)))
            partial.enqueue(group)
            group, options, used, losers = choices.pop()
            partial.erase(group, losers)
        colour = (options & -options).bit_length() - 1
        choices.append((group, options & (options - 1), used, partial.paint(group, colour, budget)))
        used = max(used, colour + 1)
    return np.asarray(partial.colours)
