import pytest
from PySide6.QtCore import QThread

from knnlab.document.view import Lab
from knnlab.examples.samples import make_sample
from tests.ui.pupil import Pupil


@pytest.mark.parametrize(("seed", "sample"), [(0, None), (1, "blobs"), (2, "iris")])
def test_random_actions_break_nothing_and_undo_back_to_the_start(user, seed, sample, monkeypatch):
    monkeypatch.setattr("knnlab.ui.state.questions.READING_SECONDS", 0)
    session = user.session
    if sample is not None:
        session.open(Lab(make_sample(sample, 30)))
    start = session.document
    pupil = Pupil(user, seed)
    pupil.act(700)
    assert len(pupil.algorithms_seen) >= 2
    assert pupil.most_links > 2
    while session.history.undo_title is not None:
        session.undo()
    assert session.document is start
    user.window.close()
    assert not user.window.isVisible()
    assert [thread for thread in session.findChildren(QThread) if thread.isRunning()] == []
