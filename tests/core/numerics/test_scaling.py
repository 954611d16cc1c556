from dataclasses import replace

import numpy as np
import pytest

from knnlab.core.numerics.scaling import Scaler
from knnlab.document import edits
from knnlab.document.run import run_document
from knnlab.document.view import View
from knnlab.examples.samples import make_sample
from knnlab.scene.canvas.decision import map_regions
from tests.core.neighbours.oracle import METRICS, labelled


def notes(document):
    return " ".join(map(str, run_document(document, record=False).notes))


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
@pytest.mark.parametrize("size", [1, -1e6, 1e-9])
def test_rounding_noise_is_neither_scaled_up_nor_said_to_need_it(scale, size):
    noise = np.array([0.3, 0.1 + 0.2, 0.3] * 2) * size
    document = labelled(np.column_stack([[0.1, 0.2, 0.3, 5.1, 5.2, 5.3], noise]), "AAABBB")
    document = edits.configure(document, algorithm="choose_k", scale=scale)
    document = edits.set_options(document, method="loo")
    assert run_document(document).result.accuracy[1] == 1
    assert "dominates" not in notes(document)


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
def test_rounding_noise_around_zero_is_left_small_and_named(scale):
    noise = [0, 0.1 + 0.2 - 0.3, 0, 0, 0.1 + 0.2 - 0.3, 0.3 - 0.2 - 0.1]
    document = labelled(np.column_stack([[0.1, 0.2, 0.3, 5.1, 5.2, 5.3], noise]), "AAABBB")
    document = edits.configure(document, algorithm="choose_k", scale=scale)
    document = edits.set_options(document, method="loo")
    assert run_document(document).result.accuracy[1] == 1
    assert "dominates" not in notes(document)
    assert ("rounding errors" in notes(document)) == (scale != "none")


@pytest.mark.parametrize(
    ("tiny", "other"),
    [([-1.6e-19, 0, 1.6e-19], 1), ([1e-15, 2e-15, 3e-15], 1), ([0, 1e-15, 2e-15], 1e-14)],
)
def test_a_tiny_unit_is_not_taken_for_noise(tiny, other):
    values = np.column_stack([tiny, other * np.arange(3)])
    assert np.allclose(Scaler.fit("minmax", values).apply(values), [[0], [0.5], [1]])


@pytest.mark.parametrize("scale", ["standard", "minmax"])
@pytest.mark.parametrize(("offset", "unit"), [(0, 1e-170), (1e15, 1), (1, 2.0**-35)])
def test_small_but_real_differences_are_scaled(scale, offset, unit):
    plain = np.arange(5.0)[:, None]
    values = offset + unit * plain
    assert np.allclose(
        Scaler.fit(scale, values).apply(values), Scaler.fit(scale, plain).apply(plain)
    )


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("count", "features"), [(20, 2), (600, 2), (200, 30)])
@pytest.mark.parametrize("unit", [2.0**-565, 2.0**-535])
def test_tiny_values_have_the_neighbours_of_ordinary_ones(metric, count, features, unit):
    points = np.random.default_rng(0).random((count + 50, features))
    points[:, 0] = 5 / unit  # stays ordinary, so no single factor would do
    classes = "AB" * (count // 2)
    tiny = labelled(points[50:] * unit, classes, points[:50] * unit, metric=metric)
    points[:, 0] = 5
    truth = run_document(labelled(points[50:], classes, points[:50], metric=metric)).result
    result = run_document(tiny).result
    assert np.array_equal(result.answers.neighbours.rows, truth.answers.neighbours.rows)
    assert np.array_equal(
        result.answers.neighbours.distances, truth.answers.neighbours.distances * unit
    )


def test_tiny_values_have_the_map_of_ordinary_ones():
    document, unit, size = make_sample("course"), 2.0**-565, (20, 20)
    tiny = replace(document, values=document.values * unit)
    assert np.array_equal(
        map_regions(tiny, View(), (0, 10 * unit, 0, 10 * unit), size).labels,
        map_regions(document, View(), (0, 10, 0, 10), size).labels,
    )
