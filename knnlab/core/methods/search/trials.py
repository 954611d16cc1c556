"""The kernels of a trial, besides the descent: `perturb`, `swap_chains`, then `select`."""

from knnlab.core.arrays import Floats
from knnlab.core.methods.search.compiled import inlined, kernel
from knnlab.core.methods.search.moves import (
    TOLERANCE,
    cheapest_but,
    distance,
    evaluate,
    measure,
    move,
    reprice,
)
from knnlab.core.methods.search.state import HUGE, WORK, SearchState

# Groups × axes. Dense links join two whole clusters into one chain, which it is no use to swap.
LONGEST_CHAIN = 100_000


@kernel
def perturb(s: SearchState, draws: Floats, discount: float, relocating: bool) -> bool:
    """Make links cheaper around a costly group and, if asked, bring it a centre that is little use.

    Of the `draws`, from 0 to 1, the first picks the group, and the others the centres to consider.
    Returns whether a centre moved: none does if that would leave the group's cluster empty.
    """
    chosen = _costly_group(s, draws[0])
    own = s.labels[chosen]
    _discount_links(s, own, discount)
    if not relocating or s.sizes[own] == s.weights[chosen]:
        return False
    k, spare, least = len(s.sizes), own, HUGE
    for draw in draws[1:]:
        cluster = (own + 1 + int(draw * (k - 1))) % k
        use = _usefulness(s, cluster)
        if use < least:
            spare, least = cluster, use
    _discount_links(s, spare, discount)
    _relocate(s, spare, chosen)
    return True


@inlined
def _discount_links(s: SearchState, cluster: int, discount: float) -> None:
    """Lower the prices of a cluster's links, so that groups may push their way in or out."""
    work = len(s.labels) // 2
    for group in range(len(s.labels)):
        if s.labels[group] == cluster:
            for slot in range(s.offsets[group], s.offsets[group + 1]):
                reprice(s, group, slot, -discount * s.prices[s.edges[slot]])
                work += 3
    s.tally[WORK] += work


@inlined
def _costly_group(s: SearchState, draw: float) -> int:
    """A group, drawn in proportion to its part in the SSE."""
    remaining = 0.0
    for cost in s.kept_costs:
        remaining += draw * cost
    cluster = 0
    while cluster < len(s.sizes) - 1 and remaining >= s.kept_costs[cluster]:
        remaining -= s.kept_costs[cluster]
        cluster += 1
    chosen = 0
    for group in range(len(s.labels)):
        if s.labels[group] == cluster and remaining >= 0:
            chosen = group
            remaining -= s.weights[group] * distance(s, group, cluster)
    s.tally[WORK] += len(s.labels)
    return chosen


@inlined
def _usefulness(s: SearchState, cluster: int) -> float:
    """About how much the SSE would rise without a cluster."""
    rise = 0.0
    for group in range(len(s.labels)):
        if s.labels[group] == cluster:
            extra = distance(s, group, s.second[group]) - distance(s, group, cluster)
            rise += s.weights[group] * extra
    s.tally[WORK] += len(s.labels)
    return rise


@inlined
def _relocate(s: SearchState, cluster: int, chosen: int) -> None:
    """Share out a cluster's groups among the others, and start it again from one group."""
    for group in range(len(s.labels)):
        if s.labels[group] == cluster:
            evaluate(s, group)
            move(s, group, s.second[group])
    move(s, chosen, cluster)
    # The groups around the new centre have not yet seen it.
    for group in range(len(s.labels)):
        if distance(s, group, cluster) < 4 * distance(s, group, s.labels[group]):
            s.gaps[group] = -HUGE
    s.tally[WORK] += 2 * len(s.labels) * (1 + s.points.shape[1])


@kernel
def swap_chains(s: SearchState, first: int, until: int) -> int:
    """Swap the Kempe chain of each group that is nearer to another centre, if that lowers the SSE.

    A chain is groups of two clusters, joined by cannot-links, that change sides together. That
    keeps every link, and crosses in one step what would take many single moves.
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
        if length * s.points.shape[1] > LONGEST_CHAIN:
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


@kernel
def select(s: SearchState, allowance: float) -> float:
    """Keep each valid region whose SSE rose by `allowance` at most, and undo the others.

    A region is clusters that exchanged groups. It holds the same groups before and after, so each
    can be kept or undone by itself, and no link can break between two of them.
    Afterwards `labels` equals `kept`. Returns its SSE.
    """
    _find_regions(s)
    _cost_regions(s)
    for group in range(len(s.labels)):
        if s.labels[group] != s.kept[group]:
            if s.changes[s.parents[s.kept[group]]] <= allowance:
                s.kept[group] = s.labels[group]
            else:
                move(s, group, s.kept[group])
    total = 0.0
    for cluster in range(len(s.sizes)):
        if s.changes[s.parents[cluster]] <= allowance:
            s.kept_costs[cluster] = s.costs[cluster]
        total += s.kept_costs[cluster]
    s.tally[WORK] += len(s.labels) * (3 + s.points.shape[1])
    return total


@inlined
def _find_regions(s: SearchState) -> None:
    """Set each of `parents` to the first cluster of its region."""
    for cluster in range(len(s.sizes)):
        s.parents[cluster] = cluster
    for group in range(len(s.labels)):
        # Union-find: join the cluster that the group left to the one that it entered.
        one, other = s.kept[group], s.labels[group]
        while one != other:
            one, other = min(one, other), max(one, other)
            above = s.parents[other]
            s.parents[other] = min(one, above)
            other = one if above == other else above
    for cluster in range(len(s.sizes)):
        s.parents[cluster] = s.parents[s.parents[cluster]]


@inlined
def _cost_regions(s: SearchState) -> None:
    """Fill `costs` for each cluster and `changes` for each region; HUGE where a link is broken."""
    for cluster in range(len(s.sizes)):
        s.costs[cluster] = s.changes[cluster] = 0.0
    for group in range(len(s.labels)):
        own = s.labels[group]
        s.costs[own] += HUGE if s.clashes[group] else s.weights[group] * distance(s, group, own)
    for cluster in range(len(s.sizes)):
        s.changes[s.parents[cluster]] += s.costs[cluster] - s.kept_costs[cluster]
