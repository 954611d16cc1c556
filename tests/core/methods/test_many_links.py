import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from knnlab.core.constraints.random_links import random_links
from knnlab.core.control import Cancelled, Control
from knnlab.core.problem import Problem
from tests.core.clustering_tools import record, solve


def overlapping(links_a_row, with_must=False):
    """Blobs that k-means alone sorts with an ARI of about 0.3."""
    points, truth = make_blobs(1200, 10, centers=8, cluster_std=9, random_state=0)
    links = random_links(truth, links_a_row * len(truth), seed=0)
    return Problem(points, links if with_must else links[~links.must]), truth


@pytest.mark.parametrize(("key", "options"), [("search", {"effort": 0.01}), ("spread", {})])
def test_many_cannot_links_part_blobs_that_overlap(key, options):
    problem, truth = overlapping(11)
    result = solve(key, problem, k=8, **options)
    assert not problem.links.broken_by(result.labels).any()
    assert adjusted_rand_score(truth, result.labels) > 0.75


def test_many_links_tell_how_many_clusters_there_are():
    problem, truth = overlapping(5, with_must=True)
    result = solve("spread", problem)
    assert not problem.links.broken_by(result.labels).any()
    assert len(set(result.labels)) == 8
    assert adjusted_rand_score(truth, result.labels) > 0.8


@pytest.mark.parametrize("key", ["search", "spread"])
def test_the_links_alone_sort_identical_points(key):
    truth = np.arange(300) % 3
    links = random_links(truth, 4000, seed=0)
    result = solve(key, Problem(np.ones((300, 2)), links[~links.must]), k=3)
    assert adjusted_rand_score(truth, result.labels) == 1


def test_the_search_tells_of_its_start_which_can_be_cancelled():
    problem, _ = overlapping(3)
    steps, _ = record("search", problem, k=8, effort=0.01)
    assert str(steps[0].message).startswith("With so many links")
    control = Control(lambda _, activity: "Weighing" in str(activity) and control.cancel())
    with pytest.raises(Cancelled):
        solve("search", problem, control=control, k=8)
