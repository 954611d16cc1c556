"""The gallery, following a lesson in the window, writing one, and the guide."""

from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QMessageBox, QPushButton

from knnlab import i18n
from knnlab.core.control import Control
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Card, CardText, Lesson, Notes, new_document
from knnlab.document.view import Lab
from knnlab.examples.lessons import lesson_named, lessons
from knnlab.examples.link_examples import EXAMPLES
from knnlab.export.figure.style import PRESETS
from knnlab.files.lab import read_lab, save_lab
from knnlab.ui.exporting.animation import export_lesson_page
from knnlab.ui.lessons.gallery import THUMBNAIL, show_gallery
from knnlab.ui.lessons.strip import LessonStrip

LEFT = Qt.MouseButton.LeftButton


def test_the_gallery_opens_a_lesson_at_its_saved_step(qtbot, session, settle):
    i18n.set_language("fr")
    session.open_requested.connect(session.open)
    gallery = show_gallery(session, None)
    settle()
    shelves = [gallery.tabs.widget(tab) for tab in range(2)]
    assert [shelf.count() for shelf in shelves] == [len(lessons()), len(EXAMPLES)]
    items = [shelf.item(row) for shelf in shelves for row in range(shelf.count())]
    pictures = {bytes(item.icon().pixmap(THUMBNAIL).toImage().constBits()) for item in items}
    assert len(pictures) == len(items)
    corners = [item.icon().pixmap(THUMBNAIL).toImage().pixelColor(3, 3).name() for item in items]
    # The five lessons about KNN are drawn on their decision map.
    assert [colour != "#ffffff" for colour in corners[:8]] == [True] * 5 + [False] * 3
    shelf = gallery.shelf
    qtbot.mouseClick(shelf.viewport(), LEFT, pos=shelf.visualItemRect(items[6]).center())
    assert gallery.summary.text().startswith("Un lien obligatoire garde")
    qtbot.keyClick(shelf, Qt.Key.Key_Return)
    settle()
    assert session.step.line == "pin"


def strip(user):
    return user.window.findChild(LessonStrip)


def press(user, *buttons):
    for each in buttons:
        assert each.isVisible()
        user.push(each)
        user.settle()


def opened(user, name, page=0):
    user.session.open(lesson_named(name))
    user.settle()
    reader = strip(user).reader
    press(user, *[reader.next] * page)
    return reader


def test_a_pupil_follows_every_card_in_french_and_is_never_asked_to_save(user):
    user.window.prefer(language="fr")
    user.settle()
    user.window.resize(1024, 720)
    reader = opened(user, "1-learning")
    for lab in lessons().values():
        assert user.document.notes == lab.document.notes
        height = strip(user).height()
        for card in lab.document.lesson.cards:
            press(user, reader.next)
            answer = card.texts["fr"].answer
            assert card.texts["fr"].task in reader.text.text() and answer not in reader.text.text()
            assert user.document.settings == card.setup.document.settings
            shown = [b.text() for b in reader.findChildren(QPushButton) if b.isVisible()]
            assert all(shown.count(choice) == 1 for choice in card.text.choices)
            press(user, reader.answers[card.right or 0])
            assert answer in reader.text.text() and "Eh non" not in reader.text.text()
            assert user.document.settings == (card.outcome or card.setup).document.settings
            assert not user.session.modified and user.window.width() == 1024
            assert strip(user).height() == height < 110
        if lab.document.lesson.sequel:
            press(user, reader.next)
    assert not user.window.findChildren(QMessageBox)


def test_what_a_card_asks_for_is_work_to_save(user):
    reader = opened(user, "4-bad-data", 4)
    user.keys("P", "2")
    user.click((6.2, 2.4))
    user.click((7.2, 1.4))
    user.settle()
    assert user.session.run.result.labels[16] == 1 and user.session.modified
    work = user.document
    press(user, reader.answers[0], reader.restore)
    assert user.document is work


def test_a_pupils_own_work_is_set_aside_and_comes_back_with_its_card(user):
    reader = opened(user, "2-voting", 2)
    user.keys("P")
    user.click((3, 8))
    work = user.document
    assert len(work) == 17 and user.session.modified
    press(user, reader.next)
    assert len(user.document) == 16
    press(user, reader.restore)
    assert user.document is work and reader.counter.text() == "2/5" and user.session.modified


