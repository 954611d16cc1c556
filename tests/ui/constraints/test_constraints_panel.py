from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QMenu,
    QSpinBox,
    QStyleOptionViewItem,
)

from knnlab.core.constraints import colouring
from knnlab.core.links import Links
from knnlab.core.narration.steps import Level
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Column, new_document
from knnlab.document.view import Lab
from knnlab.examples.link_examples import EXAMPLES
from knnlab.ui.constraints.link_check import FEASIBILITY, LinkWatch
from knnlab.ui.constraints.panel import ConstraintsPanel
from knnlab.ui.constraints.table import LinkColumn
from knnlab.ui.widgets.dialog import FormDialog
from tests.core.constraints.oracle import planted
from tests.document.lab_tools import changed

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def show(session, settle):
    """Opens a document or an example, with the links watched."""
    LinkWatch(session)

    def show(what):
        session.open(EXAMPLES[what].make() if isinstance(what, str) else Lab(what))
        settle()

    return show


@pytest.fixture
def panel(qtbot, session, show):
    show("suspect_link")
    panel = ConstraintsPanel(session)
    qtbot.addWidget(panel)
    panel.resize(370, 400)
    panel.show()
    return panel


def cells(panel, column):
    model = panel.table.links
    return [model.index(line, column).data() for line in range(model.rowCount())]


def click_cell(qtbot, panel, line, column, place=None):
    box = panel.table.visualRect(panel.table.links.index(line, column))
    spot = box.center() if place is None else QPoint(box.left() + place, box.center().y())
    qtbot.mouseClick(panel.table.viewport(), LEFT, pos=spot)


def pick(qtbot, panel, title):
    qtbot.mouseClick(panel.change, LEFT)
    menu = next(menu for menu in panel.findChildren(QMenu) if menu.isVisible())
    action = next(action for action in menu.actions() if action.text() == title)
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())


def test_a_conflict_is_lit_in_the_documents_links_and_each_fix_mends_it(session, show, settle):
    loop = EXAMPLES["impossible_loop"].make().document
    # A query and a switched-off link come first, so the problem numbers things differently.
    document = replace(
        edits.set_role(edits.add_points(loop, [(0, 0)]), [0], Role.QUERY),
        links=Links.of([(0, 1), (1, 3)], active=[True, False])
        + Links.of(loop.links.pairs + 1, must=False),
    )
    show(document)
    notice = session.display.notices[FEASIBILITY]
    assert notice.blocking
    assert notice.items.links.tolist() == [2, 3, 4, 5, 6]
    assert str(notice.message).startswith("X2, X3, X4, X5 and X6 form a loop")
    assert [str(fix.title) for fix in notice.fixes[:2]] == ["Set k to 3", "Remove X6 ≠ X2"]
    for fix in notice.fixes:
        session.edit(fix.title, fix.edit(session.document))
        settle()
        assert not session.display.notices
        session.undo()
        settle()
        assert FEASIBILITY in session.display.notices


def test_a_conflict_is_only_a_warning_for_a_soft_method(session, show):
    show(changed(EXAMPLES["impossible_loop"].make().document, "pck"))
    notice = session.display.notices[FEASIBILITY]
    assert not notice.blocking
    assert "still runs" in str(notice.message)


def test_undecided_is_not_shown_as_impossible(session, show, panel, monkeypatch):
    for limit in ("QUICK_WORK", "GUESSING_WORK", "PROVING_WORK"):
        monkeypatch.setattr(colouring, limit, 0)
    problem, _ = planted(200, 8, 5000, seed=1)
    show(changed(new_document(problem.points, links=problem.links), "kmeans", k=8))
    assert not session.display.notices[FEASIBILITY].blocking
    assert panel.verdict.text().endswith("undecided")


