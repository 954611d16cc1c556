"""What a figure must be to go into a paper untouched, measured on the texts as they are painted."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pytest
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from knnlab import i18n
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.methods import KEYS
from knnlab.core.narration.dendrogram import Dendrogram
from knnlab.core.narration.exhibits import Bars, Curve, Matrix, Plot
from knnlab.core.narration.steps import Level
from knnlab.core.narration.trace import Timeline
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import PointClass, new_document
from knnlab.document.run import run_document
from knnlab.document.view import View, first_view
from knnlab.export.figure.methods import methods_page, outcomes_of
from knnlab.export.figure.page import lay_out
from knnlab.export.figure.painter import paint_pixels
from knnlab.export.figure.steps import StepPages
from knnlab.export.figure.style import PRESETS
from knnlab.export.worksheet.sheets import A4, Sheets
from knnlab.scene.appearance import channels, grey_image
from knnlab.scene.plots.charts import plot_scene
from knnlab.scene.shapes import Lines, Markers, Path, Raster

PAPER, PAGE, SLIDE = (PRESETS[name] for name in ("paper", "page", "slide"))


class Written(NamedTuple):
    text: str
    points: float
    box: Bbox  # in the page's pixels


@pytest.fixture
def printed(monkeypatch):
    """Paints a page, checks it, and gives its texts. matplotlib measures them, not knnlab."""
    found, draw = {}, Text.draw

    def spy(text, renderer):
        if text.get_text():
            box = text.get_window_extent(renderer)
            found[text.get_text(), text.get_position()] = text.get_fontsize(), box
        draw(text, renderer)

    def check(page, style):
        found.clear()
        scale = page.size[0] / paint_pixels(page, style.at_most(700), Control()).shape[1]
        # A line's box holds some air above and below its letters.
        texts = [
            Written(words, points, Bbox(box.get_points() * scale).padded(-1.2))
            for (words, _), (points, box) in found.items()
        ]
        for text, points, box in texts:
            assert points >= 6 and "…" not in text, text
            assert (box.min >= 0).all() and (box.max <= page.size).all(), text
        for one, other in combinations(texts, 2):
            assert not one.box.overlaps(other.box), (one.text, other.text)
        return texts

    monkeypatch.setattr(Text, "draw", spy)
    return check


def table(rows, width):
    """Three clouds with long names, and a few links."""
    labels, random = np.arange(rows) % 3, np.random.default_rng(0)
    values = random.normal(size=(rows, width)) + 4 * np.eye(3, width)[labels]
    classes = tuple(map(PointClass, ("Manchot Adélie", "Manchot à jugulaire", "Manchot papou")))
    document = new_document(values, labels=labels, classes=classes)
    document = replace(
        document, names=np.array([f"Saint-Étienne {row}" for row in range(rows)], object)
    )
    return edits.add_links(document, Links.of([(0, 3), (1, 2), (4, 5)], [True, False, False]))


def run_of(document, key, **options):
    document = edits.set_options(edits.configure(document, algorithm=key), **options)
    run = run_document(document, Control())
    return run, list(Timeline(run.trace, Level.PHASE))


def pages_of(run, style):
    return StepPages(run.document, first_view(run.document), style, run, Control())


@pytest.mark.parametrize("key", KEYS)
def test_every_method_and_plot_is_fit_for_a_paper_in_french(printed, key):
    i18n.set_language("fr")
    document = edits.add_points(table(45, 5), np.ones(5), role=Role.QUERY)
    run, steps = run_of(document, key)
    page = pages_of(run, PAPER).page(steps[-1])
    texts, (panel,) = printed(page, PAPER), page.panels
    left, right, bottom, top = panel.box
    inside = {
        each.text for each in texts if each.box.overlaps(Bbox([(left, bottom), (right, top)]))
    }
    assert inside <= {"C1", "C2", "C3"}
    assert panel.box.width * panel.box.height > 0.3 * np.prod(page.size)
    plots = {type(each): each for step in steps for each in step.exhibits if isinstance(each, Plot)}
    for plot in plots.values():
        scene = plot_scene(plot, PAPER.appearance, document.classes, roomy=True)
        written = {each.text for each in printed(lay_out([scene], PAPER), PAPER)}
        if isinstance(plot, Bars):
            assert {scene.x_axis.label, scene.y_axis.label} <= written


def test_the_ticks_and_the_legend_of_a_slide_can_be_read_from_afar(printed):
    run, steps = run_of(table(45, 5), "kmeans", k=3)
    texts = printed(pages_of(run, SLIDE).page(steps[-1]), SLIDE)
    # In points, once the figure fills a slide 7.5 inches high.
    assert min(each.points for each in texts) * 7.5 / SLIDE.inches[1] >= 14


@pytest.mark.parametrize("style", [PAPER, SLIDE])
def test_the_points_fill_a_frame_whose_axes_are_equal(style):
    run, steps = run_of(table(90, 6), "kmeans", k=3)
    (panel,) = pages_of(run, style).page(steps[-1]).panels
    xy = next(s.xy for s in panel.scene.shapes if isinstance(s, Markers) and s.key == "points")
    assert (
        np.ptp(panel.pixels(xy), axis=0) > 0.75 * np.array([panel.box.width, panel.box.height])
    ).all()
    across, up = np.ptp(panel.pixels(np.eye(2)), axis=0)
    assert across == pytest.approx(up)


@pytest.mark.parametrize("style", [PAPER, SLIDE])
def test_names_move_aside_or_thin_out(printed, style):
    style = replace(style, names=True)
    run, steps = run_of(table(60, 2), "kmeans", k=3)
    texts = printed(pages_of(run, style).page(steps[-1]), style)
    assert sum(each.text.startswith("Saint") for each in texts) > 10


def test_a_dendrogram_of_thirty_rows_has_every_name_and_no_handle(printed):
    run, steps = run_of(table(30, 2), "hierarchical", k=3)
    (tree,) = (each for each in steps[-1].exhibits if isinstance(each, Dendrogram))
    scene = plot_scene(tree, PAPER.appearance, roomy=True)
    assert {each.text for each in printed(lay_out([scene], PAPER), PAPER)} > set(run.document.names)
    assert [len(shape.xy) for shape in scene.shapes if isinstance(shape, Markers)] == [30]


def test_twelve_clusters_are_named_in_the_legend_and_not_over_their_points(printed):
    run, steps = run_of(table(300, 4), "kmeans", k=12)
    page = pages_of(run, PAPER).page(steps[-1])
    names = [
        each.text for each in printed(page, PAPER) if each.text[1:].isdecimal() and "C" in each.text
    ]
    assert names == [f"C{number}" for number in range(1, 13)]
    scene = page.panels[0].scene
    points = next(s for s in scene.shapes if isinstance(s, Markers) and s.key == "points")
    keyed = {entry.marker.fill for entry in scene.legend if entry.marker}
    assert {points.styles[index].fill for index in points.style_of} <= keyed


def test_a_result_has_trails_and_spokes_only_if_asked_and_then_in_the_legend():
    run, steps = run_of(replace(table(30, 2), links=Links.of()), "kmeans", k=3)

    def drawn(style, step):
        scene = pages_of(run, style).scene(step)
        named = {entry.text for entry in scene.legend} >= {"Trail of a centre", "To its centre"}
        return any(isinstance(shape, Lines) for shape in scene.shapes), named

    assert drawn(PAPER, steps[-1]) == (False, False)
    assert drawn(PAPER, steps[-2]) == drawn(replace(PAPER, trails=True), steps[-1]) == (True, True)


@pytest.mark.parametrize("style", [PAPER, PAGE, SLIDE])
def test_a_grid_of_steps_has_one_legend_and_like_panels(printed, style):
    i18n.set_language("fr")
    run, steps = run_of(table(45, 5), "cop", k=3)
    page = pages_of(run, style).grid(
        {number: steps[number] for number in (0, 1, 2, len(steps) - 1)}
    )
    texts = [each.text for each in printed(page, style)]
    assert texts.count("Manchot papou") == 1 and {"Étape 0", "Étape 2"} < set(texts)
    assert len({(panel.box.width, panel.box.height, panel.bounds) for panel in page.panels}) == 1


def test_methods_side_by_side_give_like_clusters_one_colour(printed):
    document = edits.set_options(edits.configure(table(45, 3), algorithm="cop"), k=3)
    keys = ("kmeans", "cop", "hierarchical", "medoids")
    outcomes = outcomes_of([(document, key) for key in keys], Control())
    page = methods_page(outcomes, View(axes=None), PAGE)
    assert " ".join(each.text for each in printed(page, PAGE)).count("ARI") == 4
    first, *others = (each.step.labels for each in outcomes)
    assert all((labels == first).mean() > 0.8 for labels in others)


@pytest.mark.parametrize("key", ["kmeans", "hierarchical", "medoids", "spectral"])
def test_methods_side_by_side_keep_the_colours_of_the_canvas(key):
    run, _ = run_of(table(45, 3), key, k=3)
    outcomes = outcomes_of([(run.document, each) for each in ("cop", "kmeans")], Control())
    assert all((each.step.labels == run.result.labels).mean() > 0.8 for each in outcomes)


def test_in_grey_the_key_of_a_class_has_no_fill_to_be_taken_for_a_cluster():
    run, steps = run_of(table(30, 2), "kmeans", k=3)
    legend = pages_of(run, replace(PAPER, greyscale=True)).scene(steps[-1]).legend
    keys = [entry.marker for entry in legend if entry.text.startswith("Manchot")]
    assert len({key.symbol for key in keys}) == 3
    assert all(key.fill is None and key.edge for key in keys)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_the_frame_holds_the_ellipses_and_is_the_same_at_every_step(width):
    run, steps = run_of(table(12, width), "mpck", k=3)
    scenes = list(map(pages_of(run, PAPER).scene, steps))
    ((left, right, bottom, top),) = {scene.bounds for scene in scenes}
    xy = np.vstack([shape.xy for shape in scenes[-1].shapes if isinstance(shape, Path)])
    assert (xy > (left, bottom)).all() and (xy < (right, top)).all()


def test_in_grey_a_larger_cell_is_darker_whatever_its_sign():
    _, steps = run_of(table(12, 2), "spectral", k=3)
    matrix = next(each for step in steps for each in step.exhibits if isinstance(each, Matrix))
    matrix = replace(matrix, values=np.linspace(-1, 1, 144).reshape(12, 12))
    scene = plot_scene(matrix, replace(PAPER, greyscale=True).appearance, roomy=True)
    cells = next(shape for shape in scene.shapes if isinstance(shape, Raster))
    lightness = grey_image(cells.rgba)[::-1, :, 0].ravel().astype(int)
    assert (np.diff(lightness) <= 0).all() and np.ptp(lightness) > 150


def test_in_grey_no_branch_of_a_dendrogram_is_pale():
    _, steps = run_of(table(30, 2), "hierarchical", k=5)
    tree = next(each for each in steps[-1].exhibits if isinstance(each, Dendrogram))
    scene = plot_scene(tree, replace(PAPER, greyscale=True).appearance, roomy=True)
    assert max(channels(s.colour)[1] for s in scene.shapes if isinstance(s, Lines)) < 128


def test_in_grey_the_key_of_a_broken_link_is_not_a_line_alone():
    document = edits.add_links(table(30, 2), Links.of([(6, 7)], [True]))
    run, steps = run_of(document, "kmeans", k=3)
    legend = pages_of(run, replace(PAPER, greyscale=True)).scene(steps[-1]).legend
    swatches = {entry.text: entry.marker for entry in legend}
    assert swatches["Broken link"] and not swatches["Must-link"]


def test_a_printed_cost_curve_ends_with_its_last_iteration():
    _, steps = run_of(table(30, 2), "kmeans", k=3)
    curve = next(each for each in steps[-1].exhibits if isinstance(each, Curve))
    scene, last = plot_scene(curve, PAPER.appearance, roomy=True), curve.series[0].x[-1]
    assert last < scene.bounds[1] < last + 1 <= curve.x_range[1]
    assert not any(isinstance(shape, Lines) for shape in scene.shapes)


@pytest.mark.parametrize("options", [{}, {"k": 3}])
def test_without_links_spreading_speaks_of_none(options):
    run, _ = run_of(replace(table(45, 3), links=Links.of()), "spread", **options)
    method = run.document.settings.method.shown_with(run.document.links)
    said = [step.message for step in Timeline(run.trace, Level.POINT)]
    said += [method.title, method.summary, *(line.text for line in method.pseudocode.values())]
    assert [text for text in map(str, said) if "link" in text.lower()] == []


def test_more_panels_than_can_be_read_are_refused():
    run, steps = run_of(table(30, 2), "kmeans", k=3)
    with pytest.raises(InputError, match="Make it larger"):
        pages_of(run, PAPER).grid(dict.fromkeys(range(24), steps[0]))


def test_the_names_of_the_axes_follow_a_figure_onto_a_worksheet(printed):
    run, steps = run_of(table(12, 2), "kmeans", k=3)
    sheets = Sheets()
    sheets.figure(pages_of(run, PAPER).page(steps[-1]))
    (page,) = sheets.pages()
    names = [each.box for each in printed(page, A4) if each.text in run.document.features]
    frame = Bbox(np.reshape(page.panels[0].box, (2, 2)).T).padded(45)
    assert len(names) == 2 and all(map(frame.overlaps, names))
