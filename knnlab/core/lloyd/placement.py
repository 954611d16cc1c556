"""Give each group in turn the nearest cluster that none of its rivals is in."""

import heapq
from array import array
from dataclasses import dataclass
from itertools import chain

import numpy as np

from knnlab.core.arrays import Bools, Ints
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.lloyd.assignment_state import AssignmentState, ClusterPreferences
from knnlab.core.lloyd.repair import Shifts, fall_back


@dataclass(frozen=True, eq=False)
class Placement:
    """The outcome, with enough of its history to show any moment again."""

    clusters: Ints  # of each group, in the end
    early: Bools  # the groups that were placed before their turn
    moves: Ints  # (m, 4), the fields of each `Move`, in order
    dead_ends: Ints  # the groups that met one, in order
    moves_before: Ints  # how many moves came before each dead end, then how many in all
    fell_back: Bools  # for each dead end: shifting failed, and its moves were made at once
    stuck: bool  # the last dead end was not repaired, and the later groups are not placed

    def after(self, moves: int) -> Ints:
        """The clusters, for the groups placed by then, once so many moves were made."""
        clusters = self.clusters.copy()
        undone, earliest = np.unique(self.moves[moves:, 0], return_index=True)
        clusters[undone] = self.moves[moves + earliest, 1]
        return clusters


class Placer:
    """Equal to visiting every group in order, but only those that meet a rival cost any time."""

    def __init__(
        self,
        groups: Groups,
        wishes: ClusterPreferences,
        valid: Ints | None,
        repairs: bool,
        control: Control,
    ) -> None:
        """`valid` is an assignment of the groups to fall back on, if one is known."""
        self._board, self._valid = AssignmentState(groups, wishes), valid
        self._repairs, self._control = repairs, control
        self._moves = array("q")
        self._dead_ends: list[int] = []
        self._moves_before = [0]
        self._fell_back: list[bool] = []
        low, high = groups.apart.T
        clash = self._board.clusters[low] == self._board.clusters[high]
        later = np.where(self._board.early[high[clash]], low[clash], high[clash])
        self._contested: list[int] = np.sort(later).tolist()  # a heap

    def place(self) -> Placement:
        board, done, stuck = self._board, -1, False
        while self._contested and not stuck:
            self._control.check()
            board.turn = heapq.heappop(self._contested)
            if board.turn > done and not board.is_early[board.turn]:
                stuck = not (self._choose(board.turn) or self._repair(board.turn))
            done = board.turn
        return Placement(
            board.clusters,
            board.early,
            np.array(self._moves).reshape(-1, 4),
            np.array(self._dead_ends, dtype=int),
            np.array(self._moves_before),
            np.array(self._fell_back, dtype=bool),
            stuck,
        )

    def _choose(self, group: int) -> bool:
        board = self._board
        forbidden = {board.cluster_of[rival] for rival in board.placed_rivals(group)}
        if board.cluster_of[group] not in forbidden:
            return True
        for cluster in board.ranking(group, self._contested[:64]):
            if cluster not in forbidden:
                self._put(group, cluster)
                return True
        return False

    def _put(self, group: int, cluster: int) -> None:
        board = self._board
        board.cluster_of[group] = cluster
        for rival in board.rivals(group):
            if rival > board.turn and board.cluster_of[rival] == cluster:
                heapq.heappush(self._contested, rival)

    def _repair(self, group: int) -> bool:
        way = Shifts(self._board, group).cheapest() if self._repairs else None
        valid = self._valid if self._repairs and way is None else None
        if way is not None:
            cluster, moves = way
            for move in moves:
                self._put(move.group, move.target)
            self._put(group, cluster)
            self._moves.extend(chain.from_iterable(moves))
        elif valid is not None:
            self._fall_back(group, valid)
        self._dead_ends.append(group)
        self._moves_before.append(len(self._moves) // 4)
        self._fell_back.append(valid is not None)
        return way is not None or valid is not None

    def _fall_back(self, group: int, valid: Ints) -> None:
        board = self._board
        tangle = self._tangle(group)
        placed = tangle[(tangle < group) | board.early[tangle]]
        before = board.clusters[placed]
        fall_back(board, tangle, valid, self._control)
        board.early[tangle[tangle >= group]] = True
        after = board.clusters[placed]
        moves = np.column_stack([placed, before, after, np.full(len(placed), group)])
        self._moves.frombytes(moves[before != after].astype(np.int64).tobytes())

    def _tangle(self, group: int) -> Ints:
        """The groups that chains of cannot-links join to this one, in order."""
        tangle, reached = [group], {group}
        for member in tangle:
            self._control.check()
            found = set(self._board.rivals(member)) - reached
            reached |= found
            tangle += found
        return np.sort(tangle)
