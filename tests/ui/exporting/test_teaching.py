"""The Teaching menu’s dialogs, and the test set in the window."""

import csv

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from knnlab.document import edits
from knnlab.examples.lessons import lesson_named
from knnlab.ui.exporting import dialog as exporting
from knnlab.ui.exporting import files, worksheet
from knnlab.ui.exporting.animation import LessonPageDialog
from tests.export.worksheet.test_worksheet import words


def shaping(user):
    user.choose("Make a worksheet")
    (dialog,) = (d for d in user.window.findChildren(worksheet.WorksheetDialog) if d.isVisible())
    return dialog


def test_the_worksheet_is_about_the_query_that_was_clicked(user):
    user.open([(1, 1), (9, 9), (2, 5), (8, 5)], [0, 1, -1, -1], k=1)
    user.run_to_end()
    user.keys("V")
    for place, row in (((8, 5), 3), ((2, 5), 2)):
        user.click(place)
        dialog = shaping(user)
        assert dialog.choices.queries == (row,)
        dialog.reject()


def test_a_shaped_worksheet_is_written_and_its_shape_remembered(user, qtbot, monkeypatch, tmp_path):
    monkeypatch.setattr(worksheet, "ask_output", lambda *given: given[-1](tmp_path / "a.pdf"))
    user.open([(1, 1), (9, 9), (2, 2), (8, 5)], [0, 1, 0, -1], k=1)
    user.session.select([0, 2])
    dialog = shaping(user)
    QTest.keyClicks(dialog.instructions, "In pairs.")
    qtbot.waitUntil(lambda: dialog.page.maximum() == 2, timeout=60_000)
    pages = worksheet.worksheet_pages(dialog._excerpts, dialog.choices, worksheet.Control())
    assert "In pairs." in words(pages[0]) and "X2" not in words(pages[0])
    assert "may differ" in dialog.status.text()
    QTest.mouseClick(dialog.save_button, Qt.MouseButton.LeftButton)
    user.settle()
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    again = shaping(user)
    assert again.choices.instructions == "In pairs."
    again.reject()


def test_the_share_shows_only_for_one_test_set_whose_table_is_exported(user, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "ask_output", lambda *given: given[5](tmp_path / "a.csv"))
    user.open([(x, 0) for x in (0, 1, 2, 3, 16, 17, 18, 19)], [0] * 4 + [1] * 4, k=1)
    session = user.session
    session.edit("", edits.configure(session.document, algorithm="choose_k"))
    user.settle()
    share = user.window.workspace.panel.method.forms[0].fields["test_share"]
    assert not share.isVisible()
    session.edit("", edits.set_options(session.document, method="holdout"))
    user.settle()
    assert share.isVisible()
    share.spin.setValue(0.5)
    user.run_to_end()
    user.choose("Export the confusion table")
    lines = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [line[1:4] for line in lines[1:]] == [["2", "0", "0"], ["0", "2", "0"], ["0", "0", "0"]]
    assert [line[4] and float(line[4]) for line in lines[1:]] == [1, 1, ""]  # C has no point


def test_a_lesson_becomes_a_web_page_with_no_run_that_gives_an_answer_away(
    user, monkeypatch, tmp_path
):
    monkeypatch.setattr(exporting, "ask_output", lambda *given: given[5](tmp_path / "a.html"))
    user.session.request_open(lesson_named("1-learning"))
    user.settle()
    user.choose("Make a web page")
    QTest.mouseClick(user.window.findChild(LessonPageDialog).save_button, Qt.MouseButton.LeftButton)
    user.settle()
    assert user.session.run is None
    assert "With or without a teacher" in (tmp_path / "a.html").read_text("utf-8")
