"""The steps of each page of the guide, with what the page says comes of them."""

import re

import numpy as np
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QTableWidget

from knnlab.files.lab import read_lab
from knnlab.i18n import tr
from knnlab.ui.ask import loop as questions
from knnlab.ui.sorting.view import SortingView
from tests.guide import belongings
from tests.guide.belongings import own
from tests.guide.reader import pause
from tests.texts import write_texts

CLOUDS = (
    [(2, 6), (3, 7.5), (1.5, 8), (4, 6.5), (3, 4.5), (1, 4)],
    [(6, 2.5), (7.5, 4), (8, 2), (6, 5), (7.5, 6.5), (9, 5)],
)


def labels(reader):
    return reader.session.run.result.labels


def run_to_the_end(reader):
    reader.button("Run")
    reader.key("End")


def open_table(reader, name):
    reader.menu("&File", "Open…")
    reader.choose_file(name)


def rows_of(path):
    """The separator follows the system's region."""
    return [re.split("[,;]", line) for line in path.read_text(encoding="utf-8-sig").splitlines()]


def first_minutes(reader):
    for point in CLOUDS[0]:
        reader.click(point)
    reader.button("B")
    for point in CLOUDS[1]:
        reader.click(point)
    reader.button("Query")
    reader.click((5, 5))
    run_to_the_end(reader)
    reader.picture("vote")
    captions = {reader.caption}
    for key in ("Home", "Right", "Right"):
        reader.key(key)
        captions.add(reader.caption)
    assert len(captions) == 4
    reader.key("End")
    assert labels(reader)[-1] == 1
    reader.fill("Neighbours, k", 3)
    assert labels(reader)[-1] == 0
    reader.button("Select")
    reader.drag((5, 5), (8, 5))
    reader.settle()
    assert labels(reader)[-1] == 1
    reader.menu("&File", "Save")
    reader.choose_file("first.knnlab")
    assert len(read_lab(reader.folder / "first.knnlab").document) == 13
    reader.menu("E&xamples", "Gallery of lessons…")
    reader.picture("gallery")


def knn_lesson(reader):
    belongings.write_fruits(reader.folder)
    open_table(reader, "fruits.csv")
    reader.picture("preview")
    reader.button("Import")
    assert reader.document.values.shape == (24, 2)
    reader.button("Query")
    reader.click((140, 6.7))
    run_to_the_end(reader)
    reader.menu("&View", "Presentation mode")
    reader.picture("projector")
    reader.key("Home")
    reader.button("Quiz")
    reader.key("End")
    assert reader.caption.endswith("?")
    reader.key("F5")
    reader.menu("&Teaching", "Make a worksheet…")
    reader.picture("worksheet")
    reader.button("Export…")
    reader.choose_file("sheet.pdf")
    assert (reader.folder / "sheet.pdf").read_bytes().startswith(b"%PDF")
    reader.menu("&Teaching", "Save a copy for pupils…")
    reader.choose_file("copy.knnlab")
    assert len(read_lab(reader.folder / "copy.knnlab").document) == 25


def links(reader):
    points = [*CLOUDS[0], *CLOUDS[1]]
    reader.button("No class")
    reader.button("Clustering")
    for point in points:
        reader.click(point)
    reader.fill("Clusters, k", 2)
    run_to_the_end(reader)
    assert labels(reader)[3] != labels(reader)[10] and labels(reader)[4] == labels(reader)[5]
    reader.button("Must-link")
    reader.drag(points[3], points[10])
    reader.button("Cannot-link")
    reader.drag(points[4], points[5])
    reader.settle()
    assert labels(reader)[3] == labels(reader)[10] and labels(reader)[4] != labels(reader)[5]
    reader.pick("Point", showing="Phase")
    reader.key("Home")
    reader.key(*["Right"] * 7)
    reader.picture("step")
    reader.button("New start")
    reader.button("Must-link")
    reader.drag(points[4], points[0])
    reader.drag(points[0], points[5])
    reader.tab("Constraints")
    reader.picture("conflict")
    assert reader.session.run.result is None
    reader.key("Ctrl+Z")
    assert reader.session.run.result is not None


