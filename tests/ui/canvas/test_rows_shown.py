from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Column
from knnlab.document.view import Lab, View
from knnlab.examples.samples import make_sample
from knnlab.scene.rows.words import row_text
from knnlab.ui.neighbours.panel import NeighboursPanel
from knnlab.ui.widgets.row_preview import point_tooltip
from knnlab.ui.widgets.typed import typed_row, with_category
from tests.core.neighbours.oracle import labelled
from tests.document.sources.tools import with_words
from tests.scene.rows.test_drawing import strokes
from tests.scene.rows.test_row_pictures import encoded
from tests.ui.neighbours.test_neighbours_panel import lines

LEFT = Qt.MouseButton.LeftButton
PORTS = ("Le Havre", 'a;"b"', "Cork")


@pytest.fixture
def opened(qtbot, session, settle):
    def panel_on(document):
        session.open(Lab(document))
        qtbot.addWidget(panel := NeighboursPanel(session))
        panel.show()
        settle()
        return panel

    return panel_on


def sentences():
    texts = np.array(["my <b>card</b> is lost", "change my euros"], dtype=object)
    document = labelled([(0, 0), (1, 1)], ["lost", "change"], k=1)
    document = replace(document, other_columns=(Column("text", texts),), text_column="text")
    return with_words(document, 100)


def passengers():
    document = labelled([(0, 20), (1, 20), (2, 60)], "ABC", k=1)
    return replace(document, features=("port", "age"), categories={"port": PORTS})


def test_plain_points_get_only_the_field(opened):
    query = opened(labelled([(0, 0)], "A")).query
    assert query.field.isVisible()
    assert not any(each.isVisible() for each in (query.pad, query.clear, query.choose))


def test_a_digit_is_voted_on_while_it_is_drawn_then_kept(opened, session, settle, qtbot):
    panel = opened(digits := make_sample("digits"))
    pad = panel.query.pad
    first, *others = (
        QPoint(round(x * pad.width()), round(y * pad.height())) for x, y in strokes(3)[0]
    )
    qtbot.mousePress(pad, LEFT, pos=first)
    for point in others:
        qtbot.mouseMove(pad, point)
    qtbot.waitUntil(lambda: panel.heading.text() == "The drawing gets “3”.")
    qtbot.mouseRelease(pad, LEFT, pos=others[-1])
    assert not panel.table.model().index(0, 0).data(Qt.ItemDataRole.DecorationRole).isNull()
    qtbot.mouseClick(panel.add, LEFT)
    settle()
    assert session.document.roles[len(digits) :].tolist() == [Role.QUERY]
    assert panel.heading.text() == "X1798 gets “3”." and not panel.add.isEnabled()
    session.undo()
    assert session.document is digits

    qtbot.mouseClick(pad, LEFT)
    assert panel.add.isEnabled()
    qtbot.mouseClick(panel.query.clear, LEFT)
    assert not panel.add.isEnabled() and not session.display.panel_overlays


def test_a_sentence_is_typed_and_its_neighbours_texts_come_first(opened, session, settle, qtbot):
    panel = opened(sentences())
    qtbot.keyClicks(panel.field, "zebra")
    assert "None of these words" in panel.remarks.text() and not panel.add.isEnabled()
    qtbot.keyClicks(panel.field, " Card")
    settle()
    assert [line[0] for line in lines(panel)] == ["my <b>card</b> is lost", "X1"]
    assert panel.heading.text() == "The sentence gets “lost”."
    qtbot.keyClick(panel.field, Qt.Key.Key_Return)
    assert row_text(session.document, 2) == "zebra Card"
    hover = point_tooltip(session, 0)
    assert hover.index("my &lt;b&gt;card") < hover.index("X1") and " = " not in hover


def test_a_category_is_chosen_or_typed_and_an_unseen_one_is_noted(opened, session, settle, qtbot):
    panel = opened(passengers())
    menu = panel.query.choose.menu()
    menu.aboutToShow.emit()
    menu.actions()[0].menu().actions()[1].trigger()
    settle()
    assert panel.heading.text() == 'A query at (a;"b", 20) gets “B”.'
    panel.field.setText("Oslo 59")
    settle()
    assert "No row has “Oslo” for port" in panel.remarks.text()
    assert session.document.categories["port"] == PORTS
    qtbot.mouseClick(panel.add, LEFT)
    assert "port = Oslo" in point_tooltip(session, 3)


@pytest.mark.parametrize("text", ["le havre ; 2,5", "Le Havre, 2.5", '"Le Havre" 2,5'])
def test_a_name_with_a_space_is_one_value(text):
    assert typed_row(text, passengers())[1].tolist() == [0, 2.5]
    assert with_category(text, passengers(), 0, "Cork").startswith("Cork ; 2")


def test_a_click_anywhere_on_a_picture_selects_its_row(user, session, settle):
    pictures = np.array([encoded("PNG", (40, 40))] * 3, dtype=object)
    document = replace(labelled([(1, 1), (5, 5), (9, 9)], "ABA"), pictures=pictures)
    session.open(Lab(document, View(bounds=(0, 10, 0, 10))))
    settle()
    corner = user.canvas.area.units(user.canvas.area.pixels(np.array([5, 5])) + 15)
    assert user.canvas.grab().toImage().pixelColor(user.spot(corner)).name() == "#c81e1e"
    user.click(corner)
    assert session.selection.rows.tolist() == [1]
    assert point_tooltip(session, 1).startswith("<img")


def test_the_new_words_of_a_text_count_once_it_has_a_class(opened, session, settle, qtbot):
    panel = opened(sentences())
    session.set_view(axes=None)
    qtbot.keyClicks(panel.field, "my zebra")
    qtbot.keyClick(panel.field, Qt.Key.Key_Return)
    session.edit("Label", edits.relabel(session.document, [2], 1))
    qtbot.keyClicks(panel.field, "zebra")
    settle()
    assert lines(panel)[0][0] == "my zebra" and session.view.axes is None
    session.undo()
    assert "zebra" not in session.document.features
