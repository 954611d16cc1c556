"""What someone who reads nothing meets first."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from knnlab.core.narration.steps import Level
from knnlab.core.narration.trace import Timeline
from knnlab.document.view import View
from tests.ui.driver import LEFT

POINTS = [(1.13, 1.27), (2.41, 1.06), (1.22, 2.93), (8.07, 8.31), (9.18, 7.77), (7.36, 9.14)]


def test_a_click_and_a_drag_give_halves(user):
    user.click((4.659, 3.1))
    assert user.document.values.tolist() == [[4.5, 3]]
    user.drag((4.5, 3), (7.12, 6.4))
    assert user.document.values.tolist() == [[7, 6.5]]


@pytest.mark.parametrize(
    ("bounds", "click", "placed"),
    [
        ((0, 0.7, 0, 0.7), (0.303, 0.577), [0.3, 0.58]),
        ((0, 3000, 0, 3000), (1212, 779), [1200, 800]),
    ],
)
def test_the_rounding_follows_the_zoom(user, bounds, click, placed):
    user.open([(0, 0)], view=View(bounds=bounds))
    user.keys("P")
    user.click(click)
    assert user.document.values[-1].tolist() == placed


def test_a_click_beside_a_point_does_not_hide_it(user):
    user.click((4, 4))
    user.click((4.21, 4.21))
    assert user.document.values.tolist() == [[4, 4], [4.2, 4.2]]


def test_points_dragged_together_keep_their_shape(user):
    user.open(POINTS, view=View(bounds=(0, 10, 0, 10)))
    user.keys("V")
    user.session.select(np.arange(3))
    user.drag(POINTS[0], np.add(POINTS[0], (2.1, 0.9)))
    assert user.document.values[:3] == pytest.approx(np.add(POINTS[:3], (2, 1)))


def test_a_centre_takes_the_values_of_the_point_that_it_is_put_on(user):
    user.open(POINTS, algorithm="cop", k=2, view=View(bounds=(0, 10, 0, 10)))
    user.keys("K")
    user.click(user.spot(POINTS[0]) + QPoint(9, -7))
    user.click((5.1, 4.9))
    assert user.document.start.tolist() == [list(POINTS[0]), [5, 5]]
    user.settle()
    user.drag((5, 5), user.spot(POINTS[3]) + QPoint(6, 6))
    assert user.document.start[1].tolist() == list(POINTS[3])


def test_a_centre_goes_on_a_point_of_a_projection(user):
    points = np.random.default_rng(0).normal(size=(6, 4))
    user.open(points, algorithm="kmeans", k=2, view=View(axes=None))
    user.keys("K")
    user.click(user.canvas.xy[2])
    assert user.document.start.tolist() == [points[2].tolist()]


def listed(picker):
    rows = (row for row in range(picker.count()) if not picker.view().isRowHidden(row))
    return {picker.itemText(row): picker.itemData(row) for row in rows}


def pick(user, picker, text):
    view = picker.view()
    if not view.isVisible():
        picker.showPopup()
    spot = view.visualRect(picker.model().index(picker.findText(text), 0)).center()
    QTest.mouseMove(view.viewport(), spot)
    QTest.mouseClick(view.viewport(), LEFT, pos=spot)
    user.settle()


def test_the_picker_shows_a_few_methods_and_unfolds_the_rest(user):
    user.open(POINTS, algorithm="cop")
    picker = user.panel.method.picker
    assert len(listed(picker)) == 5 and listed(picker)["K-means"] == "cop"
    pick(user, picker, "More methods…")
    assert len(listed(picker)) == 12 and picker.currentText() == "K-means"
    pick(user, picker, "PCK-means")
    assert user.document.settings.algorithm == "pck"
    pick(user, picker, "K-means")
    assert user.document.settings.algorithm == "cop"


def test_drawn_points_are_clustered_with_few_controls_and_the_rest_unfolds(user):
    user.open(POINTS, algorithm="cop", k=2)
    user.run_to_end()
    result, method, bar = user.show_tab("result"), user.panel.method, user.window.toolbar.classes
    result.refresh()
    assert [label for label, each in bar.buttons.items() if each.isVisible()] == [0]
    assert list(method.forms[0].fields) == ["k"] and result.openers["members"].isHidden()
    user.push(result.scores.more)
    assert result.openers["members"].isVisible()
    user.push(method.more_button)
    assert "scale" in method.forms[1].fields
    user.push(method.tasks["classify"])
    assert all(each.isVisible() for each in (*bar.buttons.values(), bar.add_button))


def test_a_folded_method_is_listed_while_it_is_in_use(user):
    user.open(POINTS, algorithm="mpck")
    assert "mpck" in listed(user.panel.method.picker).values()


def test_the_first_link_turns_kmeans_into_cop(user):
    user.open(POINTS, algorithm="cop", k=2)
    user.keys("M")
    user.drag(POINTS[0], POINTS[3])
    user.settle()
    assert "COP" in user.panel.method.picker.currentText()
    assert "dead_end" in user.panel.pseudocode.lines
    user.keys("Ctrl+Z")
    user.settle()
    assert user.panel.method.picker.currentText() == "K-means"
    assert "dead_end" not in user.panel.pseudocode.lines


@pytest.mark.parametrize("key", ["kmeans", "cop", "fixed", "medoids", "spectral", "hierarchical"])
def test_without_links_nothing_speaks_of_them(user, key):
    user.open(POINTS, algorithm=key, k=2)
    user.run_to_end()
    lines, steps = user.panel.pseudocode.lines, list(Timeline(user.session.run.trace, Level.POINT))
    assert {step.line for step in steps} <= set(lines)
    words = [*(line.text() for line in lines.values()), *(str(step.message) for step in steps)]
    assert not [each for each in words if re.search(r"link|group|allowed|pinned", each)]


@pytest.mark.parametrize("algorithm", ["knn", "cop"])
def test_the_tools_keep_their_names_on_a_small_screen_in_french(user, algorithm):
    user.choose("Français")
    user.window.resize(1024, 750)
    user.open(POINTS, algorithm=algorithm)
    user.settle()
    assert user.window.width() == 1024
    for tool in user.window.toolbar.tools.values():
        assert tool.toolButtonStyle() is not Qt.ToolButtonStyle.ToolButtonIconOnly
        assert tool.isHidden() or tool.width() >= tool.sizeHint().width()


@pytest.mark.parametrize("algorithm", ["knn", "cop"])
def test_too_few_points_are_not_shown_as_a_mistake(user, algorithm):
    user.open(POINTS[:2], [-1, -1], algorithm=algorithm)
    user.run_to_end()
    assert user.caption == str(user.session.run.error.message)
    assert user.transport.caption.property("tone") != "bad"
