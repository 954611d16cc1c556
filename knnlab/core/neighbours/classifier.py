"""Classifying by the k nearest neighbours, without steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.neighbours.search import Neighbours, PointIndex
from knnlab.core.neighbours.votes import Ballot, Vote, vote_strengths
from knnlab.core.numerics.blocks import blocks
from knnlab.core.predictor import TrainingSet
from knnlab.i18n import Message, plural

# Weighted votes make do with distances as good as this, unless the vote is nearly as close.
_CLOSE_ENOUGH = 1e-8


class Prediction(NamedTuple):
    """The class of each query, and how firmly it was elected."""

    labels: Ints
    support: Floats  # the winner's share of the vote
    tied: Bools  # the vote was tied
    equidistant: Bools  # a point left out was as near as the k-th neighbour


def too_large_k(k: int, count: int) -> Message:
    return plural(
        "k is {k}, but there is only {count} training point.",
        "k is {k}, but there are only {count} training points.",
        count,
        k=k,
    )


class Classifier:
    """A k-nearest-neighbour classifier. It only stores the points: each use brings its options.

    `labels` index `class_names`, whose sorted order the tie rules `first` and `last` follow.
    `rows` are the numbers by which the caller knows the points.
    The columns `categorical` hold codes, which only agree or differ.
    """

    def __init__(
        self,
        points: Floats,
        labels: Ints,
        class_names: Sequence[str],
        rows: Ints | None = None,
        categorical: Sequence[int] = (),
        *,
        copy: bool = False,
    ) -> None:
        self.index = PointIndex(points, categorical, copy=copy)
        self.labels = labels
        self.class_names = class_names
        self.rows = np.arange(len(points)) if rows is None else rows
        self._rivals: dict[int, PointIndex] = {}

    @classmethod
    def of(cls, training: TrainingSet) -> Self:
        return cls(
            training.points,
            training.labels,
            training.class_names,
            training.rows,
            training.categorical,
        )

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.class_names))

    def rivals_of(self, label: int) -> PointIndex:
        """The points of all the other classes."""
        if label not in self._rivals:
            self._rivals[label] = PointIndex(self.index.points[self.labels != label])
        return self._rivals[label]

    def capped(self, rule: KNNParameters) -> KNNParameters:
        """The options, with k lowered if need be to the number of points."""
        return replace(rule, k=min(rule.k, len(self)))

    def neighbours(
        self,
        queries: Floats,
        rule: KNNParameters,
        control: Control | None = None,
        *,
        tolerance: float = 0,
    ) -> Neighbours:
        """The k nearest neighbours of each query, as positions among the stored points."""
        if rule.k > len(self):
            raise InputError(too_large_k(rule.k, len(self)))
        return self.index.nearest(
            queries, rule.k, rule.metric, control or Control(), tolerance=tolerance
        )

    def vote(self, neighbours: Neighbours, rule: KNNParameters) -> Vote:
        strengths = vote_strengths(neighbours.distances, rule.weights)
        return Ballot(self.class_names, rule.ties).hold(self.labels[neighbours.rows], strengths)

    def predict(
        self, queries: Floats, rule: KNNParameters, control: Control | None = None
    ) -> Prediction:
        count = len(queries)
        labels, support = np.empty(count, dtype=np.int32), np.empty(count)
        tied, equidistant = np.empty((2, count), dtype=bool)
        for block, neighbours, vote in self._votes(queries, rule, control or Control()):
            labels[block], support[block], tied[block] = vote.winners, vote.support, vote.tied
            equidistant[block] = neighbours.equidistant
        return Prediction(labels, support, tied, equidistant)

    def shares(self, queries: Floats, rule: KNNParameters) -> Floats:
        """(m, number of classes): each class's share of the vote."""
        shares = np.empty((len(queries), len(self.class_names)))
        for block, _, vote in self._votes(queries, rule, Control()):
            shares[block] = vote.totals / vote.totals.sum(axis=1, keepdims=True)
        return shares

    def _votes(
        self, queries: Floats, rule: KNNParameters, control: Control
    ) -> Iterator[tuple[slice, Neighbours, Vote]]:
        for block in blocks(len(queries), rule.k + len(self.class_names), control):
            control.report(block.start / len(queries))
            tolerance = _CLOSE_ENOUGH if rule.weighs_distances else np.inf
            found = self.neighbours(queries[block], rule, control, tolerance=tolerance)
            vote = self.vote(found, rule)
            if rule.weighs_distances:
                leading = vote.totals.T.max(axis=0) * (1 - 10 * tolerance) <= vote.totals.T
                if len(close := np.flatnonzero(leading.sum(axis=0) > 1)):
                    again = self.neighbours(queries[block][close], rule, control)
                    found.distances[close] = again.distances
                    vote = self.vote(found, rule)
            yield block, found, vote
