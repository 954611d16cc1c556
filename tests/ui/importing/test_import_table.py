"""The preview's choice of an array, of a file of classes, and of what the rows are."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from knnlab.core.control import Control
from knnlab.document.sources import Pixels
from knnlab.files.tables.options import ReadOptions, UnreadTable
from knnlab.files.tables.read import sheets_or_arrays
from knnlab.ui.importing.table import ImportTable
from tests.files.tables.test_categories_and_words import PEOPLE, TEXTS
from tests.files.tables.test_formats import LABELLED, X
from tests.files.tables.test_reading import RUSSIAN, TWO_TABLES
from tests.ui.dialog_user import user_of_dialogs


@pytest.fixture
def user(qtbot, settle):
    yield from user_of_dialogs(qtbot, settle)


@pytest.fixture
def preview(session, user):
    def show(content, **options):
        given = UnreadTable(
            "file", content, sheets_or_arrays(content, Control()), ReadOptions(**options)
        )
        dialog = ImportTable(session, given, user.widget)
        dialog.imported.connect(session.open)
        dialog.open()
        return user.sees(ImportTable)

    return show


def test_another_array_can_be_chosen(session, user, preview):
    dialog = preview(LABELLED["split"])
    assert dialog.sheet.currentText() == "X_train" and not dialog.decimal.isVisible()
    user.picks(dialog.sheet, "X_test")
    user.clicks(dialog.confirm)
    np.testing.assert_array_equal(session.document.values, X + 1)


def test_classes_from_a_file_replace_the_label(session, user, preview, tmp_path):
    (short := tmp_path / "short.txt").write_text("u\nu\n")
    (whole := tmp_path / "whole.txt").write_text("u\nu\nv\n")
    dialog = preview(b"x,y,class\n1.5,2,A\n3,4,B\n5,7,B", ignore=["y"])
    user.clicks(dialog.choose_labels)
    user.types(short)
    assert "the table has 3 rows" in dialog.summary.text() and not dialog.confirm.isEnabled()
    user.picks(dialog.role_menus[2], "Label")
    assert dialog.confirm.isEnabled() and not dialog.drop_labels.isVisible()
    user.clicks(dialog.choose_labels)
    user.types(whole)
    user.clicks(dialog.confirm)
    document = session.document
    assert (document.features, document.class_names) == (("x",), ("u", "v"))
    assert [column.name for column in document.other_columns] == ["y", "class"]


def test_declared_categories_are_ticked_and_the_others_offered(session, user, preview):
    arff = b"@attribute x real\n@attribute g {1,2}\n@attribute class {a,b}\n@data\n"
    user.clicks(preview(arff + b"1.5,1,a\n2,2,b\n4,1,a\n3,2,b").confirm)
    assert session.document.categories == {"g": ("1", "2")}
    dialog = preview(PEOPLE.encode(), ignore=["member"])
    assert dialog.role_menus[1].currentText() == "Ignored"
    user.picks(dialog.role_menus[1], "Feature")
    user.clicks(dialog.confirm)
    assert (session.document.features, *session.document.categories) == (("age", "sex"), "sex")


def test_sentences_open_as_words_and_pixels_as_pictures(session, user, preview):
    user.clicks(preview(TEXTS.encode()).confirm)
    assert "carte" in session.document.features and session.document.text_column == "text"
    rows = np.random.default_rng(0).random((4, 30)).round(3)
    dialog = preview("\n".join(",".join(map(str, row)) for row in rows).encode())
    user.picks(dialog.pixels, "Pictures of 6 × 5")
    user.clicks(dialog.confirm)
    assert session.document.source == Pixels(6, 5)


def click_line(qtbot, dialog, line, on_cell=False):
    grid, side = dialog.grid, Qt.Orientation.Vertical
    titles = [grid.model().headerData(row, side) for row in range(grid.model().rowCount())]
    y = grid.rowViewportPosition(titles.index(f"Line {line}")) + 8
    target = grid if on_cell else grid.verticalHeader()
    qtbot.mouseClick(target.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(15, y))


def test_a_click_on_a_line_takes_it_as_the_header(session, user, preview, qtbot, settle):
    dialog = preview(TWO_TABLES.encode())
    assert dialog.header.text() == "Line 8 names the columns" and not dialog.encoding.isVisible()
    for line, on_cell, header in [(10, True, 8), (10, False, 10), (2, True, 2)]:
        click_line(qtbot, dialog, line, on_cell)
        settle()
        assert dialog.header.text() == f"Line {header} names the columns"
    user.clicks(dialog.confirm)
    assert session.document.features == ("Oak", "Elm")


def test_the_lines_of_a_refused_table_can_be_clicked(session, user, preview, qtbot, settle):
    dialog = preview(b'Made by "a machine\n"1.0\nx,y\n1.5,2\n3,4\n')
    assert not dialog.confirm.isEnabled()
    click_line(qtbot, dialog, 3)
    settle()
    user.clicks(dialog.confirm)
    assert session.document.values.tolist() == [[1.5, 2], [3, 4]]


def test_the_encoding_can_be_corrected(session, user, preview):
    dialog = preview(RUSSIAN.encode("cp1251"))
    assert dialog.encoding.isVisible() and dialog.encoding.currentText() == "Windows-1252"
    user.picks(dialog.encoding, "Windows-1251")
    user.clicks(dialog.confirm)
    assert session.document.name(0) == "Иван"
