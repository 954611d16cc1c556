"""Cosine, Hamming and rows of length 1; and wide tables, where most distances are estimated."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

from knnlab import KNNClassifier
from knnlab.core.control import Control
from knnlab.core.neighbours import scan
from knnlab.core.neighbours.metrics import METRICS
from knnlab.core.neighbours.search import PointIndex
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.run import run_document
from knnlab.document.view import View
from knnlab.examples.samples import make_sample
from knnlab.scene.canvas.decision import map_regions
from tests.core.neighbours.oracle import distance, labelled


def spoilt(values, cell):
    values[5, 3] = values[-1, 2] = cell
    return values


TABLES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "bits": lambda rng, shape: rng.integers(2, size=shape) * 1.0,
    "tenths": lambda rng, shape: rng.integers(3, size=shape) * 0.1,
    "large whole": lambda rng, shape: rng.integers(3, size=shape) * (1e8 + 1),
    "near copies": lambda rng, shape: (
        rng.normal(size=(9, shape[1]))[rng.integers(9, size=shape[0])]
        + rng.normal(size=shape) * 10.0 ** rng.integers(-17, -3, size=(shape[0], 1))
    ),
    "far apart": lambda rng, shape: (
        rng.normal(size=shape) + 1e5 * rng.integers(2, size=(shape[0], 1))
    ),
    "an outlier": lambda rng, shape: spoilt(rng.normal(size=shape), 1e12),
    "beyond single precision": lambda rng, shape: spoilt(rng.normal(size=shape), 1e140),
    "minute": lambda rng, shape: rng.normal(size=shape) * 1e-22,
    "sparse": lambda rng, shape: (
        np.eye(shape[1])[rng.integers(shape[1], size=shape[0])] * rng.random((shape[0], 1))
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize(
    ("metric", "features"),
    [("euclidean", 40), ("cosine", 40), ("cosine", 4), ("hamming", 40), ("manhattan", 64)],
)
def test_the_search_gives_the_order_of_a_full_sort(kind, metric, features):
    values = TABLES[kind](np.random.default_rng(0), (640, features))
    values[~values.any(axis=1)] = 1
    points, queries = values[:-20], values[-20:]
    everything = METRICS[metric].between(queries[:, None], points)
    rows, ranked = everything.argsort(axis=1, kind="stable"), np.sort(everything, axis=1)
    ranked, index = np.column_stack([ranked, [np.inf] * 20]), PointIndex(points)
    for k in (1, 4, 49, 620):
        for tolerance in (np.inf, 1e-8, 0):
            found = index.nearest(queries, k, metric, Control(), tolerance=tolerance)
            assert np.array_equal(found.rows, rows[:, :k])
            assert np.array_equal(found.equidistant, ranked[:, k] <= ranked[:, k - 1] * (1 + 1e-12))
            if tolerance < np.inf:
                np.testing.assert_allclose(found.distances, ranked[:, :k], rtol=tolerance)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [*TABLES, "offset", "copies", "drifting"])
@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_a_table_of_many_tiles_is_exact_on_two_threads(kind, precision, monkeypatch):
    monkeypatch.setattr(scan, "_TILE", 128)
    rng = np.random.default_rng(1)
    values = TABLES.get(kind, TABLES["normal"])(rng, (2300, 24)).clip(max=np.finfo(precision).max)
    if kind == "offset":
        values += 1e6
    elif kind == "copies":
        values = values[rng.integers(200, size=len(values))]
    elif kind == "drifting":
        values[:, 0] += np.arange(len(values))
    values = values.astype(precision)
    points, queries = values[:-110], values[-110:].astype(float)
    everything = METRICS["euclidean"].between(queries[:, None], points.astype(float))
    rows, ranked = everything.argsort(axis=1, kind="stable"), np.sort(everything, axis=1)
    with threadpool_limits(2):
        allowed = [library["num_threads"] for library in threadpool_info()]
        index = PointIndex(points, copy=True)
        for k, tolerance in [(5, np.inf), (12, 1e-8), (1, 0), (20, np.inf)]:
            found = index.nearest(queries, k, "euclidean", Control(), tolerance=tolerance)
            assert np.array_equal(found.rows, rows[:, :k])
            assert np.array_equal(found.equidistant, ranked[:, k] <= ranked[:, k - 1] * (1 + 1e-12))
            if tolerance < np.inf:
                np.testing.assert_allclose(found.distances, ranked[:, :k], rtol=tolerance)
        assert [library["num_threads"] for library in threadpool_info()] == allowed


def test_weighted_votes_that_tie_on_a_wide_table_follow_the_tie_rule():
    """One point at distance 1 weighs as much as two at distance 2, which estimates would blur."""
    rng = np.random.default_rng(0)
    queries = rng.integers(2**40, size=(60, 40)) / 2**35
    points = (queries[:, None] + np.eye(3, 40) * [[1], [2], [2]]).reshape(-1, 40)
    for ties, winner in [("first", "a"), ("last", "b")]:
        model = KNNClassifier(3, weights="distance", ties=ties).fit(points, ["a", "b", "b"] * 60)
        assert set(model.predict(queries)) == {winner}


@pytest.mark.parametrize("metric", METRICS)
def test_single_precision_rows_are_measured_in_double_and_kept_from_the_caller(metric):
    values = np.random.default_rng(0).normal(size=(900, 30)).astype(np.float32)
    points, queries, labels = values[:800], values[800:], np.arange(800) % 2
    expected = KNNClassifier(metric=metric).fit(points.astype(float), labels).kneighbors(queries)
    model = KNNClassifier(metric=metric).fit(points, labels)
    points[:] = 1
    assert np.array_equal(model.kneighbors(queries), expected)


@pytest.mark.parametrize("features", [3, 300])
@pytest.mark.parametrize("metric", METRICS)
def test_each_distance_is_that_of_scipy_and_of_a_plain_loop(metric, features):
    first, second = np.random.default_rng(1).normal(size=(2, 6, features)).round(1)
    found = METRICS[metric].between(first[:, None], second)
    peer = cdist(first, second, {"manhattan": "cityblock"}.get(metric, metric))
    assert found == pytest.approx(peer * (features if metric == "hamming" else 1))
    if metric != "cosine":
        assert found.tolist() == [[distance(a, b, metric) for b in second] for a in first]


def test_rows_in_proportion_or_at_right_angles_tie_exactly():
    points = [(0, 0, 7), (3, 9, 0), (0, 0, 0.1), (1, 3, 0), (1e-170, 0, 0)]
    result = run_document(labelled(points, "ABCDE", [(7, 21, 0)], metric="cosine")).result
    assert result.answers.neighbours.rows.tolist() == [[1, 3, 4, 0, 2]]
    assert result.answers.neighbours.distances[0, [0, 1, 3, 4]].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("algorithm", "scale", "metric"),
    [("knn", "none", "cosine"), ("choose_k", "none", "cosine"), ("kmeans", "unit", None)],
)
def test_a_row_of_zeros_is_named(algorithm, scale, metric):
    document = labelled([(np.nan, 1), (1, 2), (0, 0), (2, 1)], "AABB")
    document = edits.configure(document, algorithm=algorithm, scale=scale)
    error = run_document(edits.set_options(document, metric=metric) if metric else document).error
    assert "no direction" in str(error) and "X3" in str(error) and error.rows == [2]


def test_rows_of_length_one_are_clustered_by_direction():
    document = labelled([(1, 0.1), (90, 1), (0.1, 1), (2, 80)], "AAAA")
    document = edits.configure(document, algorithm="kmeans", scale="unit")
    run = run_document(edits.set_options(document, k=2))
    assert np.linalg.norm(run.prepared.problem.points, axis=1) == pytest.approx([1] * 4)
    assert run.result.labels.tolist() in ([0, 0, 1, 1], [1, 1, 0, 0])


@pytest.mark.parametrize(
    ("scale", "metric"), [("none", "cosine"), ("standard", "cosine"), ("unit", "manhattan")]
)
def test_every_pixel_of_a_map_of_angles_is_exact(scale, metric):
    document = edits.set_options(edits.configure(make_sample("course"), scale=scale), metric=metric)
    labels = map_regions(document, View(), (-0.5, 10.5, -0.5, 10.5), (11, 11)).labels.ravel()
    pixels = [(x, y) for y in range(11) for x in range(11)][1:]  # the first has no direction
    asked = run_document(edits.add_points(document, pixels, role=Role.QUERY), record=False)
    assert labels[1:].tolist() == asked.result.labels[100:].tolist()


def test_hamming_has_no_map():
    document = labelled([(0, 0), (1, 900), (1, 0)], "ABC", [(0, 900)], metric="hamming")
    run = run_document(document)
    assert run.result.answers.neighbours.distances.tolist() == [[1, 1, 2]]
    assert map_regions(document, View(), (0, 1, 0, 1), (4, 4)) is None


def test_the_outline_of_a_ball_is_at_its_radius():
    centre = np.array([2.0, -1.0])
    for metric in METRICS.values():
        if metric.outline is not None:
            outline = metric.outline(centre, 0.3, 50)
            edge = outline[[1, -1]] if metric.is_angle else outline
            assert metric.between(centre, edge) == pytest.approx(0.3)


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize(("cell", "word"), [(np.nan, "NaN"), (-np.inf, "infinity")])
def test_fit_refuses_a_cell_that_is_not_finite_in_any_block(precision, cell, word):
    points = np.ones((3000, 100), precision)
    points[-1, -1] = cell
    with pytest.raises(ValueError, match=word):
        KNNClassifier().fit(points, np.arange(3000) % 2)
