"""Moving one group, and the descent: such moves while they pay, as broken links grow dearer."""

import math

from knnlab.core.methods.search.compiled import inlined, kernel
from knnlab.core.methods.search.state import BROKEN, HUGE, MOVES, NOISE, WORK, SearchState

# A change must gain this share of what it replaces, so that rounding cannot make a cycle.
TOLERANCE = 1e-10


@inlined
def distance(s: SearchState, group: int, cluster: int) -> float:
    """The squared distance from a group to a centre."""
    total = 0.0
    for axis in range(s.points.shape[1]):
        total += (s.points[group, axis] - s.centres[axis, cluster]) ** 2
    return total


@inlined
def measure(s: SearchState, group: int) -> None:
    """Fill `costs` with the squared distances from a group to every centre."""
    d, k = s.centres.shape
    # The processor works on several numbers at once along the inner loop, so that is the longer.
    if d > k:
        for cluster in range(k):
            share, total = 1 / max(s.sizes[cluster], 1.0), 0.0
            for axis in range(d):
                total += (s.points[group, axis] - s.sums[cluster, axis] * share) ** 2
            s.costs[cluster] = total
    else:
        for cluster in range(k):
            s.costs[cluster] = 0.0
        for axis in range(d):
            place = s.points[group, axis]
            for cluster in range(k):
                s.costs[cluster] += (place - s.centres[axis, cluster]) ** 2
    s.tally[WORK] += 20 + k + d + 4 * min(d, k) + d * k // 6


@inlined
def cheapest_but(s: SearchState, barred: int) -> int:
    """The cluster with the lowest of `costs`, other than `barred`."""
    s.costs[barred] = HUGE
    best, lowest = 0, HUGE
    for cluster in range(len(s.costs)):
        if s.costs[cluster] < lowest:
            best, lowest = cluster, s.costs[cluster]
    return best


@inlined
def evaluate(s: SearchState, group: int) -> None:
    """Find a group's best other cluster, by the exact change in SSE (Hartigan's) and prices."""
    own, weight, row = s.labels[group], s.weights[group], s.penalty_row[group]
    measure(s, group)
    reach = s.costs[own]
    # A group of weight w, at squared distance d from a cluster of size n, saves d·w·n / (n − w) by
    # leaving it, and adds d·w·n / (n + w) by joining it.
    stay = reach * weight * s.sizes[own] / max(s.sizes[own] - weight, 1.0) + s.penalties[row, own]
    for cluster in range(len(s.costs)):
        pull = weight * s.sizes[cluster] / (s.sizes[cluster] + weight)
        s.costs[cluster] = s.costs[cluster] * pull + s.penalties[row, cluster]
    other = cheapest_but(s, own)
    s.second[group] = other
    s.gaps[group] = s.costs[other] - stay + TOLERANCE * abs(stay) + NOISE
    # The derivative of w × distance², as a centre moves.
    s.slopes[group] = 2 * weight * math.sqrt(max(reach, distance(s, group, other)))
    s.seen_drift[group] = s.drift[own] + s.drift[other]


@inlined
def _add(s: SearchState, group: int, cluster: int, weight: float) -> None:
    s.sizes[cluster] += weight
    share = 1 / max(s.sizes[cluster], 1.0)
    for axis in range(s.points.shape[1]):
        s.sums[cluster, axis] += weight * s.points[group, axis]
        s.centres[axis, cluster] = s.sums[cluster, axis] * share


@inlined
def move(s: SearchState, group: int, target: int) -> None:
    source = s.labels[group]
    s.labels[group] = target
    _add(s, group, source, -s.weights[group])
    _add(s, group, target, s.weights[group])
    more_broken, work = 0, 30 + 4 * s.points.shape[1]
    for slot in range(s.offsets[group], s.offsets[group + 1]):
        rival, price = s.rivals[slot], s.prices[s.edges[slot]]
        s.penalties[s.penalty_row[rival], source] -= price
        s.penalties[s.penalty_row[rival], target] += price
        change = int(s.labels[rival] == target) - int(s.labels[rival] == source)
        s.clashes[rival] += change
        s.gaps[rival] = -HUGE
        more_broken += change
        work += 2
    s.clashes[group] += more_broken
    s.gaps[group] = -HUGE
    s.tally[BROKEN] += more_broken
    s.tally[MOVES] += 1
    s.tally[WORK] += work


