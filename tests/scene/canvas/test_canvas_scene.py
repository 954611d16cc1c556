from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from knnlab import i18n
from knnlab.core.links import Links
from knnlab.core.methods import KEYS
from knnlab.core.narration.exhibits import (
    Ball,
    Ellipses,
    Mark,
    Marks,
    Pairs,
    Plot,
    Segments,
    Stroke,
)
from knnlab.core.narration.steps import Level, Step
from knnlab.core.narration.trace import Timeline
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import PointClass, new_document
from knnlab.document.run import run_document
from knnlab.document.view import View
from knnlab.examples.lessons import lessons
from knnlab.examples.samples import course_example, make_sample
from knnlab.i18n import msg
from knnlab.scene.appearance import LIGHT, Appearance
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.frame import pixels_per_unit
from knnlab.scene.plots.charts import plot_scene
from knnlab.scene.shapes import Labels, Lines, Markers, Path, Raster

LOOK = Appearance()


def two_groups(algorithm="knn", **options):
    """Rows 0 to 2 are A on the left, 3 to 5 are B on the right, and 6 is a query on the right."""
    values = [(0, 0), (1, 0), (0, 1), (9, 0), (10, 0), (10, 1)]
    classes = PointClass("A"), PointClass("B")
    document = new_document(values, labels=np.repeat([0, 1], 3), classes=classes)
    document = edits.add_points(document, [(8, 1)], role=Role.QUERY)
    return edits.set_options(edits.configure(document, algorithm=algorithm), k=2, **options)


def draw(document, view=View(), **more):  # noqa: B008
    return canvas_scene(document, view, LOOK, **more)


def finished(document, **more):
    run = run_document(document)
    return draw(document, run=run, step=run.trace.entries[-1], **more)


def keyed(scene, key):
    return next((s for s in scene.shapes if isinstance(s, Markers) and s.key == key), None)


def styles(scene):
    points = keyed(scene, "points")
    return [points.styles[index] for index in points.style_of]


def of_type(scene, kind):
    return [shape for shape in scene.shapes if isinstance(shape, kind)]


def texts(scene):
    names = (s for s in scene.shapes if isinstance(s, Labels) and s.key != "stacks")
    return {text for shape in names for text in shape.texts}


def legend(scene):
    return [entry.text for entry in scene.legend]


def test_given_predicted_and_cluster_labels_never_look_alike():
    given, predicted = styles(draw(two_groups())), styles(finished(two_groups()))
    clustered = styles(finished(two_groups("kmeans")))
    assert (given[0].symbol, given[0].fill) == ("circle", LIGHT.classes[0])
    assert (given[3].symbol, given[3].fill) == ("triangle", LIGHT.classes[1])
    assert (given[6].symbol, given[6].fill) == ("star", LIGHT.paper)
    assert (predicted[6].symbol, predicted[6].fill) == ("star", LIGHT.classes[1])
    assert predicted[:6] == given[:6]
    assert clustered[3].symbol == "triangle" and clustered[3].edge != given[3].edge
    assert {clustered[0].fill, clustered[3].fill} == set(LIGHT.clusters[:2])


def test_a_query_shows_the_cluster_it_would_join_only_at_the_end():
    document = two_groups("kmeans")
    run = run_document(document)
    before, last = (
        styles(draw(document, run=run, step=step))
        for step in list(Timeline(run.trace, Level.PHASE))[-2:]
    )
    assert before[6].fill == LIGHT.paper and last[6].fill == last[3].fill


