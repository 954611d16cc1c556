from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

from knnlab.analysis.compare import outcome_of
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.document import edits
from knnlab.document.model import Settings, new_document
from knnlab.document.view import Lab
from knnlab.examples.samples import make_sample
from knnlab.export.figure.methods import figure_scene
from knnlab.ui.compare import dialog as compare
from knnlab.ui.compare.dialog import KIND, show_compare


@pytest.fixture
def dialog(qtbot, session, settle):
    values = [[0, 0], [1, 0], [3, 0], [9, 0], [10, 1], [9, 20], [10, 21]]
    document = new_document(values, links=Links.of([(0, 2)], False), settings=Settings("cop"))
    session.open(Lab(document))
    parent = QWidget()
    parent.resize(1280, 720)
    qtbot.addWidget(parent)
    dialog = show_compare(session, parent)
    assert show_compare(session, parent) is dialog
    yield dialog
    parent.close()


def shown(dialog):
    return {key: view for key, view in dialog.views.items() if view.isVisible()}


def scores(view):
    texts = [view.scores.itemAt(index).widget().text() for index in range(view.scores.count())]
    return dict(zip(texts[::2], texts[1::2], strict=True))


def test_each_ticked_method_shows_its_picture_and_scores(qtbot, dialog, settle):
    settle()
    assert list(shown(dialog)) == ["kmeans", "fixed", "cop", "medoids", "spectral"]
    assert scores(dialog.views["kmeans"])["Broken"] == "1/1"
    assert scores(dialog.views["cop"])["Broken"] == "0/1"
    assert scores(dialog.views["cop"])["Moved"] == "1"
    kept = dialog.outcomes["cop"]
    for key in ("kmeans", "fixed", "pck"):
        qtbot.mouseClick(dialog.boxes[key], Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    settle()
    assert list(shown(dialog)) == ["kmeans", "cop", "medoids", "spectral", "pck"]
    assert all(view.plot.shown.shapes for view in shown(dialog).values())
    assert dialog.outcomes["cop"] is kept


def test_an_edit_clears_the_old_results_at_once_and_a_failure_says_why(dialog, session, settle):
    settle()
    session.edit("", edits.add_links(session.document, Links.of([(0, 2)], True)))
    assert not any(view.plot.shown.shapes or scores(view) for view in shown(dialog).values())
    assert {view.notes.text() for view in shown(dialog).values()} == {"Waiting…"}
    assert not dialog.export.isEnabled()
    settle()
    assert "both a must-link and a cannot-link" in dialog.views["cop"].notes.text()
    assert scores(dialog.views["kmeans"])["Broken"] == "1/2"


def test_a_cancelled_comparison_can_be_resumed(qtbot, dialog, session, settle):
    while not dialog.resume.isVisible():
        session.jobs.cancel(KIND)
        qtbot.wait(1)
        if dialog.export.isEnabled():  # every job finished before its cancellation
            session.edit("", edits.new_start(session.document))
    assert dialog.views["spectral"].notes.text() == "Cancelled."
    qtbot.mouseClick(dialog.resume, Qt.MouseButton.LeftButton)
    settle()
    assert dialog.export.isEnabled()


def test_closing_stops_the_work(dialog, session):
    dialog.close()
    session.edit("", edits.set_values(session.document, [0], np.ones(2)))
    assert session.jobs.control(KIND) is None


def test_export_takes_every_picture_with_its_title_and_scores(
    qtbot, dialog, session, settle, monkeypatch
):
    scenes = []
    monkeypatch.setattr(
        compare,
        "export_scenes",
        lambda _, __, build, name: scenes.extend(build(session.appearance)),
    )
    settle()
    qtbot.mouseClick(dialog.export, Qt.MouseButton.LeftButton)
    assert ["Broken\u00a00/1" in scene.subtitle for scene in scenes[:4]] == [
        False,
        True,
        True,
        True,
    ]
    assert scenes[0].title == "K-means"


def test_the_curve_tab_draws_the_ticked_methods_that_take_answers(qtbot, session, dialog, settle):
    session.open(Lab(edits.configure(make_sample("blobs", 30), algorithm="cop")))
    bar, page = dialog.tabs.tabBar(), dialog.curve
    qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(1).center())
    for key in ("fixed", "medoids", "spectral", "spread"):
        qtbot.mouseClick(dialog.boxes[key], Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    page.questions.setValue(2)
    qtbot.mouseClick(page.start, Qt.MouseButton.LeftButton)
    settle()
    drawn = {(each.algorithm, each.strategy) for each in page.outcome}
    assert drawn == {("cop", "margin"), ("spread", "doubt")} and len(page.plot.shown.legend) == 2
    session.edit("", edits.add_links(session.document, Links.of([(0, 1)])))
    settle()
    assert "has changed" in page.status.text() and page.figure.isEnabled()


def test_spread_is_not_named_after_links_that_are_not_there(session, dialog, settle):
    assert dialog.views["spread"].title.text() == "Spreading the links"
    session.edit("", replace(session.document, links=Links.of()))
    settle()
    assert dialog.views["spread"].title.text() == "Spreading by neighbours"
    assert dialog.boxes["spread"].text() == "Spreading by neighbours"
    assert "COP" in dialog.views["cop"].title.text()
    outcome = outcome_of(session.document, "spread", None, Control())
    scene = figure_scene(outcome, session.view, session.appearance)
    assert scene.title == "Spreading by neighbours"
