"""COP-k-means (Wagstaff and others, 2001), in plain Python.

A point is a list of numbers, such as [4.2, 5.4].
A link is a pair of rows, such as (0, 3).
labels[i] is the cluster of point i, or -1 if it has none.
The links must not contradict each other, and no cluster
may become empty.
"""

from math import sqrt


def cop(
    points: list[list[float]],
    start: list[list[float]],
    must: list[tuple[int, int]],
    cannot: list[tuple[int, int]],
) -> list[int]:
    """Return the cluster of each point."""
    group = close(len(points), must)  # [close]
    centres = list(start)  # [start]
    labels: list[int] = []
    # The rule can go round for ever, hence a limit.
    for _ in range(300):  # [repeat]
        before = labels
        labels = assign(points, centres, group, cannot)
        for c in range(len(centres)):
            cluster = members(points, labels, c)
            centres[c] = mean(cluster)  # [move]
        if labels == before:  # [until]
            break
    return labels


def assign(
    points: list[list[float]],
    centres: list[list[float]],
    group: list[int],
    cannot: list[tuple[int, int]],
) -> list[int]:
    """Give each point its nearest allowed centre."""
    labels, k = [-1] * len(points), len(centres)
    for row, point in enumerate(points):  # [assign]
        if labels[group[row]] != -1:
            labels[row] = labels[group[row]]  # [follow]
            continue
        free = allowed(row, labels, group, cannot, k)
        if not free:
            raise ValueError("dead end")  # [dead_end]
        near = [centres[c] for c in free]
        best = nearest_centre(point, near)
        labels[row] = free[best]  # [nearest]
    return labels


def allowed(
    row: int,
    labels: list[int],
    group: list[int],
    cannot: list[tuple[int, int]],
    k: int,
) -> list[int]:
    """Return the clusters that no cannot-link forbids."""
    forbidden = []
    for i, j in cannot:
        if group[i] == group[row]:
            forbidden.append(labels[group[j]])
        if group[j] == group[row]:
            forbidden.append(labels[group[i]])
    return [c for c in range(k) if c not in forbidden]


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


def close(n: int, must: list[tuple[int, int]]) -> list[int]:
    """Return the first row of the group of each row."""
    group = list(range(n))
    for i, j in must:
        low, high = sorted([group[i], group[j]])
        group = [low if g == high else g for g in group]
    return group
