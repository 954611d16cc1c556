"""The next page: rows to name while clusters are being found, then rows of one cluster to confirm.

It depends on the points, the placings and the seed alone, so undoing a page brings it back.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.asking.placings import Placings
from knnlab.core.control import Control
from knnlab.core.methods.spread.likeness import (
    SHARPNESS,
    AnchorFit,
    Likeness,
    Singles,
    evenly,
    leads,
    likeness_of,
    squares_between,
)
from knnlab.core.numerics.blocks import row_blocks
from knnlab.core.numerics.centres import cluster_means, starting_centres
from knnlab.core.problem import Problem

PAGE_SIZE = 20
FIRST_REGIONS = 20
FOUNDING_SHARE = 0.6  # with more clusters than this for each region, the regions are doubled
LULL = 20  # so many rows placed without a new name end the doubling for good
PLAINLY_NEARER = 0.4  # times the distance to any other cluster: such a row needs no naming
BEST_LEAD = 0.15  # a row this far ahead in its cluster is mostly right, yet has much to teach
MISPLACED_LEAD = 0.4  # of another cluster over a placed row's own
_WEIGHED = 3000  # rows, from which a page is chosen
_REMOTE = 400  # more rows, the farthest from every cluster
_FENCE = 3  # robust deviations, beyond which a row is a stranger to the placed ones
_COMPANIONS = 3  # that a stranger needs, to be more than a stray row
_ITERATIONS = 10


@dataclass(frozen=True)
class Page:
    """Rows to be judged together."""

    rows: list[int]  # none is placed yet
    name: str | None  # the cluster that they seem to be in; None if they are to be named


def next_page(problem: Problem, placings: Placings, size: int, control: Control) -> Page | None:
    """At most `size` rows, or None once every row is placed."""
    if (placings.clusters != NONE).all():
        return None
    likeness = likeness_of(problem.points, control)
    if len(rows := _unexplored(likeness, placings, problem.seed, control)):
        return Page(rows[:size].tolist(), None)
    fit = AnchorFit.of(problem, control)
    usual, remote = _candidates(likeness.places, placings, problem.seed, control)
    rows = np.union1d(usual, remote)
    gaps = _nearest(likeness.places[rows], likeness.places[fit.teachers], control)[1]
    strangers = _strangers(likeness.places, rows, gaps, gaps[np.isin(rows, usual)])
    if len(strangers := _worth_naming(strangers, likeness.places, placings)):
        return Page(strangers[:size].tolist(), None)

    scores, labels = fit.scores(rows, control), fit.linked_clusters(control)
    named = placings.numbering(labels)
    clusters = named[np.where(labels[rows] == NONE, scores.argmax(axis=1), labels[rows])]
    if len(nameless := rows[clusters == NONE]):  # pair questions have founded a cluster
        linked = nameless[labels[nameless] != NONE]
        return Page(linked[np.unique(labels[linked], return_index=True)[1]][:size].tolist(), None)
    return _to_confirm(rows, clusters, leads(scores), gaps, placings, size)


def _to_confirm(
    rows: Ints, clusters: Ints, lead: Floats, gaps: Floats, placings: Placings, size: int
) -> Page:
    """The page that teaches most for the moves that it will cost.

    The most doubtful rows are often wrong, and many of those come right by themselves once rows a
    little less doubtful are confirmed. A cluster with few placed rows goes first.
    """
    worth = np.exp(-SHARPNESS * np.abs(lead - BEST_LEAD))
    order = np.argsort(-worth, kind="stable")
    counts = np.bincount(placings.clusters[placings.clusters != NONE])
    members = [order[clusters[order] == each] for each in range(len(counts))]
    values = np.array([worth[each[:size]].sum() for each in members]) / counts
    # A small new cluster is gathered at once, before its neighbours grow and swallow it.
    is_frail = (counts == 1) & np.array([1 < len(each) <= size for each in members])
    best = int(np.argmax(values * is_frail if is_frail.any() else values))
    page = members[best][:size]
    # The row least like any placed one comes too: an unknown cluster may hide in this one.
    if size > 1 and (oddest := members[best][gaps[members[best]].argmax()]) not in page:
        page[-1] = oddest
    return Page(rows[page[np.argsort(-lead[page])]].tolist(), list(placings.hubs)[best])


def _unexplored(likeness: Likeness, placings: Placings, seed: int, control: Control) -> Ints:
    """The typical row of each region that no placed row accounts for."""
    placed = likeness.places[placings.clusters != NONE]
    count = min(FIRST_REGIONS, int(np.ceil(len(likeness.places) ** 0.5)))
    while True:
        centres, typical = _regions(likeness, count, seed)
        if not len(placed):
            return typical
        rows = np.delete(typical, _nearest(placed, centres, control)[0])
        rows = _worth_naming(rows, likeness.places, placings)
        has_found_few = len(placings.hubs) <= FOUNDING_SHARE * count
        if len(rows) or has_found_few or placings.longest_lull >= LULL:
            return rows
        count *= 2


def _worth_naming(rows: Ints, places: Singles, placings: Placings) -> Ints:
    """Those of the rows that are not plainly in a named cluster, from the farthest from any."""
    is_placed = placings.clusters != NONE
    rows, clusters = rows[~is_placed[rows]], placings.clusters[is_placed]
    gaps = np.sqrt(squares_between(places[rows], places[is_placed]))
    is_rival = clusters != clusters[gaps.argmin(axis=1), None]
    nearest, rival = gaps.min(axis=1), gaps.min(axis=1, where=is_rival, initial=np.inf)
    is_open = (nearest > PLAINLY_NEARER * rival) | (len(placings.hubs) == 1)
    return np.take(rows[is_open], np.argsort(-nearest[is_open]))


@lru_cache(maxsize=6)
def _regions(likeness: Likeness, count: int, seed: int) -> tuple[Singles, Ints]:
    """The centres of k-means on a sample, from the most populous, and the row nearest to each."""
    places, rng = likeness.places[likeness.sample], np.random.default_rng(seed)
    count = min(count, len(places))
    doubles = places.astype(float)
    centres = starting_centres(doubles, count, "kmeans++", rng, trials=3)
    for _ in range(_ITERATIONS):
        squares = squares_between(places, centres.astype(np.float32))
        held, labels = np.unique(squares.argmin(axis=1), return_inverse=True)
        centres = cluster_means(doubles, labels, len(held))
    by_gap = np.argsort(squares.min(axis=1), kind="stable")
    typical = likeness.sample[by_gap[np.unique(labels[by_gap], return_index=True)[1]]]
    order = np.argsort(-np.bincount(labels), kind="stable")
    return centres[order].astype(np.float32), typical[order]


def _candidates(
    places: Singles, placings: Placings, seed: int, control: Control
) -> tuple[Ints, Ints]:
    """Rows not placed: as many near each cluster's mean, then the farthest from all the means."""
    is_placed = placings.clusters != NONE
    if len(free := np.flatnonzero(~is_placed)) <= _WEIGHED:
        return free, free[:0]
    means = cluster_means(places[is_placed], placings.clusters[is_placed], len(placings.hubs))
    nearest, gaps = _nearest(places, means.astype(np.float32), control)
    drawn = np.random.default_rng([seed, len(free)]).permutation(free)
    # A group that pair questions have linked is always weighed, since it may need a name.
    linked = free[placings.groups.linked[placings.groups.of_point[free]]][:_WEIGHED]
    remote = free[np.argpartition(-gaps[free], _REMOTE)[:_REMOTE]]
    return evenly(drawn, nearest[drawn], _WEIGHED), np.append(remote, linked)


