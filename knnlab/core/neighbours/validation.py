"""Scoring every k on points that are hidden from the training set."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.neighbours.folds import fold_notes, held_out_rows, training_size, uses_given_set
from knnlab.core.neighbours.parameters import ChooseKParameters
from knnlab.core.neighbours.search import Neighbours, PointIndex, blocks
from knnlab.core.neighbours.votes import Ballot, vote_strengths
from knnlab.core.predictor import labels_of, rows_with
from knnlab.core.problem import Problem, Role
from knnlab.core.scaling import Scaler
from knnlab.i18n import Message, msg

_MOST_PREDICTIONS = 500_000_000
_MOST_POINTS_RESCALED = 2000  # scaling afresh for each point left out costs n² distances
TRAINING_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class KScores:
    ks: Ints  # consecutive
    rows: Ints  # the points that were tested, fold after fold
    folds: tuple[slice, ...]  # of `rows`; just one for a hold-out and for leave-one-out
    predicted: Ints  # (len(ks), len(rows))
    right: Ints  # (len(folds), len(ks)): how many predictions were right
    tied: Ints  # for each k, how many votes were tied
    notes: tuple[Message, ...]

    @cached_property
    def shares_right(self) -> Floats:
        """For each k, over all the folds together. Counts are exact, so equal scores are equal."""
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


def score_ks(problem: Problem, rule: ChooseKParameters, control: Control | None = None) -> KScores:
    """Each tested point's neighbours are searched once, and serve every k."""
    data, held_out = rows_with(problem, Role.DATA), held_out_rows(problem, rule.method)
    rows, notes = np.concatenate(held_out), fold_notes(problem, rule.method)
    ks = _range_of_k(rule, training_size(problem, rule.method, len(held_out[0])), len(rows))
    if ks[-1] < rule.k_max:
        notes.append(msg("k stops at {k}, the size of the smallest training set.", k=ks[-1]))

    examiner = _Examiner(problem, rule, ks, len(rows), control or Control())
    if rule.method != "loo":
        for fold in held_out:
            examiner.test(fold, np.setdiff1d(data, fold, assume_unique=True))
    elif problem.scale != "none" and len(data) <= _MOST_POINTS_RESCALED:
        for place in range(len(data)):
            examiner.test(data[place, None], np.delete(data, place))
    else:
        examiner.test_each_without_itself(data)
        if problem.scale != "none":
            notes.append(msg("With so many points, the scaling is fitted once, on them all."))

    ends = np.cumsum([len(fold) for fold in held_out])
    folds = tuple(slice(end - len(fold), end) for fold, end in zip(held_out, ends, strict=True))
    is_right = examiner.predicted == labels_of(problem)[rows]
    right = np.array([np.count_nonzero(is_right[:, fold], axis=1) for fold in folds])
    return KScores(ks, rows, folds, examiner.predicted, right, examiner.tied, tuple(notes))


def training_error(problem: Problem, rule: ChooseKParameters, ks: Ints, control: Control) -> Floats:
    """For each k, the error on the training points themselves, each being its own neighbour.

    It is measured on at most `TRAINING_SAMPLE` of them.
    """
    training = rows_with(problem, Role.DATA)
    if rule.method == "holdout" and not uses_given_set(problem, rule.method):
        training = np.setdiff1d(training, held_out_rows(problem, "holdout")[0], assume_unique=True)
    tested = np.random.default_rng(problem.seed).permutation(training)[:TRAINING_SAMPLE]
    examiner = _Examiner(problem, rule, ks, len(tested), control)
    examiner.test(tested, training)
    errors: Floats = (examiner.predicted != labels_of(problem)[tested]).mean(axis=1)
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


class _Examiner:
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
        """The scaling is fitted afresh, so that the tested points have no say in it."""
        problem = self._problem
        values = problem.points if problem.unscaled is None else problem.unscaled
        known = values[training]
        scaler = Scaler.fit(problem.scale, known)
        index, labels = PointIndex(scaler.apply(known)), labels_of(problem)[training]
        for block in self._blocks(len(tested)):
            queries = scaler.apply(values[tested[block]])
            found = index.nearest(queries, self._last_k, self._rule.metric, self._control)
            self._record(found, labels)

    def test_each_without_itself(self, rows: Ints) -> None:
        index, labels = PointIndex(self._problem.points[rows]), labels_of(self._problem)[rows]
        places = np.arange(len(rows))
        for block in self._blocks(len(rows)):
            found = index.nearest_others(
                places[block], self._last_k, self._rule.metric, self._control
            )
            self._record(found, labels)

    def _blocks(self, count: int) -> Iterator[slice]:
        return blocks(count, self._last_k + len(self._problem.class_names), self._control)

    def _record(self, found: Neighbours, labels: Ints) -> None:
        columns = slice(self._done, self._done + len(found.rows))
        strengths = vote_strengths(found.distances, self._rule.weights)
        winners = self._ballot.winners_by_k(labels[found.rows], strengths)
        for k, (elected, tied) in enumerate(winners, start=1):
            self._control.check()
            if k >= self._first_k:
                self.predicted[k - self._first_k, columns] = elected
                self.tied[k - self._first_k] += np.count_nonzero(tied)
        self._done = columns.stop
        self._control.report(self._done / self.predicted.shape[1], msg("Trying each k"))
