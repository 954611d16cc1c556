"""Which points are hidden from the training set, to be tested on."""

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.errors import InputError
from knnlab.core.predictor import labels_of, rows_with
from knnlab.core.problem import Problem, Role
from knnlab.i18n import Message, listing, msg, plural

FOLDS = 5


def stratified_folds(labels: Ints, piles: int, seed: int) -> list[Ints]:
    """Shuffle each class and deal the classes out one after another, like cards.

    The piles differ by at most one in size and in each class, however rare the class.
    The first pile is never smaller than another.
    """
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    # Classes go by their first row, so that how they are named or numbered changes nothing.
    first_row = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first_row, labels, np.arange(len(labels)))
    by_class = shuffled[np.argsort(first_row[labels[shuffled]], kind="stable")]
    return [np.sort(by_class[pile::piles]) for pile in range(min(piles, len(labels)))]


def uses_given_set(problem: Problem, method: str) -> bool:
    return method == "holdout" and len(rows_with(problem, Role.VALIDATION)) > 0


def held_out_rows(problem: Problem, method: str) -> list[Ints]:
    """The rows of each fold. Leave-one-out has one list, whose rows are hidden one at a time."""
    data = rows_with(problem, Role.DATA)
    if len(data) and uses_given_set(problem, method):
        return [rows_with(problem, Role.VALIDATION)]
    if len(data) < 2:
        raise InputError(msg("Choosing k needs at least two labelled points to learn from."))
    if method == "loo":
        return [data]
    folds = [data[pile] for pile in stratified_folds(labels_of(problem)[data], FOLDS, problem.seed)]
    return folds[:1] if method == "holdout" else folds


def training_size(problem: Problem, method: str, fold_size: int) -> int:
    """How many points are left to learn from while a fold is tested."""
    hidden = 1 if method == "loo" else 0 if uses_given_set(problem, method) else fold_size
    return len(rows_with(problem, Role.DATA)) - hidden


def fold_notes(problem: Problem, method: str) -> list[Message]:
    """What keeps the split from being the ideal one."""
    labels, data = labels_of(problem), rows_with(problem, Role.DATA)
    sizes = np.bincount(labels[data], minlength=len(problem.class_names))
    if uses_given_set(problem, method):
        tested = np.unique(labels[rows_with(problem, Role.VALIDATION)])
        rare = tested[sizes[tested] == 0]
    else:
        rare = np.flatnonzero((sizes > 0) & (sizes < (2 if method == "loo" else FOLDS)))
    notes = []
    if len(rare):
        names = [f"{problem.class_names[each]} ({sizes[each]})" for each in rare[:6]]
        notes.append(
            plural(
                "This class has too few training points to be tested fairly: {classes}.",
                "These classes have too few training points to be tested fairly: {classes}.",
                len(rare),
                classes=listing(names, len(rare)),
            )
        )
    if method == "kfold" and len(data) < FOLDS:
        notes.append(msg("With {count} points, there are only {count} folds.", count=len(data)))
    return notes
