"""Following a run from the back of a classroom: 1024×768, F5, French and a presenter's remote."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from knnlab.core.narration.steps import Level
from knnlab.document import edits
from knnlab.document.lesson import setup_of
from knnlab.document.model import Card, CardText, Lesson
from knnlab.document.view import Lab, View
from knnlab.examples.lessons import lesson_named
from knnlab.examples.samples import course_example
from knnlab.scene.shapes import Markers, Raster
from knnlab.ui.lessons.strip import CardReader


@pytest.fixture
def teacher(user):
    user.window.prefer(language="fr")
    user.settle()
    user.window.present(True)
    user.settle()
    user.window.resize(1024, 768)
    user.settle()
    return user


def bare(name, **view):
    return Lab(replace(lesson_named(name).document, notes={}, lesson=Lesson()), View(**view))


def at_first_step(user, lab):
    user.session.open(lab)
    user.settle()
    user.run_to_end()
    user.keys("Home")
    user.settle()


def press(user, key):
    user.keys(key)
    user.settle()


def has_map(user):
    return any(isinstance(shape, Raster) for shape in user.canvas.target.shapes)


def test_the_table_of_distances_stands_beside_the_canvas(teacher):
    at_first_step(teacher, bare("2-voting"))
    board = teacher.window.workspace.board
    assert board.code.isVisible() and not board.table.isVisible()
    teacher.keys("PgDown", "PgDown")
    assert "distance" in teacher.caption and board.table.isVisible()
    view = board.table.view
    assert view.lines.rowCount() == 15 and not view.isColumnHidden(view.lines.columnCount() - 1)
    assert teacher.window.size().toTuple() == (1024, 768)


@pytest.mark.parametrize(
    "lab", [course_example, lambda: bare("5-scale", stretch=True), lambda: bare("7-links")]
)
def test_the_canvas_stays_still_from_the_first_step_to_the_last(teacher, lab):
    teacher.session.open(lab())
    teacher.settle()
    teacher.session.start_run()
    teacher.settle()
    teacher.keys("Home")
    teacher.settle()
    places, margins = set(), set()
    for key in ["Home", *["PgDown"] * 8, "End"]:
        press(teacher, key)
        places.add(teacher.canvas.position_of(np.zeros(2)).toTuple())
        margins.add((teacher.canvas.target.legend, teacher.canvas.target.remark))
    assert len(places) == 1 < len(margins)


def test_points_change_colour_before_the_centres_move(teacher):
    lab = bare("7-links", level=Level.ITERATION)
    at_first_step(teacher, Lab(edits.configure(lab.document, algorithm="cop"), lab.view))
    canvas, player = teacher.canvas, teacher.session.player
    while not player.timeline[player.index + 1].iteration:
        teacher.keys("PgDown")
    start, canvas.motion = canvas.markers("centres").xy, True
    teacher.keys("PgDown")
    seen = {}
    for share in (0.25, 0.5, 0.75, 1):
        canvas._show_glide(share)
        seen[share] = {s.key: s for s in canvas.shown.shapes if isinstance(s, Markers)}

    def colours(share):
        points = seen[share]["points"]
        return [points.styles[each].fill[:7] for each in points.style_of]

    assert colours(0.25) != colours(0.5) == colours(1)
    assert np.allclose(seen[0.5]["centres"].xy, start)
    assert not np.allclose(seen[0.75]["centres"].xy, start)


def test_a_remote_goes_through_a_lesson_and_back(teacher):
    teacher.session.open(lab := lesson_named("7-links"))
    teacher.settle()
    screens = [(page, shown) for page in range(1, 5) for shown in (False, True)]
    assert len(lab.document.lesson.cards) == 4
    teacher.transport.level.setFocus()  # a list would take the keys for itself
    for key, expected in [("PgDown", [*screens, (4, True)]), ("PgUp", screens[-2::-1])]:
        for screen in expected:
            press(teacher, key)
            assert (teacher.document.lesson.page, teacher.document.lesson.revealed) == screen


def test_a_remote_follows_an_answers_steps_but_not_into_the_next_cards_answer(teacher):
    teacher.session.open(lesson_named("2-voting"))
    teacher.settle()
    lines = []
    while teacher.document.lesson.page < 2:
        press(teacher, "PgDown")
        lines.append(teacher.session.player.step.line)
    assert lines.count("measure") == 15 and not {"vote", "decide"} & set(lines)


def test_a_double_click_passes_no_card(teacher):
    teacher.session.open(lesson_named("7-links"))
    teacher.settle()
    onwards = teacher.window.findChild(CardReader).next
    teacher.push(onwards)
    QTest.mouseDClick(onwards, Qt.MouseButton.LeftButton)
    QTest.mouseRelease(onwards, Qt.MouseButton.LeftButton)
    assert teacher.document.lesson.page == 1


def test_a_teachers_card_keeps_the_map_for_its_answer(teacher):
    lab = bare("2-voting", show_map=True)
    card = Card({"fr": CardText("Quelle classe ?", ("A", "B"), "B.")}, 1, setup_of(lab))
    teacher.session.open(Lab(replace(lab.document, lesson=Lesson((card,))), lab.view))
    teacher.settle()
    assert not has_map(teacher)
    press(teacher, "PgDown")
    assert not has_map(teacher)
    press(teacher, "PgDown")
    assert has_map(teacher)


def test_the_table_beside_the_canvas_keeps_its_large_type(teacher):
    teacher.open([(1, 1), (2, 1), (8, 8)], [0, 0, 1], k=1)
    teacher.keys("Q")
    teacher.click((3, 3))
    teacher.run_to_end()
    teacher.keys("Home", "Right", "Right")
    teacher.settle()
    view = teacher.window.workspace.board.table.view
    assert view.isVisible() and view.font().pixelSize() > teacher.window.fontInfo().pixelSize()


def test_no_distance_is_cut_in_the_table_beside_the_canvas(teacher):
    points = [(1, 7.5), (2, 6.5), (2.5, 7.5), (7.5, 3), (8.5, 2.5), (8, 4.5)]
    teacher.open(points, algorithm="kmeans", k=3)
    teacher.run_to_end()
    press(teacher, "Left")
    view = teacher.window.workspace.board.table.view
    shown = [n for n in range(view.lines.columnCount()) if not view.isColumnHidden(n)]
    assert view.isVisible() and len(shown) == 5
    for column in shown:
        assert view.sizeHintForColumn(column) <= view.columnWidth(column)


@pytest.mark.parametrize(("k", "unit"), [(4, 1), (5, 1), (5, 1e-3), (5, 1e6)])
def test_a_distance_too_long_for_its_cell_is_rounded(teacher, k, unit):
    points = (np.random.default_rng(0).random((14, 2)) * 10).round(1) * unit
    teacher.open(points, algorithm="kmeans", k=k)
    teacher.run_to_end()
    press(teacher, "Left")
    view = teacher.window.workspace.board.table.view
    for column in range(view.lines.columnCount() - 1 - k, view.lines.columnCount() - 1):
        assert 0 < view.sizeHintForColumn(column) <= view.columnWidth(column)
