"""The steps of `spread`. The scores come from one solve; the waves show them from the nearest."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from knnlab.core.arrays import NONE, Ints
from knnlab.core.clustering import distinct_points_notes
from knnlab.core.constraints.feasibility import about_few_groups
from knnlab.core.constraints.soft import link_name, link_notes
from knnlab.core.methods.spread.solver import SpreadResult
from knnlab.core.narration.exhibits import (
    Exhibit,
    Mark,
    Overlay,
    Pairs,
    Stroke,
    marked,
    tallest_bars,
)
from knnlab.core.narration.steps import Level, Step, Steps, Sweep
from knnlab.core.numerics.wild_cells import wild_cells, wild_notes
from knnlab.core.problem import Clustering, Problem, cluster_name
from knnlab.i18n import Message, joined, listing, msg, plural

WAVES = 5
DRAWN_POINTS = 2000
DRAWN_EDGES_EACH = 5
NAMED_SOURCES = 3
MOST_MARKS = 200
MOST_BARS = 12


def narrate(problem: Problem, k: int | None, result: SpreadResult) -> Steps[Clustering]:
    narrator = SpreadNarrator(problem, result)
    yield narrator.graph()
    yield narrator.place(k)
    placed, n = len(result.placement.rows), len(result.labels)
    ends = np.unique(np.linspace(placed, n, WAVES + 1).astype(int)).tolist()
    for wave, (start, end) in enumerate(pairwise(ends), 1):
        yield Sweep(end - start, partial(narrator.point, wave, start))
        yield narrator.wave(wave, start, end)
    yield narrator.doubt()
    notes = wild_notes(np.argwhere(wild_cells(problem.points)), problem.name, problem.column_names)
    if k == result.placement.k:
        notes += distinct_points_notes(problem.points, k)
    elif k is not None:
        notes += (about_few_groups(result.placement.k, k),)
    notes += tuple(link_notes(problem, None, result.labels))
    return replace(result, notes=notes, explain=partial(explain_point, result))


def explain_point(
    result: SpreadResult, problem: Problem, row: int
) -> tuple[Message, tuple[Overlay, ...]]:
    """Where a point's cluster comes from, in words and on the canvas."""
    sources = result.sources(row)
    rows, links = sources.rows[:NAMED_SOURCES], problem.links[sources.links]
    sentences = [_origin(result, problem, row, rows, sources.reached)]
    if len(links := links[np.flatnonzero(np.isin(links.pairs, rows).any(axis=1))]):
        names = [link_name(problem, *link) for link in links[:NAMED_SOURCES].triples()]
        sentences.append(msg("That comes from {links}.", links=listing(names, len(links))))
    others = rows[rows != row]
    overlays = (
        Pairs(links.pairs[:MOST_MARKS], Stroke.LIT),
        Pairs(np.column_stack([others, np.full(len(others), row)]), Stroke.CHOSEN),
        marked(others, Mark.RELATED),
        marked(row),
    )
    return joined(sentences), overlays


def _origin(result: SpreadResult, problem: Problem, row: int, rows: Ints, reached: bool) -> Message:
    """Why a point has its cluster, whose strongest sources are `rows`."""
    words = {"who": problem.name(row), "cluster": cluster_name(result.labels[row])}
    if row in result.placement.seeds and not len(problem.links):
        return msg("{who} is chosen to start {cluster}.", **words)
    if row in result.placement.seeds:
        return msg("{who} is chosen to start {cluster}, which has no linked point.", **words)
    if row in result.placement.stand_ins[:, 0]:
        return msg(
            "{who} is chosen to start {cluster}, whose linked points reach none of its others.",
            **words,
        )
    if row in result.placement.rows:
        return msg("{who} is a linked point, placed in {cluster}.", **words)
    if not reached:
        return msg(
            "No colour reaches {who}, so it joins {cluster} with {other}, "
            "the nearest placed point.",
            other=problem.name(int(rows[0])),
            **words,
        )
    return msg(
        "{who} joins {cluster}, with a share of {share:.0%}, mostly from {names}.",
        share=result.shares(row).max(),
        names=problem.names(rows),
        **words,
    )


