"""Kempe chains: groups of two clusters, joined by cannot-links, that change sides together.

A swap keeps every link, and crosses in one step what single moves would take a long chain to do.
"""

from knnlab.core.methods.search.compiled import inlined, kernel
from knnlab.core.methods.search.moves import TOLERANCE, cheapest_but, measure, move
from knnlab.core.methods.search.state import WORK, SearchState

# Groups × axes. Dense links join two whole clusters into one chain, which it is no use to swap.
LONGEST = 100_000


@kernel
def swap_chains(s: SearchState, first: int, until: int) -> int:
    """Swap the chain of each group that is nearer to another centre, if that lowers the SSE.

    Pauses when the work reaches `until`. Returns the group to go on from: n if done.
    """
    n, k = len(s.labels), len(s.sizes)
    if first == 0:
        for group in range(n):
            s.seen[group] = -1
    for group in range(first, n):
        if s.tally[WORK] >= until:
            return group
        if not s.penalty_row[group]:
            continue
        own = s.labels[group]
        measure(s, group)
        stay = s.costs[own]
        other = cheapest_but(s, own)
        pair = min(own, other) * k + max(own, other)
        if s.costs[other] < stay and s.seen[group] != pair:
            length = _gather(s, group, other, pair)
            if length and _lowers_sse(s, length, own, other):
                for member in s.chain[:length]:
                    move(s, member, other if s.labels[member] == own else own)
    return n


@inlined
def _gather(s: SearchState, group: int, other: int, pair: int) -> int:
    """Put the group's chain in `chain`, and return its length: 0 if it is too long."""
    own = s.labels[group]
    s.chain[0], s.seen[group] = group, pair
    done, length, work = 0, 1, 0
    while done < length:
        if length * s.points.shape[1] > LONGEST:
            for member in s.chain[:length]:
                s.seen[member] = -1
            length = 0
            break
        member = s.chain[done]
        done += 1
        for slot in range(s.offsets[member], s.offsets[member + 1]):
            rival = s.rivals[slot]
            if (s.labels[rival] == own or s.labels[rival] == other) and s.seen[rival] != pair:
                s.chain[length], s.seen[rival] = rival, pair
                length += 1
            work += 2
    s.tally[WORK] += work + length * s.points.shape[1]
    return length


@inlined
def _lowers_sse(s: SearchState, length: int, own: int, other: int) -> bool:
    """Whether the swap lowers the SSE and empties neither cluster."""
    shift = 0.0
    for member in s.chain[:length]:
        shift += s.weights[member] if s.labels[member] == own else -s.weights[member]
    left, joined = s.sizes[own] - shift, s.sizes[other] + shift
    if left < 1 or joined < 1:
        return False
    before = after = 0.0
    for axis in range(s.points.shape[1]):
        here, there = s.centres[axis, own], s.centres[axis, other]
        # First with the centres held still; then they move to the new means, which gains more.
        lost = gained = 0.0
        for member in s.chain[:length]:
            weight, place = s.weights[member], s.points[member, axis]
            near, far = weight * (place - here) ** 2, weight * (place - there) ** 2
            if s.labels[member] != own:
                weight, near, far = -weight, far, near
            before += near
            after += far
            lost += weight * (place - here)
            gained += weight * (place - there)
        after -= lost**2 / left + gained**2 / joined
    return after < before * (1 - TOLERANCE)
