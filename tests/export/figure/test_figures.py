import re
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image

from knnlab import i18n
from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.document.view import View
from knnlab.examples.samples import make_sample
from knnlab.export.figure.lettering import text_at, text_width
from knnlab.export.figure.page import Page, lay_out
from knnlab.export.figure.painter import paint_pixels
from knnlab.export.figure.saving import save_figure
from knnlab.export.figure.steps import StepPages
from knnlab.export.figure.style import PRESETS, FigureStyle
from knnlab.scene.appearance import LIGHT, channels
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.shapes import Labels
from tests.export.drawing import save_step_figure

SMALL = FigureStyle(width=600, height=400, dpi=96)
NO_MAP = View(show_map=False, show_names=False)


def svg_texts(path):
    return [node.text for node in ElementTree.parse(path).findall(".//{*}text")]


def picture(tmp_path, document, view=NO_MAP, style=SMALL):
    """The pixels of a PNG, and a function that reads the one at a place of the plot."""
    save_step_figure(document, view, tmp_path / "figure.png", style)
    pixels = np.array(Image.open(tmp_path / "figure.png"))
    panel = StepPages(document, view, style, None, Control()).page(None).panels[0]

    def at(*xy):
        x, y = panel.pixels(np.array(xy)).astype(int)
        return tuple(pixels[-1 - y, x].tolist())

    return pixels, at


def test_a_png_has_the_size_and_resolution_asked_for(tmp_path, document):
    save_step_figure(document, NO_MAP, tmp_path / "paper.PNG", PRESETS["paper"])
    with Image.open(tmp_path / "paper.PNG") as image:
        assert image.size == (1004, 827) and round(image.info["dpi"][0]) == 300


def test_points_are_painted_where_the_scene_puts_them(tmp_path, document):
    _, at = picture(tmp_path, document)
    assert [at(*xy) for xy in document.values[::2]] == list(map(channels, LIGHT.classes[:4]))


def test_the_map_lies_the_right_way_up_behind_the_points(tmp_path, document):
    document = edits.set_options(document, k=1)
    _, at = picture(tmp_path, document, View(show_names=False))
    for place, label in (((0.5, -0.5), 0), ((1.3, 2.7), 1), ((9.3, -0.7), 2), ((8.7, 2.7), 3)):
        tint = 255 + 0.2 * (np.array(channels(LIGHT.classes[label])) - 255)
        assert np.allclose(at(*place), tint, atol=2)


def test_greyscale_and_transparency(tmp_path, document):
    document = edits.change_class(document, 0, replace(document.classes[0], colour="#ff0000"))
    pixels, at = picture(
        tmp_path, document, View(), replace(SMALL, greyscale=True, transparent=True)
    )
    assert np.ptp(pixels[..., :3], axis=2).max() == 0 and pixels[0, 0, 3] == 0
    assert np.diff(sorted(at(*xy)[0] for xy in document.values[::2])).min() > 30


def test_an_svg_holds_vectors_and_users_text_as_text(tmp_path, run, awkward_names):
    path, step = tmp_path / "step.svg", run.trace.entries[-1]
    style = replace(PRESETS["slide"], title="50% of $x$ & \x01more")
    with matplotlib.rc_context({"text.usetex": True, "svg.fonttype": "path"}):
        save_step_figure(run.document, View(), path, style, run=run, step=step)
    assert {*awkward_names, "C1", "50% of $x$ & more"} < set(svg_texts(path))
    assert str(step.message) in " ".join(svg_texts(path))
    assert "<image" not in path.read_text()


def test_legend_caption_and_names_can_be_left_out(tmp_path, run):
    style = replace(SMALL, legend=False, caption=False, names=False)
    path = tmp_path / "bare.svg"
    save_step_figure(run.document, View(), path, style, run=run, step=run.trace.entries[-1])
    assert {text for text in svg_texts(path) if not re.fullmatch(r"−?\d+", text)} == {
        "x",
        "y",
        "C1",
        "C2",
    }


