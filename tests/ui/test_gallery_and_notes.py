from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from knnlab import i18n
from knnlab.document.model import Notes
from knnlab.examples.lessons import lessons
from knnlab.examples.link_examples import EXAMPLES
from knnlab.ui.dialogs.gallery import THUMBNAIL, show_gallery
from knnlab.ui.panels.notes import NotesPanel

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
    qtbot.mouseClick(shelf.viewport(), LEFT, pos=shelf.visualItemRect(items[5]).center())
    assert gallery.summary.text().startswith("Un lien obligatoire garde")
    qtbot.keyClick(shelf, Qt.Key.Key_Return)
    settle()
    assert session.step.line == "pin"


@pytest.fixture
def panel(qtbot, session):
    panel = NotesPanel(session)
    qtbot.addWidget(panel)
    panel.show()
    return panel


def test_notes_are_plain_text_and_fall_back_on_another_language(qtbot, session, panel):
    notes = {"fr": Notes("<b>x</b>", "<i>y</i>")}
    session.edit("notes", replace(session.document, notes=notes))
    qtbot.keyClicks(panel.text, "no")
    assert (panel.heading.text(), panel.text.toPlainText()) == ("<b>x</b>", "<i>y</i>")
    assert panel.heading.textFormat() is Qt.TextFormat.PlainText


def test_a_teacher_writes_each_language_in_one_undo(qtbot, session, panel):
    qtbot.mouseClick(panel.toggle, LEFT)
    qtbot.keyClicks(panel.title, "Votes")
    qtbot.keyClicks(panel.text, "Appearance")
    qtbot.keyClick(panel.language, Qt.Key.Key_Down)
    assert panel.text.toPlainText() == ""
    panel.text.insertPlainText("Voyez\u00a0:\nici")
    english = {"en": Notes("Votes", "Appearance")}
    assert session.document.notes == english | {"fr": Notes("", "Voyez\u00a0:\nici")}
    session.undo()
    assert (session.document.notes, panel.text.toPlainText()) == (english, "")
    session.undo()
    assert not session.document.notes