def _strangers(places: Singles, rows: Ints, gaps: Floats, usual: Floats) -> Ints:
    """One row of each knot of rows that lies unusually far from the placed ones."""
    middle = np.median(usual)
    fence = middle + _FENCE * 1.4826 * np.median(np.abs(usual - middle))
    far = np.argsort(-gaps, kind="stable")[: min(_REMOTE, np.count_nonzero(gaps > fence))]
    apart = np.sqrt(squares_between(places[rows[far]], places[rows[far]]))
    # A companion is a stranger that would be one no longer if this row were placed.
    companions, found = apart < np.minimum(fence, gaps[far]), list[int]()
    while len(far):
        if companions[best := companions.sum(axis=1).argmax()].sum() <= _COMPANIONS:
            break
        found.append(int(rows[far[best]]))
        companions[:, companions[best].copy()] = False
    return np.array(found, dtype=int)


def _nearest(places: Singles, others: Singles, control: Control) -> tuple[Ints, Floats]:
    """For each place, the nearest of the others, and the distance to it."""
    nearest, gaps = np.empty(len(places), dtype=int), np.empty(len(places))
    for block in row_blocks(len(places), 512, control):
        squares = squares_between(places[block], others)
        nearest[block] = squares.argmin(axis=1)
        gaps[block] = squares[np.arange(len(squares)), nearest[block]]
    return nearest, np.sqrt(gaps)


def doubtful_placings(
    problem: Problem, placings: Placings, control: Control
) -> list[tuple[int, str]]:
    """The placed rows that the others would put elsewhere, worst first, each with that cluster."""
    if len(placings.hubs) < 2:
        return []
    fit = AnchorFit.of(problem, control)
    scores, labels = fit.left_out_scores(), fit.linked_clusters(control)
    own, liked = labels[fit.teachers], scores.argmax(axis=1)
    lead = scores.max(axis=1) - scores[np.arange(len(own)), own]
    named, names = placings.numbering(labels), list(placings.hubs)
    # A row that is alone in its cluster has no other to vouch for it.
    is_judged = (np.bincount(own)[own] > 1) & (named[own] != NONE) & (named[liked] != NONE)
    worst = [at for at in np.argsort(-lead) if is_judged[at] and lead[at] > MISPLACED_LEAD]
    return [(int(fit.teachers[at]), names[named[liked[at]]]) for at in worst]
