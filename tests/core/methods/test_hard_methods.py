"""`cop`, `fixed` and `medoids`: their rules, their dead ends, and the repair that they share."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from sklearn.datasets import load_iris

from knnlab.core.constraints.groups import Groups
from knnlab.core.constraints.random_links import random_links
from knnlab.core.errors import InfeasibleError, UndecidedError
from knnlab.core.lloyd import placement, solver
from knnlab.core.narration.exhibits import Curve, Mark, Marks, Matrix, Means
from knnlab.core.narration.steps import Level
from knnlab.core.problem import Problem
from tests.core.clustering_tools import exhibits, on_a_line, planted, record, sentences, solve

HARD = pytest.mark.parametrize("key", ["cop", "fixed", "medoids"])
BETWEEN = on_a_line([0, 10, 5], cannot=[(0, 2), (1, 2)], start=[0, 10])
RING = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)]


def assert_valid(problem, labels, k):
    assert set(labels.tolist()) == set(range(k))
    for (i, j), must in zip(problem.links.pairs, problem.links.must, strict=True):
        assert (labels[i] == labels[j]) == must


def textbook_pass(problem, centres, by_mean):
    """One assignment, point by point; it stops short at a dead end."""
    group, labels = Groups.of(len(problem.points), problem.links).of_point, []
    apart = {frozenset(pair) for pair in group[problem.links.cannot_pairs].tolist()}
    for row, point in enumerate(problem.points):
        mates = [labels[i] for i in range(row) if group[i] == group[row]]
        taken = {labels[i] for i in range(row) if frozenset([group[i], group[row]]) in apart}
        place = problem.points[group == group[row]].mean(axis=0) if by_mean else point
        ranking = np.argsort(((centres - place) ** 2).sum(axis=1))
        choices = mates or [cluster for cluster in ranking if cluster not in taken]
        if not choices:
            break
        labels.append(choices[0])
    return labels


@pytest.mark.parametrize("group_by", ["first", "mean"])
def test_cop_assigns_as_a_plain_loop_over_the_points_does(group_by):
    dead_ends = 0
    for seed in range(40):
        problem = planted(seed, 25, 4, 10 + 2 * seed)
        options = {"k": 4, "dead_end": "stop", "group_by": group_by, "max_iterations": 1}
        steps, _ = record("cop", problem, Level.PHASE, **options)
        expected = textbook_pass(problem, steps[1].centres, group_by == "mean")
        assert steps[2].labels.tolist() == expected + [-1] * (25 - len(expected))
        dead_ends += steps[2].line == "dead_end"
    assert 5 < dead_ends < 35


@HARD
@pytest.mark.parametrize("shift_work", [0, 12, placement.SHIFT_WORK])
def test_feasible_links_always_give_k_valid_clusters(key, shift_work, monkeypatch):
    monkeypatch.setattr(placement, "SHIFT_WORK", shift_work)
    for seed in range(40):
        n, k = 6 + seed, 2 + seed % 4
        problem = planted(seed, n, k, n * (1 + seed % 7), must_share=seed % 3 / 2)
        assert_valid(problem, solve(key, problem, k=k, max_iterations=8).labels, k)


@HARD
@pytest.mark.parametrize("shift_work", [0, placement.SHIFT_WORK])
def test_the_steps_of_a_repair_are_what_happened(key, shift_work, monkeypatch):
    """Each turn settles one point, each shift moves one group, and the links hold in between."""
    monkeypatch.setattr(placement, "SHIFT_WORK", shift_work)
    repairs = 0
    for seed in range(8):
        problem = planted(seed, 20, 3, 60)
        group = Groups.of(20, problem.links).of_point
        steps, _ = record(key, problem, max_iterations=2)
        for before, step in pairwise(steps):
            if before.line in ("start", "move", "pin") or step.line in ("start", "pinned"):
                continue
            changed = np.flatnonzero(step.labels != before.labels)
            if step.decides is not None:
                assert set(changed) <= {step.decides}
                assert step.labels[step.decides] >= 0
                assert not problem.links.broken_by(step.labels).any()
            elif " moves " in str(step.message) and step.line == "dead_end":
                repairs += 1
                assert len(changed)
                assert len(set(group[changed])) == 1 or "restart" in str(step.message)
            elif step.line in ("assign", "dead_end"):
                assert not len(changed)
    assert repairs > 2


@HARD
def test_a_point_between_two_rivals_ends_alone_for_every_seed(key):
    for seed in range(20):
        labels = solve(key, replace(BETWEEN, start=None, seed=seed), k=2).labels
        assert labels[0] == labels[1] != labels[2]


def test_cop_shows_the_dead_end_and_its_repair_even_in_phases():
    steps, _ = record("cop", BETWEEN, Level.PHASE, k=2)
    assert [step.labels.tolist() for step in steps[2:5]] == [[0, 1, -1], [1, 1, -1], [1, 1, 0]]
    assert sentences(steps)[2].startswith(
        "Dead end: every cluster holds a point that X3 cannot link with: X1 in C1 and X2 in C2."
    )
    assert sentences(steps)[3] == "X1 moves from C1 to C2, to make room for X3."


def test_the_textbook_stops_at_the_dead_end_and_does_not_call_it_impossible():
    steps, error = record("cop", BETWEEN, Level.ITERATION, k=2, dead_end="stop")
    assert steps[-1].line == "dead_end"
    assert isinstance(error, UndecidedError)
    assert "X3" in str(error)


def test_restarts_pass_over_a_start_that_meets_a_dead_end():
    problem = on_a_line([0, 2, 10], cannot=[(0, 2), (1, 2)], start=[0, 2])
    with pytest.raises(UndecidedError):
        solve("cop", problem, k=2, dead_end="stop")
    assert_valid(problem, solve("cop", problem, k=2, dead_end="stop", restarts=5).labels, 2)


def test_an_undecided_check_does_not_stop_a_run_that_finds_its_own_way(monkeypatch):
    def undecided(*_):
        raise UndecidedError("out of work")

    monkeypatch.setattr(solver, "require_feasible", undecided)
    assert_valid(BETWEEN, solve("cop", BETWEEN, k=2).labels, 2)
    with pytest.raises(UndecidedError, match="out of work"):
        solve("cop", on_a_line(range(5), cannot=RING), k=2)


def test_cop_explains_a_push_and_a_drag():
    problem = on_a_line([0, 9, 10, 8], must=[(0, 1)], cannot=[(2, 3)], start=[0, 10])
    told = sentences(record("cop", problem, k=2)[0])
    assert told[3] == "X2 is must-linked to X1, which is in C1. It follows, although C2 is nearer."
    assert told[5] == (
        "X4 is nearest to C2, but it cannot link with X3, which is in C2. It joins C1."
    )


def test_a_cycle_is_noticed_and_its_best_state_kept():
    runs = (record("cop", planted(seed, 20, 3, 25), Level.ITERATION) for seed in range(50))
    steps, result = next(run for run in runs if not run[1].converged)
    costs = exhibits(steps[-1], Curve)[0].series[0].y
    assert result.iterations == len(costs) < 50
    assert result.sse == pytest.approx(costs.min())
    assert costs.min() < costs.max()
    assert "round for ever" in str(result.notes[0])


@HARD
def test_impossible_links_are_refused_with_their_conflict(key):
    chain = on_a_line(range(5), must=[(0, 1), (1, 2), (3, 4)], cannot=[(0, 2)])
    with pytest.raises(InfeasibleError) as refusal:
        solve(key, chain, k=2)
    assert sorted(refusal.value.conflict) == [(0, 1, "ML"), (0, 2, "CL"), (1, 2, "ML")]
    with pytest.raises(InfeasibleError, match="only 2 groups"):
        solve(key, on_a_line(range(4), must=[(0, 1), (2, 3)]), k=3)
    ring = on_a_line(range(5), cannot=RING)
    with pytest.raises(InfeasibleError):
        solve(key, ring, k=2)
    assert_valid(ring, solve(key, ring, k=3).labels, 3)


@HARD
def test_a_partner_in_cluster_zero_and_repeated_links_are_kept(key):
    problem = on_a_line([0, 1, 2, 7, 10], must=[(0, 3), (3, 0), (4, 4)], start=[0, 10])
    assert solve(key, problem, k=2).labels.tolist() == [0, 0, 0, 0, 1]


@HARD
def test_a_chain_of_a_hundred_thousand_must_links_is_one_group(key):
    rows = np.arange(100_000)
    problem = on_a_line(np.arange(100_002), must=np.column_stack([rows, rows + 1]))
    assert sorted(np.bincount(solve(key, problem, k=2).labels)) == [1, 100_001]


@pytest.mark.parametrize("key", ["cop", "fixed"])
def test_an_empty_cluster_takes_a_whole_group(key):
    problem = on_a_line([0, 1, 7, 8], must=[(0, 1), (2, 3)], start=[0, 99])
    assert solve(key, problem, k=2).labels.tolist() == [0, 0, 1, 1]


def test_pins_never_move():
    for seed in range(20):
        problem = replace(planted(seed, 12, 4, 8), start=np.eye(4, 2) * 50)
        steps, result = record("fixed", problem, Level.PHASE, k=4)
        pinning = [step for step in steps if step.line == "pin"][-1]
        (pins,) = (m.rows for m in exhibits(steps[-1], Marks) if m.mark is Mark.PINNED)
        assert set(pins) == {row for pair in problem.links.pairs for row in pair if np.ptp(pair)}
        assert result.labels[pins].tolist() == pinning.labels[pins].tolist()
        assert_valid(problem, result.labels, 4)


def test_fixed_points_out_a_pin_that_has_become_absurd():
    problem = on_a_line([0, 1, 2, 3, 20, 21], must=[(2, 3)], start=[0, 3])
    steps, result = record("fixed", problem, Level.PHASE, k=2)
    assert result.labels.tolist() == [0, 0, 1, 1, 1, 1]
    assert (
        "X3 is nearer to C1, at 1.5, than to C2, at 9.5, but it is pinned to C2 and stays there. "
        "1 other pinned point is in the same case."
    ) in sentences(steps)


def test_the_matrix_holds_the_closed_links_unless_it_is_literal():
    problem = on_a_line([0, 2, 4, 8], must=[(0, 1), (1, 2)], cannot=[(2, 3)])
    closed, literal = (
        exhibits(record("medoids", problem, k=2, literal=literal)[0][0], Matrix)[0].values
        for literal in (False, True)
    )
    assert closed[0].tolist() == [0, 0, 0, np.inf]
    assert literal[0].tolist() == [0, 0, 0.5, 1]
    assert literal[3].tolist() == [1, 0.75, np.inf, 0]


def test_each_medoid_is_the_member_nearest_to_its_mean():
    problem = planted(3, 40, 3, 20, must_share=1)
    steps, result = record("medoids", problem, Level.ITERATION)
    for step in steps[2:-1]:
        for cluster, mean in enumerate(exhibits(step, Means)[0].positions):
            members = problem.points[step.labels == cluster]
            assert mean == pytest.approx(members.mean(axis=0))
            nearest = min(members, key=lambda point: np.linalg.norm(point - mean))
            assert step.centres[cluster].tolist() == nearest.tolist()
    assert np.array_equal(result.centres, steps[-2].centres)


def test_the_first_medoids_are_in_different_groups():
    problem = on_a_line([0, 1, 5, 9], must=[(0, 1)], start=[0, 1])
    assert record("medoids", problem, k=2)[0][1].centres.ravel().tolist() == [0, 5]


def test_literal_medoids_bind_only_the_links_of_a_medoid():
    problem = on_a_line([0, 1, 2, 10, 11, 12], must=[(0, 3)], cannot=[(4, 5)], start=[1, 11])
    steps, result = record("medoids", problem, Level.PHASE, k=2, literal=True, max_iterations=1)
    assert steps[2].labels.tolist() == [0, 0, 0, 1, 1, 0]
    assert "breaks 1 link" in str(result.notes[-1])
    steps, error = record("medoids", BETWEEN, k=2, literal=True)
    assert (steps[-1].line, type(error)) == ("dead_end", UndecidedError)


@HARD
def test_k_rivals_each_get_a_cluster(key):
    problem = on_a_line([3] * 6, cannot=list(combinations(range(6), 2)))
    assert_valid(problem, solve(key, problem, k=6).labels, 6)


def test_a_pinned_point_is_not_called_astray_for_a_rounding_error():
    problem = on_a_line([0.2, 0.0, 0.3], must=[(0, 1)], start=[0.1, 0.3])
    steps, _ = record("fixed", problem, k=2)
    assert not [each for each in sentences(steps) if "nearer" in each]


def test_the_same_clusters_under_other_numbers_have_converged():
    points, truth = load_iris(return_X_y=True)
    renumbered = 0
    for seed in range(6):
        problem = Problem(points, random_links(truth, 1100, seed), seed)
        steps, result = record("cop", problem, Level.ITERATION, k=3)
        assert result.converged and not result.notes
        means = [points[result.labels == cluster].mean(axis=0) for cluster in range(3)]
        assert result.centres == pytest.approx(np.array(means))
        assert np.array_equal(steps[-1].labels, result.labels)
        renumbered += "under other numbers" in sentences(steps)[-1]
    assert renumbered
