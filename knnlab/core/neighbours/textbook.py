"""The other distances, in plain Python, each named by its key in `METRICS`.

One of them takes the place of `distance` in a classifier's textbook.
"""

from math import sqrt


def manhattan(a: list[float], b: list[float]) -> float:
    """Return the sum of the absolute gaps between a and b."""
    total = 0.0
    for i in range(len(a)):
        total += abs(a[i] - b[i])
    return total


def chebyshev(a: list[float], b: list[float]) -> float:
    """Return the largest absolute gap between a and b."""
    return max(abs(a[i] - b[i]) for i in range(len(a)))


def cosine(a: list[float], b: list[float]) -> float:
    """Return 1 minus the cosine between a and b."""
    dot = sum(a[i] * b[i] for i in range(len(a)))
    size_a = sqrt(sum(x * x for x in a))
    size_b = sqrt(sum(x * x for x in b))
    return 1 - dot / (size_a * size_b)


def hamming(a: list[float], b: list[float]) -> float:
    """Return the number of columns where a and b differ."""
    return sum(a[i] != b[i] for i in range(len(a)))
