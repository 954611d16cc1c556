"""The options and the arithmetic: from S and Q to the embedding, its clusters, and the best α."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.clustering import (
    CentreParameters,
    ClusterParameters,
    require_enough_points,
    restarts_option,
)
from knnlab.core.constraints.link_matrix import LinkMatrix
from knnlab.core.constraints.propagation import Propagation
from knnlab.core.constraints.soft import propagate_option, propagation_if
from knnlab.core.control import Control, Quiet
from knnlab.core.errors import InputError
from knnlab.core.graph.eigen import (
    Multigrid,
    Product,
    Spectrum,
    block_width,
    dense_spectrum,
    iterated_spectrum,
)
from knnlab.core.graph.similarity import FULL_GRAPH_POINTS, USUAL_NEIGHBOURS, Graph
from knnlab.core.links import Links
from knnlab.core.lloyd.loop import best_kmeans
from knnlab.core.numerics.scaling import unit_rows
from knnlab.core.options import option
from knnlab.core.problem import Problem
from knnlab.i18n import msg

ALPHAS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_NO_DEGREE = 1e-14
MOST_CELLS = 50_000_000  # in the graph or the eigenvectors: several copies must fit in memory


@dataclass(frozen=True, kw_only=True)
class SpectralParameters(ClusterParameters):
    alpha: float | None = option(
        None,
        msg("Similarity, α"),
        msg("At 1 the links are ignored. The lower α is, the more they count."),
        minimum=0.01,
        maximum=1,
        slider=(0.01, 1),
        main=True,
        automatic=msg("Automatic"),
    )
    width: float | None = option(
        None,
        msg("Width, σ"),
        msg("The distance at which the similarity of two points has fallen to 0.37."),
        minimum=1e-100,
        automatic=msg("Local to each point"),
    )
    neighbours: int = option(
        0,
        msg("Neighbours in the graph"),
        msg(
            "How many nearest points each is joined to. 0 means all of them up to {limit} "
            "points, and {usual} beyond.",
            limit=FULL_GRAPH_POINTS,
            usual=USUAL_NEIGHBOURS,
        ),
        maximum=1000,
    )
    convention: str = option(
        "signed",
        msg("Cells of Q"),
        msg("What Q holds for a must-link, for a cannot-link, and for any other pair."),
        choices={
            "signed": msg("+1, −1, otherwise 0"),
            "filled": msg("+1, −1, otherwise S"),
            "positive": msg("+1, 0, otherwise S"),
        },
    )
    propagate: bool = propagate_option()
    restarts: int = restarts_option(10)


@dataclass(frozen=True, eq=False)
class Mixture:
    """S′ = αS + (1 − α)Q, for any α. Q is never built whole, since a group has size² pairs."""

    graph: Graph
    link_matrix: LinkMatrix  # all of weight 1
    convention: str

    def blocks(self, rows: Ints, alpha: float) -> tuple[Floats, Floats, Floats]:
        """S, Q and S′ among some rows."""
        s = self.graph.matrix[rows][:, rows].toarray()
        q = self._link_cells.block(rows)
        if self.convention != "signed":
            q = np.where(self.link_matrix.block(rows) == 0, s, q)
        return s, q, alpha * s + (1 - alpha) * q

    def spectrum(
        self, alpha: float, k: int, guess: Spectrum | None, seed: int, control: Control
    ) -> Spectrum:
        """The spectrum of D^−½ S′ D^−½. A `guess` from a nearby α shortens the work."""
        order = self.graph.order
        n = len(order)
        if n <= max(FULL_GRAPH_POINTS, 3 * block_width(k)):
            mixed = self.blocks(np.arange(n), alpha)[2]
            scale = _inverse_root(np.abs(mixed).sum(axis=1))
            return dense_spectrum(mixed * scale[:, None] * scale, k)
        block = np.random.default_rng(seed).standard_normal((n, block_width(k)))
        if guess is not None:
            # Some noise stays, or a vector that was absent at the last α could never be found.
            block = guess.vectors[order] + block * (0.1 / np.sqrt(n))
        times, multigrid = self._normalised(alpha, control)
        found = iterated_spectrum(times, multigrid.solve, block, k, control)
        return Spectrum(found.values, found.vectors[self.graph.places], found.converged)

    def _normalised(self, alpha: float, control: Control) -> tuple[Product, Multigrid]:
        """D^−½ S′ D^−½ in the graph's order, and a rough inverse of 1 minus its similarity part."""
        from scipy.sparse import eye_array

        graph, cells, order = self.graph, self._link_cells, self.graph.order
        values = alpha * graph.matrix.data
        if self.convention != "signed":
            values = np.where(self._on_edges == 0, graph.matrix.data, values)
        from_links = (1 - alpha) * self._on_edges
        if self.convention == "positive":
            from_links = np.maximum(from_links, 0)
        # D sums |S′| along each row: first what the edges add to the links, then the links.
        first, second = graph.edges
        added = np.abs(values + from_links) - np.abs(from_links)
        degrees: Floats = graph.with_values(added).sum(axis=1)
        degrees[cells.rows] += (1 - alpha) * cells.strengths
        scale = _inverse_root(degrees)
        matrix = graph.in_order(graph.with_values(values * scale[first] * scale[second]))
        linked = self.graph.places[cells.rows]
        link_scale = np.sqrt(1 - alpha) * scale[cells.rows, None]

        def times(block: Floats) -> Floats:
            image: Floats = matrix @ block
            if len(linked):
                image[linked] += link_scale * cells.times(link_scale * block[linked])
            return image

        null_vector = np.sqrt(np.maximum(degrees[order], _NO_DEGREE))
        return times, Multigrid(eye_array(len(order), format="csr") - matrix, null_vector, control)

    @cached_property
    def _link_cells(self) -> LinkMatrix:
        """The cells of Q that links set to something other than 0."""
        return self.link_matrix.must_only() if self.convention == "positive" else self.link_matrix

    @cached_property
    def _on_edges(self) -> Floats:
        return self.link_matrix.between(*self.graph.edges)


