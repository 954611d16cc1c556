"""The steps of spectral clustering: its graph, its matrices, and k-means in the embedding."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.clustering import CentreParameters, distinct_points_notes
from knnlab.core.constraints.soft import link_notes
from knnlab.core.control import Control
from knnlab.core.lloyd.narrator import Narrator
from knnlab.core.lloyd.solver import Phase, Solver
from knnlab.core.methods.spectral.solver import Solution
from knnlab.core.narration.exhibits import (
    Curve,
    Exhibit,
    Matrix,
    Means,
    Pairs,
    Segments,
    Series,
    Stroke,
)
from knnlab.core.narration.steps import Level, Step, Steps, mapped
from knnlab.core.numerics.centres import sum_of_squares
from knnlab.core.numerics.pca import principal_axes
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import Message, joined, msg, plural

NAMED_ROWS = 20
SHOWN_ROWS = 60
DRAWN_POINTS = 2000
DRAWN_EDGES_EACH = 5
DRAWN_IMPLIED = 200
_ABOUT_Q = {
    "signed": msg("Q holds +1 for a must-link, −1 for a cannot-link, and 0 elsewhere."),
    "filled": msg("Q copies S, with +1 for a must-link and −1 for a cannot-link."),
    "positive": msg("Q copies S, with +1 for a must-link and 0 for a cannot-link."),
}


class SpectralNarrator:
    """Tells the stages before and after k-means, at level ITERATION so that none is skipped."""

    def __init__(self, problem: Problem, best: Solution) -> None:
        self.problem, self.best = problem, best
        self.mixture, self.merits = best.mixture, best.merits
        self.k, self.alpha, self.values = len(best.start), best.alpha, best.spectrum.values
        self.labels = best.labels  # by which the matrices are sorted
        self._cut_matrix = "S′" if len(problem.links) else "S"

    def run(self, width: float | None, control: Control) -> Steps[Clustering]:
        problem, best = self.problem, self.best
        yield self._graph(width)
        yield from self._matrices()
        yield self._eigenvalues()
        columns = tuple(f"u{column + 1}" for column in range(self.k))
        rows = Problem(best.embedding, start=best.start, feature_names=columns, name=problem.name)
        kmeans = _InEmbedding(Solver(rows, CentreParameters(k=self.k), control), problem.points)
        yield self._embed(kmeans.coordinates)
        found = yield from kmeans.run()
        yield self._back(found.labels)
        return Clustering(
            labels=found.labels,
            notes=(
                *self._graph_notes(),
                *([] if found.converged else found.notes[:1]),
                *distinct_points_notes(problem.points, self.k),
                *link_notes(problem, best.propagation, found.labels),
            ),
            sse=sum_of_squares(problem.points, found.labels),
            iterations=found.iterations,
            converged=found.converged and best.spectrum.converged,
            embedding=best.embedding,
        )

    def _graph_notes(self) -> Iterator[Message]:
        links = self.problem.links
        bridges = links.must_pairs[: None if self.alpha < 1 else 0]
        if (count := self.mixture.graph.components(bridges)) > self.k:
            yield msg(
                "The graph has {count} components, more than k = {k}: similarity cannot say which "
                "of them belong together. Raise k, the neighbours or the width, or add must-links.",
                count=count,
                k=self.k,
            )
        if not self.best.spectrum.converged:
            yield msg(
                "The eigenvectors had not settled at the work limit, so the clusters may be rough."
            )
        if len(links) and np.ptp(links.weights):
            yield msg("Spectral clustering gives every link the same weight.")

    def _graph(self, width: float | None) -> Step:
        graph = self.mixture.graph
        joins = plural(
            "Each point is joined to its nearest neighbour.",
            "Each point is joined to its {count} nearest neighbours.",
            graph.neighbours,
        )
        if graph.neighbours == len(self.labels) - 1:
            joins = msg("Every point is joined to every other.")
        fading = msg("An edge weakens with distance, on a scale that follows the local density.")
        if width is not None:
            fading = msg("An edge weakens with distance, on the scale σ = {width}.", width=width)
        drawn = msg("The strongest edges are drawn.")
        if not self._edges:
            drawn = msg("There are too many edges to draw.")
        return _stage("graph", [joins, fading, drawn], *self._edges)

    def _matrices(self) -> Iterator[Step]:
        s, q, mixed = self.mixture.blocks(self._rows, self.alpha)
        told = [msg("S holds the similarity of each pair, from 0 (far apart) to 1 (same place).")]
        if len(self.labels) > NAMED_ROWS:
            told.append(msg("Its rows are sorted by final cluster, to bring out the blocks."))
        if len(self._rows) < len(self.labels):
            told.append(msg("It is shown for {count} of the points.", count=len(self._rows)))
        yield _stage("s", told, self._matrix("S", s), *self._edges)
        if not len(self.problem.links):
            return
        told, propagation = [_ABOUT_Q[self.mixture.convention]], self.best.propagation
        if propagation is not None and propagation.implied_count:
            included = plural(
                "It includes {count} link that the given ones imply.",
                "It includes {count} links that the given ones imply.",
                propagation.implied_count,
            )
            told.append(included)
        implied = () if propagation is None else propagation.drawn(DRAWN_IMPLIED)
        yield _stage("q", told, self._matrix("Q", q), *implied)
        mix = msg(
            "S′ = {alpha} S + {rest} Q blends the similarities with the links.",
            alpha=self.alpha,
            rest=round(1 - self.alpha, 12),
        )
        yield _stage("mix", [mix], self._matrix("S′", mixed), *self._edges)
        if self._alpha_curve:
            choice = msg(
                "{count} values of α were tried to the end. {alpha} scores best, {merit} out of 3: "
                "up to 1 for cutting few edges, 1 for the must-links kept and 1 for the "
                "cannot-links.",
                count=len(self.merits),
                alpha=self.alpha,
                merit=self.merits[self.alpha],
            )
            yield _stage("mix", [choice], *self._alpha_curve, *self._edges)

    def _eigenvalues(self) -> Step:
        values, k = self.values, self.k
        message = plural(
            "{matrix} is scaled by D, the total strength of each point’s edges. The eigenvector of "
            "its largest eigenvalue is kept: {last}.",
            "{matrix} is scaled by D, the total strength of each point’s edges. The eigenvectors "
            "of its {count} largest eigenvalues are kept, down to {last}.",
            k,
            matrix=self._cut_matrix,
            last=values[k - 1],
        )
        sentences = [message]
        if len(values) > k:
            gap = msg("The next is {next}; a wide gap means clear clusters.", next=values[k])
            sentences.append(gap)
        return _stage("eigen", sentences, self._scree, *self._edges)

    def _embed(self, coordinates: Floats) -> Step:
        sentences = [
            msg(
                "Each point moves to its row of the eigenvectors, scaled to length 1. "
                "Points that the graph holds together land close together."
            )
        ]
        if self.k > 2:
            sentences.append(msg("The picture is a flat view of {count} dimensions.", count=self.k))
        step = _stage("embed", sentences, self._scree, *self._edges)
        return replace(step, coordinates=coordinates)

    def _back(self, labels: Ints) -> Step:
        message = msg("The points go back to their places, each with the cluster that it found.")
        if len(self.problem.links):
            broken = self.problem.links.broken_by(labels)
            kept = msg(
                "Links kept with α = {alpha}: {kept} of {count}.",
                alpha=self.alpha,
                kept=int((~broken).sum()),
                count=len(broken),
            )
            message = joined([message, kept])
        plot = self._alpha_curve or (
            self._matrix(self._cut_matrix, self.mixture.blocks(self._rows, self.alpha)[2]),
        )
        return Step("back", message, Level.ITERATION, labels=labels, exhibits=plot)

    @cached_property
    def _edges(self) -> tuple[Pairs, ...]:
        """The strongest edges of each point, if there are few enough to draw."""
        graph, n = self.mixture.graph, len(self.labels)
        if n > DRAWN_POINTS:
            return ()
        first, second = graph.edges
        order = np.lexsort((-graph.matrix.data, first))
        strong = order[np.arange(len(order)) - graph.matrix.indptr[first] < DRAWN_EDGES_EACH]
        ends = np.sort(np.column_stack([first[strong], second[strong]]), axis=1)
        pairs, once = np.unique(ends, axis=0, return_index=True)
        return (Pairs(pairs, Stroke.GRAPH, graph.matrix.data[strong[once]]),)

    @cached_property
    def _rows(self) -> Ints:
        """The rows shown in the matrices. A sample is half linked points, or Q would look empty."""
        n = len(self.labels)
        if n <= NAMED_ROWS:
            return np.arange(n)
        order = self.mixture.graph.order
        if n > SHOWN_ROWS:
            linked = self.problem.links.pairs[: SHOWN_ROWS // 4].ravel()
            spread = order[np.linspace(0, n - 1, SHOWN_ROWS - len(linked)).astype(int)]
            order = order[np.isin(order, np.concatenate([linked, spread]))]
        return order[np.argsort(self.labels[order], kind="stable")]

    def _matrix(self, name: str, values: Floats) -> Matrix:
        cells = np.full((len(self.labels), 2), NONE, dtype=np.int16)
        cells[self._rows] = np.arange(len(self._rows))[:, None]
        names = tuple(self.problem.name(int(row)) for row in self._rows)
        title = msg("The matrix {name}", name=name)
        return Matrix(title, values, names, names, cell_of_point=cells)

    @cached_property
    def _scree(self) -> Curve:
        series = Series(msg("Eigenvalue"), np.arange(1, len(self.values) + 1), self.values)
        title = msg("Largest eigenvalues")
        return Curve(title, msg("Rank"), series.name, (series,), cursor=self.k, sets="k")

    @cached_property
    def _alpha_curve(self) -> tuple[Curve, ...]:
        if len(self.merits) < 2:
            return ()
        series = Series(msg("Score out of 3"), *np.array(list(self.merits.items())).T)
        title = msg("Choice of α")
        return (Curve(title, "α", series.name, (series,), cursor=self.alpha, sets="alpha"),)


def _stage(line: str, sentences: list[Message], *exhibits: Exhibit) -> Step:
    return Step(line, joined(sentences), Level.ITERATION, exhibits=exhibits)


class _InEmbedding(Narrator):
    """K-means on the embedding, shown in its principal plane.

    The plane is turned to look most like the first two `features`. Eigenvectors have no set
    direction, so without the turn the view would flip as α moves.
    """

    cost_name = msg("SSE in the embedding")

    def __init__(self, solver: Solver, features: Floats) -> None:
        super().__init__(solver)
        centred = solver.points - solver.points.mean(axis=0)
        plane = _two_columns(principal_axes(solver.points, 2).axes)
        # Orthogonal Procrustes: the rotation or reflection that best matches the two features.
        left, _, right = np.linalg.svd((centred @ plane).T @ _two_columns(features - features[0]))
        self._plane = plane @ left @ right
        self.coordinates = solver.points @ self._plane

    def origin(self) -> Message:
        return msg("Ordinary k-means now runs on these new positions, from these centres.")

    def phase_steps(self, phase: Phase) -> Steps[None]:
        yield from (mapped(each, self._in_plane) for each in super().phase_steps(phase))

    def _in_plane(self, step: Step) -> Step:
        plane = self._plane

        def projected(exhibit: Exhibit) -> Exhibit:
            if isinstance(exhibit, Segments):
                return replace(exhibit, starts=exhibit.starts @ plane, ends=exhibit.ends @ plane)
            return Means(exhibit.positions @ plane) if isinstance(exhibit, Means) else exhibit

        return replace(
            step,
            line="kmeans",
            coordinates=self.coordinates,
            centres=None if step.centres is None else step.centres @ plane,
            trail=tuple(centres @ plane for centres in step.trail),
            exhibits=tuple(map(projected, step.exhibits)),
        )


def _two_columns(values: Floats) -> Floats:
    return np.pad(values[:, :2], ((0, 0), (0, max(0, 2 - values.shape[1]))))
