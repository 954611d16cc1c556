"""The Ask me tab and the learning curve, driven by keys and clicks."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt

from knnlab.core.links import Links
from knnlab.document import edits
from knnlab.document.model import Column, PointClass, Settings, new_document
from knnlab.document.view import Lab
from knnlab.ui.dialogs.curve import CurveDialog
from knnlab.ui.dialogs.export import FigureDialog
from knnlab.ui.panels.ask import AskPanel

# The first row is not clustered, so the document's rows are not the problem's.
XS = [np.nan, 0, 1, 2, 5.8, 10, 11, 12]


def document(algorithm="pck", xs=XS):
    made = new_document(
        np.column_stack([xs, np.zeros(len(xs))]),
        settings=Settings(algorithm),
        labels=(np.array(xs) > 4).astype(np.int32),
        classes=(PointClass("A"), PointClass("B")),
        other_columns=(Column("note", np.full(len(xs), "<b>x</b>", dtype=object)),),
    )
    return edits.set_options(made, k=2)


@pytest.fixture
def panel(qtbot, session):
    session.open(Lab(document()))
    panel = AskPanel(session)
    qtbot.addWidget(panel)
    with qtbot.waitActive(panel):
        panel.show()
        panel.activateWindow()
    return panel


@pytest.fixture
def asked(qtbot, panel):
    def wait():
        qtbot.waitUntil(lambda: panel.question is not None, timeout=60_000)
        return [panel.question.row, panel.question.other]

    return wait


def click(qtbot, widget):
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)


def test_the_pair_is_lit_and_shown_side_by_side_while_the_tab_is(session, panel, asked):
    rows = asked()
    assert rows[0] == 4
    assert session.highlight.rows.tolist() == rows
    assert panel.table.horizontalHeaderItem(0).text() == "X5"
    assert [panel.table.item(line, 0).text() for line in range(3)] == ["<b>x</b>", "5.8", "0"]
    panel.hide()
    assert not session.highlight and not session.display.probe


@pytest.mark.parametrize(("key", "kind"), [(Qt.Key.Key_S, "ML"), (Qt.Key.Key_D, "CL")])
def test_one_key_answers_and_one_undo_brings_the_question_back(
    qtbot, session, panel, asked, key, kind
):
    first = asked()
    qtbot.keyClick(panel, key)
    qtbot.keyClick(panel, key)  # before the next question shows
    assert session.document.links.triples() == [(*first, kind)]
    assert asked() != first
    assert len(session.run.prepared.problem.links) == 1
    session.undo()
    assert not len(session.document.links)
    assert asked() == first


def test_skipped_pairs_survive_a_deletion_and_can_be_asked_again(qtbot, session, panel, asked):
    session.open(Lab(document(xs=[np.nan, 0, 10])))
    assert sorted(asked()) == [1, 2]
    qtbot.keyClick(panel, Qt.Key.Key_I)
    session.edit("", edits.delete_points(session.document, [0]))
    qtbot.waitUntil(panel.again.isVisible)
    assert not panel.same.isEnabled() and not len(session.document.links)
    click(qtbot, panel.again)
    assert sorted(asked()) == [0, 1]


def test_the_strategy_can_be_changed(qtbot, panel, asked):
    asked()
    qtbot.keyClick(panel.strategy, Qt.Key.Key_End)
    asked()
    assert panel.reason.text() == "This pair is drawn at random."


@pytest.mark.parametrize(
    ("unusable", "why"),
    [
        (document("kmeans"), "answers would change nothing"),
        (document(xs=[]), "Add some points"),
        (edits.add_links(document("cop"), Links.of([(1, 2)] * 2, [True, False])), "both a must"),
    ],
)
def test_it_says_why_it_cannot_ask(qtbot, session, panel, unusable, why):
    session.open(Lab(unusable))
    qtbot.waitUntil(lambda: why in panel.reason.text())
    assert not panel.same.isEnabled() and why in panel.same.toolTip()


@pytest.fixture
def dialog(qtbot, panel, asked):
    asked()
    click(qtbot, panel.curve)
    return panel.findChild(CurveDialog)


def test_the_curve_is_drawn_and_exported(qtbot, settle, dialog, tmp_path):
    assert not dialog.table.isEnabled()
    dialog.questions.setValue(2)
    click(qtbot, dialog.start)
    settle()
    assert [entry.text for entry in dialog.plot.shown.legend] == ["Margin", "Random pairs"]
    dialog.save_table(tmp_path / "curve.csv")
    settle()
    lines = list(csv.DictReader((tmp_path / "curve.csv").read_text("utf-8-sig").splitlines()))
    assert len(lines) == 2 * 3 * 3
    assert (lines[1]["strategy"], lines[1]["questions"], lines[1]["i"]) == ("margin", "1", "4")
    dialog.save_table(tmp_path / "missing" / "curve.csv")
    settle()
    assert "could not be written" in dialog.status.text()
    click(qtbot, dialog.figure)
    settle()
    assert dialog.findChild(FigureDialog).save_button.isEnabled()


def test_the_curve_can_be_cancelled(qtbot, settle, dialog):
    dialog.seeds.setValue(100)
    click(qtbot, dialog.start)
    click(qtbot, dialog.cancel)
    settle()
    assert dialog.outcome is None and dialog.status.text() == "Cancelled."
    assert dialog.start.isVisible()