def test_a_step_speaks_of_problem_rows_and_an_overlay_of_document_rows():
    document = edits.set_values(two_groups("kmeans"), [0], np.nan)
    focus = Marks(np.array([2]), Mark.FOCUS)
    step = Step(
        "", msg("Point"), Level.POINT, labels=np.array([0, -1, 11, 1, 1]), exhibits=(focus,)
    )
    scene = draw(
        document,
        run=run_document(document),
        step=step,
        overlays=[Marks(np.array([2]), Mark.MOVED)],
    )
    assert keyed(scene, "mark FOCUS").xy.tolist() == [[9, 0]]
    assert keyed(scene, "mark MOVED").xy.tolist() == [[0, 1]]
    fills = [style.fill for style in styles(scene)]
    assert fills[1:4] == [LOOK.cluster_colour(0), LIGHT.unlabelled, LOOK.cluster_colour(11)]
    assert scene.remark == "1 row is not drawn, because a value is missing."


def test_validation_rows_and_missing_values_are_recognisable():
    document = two_groups()
    values = np.column_stack([document.values, [np.nan, 0, 0, 0, 0, 0, 0]])
    document = replace(document, values=values, features=("x", "y", "z"))
    document = edits.set_role(document, [1], Role.VALIDATION)
    assert len(set(styles(draw(document))[:3])) == 3
    assert {"Validation point", "Missing value, row left out"} < set(legend(draw(document)))
    assert "Missing value, filled in" in legend(draw(edits.configure(document, missing="mean")))


def test_links_show_their_kind_weight_and_state():
    links = Links.of([(0, 1), (0, 2), (0, 3), (0, 4)], [1, 0, 1, 1], [1, 1, 5, 1], [1, 1, 1, 0])
    scene = draw(edits.add_links(two_groups("kmeans"), links))
    line_to = {tuple(lines.ends[0]): lines for lines in of_type(scene, Lines)}
    must, cannot, heavy, off = (line_to[end] for end in [(1, 0), (0, 1), (9, 0), (10, 0)])
    assert not must.dashes and cannot.dashes
    assert heavy.width > must.width and off.colour[7:] < must.colour[7:]
    crosses = [m for m in of_type(scene, Markers) if m.styles[0].symbol == "cross"]
    assert [each.xy.tolist() for each in crosses] == [[[0, 0.5]]]


def test_only_active_broken_links_turn_red():
    links = Links.of([(0, 1), (0, 3), (1, 4), (4, 5)], [1, 1, 1, 0], active=[1, 1, 0, 1])
    scene = finished(edits.add_links(two_groups("kmeans"), links))
    red = [lines for lines in of_type(scene, Lines) if lines.colour.startswith(LIGHT.bad)]
    assert {tuple(end) for lines in red for end in lines.ends} == {(9, 0), (10, 1)}
    assert "Broken link" in legend(scene)


def test_a_contradiction_is_lit():
    links = Links.of([(0, 1), (1, 2), (0, 2), (3, 4)], [1, 1, 0, 1])
    document = edits.add_links(two_groups("cop"), links)
    scene = draw(document, run=run_document(document))
    assert keyed(scene, "mark PROBLEM").xy.tolist() == document.values[:3].tolist()
    assert [len(s.starts) for s in of_type(scene, Lines) if "LIT" in s.key] == [3]


def test_every_mark_and_every_stroke_has_its_own_look():
    document, row, pair = two_groups(), np.array([0]), np.array([[0, 3]])
    marks = {keyed(draw(document, overlays=[Marks(row, m)]), f"mark {m.name}").styles for m in Mark}
    lines = [of_type(draw(document, overlays=[Pairs(pair, s)]), Lines)[0] for s in Stroke]
    assert len(marks) == len(Mark)
    assert len({(each.colour, each.width, each.dashes) for each in lines}) == len(Stroke)


@pytest.mark.parametrize(
    ("metric", "order"), [("euclidean", 2), ("manhattan", 1), ("chebyshev", np.inf)]
)
def test_a_ball_follows_the_metric_and_the_scale(metric, order):
    document = edits.configure(two_groups(), scale="minmax")
    (outline,) = of_type(draw(document, overlays=[Ball(np.array([0.5, 0.5]), 0.2, metric)]), Path)
    assert np.allclose(np.linalg.norm((outline.xy - (5, 0.5)) / (10, 1), order, axis=1), 0.2)


