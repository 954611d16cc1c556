from itertools import combinations, product

import numpy as np
import pytest
from sklearn.datasets import load_digits, make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from knnlab.core.control import Cancelled, Control
from knnlab.core.links import Links
from knnlab.core.methods.spread import graph
from knnlab.core.methods.spread.narration import explain_point
from knnlab.core.problem import Problem
from tests.core.clustering_tools import on_a_line, planted, record, solve

CORNERS = [(0, 0), (30, 0), (0, 30)]


def true_links(truth, pairs):
    pairs = np.array(pairs)
    return Links.of(pairs, truth[pairs[:, 0]] == truth[pairs[:, 1]])


def test_the_kernel_and_the_shares_follow_their_formulas():
    points = np.random.default_rng(0).normal(size=(40, 3))
    result = solve("spread", Problem(points, Links.of([(0, 1), (0, 2)], [False, True])))
    places = result.placement.graph.places
    squares = ((places[:, None] - places) ** 2).sum(axis=2) + np.diag(np.full(40, np.inf))
    reach = np.sort(squares)[:, 5]  # √40 rounds to 6 neighbours
    weights = np.exp(-4 * squares / np.sqrt(np.outer(reach, reach))) * (squares <= reach[:, None])
    weights += weights.T
    kernel = np.linalg.inv(1.01 * np.diag(weights.sum(axis=1)) - weights)
    kernel /= np.sqrt(np.outer(kernel.diagonal(), kernel.diagonal()))
    scores = kernel[:, :3] @ np.linalg.solve(
        kernel[:3, :3] + 0.05 * np.eye(3), np.eye(2)[[0, 1, 0]]
    )
    shares = scores.clip(0) ** 2 / (scores.clip(0) ** 2).sum(axis=1, keepdims=True)
    np.testing.assert_allclose([result.shares(row) for row in range(3, 40)], shares[3:], atol=1e-3)
    assert result.labels[3:].tolist() == shares[3:].argmax(axis=1).tolist()


@pytest.mark.parametrize("k", [None, 2])
@pytest.mark.parametrize("links", [0, 1])
def test_moons_and_rings_need_one_link_at_most(k, links):
    moons = make_moons(300, noise=0.05, random_state=0)
    for points, truth in (moons, make_circles(300, noise=0.03, factor=0.4, random_state=0)):
        apart = true_links(truth, [(truth.argmin(), truth.argmax())])[:links]
        assert adjusted_rand_score(truth, solve("spread", Problem(points, apart), k=k).labels) == 1


def test_fifty_labelled_digits_sort_the_rest():
    points, truth = (each[:700] for each in load_digits(return_X_y=True))
    links = true_links(truth, list(combinations(range(50), 2)))
    assert adjusted_rand_score(truth, solve("spread", Problem(points, links)).labels) > 0.8


@pytest.mark.parametrize(("k", "count"), [(2, 150), (3, 130), (3, 600), (5, 400), (12, 1500)])
def test_links_that_can_all_hold_are_kept_however_they_cross_the_data(k, count):
    problem = planted(k, 90, k, count, must_share=0.1)
    labels = solve("spread", problem, k=k).labels
    assert not problem.links.broken_by(labels).any() and set(labels) == set(range(k))
    assert not problem.links.broken_by(solve("spread", problem).labels).any()


@pytest.mark.parametrize("k", [None, 1, 2, 3])
def test_contradictory_links_are_broken_nearly_as_seldom_as_can_be(k):
    everything, excess = np.array(list(product(range(k or 6), repeat=6))), 0
    for seed in range(15):
        rng = np.random.default_rng(seed)
        links = Links.of(rng.integers(6, size=(12, 2)), rng.random(12) < 0.5)
        result = solve("spread", Problem(rng.normal(size=(6, 2)), links), k=k)
        together = everything[:, links.pairs[:, 0]] == everything[:, links.pairs[:, 1]]
        assert result.broken.tolist() == np.flatnonzero(links.broken_by(result.labels)).tolist()
        excess += len(result.broken) - (together != links.must).sum(axis=1).min()
    assert excess <= 1


def test_the_link_that_the_data_deny_is_broken_and_named_unless_it_is_heavier():
    points = np.array([0, 1, 2, 3, 50, 51, 52, 53.0])[:, None]
    pairs, must = [(0, 1), (1, 5), (4, 5), (0, 4), (2, 0), (2, 4)], [1, 1, 1, 0, 1, 0]
    result = solve("spread", Problem(points, Links.of(pairs, must)))
    assert result.labels.tolist() == [0] * 4 + [1] * 4
    assert result.broken.tolist() == result.doubtful_links[:1].tolist() == [1]
    assert "X2–X6 (must-link)" in str(result.notes[0])
    assert (
        1 not in solve("spread", Problem(points, Links.of(pairs, must, [1, 9, 1, 1, 1, 1]))).broken
    )


