"""Two ways out of a dead end: shift the groups that block, or go back to a valid assignment."""

from collections.abc import Mapping

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.control import Control
from knnlab.core.lloyd.assignment_state import AssignmentState, Move

# How many cannot-links the shifts may follow at one dead end.
SHIFT_WORK = 20_000
# Short chains are tried first, or each dead end would walk the longest one within reach.
CHAIN_LENGTHS = (8, 64, 512)

# The new clusters of the groups that a trial has moved so far.
Moved = Mapping[int, int]


class Shifts:
    """The search for Kempe chains that clear one cluster of the rivals of a stuck group."""

    def __init__(self, board: AssignmentState, stuck: int) -> None:
        self._board, self._stuck = board, stuck
        self._rivals = dict.fromkeys(board.placed_rivals(stuck))
        self._work = 0

    def cheapest(self) -> tuple[int, list[Move]] | None:
        """The cluster that is cleared with the least added squared distance, and the moves."""
        for longest in CHAIN_LENGTHS:
            ways = [
                (cluster, moves)
                for cluster in self._board.ranking(self._stuck)
                if self._work < SHIFT_WORK and (moves := self._clear(cluster, longest))
            ]
            if ways:
                return min(ways, key=lambda way: self._cost(*way))
        return None

    def _cost(self, cluster: int, moves: list[Move]) -> float:
        board, sizes = self._board, self._board.groups.sizes
        cost = sizes[self._stuck] * board.distances(self._stuck)[cluster] ** 2
        for group, source, target, _ in moves:
            distances = board.distances(group, (move.group for move in moves))
            cost += sizes[group] * (distances[target] ** 2 - distances[source] ** 2)
        return float(cost)

    def _clear(self, cluster: int, longest: int) -> list[Move] | None:
        moves: list[Move] = []
        moved: dict[int, int] = {}
        for blocker in self._rivals:
            if moved.get(blocker, self._board.cluster_of[blocker]) == cluster:
                chain = self._shortest_chain(blocker, cluster, moved, longest)
                if chain is None:
                    return None
                moves += chain
                moved |= {move.group: move.target for move in chain}
        return moves

    def _shortest_chain(
        self, blocker: int, cluster: int, moved: Moved, longest: int
    ) -> list[Move] | None:
        shortest = None
        for other in self._board.ranking(blocker, self._rivals):
            longest = longest if shortest is None else len(shortest) - 1
            if other != cluster and longest:
                first = Move(blocker, cluster, other, self._stuck)
                shortest = self._chain(first, moved, longest) or shortest
        return shortest

    def _chain(self, first: Move, moved: Moved, longest: int) -> list[Move] | None:
        """A group changes cluster, its rivals there take its place, and so on."""
        board, chain, reached = self._board, [first], {first.group}
        for group, source, target, _ in chain:
            blocks_again = target == first.source and group in self._rivals
            if blocks_again or group in board.homes:
                return None
            if len(chain) > longest or self._work >= SHIFT_WORK:
                return None
            self._work += len(board.rivals(group))
            for rival in board.placed_rivals(group):
                if moved.get(rival, board.cluster_of[rival]) == target and rival not in reached:
                    reached.add(rival)
                    chain.append(Move(rival, target, source, group))
        return chain


def fall_back(board: AssignmentState, tangle: Ints, valid: Ints, control: Control) -> None:
    """Give the groups of `tangle`, whose rivals are all in it, their `valid` clusters, improved."""
    board.clusters[tangle] = _best_numbering(board, tangle, valid, control)[valid[tangle]]
    for block, distances in board.wishes.in_blocks(tangle):
        control.check()
        rankings = np.argsort(distances, axis=1, kind="stable")
        for group, ranking in zip(block.tolist(), rankings.tolist(), strict=True):
            taken = {board.cluster_of[rival] for rival in board.rivals(group)}
            wanted = [board.homes[group], *ranking] if group in board.homes else ranking
            board.cluster_of[group] = next(each for each in wanted if each not in taken)


def _best_numbering(board: AssignmentState, tangle: Ints, valid: Ints, control: Control) -> Ints:
    """The centre to give to each cluster of `valid`: any exchange of numbers keeps the links."""
    from scipy.optimize import linear_sum_assignment

    k = len(board.distances(int(tangle[0])))
    costs = np.zeros((k, k))
    for block, distances in board.wishes.in_blocks(tangle):
        control.check()
        np.add.at(costs, valid[block], board.groups.sizes[block, None] * distances**2)
    costs /= costs.sum() or 1
    for group in tangle[np.isin(tangle, list(board.homes))]:
        costs[valid[group], board.homes[group]] -= 2  # a medoid at home outweighs all distances
    numbering: Ints = linear_sum_assignment(costs)[1]
    return numbering