def test_a_slice_hides_the_ball_and_the_map_and_says_so():
    document = new_document(np.eye(3), labels=np.zeros(3, int), classes=(PointClass("A"),))
    scene = draw(document, overlays=[Ball(np.zeros(3), 1.0, "euclidean")])
    assert not of_type(scene, Path)
    assert "no circle is drawn" in scene.remark and "The map is hidden" in scene.remark
    assert draw(document, View(show_map=False)).remark == ""


def test_an_ellipse_has_the_radii_of_the_columns_on_show():
    ellipses = Ellipses(np.zeros((1, 3)), np.array([1.0, 2.0, 3.0]))
    scene = draw(new_document(np.eye(3)), View(axes=(2, 0)), overlays=[ellipses])
    assert np.allclose(of_type(scene, Path)[0].xy.max(axis=0), (3, 1), atol=1e-3)
    assert "shadows" in scene.remark


def test_lengths_are_written_apart_and_in_the_readers_language():
    i18n.set_language("fr")
    fan = Segments(
        np.zeros(2), np.array([(9.0, 0), (9, 0.01)]), Stroke.CHOSEN, np.array([1.5, 2.5])
    )
    (lengths,) = of_type(draw(two_groups(), View(show_names=False), overlays=[fan]), Labels)
    assert lengths.texts == ("1,5", "2,5")
    assert np.linalg.norm(lengths.xy[0] - lengths.xy[1]) > 0.2


def test_centres_placed_by_hand_show_for_a_method_that_reads_them():
    start = np.array([(20.0, -5.0)])
    document = edits.configure(edits.set_start(two_groups("kmeans"), start), scale="standard")
    scene = draw(document)
    assert np.allclose(keyed(scene, "centres").xy, start) and "C1" in texts(scene)
    assert scene.bounds[1] > 20 and scene.bounds[2] < -5
    assert keyed(draw(edits.configure(document, algorithm="knn")), "centres") is None


def test_an_embedding_moves_the_points_and_their_links():
    document = edits.link(two_groups("kmeans"), 0, 5, True)
    coordinates = np.arange(12.0).reshape(6, 2) * 100
    step = Step("", msg("Point"), Level.PHASE, coordinates=coordinates)
    scene = draw(document, View(bounds=(0, 1, 0, 1)), run=run_document(document), step=step)
    xy = keyed(scene, "points").xy
    assert np.array_equal(xy[:6], coordinates) and np.isnan(xy[6]).all()
    assert of_type(scene, Lines)[0].ends.tolist() == [[1000, 1100]] and scene.bounds[1] > 1000


def test_the_map_is_hidden_while_other_values_of_k_are_on_trial():
    document = edits.configure(make_sample("blobs", 30), algorithm="choose_k")
    run, background = run_document(document), Raster(np.zeros((1, 1, 4), np.uint8), (0, 1, 0, 1))
    shown = [
        background in draw(document, run=run, step=step, background=background).shapes
        for step in Timeline(run.trace, Level.ITERATION)
    ]
    assert shown[-1] and not any(shown[1:-1])


def test_names_show_when_few_asked_for_or_spoken_of():
    crowd, focus = make_sample("blobs", 1000), [Marks(np.array([7]), Mark.FOCUS)]
    assert texts(finished(two_groups())) >= {"X1", "X6", "X7 → B"}
    assert texts(draw(two_groups(), View(show_names=False))) == set()
    assert texts(draw(crowd, overlays=focus)) == {"X8"}
    assert "Zoom in" in draw(crowd, View(show_names=True)).remark
    x, y = crowd.values[0]
    assert "X1" in texts(
        draw(crowd, View(show_names=True, bounds=(x - 0.1, x + 0.1, y - 0.1, y + 0.1)))
    )


