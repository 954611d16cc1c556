"""The mouse on the dendrogram."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from knnlab.ui.result.step_plot import StepPlot
from knnlab.ui.state import runner

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(user):
    """After a row that is left out, merges at the heights 1, 1, 3 and 7, cut at 5."""
    points = [(np.nan, 0), (0, 0), (1, 0), (4, 0), (5, 0), (12, 0)]
    user.open(points, algorithm="hierarchical", linkage="single")
    user.run_to_end()
    user.settle()
    return next(plot.view for plot in user.window.findChildren(StepPlot) if plot.isVisible())


def at(view, x, y):
    return view.position_of(np.array([x, y])).toPoint()


def drag(user, view, *heights):
    QTest.mousePress(view.viewport(), LEFT, pos=at(view, 2, heights[0]))
    for height in heights[1:]:
        QTest.mouseMove(view.viewport(), at(view, 2, height))
        user.settle()
    QTest.mouseRelease(view.viewport(), LEFT, pos=at(view, 2, heights[-1]))
    user.settle()


def test_dragging_the_cut_sets_k_as_one_undo(user, view):
    before = user.document
    drag(user, view, 5, 8, 0.4, 2)
    assert user.document.settings.parameters.k == 3
    assert user.session.step.labels.tolist() == [0, 0, 1, 1, 2]
    user.keys("Ctrl+Z")
    assert user.document is before


def test_a_slow_tree_is_cut_again_when_the_cut_is_let_go(user, view, monkeypatch):
    monkeypatch.setattr("knnlab.ui.result.step_plot.LIVE_POINTS", 0)
    monkeypatch.setattr(runner, "LIVE_SECONDS", -1)
    user.run_to_end()
    user.settle()
    drag(user, view, 5, 0.4, 2)
    assert user.session.step.labels.tolist() == [0, 0, 1, 1, 2]


def test_clicking_a_branch_lights_its_points_until_the_next_step(user, view):
    before = user.document
    for place, rows in (((1.5, 3), [1, 2, 3, 4]), ((0, 7), []), ((2.5, 2), [3, 4]), ((4, 2), [5])):
        QTest.mouseClick(view.viewport(), LEFT, pos=at(view, *place))
        assert user.session.highlight.rows.tolist() == rows
    user.keys("Home")
    assert user.session.highlight.rows.tolist() == []
    assert user.document is before