def test_the_place_survives_a_change_of_language_and_presentation(user):
    reader = opened(user, "2-voting", 2)
    press(user, reader.answers[0])
    assert "Not so." in reader.text.text()
    user.window.prefer(language="fr")
    user.settle()
    user.keys("F5")
    user.settle()
    reader = strip(user).reader
    assert reader.isVisible() and "Eh non" in reader.text.text() and reader.counter.text() == "2/5"
    user.keys("Ctrl+Left")
    user.settle()
    assert "Quelle classe" in reader.text.text() and user.session.step.line == "each"


def test_with_the_quiz_on_a_card_still_hides_the_votes(user):
    reader = opened(user, "2-voting", 1)
    press(user, user.transport.quiz, reader.next)
    user.keys("End")
    assert user.session.display.playback.question and user.session.step.line == "each"


def test_notes_and_cards_are_plain_text_and_fall_back_on_another_language(user):
    text = CardText("<img src=x>", ("a & b", "long " * 80), "<i>z</i>")
    lesson = Lesson((Card({"fr": text}, right=5),))
    user.session.open(Lab(new_document(notes={"fr": Notes("<b>x</b>", "<i>y</i>")}, lesson=lesson)))
    user.settle()
    reader, width = strip(user).reader, user.window.width()
    assert "&lt;b&gt;x" in reader.text.text() and "&lt;i&gt;y" in reader.text.text()
    press(user, reader.next)
    (choices,) = reader.answers
    assert isinstance(choices, QComboBox) and "<img" not in reader.text.text()
    QTest.keyClick(choices, Qt.Key.Key_Down)
    assert "&lt;i&gt;z" in reader.text.text() and user.window.width() == width


@pytest.fixture
def editor(user):
    user.open([(1, 1), (2, 2), (8, 8)], [0, 0, 1], k=1)
    user.keys("F9")
    press(user, strip(user).reader.write)
    return strip(user).editor


def test_a_teacher_writes_each_language_in_one_undo(user, editor):
    QTest.keyClicks(editor.title, "Votes")
    QTest.keyClicks(editor.text, "Look")
    QTest.keyClick(editor.language, Qt.Key.Key_Down)
    assert editor.text.toPlainText() == ""
    editor.text.insertPlainText("Voyez\u00a0:\nici")
    english = {"en": Notes("Votes", "Look")}
    assert user.document.notes == english | {"fr": Notes("", "Voyez\u00a0:\nici")}
    user.session.undo()
    assert (user.document.notes, editor.text.toPlainText()) == (english, "")
    user.session.undo()
    assert not user.document.notes


def test_tab_goes_from_the_task_to_the_choices_to_the_answer(user, editor):
    press(user, editor.add)
    for field in (editor.choices, editor.answer):
        QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
        assert user.window.focusWidget() is field


def test_a_teacher_writes_reorders_and_saves_cards(user, editor, tmp_path):
    def tasks():
        return [card.text.task for card in user.document.lesson.cards]

    press(user, editor.add)
    QTest.keyClicks(editor.task, "Which?")
    editor.choices.insertPlainText("A\n\nB\n")
    QTest.keyClick(editor.right, Qt.Key.Key_End)
    user.session.edit("", edits.set_options(user.document, k=3))
    editor.setups["outcome"].menu().actions()[0].trigger()
    user.click((5, 5))
    press(user, editor.add)
    QTest.keyClicks(editor.task, "Look")
    press(user, editor.earlier)
    assert tasks() == ["Look", "Which?"] and editor.task.toPlainText() == "Look"
    press(user, editor.delete)
    assert tasks() == ["Which?"]
    user.session.undo()
    press(user, editor.done)
    assert user.session.modified and user.document.lesson.page == 0

    save_lab(user.session.lab, path := tmp_path / "mine.knnlab")
    user.session.open(read_lab(path), path)
    reader = strip(user).reader
    press(user, reader.next)
    assert (len(user.document), reader.answers) == (4, [])
    press(user, reader.next)
    assert (len(user.document), user.document.settings.parameters.k) == (3, 1)
    press(user, reader.answers[1])
    assert "Right!" in reader.text.text() and user.document.settings.parameters.k == 3
    assert not user.session.modified


