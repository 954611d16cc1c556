"""The tools, under real mouse events."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit

from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.view import View
from tests.ui.driver import RIGHT

SQUARE = [(2, 2), (8, 2), (8, 8), (2, 8)]
PIXEL = 0.03  # in the canvas's units, at the test window's size


def near(values):
    return pytest.approx(np.array(values, dtype=float), abs=PIXEL)


def test_the_first_click_places_a_point_of_the_first_class(user):
    user.click((3, 4))
    assert user.document.values == near([(3, 4)])
    assert user.document.labels.tolist() == [0]


def test_a_shaky_click_is_a_click_and_a_flick_is_a_drag(user):
    spot = user.spot((3, 4))
    user.drag(spot, spot + QPoint(1, 1))
    assert len(user.document) == 1
    user.press(spot)
    user.release((6, 6))
    assert user.document.values == near([(6, 6)])


@pytest.mark.parametrize(("key", "label"), [("2", 1), ("é", 1), ('"', 2), ("0", -1), ("à", -1)])
def test_digits_choose_the_class_on_qwerty_and_azerty(user, key, label):
    user.keys(key)
    user.click((3, 4))
    assert user.document.labels.tolist() == [label]


def test_a_new_class_is_the_one_that_the_next_click_uses(user):
    user.push(user.window.toolbar.classes.add_button)
    user.click((3, 4))
    assert user.document.class_names[user.document.labels[0]] == "D"


def test_a_class_is_renamed_from_its_button_but_not_to_a_name_in_use(user):
    user.push(user.window.toolbar.classes.buttons[0])
    dialog = user.window.findChild(QDialog)
    field = dialog.findChild(QLineEdit)
    field.setText("B")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert "already" in dialog.problem.text()
    field.setText("R&D <b>")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert user.document.class_names == ("R&D <b>", "B", "C")
    assert user.window.toolbar.classes.buttons[0].text() == "R&&D <b>"


def test_a_spray_stroke_is_one_undo(user):
    user.keys("B")
    user.drag((2, 5), (5, 5), (8, 5))
    assert len(user.document) > 20
    assert np.abs(user.document.values[:, 1] - 5).max() < 1
    user.keys("Ctrl+Z")
    assert len(user.document) == 0


def test_a_fast_eraser_skips_nothing_on_its_way(user):
    user.open([(x, 5) for x in range(1, 10)] + [(5, 8)])
    user.keys("E")
    user.drag((0.5, 5), (9.5, 5))
    assert user.document.values.tolist() == [[5, 8]]


def test_a_rubber_band_selects_and_the_selection_moves_relabels_and_goes(user):
    user.open(SQUARE, [0, 0, 0, 0])
    user.keys("V")
    user.drag((1, 1), (9, 3))
    assert user.session.selection.rows.tolist() == [0, 1]
    user.drag((2, 2), (3, 4))
    assert user.document.values == near([(3, 4), (9, 4), (8, 8), (2, 8)])
    user.keys("3")
    assert user.document.labels.tolist() == [2, 2, 0, 0]
    user.click((8, 8), keys=Qt.KeyboardModifier.ShiftModifier)
    user.keys("Del")
    assert [user.document.name(0)] == ["X4"]
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.document.values.tolist() == np.array(SQUARE).tolist()
    user.keys("Ctrl+Shift+Z")
    assert user.document.values[0] == near((3, 4))


def test_escape_takes_a_drag_back_and_leaves_nothing_to_redo(user):
    user.open(SQUARE)
    before = user.document
    user.press((2, 2))
    user.move((5, 5))
    assert user.document is not before
    user.keys("Esc")
    user.release((5, 5))
    assert user.document is before
    assert user.session.history.redo_title is None


def test_an_undo_in_mid_drag_ends_the_drag(user):
    user.click((2, 2))
    user.press((2, 2))
    user.move((4, 4))
    user.keys("Ctrl+Z", "Ctrl+Z")
    user.move((5, 5))
    user.release((5, 5))
    assert len(user.document) == 0


def test_links_snap_to_their_target_and_can_be_flipped_and_deleted(user):
    user.open(SQUARE)
    user.keys("M")
    user.drag((2, 2), (7.7, 2.2))
    user.keys("C")
    user.drag((8, 8), (2, 8))
    user.drag((2, 2), (5, 5))
    assert user.document.links.triples() == [(0, 1, "ML"), (2, 3, "CL")]
    user.keys("V")
    user.click((5, 2))
    user.keys("X")
    assert user.document.links.triples()[0] == (0, 1, "CL")
    user.keys("Del")
    assert user.document.links.triples() == [(2, 3, "CL")]
    assert len(user.document) == 4


def test_a_point_and_a_link_can_be_added_without_the_mouse(user):
    for typed in ("1,5 2", "(3.5, −4)"):
        user.keys("Ins")
        field = user.window.findChildren(
            QLineEdit, options=Qt.FindChildOption.FindChildrenRecursively
        )[-1]
        field.setText(typed)
        QTest.keyClick(field, Qt.Key.Key_Return)
        user.window.activateWindow()
        user.settle()
    user.keys("Ctrl+A", "Shift+C")
    assert user.document.values.tolist() == [[1.5, 2], [3.5, -4]]
    assert user.document.links.triples() == [(0, 1, "CL")]


def test_a_query_has_no_class(user):
    user.keys("Q")
    user.click((5, 5))
    assert (user.document.roles[0], user.document.labels[0]) == (Role.QUERY, -1)


def test_pan_zoom_and_fit_keep_circles_round(user):
    user.open(SQUARE)
    spot = user.spot((8, 8))
    user.wheel(spot, 3)
    assert user.spot((8, 8)).toTuple() == pytest.approx(spot.toTuple(), abs=1)
    assert np.ptp(user.canvas.area.bounds[2:]) < 7
    user.drag(spot, spot + QPoint(-100, 50), button=RIGHT)
    assert (user.spot((8, 8)) - spot).toTuple() == pytest.approx((-100, 50), abs=1)
    user.keys("F")
    side = user.spot((8, 2)) - user.spot((2, 8))
    assert side.x() == pytest.approx(side.y(), abs=1)
    assert 0.8 < side.y() / user.canvas.area.height < 1
    assert not user.session.modified


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_query_is_placed_and_moved_in_the_principal_plane(user, scale):
    rows = np.random.default_rng(0).normal(size=(30, 4)) * (1, 2, 3, 4) + (5, -20, 300, 0)
    user.open(rows, [0, 1] * 15, view=View(axes=None))
    user.session.edit("", edits.configure(user.document, scale=scale))
    user.settle()
    before = user.canvas.xy
    user.keys("Q")
    for gesture, path in ((user.click, [(2, -1)]), (user.drag, [(2, -1), (-1, 1)])):
        gesture(*path)
        user.settle()
        assert user.canvas.xy[30] == pytest.approx(path[-1], abs=0.15)
        assert user.canvas.xy[:30] == pytest.approx(before)


def test_points_move_in_a_column_view_only_but_links_work_in_any(user):
    user.open([(2, 2, 1), (8, 2, 2), (5, 8, 6)], view=View(axes=(2, 0), bounds=(0, 10, 0, 10)))
    user.drag((1, 2), (3, 5))
    assert user.document.values[0] == near((5, 2, 3))
    user.session.set_view(axes=None, bounds=None)
    before, xy = user.document, user.canvas.xy
    user.drag(xy[0], xy[0] + 1)
    assert user.document is before
    assert "PCA" in user.window.statusBar().remark.text()
    user.keys("M")
    user.drag(xy[0], xy[2])
    assert user.document.links.triples() == [(0, 2, "ML")]


def test_centres_are_placed_and_dragged_by_hand(user):
    user.open(SQUARE, algorithm="kmeans", k=2)
    user.keys("K")
    user.click((5, 1))
    user.click((5, 9))
    user.run_to_end()
    assert user.session.run.result.labels.tolist() == [0, 0, 1, 1]
    user.drag((5, 2), (0.5, 5))
    user.settle()
    user.drag((5, 8), (9.5, 5))
    user.settle()
    assert user.session.run.result.labels.tolist() == [0, 1, 1, 0]


def colour_at(user, xy):
    return user.canvas.grab().toImage().pixelColor(user.spot(xy)).name()


@pytest.mark.parametrize("copies", [1, 12_000])
def test_points_are_drawn_where_they_are_as_markers_or_as_an_image(user, copies):
    jitter = np.random.default_rng(0).normal(0, 0.002 if copies == 1 else 0.1, (2 * copies, 2))
    view = View(bounds=(0, 10, 0, 10), show_map=False)
    user.open(np.tile([(3, 7), (7, 3)], (copies, 1)) + jitter, np.tile([0, 1], copies), view=view)
    first, second = user.session.appearance.theme.classes[:2]
    assert [colour_at(user, xy) for xy in [(3, 7), (7, 3), (7.1, 7.1)]] == [
        first,
        second,
        "#ffffff",
    ]


def test_the_map_follows_an_edit_and_nothing_remains_after_a_clear(user):
    user.open([(2, 5), (8, 5)], [0, 1], k=1)
    left, right = colour_at(user, (4.5, 7.1)), colour_at(user, (5.5, 7.1))
    assert len({left, right, "#ffffff"}) == 3
    user.drag((2, 5), (5.2, 5))
    user.settle()
    assert colour_at(user, (5.5, 7.1)) == left
    user.drag((8, 5), (30, 5))
    user.choose("Clear the canvas")
    assert len(user.document) == 0
    assert colour_at(user, (5.5, 7.1)) == "#ffffff"
