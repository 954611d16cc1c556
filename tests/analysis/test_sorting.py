"""Sorting a document by pages."""

from dataclasses import replace

import numpy as np
import pytest

from knnlab.analysis.sorting import Sorting, next_page
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits, placing
from knnlab.document.clusters import Partition, cluster_names, name_cluster
from knnlab.document.defaults import follow_defaults, with_defaults
from knnlab.document.features import appended
from knnlab.document.model import new_document
from knnlab.document.run import run_document
from knnlab.document.view import Lab, View
from knnlab.files.lab import read_lab, save_lab
from knnlab.files.lab.head import check

NAMES = np.array(["hat", "shoe", "skirt", "dress"])


def wardrobe(seed=0, count=200, noise=1.0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(4, size=count)
    values = 3 * np.eye(4, 12)[truth] + noise * rng.standard_normal((count, 12))
    return with_defaults(new_document(values)), NAMES[truth]


def after_pages(document, truth, count):
    for _ in range(count):
        rows = next_page(document, Control()).rows
        assert not placing.placed_rows(document)[rows].any()
        document = follow_defaults(document, placing.place(document, rows, truth[rows].tolist()))
    return document


def names(document):
    sorting = Sorting.of(document, Control())
    return np.array([sorting.name_of(row) for row in range(len(document))])


def checked(document, truth):
    document = Sorting.of(document, Control()).with_spot_check()
    rows = Sorting.of(document, Control()).unchecked
    return placing.place(document, rows, truth[rows].tolist())


def test_run_gives_the_clusters_that_the_pages_show():
    document, truth = wardrobe()
    document = edits.set_role(edits.set_options(document, k=7), [0, 5], Role.QUERY)
    document = after_pages(document, truth, 3)
    labels = Partition.of(run_document(document)).labels
    by_run = np.array([*cluster_names(document, labels), None])[labels]
    assert by_run.tolist() == names(document).tolist()
    assert (by_run == truth).mean() > 0.9
    sorting = Sorting.of(document, Control())
    assert all(sorting.likeliest(row)[0] == by_run[row] for row in range(6, 200))
    assert not document.links.broken_by(labels).any()


def test_every_row_is_placed_in_the_end():
    document, truth = wardrobe(count=45)
    while page := next_page(document, Control()):
        document = placing.place(document, page.rows, truth[page.rows].tolist())
    assert names(document).tolist() == truth.tolist()


def test_placing_follows_a_plain_dictionary_through_moves_joins_and_deletions():
    rng, (document, _) = np.random.default_rng(1), wardrobe(count=40)
    said = {}
    for _ in range(200):
        row, name, other = int(rng.integers(len(document))), *map(str, rng.choice(list("abcde"), 2))
        action, id = rng.random(), int(document.ids[row])
        if action < 0.9:
            document, said[id] = placing.place(document, [row], [name]), name
        elif action < 0.95:
            document = edits.delete_points(document, [row])
            said.pop(id, None)
        elif name in said.values():
            document = placing.rename(document, name, other)
            said = {id: other if each == name else each for id, each in said.items()}
        found, placed = names(document), placing.placed_rows(document)
        assert dict(zip(document.ids[placed].tolist(), found[placed], strict=True)) == said


def test_pair_answers_count_as_placings_and_as_exclusions():
    document, truth = wardrobe()
    hat, second, third = np.flatnonzero(truth == "hat")[:3]
    shoe = np.flatnonzero(truth == "shoe")[0]
    document = placing.place(document, [hat, shoe], ["hat", "shoe"])
    document = edits.link(edits.link(document, second, hat, True), third, hat, False)
    assert placing.placed_rows(document)[[second, third]].tolist() == [True, False]
    assert names(document)[[second, third]].tolist() == ["hat", "shoe"]
    # A link that contradicts the names does not merge the clusters.
    assert names(edits.link(document, second, shoe, True))[[hat, shoe]].tolist() == ["hat", "shoe"]
    assert names(placing.place(document, [third], ["hat"]))[third] == "hat"


def test_a_blank_name_is_refused():
    with pytest.raises(InputError, match="needs a name"):
        placing.place(wardrobe()[0], [0], ["  "])


def test_later_rows_join_the_named_clusters_and_make_the_check_stale():
    (document, truth), (extra, later) = wardrobe(), wardrobe(seed=5)
    document = checked(after_pages(document, truth, 6), truth)
    assert not Sorting.of(document, Control()).estimate.is_stale
    placed, grown = placing.placed_rows(document), appended(document, extra, Role.DATA)
    assert (names(grown)[200:] == later).mean() > 0.85
    assert names(grown)[:200][placed].tolist() == truth[placed].tolist()
    assert Sorting.of(grown, Control()).estimate.is_stale


def test_the_estimate_waits_for_the_whole_sample_and_compares_with_the_earlier_names():
    document, truth = wardrobe(noise=2.0)
    document = after_pages(document, truth, 1)
    before = names(document)
    document = Sorting.of(document, Control()).with_spot_check()
    rows = Sorting.of(document, Control()).unchecked
    document = placing.place(document, rows[:-1], truth[rows[:-1]].tolist())
    assert Sorting.of(document, Control()).estimate is None
    document = placing.place(document, rows[-1:], truth[rows[-1:]].tolist())
    estimate = Sorting.of(document, Control()).estimate
    assert (estimate.right, estimate.size) == ((before == truth)[rows].sum(), 40)
    assert Sorting.of(placing.rename(document, "hat", "cap"), Control()).estimate == estimate
    renamed = name_cluster(document, Partition.of(run_document(document)), 0, "cap")
    assert Sorting.of(renamed, Control()).estimate == estimate


def test_a_lab_keeps_the_placings_and_the_check(tmp_path):
    document, truth = wardrobe()
    document = checked(after_pages(document, truth, 2), truth)
    document = edits.delete_points(document, [document.spot_check.ids[0]])
    save_lab(Lab(document, View()), tmp_path / "a.knnlab")
    read = read_lab(tmp_path / "a.knnlab").document
    assert Sorting.of(read, Control()).estimate == Sorting.of(document, Control()).estimate
    assert Sorting.of(read, Control()).names == Sorting.of(document, Control()).names
    assert names(read).tolist() == names(document).tolist()
    unsound = replace(document, spot_check=replace(document.spot_check, size=999))
    with pytest.raises(InputError, match="spot_check"):
        check(Lab(unsound, View()))
