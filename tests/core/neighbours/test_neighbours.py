from itertools import permutations, product

import numpy as np
import pytest

from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.neighbours.explanation import distance_tie
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.neighbours.search import PointIndex
from tests.core.neighbours.oracle import METRICS, NAMES, TIES, WEIGHTS, ranked, vote


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("count", "features", "levels", "step", "offset"),
    [
        (12, 2, 3, 1, 0),  # measured one by one
        (400, 2, 12, 1, 0),  # through the tree
        (400, 2, 9, 0.1, 0),  # equal but for rounding
        (600, 1, 2, 1, 0),  # wide ties
        (2100, 2, 3, 1, 0),  # heaps of copies, thinned out
        (300, 3, 5, 1, 1e9),
        (100, 20, 2, 1, 1e9),  # through the matrix product
        (60, 64, 2, 1, 0),  # too wide for a tree
    ],
)
def test_neighbours_on_grids_are_those_of_a_plain_sort(
    count, features, levels, step, offset, metric
):
    rng = np.random.default_rng(count)
    points = rng.integers(levels, size=(count, features)) * float(step) + offset
    queries = rng.integers(2 * levels, size=(100, features)) * step / 2 + offset
    truth = [ranked(points, query, metric) for query in queries[:20]]
    for k in (1, 2, 7, count):
        found = PointIndex(points).nearest(queries, k, metric, Control())
        for query, order in enumerate(truth):
            assert list(zip(found.distances[query], found.rows[query], strict=True)) == order[:k]
            tied = k < count and order[k][0] <= order[k - 1][0] * (1 + 1e-12)
            assert found.equidistant[query] == tied


def test_a_far_outlier_does_not_blur_close_points_in_many_dimensions():
    rng = np.random.default_rng(0)
    points = rng.random((200, 20)) * 1e-3
    points[0] = 1e9
    found = PointIndex(points).nearest(points[1:31] + 1e-5, 3, "euclidean", Control())
    for query, rows in zip(points[1:31] + 1e-5, found.rows, strict=True):
        assert list(rows) == [row for _, row in ranked(points, query, "euclidean")[:3]]


@pytest.mark.parametrize(("metric", "weights", "ties"), list(product(METRICS, WEIGHTS, TIES)))
def test_votes_are_those_of_a_plain_count(metric, weights, ties):
    rng = np.random.default_rng(1)
    points, labels = rng.integers(5, size=(30, 2)).astype(float), rng.integers(4, size=30)
    queries = rng.integers(10, size=(40, 2)) / 2
    orders = [ranked(points, query, metric) for query in queries]
    classifier = Classifier(points, labels, NAMES)
    for k in (1, 2, 4, 9, 30):
        rule = KNNParameters(k=k, metric=metric, weights=weights, ties=ties)
        winners, tied, support = zip(
            *(vote(o[:k], labels, NAMES, rule) for o in orders), strict=True
        )
        found = classifier.predict(queries, rule)
        assert (tuple(found.labels), tuple(found.tied)) == (winners, tied)
        assert found.support == pytest.approx(support)
        assert classifier.shares(queries, rule).max(axis=1) == pytest.approx(support)


@pytest.mark.parametrize(("weights", "ties"), list(product(WEIGHTS, TIES)))
def test_the_other_answers_are_those_of_every_possible_choice(weights, ties):
    rng, with_others = np.random.default_rng(2), 0
    for _ in range(120):
        points, labels = rng.integers(-2, 3, size=(8, 1)).astype(float), rng.integers(4, size=8)
        rule = KNNParameters(k=int(rng.integers(1, 7)), weights=weights, ties=ties)
        classifier, query = Classifier(points, labels, NAMES), np.zeros(1)
        tie = distance_tie(classifier, query, classifier.neighbours(query[None], rule), rule)
        order = ranked(points, query, "euclidean")
        nearer = [each for each in order if each[0] < order[rule.k - 1][0]]
        level = [each for each in order if each[0] == order[rule.k - 1][0]]
        places = rule.k - len(nearer)
        if len(level) == places:
            assert tie is None
            continue
        possible = {
            vote([*nearer, *c], labels, NAMES, rule)[0] for c in permutations(level, places)
        }
        assert (list(tie.rows), tie.places) == ([row for _, row in level], places)
        assert set(tie.other_answers) == possible - {vote(order[: rule.k], labels, NAMES, rule)[0]}
        with_others += bool(tie.other_answers)
    assert with_others > 5


def test_what_cannot_be_answered_is_refused():
    classifier = Classifier(np.zeros((3, 1)), np.zeros(3, dtype=int), ["A"])
    with pytest.raises(InputError, match="k is 4, but there are only 3 training points"):
        classifier.predict(np.zeros((1, 1)), KNNParameters(k=4))
    for value in (1e200, np.nan):
        with pytest.raises(InputError, match="finite values"):
            classifier.predict(np.full((1, 1), value), KNNParameters(k=1))
    (control := Control()).cancel()
    with pytest.raises(Cancelled):
        classifier.predict(np.zeros((1, 1)), KNNParameters(k=1), control)
