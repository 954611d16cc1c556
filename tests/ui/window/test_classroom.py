"""The window on a projector and on a small screen."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from knnlab.core.algorithm import Task
from knnlab.core.methods import KEYS
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import PointClass, new_document
from knnlab.document.view import Lab, View
from knnlab.examples.lessons import lessons
from knnlab.examples.samples import make_sample
from knnlab.scene.shapes import Labels, Lines
from knnlab.ui.window.dialogs import ask_axis_ranges
from knnlab.ui.window.side_panel import TABS

SCREEN = 1024, 768
WINDOW = 1024, 700  # what a title bar and a task bar leave
POINTS = [[1, 1], [2, 1], [1, 2], [8, 8], [9, 8], [8, 9]]
LABELS = [0, 0, 0, 1, 1, 1]


@pytest.fixture
def pupil(user):
    user.window.prefer(language="fr")
    user.settle()
    user.window.resize(*WINDOW)
    user.settle()
    return user


def assert_fits(user, what):
    window = user.window
    needed = window.minimumSizeHint()
    assert needed.width() <= WINDOW[0] and needed.height() <= WINDOW[1], (what, needed)
    if (run := user.panel.method.run_button).isVisible():
        assert run.mapTo(window, QPoint(run.width(), 0)).x() <= WINDOW[0], what


def test_every_lesson_fits_a_small_screen_in_french(pupil):
    for name, lab in lessons().items():
        pupil.session.open(lab)
        pupil.settle()
        assert_fits(pupil, name)
        assert pupil.canvas.area.height >= 220, name


def test_every_method_and_tab_fits_beside_a_lesson_in_french(pupil):
    notes = next(iter(lessons().values())).document.notes
    iris = make_sample("iris")
    pupil.session.open(Lab(replace(iris, notes=notes)))
    for key in KEYS:
        pupil.session.edit("", edits.configure(pupil.document, algorithm=key))
        for name, tab in TABS.items():
            if tab.suits(pupil.document.settings.method):
                pupil.show_tab(name)
                assert_fits(pupil, (key, name))
        for field in pupil.panel.method.forms[0].fields.values():
            assert field.minimumSizeHint().width() < pupil.panel.minimumWidth(), key


def test_presentation_gives_the_screen_to_the_plot(pupil):
    pupil.session.open(list(lessons().values())[2])
    pupil.settle()
    pupil.keys("F5")
    pupil.settle()
    pupil.session.arrange(notes=False)
    pupil.window.resize(SCREEN[0], SCREEN[1] - 24)
    pupil.settle()
    area, transport = pupil.canvas.area, pupil.transport
    assert pupil.window.width() == SCREEN[0]
    assert area.width * area.height >= 0.6 * SCREEN[0] * SCREEN[1]
    assert transport.caption.isVisible() and transport.buttons["forward"].isVisible()
    transport.k.field.spin.setValue(7)
    assert pupil.document.settings.parameters.k == 7
    assert not pupil.panel.isVisible() and not pupil.window.toolbar.isVisible()
    pupil.keys("F4")
    pupil.settle()
    assert pupil.panel.isVisible() and pupil.window.toolbar.isVisible()
    assert_fits(pupil, "presenting")


def test_the_step_controls_come_with_the_first_run_and_play_stays_put(user):
    user.open(POINTS, algorithm="cop", k=2)
    play, forward = user.transport.buttons["play"], user.transport.buttons["forward"]
    place = play.pos()
    assert not forward.isVisible()
    user.choose("4×")
    user.push(play)
    user.settle()
    assert forward.isVisible() and play.pos() == place and user.session.player.speed == 4


def test_the_box_of_k_leaves_the_stepping_keys_to_the_player(user):
    user.open(POINTS, LABELS, k=3)
    user.session.edit("", edits.add_points(user.document, [[2, 2]], role=Role.QUERY))
    user.window.present(True)
    user.run_to_end()
    spin, player = user.transport.k.field.spin, user.session.player
    QTest.mouseClick(spin, Qt.MouseButton.LeftButton, pos=QPoint(spin.width() - 6, 5))
    user.settle()
    user.keys("Home", "Right")
    assert (spin.value(), player.index) == (4, 1)
    spin.setFocus()
    user.keys("PgDown")
    assert (spin.value(), player.index > 1) == (4, True)
    spin.setFocus()
    user.keys("Ctrl+A", "5", "End")
    user.settle()
    assert user.document.settings.parameters.k == 5 and player.at_end
    spin.setFocus()
    user.keys("Esc")
    assert user.window.presenting and not spin.hasFocus()


def test_the_toolbar_follows_the_task_and_a_key_switches_it(user):
    def tools():
        return {name for name, each in user.window.toolbar.tools.items() if each.isVisible()}

    user.open(POINTS, LABELS)
    assert tools() == {"select", "point", "spray", "erase", "query"}
    user.keys("M")
    assert (user.document.settings.task, user.session.display.tool) == (Task.CLUSTER, "must")
    assert {"must", "cannot", "centre"} < tools()
    user.keys("Ctrl+Z")
    assert (user.session.display.tool, "must" in tools()) == ("select", False)


def test_four_long_class_names_are_all_in_the_toolbar(pupil):
    names = ("Gryffondor", "Poufsouffle", "Serdaigle", "Serpentard")
    pupil.session.open(Lab(new_document(classes=tuple(map(PointClass, names)))))
    pupil.settle()
    assert all(pupil.window.toolbar.classes.buttons[label].isVisible() for label in range(4))


@pytest.mark.parametrize("key", ["Right", "End"])
def test_a_quiz_asks_before_it_shows_the_votes(user, key):
    user.open(POINTS, LABELS, k=3)
    user.keys("Q")
    user.click((3, 3))
    user.run_to_end()
    user.push(user.transport.quiz)
    seen = []
    while user.session.display.playback.question is None:
        seen.append(user.session.step.line)
        user.keys(key)
        assert len(seen) < 5
    assert {*seen, user.session.step.line} == {"learn", "each"}
    user.session.player.answer(0)
    assert (user.session.step.line, user.caption[:6]) == ("decide", "Right!")
    user.keys("Home", "End")
    assert user.session.display.playback.at_end


def test_points_snap_to_a_grid_and_stacks_are_counted(user):
    user.open(POINTS, LABELS)
    user.choose("Snap to a grid")
    user.click((4.3, 5.8))
    assert user.document.values[-1].tolist() == [4, 6]
    user.drag((4, 6), (7.7, 8.2))
    assert user.document.values[-1].tolist() == [8, 8]
    (stacks,) = (s for s in user.canvas.target.shapes if getattr(s, "key", "") == "stacks")
    assert isinstance(stacks, Labels) and (stacks.xy.tolist(), stacks.texts) == ([[8, 8]], ("×2",))


def test_links_and_trails_can_be_hidden(user):
    def dashed():
        return sum(isinstance(s, Lines) and bool(s.dashes) for s in user.canvas.target.shapes)

    user.open(POINTS, algorithm="cop", start=[[3, 3], [6, 6]], k=2)
    user.session.edit("", edits.link(user.document, 0, 3, False))
    user.run_to_end()
    assert dashed() == 1  # the result has no trails
    user.keys("Left")
    assert dashed() == 3
    user.choose("Trails")
    assert dashed() == 1
    user.choose("Links")
    assert dashed() == 0 and "hidden" in user.canvas.target.remark


def test_an_axis_range_can_be_typed(user):
    user.open(POINTS, view=View(stretch=True))
    dialog = ask_axis_ranges(user.canvas, user.window)
    fields = dialog.findChildren(QLineEdit)
    for field, text in zip(fields, ("5", "-2", "0", "2,5"), strict=True):
        field.setText(text)
    dialog.accept()
    assert dialog.problem.text()
    fields[0].setText("-5")
    dialog.accept()
    assert user.canvas.area.bounds == (-5, -2, 0, 2.5)


def test_a_click_on_a_query_explains_that_query(user):
    user.open(POINTS, LABELS, k=3)
    user.keys("Q")
    user.click((3, 3))
    user.click((7, 7))
    user.run_to_end()
    user.keys("V")
    for spot, name in (((3, 3), "X7"), ((7, 7), "X8")):
        user.click(spot)
        assert name in str(user.session.display.drawn.plots[0].title)


def test_a_narrow_table_keeps_its_circle_round_and_its_neighbours_can_be_read(user):
    values = np.random.default_rng(0).normal((185, 100), (7, 15), (600, 2))
    players = new_document(
        values,
        classes=(PointClass("A"),),
        labels=np.zeros(600, dtype=np.int32),
        column_order=("x", "y"),
    )
    user.session.open(Lab(edits.add_points(players, np.array([186, 95.0]), role=Role.QUERY)))
    user.run_to_end()
    canvas = user.canvas
    assert np.ptp(canvas.area.pixels(values)[:, 1]) > 0.8 * canvas.area.height
    assert canvas.target.aspect == 1
    neighbours = canvas.markers("mark RELATED").xy
    assert np.ptp(canvas.area.pixels(neighbours), axis=0).max() < 70
    user.push(canvas.close_up)
    assert np.ptp(canvas.area.pixels(neighbours), axis=0).max() > 200
    assert not canvas.close_up.isVisible()


def test_the_zoom_button_hides_no_point_when_a_corner_is_free(user):
    close = [[5, 5], [5.1, 5], [5, 5.1]]
    user.open(
        [*close, [9.5, 9.7]], [0, 0, 1, 1], view=View(bounds=(0, 10, 0, 10), stretch=True), k=3
    )
    user.session.edit("", edits.add_points(user.document, [[5.1, 5.1]], role=Role.QUERY))
    user.run_to_end()
    button = user.canvas.close_up
    assert button.isVisible() and user.canvas.rect().contains(button.geometry())
    assert not button.geometry().contains(user.canvas.position_of(np.array([9.5, 9.7])).toPoint())


def test_an_automatic_k_stays_automatic_on_a_new_sample(user):
    user.choose("Sort by answering")
    user.choose("Iris")
    assert len(user.document) == 150 and user.document.settings.parameters.k is None


def test_shapes_tell_ten_classes_apart_and_say_when_they_repeat(user):
    for count in (10, 11):
        classes = tuple(PointClass(str(label)) for label in range(count))
        points = np.arange(2.0 * count).reshape(count, 2)
        document = new_document(points, labels=np.arange(count), classes=classes)
        user.session.open(Lab(edits.configure(document, algorithm="kmeans")))
        user.run_to_end()
        drawn = user.canvas.markers("points")
        assert len({drawn.styles[each].symbol for each in drawn.style_of}) == 10
        assert ("Shapes repeat" in user.canvas.target.remark) == (count > 10)


@pytest.mark.parametrize(
    ("title", "name", "column", "last_class"),
    [
        ("Iris", "iris", "longueur du sépale (cm)", "virginica"),
        ("Vins", "wine", "alcool", "cépage 2"),
        ("Tumeurs", "breast_cancer", "rayon (moyenne)", "bénigne"),
    ],
)
def test_real_samples_open_in_french(pupil, title, name, column, last_class):
    pupil.choose(title)
    french, english = pupil.document, make_sample(name)
    assert (french.features[0], french.class_names[-1]) == (column, last_class)
    assert set(french.features) & set(english.features) <= {"proline"}
    assert len(set(french.features)) == len(english.features)
    # The same order of names settles a tie in the same way.
    assert np.array_equal(np.argsort(french.class_names), np.argsort(english.class_names))
