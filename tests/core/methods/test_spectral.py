"""Spectral clustering against its formulas written out in full."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from knnlab.core.constraints.link_matrix import LinkMatrix
from knnlab.core.constraints.propagation import propagate
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.graph import eigen
from knnlab.core.graph.similarity import Graph
from knnlab.core.links import Links
from knnlab.core.methods.spectral import solver
from knnlab.core.methods.spectral.solver import ALPHAS, Mixture
from knnlab.core.narration.calculation import Calculation
from knnlab.core.narration.exhibits import Curve, Matrix, Means
from knnlab.core.narration.steps import Level
from knnlab.core.problem import Problem
from tests.core.clustering_tools import exhibits, record, sentences, solve

CONVENTIONS = ["signed", "filled", "positive"]


def stages(problem, **options):
    return record("spectral", problem, Level.PHASE, **options)[0]


def shown(steps, kind):
    return {str(e.title): e for step in steps for e in step.exhibits if isinstance(e, kind)}


def notes(result):
    return " ".join(map(str, result.notes))


def true_links(truth, count):
    pairs = np.random.default_rng(0).integers(len(truth), size=(count, 2))
    return Links.of(pairs, truth[pairs[:, 0]] == truth[pairs[:, 1]])


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_matrices_and_the_embedding_follow_the_formulas(convention):
    points = np.random.default_rng(1).normal(size=(14, 3))
    links = Links.of([(0, 1), (1, 2), (2, 3)], [True, True, False])
    distances = cdist(points, points)
    widths = np.sort(distances)[:, 7]
    s = np.exp(-(distances**2) / np.outer(widths, widths)) - np.eye(14)
    q = np.zeros((14, 14)) if convention == "signed" else s.copy()
    q[:3, :3] = 1 - np.eye(3)
    q[3, :3] = q[:3, 3] = 0 if convention == "positive" else -1
    mixed = 0.3 * s + 0.7 * q
    degrees = np.abs(mixed).sum(axis=1)
    values, vectors = np.linalg.eigh(mixed / np.sqrt(np.outer(degrees, degrees)))
    rows = vectors[:, -3:] / np.linalg.norm(vectors[:, -3:], axis=1, keepdims=True)

    options = {"k": 3, "alpha": 0.3, "convention": convention}
    steps = stages(Problem(points, links), **options)
    for name, expected in (("S", s), ("Q", q), ("S′", mixed)):
        found = shown(steps, Matrix)[f"The matrix {name}"].values
        np.testing.assert_allclose(found, expected, atol=1e-12)
    found = shown(steps, Curve)["Largest eigenvalues"].series[0].y
    np.testing.assert_allclose(found, values[::-1][:10], atol=1e-12)
    found = solve("spectral", Problem(points, links), **options).embedding
    np.testing.assert_allclose(found @ found.T, rows @ rows.T, atol=1e-9)


def test_a_fixed_width_and_no_propagation():
    points = np.array([[0.0], [1], [3], [7]])
    problem = Problem(points, Links.of([(0, 1), (1, 2)]))
    matrices = shown(stages(problem, k=2, width=2.0, propagate=False), Matrix)
    assert matrices["The matrix S"].values[1, 2] == pytest.approx(np.exp(-1))
    assert matrices["The matrix Q"].values[0].tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_iterated_spectrum_of_a_large_graph_is_the_exact_one(convention, monkeypatch):
    points, truth = make_blobs(600, centers=3, cluster_std=2, random_state=2)
    links = true_links(truth, 250)
    bonds = LinkMatrix.of(600, links, propagate(600, links, 3, Control()))
    mixture = Mixture(Graph.of(points, None, 10, Control()), bonds, convention)
    exact = mixture.spectrum(0.4, 3, None, 0, Control())
    monkeypatch.setattr(solver, "FULL_GRAPH_POINTS", 0)
    found = mixture.spectrum(0.4, 3, None, 0, Control())
    assert found.converged
    np.testing.assert_allclose(found.values, exact.values[:3], atol=1e-6)
    assert np.linalg.svd(found.vectors[:, :3].T @ exact.vectors)[1].min() > 0.999


def test_every_piece_of_a_large_graph_is_found_however_small():
    centres = [(0, 0), (50, 0), (100, 0), (0, 90)]
    points, truth = make_blobs([700, 700, 11, 11], centers=centres, random_state=0)
    result = solve("spectral", Problem(points), k=4)
    assert adjusted_rand_score(truth, result.labels) == 1
    assert result.converged and not result.notes


def test_unsettled_eigenvectors_are_reported(monkeypatch):
    monkeypatch.setattr(eigen, "_MOST_ITERATIONS", 2)
    result = solve("spectral", Problem(make_moons(1000, noise=0.1, random_state=0)[0]), k=2)
    assert not result.converged
    assert "had not settled" in notes(result)


def test_it_separates_rings_and_numbers_clusters_by_first_row():
    points, truth = make_circles(200, factor=0.3, noise=0.03, random_state=0)
    for seed in range(3):
        labels = solve("spectral", Problem(points, seed=seed), k=2).labels
        assert labels.tolist() == (truth != truth[0]).astype(int).tolist()


def test_links_choose_between_two_equally_good_cuts_unless_alpha_is_one():
    corners = [(0, 0), (0, 4), (4, 0), (4, 4)]
    points, corner = make_blobs(80, centers=corners, cluster_std=0.8, random_state=0)
    for truth in (corner % 2, corner // 2):
        problem = Problem(points, true_links(truth, 30))
        assert adjusted_rand_score(truth, solve("spectral", problem, k=2).labels) > 0.85
        ignoring = solve("spectral", problem, k=2, alpha=1.0).labels
        assert ignoring.tolist() == solve("spectral", Problem(points), k=2).labels.tolist()


def test_the_automatic_alpha_has_the_best_score():
    points, truth = make_moons(20, noise=0.4, random_state=3)
    problem = Problem(points, true_links(truth, 9))
    steps = stages(problem, k=2)
    s, must, scores = shown(steps, Matrix)["The matrix S"].values, problem.links.must, []
    for alpha in ALPHAS:
        labels = solve("spectral", problem, k=2, alpha=alpha).labels
        cut = np.mean([s[labels == c][:, labels != c].sum() / s[labels == c].sum() for c in (0, 1)])
        kept = ~problem.links.broken_by(labels)
        scores.append(1 - cut + kept[must].mean() + kept[~must].mean())
    curve = shown(steps, Curve)["Choice of α"]
    assert len(set(scores)) > 2
    np.testing.assert_allclose(curve.series[0].y, scores)
    assert curve.cursor == ALPHAS[np.argmax(scores)]


def test_the_points_go_into_the_embedding_with_their_centres_and_come_back():
    steps = stages(Problem(make_blobs(40, random_state=0)[0]), k=3)
    lines = list(dict.fromkeys(step.line for step in steps))
    assert lines == ["graph", "s", "eigen", "embed", "kmeans", "back"]  # no link, so no Q
    assert {step.line for step in steps if step.coordinates is not None} == {"embed", "kmeans"}
    last = steps[-2]
    means = [last.coordinates[last.labels == cluster].mean(axis=0) for cluster in range(3)]
    np.testing.assert_allclose(last.centres, means, atol=1e-12)


def test_more_components_than_k_are_reported_until_a_must_link_joins_them():
    points = (np.repeat([0, 10, 100], 3) + np.tile([0, 0.1, 0.2], 3))[:, None]
    problem = Problem(points)
    assert "has 3 components" in notes(solve("spectral", problem, k=2, neighbours=2))
    assert notes(solve("spectral", problem, k=3, neighbours=2)) == ""
    joined = solve("spectral", replace(problem, links=Links.of([(0, 8)])), k=2, neighbours=2)
    assert notes(joined) == ""
    assert joined.labels.tolist() == [0, 0, 0, 1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("options", [{}, {"width": 1e-9}, {"neighbours": 1}])
@pytest.mark.parametrize("copies", [12, 500])
def test_duplicates_give_no_nan(copies, options):
    result = solve(
        "spectral", Problem(np.repeat([[0.0], [5.0]], copies, axis=0)), k=2, restarts=2, **options
    )
    assert np.isfinite(result.embedding).all()
    assert result.sse == 0


def test_a_graph_that_would_not_fit_in_memory_is_refused():
    with pytest.raises(InputError, match="too much memory"):
        solve("spectral", Problem(np.zeros((60_000, 1))), k=2, neighbours=1000)


def test_a_wide_block_finds_the_exact_spectrum_without_correcting_settled_vectors():
    rng, n, k = np.random.default_rng(0), 200, 20
    values = np.linspace(1, -1, n)
    axes, widths = np.linalg.qr(rng.normal(size=(n, n)))[0], []
    matrix = axes * values @ axes.T

    def times(block):
        widths.append(block.shape[1])
        return matrix @ block

    block = rng.normal(size=(n, eigen.block_width(k)))
    found = eigen.iterated_spectrum(times, lambda residuals: residuals, block, k, Control())
    assert found.converged
    np.testing.assert_allclose(found.values, values[:k], atol=1e-6)
    assert widths[-1] < widths[0] / 2


@pytest.mark.parametrize("values", [np.linspace(1, -1, 300), np.repeat([1, 0.99, 0, -1], 75)])
def test_a_very_wide_block_is_filtered_so_that_little_is_left_to_correct(values):
    rng, k, corrected = np.random.default_rng(0), 60, []
    axes = np.linalg.qr(rng.normal(size=(300, 300)))[0]
    matrix = axes * values @ axes.T

    def precondition(residuals):
        corrected.append(residuals.shape[1])
        return residuals

    block = rng.normal(size=(300, eigen.block_width(k)))
    found = eigen.iterated_spectrum(matrix.__matmul__, precondition, block, k, Control())
    assert found.converged
    np.testing.assert_allclose(found.values, values[:k], atol=1e-6)
    assert sum(corrected) < 5 * k


@pytest.mark.parametrize("width", [2, 5])
def test_kmeans_is_told_in_the_embedding_and_not_in_the_features(width):
    points = make_blobs(24, width, random_state=0)[0]
    problem = Problem(points, feature_names=tuple("vwxyz"[:width]), scale="standard")
    steps = record("spectral", problem, k=3)[0]
    tables = [table for step in steps for table in exhibits(step, Calculation)]
    assert {table.headers[1:4] for table in tables if table.features} == {("u1", "u2", "u3")}
    assert all(len(table.line(0).cells) == len(table.headers) for table in tables)
    assert "scaled values" not in " ".join(sentences(steps))
    last = [step for step in steps if exhibits(step, Means)][-1]
    drawn = [last.coordinates[last.labels == cluster].mean(axis=0) for cluster in range(3)]
    assert np.allclose(exhibits(last, Means)[0].positions, drawn)
