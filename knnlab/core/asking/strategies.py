"""The next question. It depends on the links, the clustering, the skipped pairs and the seed.

Nothing else is remembered, so undoing an answer brings its question back.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.asking.known_links import KnownLinks, Pair
from knnlab.core.clustering import require_enough_points
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import find
from knnlab.core.methods.spread.graph import graph_of
from knnlab.core.methods.spread.questions import Purpose, next_pair
from knnlab.core.numerics.blocks import cached_blocks
from knnlab.core.numerics.centres import (
    cluster_means,
    nearest_centres,
    squared_distances,
    squared_gaps,
    stretched,
)
from knnlab.core.problem import Clustering, Problem, cluster_name
from knnlab.i18n import Message, listing, msg

DEFAULT_STRATEGY = "margin"
_MOST_MEASURED = 500  # grouped points from which the farthest point is sought


@dataclass(frozen=True)
class Question:
    row: int  # the point being placed
    other: int
    reason: Message
    is_check: bool = False  # the links settle the pair, but one of them may be wrong


@dataclass(frozen=True)
class Strategy:
    """A way to choose the next pair."""

    title: Message
    summary: Message
    # None for the strategy that weighs the links on its own graph, whatever the method.
    ask: Callable[[KnownLinks, Clustering, Control], Question | None] | None = None


def next_question(
    problem: Problem,
    k: int | None,
    strategy: str,
    clustering: Clustering | None,
    control: Control,
    skipped: Collection[Pair] = (),
    askable: Bools | None = None,
) -> Question | None:
    """The pair to ask about, or None once all `askable` pairs are linked, implied or skipped.

    Without k, a point that differs from every group starts a new one, and no answer is inferred.
    """
    ask = find_strategy(strategy).ask
    if k == 1 or len(problem.points) < 2:
        return None
    if ask is None:
        return _by_doubt(problem, k, skipped, askable, control)
    assert clustering is not None
    known = KnownLinks.of(problem, k, skipped, askable, control)
    question = ask(known, clustering, control) if known.candidates.any() else None
    return question or _random(known, clustering, control)


def default_strategy(algorithm: str) -> str:
    return find(algorithm).strategy or DEFAULT_STRATEGY


def needs_clustering(strategy: str) -> bool:
    return find_strategy(strategy).ask is not None


def find_strategy(key: str) -> Strategy:
    if key not in STRATEGIES:
        raise InputError(
            msg(
                "There is no strategy “{key}”. The strategies are {known}.",
                key=key,
                known=listing(STRATEGIES),
            )
        )
    return STRATEGIES[key]


def _by_doubt(
    problem: Problem,
    k: int | None,
    skipped: Collection[Pair],
    askable: Bools | None,
    control: Control,
) -> Question | None:
    require_enough_points(problem, k)
    graph = graph_of(problem.points, problem.seed, control)
    if (pair := next_pair(graph, problem.links, k, skipped, askable, control)) is None:
        return None
    who = problem.name(pair.row)
    reason = {
        Purpose.EXPLORE: msg("Each of these points stands for a region that is still unexplored."),
        Purpose.PLACE: msg("Placing {who} would settle the most doubt around it.", who=who),
        Purpose.GO_ON: msg(
            "{who} is not placed yet, so the next likeliest group is tried.", who=who
        ),
        Purpose.COMPARE: msg("The clusters of these two points have not been compared yet."),
        Purpose.CHECK: msg(
            "This is a check: much rests on an earlier answer, or it was a surprise."
        ),
    }[pair.purpose]
    return Question(pair.row, pair.other, reason, pair.purpose is Purpose.CHECK)


def _generator(known: KnownLinks) -> np.random.Generator:
    problem = known.problem
    return np.random.default_rng([problem.seed, len(problem.links), len(known.skipped)])


def _random(known: KnownLinks, _: Clustering, control: Control) -> Question | None:
    rng = _generator(known)
    for row in rng.permutation(np.flatnonzero(known.unsettled)):
        control.check()
        if len(others := np.flatnonzero(known.open_with(row))):
            return Question(int(row), int(rng.choice(others)), msg("This pair is drawn at random."))
    return None


def _explore(known: KnownLinks, clustering: Clustering, control: Control) -> Question | None:
    """Explore and Consolidate (Basu, Banerjee and Mooney, 2004)."""
    if len(known.anchors) < (known.k or clustering.labels.max() + 1):
        return _minmax(known, clustering, control)
    points, row = known.problem.points, known.pending
    if row is None:
        row = int(_generator(known).choice(np.flatnonzero(known.candidates)))
    reason = msg(
        "{who} is drawn at random, and compared with the nearest group first.",
        who=known.problem.name(row),
    )
    gaps = [np.square(points[rows].mean(axis=0) - points[row]).sum() for rows in known.anchors]
    return _against_anchors(known, row, gaps, _squares_to(points, row), reason, known.anchors)


def _minmax(known: KnownLinks, _: Clustering, control: Control) -> Question | None:
    """Min-Max (Mallapragada, Jin and Jain, 2008). The least similar point is the farthest."""
    points, row, rng = known.problem.points, known.pending, _generator(known)
    anchors = known.anchors or [rng.choice(np.flatnonzero(known.askable), 1)]
    if row is None:
        grouped = points[rng.permutation(np.concatenate(anchors))[:_MOST_MEASURED]]
        remoteness = squared_gaps(points, nearest_centres(points, grouped, control), grouped)
        row = int(np.where(known.candidates, remoteness, -1).argmax())
    reason = msg(
        "{who} is the farthest from the points already grouped.", who=known.problem.name(row)
    )
    gaps = _squares_to(points, row)
    anchor_gaps = [gaps[rows].min() for rows in anchors]
    return _against_anchors(known, row, anchor_gaps, gaps, reason, anchors)


def _margin(known: KnownLinks, clustering: Clustering, control: Control) -> Question | None:
    """Uncertainty sampling: ask about the point most torn between its two nearest centres."""
    places, centres = _own_space(known.problem, clustering)
    if len(centres) < 2:
        return _minmax(known, clustering, control)
    labels, row = clustering.labels, known.pending
    if row is None:
        margins = _margins(places, centres, control)
        row = int(np.where(known.candidates, margins, np.inf).argmin())
    distances = squared_distances(places[row, None], centres)[0]
    first, second = map(cluster_name, np.argsort(distances, kind="stable")[:2])
    reason = msg(
        "{who} hesitates most, between {first} and {second}.",
        who=known.problem.name(row),
        first=first,
        second=second,
    )
    # The answer says most if the other point is typical of its own cluster.
    oddness = squared_gaps(places, labels, centres)
    anchors = known.anchors or [np.flatnonzero(labels == labels[row])]
    anchor_gaps = [distances[labels[rows]].mean() for rows in anchors]
    return _against_anchors(known, row, anchor_gaps, oddness, reason, anchors)


def _against_anchors(
    known: KnownLinks,
    row: int,
    remoteness: list[float],
    preference: Floats,
    reason: Message,
    anchors: list[Ints],
) -> Question | None:
    """Compare `row` with the least remote anchor still open, through its lowest-rated member."""
    is_open = known.open_with(row)
    if row == known.pending:
        who = known.problem.name(row)
        reason = msg("{who} is not placed yet, so the next likeliest group is tried.", who=who)
    for index in np.argsort(remoteness, kind="stable"):
        rows = anchors[index]
        if len(rows := rows[is_open[rows]]):
            return Question(row, int(rows[preference[rows].argmin()]), reason)
    return None


def _squares_to(points: Floats, row: int) -> Floats:
    return squared_distances(points, points[row, None])[:, 0]


def _own_space(problem: Problem, clustering: Clustering) -> tuple[Floats, Floats]:
    """The points and the centres where the method compares them."""
    if clustering.embedding is not None or clustering.centres is None:
        places = problem.points if clustering.embedding is None else clustering.embedding
        return places, cluster_means(places, clustering.labels, int(clustering.labels.max()) + 1)
    weights = clustering.feature_weights
    return stretched(problem.points, weights), stretched(clustering.centres, weights)


def _margins(places: Floats, centres: Floats, control: Control) -> Floats:
    """How much nearer each point is to its nearest centre than to the next."""
    margins = np.empty(len(places))
    for part in cached_blocks(len(places), len(centres), control):
        squares = squared_distances(places[part], centres)
        nearest, second = np.sqrt(np.partition(squares, 1, axis=1)[:, :2]).T
        margins[part] = second - nearest
    return margins


STRATEGIES = {
    "doubt": Strategy(
        msg("Doubt"),
        msg(
            "Asks about the point that would settle the most doubt, and checks surprising answers."
        ),
    ),
    "margin": Strategy(
        msg("Margin"),
        msg("Asks about the point that the chosen method is least sure of."),
        _margin,
    ),
    "minmax": Strategy(
        msg("Min-Max"), msg("Asks about the point least like any point already grouped."), _minmax
    ),
    "explore": Strategy(
        msg("Explore and Consolidate"),
        msg("Finds one point of each cluster, far apart, then attaches random points to them."),
        _explore,
    ),
    "random": Strategy(msg("Random pairs"), msg("The baseline for the others."), _random),
}
