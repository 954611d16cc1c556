"""k nearest neighbours, in plain Python.

A point is a list of numbers, such as [4.2, 5.4].
An example is a point and its class: (point, label).
"""

from math import sqrt


def distance(a: list[float], b: list[float]) -> float:
    """Return the straight-line distance from a to b."""
    total = 0.0
    for i in range(len(a)):
        gap = a[i] - b[i]
        total += gap * gap
    return sqrt(total)


def nearest(
    examples: list[tuple[list[float], str]],
    query: list[float],
    k: int,
) -> list[str]:
    """Return the k nearest classes, nearest first."""
    measured = []
    for row, (point, label) in enumerate(examples):
        length = distance(query, point)  # [measure]
        measured.append((length, row, label))
    # If two are equally far, the earlier row wins.
    measured.sort()  # [sort]
    kept = measured[:k]  # [nearest]
    return [label for length, row, label in kept]


def majority(labels: list[str]) -> str:
    """Return the commonest class; in a tie, the first."""
    votes = [labels.count(c) for c in labels]  # [vote]
    return labels[votes.index(max(votes))]  # [decide]


def classify(
    examples: list[tuple[list[float], str]],
    queries: list[list[float]],
    k: int,
) -> list[str]:
    """Return the class of each query."""
    stored = list(examples)  # [learn]
    answers = []
    for query in queries:  # [each]
        labels = nearest(stored, query, k)
        answers.append(majority(labels))
    return answers  # [done]
