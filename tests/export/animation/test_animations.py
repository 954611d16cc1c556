from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.core.narration.steps import Level
from knnlab.core.narration.trace import Timeline
from knnlab.document import edits
from knnlab.document.model import new_document
from knnlab.document.run import run_document
from knnlab.document.view import View
from knnlab.examples.samples import make_sample
from knnlab.export.animation import save_animation
from knnlab.export.figure.steps import StepPages
from knnlab.export.figure.style import FigureStyle
from knnlab.scene.appearance import LIGHT, channels

SMALL = FigureStyle(width=420, height=330, dpi=96, names=False)


def test_a_gif_glides_and_leaves_time_to_read(tmp_path, run):
    count = save_animation(run, View(), tmp_path / "run.gif", SMALL)
    steps = list(Timeline(run.trace, Level.ITERATION))
    with Image.open(tmp_path / "run.gif") as gif:
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
        colours = {colour for _, colour in gif.convert("RGBA").getcolors()}
        assert gif.size == (420, 330) and gif.info["loop"] == 0
    pauses = [each for each in durations if each > 500]
    assert count == len(steps) == len(pauses) < len(durations)
    assert all(pause > 40 * len(str(s.message)) for pause, s in zip(pauses, steps, strict=True))
    assert set(map(channels, (LIGHT.paper, *LIGHT.clusters[:2]))) < colours


def test_the_axes_hold_still_from_step_to_step(run):
    steps, pages = (
        list(Timeline(run.trace, Level.POINT)),
        StepPages(run.document, View(), SMALL, run, Control()),
    )
    assert len({pages.page(step).panels[0].box for step in steps}) > 1
    pages.hold_still(steps)
    assert len({pages.page(step).panels[0].box for step in steps}) == 1


def test_frames_are_numbered_by_step_and_replace_only_earlier_frames(tmp_path, run):
    save_animation(run, View(), tmp_path, SMALL, level=Level.POINT, last=2, frame_format="svg")
    for name in ("step-009.png", "notes.txt"):
        (tmp_path / name).write_text("earlier")
    style = replace(SMALL, width=1500, names=None)
    save_animation(
        run, View(), tmp_path, style, level=Level.POINT, first=2, last=3, frame_format="svg"
    )
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names == ["notes.txt", "step-002.svg", "step-003.svg", "step-009.png"]
    words = " ".join(n.text for n in ElementTree.parse(tmp_path / names[2]).findall(".//{*}text"))
    assert str(Timeline(run.trace, Level.POINT)[3].message) in words


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_the_users_files_outlive_frames_of_a_like_name(tmp_path, run, kind):
    def export(first, last):
        steps = {"level": Level.POINT, "first": first, "last": last}
        save_animation(run, View(), tmp_path, SMALL, **steps, frame_format=kind)
        return sorted(path.stem for path in tmp_path.iterdir())

    (own := tmp_path / f"step-003.{kind}").write_text("mine")
    export(0, 1)
    (tmp_path / f"step-2024.{kind}").write_bytes((tmp_path / f"step-000.{kind}").read_bytes())
    assert export(1, 1) == ["step-001", "step-003", "step-2024"]
    with pytest.raises(InputError, match=r"step-003.* would be overwritten"):
        export(2, 3)
    assert own.read_text() == "mine" and len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("name", ["run.gif", "run.html", "frames"])
def test_progress_is_told_and_cancelling_leaves_nothing(tmp_path, run, name):
    shares = []

    def cancel_at_the_second_step(share, _):
        shares.append(share)
        if share:
            control.cancel()

    control = Control(cancel_at_the_second_step)
    with pytest.raises(Cancelled):
        save_animation(run, View(), tmp_path / name, replace(SMALL, names=None), control=control)
    assert shares[0] == 0 < shares[-1] < 1 and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "choices", "cause"),
    [
        ("run.mp4", {}, r"\.gif file"),
        ("frames", {"frame_format": "jpg"}, r"\.gif file"),
        ("run.gif", {"first": 2, "last": 1}, "not a range"),
        ("run.html", {"last": 99}, "not a range"),
        (
            "run.gif",
            {"style": FigureStyle(width=6000, height=6000), "level": Level.POINT},
            "at most 11 steps",
        ),
        ("nowhere/frames", {}, "no such file or folder"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(tmp_path, run, name, choices, cause):
    with pytest.raises(InputError, match=cause):
        save_animation(run, View(), tmp_path / name, **choices)
    assert not list(tmp_path.iterdir())


def test_too_many_steps_or_none_are_refused(tmp_path):
    long = run_document(edits.configure(make_sample("blobs", 3000), algorithm="kmeans"))
    with pytest.raises(InputError, match="at most 2000 steps"):
        save_animation(long, View(), tmp_path / "run.html", level=Level.POINT)
    empty = run_document(edits.configure(new_document(np.empty((0, 2))), algorithm="kmeans"))
    with pytest.raises(InputError, match="no points"):
        save_animation(empty, View(), tmp_path / "run.html")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "count"), [("a.gif", 1), ("frames", 1), ("a.html", 0)])
def test_letters_that_the_typeface_lacks_give_one_note(tmp_path, run, name, count):
    notes, run = [], run_document(edits.rename_point(run.document, 1, "東京"))
    save_animation(run, View(), tmp_path / name, last=0, on_note=notes.append)
    assert len(notes) == count and all("京 東" in str(note) for note in notes)
