"""Single moves while they pay, with a rising price on each link that stays broken."""

import math

from knnlab.core.methods.search.compiled import inlined, kernel
from knnlab.core.methods.search.moves import evaluate, move
from knnlab.core.methods.search.state import BROKEN, MOVES, WORK, SearchState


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