def test_close_points_are_named_on_different_sides():
    scene = draw(new_document([(0, 0), (5, 5), (5.01, 5), (10, 10)]))
    anchors = {text: s.anchor for s in of_type(scene, Labels) for text in s.texts}
    assert anchors["X2"] != anchors["X3"]


def test_marked_points_that_crowd_each_other_are_named_once_zoomed_in():
    huddle = np.column_stack([np.arange(10), np.arange(10)]) / 100
    document = new_document(np.vstack([huddle, np.full((40, 2), 10)]))
    marks = [Marks(np.arange(10), Mark.RELATED)]
    assert 0 < len(texts(draw(document, overlays=marks))) < 10
    assert len(texts(draw(document, View(bounds=(0, 0.1, 0, 0.1)), overlays=marks))) == 10


def test_the_legend_lists_only_what_is_shown_and_is_capped():
    assert legend(draw(edits.delete_points(two_groups(), [0, 1, 2, 6]))) == ["B"]
    classes = tuple(PointClass(f"class {index}") for index in range(200))
    document = new_document(np.zeros((200, 2)), labels=np.arange(200), classes=classes)
    assert legend(draw(document))[9:] == ["class 9", "and 190 others"]
    assert styles(draw(document))[199].fill == LOOK.class_colour(classes, 199)


def test_a_large_scene_keeps_its_arrays_and_thins_only_long_links():
    rng = np.random.default_rng(0)
    document = edits.configure(make_sample("blobs", 20_000), algorithm="kmeans")
    tangled = edits.add_links(document, Links.of(rng.integers(20_000, size=(5000, 2))))
    run = run_document(tangled)
    first, last = (draw(tangled, run=run, step=run.trace.entries[i]) for i in (0, -1))
    assert keyed(first, "points").xy is keyed(last, "points").xy
    assert keyed(last, "points").style_of.itemsize == 1
    links = [next(s for s in of_type(each, Lines) if "links" in s.key) for each in (first, last)]
    assert links[0] is links[1]
    assert f"Only {len(of_type(first, Lines)[0].starts)} of the 5000 links" in first.remark

    chain = new_document(np.linspace((0, 0), (1, 1), 5000))
    scene = draw(edits.add_links(chain, Links.of(np.arange(4999)[:, None] + (0, 1))))
    assert len(of_type(scene, Lines)[0].starts) == 4999 and not scene.remark


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("algorithm", KEYS)
def test_every_step_of_every_algorithm_can_be_drawn(algorithm, columns):
    document = edits.add_points(make_sample("blobs", 14), [(5, 5)], role=Role.QUERY)
    values = np.column_stack([document.values, document.values.prod(axis=1)])[:, :columns]
    document = replace(document, values=values, features=("x", "y", "z")[:columns])
    document = edits.add_links(document, Links.of([(0, 3), (1, 3), (1, 2)], [1, 1, 0]))
    document = edits.configure(document, algorithm=algorithm, scale="standard")
    run, view = run_document(document), View(axes=None if columns == 3 else (0, 1))
    steps = {(step.line, step.level): step for step in Timeline(run.trace, Level.POINT)}
    assert steps and run.error is None
    for step in steps.values():
        scene = draw(document, view, run=run, step=step)
        assert len(styles(scene)) == len(document)
        plots = [each for each in step.exhibits if isinstance(each, Plot)]
        for each in (scene, *(plot_scene(plot, LOOK, document.classes) for plot in plots)):
            left, right, bottom, top = each.bounds
            assert left < right and bottom < top


def overlapping_texts(scene):
    """Pairs of texts whose boxes share more than a sliver on the nominal canvas."""
    scale, boxes = pixels_per_unit(scene.bounds, scene.aspect, (760, 430)), []
    for labels in of_type(scene, Labels):
        for xy, text in zip(labels.xy, labels.texts, strict=True):
            size = np.array([0.6 * len(text), 0.8]) * labels.size
            corner = xy * scale + labels.offset - size * labels.anchor
            boxes.append((text, corner, corner + size))
    return [
        (a[0], b[0])
        for a, b in combinations(boxes, 2)
        if (np.minimum(a[2], b[2]) - np.maximum(a[1], b[1]) > 2).all()
    ]


