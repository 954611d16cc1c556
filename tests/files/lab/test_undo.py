"""Any sequence of edits survives undo, redo, and save and open."""

import numpy as np
import pytest

from knnlab.core.links import Links
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.changes import History
from knnlab.document.model import Column, PointClass, new_document
from knnlab.document.view import Lab
from knnlab.files.lab import read_lab, save_lab
from tests.files.documents import contents
from tests.files.lab.test_lab import EVERYTHING


def possible_edits(document, rng):
    def some(count):
        return np.flatnonzero(rng.random(count) < 0.4)

    rows, links, place = some(len(document)), some(len(document.links)), rng.normal(size=3)
    label, role = int(rng.integers(-1, len(document.classes))), Role(rng.integers(3))
    yield from [
        (edits.add_points, rng.normal(size=(3, 3)), label, role),
        (edits.add_points, place, label),
        (edits.delete_points, rows),
        (edits.clear,),
        (edits.set_values, rows, place),
        (edits.relabel, rows, label),
        (edits.set_role, rows, role),
        (edits.add_class,),
        (edits.delete_links, links),
        (edits.flip_links, links),
        (lambda d: edits.change_links(d, links, active=False, weights=2.5),),
        (edits.set_start, place[None]),
        (edits.place_centre, place),
        (edits.new_start,),
        (lambda d: edits.configure(d, scale="minmax"),),
        (lambda d: edits.set_options(d, k=int(rng.integers(1, 9))),),
    ]
    if label >= 0:
        yield edits.delete_class, label
        yield edits.change_class, label, PointClass(f"class {rng.random()}", "#123456")
    if len(document) > 1:
        i, j = rng.choice(len(document), 2, replace=False)
        yield edits.link, i, j, rng.random() < 0.5
        yield edits.add_links, Links.of([(i, j)], False)
        yield edits.rename_point, i, "Zoé"


@pytest.mark.parametrize("seed", range(20))
def test_any_edits_survive_undo_redo_and_saving(tmp_path, seed):
    save_lab(EVERYTHING, tmp_path / "a.knnlab")
    rng, history = np.random.default_rng(seed), History(read_lab(tmp_path / "a.knnlab").document)
    states = [contents(history.document)]
    for _ in range(15):
        choices = list(possible_edits(history.document, rng))
        edit, *arguments = choices[rng.integers(len(choices))]
        history.push(edit(history.document, *arguments), "edit")
        states.append(contents(history.document))
    for move, expected in ((history.undo, states[-2::-1]), (history.redo, states[1:])):
        for state in expected:
            move()
            assert contents(history.document) == state
    save_lab(Lab(history.document), tmp_path / "a.knnlab")
    back = contents(read_lab(tmp_path / "a.knnlab").document)
    if not len(history.document):  # with no rows, empty names and pictures are not kept
        back |= {key: states[-1][key] for key in ("names", "pictures")}
    assert back == states[-1]


def test_a_deleted_point_takes_its_links_and_brings_them_back():
    history = History(new_document(np.zeros((4, 2)), links=Links.of([(0, 1), (2, 3)])))
    history.push(edits.delete_points(history.document, [1]), "delete")
    ((i, j),) = history.document.links.pairs
    assert (history.document.name(i), history.document.name(j)) == ("X3", "X4")
    history.undo()
    assert history.document.links.pairs.tolist() == [[0, 1], [2, 3]]


def test_an_edit_that_changes_nothing_gives_the_same_document():
    document = new_document([[1, np.nan], [2, 3]], links=Links.of([(0, 1)]))
    assert edits.set_values(document, [0], [1, np.nan]) is document
    assert edits.set_role(document, [0, 1], Role.DATA) is document
    assert edits.rename_point(document, 0, "") is document
    assert edits.change_links(document, [0], must=True, weights=1.0) is document
    assert edits.set_start(document, None) is document


def test_the_columns_that_are_no_features_count_in_the_budget():
    columns = tuple(Column(f"c{n}", np.zeros(100)) for n in range(100))  # 80 kB
    history = History(new_document(np.zeros((100, 1)), other_columns=columns), budget=200_000)
    for _ in range(10):
        history.push(edits.delete_points(history.document, [0]), "delete")
    for _ in range(10):
        history.undo()
    assert len(history.document) == 92
