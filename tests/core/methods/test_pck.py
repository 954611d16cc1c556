"""PCK-means and MPCK-means against their costs counted link by link."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from knnlab.core.constraints.link_matrix import LinkMatrix
from knnlab.core.constraints.propagation import propagate
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.methods.pck.solver import cheapest_labels
from knnlab.core.narration.exhibits import Bars, Curve, Ellipses
from knnlab.core.narration.steps import Level, Step, Sweep
from knnlab.core.problem import Problem
from tests.core.clustering_tools import planted, record, solve, steps_of

SOFT = ["pck", "mpck"]


def exhibit(step, kind):
    return next(each for each in step.exhibits if isinstance(each, kind))


def last_exhibit(key, problem, kind, **options):
    *_, last = steps_of(key, problem, **options)
    return exhibit(last, kind)


def noisy_links(rng, truth, count, wrong):
    pairs = np.column_stack(np.triu_indices(len(truth), 1))
    pairs = pairs[rng.choice(len(pairs), count, replace=False)]
    must = (truth[pairs[:, 0]] == truth[pairs[:, 1]]) ^ (rng.random(count) < wrong)
    return Links.of(pairs, must, rng.uniform(0.5, 3, count))


def broken_weight(links, labels):
    return links.weights[links.broken_by(labels)].sum()


@pytest.mark.parametrize("seed", range(25))
def test_no_point_can_lower_the_cost_alone(seed):
    rng = np.random.default_rng(seed)
    links = noisy_links(rng, rng.integers(3, size=12), 14, wrong=0.2)
    propagation = propagate(12, links, 3, Control()) if seed % 2 else None
    bonds = LinkMatrix.of(12, links, propagation)
    every_link = links + propagation.implied_links(100) if propagation else links
    costs, previous = 4 * rng.random((len(bonds.rows), 3)), rng.integers(3, size=len(bonds.rows))

    def total(own):
        labels = np.zeros(12, dtype=int)
        labels[bonds.rows] = own
        return costs[np.arange(len(own)), own].sum() + broken_weight(every_link, labels)

    found = cheapest_labels(bonds, costs, previous, Control())
    assert total(found) <= total(previous)
    for point, cluster in np.ndindex(costs.shape):
        moved = found.copy()
        moved[point] = cluster
        assert total(found) <= total(moved) + 1e-9


def test_the_links_implied_across_a_wrong_link_weigh_no_more_than_one_a_point():
    links = Links.of([(row, row + 1) for row in range(9)])
    cells = LinkMatrix.of(10, links, propagate(10, links, 2, Control()), diluted=True).block(
        np.arange(10)
    )
    np.testing.assert_allclose(cells[0], [0, 1, *[1 / 9] * 8])


@pytest.mark.parametrize("key", SOFT)
@pytest.mark.parametrize("seed", range(5))
def test_the_cost_never_rises(key, seed):
    points, truth = make_blobs(60, centers=4, cluster_std=3, random_state=seed)
    problem = Problem(points, noisy_links(np.random.default_rng(seed), truth, 45, 0.15), seed)
    costs = last_exhibit(key, problem, Curve, k=4, restarts=1).series[0].y
    assert (np.diff(costs) <= 1e-9).all()
    assert costs[-1] < costs[0]


def test_the_cost_is_half_the_sse_plus_the_price_of_broken_links():
    points, truth = make_blobs(50, cluster_std=2, random_state=0)
    problem = Problem(points, noisy_links(np.random.default_rng(0), truth, 40, 0.3))
    options = {"k": 3, "propagate": False, "link_weight": 0.7}
    result, price = solve("pck", problem, **options), 0.7 * points.var(axis=0).sum() / 6
    assert broken_weight(problem.links, result.labels) > 0
    expected = result.sse / 2 + price * broken_weight(problem.links, result.labels)
    assert last_exhibit("pck", problem, Curve, **options).series[0].y[-1] == pytest.approx(expected)


def test_without_links_pck_is_k_means():
    problem = Problem(make_blobs(90, cluster_std=3, random_state=1)[0], seed=4)
    assert solve("pck", problem).labels.tolist() == solve("kmeans", problem).labels.tolist()


@pytest.mark.parametrize("key", SOFT)
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_wrong_link_is_a_suspect_in_any_unit_unless_it_is_heavy(key, unit):
    points = unit * np.array([[0.0], [1], [2], [10], [11], [12]])
    problem = Problem(points, Links.of([(0, 1), (2, 3)]), start=points[[0, 5]])
    result = solve(key, problem, k=2, restarts=1)
    assert result.labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert list(map(str, result.notes)) == [
        "1 link is broken, so it may be wrong. Review it: X3–X4 (must-link)."
    ]
    heavy = replace(problem, links=Links.of([(0, 1), (2, 3)], weights=[1, 1000]))
    assert solve(key, heavy, k=2).notes == solve(key, problem, k=2, link_weight=1000.0).notes == ()


@pytest.mark.parametrize("key", SOFT)
def test_of_contradictory_links_the_light_one_is_broken(key):
    points = np.array([[0.0], [4], [5], [6], [10]])
    links = Links.of([(1, 2), (2, 3), (1, 3)], [True, True, False], [100, 1, 100])
    result = solve(key, Problem(points, links), k=2)
    assert links.broken_by(result.labels).tolist() == [False, True, False]
    assert "3 links touch a contradiction" in str(result.notes[0])


def test_a_repeated_link_counts_once():
    once, twice = (LinkMatrix.of(3, Links.of([(0, 2), (2, 0), (1, 1)][:count])) for count in (1, 3))
    assert twice.block(np.arange(3)).tolist() == once.block(np.arange(3)).tolist()


def test_a_point_step_gives_the_cost_of_each_choice():
    points = np.array([[0.0], [4], [6], [10]])
    problem = Problem(points, Links.of([(1, 3)], weights=4), start=points[[0, 3]])
    sweep = next(each for each in steps_of("pck", problem, k=2) if isinstance(each, Sweep))
    step = sweep.narrate(1)
    assert str(step.message) == (
        "X2 costs 18 in C2, 8 + 13 in C1 (it would break its link with X4). It joins C2."
    )
    assert step.decides == 1
    assert step.labels.tolist() == [0, 1, -1, 1]
    assert exhibit(step, Bars).heights.tolist() == [21, 18]


def test_a_long_chain_of_must_links_is_used_without_listing_its_pairs():
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    chain = np.column_stack([np.arange(15_000), np.arange(1, 15_001)])
    result = solve("pck", Problem(points, Links.of(chain)), k=2, max_iterations=3)
    assert Links.of(chain).broken_by(result.labels).mean() < 0.4  # half, without the links


def test_settling_the_links_in_batches_changes_nothing(monkeypatch):
    points, truth = make_blobs(200, cluster_std=3, random_state=0)
    problem = Problem(points, noisy_links(np.random.default_rng(0), truth, 80, 0.1))
    whole = solve("pck", problem).labels
    monkeypatch.setattr("knnlab.core.constraints.link_matrix._BATCH", 10)
    assert solve("pck", problem).labels.tolist() == whole.tolist()


def test_many_points_get_a_start_that_finds_every_blob():
    points, truth = make_blobs(2500, n_features=10, centers=10, random_state=0)
    for seed in range(5):
        assert (
            adjusted_rand_score(truth, solve("pck", Problem(points, seed=seed), k=10).labels) == 1
        )


def test_mpck_learns_to_ignore_a_loud_feature_and_a_constant_one():
    rng = np.random.default_rng(0)
    truth = np.arange(120) % 2
    points = np.column_stack(
        [truth + rng.normal(0, 0.1, 120), rng.normal(0, 50, 120), truth * 0 + 0.1]
    )
    problem = Problem(points, noisy_links(rng, truth, 20, 0), feature_names=("a", "b", "c"))
    assert adjusted_rand_score(truth, solve("pck", problem, k=2).labels) < 0.2
    result = solve("mpck", problem, k=2)
    assert adjusted_rand_score(truth, result.labels) == 1
    within = np.mean([points[truth == c, :2].var(axis=0) for c in (0, 1)], axis=0)
    spreads = within + points[:, :2].var(axis=0) / 100
    np.testing.assert_allclose(result.feature_weights, [*1 / spreads, 0])
    bars = last_exhibit("mpck", problem, Bars, k=2)
    assert (bars.names, bars.lit) == (("a", "b", "c"), (0,))
    radii = last_exhibit("mpck", problem, Ellipses, k=2).radii
    np.testing.assert_allclose(radii[:2], 2 * np.sqrt(spreads))


def test_the_ellipses_follow_the_centres():
    problem = Problem(make_blobs(40, random_state=0)[0])
    for step in steps_of("mpck", problem, restarts=1):
        if isinstance(step, Step):
            assert np.array_equal(exhibit(step, Ellipses).centres, step.centres)


def test_without_its_pilot_pck_starts_as_k_means_does():
    problem = planted(0, 2100, 4, 50)
    plain = solve("kmeans", problem, k=4, max_iterations=1).start
    for pilot in (True, False):
        steps, result = record("pck", problem, Level.ITERATION, k=4, max_iterations=1, pilot=pilot)
        assert np.array_equal(result.start, plain) != pilot
        assert ("on a sample" in str(steps[0].message)) == pilot


def test_mpck_gives_no_weight_to_rounding_noise():
    noise = np.where(np.arange(20) % 2, 0.3, 0.1 + 0.2)
    points = np.column_stack([np.r_[np.arange(10), 30 + np.arange(10)], noise])
    result = solve("mpck", Problem(points), k=2)
    assert result.feature_weights[1] == 0
    assert result.labels.tolist() == [0] * 10 + [1] * 10


@pytest.mark.parametrize("implied", [False, True])
def test_sparse_penalties_are_the_dense_ones_and_a_move_affects_no_other(implied, monkeypatch):
    for seed in range(10):
        rng, links = np.random.default_rng(seed), planted(seed, 60, 6, 90, must_share=1).links
        links = Links.of(links.pairs, links.must, rng.random(len(links)) + 0.1)
        propagation = propagate(60, links, 6, Control()) if implied else None
        matrix = LinkMatrix.of(60, links, propagation, diluted=True)
        labels = rng.integers(6, size=len(matrix.rows))
        before = matrix.penalties(labels, 6)
        labels[:2] = (labels[:2] + 1) % 6
        after, affected = matrix.penalties(labels, 6), matrix.affected_by(np.arange(2))
        with monkeypatch.context() as patch:
            patch.setattr("knnlab.core.constraints.link_matrix._FEW_CELLS", 0)
            patch.setattr("knnlab.core.constraints.link_matrix._FEW_CLUSTERS", 0)
            before[affected] = matrix.penalties(labels, 6, affected)
        assert len(affected) < len(labels)
        assert before == pytest.approx(after)


def test_updating_the_penalties_move_by_move_changes_nothing(monkeypatch):
    for seed in range(6):
        problem = planted(seed, 40, 3, 150, must_share=1)
        problem = Problem(problem.points, problem.links + Links.of([(0, 1), (2, 3)], False), seed)
        found = []
        for dense in (0, 10**9):
            monkeypatch.setattr("knnlab.core.methods.pck.solver._DENSE", dense)
            found.append(solve("pck", problem, k=3).labels)
        assert np.array_equal(*found)
