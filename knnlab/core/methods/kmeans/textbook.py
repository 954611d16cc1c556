"""K-means (Lloyd, 1982), in plain Python.

A point is a list of numbers, such as [4.2, 5.4].
labels[i] is the cluster of point i, counted from 0.
No cluster may become empty.
"""

from math import sqrt


def distance(a: list[float], b: list[float]) -> float:
    """Return the straight-line distance from a to b."""
    gaps = [a[i] - b[i] for i in range(len(a))]
    return sqrt(sum(gap * gap for gap in gaps))


def nearest_centre(
    point: list[float],
    centres: list[list[float]],
) -> int:
    """Return the number of the centre nearest to point."""
    lengths = [distance(point, c) for c in centres]
    return lengths.index(min(lengths))


def mean(points: list[list[float]]) -> list[float]:
    """Return the point at the average of each column."""
    columns = range(len(points[0]))
    totals = [sum(p[i] for p in points) for i in columns]
    return [total / len(points) for total in totals]


def members(
    points: list[list[float]],
    labels: list[int],
    cluster: int,
) -> list[list[float]]:
    """Return the points that are in a cluster."""
    rows = [i for i, c in enumerate(labels) if c == cluster]
    return [points[i] for i in rows]


def kmeans(
    points: list[list[float]],
    start: list[list[float]],
) -> list[int]:
    """Return the cluster of each point."""
    centres = list(start)  # [start]
    labels: list[int] = []
    while True:  # [repeat]
        before, labels = labels, []
        for point in points:
            c = nearest_centre(point, centres)  # [assign]
            labels.append(c)
        for c in range(len(centres)):
            cluster = members(points, labels, c)
            centres[c] = mean(cluster)  # [move]
        if labels == before:  # [until]
            return labels
