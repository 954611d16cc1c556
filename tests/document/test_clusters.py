"""Naming clusters, putting points into them, and turning them into classes."""

from dataclasses import replace

import numpy as np
import pytest

from knnlab.core.links import Links
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.clusters import (
    Partition,
    cluster_names,
    clusters_as_classes,
    name_cluster,
    put_into_cluster,
)
from knnlab.document.model import PointClass, Settings, new_document
from knnlab.document.run import run_document

TRUTH = np.repeat(np.arange(3), 15)


def blobs(algorithm="spread"):
    points = np.random.default_rng(0).normal(size=(45, 2)) + 12 * np.eye(3, 2)[TRUTH]
    links = Links.of([(1, 0), (16, 15), (31, 30)]) + Links.of([(0, 15), (0, 30), (15, 30)], False)
    return new_document(points, links=links, settings=Settings(algorithm))


def partition_of(document):
    return Partition.of(run_document(document, record=False))


def names_by_row(document):
    labels = partition_of(document).labels
    return np.array(cluster_names(document, labels))[labels]


def named(document, row, name):
    partition = partition_of(document)
    return name_cluster(document, partition, partition.labels[row], name)


def test_a_name_follows_its_cluster_and_a_blank_removes_it():
    document = named(blobs(), 20, "  sea   birds ")
    assert cluster_names(document, 2 - TRUTH) == ["C1", "sea birds", "C3"]
    assert cluster_names(document, TRUTH * 0, numbered=True) == ["sea birds (C1)"]
    assert not named(document, 20, " ").cluster_names
    assert named(document, 20, "sea birds") is document


def test_two_clusters_of_one_name_become_one():
    names = names_by_row(named(named(blobs(), 0, "seven"), 40, "seven"))
    assert ((names == "seven") == (TRUTH != 1)).all()


@pytest.mark.parametrize("algorithm", ["spread", "cop", "search"])
def test_a_point_is_put_where_the_user_says_and_names_stay_with_their_clusters(algorithm):
    document = named(named(blobs(algorithm), 0, "left"), 20, "top")
    partition = partition_of(document)
    holder = partition.representatives[partition.labels[0]]
    moved = put_into_cluster(document, partition, np.array([holder, 44]), partition.labels[20])
    names = names_by_row(moved)
    assert names[[holder, 44, 15]].tolist() == ["top"] * 3
    assert "left" in names
    assert not moved.links.broken_by(partition_of(moved).labels).any()


@pytest.mark.parametrize("algorithm", ["spread", "cop"])
def test_a_fixed_k_counts_the_clusters_that_are_founded_and_emptied(algorithm):
    document = edits.set_options(blobs(algorithm), k=3)
    partition = partition_of(document)
    whole, other = np.arange(15), partition.labels[40]
    for rows, cluster, k in [(whole[:4], None, 4), (whole, None, 3), (whole, other, 2)]:
        assert put_into_cluster(document, partition, rows, cluster).settings.parameters.k == k
    names = names_by_row(named(named(document, 0, "seven"), 40, "seven"))
    assert len(set(names)) == 2 and names[0] == names[30] == "seven"
    if algorithm == "spread":  # one centre cannot be relied on to hold two distant blobs
        assert ((names == "seven") == (TRUTH != 1)).all()


def test_classes_come_from_the_clusters_and_nothing_is_lost():
    document = replace(blobs(), labels=np.zeros(45, np.int32), classes=(PointClass("old"),))
    document = named(edits.set_role(document, [44], Role.VALIDATION), 20, "top")
    made = clusters_as_classes(document, partition_of(document))
    assert made.class_names == ("C1", "top", "C3", "old")
    assert made.labels.tolist() == [*TRUTH[:44], 3]
    assert made.other_columns[0].cells.tolist() == ["old"] * 45
