"""The question before a download, the ways to do without one, and queries by meaning."""

import threading

import pytest
from PySide6.QtTest import QTest

from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.files.lab import save_lab
from knnlab.files.opening import open_data
from knnlab.files.tables.options import ReadOptions
from knnlab.models import embedding
from knnlab.models.dinov2 import Dinov2
from knnlab.ui.importing.comparing import ModelDialog
from knnlab.ui.importing.table import ImportTable
from knnlab.ui.method.notices import StatedChoices
from knnlab.ui.neighbours.panel import NeighboursPanel
from tests.models.fixtures import forget_models


def dialog(user):
    return next((each for each in user.window.findChildren(ModelDialog) if each.isVisible()), None)


def opened(user, path):
    user.window.file_controller.open_path(path)
    user.settle()
    if preview := user.window.findChild(ImportTable):
        assert "compared by meaning" in preview.summary.text()
        user.push(preview.confirm)
        user.settle()
    return dialog(user)


def test_nothing_is_fetched_before_the_answer_and_it_is_asked_once(user, hub, models):
    question = opened(user, models.photos)
    assert "(7 MB)" in question.words.text()
    assert (hub.requests, len(user.document)) == ([], 0)
    user.push(question.download)
    user.settle()
    assert (user.document.source.family, len(user.document)) == ("meaning", 6)
    hub.requests.clear()
    assert opened(user, models.photos) is None
    assert opened(user, models.red) is None
    assert (user.document.roles[-1], hub.requests) == (Role.QUERY, [])
    user.run_to_end()


def test_a_failed_download_says_why_and_leaves_the_words_and_a_folder(user, hub, models):
    hub.is_down = True
    question = opened(user, models.texts)
    user.push(question.download)
    user.settle()
    assert "403" in question.problem.text()
    user.push(question.instead)
    user.settle()
    assert user.document.source.family == "words"

    user.push(user.window.findChild(StatedChoices).undoings["source"])
    user.settle()
    dialog(user).take_folder(models.dinov2)
    user.settle()
    assert "dinov2" in dialog(user).problem.text()
    dialog(user).take_folder(models.bert)
    user.settle()
    assert (user.document.source.family, dialog(user)) == ("meaning", None)
    user.session.undo()
    assert user.document.source.family == "words"


@pytest.mark.parametrize(("button", "rows"), [("cancel", 0), ("instead", 6)])
def test_long_work_can_be_left(user, qtbot, tiny_defaults, monkeypatch, button, rows):
    question, release, patches = (
        opened(user, tiny_defaults.photos),
        threading.Event(),
        Dinov2._patches,
    )
    monkeypatch.setattr(Dinov2, "_patches", lambda *both: release.wait(60) and patches(*both))
    question.take_folder(tiny_defaults.dinov2)
    qtbot.waitUntil(lambda: "Finding the meaning" in question.words.text())
    getattr(question, button).click()
    release.set()
    user.settle()
    assert len(user.document) == rows
    assert user.document.source.family != "meaning"


def test_a_lab_asks_for_its_model_only_when_a_sentence_needs_it(user, hub, models, tmp_path):
    lab = tmp_path / "texts.knnlab"
    save_lab(open_data(models.texts, ReadOptions(model=models.bert)).lab, lab)
    forget_models(models)
    assert opened(user, lab) is None
    user.session.edit("k", edits.set_options(user.document, k=1))
    user.session.arrange(tab="probe")
    user.settle()
    panel = user.window.findChild(NeighboursPanel)
    QTest.keyClicks(panel.query.field, "zyx xyz")
    user.settle()
    assert hub.requests == []
    user.push(dialog(user).download)
    user.settle()
    assert "last" in panel.heading.text()
    user.push(panel.query.add)
    assert user.document.texts[-1] == "zyx xyz"
    assert (user.document.values[-1] == user.document.values[4]).all()


def test_a_model_leaves_memory_at_the_first_rest_after_its_lab(user, qtbot, models):
    user.session.open(open_data(models.texts, ReadOptions(model=models.bert)).lab)
    model = user.document.source.model
    user.settle()
    with qtbot.waitSignal(user.session._rest.timeout):
        user.session._rest.start(1)
    assert embedding.is_loaded(model)
    user.window.file_controller.new()
    qtbot.waitUntil(lambda: user.session.select() or not embedding.is_loaded(model))


def test_a_lab_with_no_row_left_offers_no_other_comparison(user, tiny_defaults):
    user.push(opened(user, tiny_defaults.texts).instead)
    user.settle()
    choices = user.window.findChild(StatedChoices)
    assert "source" in choices.undoings
    user.session.apply("Clear", edits.clear)
    user.settle()
    assert "source" not in choices.undoings
    user.choose("Meaning")
    assert dialog(user) is None
