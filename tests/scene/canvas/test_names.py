"""Names are measured with the real font, on a plot of a known size."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from knnlab.document.view import View
from knnlab.export.figure.lettering import text_width
from knnlab.scene.appearance import Appearance
from knnlab.scene.canvas.layers import Canvas
from knnlab.scene.canvas.names import name_layer
from knnlab.scene.projections import project
from tests.core.neighbours.oracle import labelled

SIZE = np.array([570, 380])
VIEW = View(stretch=True, bounds=(0, 10, 0, 10))


def rectangles(document, subjects=(), centres=None, zoom=1.0):
    look, projection = Appearance(zoom=zoom), project(document, VIEW)
    layer = name_layer(
        Canvas(document, VIEW, projection, look, tuple(SIZE), subjects, None, centres)
    )
    for labels in (*layer.under, *layer.over):
        for xy, text in zip(labels.xy, labels.texts, strict=True):
            extent = np.array([text_width(text, labels.size, labels.bold), 0.75 * labels.size])
            low = xy * SIZE / 10 + labels.offset - labels.anchor * extent
            yield text, low, low + extent


@pytest.mark.parametrize("zoom", [1.0, 1.5])
@pytest.mark.parametrize("seed", range(5))
def test_names_stay_in_the_plot_and_off_each_other(seed, zoom):
    points = np.random.default_rng(seed).uniform(0.3, 9.7, (30, 2))
    names = np.array([f"Player {row}" for row in range(30)], dtype=object)
    document = replace(labelled(points, "AB" * 15), names=names)
    nearest = np.hypot(*(points - 5).T).argsort()[:5].tolist()
    found = list(rectangles(document, nearest, zoom=zoom))
    assert len(found) >= 20
    assert all((low > -2).all() and (high < SIZE + 2).all() for _, low, high in found)
    for (one, low, high), (other, start, end) in combinations(found, 2):
        assert (np.minimum(high, end) - np.maximum(low, start)).min() < 2, (one, other)


def test_a_name_makes_way_for_a_centre():
    document = labelled([(5, 5), (1, 1)], "AA")
    usual = {text: low for text, low, _ in rectangles(document)}
    moved = {text: low for text, low, _ in rectangles(document, centres=np.array([(5.25, 5.25)]))}
    assert (moved["X2"] == usual["X2"]).all() and (moved["X1"] != usual["X1"]).any()


def test_the_name_of_a_centre_keeps_off_the_points_of_a_crowd():
    points = np.random.default_rng(0).uniform((3, 3), (7, 5), (300, 2))
    [(_, low, high)] = rectangles(labelled(points, "A" * 300), centres=np.array([(5.0, 5.0)]))
    pixels = points * SIZE / 10
    assert not ((low < pixels) & (pixels < high)).all(axis=1).any()


@pytest.mark.parametrize("subjects", [(), (0, 1)])
def test_a_name_is_nearer_to_its_own_point_than_to_the_next(subjects):
    points = np.array([(5, 5), (5.6, 5)])
    document = replace(labelled(points, "AA"), names=np.array(["Angelina", "Cormac"], object))
    for text, low, high in rectangles(document, subjects):
        pixels = points * SIZE / 10
        gaps = np.hypot(*(pixels - pixels.clip(low, high)).T)
        assert document.name(gaps.argmin()) == text
