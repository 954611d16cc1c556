import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from knnlab import i18n
from knnlab.core.links import Links
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Column, PointClass, Settings, new_document
from knnlab.document.sources import words
from knnlab.document.view import Lab, View
from knnlab.examples.samples import make_sample
from knnlab.files.lab import read_lab
from knnlab.files.opening import ReadOptions
from knnlab.ui.data.panel import DataPanel
from knnlab.ui.filing.opening import FileController
from tests.files.pasted import open_text

Key = Qt.Key
NAME, X, Y, CLASS, RESULT, ROLE, REMARK = range(7)


@pytest.fixture
def panel(qtbot, session):
    document = new_document(
        [[0.1 + 0.2, 0], [1, np.nan], [9, 1], [10, 2], [8, 1]],
        labels=np.array([0, 0, 1, 1, -1], dtype=np.int32),
        roles=np.array([0, 0, 0, 0, Role.QUERY], dtype=np.int8),
        classes=(PointClass("<b>A</b>"), PointClass("Blue")),
        other_columns=(Column("remark", np.array(list("pqrst"), dtype=object)),),
        links=Links.of([(2, 3)]),
        start=np.array([[0.0, 0], [9, 0]]),
        settings=Settings("cop"),
        credit="Made for this test",
    )
    session.open(Lab(edits.set_options(document, k=2)))
    panel = DataPanel(session)
    qtbot.addWidget(panel)
    panel.resize(700, 320)
    with qtbot.waitActive(panel):
        panel.show()
    return panel


@pytest.fixture
def click(qtbot, panel):
    def on_cell(row, column, modifier=Qt.KeyboardModifier.NoModifier):
        spot = panel.table.visualRect(panel.model.index(row, column)).center()
        qtbot.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, modifier, spot)

    return on_cell


@pytest.fixture
def press(qtbot):
    def keys(*strokes):
        for stroke in strokes:
            for key in stroke if isinstance(stroke, str) else [stroke]:
                qtbot.keyClick(QApplication.focusWidget(), key)
                QApplication.processEvents()

    return keys


def cells(panel, column, role=Qt.ItemDataRole.DisplayRole):
    return [panel.model.index(row, column).data(role) for row in range(panel.model.rowCount())]


def selected(panel):
    return sorted(index.row() for index in panel.table.selectionModel().selectedRows())


def test_it_shows_every_column_and_the_credit(panel):
    titles = [panel.model.headerData(c, Qt.Orientation.Horizontal) for c in range(7)]
    assert titles == ["Name", "x", "y", "Class", "Cluster", "Role", "remark"]
    assert [cells(panel, c)[1] for c in range(7)] == ["X2", "1", "?", "<b>A</b>", "", "Data", "q"]
    assert "&lt;b&gt;" in cells(panel, CLASS, Qt.ItemDataRole.ToolTipRole)[0]
    assert panel.credit.text() == "Made for this test"


def test_the_result_is_that_of_the_current_run_only(panel, session, settle):
    session.start_run(play=False)
    settle()
    assert cells(panel, RESULT) == ["C1", "", "C2", "C2", "C2"]
    session.edit("", edits.set_values(session.document, [1], [1, 1]))
    assert cells(panel, RESULT) == [""] * 5
    settle()
    assert cells(panel, RESULT)[1] == "C1"


def test_the_selection_is_shared_both_ways(panel, session, click):
    click(1, X)
    click(3, X, Qt.KeyboardModifier.ControlModifier)
    assert session.selection.rows.tolist() == [1, 3]
    session.select([0, 4])
    assert selected(panel) == [0, 4]
    session.edit("", edits.delete_points(session.document, [2]))
    assert selected(panel) == session.selection.rows.tolist() == [0, 3]


def test_a_decimal_comma_is_taken_and_a_word_is_refused(panel, session, click, press):
    click(2, X)
    press("-2,5", Key.Key_Return)
    assert session.document.values[2].tolist() == [-2.5, 1]
    press("two", Key.Key_Return)
    assert session.document.values[2].tolist() == [-2.5, 1]
    assert panel.problem.text() == "“two” is not a usable number."
    session.undo()
    assert (cells(panel, X)[2], panel.problem.isVisible()) == ("9", False)


def test_opening_and_closing_an_editor_changes_nothing(panel, session, click, press):
    i18n.set_language("fr")
    before = session.document
    assert cells(panel, X, Qt.ItemDataRole.EditRole)[0] == "0,30000000000000004"
    for column in range(7):
        click(0, column)
        press(Key.Key_Return, Key.Key_Return)
    assert session.document is before


