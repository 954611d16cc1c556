"""Constrained spectral clustering (Wacquet, Poisson Caillault, Hamad and Hébert, 2013)."""

from dataclasses import dataclass, replace

import numpy as np

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.arrays import Floats, Ints
from knnlab.core.centres import sum_of_squares
from knnlab.core.clustering import (
    ClusterParameters,
    distinct_points_notes,
    require_enough_points,
    restarts_option,
)
from knnlab.core.constraints.link_matrix import LinkMatrix
from knnlab.core.constraints.soft import link_notes, propagate_option, propagation_if
from knnlab.core.control import Control, Quiet
from knnlab.core.errors import InputError
from knnlab.core.graph.eigen import Spectrum, block_width
from knnlab.core.graph.similarity import FULL_GRAPH_POINTS, USUAL_NEIGHBOURS, Graph
from knnlab.core.methods.spectral.embedded_kmeans import best_start, embedded_kmeans, picture_of
from knnlab.core.methods.spectral.embedding import ALPHAS, Mixture, merit, unit_rows
from knnlab.core.methods.spectral.narration import Stages
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem
from knnlab.core.steps import Steps
from knnlab.i18n import Message, msg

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
class Trial:
    """What one α gives."""

    alpha: float
    spectrum: Spectrum
    embedding: Floats
    start: Floats  # the best start for k-means in the embedding
    labels: Ints


def spectral(
    problem: Problem, parameters: SpectralParameters, control: Control
) -> Steps[Clustering]:
    n, k = len(problem.points), parameters.k
    require_enough_points(problem, k)
    _require_room(n, parameters)
    graph = Graph.of(problem.points, parameters.width, parameters.neighbours, control)
    links = replace(problem.links, weights=np.ones(len(problem.links)))
    propagation = propagation_if(parameters.propagate, n, links, k, control)
    mixture = Mixture(graph, LinkMatrix.of(n, links, propagation), parameters.convention)
    best, merits = _best_alpha(problem, parameters, mixture, control)

    picture = picture_of(best.embedding, problem.points)
    inner = replace(problem, points=best.embedding, start=best.start)
    stages = Stages(
        problem, k, mixture, propagation, best.alpha, merits, best.spectrum.values, best.labels
    )
    yield stages.graph(parameters.width)
    yield from stages.matrices()
    yield stages.eigenvalues()
    yield stages.embed(picture.coordinates)
    found = yield from embedded_kmeans(inner, picture, control)
    yield stages.back(found.labels)

    notes = [
        *_graph_notes(problem, graph, best, k),
        *([] if found.converged else found.notes[:1]),
        *distinct_points_notes(problem.points, k),
        *link_notes(problem, propagation, found.labels),
    ]
    return Clustering(
        labels=found.labels,
        notes=tuple(notes),
        sse=sum_of_squares(problem.points, found.labels),
        iterations=found.iterations,
        converged=found.converged and best.spectrum.converged,
        embedding=best.embedding,
    )


def _best_alpha(
    problem: Problem, parameters: SpectralParameters, mixture: Mixture, control: Control
) -> tuple[Trial, dict[float, float]]:
    """The trial of greatest merit, and the merit of each α. Among equals the first is kept."""
    automatic = ALPHAS if len(mixture.bonds.rows) else (1.0,)
    alphas = automatic if parameters.alpha is None else (parameters.alpha,)
    k, best, spectrum, merits = parameters.k, None, None, dict[float, float]()
    for alpha in alphas:
        control.report(len(merits) / len(alphas), msg("Eigenvectors for α = {alpha}", alpha=alpha))
        spectrum = mixture.spectrum(alpha, k, spectrum, problem.seed, control)
        embedding = unit_rows(spectrum.vectors[:, :k])
        start, labels = best_start(embedding, parameters.restarts, problem.seed, Quiet(control))
        merits[alpha] = merit(mixture.graph, problem.links, labels, k)
        if best is None or merits[alpha] > merits[best.alpha]:
            best = Trial(alpha, spectrum, embedding, start, labels)
    assert best is not None
    return best, merits


def _require_room(n: int, parameters: SpectralParameters) -> None:
    if n * max(parameters.neighbours, block_width(parameters.k)) > MOST_CELLS:
        raise InputError(
            msg(
                "Spectral clustering of {count} points would need too much memory. "
                "Lower k or the number of neighbours.",
                count=n,
            )
        )


def _graph_notes(problem: Problem, graph: Graph, trial: Trial, k: int) -> list[Message]:
    notes = []
    bridges = problem.links.must_pairs[: None if trial.alpha < 1 else 0]
    if (count := graph.components(bridges)) > k:
        notes.append(
            msg(
                "The graph has {count} components, more than k = {k}: similarity cannot say which "
                "of them belong together. Raise k, the neighbours or the width, or add must-links.",
                count=count,
                k=k,
            )
        )
    if not trial.spectrum.converged:
        notes.append(
            msg("The eigenvectors had not settled at the work limit, so the clusters may be rough.")
        )
    if len(problem.links) and np.ptp(problem.links.weights):
        notes.append(msg("Spectral clustering gives every link the same weight."))
    return notes


ALGORITHM = Algorithm(
    key="spectral",
    title=msg("Constrained spectral clustering"),
    summary=msg("Cuts a graph of similarities and links, so it finds clusters of any shape."),
    task=Task.CLUSTER,
    parameters=SpectralParameters,
    pseudocode={
        "graph": Line(msg("Join the points that are close")),
        "s": Line(msg("S ← the similarity of each pair")),
        "q": Line(msg("Q ← the links, as a matrix")),
        "mix": Line(msg("S′ ← αS + (1 − α)Q")),
        "eigen": Line(msg("V ← top k eigenvectors of normalised S′")),
        "embed": Line(msg("U ← the rows of V, scaled to length 1")),
        "kmeans": Line(msg("Run k-means on the rows of U")),
        "back": Line(msg("Give each point the cluster of its row")),
    },
    steps=spectral,
    links=LinkUse.SOFT,
)
