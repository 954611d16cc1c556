"""K-means constrained by the centres, in plain Python.

A point is a list of numbers, such as [4.2, 5.4].
A link is a pair of different rows, such as (0, 3).
labels[i] is the cluster of point i, or -1 if it has none.
The links must not contradict each other, and no cluster
may become empty.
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


def close(n: int, must: list[tuple[int, int]]) -> list[int]:
    """Return the first row of the group of each row."""
    group = list(range(n))
    for i, j in must:
        low, high = sorted([group[i], group[j]])
        group = [low if g == high else g for g in group]
    return group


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


def pin(
    points: list[list[float]],
    centres: list[list[float]],
    must: list[tuple[int, int]],
    cannot: list[tuple[int, int]],
) -> list[int]:
    """Give a cluster to each linked point, and no other."""
    group = close(len(points), must)
    pins, k = [-1] * len(points), len(centres)
    linked = [row for link in must + cannot for row in link]
    for row in sorted(linked):
        first = group[row]
        if pins[first] == -1:
            free = allowed(row, pins, group, cannot, k)
            if not free:
                raise ValueError("dead end")  # [dead_end]
            middle = mean(members(points, group, first))
            near = [centres[c] for c in free]
            pins[first] = free[nearest_centre(middle, near)]
        pins[row] = pins[first]
    return pins


def fixed(
    points: list[list[float]],
    start: list[list[float]],
    must: list[tuple[int, int]],
    cannot: list[tuple[int, int]],
) -> list[int]:
    """Return the cluster of each point."""
    centres = list(start)  # [start]
    pins = pin(points, centres, must, cannot)  # [pin]
    labels: list[int] = []
    while True:  # [repeat]
        before, labels = labels, []
        for row, p in enumerate(points):  # [assign]
            if pins[row] != -1:
                labels.append(pins[row])  # [pinned]
            else:
                c = nearest_centre(p, centres)  # [nearest]
                labels.append(c)
        for c in range(len(centres)):
            cluster = members(points, labels, c)
            centres[c] = mean(cluster)  # [move]
        if labels == before:  # [until]
            return labels
