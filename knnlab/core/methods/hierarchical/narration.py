"""Each merge and each forbidden merge as a step, told from the finished tree, then its cut."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from knnlab.core.arrays import NONE, TIE_TOLERANCE, Floats, Ints
from knnlab.core.clustering import MAX_CLUSTERS, distinct_points_notes
from knnlab.core.constraints.feasibility import require_feasible
from knnlab.core.control import Control
from knnlab.core.errors import UndecidedError
from knnlab.core.methods.hierarchical.linkages import Linkage
from knnlab.core.methods.hierarchical.solver import Agglomeration, Refusal
from knnlab.core.narration.dendrogram import Dendrogram, MergeTree
from knnlab.core.narration.exhibits import Mark, Pairs, Segments, Stroke, marked
from knnlab.core.narration.steps import Level, Step, Steps, Sweep
from knnlab.core.numerics.centres import sum_of_squares
from knnlab.core.problem import Clustering, Problem, cluster_name
from knnlab.i18n import Message, Text, joined, msg, plural

# Every step size shows the last merges, and some of the earlier ones.
LAST_MERGES, EARLIER_MERGES, LAST_REFUSALS = 20, 10, 10
NAMED_POINTS = 60
MOST_MARKED = 200


@dataclass(frozen=True)
class Cut:
    count: int  # of clusters: above k if merging stopped early
    why: Message
    warnings: tuple[Message, ...] = ()  # parts of `why`


class MergeNarrator:
    def __init__(
        self, problem: Problem, k: int | None, found: Agglomeration, control: Control
    ) -> None:
        self._problem, self._tree, self._refusals = problem, found.tree, found.refusals
        self._k, self._cut = k, _cut_tree(problem, k, found, control)
        self._final = found.tree.labels(self._cut.count)
        self._numbers = _cluster_numbers(found.tree, self._final, self._cut.count)
        names = map(problem.name, range(found.tree.size if found.tree.size <= NAMED_POINTS else 0))
        # The dendrogram after so many merges, with these labels.
        self._dendrogram = partial(
            Dendrogram, msg("Dendrogram"), msg("Distance"), found.tree, names=tuple(names)
        )

    def run(self, linkage: Linkage) -> Steps[Clustering]:
        k, tree, cut, points = self._k, self._tree, self._cut, self._problem.points
        start = msg("Each point starts as a cluster of its own.")
        if tree.forced:
            start = msg("Must-linked points start together, at height 0, and any other alone.")
        labels, message = self._labels(tree.forced), joined([start, linkage.meaning])
        shown = self._dendrogram(tree.forced, labels)
        yield Step("start", message, Level.ITERATION, labels=labels, exhibits=(shown,))
        yield from self._merging()
        shown = self._dendrogram(len(tree.heights), self._final, cut=cut.count)
        yield Step("cut", cut.why, Level.ITERATION, labels=self._final, exhibits=(shown,))
        is_chosen = k is None and not cut.warnings
        return Clustering(
            labels=self._final,
            notes=(*cut.warnings, *distinct_points_notes(points, cut.count)),
            suggested={"k": cut.count} if is_chosen else {},
            reason=cut.why if is_chosen else None,
            sse=sum_of_squares(points, self._final),
            iterations=tree.size - tree.forced - cut.count,
            converged=k in (None, cut.count),
        )

    def _merging(self) -> Iterator[Step | Sweep]:
        first, end = self._tree.forced, len(self._tree.heights)
        last = max(end - LAST_MERGES, first)
        earlier = np.linspace(first, last, EARLIER_MERGES, endpoint=False).astype(int).tolist()
        prominent = {*earlier, *range(last, end), *self._refusals[-LAST_REFUSALS:]}
        events: list[int | Refusal] = [*self._refusals, *range(first, end)]
        waiting: list[int | Refusal] = []
        for event in sorted(events, key=_merge_of):
            if event not in prominent:
                waiting.append(event)
                continue
            if waiting:
                yield Sweep(len(waiting), partial(self._step, waiting))
                waiting = []
            yield self._step([event], 0, Level.ITERATION)

    def _step(self, events: list[int | Refusal], index: int, level: Level = Level.POINT) -> Step:
        if isinstance(event := events[index], Refusal):
            return self._refusal(event, level)
        return self._merge(event, level)

    def _merge(self, merge: int, level: Level) -> Step:
        tree, (a, b) = self._tree, self._tree.children[merge]
        node, count = tree.size + merge, merge + 1 - tree.forced
        values = {"a": self._name(a), "b": self._name(b), "distance": tree.heights[merge]}
        nearest = msg("{a} and {b} are the nearest, at {distance}.", **values)
        if self._refusals and self._refusals[0].before <= merge:
            nearest = msg("{a} and {b} are the nearest that may merge, at {distance}.", **values)
        outcome = plural(
            "They merge into {cluster}, which leaves {count} cluster.",
            "They merge into {cluster}, which leaves {count} clusters.",
            tree.size - merge - 1,
            cluster=cluster_name(self._numbers[node]),
        )
        labels, smaller = self._labels(merge + 1), min(b, a, key=tree.sizes.__getitem__)
        rows = tree.rows(node if tree.sizes[node] == 2 else smaller)
        mark = Mark.FOCUS if len(rows) <= 2 else Mark.RELATED
        exhibits = (
            Segments(self._mean(a)[None], self._mean(b)[None], Stroke.CHOSEN),
            marked(rows if len(rows) <= MOST_MARKED else [], mark),
            self._dendrogram(merge + 1, labels, lit=node),
        )
        return Step("merge", joined([nearest, outcome]), level, count, labels, exhibits=exhibits)

    def _refusal(self, refusal: Refusal, level: Level) -> Step:
        tree, name = self._tree, self._problem.name
        made, height, a, b = refusal
        nodes, cannot = tree.nodes_of_points(made), self._problem.links.cannot_pairs
        both_ways = np.concatenate([cannot, cannot[:, ::-1]])
        link = both_ways[(nodes[both_ways] == (a, b)).all(axis=1)][0]
        message = msg(
            "{a} and {b} would merge next, at {distance}. But {one} cannot link with {other}, "
            "so they stay apart for good.",
            a=self._name(a),
            b=self._name(b),
            distance=height,
            one=name(link[0]),
            other=name(link[1]),
        )
        labels = self._numbers[nodes]
        exhibits = (
            Pairs(link[None], Stroke.LIT),
            marked(link, Mark.PROBLEM),
            self._dendrogram(made, labels, forbidden=(a, b, height)),
        )
        return Step("forbid", message, level, made + 1 - tree.forced, labels, exhibits=exhibits)

    def _labels(self, merges: int) -> Ints:
        return self._numbers[self._tree.nodes_of_points(merges)]

    def _mean(self, node: int) -> Floats:
        mean: Floats = self._problem.points[self._tree.rows(node)].mean(axis=0)
        return mean

    def _name(self, node: int) -> Text:
        if node < self._tree.size:
            return self._problem.name(node)
        rows = self._tree.rows(node)
        members = plural("{count} point", "{count} points", len(rows))
        return msg(
            "{cluster} ({members})",
            cluster=cluster_name(self._numbers[node]),
            members=joined(map(self._problem.name, rows), ", ") if len(rows) <= 3 else members,
        )


def _merge_of(event: int | Refusal) -> int:
    return event.before if isinstance(event, Refusal) else event


def _cluster_numbers(tree: MergeTree, labels: Ints, count: int) -> Ints:
    """Each node's cluster number, which is that of its larger part; NONE for a lone point.

    They are dealt from the top down, so that the last clusters have low numbers and distinct
    colours, and then exchanged so that those of the cut have their numbers in the result.
    """
    numbers, free = np.full(len(tree.sizes), NONE), list(range(tree.size))
    for node in tree.roots[tree.roots >= tree.size]:
        numbers[node] = heapq.heappop(free)
    for node, children in reversed(list(enumerate(tree.children.tolist(), tree.size))):
        larger, smaller = sorted(children, key=lambda child: -tree.sizes[child])
        if larger < tree.size:
            heapq.heappush(free, int(numbers[node]))
        else:
            numbers[larger] = numbers[node]
        if smaller >= tree.size:
            numbers[smaller] = heapq.heappop(free)
    at_cut = numbers[tree.nodes_of_points(tree.size - count)]
    exchanged = np.full(tree.size, NONE, dtype=np.int32)
    exchanged[at_cut[at_cut != NONE]] = labels[at_cut != NONE]
    exchanged[exchanged == NONE] = np.setdiff1d(np.arange(tree.size), exchanged)
    return np.where(numbers == NONE, NONE, exchanged[numbers])


def _cut_tree(problem: Problem, k: int | None, found: Agglomeration, control: Control) -> Cut:
    """Cut the tree into k clusters, or as near as it goes. Raises if k is proved infeasible."""
    tree = found.tree
    if k is None:
        return _in_largest_gap(found)
    if (fewest := tree.size - len(tree.heights)) > k:
        try:
            require_feasible(problem, k, control)
            advice = msg("Local search can keep every link with k = {k}.", k=k)
        except UndecidedError:
            advice = msg("Local search may keep every link with k = {k}.", k=k)
        stop = msg(
            "Merging stops at {count} clusters, not {k}: a cannot-link parts every two of them, "
            "and no merge is ever undone.",
            count=fewest,
            k=k,
        )
        return Cut(fewest, why := joined([stop, advice]), (why,))
    cut = plural(
        "The tree is cut into {count} cluster.", "The tree is cut into {count} clusters.", k
    )
    if not tree.forced < (made := tree.size - k) < len(tree.heights):
        return Cut(k, cut)
    below, above = tree.heights[made - 1 : made + 1]
    if above - below <= TIE_TOLERANCE * above:
        tie = msg(
            "The cut passes between two merges at the same height, {height}, so other "
            "clusters would be just as right.",
            height=above,
        )
        return Cut(k, joined([cut, tie]), (tie,))
    between = msg("The cut passes between the heights {low} and {high}.", low=below, high=above)
    return Cut(k, joined([cut, between]))


def _in_largest_gap(found: Agglomeration) -> Cut:
    """The cut in the largest gap between merges; the highest, among equals.

    In a forest, the last gap reaches up to the distance between the two nearest trees.
    """
    tree = found.tree
    fewest, heights = tree.size - len(tree.heights), tree.heights[tree.forced :]
    heights = heights[heights > 1e-9 * heights.max(initial=0)]
    if fewest > 1:
        heights = np.append(heights, found.root_distance)
    elif len(heights) == 1:  # the only cut there is
        heights = np.append(0, heights)
    lowest_count = max(fewest, 2)
    falling = heights[::-1][: max(MAX_CLUSTERS - lowest_count + 2, 0)]
    gaps = -np.diff(falling)
    if gaps.max(initial=0) <= 1e-9 * heights.max(initial=0):
        why = plural(
            "No k is given and the tree has no gap, so every merge is kept: {count} cluster.",
            "No k is given and the tree has no gap, so every merge is kept: {count} clusters.",
            fewest,
        )
        return Cut(fewest, why, (why,))
    best = int(np.argmax(gaps >= gaps.max() * (1 - 1e-9)))
    why = msg(
        "No k is given, so the tree is cut in its largest gap, between the heights {low} and "
        "{high}. That gives {count} clusters.",
        low=falling[best + 1],
        high=falling[best],
        count=lowest_count + best,
    )
    return Cut(lowest_count + best, why)
