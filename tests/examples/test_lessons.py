"""Each lesson is run as a pupil would, and what its text claims must really happen."""

import re
import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from knnlab.analysis.link_study import Measures, link_name
from knnlab.core.control import Control
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.examples.lessons import FOLDER, lessons
from knnlab.files.lab import read_lab, save_lab
from tests.document.lab_tools import (
    agreement,
    changed,
    clusters,
    implied,
    nearest_centre,
    result,
    steps,
    switched,
)
from tests.files.documents import contents

LESSONS = cache(lessons)


def lesson(name):
    return LESSONS()[name].document


def answers(document):
    labels = result(document).labels[document.roles == Role.QUERY]
    return [document.class_names[label] for label in labels]


def nearest_classes(values, document, count):
    """Of the last row, by a plain sort."""
    order = np.argsort(np.linalg.norm(values[:-1] - values[-1], axis=1))
    return [document.class_names[label] for label in document.labels[order[:count]]]


def test_the_files_are_what_their_script_makes(tmp_path):
    script = runpy.run_path(str(Path(__file__).parents[2] / "packaging/make_lessons.py"))
    made = script["make_lessons"]()
    assert list(made) == list(LESSONS())
    for name, lab in made.items():
        save_lab(lab, path := tmp_path / f"{name}.knnlab")
        assert contents(read_lab(path)) == contents(read_lab(FOLDER / path.name)), name


@pytest.mark.parametrize("name", LESSONS())
def test_a_lesson_opens_on_a_step_and_gives_the_same_figures_in_both_languages(name):
    lab = LESSONS()[name]
    assert lab.view.has_run
    assert (lab.view.step or 0) < len(steps(lab.document, lab.view.level))
    english, french = (lab.document.notes[code].text for code in ("en", "fr"))
    assert english != french
    assert re.findall(r"\d+", english) == re.findall(r"\d+", french)


def test_learning_with_and_without_the_classes():
    document = lesson("1-learning")
    assert answers(document) == ["A", "B", "C"]
    assert agreement(changed(document, "kmeans")) == 1


def test_the_vote_changes_with_k():
    document = lesson("2-voting")
    assert nearest_classes(document.values, document, 3) == ["A", "B", "B"]
    assert answers(document) == ["B"]
    assert [answers(changed(document, k=k)) for k in (1, 2, 15)] == [["A"], ["A"], ["C"]]
    assert np.bincount(document.labels[:-1]).tolist() == [4, 5, 6]


def test_the_errors_quoted_for_k_are_the_measured_ones():
    document = lesson("3-choosing-k")
    chosen, text = result(document), document.notes["en"].text
    errors = [f"{1 - chosen.accuracy[k]:.0%}" for k in (1, 49, chosen.best_k)]
    assert re.findall(r"\d+%", text) == errors
    assert f"{errors[2]} for k\u00a0=\u00a0{chosen.best_k}." in text
    itself = edits.add_points(changed(document, "knn"), document.values, role=Role.QUERY)
    assert result(itself).labels[100:].tolist() == document.labels.tolist()
    # The inner tip of each moon is lost at k = 49.
    tips = edits.add_points(changed(document, "knn"), [(6.5, 4.4), (3.5, 5.6)], role=Role.QUERY)
    assert [answers(changed(tips, k=k)) for k in (6, 49)] == [["A", "B"], ["B", "A"]]


def test_a_larger_k_mends_a_wrong_label_but_only_data_mends_a_bias():
    document = lesson("4-bad-data")
    truth = (document.values[:, 0] > 5).astype(int)
    assert np.flatnonzero(truth[:15] != document.labels[:15]).tolist() == [9]
    assert (truth[15:].tolist(), answers(document)) == ([0, 1], ["B", "A"])
    assert answers(changed(document, k=5)) == ["A", "A"]
    assert {answers(changed(document, k=k))[1] for k in range(1, 16)} == {"A"}
    for gap in (0.3, 1.0):
        added = document.values[16] + gap * np.array([(1, 0), (0, 1), (0, -1)])
        assert answers(changed(edits.add_points(document, added, 1), k=5)) == ["A", "B"]


def test_scaling_lets_height_count():
    document = lesson("5-scale")
    values, players = document.values, document.values[:-1]
    assert (len(players), values[-1].tolist()) == (12, [2.06, 100])
    assert np.ptp(players[:, 0]) < 0.4
    assert np.ptp(players[:, 1]) == 28
    assert nearest_classes(values, document, 3) == ["Rugby"] * 3
    assert nearest_classes(values / players.std(axis=0), document, 3) == ["Basket"] * 3
    assert answers(document) == ["Rugby"]
    assert answers(edits.configure(document, scale="standard")) == ["Basket"]


def test_from_pinned_points_to_the_dead_end():
    lab = LESSONS()["6-links"]
    document = lab.document
    assert steps(document, lab.view.level)[lab.view.step].line == "pin"
    assert [clusters(document)[name] for name in ("X1", "X2")] == ["C1", "C1"]
    assert [nearest_centre(document, row) for row in (0, 1)] == ["C2", "C2"]
    document = changed(document, "cop")
    assert [clusters(document)[name] for name in ("X1", "X2")] == ["C2", "C2"]
    document = switched(document, [1, 2], on=True)
    stuck = next(step for step in steps(document) if step.line == "dead_end")
    assert stuck.labels[2:5].tolist() == [0, 1, -1]
    assert clusters(document)["X3"] == clusters(document)["X4"]
    assert not document.links.broken_by(result(document).labels).any()


def test_one_link_of_the_four_is_informative():
    document = lesson("7-propagation")
    assert implied(document) == {"X1≠X3", "X1=X4", "X1≠X5", "X2=X4", "X2≠X5", "X4≠X5"}
    assert implied(changed(document, k=3)) == {"X1≠X3", "X1≠X5", "X2≠X5", "X4≠X5"}
    document = changed(document, "cop")
    measures = Measures.of(document, 20, None, Control())
    assert link_name(document, 2) == "X3 ≠ X4"
    assert measures.each_informativeness[2] > 0.9
    assert np.delete(measures.each_informativeness, 2).max() < 0.1
    found = clusters(document)
    assert clusters(switched(document, [0, 1, 3], on=False)) == found
    assert clusters(switched(document, [2], on=False)) == found | {"X4": "C2"} != found


def test_the_moons_need_the_spectral_method_and_its_links():
    document = lesson("8-shapes")
    assert len(set(zip(document.labels, result(document).labels, strict=True))) == 4
    assert agreement(changed(document, "spectral")) == 1
    assert agreement(changed(document, "spectral", alpha=1.0)) < 0.7
