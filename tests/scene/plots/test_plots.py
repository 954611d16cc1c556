import math

import numpy as np
import pytest

from knnlab import i18n
from knnlab.core.narration.exhibits import Bars, Curve, Matrix, Series
from knnlab.document.model import PointClass
from knnlab.scene.appearance import LIGHT, Appearance
from knnlab.scene.frame import ticks
from knnlab.scene.plots.charts import plot_scene
from knnlab.scene.shapes import Axis, Labels, Path, Raster


def shapes(scene, kind):
    return [shape for shape in scene.shapes if isinstance(shape, kind)]


def written(scene):
    labels = shapes(scene, Labels)
    return {
        tuple(xy): text for s in labels for xy, text in zip(s.xy.tolist(), s.texts, strict=True)
    }


def test_a_curve_reads_its_value_at_the_cursor_as_a_share():
    i18n.set_language("fr")
    series = Series("error", np.array([1, 2, 3]), np.array([0.3, 0.125, 0.2]))
    curve = Curve("t", "k", "e", (series,), cursor=2, x_range=(1, 9), shares=True)
    scene = plot_scene(curve, Appearance())
    assert written(scene) == {(2, 0.125): "12,5\u00a0%"}
    assert scene.bounds[0] < 1 and scene.bounds[1] > 9
    assert all(at % 1 == 0 for at, _ in scene.x_axis.ticks)
    assert "20\u00a0%" in dict(scene.y_axis.ticks).values()


def test_series_differ_without_their_colours():
    series = tuple(Series(name, np.arange(3), np.arange(3.0)) for name in "abcd")
    legend = plot_scene(Curve("t", "x", "y", series), Appearance()).legend
    assert len({entry.dashes for entry in legend}) == len({e.marker.symbol for e in legend}) == 4


@pytest.mark.parametrize("y", [[], [5.0], [0.0, 0.0], [np.nan, np.inf], [1e20, 1e20]])
def test_a_plot_of_next_to_nothing_still_has_an_area(y):
    values, names = np.array(y), tuple(map(str, y))
    for plot in (
        Curve("t", "x", "y", (Series("s", np.arange(len(y)), values),), cursor=0),
        Bars("t", names, values),
        Matrix("t", values[None]),
    ):
        left, right, bottom, top = plot_scene(plot, Appearance()).bounds
        assert -np.inf < left < right < np.inf and -np.inf < bottom < top < np.inf


def test_bars_stand_at_their_index_in_their_class_colour():
    classes = PointClass("A"), PointClass("B", "#123456")
    bars = Bars("Votes", ("B", "A"), np.array([3.0, 2.0]), np.array([1, 0]), lit=(0,))
    scene = plot_scene(bars, Appearance(), classes)
    winner, other = shapes(scene, Path)
    assert (winner.fill, other.fill[:7]) == ("#123456", LIGHT.classes[0])
    assert winner.colour and not other.colour
    assert written(scene) == {(0, 3): "3", (1, 2): "2"}
    assert scene.x_axis.ticks == ((0, "B"), (1, "A"))


def test_matrix_cells_tell_zero_infinity_and_sign_apart():
    values = np.array([[0, 1e-9, np.inf], [-1, 1, 250]])
    scene = plot_scene(Matrix("D", values, ("r1", "r2"), lit=((1, 2),)), Appearance())
    (raster,) = shapes(scene, Raster)
    zero, tiny, infinite, negative, positive, _ = raster.rgba[::-1].reshape(-1, 4).astype(int)
    assert np.abs(zero - tiny).max() > 10 and infinite[:3].max() < 60
    assert negative[0] > negative[2] and positive[0] < positive[2]
    assert [written(scene)[cell] for cell in [(2, 0), (0, -1), (2, -1)]] == ["∞", "−1", "250"]
    assert shapes(scene, Path)[0].xy.mean(axis=0).tolist() == [2, -1]
    assert scene.y_axis.ticks == ((0, "r1"), (-1, "r2"))


def test_a_large_matrix_has_a_colour_key_instead_of_numbers():
    matrix = Matrix("D", np.eye(12) * 4)
    assert not written(plot_scene(matrix, Appearance()))
    assert [entry.text for entry in plot_scene(matrix, Appearance()).legend] == ["0", "2", "4"]
    assert len(written(plot_scene(matrix, Appearance(), roomy=True))) == 144


def test_a_curve_that_only_rounding_bends_is_drawn_flat():
    def scene(*scores):
        series = Series("silhouette", np.array([2, 3]), np.array(scores))
        return plot_scene(Curve("t", "k", "s", (series,)), Appearance())

    assert scene(0.3, 0.1 + 0.2).bounds == pytest.approx(scene(0.3, 0.3).bounds)


@pytest.mark.parametrize("low", [0.3, -1e17, 0.0, 1e-300])
@pytest.mark.parametrize("floats", [1, 2, 5, 40, 10**6])
def test_ticks_are_distinct_however_few_floats_an_axis_spans(low, floats):
    places = [at for at, _ in ticks(Axis(), low, low + floats * math.ulp(low), 12)]
    assert places == sorted(set(places))
