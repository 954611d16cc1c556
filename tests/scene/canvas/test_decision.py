from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from knnlab.core.control import Cancelled, Control
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import new_document
from knnlab.document.run import run_document
from knnlab.document.view import View
from knnlab.examples.samples import make_sample
from knnlab.scene.appearance import Appearance, channels
from knnlab.scene.canvas.decision import decision_map, map_regions, trained
from knnlab.scene.projections import project
from tests.core.neighbours.oracle import METRICS, NAMES, TIES, WEIGHTS, answer, labelled

BOUNDS = (0.0, 10.0, 0.0, 10.0)


def pixels(bounds, size):
    x, y = (
        low + (np.arange(count) + 0.5) * ((high - low) / count)
        for low, high, count in zip(bounds[::2], bounds[1::2], size, strict=True)
    )
    return np.array([(across, up) for up in y for across in x])


def as_queries(document, values):
    """What the algorithm itself says of queries with these values."""
    asked = edits.add_points(document, values, role=Role.QUERY)
    return run_document(asked, record=False).result.answers.prediction


def on_a_grid(seed, count):
    """Regions with some noise, on whole coordinates, with copies."""
    rng = np.random.default_rng(seed)
    points = rng.integers(9, size=(count, 2))
    labels = np.where(
        rng.random(count) < 0.15, 3, (points.sum(axis=1) > 7) + (points[:, 0] > 6) * 1
    )
    return labelled(points, [NAMES[each] for each in labels])


# Any two of the three choices meet in one case at least.
@pytest.mark.parametrize(
    ("metric", "ties", "weights"),
    [(*pair, WEIGHTS[place % 2]) for place, pair in enumerate(product(METRICS, TIES))],
)
def test_every_pixel_is_exact_on_a_grid_full_of_ties(metric, weights, ties):
    # Pixel centres fall on the points and on the lines between them.
    bounds, size = (-1.0625, 9.0625, -0.0625, 8.3125), (81, 67)
    places = pixels(bounds, size)
    for k in (1, 2, 5, 6, 24):
        document = edits.set_options(
            on_a_grid(k, 24), k=k, metric=metric, weights=weights, ties=ties
        )
        truth = as_queries(document, places)
        assert np.array_equal(
            map_regions(document, View(), bounds, size).labels.ravel(), truth.labels
        )
        shaded = map_regions(document, View(shade_map=True), bounds, size)
        assert np.array_equal(shaded.labels.ravel(), truth.labels)
        assert np.allclose(shaded.support.ravel(), truth.support, rtol=1e-12, atol=0)
        known = document.values, document.labels, document.class_names
        plain = [answer(*known, place, document.settings.parameters)[0] for place in places[::97]]
        assert truth.labels[::97].tolist() == plain


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
@pytest.mark.parametrize("axes", [(0, 1), (1, 0), None])
def test_the_map_follows_the_axes_and_the_scaling(axes, scale):
    document = make_sample("course", 60)
    document = edits.configure(
        replace(document, values=document.values * [1, 30] + 1e6), scale=scale
    )
    view, size = View(axes=axes), (70, 45)
    projection = project(document, view)
    values = projection.space.scaler.undo(projection.to_space(pixels(projection.bounds, size)))
    labels = map_regions(document, view, projection.bounds, size).labels
    assert np.array_equal(labels.ravel(), as_queries(document, values).labels)
    assert len(np.unique(labels)) == 3


def test_heaps_of_copies():
    document, size = edits.set_options(on_a_grid(0, 2500), k=4), (80, 80)
    labels = map_regions(document, View(), BOUNDS, size).labels.ravel()
    known, places = (document.values, document.labels, document.class_names), pixels(BOUNDS, size)
    assert np.array_equal(labels, as_queries(document, places).labels)
    rule = document.settings.parameters
    assert labels[::211].tolist() == [answer(*known, place, rule)[0] for place in places[::211]]


def test_most_pixels_are_never_asked(monkeypatch):
    asked, predict = [], Classifier.predict

    def counting(self, queries, *rest):
        asked.append(len(queries))
        return predict(self, queries, *rest)

    monkeypatch.setattr(Classifier, "predict", counting)
    map_regions(make_sample("course"), View(), BOUNDS, (256, 256))
    assert 0 < sum(asked) < 256 * 256 / 10


def test_one_feature_gives_bands_in_the_class_colours():
    document = labelled([[2.0], [6.0]], "AB", k=1)
    raster = decision_map(document, View(), Appearance(), (0, 10, -1, 1), (10, 3))
    first, second = (list(channels(colour)[:3]) for colour in Appearance().theme.classes[:2])
    assert raster.rgba[..., :3].tolist() == [[first] * 4 + [second] * 6] * 3
    assert 0 < raster.rgba[0, 0, 3] < 128


def test_the_bottom_row_comes_first_and_a_surer_vote_is_darker():
    document = labelled([(5, 0), (5, 1), (5, 2), (5, 8), (5, 9)], "AAABB", k=3)
    assert map_regions(document, View(), BOUNDS, (1, 2)).labels.tolist() == [[0], [1]]
    alpha = decision_map(document, View(shade_map=True), Appearance(), BOUNDS, (1, 2)).rgba[:, 0, 3]
    assert alpha[0] > alpha[1] > 0


def test_one_class_fills_the_map():
    for count in (1, 9):
        assert (
            map_regions(labelled(range(count), "A" * count), View(), BOUNDS, (50, 50)).labels == 0
        ).all()


def test_there_is_no_map_where_it_would_mislead():
    blobs = make_sample("blobs")
    for document, view in (
        (new_document(), View()),
        (new_document(blobs.values), View()),
        (edits.configure(blobs, algorithm="kmeans"), View()),
        (labelled([(0, 0, 0), (1, 1, 1)], "AB"), View()),
        (blobs, View(axes=(1, 1))),
    ):
        assert decision_map(document, view, Appearance(), BOUNDS, (8, 8)) is None


def test_the_trees_outlive_a_change_of_k_but_not_of_the_points():
    document = make_sample("blobs")
    classifier = trained(document)[0].classifier
    assert trained(edits.set_options(document, k=9))[0].classifier is classifier
    assert (
        trained(edits.relabel(document, [0], 1))[0].classifier.labels[0]
        == 1
        != classifier.labels[0]
    )


def test_it_can_be_cancelled():
    (control := Control()).cancel()
    with pytest.raises(Cancelled):
        decision_map(make_sample("blobs"), View(), Appearance(), BOUNDS, (64, 64), control)


def test_an_outline_parts_the_regions_and_nothing_else():
    document = labelled([(2, 5), (8, 5)], ["A", "B"], k=1)
    plain, outlined = (
        decision_map(document, View(), Appearance(), BOUNDS, (10, 4), outlined=each).rgba
        for each in (False, True)
    )
    assert np.argwhere((plain != outlined).any(axis=2)).tolist() == [[row, 5] for row in range(4)]