def _inverse_root(degrees: Floats) -> Floats:
    """1 / √degree; 0 for a point that is joined to nothing."""
    return 1 / np.sqrt(np.where(degrees > _NO_DEGREE, degrees, np.inf))


def merit(graph: Graph, links: Links, labels: Ints, k: int) -> float:
    """(1 − mean normalised cut on S) + share of must-links kept + share of cannot-links kept."""
    broken = links.broken_by(labels)
    kinds = (links.must, ~links.must)
    kept = sum(1 - broken[kind].mean() if kind.any() else 1.0 for kind in kinds)
    return float(1 - graph.mean_cut(labels, k) + kept)


@dataclass(frozen=True, eq=False)
class Solution:
    """What the best α gives."""

    mixture: Mixture
    propagation: Propagation | None
    merits: dict[float, float]  # of each α tried
    alpha: float
    spectrum: Spectrum
    embedding: Floats
    start: Floats  # the best start for k-means in the embedding
    labels: Ints


def solve(problem: Problem, parameters: SpectralParameters, control: Control) -> Solution:
    """Try each α, and keep the one of greatest merit: the first, among equals."""
    n, k = len(problem.points), parameters.k
    require_enough_points(problem, k)
    if n * max(parameters.neighbours, block_width(k)) > MOST_CELLS:
        raise InputError(
            msg(
                "Spectral clustering of {count} points would need too much memory. "
                "Lower k or the number of neighbours.",
                count=n,
            )
        )
    graph = Graph.of(problem.points, parameters.width, parameters.neighbours, control)
    links = replace(problem.links, weights=np.ones(len(problem.links)))
    propagation = propagation_if(parameters.propagate, n, links, k, control)
    mixture = Mixture(graph, LinkMatrix.of(n, links, propagation), parameters.convention)
    automatic = ALPHAS if len(mixture.link_matrix.rows) else (1.0,)
    alphas = automatic if parameters.alpha is None else (parameters.alpha,)
    best, spectrum, merits = None, None, dict[float, float]()
    kmeans = CentreParameters(k=k, restarts=parameters.restarts)
    for alpha in alphas:
        control.report(len(merits) / len(alphas), msg("Eigenvectors for α = {alpha}", alpha=alpha))
        spectrum = mixture.spectrum(alpha, k, spectrum, problem.seed, control)
        embedding = unit_rows(spectrum.vectors[:, :k])
        start, ended = best_kmeans(embedding, kmeans, problem.seed, Quiet(control))
        labels = np.asarray(ended.labels)
        merits[alpha] = merit(graph, links, labels, k)
        if best is None or merits[alpha] > merits[best.alpha]:
            best = Solution(mixture, propagation, merits, alpha, spectrum, embedding, start, labels)
    assert best is not None
    return best