def test_a_pdf_has_its_size_a_real_font_and_no_image(tmp_path, document):
    save_step_figure(document, NO_MAP, tmp_path / "paper.pdf", PRESETS["paper"])
    content = (tmp_path / "paper.pdf").read_bytes()
    size = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+)", content).groups()
    assert [float(side) / 72 * 2.54 for side in size] == pytest.approx([8.5, 7], abs=0.01)
    assert b"/CIDFontType2" in content and b"/Subtype /Image" not in content


def test_ticks_follow_the_language(tmp_path, document):
    i18n.set_language("fr")
    save_step_figure(document, replace(NO_MAP, bounds=(-1, 1, 0, 1)), tmp_path / "fr.svg", SMALL)
    assert "−0,4" in svg_texts(tmp_path / "fr.svg")


def test_a_large_cloud_makes_a_small_file_whose_text_is_text(tmp_path):
    save_step_figure(make_sample("blobs", 200_000), NO_MAP, tmp_path / "cloud.svg")
    assert (tmp_path / "cloud.svg").stat().st_size < 400_000
    assert "A" in svg_texts(tmp_path / "cloud.svg")


def test_a_grid_has_a_panel_for_each_scene_and_one_legend(tmp_path, document):
    scenes = [replace(canvas_scene(document, NO_MAP, SMALL.appearance), title=t) for t in "PQRST"]
    save_figure(scenes, tmp_path / "grid.svg", SMALL)
    texts = svg_texts(tmp_path / "grid.svg")
    assert set("PQRST") < set(texts) and texts.count("Must-link") == 1


@pytest.mark.parametrize("style", [*PRESETS.values(), FigureStyle(width=100, height=500, dpi=300)])
def test_long_text_stays_on_the_page(document, style):
    style = replace(style, title="word " * 80, caption=True)
    page = lay_out(
        [canvas_scene(document, View(), style.appearance)], style, "W" * 500 + " and so on" * 200
    )
    for text in (shape for shape in page.furniture if isinstance(shape, Labels)):
        (x, y), width = text.xy[0], text_width(text.texts[0], text.size, text.bold)
        assert x + width <= page.size[0] and 0 < y <= page.size[1]
    assert page.panels[0].box.height > 30


@pytest.mark.parametrize(
    "size",
    [
        {"width": 0},
        {"width": float("nan")},
        {"width": 9000, "height": 9000},
        {"width": 200, "height": 100, "unit": "cm"},
        {"width": 5000, "height": 100},
        {"dpi": 0},
    ],
)
def test_an_absurd_size_is_refused(size):
    with pytest.raises(InputError):
        FigureStyle(**size)


def test_a_preview_is_the_same_page_in_fewer_pixels():
    preview = PRESETS["paper"].at_most(400)
    assert 400 <= preview.pixels[0] < 410
    assert preview.page_size() == pytest.approx(PRESETS["paper"].page_size())


def test_a_refused_or_cancelled_export_leaves_the_old_file(tmp_path, document):
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        save_step_figure(document, NO_MAP, tmp_path / "figure.jpg")
    with pytest.raises(InputError, match="no such file or folder"):
        save_step_figure(document, NO_MAP, tmp_path / "nowhere" / "figure.svg")
    path, control = tmp_path / "figure.svg", Control()
    path.write_text("old")
    control.cancel()
    with pytest.raises(Cancelled):
        save_step_figure(document, NO_MAP, path, control=control)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_name_in_hebrew_reads_from_right_to_left():
    def ink(text):
        style = FigureStyle(width=300, height=100, dpi=96)
        page = Page((300, 100), (), (text_at(20, 20, text, "#000000", 60, (0, 0)),))
        return paint_pixels(page, style, Control())[..., 0] < 128

    # Lamed rises above the other letters. It comes first, so it must stand on the right.
    word = ink("\u05dc\u05dd\u05dd\u05dd")
    top = word[word.any(axis=1)][0]
    assert np.flatnonzero(top).mean() > np.flatnonzero(word.any(axis=0)).mean()
