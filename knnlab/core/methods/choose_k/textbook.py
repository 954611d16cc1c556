"""Choosing k by validation, in plain Python.

A point is a list of numbers, such as [4.2, 5.4].
An example is a point and its class: (point, label).
A fold is a list of row numbers, tested together.
"""

from math import sqrt


def distance(a: list[float], b: list[float]) -> float:
    """Return the straight-line distance from a to b."""
    total = 0.0
    for i in range(len(a)):
        gap = a[i] - b[i]
        total += gap * gap
    return sqrt(total)


def predict(
    examples: list[tuple[list[float], str]],
    query: list[float],
    k: int,
) -> str:
    """Return the commonest class of the k nearest."""
    measured = []
    for row, (point, label) in enumerate(examples):
        length = distance(query, point)
        measured.append((length, row, label))
    kept = sorted(measured)[:k]
    labels = [label for length, row, label in kept]
    return max(labels, key=labels.count)


def split(
    examples: list[tuple[list[float], str]],
    fold: list[int],
) -> tuple[
    list[tuple[list[float], str]],
    list[tuple[list[float], str]],
]:
    """Return the examples outside the fold, then in it."""
    known, hidden = [], []
    for row, example in enumerate(examples):
        if row in fold:
            hidden.append(example)  # [split]
        else:
            known.append(example)
    return known, hidden


def error(
    examples: list[tuple[list[float], str]],
    folds: list[list[int]],
    k: int,
) -> float:
    """Return the share of wrong answers on the folds."""
    wrong, tested = 0, 0
    for fold in folds:
        known, hidden = split(examples, fold)
        for point, label in hidden:
            found = predict(known, point, k)  # [classify]
            tested += 1
            if found != label:
                wrong += 1
    return wrong / tested  # [count]


def choose_k(
    examples: list[tuple[list[float], str]],
    folds: list[list[int]],
    ks: list[int],
) -> int:
    """Return the largest k with the lowest error."""
    best_k, lowest = 0, 1.0
    for k in sorted(ks):  # [each]
        share = error(examples, folds, k)
        if share <= lowest:
            best_k, lowest = k, share  # [choose]
    return best_k


def classify(
    examples: list[tuple[list[float], str]],
    queries: list[list[float]],
    folds: list[list[int]],
    ks: list[int],
) -> list[str]:
    """Return the class of each query, with the best k."""
    k = choose_k(examples, folds, ks)
    answers = []
    for query in queries:
        answers.append(predict(examples, query, k))  # [use]
    return answers
