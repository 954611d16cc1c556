import numpy as np
import pytest

from knnlab import i18n
from knnlab.core.arrays import NONE
from knnlab.core.narration.exhibits import Ball, Bars, Mark, Marks, Matrix, Table
from knnlab.core.narration.steps import Level
from knnlab.core.narration.trace import Timeline
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.run import run_document
from knnlab.examples.samples import course_example
from tests.core.neighbours.oracle import labelled


def classify(document):
    """The last query's class, the result, and its notes."""
    run = run_document(document)
    result = run.required_result()
    return document.class_names[result.labels[-1]], result, " ".join(map(str, run.notes))


def exhibit(step, kind):
    return next(each for each in step.exhibits if isinstance(each, kind))


@pytest.mark.parametrize("names", ["BA", "AB"])
def test_a_tied_vote_goes_to_the_nearest_whatever_the_names(names):
    label, result, notes = classify(labelled([1, 3], names, [0], k=2))
    assert label == names[0]
    assert result.answers.prediction.tied.tolist() == [True]
    assert f"“{label}” wins, because its neighbour X1 is the nearest" in notes


@pytest.mark.parametrize(("ties", "expected"), [("first", "A"), ("last", "C"), ("nearest", "B")])
def test_the_tie_rules(ties, expected):
    assert classify(labelled([1, 2, 3], "BCA", [0], k=3, ties=ties))[0] == expected


def test_of_equal_distances_the_earlier_row_wins_and_it_is_pointed_out():
    label, result, notes = classify(labelled([-1, 1], "AB", [0], k=1))
    assert (
        label,
        result.answers.prediction.equidistant.tolist(),
        result.answers.prediction.tied.tolist(),
    ) == ("A", [True], [False])
    assert "X1 and X2 are equally far and tie for 1 place. Earlier rows go first." in notes
    assert "Another choice would give “B”" in notes
    assert "They are equally near" in classify(labelled([-1, 1], "AB", [0], k=2))[2]


def test_distances_that_differ_only_by_rounding_keep_their_order_but_are_reported():
    assert 0.4 - 0.3 > 0.3 - 0.2
    label, _, notes = classify(labelled([0.4, 0.2], "AB", [0.3], k=1))
    assert label == "B"
    assert "Only rounding decides. Another choice would give “A”" in notes


def test_large_coordinates_lose_nothing():
    label, result, _ = classify(labelled([1e9, 1e9 + 3], "AB", [1e9 + 2], k=1))
    assert (label, result.answers.neighbours.distances.tolist()) == ("B", [[1.0]])


def test_scaling_changes_the_answer():
    document = labelled([(1.6, 70), (2.1, 74)], "AB", [(2.1, 71)], k=1)
    assert classify(document)[0] == "A"
    for scale in ("standard", "minmax"):
        assert classify(edits.configure(document, scale=scale))[::2] == ("B", "")


def test_a_point_at_distance_zero_takes_the_whole_weighted_vote():
    assert classify(labelled([0, 1e-9, 1e-9], "ABB", [0], k=3, weights="distance"))[0] == "A"
    assert classify(labelled([0, 1e-9, 1e-9], "ABB", [0], k=3))[0] == "B"


def test_neighbours_are_rows_of_the_problem_even_after_a_query():
    document = labelled([(65, 25), (76, 25), (60, 25), (0, 0)], "AABB", k=2)
    result = run_document(edits.set_role(document, [0], Role.QUERY)).result
    assert (
        result.answers.neighbours.rows.tolist(),
        result.answers.neighbours.distances.tolist(),
    ) == ([[2, 1]], [[5, 11]])


def test_too_large_a_k_one_class_and_no_class():
    label, result, notes = classify(labelled([0, 5, 6], "ABB", [0], k=10))
    assert (label, result.answers.rule.k) == ("B", 3)
    assert "k is 10, but there are only 3 training points. They all vote." in notes
    assert "every answer is “A”" in classify(labelled([0, 1], "AA", [9], k=1))[2]
    unlabelled = edits.relabel(labelled([0, 1], "AB"), [0, 1], NONE)
    assert "no labelled points" in str(run_document(unlabelled).error)


def test_many_ties_are_listed_rather_than_explained():
    notes = classify(labelled([-1, 1, 3], "ABB", [0, 0, 0, 0, 0, 1], k=2))[2]
    assert notes == (
        "The vote is tied for X4, X5, X6, X7 and 2 more. "
        "Equally far points tie for the k-th place of X9."
    )


def test_the_steps_of_one_query():
    run = run_document(labelled([1, 2, 4, 9], "ABBA", [0], k=3, metric="manhattan"))
    steps = list(Timeline(run.trace, Level.POINT))
    lines = ["learn", "each", *["measure"] * 5, "sort", "nearest", "vote", "decide", "done"]
    assert [step.line for step in steps] == lines
    assert (
        str(steps[4].message)
        == "The distance from X5 to X3, of class “B”, is |0 − 4| + |0 − 0| = 4."
    )
    nearest, vote, decision = steps[-4:-1]
    assert (exhibit(nearest, Ball).radius, exhibit(nearest, Ball).metric) == (4, "manhattan")
    assert exhibit(nearest, Table).cells == (
        ("X1", "A", 1, 1),
        ("X2", "B", 2, 1),
        ("X3", "B", 4, 1),
    )
    assert exhibit(vote, Bars).heights.tolist() == [1, 2]
    assert (vote.labels[4], decision.labels[4], decision.decides) == (NONE, 1, 4)


def test_without_a_query_it_says_how_to_add_one():
    run = run_document(labelled([0, 1], "AB", k=1))
    assert "Query tool" in str(Timeline(run.trace, Level.ITERATION)[-1].message)
    assert run.result.answers.neighbours.rows.shape == (0, 1)


def test_the_test_sample_is_marked_and_never_a_neighbour():
    document = edits.set_role(labelled([0, 10, 1, 2], "ABAB", k=1), [2, 3], Role.VALIDATION)
    run = run_document(document)
    last = Timeline(run.trace, Level.PHASE)[-1]
    marks = {each.mark: each.rows.tolist() for each in last.exhibits if isinstance(each, Marks)}
    assert marks == {Mark.RIGHT: [2], Mark.WRONG: [3]}
    assert exhibit(last, Matrix).values.tolist() == [[1, 0], [1, 0]]
    assert exhibit(last, Matrix).cell_of_point.tolist() == [[-1, -1], [-1, -1], [0, 0], [1, 0]]
    assert run.result.answers.right / len(run.result.answers.tested) == 0.5


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_query_of_many_is_decided_by_a_short_step(language):
    i18n.set_language(language)
    run = run_document(edits.configure(course_example().document, algorithm="knn"))
    steps = list(Timeline(run.trace, Level.POINT))
    decided = {step.decides: step.labels[step.decides] for step in steps if step.decides}
    assert decided == {row: run.result.labels[row] for row in range(120, 160)}
    assert len(Timeline(run.trace, Level.PHASE)) < 70
    assert max(len(str(step.message)) for step in steps) <= 220
    assert np.array_equal(steps[-1].labels, run.result.labels)
