from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QThread

from knnlab.document import edits
from knnlab.document.model import Column
from knnlab.document.view import Lab
from knnlab.examples.lessons import lessons
from knnlab.examples.samples import make_sample
from knnlab.files.opening import open_data
from knnlab.files.tables.options import ReadOptions
from knnlab.ui.state.session import blank_lab
from tests.document.sources.tools import with_words
from tests.ui.pupil import Pupil


def few_rows(name):
    document = make_sample(name, 30)
    kept = np.linspace(0, len(document) - 1, 30).astype(int)
    return Lab(edits.delete_points(document, np.setdiff1d(np.arange(len(document)), kept)))


def passengers():
    document = few_rows("iris").document
    values = np.column_stack([np.arange(30) % 3, 10 * document.values[:, 1:3]])
    ports = {"port": ("Le Havre", "<b>&", "Cork")}
    return Lab(replace(document, values=values, features=("port", "age", "fare"), categories=ports))


def sentences():
    words = np.random.default_rng(0).choice(
        ["lost", "stolen", "euros", "rate", "pin", "fee"], (30, 3)
    )
    column = Column("text", np.array([" ".join(each) for each in words], dtype=object))
    document = replace(few_rows("blobs").document, other_columns=(column,), text_column="text")
    return Lab(with_words(document, 100))


def measurements(folder):
    """A raw table, which is scaled and filled in unasked."""
    rng = np.random.default_rng(0)
    rows = [f"{n % 3 + rng.normal(0, 0.1):.2f},{rng.normal(4000, 500):.1f}\n" for n in range(60)]
    (path := folder / "a.csv").write_text("length,mass\n" + "".join(rows) + ",4000.5\n")
    return open_data(path).lab


def by_meaning(request):
    models = request.getfixturevalue("tiny_defaults")
    return open_data(models.texts, ReadOptions(model=models.bert)).lab


LABS = {
    "blank": lambda _: blank_lab(),
    "blobs": lambda _: few_rows("blobs"),
    "passengers": lambda _: passengers(),
    "digits": lambda _: few_rows("digits"),
    "sentences": lambda _: sentences(),
    "lesson": lambda _: next(each for each in lessons().values() if each.document.lesson.cards),
    "measurements": lambda request: measurements(request.getfixturevalue("tmp_path")),
    "meaning": by_meaning,
}
# For each lab, the actions that the pupil begins with, and the deeds that each must achieve.
FIRST = {
    "blank": {Pupil.snap_a_point: {"snap"}, Pupil.read_the_guide: {"guide"}},
    "blobs": {
        Pupil.hold_out_a_share: {"confusion"},
        Pupil.cut_the_tree: {"cut"},
        Pupil.study_the_clusters: {"counts"},
        Pupil.read_the_python: {"python"},
        Pupil.compare_methods: {"compare", "curve"},
        Pupil.link_two_points: {"links"},
        Pupil.answer_questions: {"answer"},
    },
    "passengers": {
        partial(Pupil.reduce_the_columns, key="pca"): {"pca"},
        Pupil.give_a_query: {"typed"},
        Pupil.sort_and_filter: {"order"},
        Pupil.change_a_role: {"role"},
        Pupil.make_teams: {"teams", "mixed", "another draw", "teammate"},
    },
    "digits": {
        partial(Pupil.reduce_the_columns, key="tsne"): {"tsne"},
        Pupil.give_a_query: {"drawing"},
    },
    "sentences": {Pupil.give_a_query: {"typed"}, Pupil.study_the_clusters: {"members"}},
    "lesson": {Pupil.follow_the_lesson: {"card"}, Pupil.use_the_remote: {"remote"}},
    "measurements": {
        Pupil.undo_a_default: {"default"},
        Pupil.unfold_the_methods: {"unfold"},
        Pupil.sort_by_pages: {"pick", "name", "move", "accept", "check", "take back", "leave"},
    },
    "meaning": {Pupil.compare_rows_otherwise: {"words", "meaning"}},
}


def play(user, request, lab, seed, actions):
    session = user.session
    session.open(LABS[lab](request))
    user.settle()
    pupil = Pupil(user, seed)
    for action, deeds in FIRST[lab].items():
        for _ in range(10):
            if deeds - pupil.done:
                pupil.do(partial(action, pupil))
        assert not deeds - pupil.done
    pupil.act(actions)
    while session.history.undo_title is not None:
        session.undo()
    user.settle()  # the window would wait for this work before it closed
    assert session.document is pupil.start
    user.window.close()
    assert not user.window.isVisible()
    assert [thread for thread in session.findChildren(QThread) if thread.isRunning()] == []
    return pupil


@pytest.fixture(autouse=True)
def _reads_at_once(monkeypatch):
    monkeypatch.setattr("knnlab.ui.ask.loop.READING_SECONDS", 0)


@pytest.mark.parametrize("lab", LABS)
def test_random_actions_break_nothing_and_undo_back_to_the_start(user, request, lab):
    pupil = play(user, request, lab, list(LABS).index(lab), 40 if lab == "blank" else 12)
    assert lab != "blobs" or len(pupil.algorithms_seen) >= 2
