"""Sizes, links and mixed groups, against exhaustive search."""

import subprocess
import sys
import threading
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from knnlab import BalancedKMeans
from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InfeasibleError
from knnlab.core.links import Links
from knnlab.core.methods.balanced.placement import share_out
from knnlab.core.methods.balanced.solver import traits_of
from knnlab.core.narration.steps import finish
from knnlab.core.problem import Problem
from tests.core.clustering_tools import on_a_line, planted, record, sentences, solve, steps_of


def valid_labellings(n, k, low, high, links):
    every = np.array(list(product(range(k), repeat=n)))
    sizes = (every[:, :, None] == np.arange(k)).sum(axis=1)
    together = every[:, links.pairs[:, 0]] == every[:, links.pairs[:, 1]]
    return every[((low <= sizes) & (sizes <= high)).all(1) & (together == links.must).all(1)]


def sses(points, labellings, k):
    members = (labellings[:, None, :] == np.arange(k)[:, None]).astype(float)
    return (points**2).sum() - (((members @ points) ** 2).sum(2) / members.sum(2)).sum(1)


@pytest.mark.parametrize("mix", [False, True])
def test_small_cases_agree_with_exhaustive_search(mix, cases=60):
    optimal, impossible = [], 0
    for seed in range(mix, cases, 2):
        rng = np.random.default_rng(seed)
        n, k, count = int(rng.integers(6, 10)), int(rng.integers(2, 4)), rng.integers(7)
        pairs = [rng.choice(n, 2, replace=False) for _ in range(count)]
        problem = Problem(rng.normal(size=(n, 2)), Links.of(pairs, rng.random(count) < 0.5), seed)
        low, high = n // k - int(rng.integers(2)), -(-n // k) + int(rng.integers(2))
        options = {"k": k, "min_size": low, "max_size": high, "mix": mix}
        valid = valid_labellings(n, k, low, high, problem.links)
        if not len(valid):
            with pytest.raises(InfeasibleError) as refusal:
                solve("balanced", problem, **options)
            proof = refusal.value.conflict
            blamed = Links.of([each[:2] for each in proof], [each[2] == "ML" for each in proof])
            assert not len(valid_labellings(n, k, low, high, blamed))
            impossible += 1
            continue
        labels = solve("balanced", problem, **options).labels
        assert (valid == labels).all(axis=1).any()
        points, sign = (traits_of(problem)[0], -1) if mix else (problem.points, 1)
        if mix and len(even := valid_labellings(n, k, n // k, -(-n // k), problem.links)):
            valid = even
        best = (sign * sses(points, valid, k)).min()
        optimal.append(sign * sses(points, labels[None], k)[0] == pytest.approx(best))
    print(sum(optimal), "optimal of", len(optimal), "and", impossible, "impossible")
    assert impossible >= 3 and np.mean(optimal) >= 0.9


@pytest.mark.parametrize("n", [40, 400])
@pytest.mark.parametrize("slack", [0, 3, 30])
def test_sharing_out_is_as_cheap_as_the_linear_program(n, slack):
    rng, k = np.random.default_rng(slack), 5
    low, high, prices = np.full(k, max(n // k - slack, 0)), np.full(k, n // k + slack), np.zeros(k)
    sizes = np.tile(np.eye(k), n)
    for digits in (8, 8, 0):  # the prices carry over, and the last costs are full of ties
        costs = (rng.normal(size=(n, k)) + rng.normal(size=k)).round(digits)
        labels = share_out(costs, low, high, prices)
        found = np.bincount(labels, minlength=k)
        assert ((low <= found) & (found <= high)).all()
        bounds = np.vstack([sizes, -sizes]), np.append(high, -low)
        best = linprog(costs.ravel(), *bounds, np.repeat(np.eye(n), k, axis=1), np.ones(n))
        assert costs[np.arange(n), labels].sum() == pytest.approx(best.fun)


@pytest.mark.parametrize("mix", [False, True])
def test_a_large_table_keeps_its_sizes_and_links(mix):
    problem = planted(0, 1201, 6, 300, must_share=1)
    labels = solve("balanced", problem, k=6, mix=mix, restarts=2).labels
    assert sorted(np.bincount(labels)) == [200] * 5 + [201]
    assert not problem.links.broken_by(labels).any()


@pytest.mark.parametrize(
    ("options", "cannot", "k"),
    [
        ({"max_size": 4}, [], 3),
        ({"min_size": 4}, [], 2),
        ({"max_size": 5}, [(0, 1), (1, 2), (0, 2)], 3),
    ],
)
def test_the_sizes_and_links_give_k(options, cannot, k):
    assert solve("balanced", on_a_line(range(10), cannot=cannot), **options).labels.max() == k - 1


@pytest.mark.parametrize(
    ("options", "must", "reason"),
    [
        ({"max_size": 4}, [(0, 1), (1, 2), (2, 3), (3, 4)], "makes 5, and a cluster holds at most"),
        ({"k": 2, "max_size": 4}, [], "Raise k to 3, or the largest size to 5"),
        ({"k": 3, "min_size": 4}, [], "Lower k to 2, or the smallest size to 3"),
        ({"min_size": 4, "max_size": 4}, [], "smallest size to 3, or raise the largest to 5"),
        ({"min_size": 5, "max_size": 4}, [], "is above the largest"),
        ({"min_size": 11}, [], "is above the number of points"),
        ({"k": 2}, [(0, 1), (2, 3), (4, 5), (6, 7), (8, 9)], "sizes of 5, the links of X1"),
    ],
)
def test_a_refusal_gives_its_reason(options, must, reason):
    with pytest.raises(InfeasibleError, match=reason):
        solve("balanced", on_a_line(range(10), must), **options)


def test_cancel_does_not_wait_for_the_integer_program(monkeypatch):
    control, released, ended = Control(), threading.Event(), threading.Event()

    def endless_program(*_, **__):
        control.cancel()
        released.wait(60)
        ended.set()

    monkeypatch.setattr("scipy.optimize.milp", endless_program)
    five_pairs = on_a_line(range(10), np.arange(10).reshape(5, 2))
    with pytest.raises(Cancelled):
        finish(steps_of("balanced", five_pairs, control, k=2))
    assert not ended.is_set()
    released.set()


def test_mixed_groups_share_means_spreads_and_categories():
    rng = np.random.default_rng(0)
    marks, kinds = rng.normal(size=(112, 3)) * [1, 3, 50], rng.choice(3, 112, p=[0.6, 0.3, 0.1])
    table = np.column_stack([marks, np.eye(3)[kinds]])
    apart = np.arange(36).reshape(-1, 2)
    labels = BalancedKMeans(4, mix=True).fit_predict(table, cannot_link=apart)
    teams = np.array([table[labels == each] for each in range(4)])
    assert (teams.mean(axis=1).var(axis=0)[:3] < 0.001 * marks.var(axis=0)).all()
    assert teams.std(axis=1)[:, :3] / marks.std(axis=0) == pytest.approx(1, abs=0.08)
    assert np.ptp(teams.sum(axis=1)[:, 3:], axis=0).max() <= 1


def test_a_point_is_told_why_it_misses_its_nearest_centre():
    steps, _ = record("balanced", on_a_line([0, 1, 2, 3, 4, 50]), k=2)
    assert any("3 places go to points that need them more" in each for each in sentences(steps))
    assert steps[-1].exhibits[-1].heights.tolist() == [3, 3]


def test_a_class_loads_no_compiler():
    script = (
        "import sys, numpy, knnlab; rows = numpy.random.default_rng(0).random((30, 3))\n"
        "for mix in False, True: knnlab.BalancedKMeans(None, size_max=4, mix=mix).fit(rows)\n"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