def test_a_point_that_nothing_reaches_joins_the_nearest_placed_one_in_full_doubt():
    points, truth = make_blobs(
        90, centers=[(0, 0), (30, 0), (70, 0)], shuffle=False, random_state=0
    )
    problem = Problem(points, Links.of([(0, 30)], False))
    steps, result = record("spread", problem)
    assert result.labels.tolist() == truth.clip(0, 1).tolist()
    assert result.doubt[60:].min() == 1 and result.doubt[[0, 30]].max() == 0
    assert steps[-1].doubt is result.doubt
    assert "No colour reaches X61" in str(explain_point(result, problem, 60)[0])


def test_a_point_names_the_link_that_its_cluster_comes_from():
    problem = on_a_line(range(30), must=[(0, 28)], cannot=[(0, 14)])
    result = solve("spread", problem)
    near_the_end, in_the_middle = result.sources(29), result.sources(15)
    assert (near_the_end.rows[0], near_the_end.links.tolist()) == (28, [0])
    assert (in_the_middle.rows.tolist(), in_the_middle.links.tolist()) == ([14], [1])
    assert "X1–X29 (must-link)" in str(explain_point(result, problem, 29)[0])
    assert result.labels[result.representatives].tolist() == [0, 1]


def test_the_colours_flow_outward_and_never_change():
    steps, result = record("spread", on_a_line(range(40), cannot=[(0, 39)]))
    order = [step.decides for step in steps if step.decides is not None]
    assert sorted(order) == list(range(1, 39))
    assert set(order[:2]) == {1, 38} and set(order[-2:]) == {19, 20}
    assert all(((step.labels == result.labels) | (step.labels < 0)).all() for step in steps[1:])


def test_too_few_groups_give_fewer_clusters_and_a_note():
    result = solve("spread", on_a_line([0, 1, 5, 6], must=[(0, 1), (2, 3)]), k=3)
    assert result.labels.tolist() == [0, 0, 1, 1] and "only 2 groups" in str(result.notes[0])


def test_rows_outside_the_sample_are_clustered_and_keep_their_links(monkeypatch):
    monkeypatch.setattr(graph, "MAX_NODES", 120)
    points, truth = make_blobs(1001, centers=CORNERS, random_state=0)
    links = true_links(truth, np.random.default_rng(0).integers(1001, size=(60, 2)))
    result = solve("spread", Problem(points, links))
    assert len(result.placement.graph.rows) == 120
    assert adjusted_rand_score(truth, result.labels) == 1


def test_the_graph_is_built_again_only_for_other_points():
    points, control = np.random.default_rng(0).normal(size=(20, 2)), Control()
    first = graph.graph_of(points, 0, control)
    assert graph.graph_of(points.copy(), 0, control) is first
    points[3] += 1
    assert graph.graph_of(points, 0, control) is not first
    control.cancel()
    with pytest.raises(Cancelled):
        graph.graph_of(points + 1, 0, control)


@pytest.mark.parametrize("k", [None, 3])
def test_the_labels_ignore_how_the_kinds_of_link_are_interleaved_and_the_last_bits(k):
    rng = np.random.default_rng(0)
    points = rng.integers(9, size=(60, 2)) / 10
    links = Links.of(rng.integers(20, size=(40, 2)), rng.random(40) < 0.5)
    by_kind = Problem(points * 3 + 0.1, links[links.must] + links[~links.must])
    labels = solve("spread", Problem(points, links), k=k).labels
    assert solve("spread", by_kind, k=k).labels.tolist() == labels.tolist()


@pytest.mark.parametrize("seed", range(6))
def test_a_cluster_whose_only_linked_point_is_cut_off_keeps_its_other_points(seed):
    blobs = np.repeat([[0, 0], [9, 0], [0, 12]], 8, axis=0)
    points = blobs + np.random.default_rng(seed).normal(scale=0.4, size=(24, 2))
    problem = Problem(np.vstack([points, [4, 0]]), Links.of([(0, 24)], False))
    result = solve("spread", problem, k=3)
    assert sorted(result.labels[:24].reshape(3, 8).tolist()) == [[0] * 8, [1] * 8, [2] * 8]
    assert result.labels[24] != result.labels[0]
    told = [str(explain_point(result, problem, row)[0]) for row in range(24)]
    assert sum("is chosen to start" in sentence for sentence in told) == 2