def test_names_classes_and_roles_can_be_typed(panel, session, click, press):
    click(0, NAME)
    press("Rex", Key.Key_Return)
    click(0, CLASS)
    press("Blux", Key.Key_Return)
    click(2, ROLE)
    press(Key.Key_Return, Key.Key_Down, Key.Key_Return)
    document = session.document
    assert (document.name(0), document.class_names[document.labels[0]]) == ("Rex", "Blux")
    assert document.roles[2] == Role.VALIDATION


def test_rows_are_added_and_deleted_by_keyboard_alone(panel, session, press):
    panel.table.setFocus()
    press(Key.Key_Insert, "4", Key.Key_Tab, "5,5", Key.Key_Return)
    assert session.document.values[-1].tolist() == [4, 5.5]
    press(Key.Key_Up, Key.Key_Up, Key.Key_Delete, Key.Key_Delete)
    assert cells(panel, NAME) == ["X1", "X2", "X3", "X6"]
    assert not len(session.document.links)
    press(*[Key.Key_Delete] * 5)
    assert not len(session.document)


def test_the_rule_for_missing_values_shows_while_there_are_any(panel, session, click, press):
    assert panel.missing_count.text() == "1 missing value:"
    panel.rule.setFocus()
    press(Key.Key_Down)
    assert session.document.settings.missing == "mean"
    click(1, Y)
    press("3", Key.Key_Return)
    assert not panel.missing.isVisible()
    press("?", Key.Key_Return)
    assert panel.missing.isVisible()


def test_a_hidden_tab_catches_up_when_shown(panel, session):
    panel.hide()
    session.open(Lab(new_document(np.zeros((3, 1)))))
    session.select([2])
    assert panel.model.rowCount() == 5
    panel.show()
    assert (cells(panel, NAME), selected(panel)) == (["X1", "X2", "X3"], [2])


def test_a_scattered_selection_shows_wherever_the_table_is_scrolled(panel, session):
    session.open(Lab(new_document(np.zeros((100_000, 2)))))
    session.select(np.arange(0, 100_000, 2))
    panel.table.scrollTo(panel.model.index(90_000, 0))
    chosen = panel.table.selectionModel().isRowSelected
    assert [chosen(row) for row in range(89_998, 90_002)] == [True, False, True, False]
    assert len(session.selection.rows) == 50_000


def test_the_count_of_missing_values_selects_their_rows(qtbot, panel, session):
    qtbot.mouseClick(panel.missing_count, Qt.MouseButton.LeftButton)
    assert session.selection.rows.tolist() == [1]


def click_title(qtbot, panel, column):
    header = panel.table.horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(column) + 12, header.height() // 2)
    qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def test_a_title_sorts_and_edits_reach_the_row_on_show(qtbot, panel, session, settle, click, press):
    orders = []
    for _ in range(5):
        click_title(qtbot, panel, Y)
        settle()
        orders.append("".join(cells(panel, REMARK)))
    assert orders[:3] == ["prtsq", "srtpq", "pqrst"]  # ties keep their order; a blank is last
    click(0, Y)
    assert session.selection.rows.tolist() == [3]
    press("-1", Key.Key_Return)
    settle()
    assert (session.document.values[3, 1], "".join(cells(panel, REMARK))) == (-1, "rtpsq")
    assert selected(panel) == [3]
    press(Key.Key_Delete)
    settle()
    assert ("".join(cells(panel, REMARK)), session.selection.rows.tolist()) == ("rtpq", [1])


@pytest.mark.parametrize(
    ("search", "remarks"),
    [("BLÜ", "rs"), ("x >= 9", "rs"), ("y≠1,0", "ps"), ("x2", "q"), ("remark=t", "t"), ("zz", "")],
)
def test_a_filter_is_a_text_or_a_test(panel, settle, search, remarks):
    panel.search.insert(search)
    settle()
    assert "".join(cells(panel, REMARK)) == remarks
    assert panel.size_label.text() == f"{len(remarks)} of 5"


def test_the_filter_by_cluster_follows_the_run(panel, session, settle, press):
    session.start_run(play=False)
    settle()
    panel.group.setFocus()
    press(Key.Key_Down)
    settle()
    assert (panel.group.currentText(), cells(panel, REMARK)) == ("Cluster: C1", ["p"])
    session.edit("", edits.set_values(session.document, [1], [1, 1]))
    settle()
    assert cells(panel, REMARK) == ["p", "q"]
    session.open(Lab(new_document(np.zeros((3, 2)))))
    assert (panel.group.currentText(), panel.model.rowCount()) == ("All rows", 3)


