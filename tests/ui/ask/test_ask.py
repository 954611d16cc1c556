"""The Ask me tab and the learning curve, driven by keys and clicks."""

import csv
import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox
from sklearn.metrics import adjusted_rand_score

from knnlab.core.links import Links
from knnlab.document import edits
from knnlab.document.model import Column, PointClass, Settings, new_document
from knnlab.document.sources import Pixels
from knnlab.document.view import Lab
from knnlab.examples.samples import make_sample
from knnlab.files.lab import read_lab, save_lab
from knnlab.ui.ask import loop as questions
from knnlab.ui.ask.panel import AskPanel
from knnlab.ui.compare.curve import CurvePage
from knnlab.ui.exporting import files as export_files
from knnlab.ui.exporting.figure import FigureDialog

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


def blobs(algorithm="spread"):
    """Three clear clusters of twenty points."""
    truth = np.repeat(np.arange(3, dtype=np.int32), 20)
    points = np.random.default_rng(0).normal(size=(60, 2)) + 9 * np.eye(3, 2)[truth]
    classes = tuple(map(PointClass, "ABC"))
    return new_document(points, labels=truth, classes=classes, settings=Settings(algorithm))


def sorted_blobs():
    together = Links.of([(row + 1, row) for row in (0, 20, 40)] + [(2, 0), (3, 0)])
    return edits.add_links(blobs(), together + Links.of([(0, 20), (0, 40), (20, 40)], False))


@pytest.fixture
def panel(qtbot, session, monkeypatch):
    monkeypatch.setattr(questions, "READING_SECONDS", 0)
    session.open(Lab(document()))
    panel = AskPanel(session)
    qtbot.addWidget(panel)
    with qtbot.waitActive(panel):
        panel.resize(370, 450)
        panel.show()
        panel.activateWindow()
    return panel


@pytest.fixture
def asked(qtbot, panel, settle):
    def wait():
        settle()
        return [panel.loop.question.row, panel.loop.question.other]

    return wait


def click(qtbot, widget):
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)


def pick(qtbot, button, title):
    click(qtbot, button)
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text().startswith(title))
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


def test_the_pair_is_lit_and_shown_side_by_side_while_the_tab_is(session, panel, asked):
    rows, table = asked(), panel.asking.pair.table
    assert rows[0] == 4
    assert session.highlight.rows.tolist() == rows
    assert table.horizontalHeaderItem(0).text() == "X5"
    assert [table.item(line, 0).text() for line in range(3)] == ["<b>x</b>", "5.8", "0"]
    panel.hide()
    assert not session.highlight and not session.display.panel_overlays


def test_pixels_are_shown_as_a_picture_and_a_sentence_stays_out_of_the_words(session, panel, asked):
    pair = panel.asking.pair
    session.open(Lab(replace(blobs(), source=Pixels(2, 1))))
    asked()
    assert all(each.picture.isVisible() for each in pair.previews) and not pair.table.isVisible()
    names = np.array([f"Where is the card that I ordered on day {n}?" for n in range(60)], object)
    session.open(Lab(replace(sorted_blobs(), names=names)))
    rows = asked()
    assert [each.name.text() for each in pair.previews] == names[rows].tolist()
    assert "card" not in panel.asking.heading.text() + panel.asking.reason.text()


@pytest.mark.parametrize(("key", "kind"), [(Qt.Key.Key_S, "ML"), (Qt.Key.Key_D, "CL")])
def test_one_key_answers_and_one_undo_brings_the_question_back(
    qtbot, session, panel, asked, key, kind
):
    first = asked()
    qtbot.keyClick(panel, key)
    assert session.document.links.triples() == [(*first, kind)]
    assert asked() != first
    assert len(session.run.prepared.problem.links) == 1
    session.undo()
    assert not len(session.document.links)
    assert asked() == first


def test_no_question_is_answered_unseen(qtbot, session, panel, asked, monkeypatch):
    asked()
    click(qtbot, panel.asking.same)
    asked()
    qtbot.mouseDClick(panel.asking.same, Qt.MouseButton.LeftButton)  # the second half of one
    qtbot.mouseRelease(panel.asking.same, Qt.MouseButton.LeftButton)
    assert len(session.document.links) == 1
    monkeypatch.setattr(questions, "READING_SECONDS", 60)
    qtbot.keyClick(panel, Qt.Key.Key_S)
    assert len(session.document.links) == 1