class SpreadNarrator:
    def __init__(self, problem: Problem, result: SpreadResult) -> None:
        self._problem, self._result, self._placement = problem, result, result.placement

    def graph(self) -> Step:
        graph = self._placement.graph
        joins = plural(
            "Each point is joined to its nearest neighbour.",
            "Each point is joined to its {count} nearest neighbours.",
            graph.neighbours.shape[1],
        )
        sentences = [joins if graph.neighbours.size else msg("All the points are in one place.")]
        if graph.attachment.nnz > len(graph.places):
            sentences.append(
                msg(
                    "The graph holds a sample of {count} points, and the others follow them.",
                    count=len(graph.rows),
                )
            )
        if not self._edges:
            sentences.append(msg("There are too many edges to draw."))
        elif graph.neighbours.shape[1] > DRAWN_EDGES_EACH:
            sentences.append(msg("The strongest edges are drawn."))
        return Step("graph", joined(sentences), Level.ITERATION, exhibits=self._edges)

    def place(self, k: int | None) -> Step:
        told = joined([*([self._suggestion()] if k is None else []), *self._about_placing()])
        labels = self._labels(len(self._placement.rows))
        exhibits = (*self._edges, *self._sources, *self._broken)
        return Step("place", told, Level.ITERATION, labels=labels, exhibits=exhibits)

    def _suggestion(self) -> Message:
        k = self._placement.k
        if len(self._problem.links):
            return plural(
                "The links and the graph suggest {count} cluster.",
                "The links and the graph suggest {count} clusters.",
                k,
            )
        return plural(
            "The graph suggests {count} cluster.", "The graph suggests {count} clusters.", k
        )

    def _about_placing(self) -> Iterator[Message]:
        has_links, seeds = len(self._problem.links) > 0, self._placement.seeds
        if broken := len(self._result.broken):
            yield plural(
                "The links cannot all be kept, so placing their points breaks {count}.",
                "The links cannot all be kept, so placing their points breaks {count}.",
                broken,
            )
        elif has_links:
            yield msg("The linked points are placed so that every link holds.")
        names = self._problem.names(seeds, limit=4)
        if len(seeds) and has_links:
            yield msg(
                "A cluster with no linked point starts from one chosen on the graph: {names}.",
                names=names,
            )
        elif len(seeds):
            yield msg("Each cluster starts from a point of the graph: {names}.", names=names)

    def point(self, wave: int, start: int, index: int) -> Step:
        row = int(self._order[start + index])
        message, overlays = explain_point(self._result, self._problem, row)
        title = msg("Shares of {who}", who=self._problem.name(row))
        axes = msg("Cluster"), msg("Share")
        bars = tallest_bars(title, cluster_name, self._result.shares(row), MOST_BARS, axes)
        labels, exhibits = self._labels(start + index + 1), (bars, *self._edges, *overlays)
        return Step("point", message, Level.POINT, wave, labels, exhibits=exhibits, decides=row)

    def wave(self, wave: int, start: int, end: int) -> Step:
        message = plural(
            "The colours flow along the edges and reach {count} more point, which takes the "
            "strongest. {done} of {total} are coloured.",
            "The colours flow along the edges and reach {count} more points, which each take the "
            "strongest. {done} of {total} are coloured.",
            end - start,
            done=end,
            total=len(self._result.labels),
        )
        exhibits = (*self._edges, *self._sources)
        return Step("flow", message, Level.ITERATION, wave, self._labels(end), exhibits=exhibits)

    def doubt(self) -> Step:
        result = self._result
        message = msg("No point hesitates, yet any may be wrong.")
        if count := int(result.doubtful.sum()):
            message = plural(
                "{count} point is left pale: colours compete for it, or hardly reach it.",
                "{count} points are left pale: colours compete for them, or hardly reach them.",
                count,
            )
            if len(self._problem.links):
                message = joined([message, msg("A link there would help most.")])
        step = Step("doubt", message, Level.ITERATION, labels=result.labels, doubt=result.doubt)
        return replace(step, exhibits=self._broken)

    @cached_property
    def _order(self) -> Ints:
        """The placed rows, then the others from the best connected to one of them."""
        graph, placement = self._placement.graph, self._placement
        closeness = graph.attachment @ graph.kernel[placement.regression.nodes].max(axis=0)
        closeness[placement.rows] = np.inf
        return np.argsort(-closeness, kind="stable")

    def _labels(self, count: int) -> Ints:
        labels = self._result.labels.copy()
        labels[self._order[count:]] = NONE
        return labels

    @cached_property
    def _edges(self) -> tuple[Exhibit, ...]:
        graph = self._placement.graph
        if len(graph.places) > DRAWN_POINTS:
            return ()
        others = graph.rows[graph.neighbours[:, :DRAWN_EDGES_EACH]]
        ends = np.column_stack([np.repeat(graph.rows, others.shape[1]), others.ravel()])
        pairs, once = np.unique(np.sort(ends), axis=0, return_index=True)
        weights = graph.weights[:, :DRAWN_EDGES_EACH].ravel()[once]
        return (Pairs(pairs, Stroke.GRAPH, np.sqrt(weights.clip(0, 1))),)

    @property
    def _sources(self) -> tuple[Exhibit, ...]:
        rows = self._placement.rows
        return (marked(rows, Mark.PINNED),) if len(rows) <= MOST_MARKS else ()

    @property
    def _broken(self) -> tuple[Exhibit, ...]:
        pairs = self._problem.links.pairs[self._result.broken[:MOST_MARKS]]
        return (Pairs(pairs, Stroke.LIT),) if len(pairs) else ()
