"""The ways out of a local optimum. Chance comes in as numbers drawn from [0, 1)."""

from knnlab.core.arrays import Floats
from knnlab.core.methods.search.compiled import inlined, kernel
from knnlab.core.methods.search.descent import reprice
from knnlab.core.methods.search.moves import distance, evaluate, move
from knnlab.core.methods.search.state import HUGE, WORK, SearchState


@kernel
def perturb(s: SearchState, draws: Floats, discount: float, relocating: bool) -> bool:
    """Make links cheaper around a costly group and, if asked, bring it a centre that is little use.

    The first draw picks the group, and each other one a centre to consider. Returns whether a
    centre moved: none does if the group is alone in its cluster, which it would leave empty.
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
    s.tally[WORK] += 2 * (len(s.labels) + s.points.size)