def test_a_fresh_table_is_sorted_without_k_while_nothing_moves(qtbot, session, panel, asked):
    panel.hide()
    session.open(Lab(edits.set_options(blobs("cop"), k=5)))
    panel.show()
    truth, places = session.document.labels, set()
    for _ in range(10):
        row, other = asked()
        click(qtbot, panel.asking.same if truth[row] == truth[other] else panel.asking.different)
        assert panel.asking.same.isEnabled()
        places.add((panel.asking.same.geometry(), panel.asking.pair.geometry()))
    asked()
    assert len(places) == 1
    assert session.document.settings.algorithm == "spread"
    assert adjusted_rand_score(truth, session.run.result.labels) == 1
    assert [each.text() for each in panel.page_buttons.values()][1:] == ["3 clusters", "10 answers"]


def endless(*arguments):
    while True:
        arguments[-1].check()
        time.sleep(0.005)


def test_the_next_question_does_not_wait_for_the_run(qtbot, session, panel, asked, monkeypatch):
    session.open(Lab(blobs()))
    first = asked()

    monkeypatch.setattr("knnlab.ui.state.runner.run_document", endless)
    click(qtbot, panel.asking.different)
    qtbot.waitUntil(lambda: panel.loop.question is not None)
    assert session.run is None and panel.loop.question.row not in first


