"""Judging predictions against the given classes, and warning about the training set."""

import numpy as np

from knnlab.core.arrays import NONE, Ints
from knnlab.core.exhibits import Mark, Marks, Matrix
from knnlab.core.predictor import labels_of
from knnlab.core.problem import Problem
from knnlab.i18n import Message, msg

_MOST_CLASSES_IN_MATRIX = 100
_UNEVEN_RANGES = 5


def spread_over(problem: Problem, rows: Ints, predicted: Ints) -> Ints:
    """One label for each row of the problem, NONE but for `rows`."""
    labels = np.full(len(problem.points), NONE, dtype=np.int32)
    labels[rows] = predicted
    return labels


def verdicts(problem: Problem, rows: Ints, predicted: Ints) -> tuple[Marks, Marks]:
    right = predicted == labels_of(problem)[rows]
    return Marks(rows[right], Mark.RIGHT), Marks(rows[~right], Mark.WRONG)


def confusion(problem: Problem, rows: Ints, predicted: Ints, k: int) -> tuple[Matrix, ...]:
    """The confusion matrix; none if it would have too many classes to read."""
    names, count = problem.class_names, len(problem.class_names)
    if count > _MOST_CLASSES_IN_MATRIX:
        return ()
    given = labels_of(problem)[rows]
    cells = np.full((len(problem.points), 2), NONE, dtype=np.int8)
    cells[rows, 0], cells[rows, 1] = given, predicted
    counts = np.bincount(given * count + predicted, minlength=count * count)
    matrix = Matrix(
        msg("Confusion matrix, k = {k}", k=k),
        counts.reshape(count, count).astype(float),
        row_names=names,
        column_names=names,
        row_label=msg("Given class"),
        column_label=msg("Predicted class"),
        cell_of_point=cells,
    )
    return (matrix,)


def training_notes(problem: Problem, training: Ints) -> list[Message]:
    notes = []
    labels = labels_of(problem)[training]
    if (labels == labels[0]).all():
        notes.append(
            msg(
                "Every training point is of class “{label}”, so every answer is “{label}”.",
                label=problem.class_names[labels[0]],
            )
        )
    if hint := scaling_hint(problem, training):
        notes.append(hint)
    return notes


def scaling_hint(problem: Problem, training: Ints) -> Message | None:
    """A warning when one feature's range would drown another's. Constant ones do not count."""
    ranges = np.array([np.ptp(column[training]) for column in problem.points.T])
    if problem.scale != "none" or not problem.feature_names or not ranges.any():
        return None
    wide, narrow = ranges.argmax(), np.where(ranges > 0, ranges, np.inf).argmin()
    ratio = float(ranges[wide]) / float(ranges[narrow])  # Python's floats overflow quietly
    if round(ratio, 9) < _UNEVEN_RANGES:
        return None
    return msg(
        "The range of “{wide}” is {ratio} times that of “{narrow}”, so it dominates the "
        "distances. Standard or min-max scaling would let each feature count.",
        wide=problem.feature_names[wide],
        narrow=problem.feature_names[narrow],
        ratio=round(ratio, 0),
    )
