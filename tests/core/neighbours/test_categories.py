"""In a column of categories, two rows are 0 or 1 apart: for every distance, scaling and method."""

from dataclasses import replace

import numpy as np
import pytest

from knnlab.core.algorithm import Task
from knnlab.core.control import Control
from knnlab.core.methods import algorithms
from knnlab.core.neighbours.search import PointIndex
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.run import Prepared, run_document
from knnlab.document.space import Space
from knnlab.document.view import View
from knnlab.scene.canvas.decision import map_regions
from tests.core.neighbours.oracle import METRICS, distance, labelled

TOWNS = tuple("abcdefghij")


def table(codes, numbers, classes, queries=(), **settings):
    """x is a town, and y a number."""
    document = labelled(np.column_stack([codes, numbers]), classes, queries)
    return edits.configure(replace(document, categories={"x": TOWNS}), **settings)


def shuffled_towns(seed=0, **settings):
    """The same table whatever the seed, but for the codes that the towns have."""
    rng = np.random.default_rng(0)
    towns, numbers = rng.integers(10, size=40), rng.random(40) * 2
    codes = np.random.default_rng(seed).permutation(10)[towns]
    return table(codes, numbers, rng.choice(list("AB"), 40).tolist(), **settings)


@pytest.mark.parametrize("metric", [*METRICS, "hamming"])
@pytest.mark.parametrize(("count", "levels"), [(20, 3), (400, 3), (400, 20), (400, 900), (2100, 2)])
def test_neighbours_are_those_of_a_plain_sort(metric, count, levels):
    rng = np.random.default_rng(levels)
    points = rng.integers([levels, 4, levels], size=(count, 3)) * [7.0, 0.5, 0.25]
    queries = rng.integers([levels + 2, 4, levels + 2], size=(60, 3)) * [7.0, 0.5, 0.25]
    found = PointIndex(points, (0, 2)).nearest(queries, 6, metric, Control())
    for (a, b, c), rows, lengths in zip(queries[:8], found.rows, found.distances, strict=False):
        gaps = [(float(x != a), y - b, float(z != c)) for x, y, z in points.tolist()]
        order = sorted((distance(each, [0] * 3, metric), row) for row, each in enumerate(gaps))
        assert list(zip(lengths, rows, strict=True)) == order[:6]


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
def test_scaling_leaves_the_gap_at_one_and_an_unseen_category_differs_from_all(scale):
    document = table([0, 5, 8], [1, 1, 1], "ABA", [(5, 1), (9, 1)], scale=scale)
    result = run_document(edits.set_options(document, k=3)).result
    assert result.answers.neighbours.distances.tolist() == [[0, 1, 1], [1, 1, 1]]
    points = Prepared.of(edits.configure(document, algorithm="kmeans")).problem.points
    assert np.linalg.norm(points - points[0], axis=1) == pytest.approx([0, 1, 1])


@pytest.mark.parametrize("key", [method.key for method in algorithms() if method.gives_labels])
def test_no_method_sees_the_order_of_the_codes(key):
    runs = [
        run_document(edits.set_role(shuffled_towns(seed, algorithm=key), [0, 1, 2], Role.QUERY))
        for seed in (1, 2)
    ]
    assert runs[0].result.labels.tolist() == runs[1].result.labels.tolist()
    assert list(map(str, runs[0].notes)) == list(map(str, runs[1].notes))


@pytest.mark.parametrize("method", ["kfold", "loo"])
@pytest.mark.parametrize("scale", ["none", "standard"])
def test_nor_does_any_fold(method, scale):
    first, second = (
        run_document(
            edits.set_options(
                shuffled_towns(seed, algorithm="choose_k", scale=scale), method=method
            )
        ).result.accuracy
        for seed in (1, 2)
    )
    assert first == second


def test_indicators_have_names_and_a_way_back():
    document = table([3, 3, 7, 9], [0, 2, 4, 90], "AAAA", algorithm="kmeans", scale="minmax")
    run = run_document(edits.set_start(edits.set_options(document, k=2), document.values[[0, 3]]))
    problem, scaler = run.prepared.problem, run.prepared.space.scaler
    assert problem.feature_names[::5] == ("x = a", "x = f", "y")
    assert scaler.undo(problem.points) == pytest.approx(document.values)
    assert problem.points @ scaler.axis(0) == pytest.approx([3, 3, 7, 9])
    assert scaler.undo(run.result.centres) == pytest.approx(np.array([[3, 2], [9, 90]]))


@pytest.mark.parametrize("missing", ["mean", "median"])
def test_a_missing_category_is_filled_in_with_the_commonest(missing):
    document = table([0, 1, 2, 9, 9, np.nan], range(6), "AAAAAA", missing=missing)
    assert Space.of(document).values[-1, 0] == 9
    assert not Space.of(edits.configure(document, missing="omit")).usable[-1]


@pytest.mark.parametrize("task", Task)
def test_angles_refuse_categories_by_name(task):
    document = shuffled_towns(algorithm=algorithms(task)[0].key)
    refusals = [edits.configure(document, scale="unit")]
    if task is Task.CLASSIFY:
        refusals.append(edits.set_options(document, metric="cosine"))
    for each in refusals:
        assert "cannot be measured with them: “x”" in str(run_document(each).error)
        assert map_regions(each, View(), (0, 9, 0, 2), (4, 4)) is None


@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
def test_the_map_has_a_band_for_each_category(axes):
    document, bounds = shuffled_towns(scale="minmax"), np.array([(-1.5, 10.5), (0, 2)])
    labels = map_regions(document, View(axes=axes), bounds[list(axes)].ravel(), (36, 36)).labels
    towns, numbers = (np.arange(36) // 3 - 1).clip(0, 9), (np.arange(36) + 0.5) * (2 / 36)
    pixels = [(town, number) for number in numbers for town in towns]
    asked = run_document(edits.add_points(document, pixels, role=Role.QUERY), record=False)
    assert (labels if axes == (0, 1) else labels.T).ravel().tolist() == asked.result.labels[
        40:
    ].tolist()
    assert map_regions(document, View(axes=None), (0, 1, 0, 1), (4, 4)) is None
