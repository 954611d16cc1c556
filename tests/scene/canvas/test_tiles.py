from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from knnlab.core.links import Links
from knnlab.core.narration.exhibits import marked
from knnlab.document import edits
from knnlab.document.model import Column, PointClass, new_document
from knnlab.document.sources import Pixels
from knnlab.document.view import View
from knnlab.scene.appearance import LIGHT, Appearance
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.canvas.tiles import placed_tiles, text_lines
from knnlab.scene.shapes import Tiles
from tests.export.drawing import save_step_figure
from tests.scene.rows.test_row_pictures import encoded

SIZE = (600, 600)


def cloud(count=3000, **fields):
    values = np.random.default_rng(0).uniform(0, 10, (count, 2))
    classes, labels = (PointClass("A"), PointClass("B")), np.arange(count, dtype=np.int32) % 2
    return new_document(values, classes=classes, labels=labels, **fields)


def worded(texts):
    column = Column("text", np.array(texts, dtype=object))
    return cloud(len(texts), other_columns=(column,), text_column="text")


PIXELS = cloud(source=Pixels(2, 1))


def tiles(document, bounds=(0, 10, 0, 10), overlays=(), **view):
    scene = canvas_scene(document, View(bounds=bounds, **view), Appearance(), overlays=overlays)
    shapes = [shape for shape in scene.shapes if isinstance(shape, Tiles)]
    return {tile.row: tile for shape in shapes for tile in placed_tiles(shape, bounds, SIZE)}


@pytest.mark.parametrize("document", [PIXELS, worded(["some words"] * 3000)])
def test_tiles_stay_apart_and_inside_and_the_focus_has_one(document):
    focus = np.argsort(np.hypot(*(document.values - 5).T))[:3]
    placed = tiles(document, overlays=[marked(focus)])
    assert set(focus) < set(placed) and len(placed) > 2 * len(focus)
    for a, b in combinations(placed.values(), 2):
        assert 2 * abs(a.x - b.x) >= a.width + b.width or 2 * abs(a.y - b.y) >= a.height + b.height
    for row, tile in placed.items():
        assert tile.width / 2 <= tile.x <= SIZE[0] - tile.width / 2
        assert tile.point == pytest.approx(60 * document.values[row])
        assert tile.colour == LIGHT.classes[row % 2]


def test_a_zoom_shows_more_and_a_pan_keeps_those_on_show():
    def in_middle(placed):
        return {row for row in placed if (np.abs(PIXELS.values[row] - 5) < 1).all()}

    near = in_middle(tiles(PIXELS, (3, 7, 3, 7)))
    assert len(near) > 2 * len(in_middle(tiles(PIXELS)))
    assert in_middle(tiles(PIXELS, (3.3, 7.3, 2.9, 6.9))) == near


def test_plain_points_have_none_and_the_view_can_hide_them():
    assert not tiles(cloud()) and not tiles(PIXELS, show_pictures=False)
    assert list(tiles(PIXELS, overlays=[marked(7)], show_names=True)) == [7]


def test_a_text_is_wrapped_then_cut():
    assert text_lines("one two three", 9, len) == ["one two", "three"]
    assert text_lines("one two three four five", 9, len) == ["one two", "three fo…"]
    assert text_lines("x" * 999, 4, len) == ["xxxx", "xxx…"]


def test_a_figure_carries_the_pictures(tmp_path):
    thumbnails = np.array([encoded("PNG", (40, 40), (255, 0, 255))] * 5, dtype=object)
    document = edits.configure(cloud(5, pictures=thumbnails), algorithm="kmeans")
    for view, is_shown in ((View(), True), (replace(View(), show_pictures=False), False)):
        save_step_figure(document, view, path := tmp_path / "figure.png")
        pixels = np.asarray(Image.open(path).convert("RGB"))
        assert ((pixels == (255, 0, 255)).all(axis=2).sum() > 5000) == is_shown


def test_a_figure_carries_the_texts_as_text(tmp_path):
    document = worded(["<b>$a_$</b>", "", "two\nlines"])
    view = View(bounds=(-5, 15, -5, 15), show_map=False)
    save_step_figure(document, view, path := tmp_path / "figure.svg")
    assert {"<b>$a_$</b>", "two lines"} <= set(ElementTree.parse(path).getroot().itertext())


def test_links_pass_under_the_pictures():
    document = edits.add_links(
        cloud(40, source=Pixels(2, 1)), Links.of([(0, 1), (2, 3)], [True, False])
    )
    shapes = canvas_scene(document, View(), Appearance()).shapes
    links = [n for n, shape in enumerate(shapes) if getattr(shape, "key", "").startswith("links")]
    assert len(links) == 3
    assert max(links) < min(n for n, shape in enumerate(shapes) if isinstance(shape, Tiles))