def figure(reader):
    reader.menu("&Data", "Blobs")
    reader.button("Clustering")
    run_to_the_end(reader)
    reader.menu("&File", "Export a figure…")
    reader.pick("Several steps", showing="The canvas")
    reader.pick("Width of a page", showing="Slide")
    reader.fill("Title", own("k-means"))
    reader.picture("figure")
    reader.button("Export…")
    reader.choose_file("figure.svg")
    assert own(">k-means<") in (reader.folder / "figure.svg").read_text(encoding="utf-8")
    reader.menu("&File", "Export an animation…")
    reader.picture("animation")
    reader.button("Export…")
    reader.choose_file("steps.html")
    assert (reader.folder / "steps.html").stat().st_size > 0


def practical(reader):
    belongings.write_practical(reader.folder)
    reader.menu("&Teaching", "Make the pupils’ version of my program…")
    reader.choose_file("solution.py")
    reader.picture("handout")
    reader.button("Python file")
    reader.choose_file(own("exercise.py"))
    handout = (reader.folder / own("exercise.py")).read_text(encoding="utf-8")
    assert "def vote(" in handout and "assert vote(" in handout and "max(" not in handout
    reader.menu("&Teaching", "Mark a class…")
    reader.button("A folder…")
    reader.choose_file(own("handed-in"))
    reader.button("Mark the files")
    (grid,) = reader.in_sight(QTableWidget)
    reader.click_item(grid, grid.item(1, 1))
    assert any("Amir.py" in pane.toPlainText() for pane in reader.in_sight(QPlainTextEdit))
    reader.picture("marks")
    reader.button("Save the marks…")
    reader.choose_file(own("marks.csv"))
    assert [row[0] for row in rows_of(reader.folder / own("marks.csv"))[1:]] == [*belongings.SLIPS]


def groups(reader):
    belongings.write_class(reader.folder)
    open_table(reader, own("class.csv"))
    reader.button("Import")
    reader.pick("More methods…", "Groups of a given size")
    reader.fill("Largest size", 6)
    reader.button("Mixed groups, not similar ones")
    run_to_the_end(reader)
    pair = np.flatnonzero(labels(reader) == 0)[:2]
    reader.button("Cannot-link")
    reader.drag(*reader.document.values[pair])
    reader.button("New start")
    reader.key("End")
    assert len(set(labels(reader)[pair])) == 2
    # The link tools appeared as the table opened, and must look like the others.
    assert len({tool.toolButtonStyle() for tool in reader.window.toolbar.tools.values()}) == 1
    reader.picture("groups")
    reader.menu("&File", "Other exports", "Export the lists of names…")
    reader.choose_file(own("groups.csv"))
    lists = np.array(rows_of(reader.folder / own("groups.csv"))[1:])
    assert lists.shape == (6, 4) and set(lists.flat) == set(belongings.PUPILS.split())


def sorting(reader):
    shown = belongings.write_photos(reader.folder, 120)
    reader.menu("&File", "Open a folder of pictures or texts…")
    reader.choose_file("photos")
    if tr("Download") in reader.words:  # only a computer that lacks the model asks
        reader.button("Download")
    reader.menu("&Run", "Sort by answering questions")
    (tiles,) = reader.in_sight(QListWidget)
    desk = reader.window.findChild(SortingView).desk
    truth = [shown[name] for name in reader.document.names]

    def correct_the_page():
        for at, row in enumerate(tiles.rows):
            if desk.sheet.names[row] != truth[row]:
                reader.click_item(tiles, tiles.item(at))
                reader.type(truth[row])
                reader.key("Return")

    def accept():
        pause(round(1000 * questions.READING_SECONDS) + 20)
        reader.button("Accept")

    correct_the_page()
    reader.picture("naming")
    accept()
    correct_the_page()
    accept()
    reader.button("Spot check")
    for _ in range(2):
        correct_the_page()
        accept()
    assert any("%" in words for words in reader.words)
    reader.picture("pages")
    reader.button("Export…")
    reader.menu("Export the pictures into folders…")
    reader.choose_file(own("sorted-photos"))
    copies = list((reader.folder / own("sorted-photos")).glob("*/*"))
    assert {each.name for each in copies} == set(shown)
    assert {each.parent.name for each in copies} == set(truth)
    reader.menu("&File", "Save")
    reader.choose_file("photos.knnlab")

    open_table(reader, write_texts(reader.folder, 30, 3).name)
    reader.button("Import")
    if tr("Download") in reader.words:
        reader.button("Use the words")
    reader.menu("&Run", "Sort by answering questions")
    assert reader.in_sight(SortingView)


WALKS = {
    walk.__name__.replace("_", "-"): walk
    for walk in (first_minutes, knn_lesson, links, figure, practical, groups, sorting)
}
