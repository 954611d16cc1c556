"""The options of choosing k, and the scoring of every k on points hidden from the training set."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods.choose_k.folds import Split
from knnlab.core.neighbours.answers import Classification, Confusion
from knnlab.core.neighbours.parameters import MAX_K, KNNParameters
from knnlab.core.neighbours.search import Neighbours, PointIndex
from knnlab.core.neighbours.votes import Ballot, vote_strengths
from knnlab.core.numerics.blocks import blocks
from knnlab.core.numerics.folds import TEST_SHARE, rows_by_group
from knnlab.core.numerics.scaling import FITTED_SCALES, Scaler
from knnlab.core.options import option
from knnlab.core.problem import Problem
from knnlab.i18n import Message, msg

_MOST_PREDICTIONS = 500_000_000
_MOST_POINTS_RESCALED = 2000  # scaling afresh for each point left out costs n² distances
_FEW_GROUPS = 100  # up to here, each group left out has a search of its own
TRAINING_SAMPLE = 2000


@dataclass(frozen=True, kw_only=True)
class ChooseKParameters(KNNParameters):
    method: str = option(
        "kfold",
        msg("Validation"),
        msg("Which points are hidden from the training set to test each k."),
        choices={
            "holdout": msg("One test set"),
            "kfold": msg("5 folds"),
            "loo": msg("Leave one out"),
        },
        main=True,
    )
    test_share: float = option(
        TEST_SHARE,
        msg("Share to test"),
        msg("The share of the labelled points in the test set, unless some are set aside already."),
        minimum=0.01,
        maximum=0.99,
        slider=(0.05, 0.95),
        main=True,
        only_with=("method", "holdout"),
    )
    k_min: int = option(1, msg("Smallest k"), msg("The first k to try."), minimum=1, maximum=MAX_K)
    k_max: int = option(49, msg("Largest k"), msg("The last k to try."), minimum=1, maximum=MAX_K)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k_min > self.k_max:
            raise InputError(
                msg(
                    "The smallest k, {low}, is above the largest k, {high}.",
                    low=self.k_min,
                    high=self.k_max,
                )
            )


@dataclass(frozen=True, eq=False)
class KScores:
    """What every k predicted for the tested points."""

    split: Split
    ks: Ints  # consecutive
    rows: Ints  # the points that were tested, fold after fold
    folds: tuple[slice, ...]  # of `rows`; just one for a hold-out and for leave-one-out
    predicted: Ints  # (len(ks), len(rows))
    right: Ints  # (len(folds), len(ks)): how many predictions were right
    tied: Ints  # for each k, how many votes were tied
    notes: tuple[Message, ...]

    @cached_property
    def shares_right(self) -> Floats:
        """The accuracy of each k over all folds. Counts are exact, so equal scores are equal."""
        shares: Floats = self.right.sum(axis=0) / len(self.rows)
        return shares

    @property
    def accuracy(self) -> dict[int, float]:
        return {int(k): float(share) for k, share in zip(self.ks, self.shares_right, strict=True)}

    @property
    def best_ks(self) -> Ints:
        best: Ints = self.ks[self.shares_right == self.shares_right.max()]
        return best

    @property
    def best_k(self) -> int:
        return int(self.best_ks[-1])

    def confusion(self, k: int, part: slice = slice(None)) -> Confusion:
        """What one of the `ks` made of a part of the `rows`."""
        return Confusion(self.split.problem, self.rows[part], self.predicted[k - self.ks[0], part])


def score_ks(problem: Problem, rule: ChooseKParameters, control: Control | None = None) -> KScores:
    """Validate every k. Each tested point's neighbours are searched once, and serve them all."""
    split = Split(problem, rule.method, rule.test_share)
    held_out, rows, notes = split.held_out, split.rows, list(split.notes())
    ks = _range_of_k(rule, split.training_size, len(rows))
    if ks[-1] < rule.k_max:
        notes.append(msg("k stops at {k}, the size of the smallest training set.", k=ks[-1]))

    tester = _Tester(problem, rule, ks, len(rows), control or Control())
    in_turn = held_out if rule.method != "loo" else _left_out_in_turn(split)
    if in_turn is not None:
        for fold in in_turn:
            tester.test(fold, np.setdiff1d(split.data, fold, assume_unique=True))
    else:
        tester.test_each_without_its_group(split)
        if problem.scale in FITTED_SCALES:
            notes.append(msg("With so many points, the scaling is fitted once, on them all."))

    ends = np.cumsum([len(fold) for fold in held_out])
    folds = tuple(slice(end - len(fold), end) for fold, end in zip(held_out, ends, strict=True))
    is_right = tester.predicted == problem.classes[rows]
    right = np.array([np.count_nonzero(is_right[:, fold], axis=1) for fold in folds])
    return KScores(split, ks, rows, folds, tester.predicted, right, tester.tied, tuple(notes))


