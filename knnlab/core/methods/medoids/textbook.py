"""Distance-based k-means (medoids), in plain Python.

A point is a list of numbers, such as [4.2, 5.4].
A link is a pair of rows, such as (0, 3).
A medoid is the row of the point that serves as a centre.
This is the textbook version: a link is sure to be kept
only if one of its two points is a medoid.
"""

from math import inf, sqrt


def distance(a: list[float], b: list[float]) -> float:
    """Return the straight-line distance from a to b."""
    gaps = [a[i] - b[i] for i in range(len(a))]
    return sqrt(sum(gap * gap for gap in gaps))


def mean(points: list[list[float]]) -> list[float]:
    """Return the point at the average of each column."""
    columns = range(len(points[0]))
    totals = [sum(p[i] for p in points) for i in columns]
    return [total / len(points) for total in totals]


def matrix(
    points: list[list[float]],
    must: list[tuple[int, int]],
    cannot: list[tuple[int, int]],
) -> list[list[float]]:
    """Return the distances, with the links written in."""
    d = [[distance(a, b) for b in points] for a in points]
    largest = max(max(line) for line in d)
    d = [[cell / largest for cell in line] for line in d]
    for i, j in must:
        d[i][j] = d[j][i] = 0
    for i, j in cannot:
        d[i][j] = d[j][i] = inf
    return d


def nearest_medoid(cells: list[float]) -> int:
    """Return the cluster whose medoid has the least D."""
    if 0 in cells:
        return cells.index(0)  # [follow]
    if min(cells) == inf:
        raise ValueError("dead end")  # [dead_end]
    return cells.index(min(cells))  # [nearest]


def new_medoid(
    points: list[list[float]],
    labels: list[int],
    cluster: int,
) -> int:
    """Return the member nearest to the cluster's mean."""
    rows = [i for i, c in enumerate(labels) if c == cluster]
    middle = mean([points[i] for i in rows])
    lengths = [distance(points[i], middle) for i in rows]
    return rows[lengths.index(min(lengths))]


def medoids(
    points: list[list[float]],
    start: list[int],
    must: list[tuple[int, int]],
    cannot: list[tuple[int, int]],
) -> list[int]:
    """Return the cluster of each point."""
    d = matrix(points, must, cannot)  # [matrix]
    rows = list(start)  # [start]
    labels: list[int] = []
    # The rule can go round for ever, hence a limit.
    for _ in range(300):  # [repeat]
        before, labels = labels, []
        for line in d:  # [assign]
            cells = [line[row] for row in rows]
            labels.append(nearest_medoid(cells))
        for c, row in enumerate(rows):
            labels[row] = c  # a medoid keeps its cluster
        for c in range(len(rows)):
            rows[c] = new_medoid(points, labels, c)  # [move]
        if labels == before:  # [until]
            break
    return labels