def test_implied_links_name_their_reasons_and_lapse_with_k(qtbot, session, show, panel, settle):
    show("cannot_cannot")
    assert session.display.implied is None
    qtbot.mouseClick(panel.implied, LEFT, pos=QPoint(8, panel.implied.height() // 2))
    settle()
    sentence, reasons = session.display.implied.explain(0)
    assert str(sentence).replace("\u00a0", " ") == (
        "X1 must link with X3, because X1 ≠ X2 and X2 ≠ X3. This holds for k = 2."
    )
    assert reasons.tolist() == [0, 1]
    session.edit("k", edits.set_options(session.document, k=3))
    settle()
    assert len(session.display.implied.links) == 0


def test_the_list_shows_outcomes_and_measures_and_sorts_by_them(qtbot, panel):
    assert cells(panel, LinkColumn.LINK) == ["X1 = X5", "X2 = X4", "X6 = X7"]
    assert cells(panel, LinkColumn.OUTCOME) == ["broken", "kept", "kept"]
    qtbot.waitUntil(lambda: cells(panel, LinkColumn.INFORMATIVENESS) == ["100%", "0%", "0%"])
    assert panel.summary.text() == "Informativeness 33% · Coherence – · 1 broken"
    header = panel.table.horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(LinkColumn.INFORMATIVENESS) + 15, 8)
    qtbot.mouseClick(header.viewport(), LEFT, pos=spot)
    assert cells(panel, LinkColumn.INFORMATIVENESS) == ["100%", "0%", "0%"]
    qtbot.mouseClick(header.viewport(), LEFT, pos=spot)
    assert cells(panel, LinkColumn.LINK) == ["X2 = X4", "X6 = X7", "X1 = X5"]


def test_the_selection_is_shared_both_ways_in_a_sorted_list(qtbot, session, panel):
    panel.table.sortByColumn(LinkColumn.LINK, Qt.SortOrder.DescendingOrder)
    click_cell(qtbot, panel, 0, LinkColumn.OUTCOME)
    assert session.selection.links.tolist() == [2]
    session.select(links=[0])
    assert [index.row() for index in panel.table.selectionModel().selectedRows()] == [2]


def test_a_link_is_switched_off_and_weighed_in_place(qtbot, session, panel, settle):
    click_cell(qtbot, panel, 1, LinkColumn.LINK, place=10)
    assert session.document.links.active.tolist() == [True, False, True]
    click_cell(qtbot, panel, 0, LinkColumn.WEIGHT)
    qtbot.keyClick(panel.table, Qt.Key.Key_F2)
    editor = panel.table.indexWidget(panel.table.currentIndex())
    qtbot.keyClicks(editor, "100")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    settle()
    assert session.document.links.weights.tolist() == [100, 1, 1]
    assert cells(panel, LinkColumn.OUTCOME) == ["kept", "", "kept"]


@pytest.mark.parametrize(
    ("keys", "weight"), [("", 0.1234567), ("2,5", 2.5), ("2.5", 2.5), ("0", 0.1234567)]
)
def test_a_weight_is_taken_as_typed_or_left_exact(qtbot, session, panel, keys, weight):
    session.edit("Weigh", edits.change_links(session.document, [0], weights=0.1234567))
    click_cell(qtbot, panel, 0, LinkColumn.WEIGHT)
    qtbot.keyClick(panel.table, Qt.Key.Key_F2)
    editor = panel.table.indexWidget(panel.table.currentIndex())
    qtbot.keyClicks(editor, keys)
    panel.table.links.follow(None)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: panel.table.indexWidget(panel.table.currentIndex()) is None)
    assert session.document.links.weights[0] == weight


def test_long_names_never_hide_the_kind_of_a_link(session, panel):
    document = edits.rename_point(session.document, session.document.links.pairs[0, 0], "W" * 60)
    session.edit("Rename", document)
    index, option = panel.table.links.index(0, LinkColumn.LINK), QStyleOptionViewItem()
    option.rect = panel.table.visualRect(index)
    panel.table.itemDelegateForIndex(index).initStyleOption(option, index)
    assert ("=" if document.links.must[0] else "≠") in option.text
    assert option.fontMetrics.horizontalAdvance(option.text) < option.rect.width()


def test_broken_links_can_be_selected_then_changed(qtbot, session, panel):
    pick(qtbot, panel, "Select the broken links")
    pick(qtbot, panel, "Swap must-link and cannot-link")
    pick(qtbot, panel, "Keep only these links on")
    links = session.document.links
    assert (links.must.tolist(), links.active.tolist()) == ([0, 1, 1], [1, 0, 0])
    pick(qtbot, panel, "Delete links")
    assert cells(panel, LinkColumn.LINK) == ["X2 = X4", "X6 = X7"]