def _left_out_in_turn(split: Split) -> list[Ints] | None:
    """The folds of leave-one-out, or None if one search among all the points is to serve."""
    is_rescaled = split.problem.scale in FITTED_SCALES and len(split.data) <= _MOST_POINTS_RESCALED
    if split.groups is None:
        return list(split.data[:, None]) if is_rescaled else None
    folds = [split.data[places] for places in rows_by_group(split.groups)]
    return folds if is_rescaled or len(folds) <= _FEW_GROUPS else None


def training_error(split: Split, rule: ChooseKParameters, ks: Ints, control: Control) -> Floats:
    """For each k, the error on the training points themselves, each being its own neighbour.

    It is measured on at most `TRAINING_SAMPLE` of them.
    """
    problem, training = split.problem, split.data
    if rule.method == "holdout":
        training = np.setdiff1d(training, split.rows, assume_unique=True)
    tested = np.random.default_rng(problem.seed).permutation(training)[:TRAINING_SAMPLE]
    tester = _Tester(problem, rule, ks, len(tested), control)
    tester.test(tested, training)
    errors: Floats = (tester.predicted != problem.classes[tested]).mean(axis=1)
    return errors


def _range_of_k(rule: ChooseKParameters, smallest_training: int, tested: int) -> Ints:
    if rule.k_min > smallest_training:
        raise InputError(
            msg(
                "The smallest k, {k}, is above the size of the smallest training set, {size}.",
                k=rule.k_min,
                size=smallest_training,
            )
        )
    ks = np.arange(rule.k_min, min(rule.k_max, smallest_training) + 1)
    if len(ks) * tested > _MOST_PREDICTIONS:
        raise InputError(
            msg(
                "With this many points, at most {most} values of k can be tried at once.",
                most=_MOST_PREDICTIONS // tested,
            )
        )
    return ks


class _Tester:
    """Fills `predicted`, column after column, with each tested point's class for every k."""

    def __init__(
        self, problem: Problem, rule: ChooseKParameters, ks: Ints, count: int, control: Control
    ) -> None:
        label_type = np.min_scalar_type(-len(problem.class_names))
        self.predicted: Ints = np.empty((len(ks), count), dtype=label_type)
        self.tied = np.zeros(len(ks), dtype=int)
        self._done = 0
        self._problem, self._rule, self._control = problem, rule, control
        self._first_k, self._last_k = int(ks[0]), int(ks[-1])
        self._ballot = Ballot(problem.class_names, rule.ties)

    def test(self, tested: Ints, training: Ints) -> None:
        """Classify `tested` from `training`, with a scaling fitted on the training rows alone."""
        problem = self._problem
        values = problem.points if problem.unscaled is None else problem.unscaled
        known = values[training]
        scaler = Scaler.fit(problem.scale, known, problem.categories)
        index = PointIndex(scaler.apply(known), tuple(problem.categories))
        labels = problem.classes[training]
        for block in self._blocks(len(tested), 0):
            queries = scaler.apply(values[tested[block]])
            found = self._nearest(index, queries, self._last_k)
            self._record(labels[found.rows], found.distances)

    def test_each_without_its_group(self, split: Split) -> None:
        """Leave one group out, or one point, by a single wider search among all the points."""
        problem, rows = self._problem, split.data
        index = PointIndex(problem.points[rows], tuple(problem.categories))
        labels, places = problem.classes[rows], np.searchsorted(rows, split.rows)
        groups = np.arange(len(rows)) if split.groups is None else split.groups
        sizes = np.bincount(groups)[groups]
        for block in self._blocks(len(rows), int(sizes.max())):
            own, k = places[block], self._last_k
            width = k + int(sizes[own].max())
            found = self._nearest(index, index.points[own], width)
            is_other = groups[found.rows] != groups[own, None]
            kept = is_other & (is_other.cumsum(axis=1) <= k)
            others, distances = (each[kept].reshape(-1, k) for each in found[:2])
            self._record(labels[others], distances)

    def _nearest(self, index: PointIndex, queries: Floats, k: int) -> Neighbours:
        tolerance = 0 if self._rule.weighs_distances else np.inf
        return index.nearest(queries, k, self._rule.metric, self._control, tolerance=tolerance)

    def _blocks(self, count: int, hidden: int) -> Iterator[slice]:
        return blocks(count, self._last_k + hidden + len(self._problem.class_names), self._control)

    def _record(self, classes: Ints, distances: Floats) -> None:
        columns = slice(self._done, self._done + len(classes))
        strengths = vote_strengths(distances, self._rule.weights)
        winners = self._ballot.winners_by_k(classes, strengths)
        for k, (elected, tied) in enumerate(winners, start=1):
            self._control.check()
            if k >= self._first_k:
                self.predicted[k - self._first_k, columns] = elected
                self.tied[k - self._first_k] += np.count_nonzero(tied)
        self._done = columns.stop
        self._control.report(self._done / self.predicted.shape[1], msg("Trying each k"))


@dataclass(frozen=True, eq=False, kw_only=True)
class ChosenK(Classification):
    """The result of choosing k. `labels` covers the queries, which are classified with `best_k`."""

    best_k: int
    best_ks: tuple[int, ...]  # all those with the best score
    accuracy: Mapping[int, float]
    confusion: Confusion  # of the tested points, at the best k
    on_given_set: bool  # the validation rows were the points tested
