"""The questions that are asked, and the learning curve."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from multiprocessing import get_context

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

from knnlab.core.asking.curve import Interview, Plan, curve_table, interviews, learning_curve
from knnlab.core.asking.strategies import STRATEGIES, next_question
from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.methods import find
from knnlab.core.problem import Clustering, Problem
from tests.core.clustering_tools import solve


def ask(problem, k, strategy, skipped=(), found=None):
    found = found or solve("pck", problem, k=k)
    question = next_question(problem, k, strategy, found, Control(), skipped)
    return question and (question.row, question.other)


def interview(
    points, truth, key, strategies, questions, seeds=(0,), control=None, links=None, **options
):
    problem, parameters = Problem(points, links or Links.of()), find(key).parameters(**options)
    plans = [Plan(problem, truth, key, parameters, each, questions) for each in strategies]
    return interviews([plan.seeded(seed) for plan in plans for seed in seeds], control or Control())


@pytest.mark.parametrize("strategy", [key for key in STRATEGIES if key != "doubt"])
@pytest.mark.parametrize("k", [2, 3])
def test_each_answer_was_open_and_together_they_leave_one_clustering(strategy, k):
    points, truth = np.random.default_rng(k).normal(size=(7, 2)), np.arange(7) % k
    for each in interview(points, truth, "pck", [strategy], 100, seeds=range(3), k=k):
        possible = np.array(list(product(range(k), repeat=7)))
        for i, j, kind in each.answers.triples():
            agrees = (possible[:, i] == possible[:, j]) == (kind == "ML")
            # For k > 2 the rules can miss a forced pair among scattered links.
            assert not agrees.all() or (strategy == "random" and k > 2)
            possible = possible[agrees]
        assert {adjusted_rand_score(truth, labels) for labels in possible} == {1}


@pytest.mark.parametrize("strategy", ["margin", "minmax", "explore"])
def test_a_point_is_followed_until_placed_and_its_last_answer_is_inferred(strategy):
    points = np.array([[0.0], [10], [20], [4], [14], [19]])
    problem = Problem(points, Links.of([(0, 1), (0, 2), (1, 2), (3, 0)], False))
    assert ask(problem, 3, strategy) == (3, 1)
    problem = replace(problem, links=problem.links + Links.of([(3, 1)], False))
    assert ask(problem, 3, strategy)[0] in (4, 5)


def test_minmax_asks_about_the_farthest_point_and_explore_does_until_k_groups_exist():
    points = np.array([[0.0], [10], [1], [9], [17], [3], [6]])
    problem = Problem(points, Links.of([(0, 1)], False))
    assert ask(problem, 2, "minmax") == ask(problem, 3, "explore") == (4, 1)
    consolidating = {ask(replace(problem, seed=seed), 2, "explore") for seed in range(20)}
    assert consolidating == {(2, 0), (3, 1), (4, 1), (5, 0), (6, 1)}


def test_margin_measures_in_the_method_s_own_space():
    points = np.array([[0.0, 0], [10, 10], [4.9, 0], [0, 4.8], [9, 1.5]])
    problem = Problem(points, Links.of([(0, 1)], False))
    labels, centres = np.array([0, 1, 0, 0, 1]), points[:2]
    plain = Clustering(labels=labels, sse=0, iterations=1, converged=True, centres=centres)
    assert ask(problem, 2, "margin", found=plain) == (4, 1)
    weighted = replace(plain, feature_weights=np.array([1.0, 0]))
    assert ask(problem, 2, "margin", found=weighted) == (2, 0)
    embedded = replace(plain, centres=None, embedding=np.array([[0], [1], [0], [0.5], [1]]))
    assert ask(problem, 2, "margin", found=embedded) == (3, 0)


@pytest.mark.parametrize("strategy", [key for key in STRATEGIES if key != "doubt"])
def test_skipped_and_contradictory_pairs_are_never_asked(strategy):
    links = Links.of([(0, 1), (1, 2), (0, 2)], [True, True, False])
    problem, skipped = Problem(np.arange(5.0)[:, None], links), []
    while pair := ask(problem, 3, strategy, skipped):
        assert pair == ask(problem, 3, strategy, skipped)
        skipped.append(pair)
        assert len(skipped) <= 7
    assert sorted(map(sorted, skipped)) == [[0, 3], [0, 4], [1, 3], [1, 4], [2, 3], [2, 4], [3, 4]]


def test_there_is_nothing_to_ask_with_one_cluster():
    assert ask(Problem(np.arange(4.0)[:, None]), 1, "margin") is None


def test_margin_improves_mpck_on_iris():
    points, truth = load_iris(return_X_y=True)
    (done,) = interview(points, truth, "mpck", ["margin"], 15)
    assert done.ari[-1] > done.ari[0] + 0.03


@pytest.mark.parametrize("key", ["cop", "fixed", "medoids", "spectral", "pck"])
def test_each_score_is_that_of_the_method_given_the_answers_so_far(key):
    points, truth = make_blobs(30, cluster_std=4, random_state=0)
    truth[::3], given = -1, Links.of([(0, 3)])
    (done,) = interview(points, truth, key, ["margin"], 3, seeds=[7], links=given)
    assert (truth[done.answers.pairs] >= 0).all()
    assert len(done.answers) == 3 and not done.answers.broken_by(truth).any()
    for count in (0, 3):
        labels = solve(key, Problem(points, given + done.answers[:count], seed=7)).labels
        expected = adjusted_rand_score(truth[truth >= 0], labels[truth >= 0])
        assert done.ari[count] == pytest.approx(expected)


def test_the_curve_and_its_table():
    done = [
        Interview("random", 0, Links.of([(0, 1)]), np.array([0.2, 1.0])),
        Interview("random", 1, Links.of([(1, 2), (0, 2)], False), np.array([0.4, 0.5, 0.6])),
    ]
    (series,) = learning_curve(done).series
    np.testing.assert_allclose(series.y, [0.3, 0.75, 0.8])
    np.testing.assert_allclose(series.spread, [[0.2, 0.5, 0.6], [0.4, 1, 1]])
    _, lines = curve_table(done)
    assert lines[:2] == [("random", 0, 0, "", "", "", 0.2), ("random", 0, 1, 0, 1, "ML", 1.0)]
    assert len(lines) == 5


@pytest.mark.parametrize(
    ("key", "strategy", "truth", "cause"),
    [
        ("kmeans", "margin", [0, 1, 2], "answers would change nothing"),
        ("pck", "best", [0, 1, 2], "no strategy “best”"),
        ("pck", "margin", [0, 0, -1], "two classes"),
    ],
)
def test_a_curve_that_would_mean_nothing_is_refused(key, strategy, truth, cause):
    with pytest.raises(InputError, match=cause):
        interview(np.eye(3), np.array(truth), key, [strategy], 2)


def test_progress_rises_and_the_curve_can_be_cancelled():
    shares = []

    def watch(share, _):
        shares.append(share)
        if share > 0.6:
            control.cancel()

    control = Control(watch)
    with pytest.raises(Cancelled):
        interview(*make_blobs(30, random_state=0), "pck", ["random"], 4, (0, 1), control)
    assert shares == pytest.approx(np.arange(8) / 10)


def test_given_centres_start_only_their_own_seed():
    points = np.random.default_rng(0).random((60, 2))
    truth, method = (points[:, 0] > 0.5).astype(int), find("cop")

    def first_scores(start):
        problem, parameters = Problem(points, start=start), method.parameters(k=4)
        plan = Plan(problem, truth, "cop", parameters, "random", 0)
        return [plan.seeded(seed).hold(Control()).ari[0] for seed in range(4)]

    assert first_scores(points[:4])[1:] == first_scores(None)[1:]


def test_a_plan_sent_to_another_process_gives_the_same_interview():
    points, truth = make_blobs(40, cluster_std=4, random_state=0)
    problem = Problem(points, seed=3, name=lambda row: f"row {row}")
    plan = Plan(problem, truth, "pck", find("pck").parameters(k=3), "margin", 4, wrong=0.3)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        sent, kept = pool.submit(plan.hold, Control()).result(), plan.hold(Control())
    assert sent.answers.triples() == kept.answers.triples()
    assert sent.ari.tolist() == kept.ari.tolist()