@pytest.mark.parametrize("name", ["1-learning", "2-voting", "4-bad-data", "5-scale", "course"])
def test_no_name_or_length_is_written_over_another(name):
    if name == "course":
        document = edits.configure(course_example().document, algorithm="knn")
        document = edits.set_options(document, k=10)
    else:
        document = lessons()[name].document
    run = run_document(document)
    for step in Timeline(run.trace, Level.PHASE):
        assert overlapping_texts(draw(document, run=run, step=step)) == []


def test_a_length_is_written_on_the_side_away_from_the_next_line():
    ends = np.array([(9.0, 0), (9, 0.4)])
    fan = Segments(np.zeros(2), ends, Stroke.CHOSEN, np.array([9.0, 9.01]))
    (lengths,) = of_type(draw(two_groups(), View(show_names=False), overlays=[fan]), Labels)
    (_, low), (x, high) = lengths.xy
    assert low < 0 and high > 0.4 * x / 9


def test_crowded_names_are_dropped_unless_all_are_asked_for():
    document = new_document([(0, 0), (10, 10), *[(5, 5)] * 12])
    assert {"X1", "X2"} < texts(draw(document)) and len(texts(draw(document))) < 14
    assert len(texts(draw(document, View(show_names=True)))) == 14


def test_a_query_is_drawn_above_the_rings_of_its_neighbours():
    crowd = edits.add_points(two_groups(), np.random.default_rng(0).random((50, 2)), 0)
    keys = [shape.key for shape in of_type(finished(crowd), Markers)]
    assert keys.index("stars") > keys.index("mark RELATED")


def test_many_lit_points_get_smaller_rings_than_one():
    crowd = make_sample("blobs", 600)
    one, many = (
        keyed(draw(crowd, overlays=[Marks(np.arange(count), Mark.FOCUS)]), "mark FOCUS").styles[0]
        for count in (1, 100)
    )
    assert many.size < 0.7 * one.size


def test_the_map_waits_for_the_vote():
    run = run_document(document := two_groups())
    background = Raster(np.zeros((2, 2, 4), np.uint8), (0, 10, 0, 1))
    mapped = [
        step.line
        for step in Timeline(run.trace, Level.POINT)
        if background in draw(document, run=run, step=step, background=background).shapes
    ]
    assert mapped == ["decide", "done"]


@pytest.mark.parametrize("count", [12, 300, 4000])
def test_links_are_drawn_over_the_trails(count):
    document = new_document(np.random.default_rng(0).uniform(0, 10, (count, 2)))
    document = edits.add_links(document, Links.of([(0, 1)], [True]))
    run = run_document(edits.set_options(edits.configure(document, algorithm="cop"), k=2))
    step = run.trace.entries[-1]
    scenes = [draw(run.document, View(show_trails=on), run=run, step=step) for on in (True, False)]

    def under_the_link(scene):
        return [getattr(shape, "key", "") for shape in scene.shapes].index("links 2 True")

    added = len(scenes[0].shapes) - len(scenes[1].shapes)
    assert 0 < added == under_the_link(scenes[0]) - under_the_link(scenes[1])


def test_the_note_on_stacked_points_quotes_a_count_that_is_drawn():
    assert "×" not in draw(new_document([(0, 0), (1, 1)])).remark
    assert draw(new_document([(0, 0)] * 3 + [(1, 1)])).remark == "“×3” marks 3 points on one spot."


def test_an_empty_figure_has_no_key_for_a_map():
    def keys(document):
        return [
            str(each.text)
            for each in canvas_scene(document, View(), LOOK, stands_alone=True).legend
        ]

    assert "Background: predicted class" in keys(two_groups())
    assert "Background: predicted class" not in keys(edits.clear(two_groups()))
