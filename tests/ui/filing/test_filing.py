"""Opening, importing and saving, through the dialogs that a user sees."""

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from knnlab.core.algorithm import Task
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.files.lab import read_lab
from knnlab.ui.exporting.commands import export_links, export_table
from knnlab.ui.filing.opening import FileController
from knnlab.ui.importing.links import ImportLinks
from knnlab.ui.importing.table import ImportTable
from knnlab.ui.state.preferences import recent_files
from tests.files.workbooks import xlsx
from tests.ui.dialog_user import draw, user_of_dialogs

TABLE = "name;x;y;team;class\nAnna;1,5;2;u;A\nBob;3;4;v;B\nCat;5;7;u;B\n"


@pytest.fixture
def user(qtbot, settle):
    yield from user_of_dialogs(qtbot, settle)


@pytest.fixture
def file_controller(session, user):
    return FileController(session, user.widget)


def test_save_then_open(session, file_controller, user, tmp_path):
    draw(session)
    file_controller.saver.save()
    user.types(tmp_path / "work")
    path = tmp_path / "work.knnlab"
    assert (session.path, session.modified, recent_files()) == (path, False, [path])
    file_controller.new()
    assert len(session.document) == 0
    file_controller.open()
    user.types(path)
    assert (len(session.document), session.path) == (3, path)


def test_unsaved_work_is_asked_about(session, file_controller, user, tmp_path):
    draw(session)
    file_controller.new()
    user.answers("Cancel")
    assert len(session.document) == 3
    file_controller.new()
    user.answers("Save")
    user.types(tmp_path / "kept.knnlab")
    assert (len(session.document), len(read_lab(tmp_path / "kept.knnlab").document)) == (0, 3)
    draw(session)
    file_controller.new()
    user.answers("Discard")
    assert len(session.document) == 0


def test_choosing_a_method_in_a_blank_lab_is_no_work_to_save(session, tmp_path):
    session.take_tool("must")
    assert session.document.settings.task is Task.CLUSTER and not session.modified
    session.mark_saved(session.document, tmp_path / "template.knnlab")
    session.switch_task(Task.CLASSIFY)
    assert session.modified


def test_a_failed_save_says_so_and_goes_no_further(session, file_controller, user, tmp_path):
    session.mark_saved(session.document, tmp_path / "gone" / "a.knnlab")
    draw(session)
    file_controller.new()
    user.answers("Save")
    assert "no such file or folder" in user.sees(QMessageBox).text()
    assert session.modified and len(session.document) == 3


def test_an_edit_during_a_save_is_still_unsaved(session, file_controller, user, tmp_path):
    session.mark_saved(session.document, tmp_path / "a.knnlab")
    draw(session)
    file_controller.saver.save()
    draw(session)
    user.settle()
    assert session.modified and len(read_lab(session.path).document) == 3


def test_a_damaged_file_leaves_the_work_alone(session, file_controller, user, tmp_path):
    draw(session)
    (path := tmp_path / "a.knnlab").write_text('{"format": "knnlab", "ver')
    file_controller.open_path(path)
    assert "damaged" in user.sees(QMessageBox).text()
    assert len(session.document) == 3 and recent_files() == []


def test_the_preview_shows_the_guess_and_takes_corrections(
    session, file_controller, user, tmp_path
):
    (path := tmp_path / "t.csv").write_text(TABLE)
    file_controller.open_path(path)
    dialog = user.sees(ImportTable)
    roles = [dialog.role_menus[at].currentText() for at in range(5)]
    assert roles == ["Name", "Feature", "Feature", "Ignored", "Label"]
    assert (dialog.separator.currentData(), dialog.decimal.currentData()) == (";", ",")
    user.picks(dialog.decimal, "decimal point")
    assert "Line 2: “1,5”" in dialog.summary.text() and not dialog.confirm.isEnabled()
    user.picks(dialog.decimal, "decimal comma")
    user.picks(dialog.role_menus[3], "Label")
    assert dialog.role_menus[4].currentText() == "Ignored"
    user.clicks(dialog.confirm)
    assert session.document.class_names == ("u", "v")
    assert session.path is None  # Save must never write over the table


def test_another_sheet_can_be_chosen(session, file_controller, user, tmp_path):
    (path := tmp_path / "t.xlsx").write_bytes(xlsx({"Empty": [], "Data": [["u"], [7]]}))
    file_controller.open_path(path)
    dialog = user.sees(ImportTable)
    user.picks(dialog.sheet, "Data")
    user.clicks(dialog.confirm)
    assert session.document.values.tolist() == [[7]]


def test_a_pasted_table_is_unsaved_work(session, file_controller, user):
    QApplication.clipboard().setText(TABLE.replace(";", "\t"))
    file_controller.paste()
    user.clicks(user.sees(ImportTable).confirm)
    assert session.modified and session.document.name(1) == "Bob"


def test_links_in_and_out(session, file_controller, user, tmp_path):
    draw(session, 4)
    session.edit("link", edits.link(session.document, 2, 3, True))
    (path := tmp_path / "links.txt").write_text("CL 1 2")
    file_controller.import_links()
    user.types(path)
    dialog = user.sees(ImportLinks)
    assert dialog.base.currentData() == 0
    user.picks(dialog.base, "Rows count from 1")
    assert dialog.grid.model().index(0, 0).data() == "X1"
    user.clicks(dialog.confirm)
    export_links(session, user.widget)
    user.types(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().split() == ["i,j,kind", "2,3,ML", "0,1,CL"]
    file_controller.import_links_from(path)
    dialog = user.sees(ImportLinks)
    user.picks(dialog.mode, "Replace them")
    user.clicks(dialog.confirm)
    assert session.document.links.triples() == [(1, 2, "CL")]
    session.undo()
    assert len(session.document.links) == 2


def test_queries_in_and_predictions_out(session, file_controller, user, tmp_path):
    draw(session, 5)
    (path := tmp_path / "q.csv").write_text("y,x\n1,2.5")
    file_controller.add_rows(Role.QUERY)
    user.types(path)
    assert session.document.roles[-1] == Role.QUERY
    session.start_run(play=False)
    user.settle()
    export_table(session, user.widget)
    user.types(tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text(encoding="utf-8-sig").split()
    assert (lines[0], lines[-1]) == ("x,y,class,role,prediction", "2.5,1,,query,A")