def add_links(qtbot, panel, title):
    qtbot.mouseClick(panel.add, LEFT)
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text().startswith(title))
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    return panel.findChild(FormDialog)


def test_equal_values_of_a_column_give_links_in_one_undo(qtbot, session, panel, settle):
    tracks = Column("track", np.array(["a", "", "", "a", "", "", "", ""], dtype=object))
    frames = Column("frame", np.array([1, 2, 3, 4, 5, 6, 7, 7], dtype=float))
    session.edit("", replace(session.document, other_columns=(tracks, frames), links=Links.of()))
    form = add_links(qtbot, panel, "From the columns")
    qtbot.keyClick(form, Qt.Key.Key_Return)
    assert form.problem.text() == "Choose a column, or the classes."
    for box, name in zip(form.findChildren(QComboBox), ("track", "frame"), strict=True):
        box.setCurrentText(name)
    qtbot.keyClick(form, Qt.Key.Key_Return)
    settle()
    assert session.document.links.triples() == [(0, 3, "ML"), (6, 7, "CL")]
    session.undo()
    assert not len(session.document.links)


def test_the_classes_give_the_fewest_links_that_say_them(qtbot, session, panel, settle):
    session.edit("", replace(session.document, links=Links.of()))
    form = add_links(qtbot, panel, "From the columns")
    form.findChild(QCheckBox).setChecked(True)
    qtbot.keyClick(form, Qt.Key.Key_Return)
    settle()
    links = session.document.links
    assert (len(links.must_pairs), len(links.cannot_pairs)) == (6, 1)
    assert not links.broken_by(session.document.labels).any()


def test_a_selected_point_says_which_links_its_cluster_comes_from(session, panel, settle):
    session.edit("", edits.configure(session.document, algorithm="spread"))
    session.start_run(play=False)
    settle()
    session.select([int(session.document.links.must_pairs[0, 0])])
    assert "(must-link)" in panel.origin.sentence.text()
    assert (
        session.document.links.must_pairs[0].tolist()
        in session.display.panel_overlays[0].pairs.tolist()
    )
    session.select()
    assert panel.origin.sentence.isHidden() and not session.display.panel_overlays


@pytest.mark.parametrize(
    ("typed", "problem"),
    [("Zoé", "No point is named “Zoé”."), ("Léa", "a number instead: 3 and 4"), ("1", "different")],
)
def test_a_link_is_added_by_names_or_the_form_says_why_not(qtbot, session, panel, typed, problem):
    names = np.array(["<b>", "", "Léa", "Léa", "", "", "", ""], dtype=object)
    session.edit("names", replace(session.document, names=names))
    form = add_links(qtbot, panel, "One link")
    first, second = form.findChildren(QLineEdit)
    first.setText("<b>")
    second.setText(typed)
    qtbot.keyClick(second, Qt.Key.Key_Return)
    assert problem in form.problem.text()
    second.setText("x8")
    qtbot.keyClick(second, Qt.Key.Key_Return)
    assert session.document.links.triples()[3:] == [(0, 7, "ML")]
    assert session.selection.links.tolist() == [3]


def test_random_links_replace_the_present_ones_in_one_undo(qtbot, session, panel):
    form = add_links(qtbot, panel, "At random")
    form.findChildren(QSpinBox)[1].setValue(30)
    form.findChild(QCheckBox).setChecked(False)
    qtbot.keyClick(form, Qt.Key.Key_Return)
    links = session.document.links
    assert (len(links), links.broken_by(session.document.labels).sum()) == (10, 3)
    session.undo()
    assert len(session.document.links) == 3


def test_propagate_plays_the_rules_point_by_point(qtbot, session, panel, settle):
    qtbot.mouseClick(panel.propagate, LEFT)
    settle()
    assert (session.step.line, session.view.level) == ("start", Level.POINT)
    assert session.player.playing
    assert cells(panel, LinkColumn.OUTCOME) == [""] * 3


def test_a_hidden_panel_catches_up_when_shown(session, panel):
    panel.hide()
    session.edit("clear", edits.clear(session.document))
    QApplication.processEvents()
    panel.show()
    assert cells(panel, LinkColumn.LINK) == []
    assert not panel.propagate.isEnabled()
