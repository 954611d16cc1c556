"""The vote of the neighbours. `classes` and `strengths` are (m, k), nearest neighbour first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints


def vote_strengths(distances: Floats, weights: str) -> Floats:
    """Each neighbour's vote: 1, or 1 / distance. Then points at distance 0 share the whole vote."""
    if weights == "uniform":
        return np.ones_like(distances)
    with np.errstate(divide="ignore", over="ignore"):
        strengths = 1 / distances
    touching = np.isinf(strengths[:, 0])
    strengths[touching] = np.isinf(strengths[touching])
    return strengths


class Vote(NamedTuple):
    winners: Ints  # (m,)
    support: Floats  # (m,): the winner's share of the vote
    totals: Floats  # (m, number of classes)
    tied: Bools  # (m,): the tie rule decided


@dataclass(frozen=True)
class Ballot:
    """The classes on offer, and the rule that settles a tie between them."""

    class_names: Sequence[str]
    ties: str

    @cached_property
    def _ranks_by_name(self) -> Ints:
        names = self.class_names
        ranks = np.argsort(sorted(range(len(names)), key=names.__getitem__))
        return -ranks if self.ties == "last" else ranks

    def precedence(self, classes: Ints) -> Ints:
        """(m, number of classes) ranks for the tie rule: of the tied classes, the lowest wins."""
        count, k = classes.shape
        if self.ties != "nearest":
            return np.broadcast_to(self._ranks_by_name, (count, len(self.class_names)))
        first_place = np.full(count * len(self.class_names), k)
        np.minimum.at(first_place, self._cells(classes).ravel(), np.tile(np.arange(k), count))
        return first_place.reshape(count, len(self.class_names))

    def hold(self, classes: Ints, strengths: Floats) -> Vote:
        count, width = len(classes), len(self.class_names)
        # A row for each class, because NumPy is slow along a short last axis.
        cells = np.multiply(classes, count, dtype=np.intp) + np.arange(count)[:, None]
        sums = np.bincount(cells.ravel(), strengths.ravel(), width * count)
        totals = np.asarray(sums, dtype=float).reshape(width, count)
        most = totals.max(axis=0)
        leading = totals == most
        winners, tied = np.arange(width) @ leading, leading.sum(axis=0) > 1
        if tied.any():
            ranks = np.where(leading.T[tied], self.precedence(classes[tied]), np.inf)
            winners[tied] = ranks.argmin(axis=1)
        return Vote(winners, most / totals.sum(axis=0), totals.T, tied)

    def winners_by_k(self, classes: Ints, strengths: Floats) -> Iterator[tuple[Ints, Bools]]:
        """The winners and the ties for k = 1, 2, … Each neighbour can only raise its own class."""
        precedence = self.precedence(classes).ravel()
        totals = np.zeros(len(precedence))
        cells = np.ascontiguousarray(self._cells(classes).T)
        leader, origin = cells[0], cells[0] - classes[:, 0]
        most, tied = np.zeros(len(classes)), np.zeros(len(classes), dtype=bool)
        for cell, strength in zip(cells, strengths.T, strict=True):
            totals[cell] = total = totals[cell] + strength
            ahead, level = total > most, (total == most) & (cell != leader)
            overtakes = ahead | (level & (precedence[cell] < precedence[leader]))
            leader, most = np.where(overtakes, cell, leader), np.maximum(most, total)
            tied = (tied | level) & ~ahead
            yield leader - origin, tied

    def _cells(self, classes: Ints) -> Ints:
        """Where each neighbour's class stands in a flattened (m, number of classes) table."""
        return classes + len(self.class_names) * np.arange(len(classes))[:, None]