@kernel
def rebuild(s: SearchState) -> None:
    """Work out everything that follows from `labels` and `prices`, free of past rounding."""
    for cluster in range(len(s.sizes)):
        s.sizes[cluster] = s.drift[cluster] = 0.0
        for axis in range(s.points.shape[1]):
            s.sums[cluster, axis] = 0.0
    for row in range(len(s.penalties)):
        for cluster in range(len(s.sizes)):
            s.penalties[row, cluster] = 0.0
    ends = 0
    for group in range(len(s.labels)):
        _add(s, group, s.labels[group], s.weights[group])
        s.gaps[group], s.seen_drift[group], s.clashes[group] = -HUGE, 0.0, 0
        for slot in range(s.offsets[group], s.offsets[group + 1]):
            cluster = s.labels[s.rivals[slot]]
            s.penalties[s.penalty_row[group], cluster] += s.prices[s.edges[slot]]
            s.clashes[group] += cluster == s.labels[group]
        ends += s.clashes[group]
    s.tally[BROKEN], s.tally[MOVES] = ends // 2, 0
    (n, d), k = s.points.shape, len(s.sizes)
    s.tally[WORK] += 3 * n * d + 3 * len(s.rivals) + len(s.penalties) * k // 4


@kernel
def descend(s: SearchState, visit: int, visits: int, until: int, rise: float, growth: float) -> int:
    """Sweep over the groups until none moves and no link is broken, or `visits` are made.

    Pauses when the work reaches `until`. Returns the `visit` to go on from: `visits` if done.
    """
    n = len(s.labels)
    while visit < visits:
        first = visit % n
        if first == 0:
            s.tally[MOVES] = 0
        for group in range(first, n):
            own = s.labels[group]
            drift = s.drift[own] + s.drift[s.second[group]] - s.seen_drift[group]
            if s.gaps[group] < s.slopes[group] * drift and s.sizes[own] > s.weights[group]:
                if s.tally[WORK] >= until:
                    return visit + group - first
                evaluate(s, group)
                if s.gaps[group] < 0:
                    move(s, group, s.second[group])
        visit += n - first
        s.tally[WORK] += 2 * n
        _note_drift(s)
        if s.tally[BROKEN]:
            _raise_prices(s, rise, growth)
        elif not s.tally[MOVES]:
            return visits
        if s.tally[WORK] >= until:
            break
    return visit


@inlined
def _note_drift(s: SearchState) -> None:
    d, k = s.centres.shape
    for cluster in range(k):
        square = 0.0
        for axis in range(d):
            square += (s.centres[axis, cluster] - s.last_centres[axis, cluster]) ** 2
            s.last_centres[axis, cluster] = s.centres[axis, cluster]
        s.drift[cluster] += math.sqrt(square)
    s.tally[WORK] += k * (d + 2)


@inlined
def _raise_prices(s: SearchState, rise: float, growth: float) -> None:
    work = len(s.labels) // 2
    for group in range(len(s.labels)):
        if s.clashes[group]:
            for slot in range(s.offsets[group], s.offsets[group + 1]):
                rival = s.rivals[slot]
                if rival > group and s.labels[rival] == s.labels[group]:
                    reprice(s, group, slot, rise + growth * s.prices[s.edges[slot]])
                work += 1
    s.tally[WORK] += work


@inlined
def reprice(s: SearchState, group: int, slot: int, change: float) -> None:
    """Change the price of one of a group's links."""
    rival = s.rivals[slot]
    s.prices[s.edges[slot]] += change
    s.penalties[s.penalty_row[group], s.labels[rival]] += change
    s.penalties[s.penalty_row[rival], s.labels[group]] += change
    s.gaps[group] -= abs(change)
    s.gaps[rival] -= abs(change)
