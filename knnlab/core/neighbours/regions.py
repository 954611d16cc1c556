"""The class of every pixel of a grid, exactly, without asking at every pixel.

Across a cell of radius r, no distance changes by more than r. So the neighbours of a cell's
centre often prove that the whole cell has one answer. A cell without such a proof is cut in
four, down to single pixels, which are classified like any query.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knnlab.core.arrays import NONE, Bools, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.neighbours.distances import (
    LARGEST_COORDINATE,
    distances_between,
    require_measurable,
)
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.neighbours.search import ROUNDING, blocks
from knnlab.core.neighbours.votes import Ballot, vote_strengths

_LARGEST_CELL = 32  # pixels
_MOST_RIVAL_TREES = 12  # each holds nearly all the points, so only the largest classes get one
_UNDERFLOW = 1 / LARGEST_COORDINATE  # smaller gaps vanish when they are squared

# From columns and rows of pixels, whole or not, to points. It is affine.
Placement = Callable[[Floats, Floats], Floats]


class Regions(NamedTuple):
    labels: Ints  # (height, width)
    support: Floats | None  # the winner's share of the vote, if it was asked for


def decision_regions(
    classifier: Classifier,
    rule: KNNParameters,
    place: Placement,
    size: tuple[int, int],
    control: Control,
    *,
    with_support: bool = False,
) -> Regions:
    """`size` is the width and the height, in pixels."""
    width, height = size
    prover = _Prover(classifier, rule, with_support)
    side = _LARGEST_CELL
    labels = np.full((-(-height // side), -(-width // side)), NONE, dtype=np.int32)
    support = np.ones(labels.shape if with_support else (0, 0))
    while True:
        rows, columns = np.nonzero(labels == NONE)
        for block in blocks(len(rows), 4 * rule.k + len(classifier.class_names), control):
            cells = rows[block], columns[block]
            centres, radii = _cells(place, cells[1] * side, cells[0] * side, side, rule.metric)
            if side == 1:
                labels[cells], shares, *_ = classifier.predict(centres, rule)
            else:
                labels[cells], shares = prover.answer(centres, radii)
            if with_support:
                support[cells] = shares
        if side == 1:
            return Regions(labels, support if with_support else None)
        side //= 2
        kept = np.s_[: -(-height // side), : -(-width // side)]
        labels = labels.repeat(2, axis=1).repeat(2, axis=0)[kept]
        support = support.repeat(2, axis=1).repeat(2, axis=0)[kept]


def _cells(
    place: Placement, left: Ints, bottom: Ints, side: int, metric: str
) -> tuple[Floats, Floats]:
    """Each cell's centre, and the distance from there to the farthest of its pixels."""
    span = side - 1.0
    centres = place(left + span / 2, bottom + span / 2)
    require_measurable(centres)
    radii = np.zeros(len(centres))
    for across, up in ((0.0, 0.0), (span, 0.0), (0.0, span), (span, span)) if span else ():
        corners = place(left + across, bottom + up)
        radii = np.maximum(radii, distances_between(centres, corners, metric))
    return centres, radii


def _at_most(distances: Floats, radii: Floats) -> Floats:
    """How large these distances from the centres can be elsewhere in the cells."""
    return (distances + radii[:, None]) * (1 + ROUNDING) + _UNDERFLOW


def _at_least(distances: Floats, radii: Floats) -> Floats:
    return distances * (1 - ROUNDING) - radii[:, None] * (1 + ROUNDING) - _UNDERFLOW


@dataclass(frozen=True, eq=False)
class _Prover:
    classifier: Classifier
    rule: KNNParameters
    with_support: bool  # the share of the vote must be the same all over the cell too

    def answer(self, centres: Floats, radii: Floats) -> tuple[Ints, Floats]:
        """The class of each cell, or NONE where there is no proof, and its share of the vote."""
        classifier, rule, k = self.classifier, self.rule, self.rule.k
        rows, distances = classifier.index.rough_nearest(centres, k + 1, rule.metric)
        classes = classifier.labels[rows[:, :k]]
        strengths = vote_strengths(distances[:, :k], rule.weights)
        vote = Ballot(classifier.class_names, rule.ties).hold(classes, strengths)
        is_own = classes == vote.winners[:, None]
        own = np.sort(np.where(is_own, distances[:, :k], np.inf), axis=1)
        farthest = _at_most(own, radii)

        # Rivals that are not among the k are at least as far as the next neighbour.
        rivals = np.sort(np.where(is_own, distances[:, k:], distances[:, :k]), axis=1)
        nearest = _at_least(rivals, radii)
        proved = self._outvotes(farthest, nearest)
        if rule.weights == "uniform":
            same_neighbours = _at_most(distances[:, k - 1 : k], radii) < _at_least(
                distances[:, k:], radii
            )
            same_tiebreak = ~vote.tied | (rule.ties != "nearest") | (farthest[:, 0] < nearest[:, 0])
            proved |= same_neighbours[:, 0] & same_tiebreak

        # Deep inside a region they are much farther still: it is worth finding out how far.
        hopeful = ~proved & self._outvotes(
            farthest, _at_least(np.where(rivals < distances[:, k:], rivals, np.inf), radii)
        )
        for label in np.argsort(-classifier.class_sizes)[:_MOST_RIVAL_TREES]:
            if len(cells := np.flatnonzero(hopeful & (vote.winners == label))):
                found = self._rival_distances(int(label), centres[cells])
                proved[cells] = self._outvotes(farthest[cells], _at_least(found, radii[cells]))
        shares = vote.shares[np.arange(len(centres)), vote.winners]
        return np.where(proved, vote.winners, NONE), shares

    def _rival_distances(self, label: int, centres: Floats) -> Floats:
        """(m, k): floors under the distances to the nearest points of the other classes."""
        k = self.rule.k
        needed = 1 if self.with_support else k // 2 + 1
        _, found = self.classifier.rivals_of(label).rough_nearest(centres, needed, self.rule.metric)
        return found[:, np.minimum(np.arange(k), needed - 1)]

    def _outvotes(self, own: Floats, rivals: Floats) -> Bools:
        """Whether a class wins at its worst: its points this far, all its rivals united this near.

        Both are (m, k) and sorted. Its i-th point has a seat if it beats the (k + 1 − i)-th rival.
        """
        opposite = rivals[:, ::-1]
        seated = own < opposite
        if self.with_support:
            return seated[:, -1]
        if self.rule.weights == "uniform":
            lead = 2 * np.count_nonzero(seated, axis=1) - self.rule.k
            wins_ties = (self.rule.ties == "nearest") & (own[:, 0] < rivals[:, 0])
            return (lead > 0) | ((lead == 0) & wins_ties)
        against = np.where(seated, 0, 1 / np.maximum(opposite, _UNDERFLOW)).sum(axis=1)
        return (np.where(seated, 1 / own, 0).sum(axis=1) > against) & (rivals[:, 0] > 0)
