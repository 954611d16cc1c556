"""Ask me never gives the answer away, when the rows are pictures or texts."""

import re

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QAbstractItemView, QLabel

from knnlab.files.opening import open_data
from knnlab.files.tables.options import ReadOptions
from knnlab.scene.shapes import Labels
from knnlab.ui.ask import loop as questions
from knnlab.ui.widgets.row_preview import point_tooltip


def write_picture(path, kind, number):
    pixels = np.random.default_rng(number).integers(60, size=(8, 8), dtype=np.uint8)
    Image.fromarray(pixels + np.uint8(150 * kind)).save(path.with_suffix(".png"))


def write_text(path, kind, number):
    words = ["purrs softly milk", "barks loudly bone"][kind]
    path.with_suffix(".txt").write_text(f"{words} word{number} word{number + 1}")


def words_on_show(user):
    scene = user.canvas.target
    words = [str(entry) for entry in scene.legend]
    words += [text for shape in scene.shapes if isinstance(shape, Labels) for text in shape.texts]
    words += [point_tooltip(user.session, row).split('">')[-1] for row in range(len(user.document))]
    for label in user.window.findChildren(QLabel):
        words += [label.text(), label.toolTip()] if label.isVisible() else []
    for model in (v.model() for v in user.window.findChildren(QAbstractItemView) if v.isVisible()):
        cells = (model.index(line, 0) for line in range(model.rowCount()))
        words += [str(cell.data()) for cell in cells]
    return " ".join(words)


@pytest.mark.parametrize("write", [write_picture, write_text])
def test_nothing_tells_the_class(user, tmp_path, monkeypatch, write):
    monkeypatch.setattr(questions, "READING_SECONDS", 0)
    for kind, name in enumerate(("cats", "dogs")):
        (tmp_path / name).mkdir()
        for number in range(6):
            write(tmp_path / name / f"{name[:3]}_{number}", kind, 6 * kind + number)
    user.session.open(open_data(tmp_path, ReadOptions(words=write is write_text)).lab)
    user.settle()
    telling = re.compile(r"\b(cat|dog)(s|_\d)|\bX\d")
    assert telling.search(words_on_show(user))
    user.session.arrange(pages=False)
    user.choose("Sort by answering")
    for key in ("D", "S"):
        user.settle()
        assert not telling.findall(words_on_show(user))
        points = user.canvas.markers("points")
        assert len({points.styles[each].symbol for each in points.style_of}) == 1
        user.keys(key)
    assert len(user.document.links) == 2
    user.show_tab("result")
    user.settle()
    assert "cats" in words_on_show(user)