def test_a_column_becomes_categories_that_are_edited_by_name(
    qtbot, panel, session, settle, click, press
):
    before = session.document
    click(0, REMARK)
    qtbot.mouseClick(panel.role, Qt.MouseButton.LeftButton)
    menu = panel.role_menu
    qtbot.mouseClick(
        menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center()
    )
    settle()
    assert (session.document.features, cells(panel, 3)) == (("x", "y", "remark"), list("pqrst"))
    panel.activateWindow()
    qtbot.waitUntil(panel.isActiveWindow)
    click(0, 3)
    press("new", Key.Key_Return)
    assert (cells(panel, 3)[0], session.document.values[0, 2]) == ("new", 5)
    session.undo()
    session.undo()
    assert session.document is before


def test_one_click_keeps_the_two_columns_on_show(qtbot, panel, session, settle):
    session.open(Lab(iris := make_sample("iris"), View(axes=(3, 2))))
    qtbot.mouseClick(panel.keep_two, Qt.MouseButton.LeftButton)
    settle()
    np.testing.assert_array_equal(session.document.values, iris.values[:, [3, 2]])
    assert (session.view.axes, panel.keep_two.isVisible()) == ((0, 1), False)
    session.undo()
    assert session.document is iris


def test_a_picture_or_a_text_comes_first(panel, session, click, press, settle):
    session.open(Lab(make_sample("digits", 5)))
    assert not cells(panel, 0, Qt.ItemDataRole.DecorationRole)[0].isNull()
    options = ReadOptions(text="text", words=True)
    session.open(open_text("class,text\na,red fox\nb,blue jay", options).lab)
    click(0, 0)
    press("jay", Key.Key_Return)
    settle()
    assert cells(panel, 0) == ["jay", "blue jay"]
    assert session.document.features == ("blue", "jay")
    assert session.document.values[0].tolist() == [0, 1]


def test_typed_texts_are_weighed_on_a_worker_and_saving_waits_for_them(
    panel, session, click, press, settle, monkeypatch, tmp_path
):
    options, path = ReadOptions(text="text", words=True), tmp_path / "texts.knnlab"
    session.open(open_text("class,text\na,red fox\nb,blue jay", options).lab, path)
    gate, threads, weigh = threading.Event(), set(), words.weigh

    def held(*given):
        threads.add(threading.current_thread())
        gate.wait(60 if threading.main_thread() not in threads else 0)
        return weigh(*given)

    monkeypatch.setattr(words, "weigh", held)
    for line, text in enumerate(("owl", "elk")):
        click(line, 0)
        press(text, Key.Key_Return)
    assert cells(panel, 0) == ["owl", "elk"]
    session.edit("k", edits.set_options(session.document, k=1))
    FileController(session, panel).saver.save()
    gate.set()
    settle()
    assert threading.main_thread() not in threads
    saved = read_lab(path).document
    assert (saved.texts.tolist(), saved.settings.parameters.k) == (["owl", "elk"], 1)
    assert saved.features == ("elk", "owl") and not session.modified
    session.undo()
    assert cells(panel, 0) == ["red fox", "blue jay"]


def test_deleted_texts_go_at_once_and_their_words_follow_within_the_same_undo(
    panel, session, settle
):
    options = ReadOptions(text="text", words=True)
    session.open(open_text("class,text\na,red fox\nb,blue jay\na,red owl", options).lab)
    whole = session.document
    session.apply("Delete", edits.delete_points, [0])
    session.apply("Delete", edits.delete_points, [0])
    session.set_options(k=1)
    assert cells(panel, 0) == ["red owl"] and session.document.features == whole.features
    assert session.lab.document.features == ("owl", "red")
    settle()
    assert session.document.features == ("owl", "red")
    for kept in (("owl", "red"), ("blue", "jay", "owl", "red"), whole.features):
        session.undo()
        settle()
        assert session.document.features == kept
    assert session.document is whole and not session.modified
    session.redo()
    assert session.document.features == ("blue", "jay", "owl", "red")


def test_a_column_is_deleted_from_its_menu_and_comes_back(qtbot, panel, session, click, settle):
    click(0, REMARK)
    qtbot.mouseClick(panel.role, Qt.MouseButton.LeftButton)
    menu = panel.role_menu
    spot = menu.actionGeometry(menu.actions()[-1]).center()
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=spot)
    settle()
    assert (session.document.other_columns, panel.model.columnCount()) == ((), REMARK)
    session.undo()
    assert cells(panel, REMARK) == list("pqrst")