def test_a_lesson_without_set_ups_keeps_the_readers_work(user):
    cards = (Card({"en": CardText("Add a point.", (), "So.")}), Card({"en": CardText("Read.")}))
    user.open([(1, 1), (8, 8)], [0, 1])
    user.session.open(Lab(replace(user.document, lesson=Lesson(cards)), user.session.view))
    reader = strip(user).reader
    press(user, reader.next)
    user.keys("P")
    user.click((5, 5))
    press(user, reader.answers[0], reader.next)
    assert len(user.document) == 3 and user.session.modified


def answer(user, text):
    (box,) = (each for each in user.window.findChildren(QMessageBox) if each.isVisible())
    press(user, next(each for each in box.buttons() if each.text() == text))


def rows_by_card(user):
    cards = user.document.lesson.cards
    return [[each and len(each.document) for each in (c.setup, c.outcome)] for c in cards]


@pytest.fixture
def two_cards(user, editor):
    press(user, editor.add, editor.add)
    user.session.mark_saved(user.document, Path("mine.knnlab"))
    return editor


@pytest.mark.parametrize(
    ("choice", "rows"),
    [
        ("For its task", [[3, None], [4, None]]),
        ("For its answer", [[3, None], [3, 4]]),
        ("Discard", [[3, None], [3, None]]),
    ],
)
def test_done_asks_about_changes_that_no_card_holds(user, two_cards, choice, rows):
    user.session.edit("", edits.add_points(user.document, [(5, 5)]))
    press(user, two_cards.done)
    answer(user, "Cancel")
    assert len(user.document) == 4 and two_cards.isVisible() and user.session.modified
    press(user, two_cards.done)
    answer(user, choice)
    assert rows_by_card(user) == rows and not two_cards.isVisible()
    assert user.session.modified == (choice != "Discard")


def test_showing_a_set_up_asks_about_a_changed_option(user, two_cards):
    user.session.edit("", edits.set_options(user.document, k=3))
    two_cards.setups["setup"].menu().actions()[1].trigger()
    answer(user, "For its answer")
    assert user.document.settings.parameters.k == 1
    assert user.document.lesson.cards[1].outcome.document.settings.parameters.k == 3


def test_done_keeps_a_lab_that_was_saved_while_writing(user, two_cards):
    user.session.edit("", edits.add_points(user.document, [(5, 5)]))
    user.session.mark_saved(user.document, Path("mine.knnlab"))
    press(user, two_cards.done)
    assert len(user.document) == 4 and not two_cards.isVisible()


@pytest.mark.parametrize("page", [1, 2, 3])
def test_the_python_of_a_lesson_file_gives_the_result_on_show(user, tmp_path, page):
    save_lab(lesson_named("2-voting"), path := tmp_path / "lesson.knnlab")
    user.session.open(read_lab(path), path)
    press(user, *[strip(user).reader.next] * page)
    user.session.edit("", edits.set_options(user.document, k=5))
    user.run_to_end()
    assert not user.session.modified
    user.choose("Copy as Python")
    user.settle()
    exec(QApplication.clipboard().text(), names := {})
    shown = [user.document.class_names[each] for each in user.session.run.result.labels]
    queries = user.document.roles == Role.QUERY
    assert names["X"].tolist() == user.document.values.tolist()
    assert list(names["labels"]) == shown[-queries.sum() :]


def test_exporting_a_lesson_offers_its_page_and_starts_no_run(user, tmp_path):
    opened(user, "5-scale", 1)
    dialog, style = export_lesson_page(user.session, user.window), PRESETS["screen"]
    user.settle()
    assert user.session.run is None
    dialog.request(style).write(path := tmp_path / "a.html", Control())
    assert 'id="cards"' in path.read_text(encoding="utf-8")
    dialog.reject()


@pytest.mark.parametrize("count", [1, 12])
def test_deleting_rows_while_a_card_waits_for_an_action_is_asked_about(user, count):
    opened(user, "4-bad-data", 4)
    user.session.select(range(count))
    user.canvas.setFocus()
    user.keys("Del")
    assert user.document.lesson.card.is_action and not user.window.close()
    answer(user, "Cancel")


def test_while_presenting_a_card_leaves_most_of_the_screen_to_the_canvas(user):
    user.window.prefer(language="fr")
    user.keys("F5")
    user.settle()
    for name in ("2-voting", "4-bad-data"):
        reader = opened(user, name, 1)
        user.window.resize(1024, 744)
        user.settle()
        assert reader.answers[0].isVisible() and user.window.width() == 1024
        assert user.canvas.width() * user.canvas.height() >= 0.6 * 1024 * 768
