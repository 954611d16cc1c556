"""The preview, the commands and `load` understand a table in the same way."""

import json

import numpy as np
import pytest

from knnlab import load
from knnlab.cli import main
from knnlab.core.control import Control
from knnlab.files.opening import with_chosen_source
from knnlab.files.tables.options import UnreadTable
from knnlab.models import store
from knnlab.models.bert import Bert
from knnlab.ui.importing.table import ImportTable
from tests.files.raw_tables import RAW
from tests.ui.dialog_user import user_of_dialogs


@pytest.fixture
def user(qtbot, settle):
    yield from user_of_dialogs(qtbot, settle)


@pytest.mark.parametrize("kind", RAW)
def test_the_preview_the_commands_and_load_agree(
    session, user, tmp_path, capsys, tiny_defaults, kind
):
    store.chosen(tiny_defaults.bert, Bert)
    (path := tmp_path / "table").write_text(RAW[kind][0], encoding="utf-8")
    dialog = ImportTable(session, UnreadTable(path.name, path.read_bytes()), user.widget)
    dialog.imported.connect(
        lambda _: session.open(with_chosen_source(dialog.outcome, dialog.options, Control()).lab)
    )
    dialog.open()
    user.clicks(user.sees(ImportTable).confirm)
    document, data = session.document, load(path)
    assert main(["inspect", str(path), "--json"]) == 0
    told = json.loads(capsys.readouterr().out)
    assert told["label"] == document.label_column == RAW[kind][1]
    assert told["features"] == list(document.features) == data.feature_names
    np.testing.assert_array_equal(document.values, data.X)