def test_cancelled_work_waits_to_be_resumed(qtbot, session, panel, asked, settle, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("knnlab.ui.state.runner.run_document", endless)
        session.open(Lab(blobs()))
        session.cancel_run()
        settle()
    assert not panel.asking.same.isEnabled()
    click(qtbot, panel.asking.resume)
    assert asked()


def test_it_tells_what_the_last_answer_changed(session, panel, settle):
    session.open(Lab(sorted_blobs()))
    settle()
    session.edit("", edits.link(session.document, 4, 0, True))
    settle()
    assert panel.progress.text().endswith("Last answer: no point changed cluster.")
    session.edit("", edits.link(edits.delete_links(session.document, [7]), 40, 20, True))
    settle()
    assert "20 points changed cluster.\n1 cluster fewer." in panel.progress.text()


def test_it_tells_that_for_a_method_with_centres_too(qtbot, session, panel, asked):
    session.open(Lab(blobs("cop")))
    asked()
    click(qtbot, panel.asking.same)
    asked()
    assert "Last answer: " in panel.progress.text()


def test_a_saved_lab_goes_on_where_it_stopped(qtbot, session, panel, asked, tmp_path):
    session.open(Lab(blobs()))
    for key in (Qt.Key.Key_D, Qt.Key.Key_I, Qt.Key.Key_D, Qt.Key.Key_I):
        asked()
        qtbot.keyClick(panel, key)
    waiting = asked()
    save_lab(session.lab, path := tmp_path / "half.knnlab")
    session.open(read_lab(path), path)
    assert asked() == waiting and len(session.document.skipped) == 2


def test_a_wrong_answer_is_listed_and_can_be_changed(qtbot, session, panel, asked):
    right = edits.add_links(sorted_blobs(), Links.of([(1, 2), (1, 3), (2, 3)]))
    session.open(Lab(edits.link(edits.link(right, 2, 3, False), 22, 20, True)))
    assert asked()
    click(qtbot, panel.page_buttons["answers"])
    assert panel.answers.list.currentIndex().data() == "11.  X3 ≠ X4 · overruled"
    assert session.highlight.rows.tolist() == [2, 3]
    click(qtbot, panel.answers.same)
    asked()
    assert panel.answers.list.currentIndex().data() == "11.  X3 = X4"
    click(qtbot, panel.answers.delete)
    assert not len(session.document.links.between(2, 3))


def test_clusters_are_named_filled_and_made_classes_one_undo_each(qtbot, session, panel, settle):
    session.open(Lab(start := sorted_blobs()))
    settle()
    click(qtbot, panel.page_buttons["clusters"])
    page, table = panel.clusters, panel.clusters.table
    cell = table.visualItemRect(table.item(1, 2)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    qtbot.keyClick(table, "s")
    qtbot.keyClicks(QApplication.focusWidget(), "even")
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    settle()
    assert [table.item(line, 0).text() for line in range(3)] == ["C1", "seven", "C3"]
    session.select([1, 50])
    click(qtbot, page.put)
    settle()
    click(qtbot, page.classes)
    made = session.document
    assert made.settings.algorithm == "knn"
    assert [made.class_names[made.labels[row]] for row in (1, 25, 50)] == ["seven"] * 3
    for _ in range(3):
        session.undo()
    assert session.document is start


def test_the_point_asked_about_can_be_put_straight_into_a_cluster(qtbot, session, panel, asked):
    session.open(Lab(sorted_blobs()))
    row, _ = asked()
    pick(qtbot, panel.asking.place, "A new cluster")
    assert asked()
    labels = session.run.result.labels
    assert len({labels[each] for each in (row, 0, 20, 40)}) == 4


def test_a_point_that_stands_for_its_cluster_is_not_parted_from_unseen_members(
    qtbot, session, panel, asked
):
    digits = edits.configure(make_sample("digits", 300), algorithm="spread", options={})
    session.open(Lab(digits))
    truth = digits.labels
    for _ in range(10):
        row, other = asked()
        if row in panel.loop.progress.partition.representatives.values():
            break
        panel.loop.answer(bool(truth[row] == truth[other]))
    else:
        pytest.fail("No question was about a representative")
    answered = len(session.document.links)
    pick(qtbot, panel.asking.place, "A new cluster")
    links = session.document.links
    assert len(links) > answered and not links.broken_by(truth).any()
    assert set(asked()) != {row, other}


def test_skipped_pairs_survive_a_deletion_and_can_be_asked_again(qtbot, session, panel, asked):
    session.open(Lab(document(xs=[np.nan, 0, 10])))
    assert sorted(asked()) == [1, 2]
    qtbot.keyClick(panel, Qt.Key.Key_I)
    session.edit("", edits.delete_points(session.document, [0]))
    qtbot.waitUntil(panel.asking.again.isVisible)
    assert not panel.asking.same.isEnabled() and not len(session.document.links)
    click(qtbot, panel.asking.again)
    assert sorted(asked()) == [0, 1]


def test_the_strategy_can_be_changed(qtbot, panel, asked):
    asked()
    pick(qtbot, panel.more, "Random pairs")
    asked()
    assert panel.asking.reason.text() == "This pair is drawn at random."


@pytest.mark.parametrize(
    ("unusable", "why"),
    [
        (document("kmeans"), "answers would change nothing"),
        (document(xs=[]), "Add some points"),
        (edits.add_links(document("cop"), Links.of([(1, 2)] * 2, [True, False])), "both a must"),
    ],
)
def test_it_says_why_it_cannot_ask_and_offers_spread(qtbot, session, panel, asked, unusable, why):
    session.open(Lab(unusable))
    qtbot.waitUntil(lambda: why in panel.asking.notice.text())
    assert not panel.asking.same.isEnabled() and why in panel.asking.same.toolTip()
    if len(unusable):
        click(qtbot, panel.asking.offer)
        assert asked()


@pytest.fixture
def dialog(qtbot, panel, asked):
    asked()
    pick(qtbot, panel.more, "Learning curve")
    return panel.findChild(CurvePage)


def test_the_curve_is_drawn_and_exported(qtbot, settle, dialog, tmp_path, monkeypatch):
    assert not dialog.table.isEnabled()
    dialog.questions.setValue(2)
    click(qtbot, dialog.start)
    settle()
    assert [entry.text for entry in dialog.plot.shown.legend] == ["Margin", "Random pairs"]
    monkeypatch.setattr(export_files, "ask_csv", lambda *given: given[-1](tmp_path / "curve.csv"))
    click(qtbot, dialog.table)
    settle()
    lines = list(csv.DictReader((tmp_path / "curve.csv").read_text("utf-8-sig").splitlines()))
    assert len(lines) == 2 * 3 * 3
    assert (lines[1]["strategy"], lines[1]["questions"], lines[1]["i"]) == ("margin", "1", "4")
    lost = tmp_path / "missing" / "curve.csv"
    monkeypatch.setattr(export_files, "ask_csv", lambda *given: given[-1](lost))
    click(qtbot, dialog.table)
    settle()
    refusal = dialog.findChild(QMessageBox)
    assert "could not be written" in refusal.text()
    refusal.close()
    click(qtbot, dialog.figure)
    settle()
    assert dialog.window().findChild(FigureDialog).save_button.isEnabled()


def test_the_curve_can_be_cancelled(qtbot, settle, dialog):
    dialog.seeds.setValue(100)
    click(qtbot, dialog.start)
    click(qtbot, dialog.cancel)
    settle()
    assert dialog.outcome is None and dialog.status.text() == "Cancelled."
    assert dialog.start.isVisible()


@pytest.mark.parametrize(("algorithm", "tab"), [("spread", "ask"), ("pck", "result")])
def test_a_lab_that_was_being_sorted_opens_on_its_questions(session, algorithm, tab):
    session.open(Lab(edits.add_links(document(algorithm), Links.of([(1, 2)]))))
    assert session.display.arrangement.tab == tab


def test_rows_deleted_while_it_is_hidden_leave_no_cluster_behind(qtbot, session, panel, settle):
    session.open(Lab(sorted_blobs()))
    settle()
    click(qtbot, panel.page_buttons["clusters"])
    assert panel.clusters.table.rowCount() == 3
    panel.hide()
    session.edit(
        "Delete", edits.delete_points(session.document, np.arange(5, len(session.document)))
    )
    assert panel.loop.progress is None
    panel.show()
    assert panel.clusters.table.rowCount() == 0
