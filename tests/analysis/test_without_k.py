"""The studies of links and methods, for a clusterer that has no k."""

from dataclasses import replace

import numpy as np
import pytest

from knnlab.analysis.compare import BASELINE, outcome_of, renumbered
from knnlab.analysis.link_study import Implications, Measures, feasibility_of
from knnlab.core.asking.curve import Plan
from knnlab.core.asking.strategies import STRATEGIES
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.methods import find
from knnlab.core.problem import Clustering, Problem
from knnlab.document import edits
from knnlab.document.model import Settings, new_document
from knnlab.document.run import Prepared
from knnlab.library.reports import links_report

pytestmark = pytest.mark.usefixtures("other_methods")

POINTS = np.array([0, 1, 10, 11, 20, 21, 30, 31.0])[:, None]


def document(links):
    return new_document(POINTS, links=links, settings=Settings("islands"))


def test_only_a_contradiction_is_impossible():
    all_apart = Links.of([(i, j) for i in range(8) for j in range(i)], False)
    assert feasibility_of(document(all_apart), Control()).status == "feasible"
    closed = Links.of([(0, 1), (5, 6), (1, 2), (0, 2)], [True, False, True, False])
    answer = feasibility_of(document(closed), Control())
    assert (answer.status, answer.conflict.tolist()) == ("impossible", [0, 2, 3])
    assert "chain of must-links through X2" in str(answer.message)


def test_links_are_propagated_and_measured():
    links = Links.of([(0, 2), (2, 4), (4, 6)], [True, False, False])
    implied = Implications.of(document(links), 100, Control())
    assert implied.links.triples() == [(0, 4, "CL")]
    assert implied.explain(0)[1].tolist() == [0, 1]
    assert Measures.of(document(links), 1, None, Control()).informativeness == 1 / 3
    method = find("islands")
    chosen = edits.configure(document(links), algorithm=method.key)
    report = links_report(Prepared.of(chosen), Control())
    assert (report["status"], report["informativeness"]) == ("feasible", 1 / 3)


def test_links_that_change_the_number_of_clusters_move_only_the_points_that_they_join():
    lab = replace(document(Links.of([(0, 2)])), values=POINTS + np.eye(8, 1, -3) * 4)
    outcome = outcome_of(lab, "islands", outcome_of(lab, BASELINE, None, Control()), Control())
    assert outcome.moved.tolist() == [2]


def test_fewer_clusters_than_the_baseline_keep_their_centres():
    two = Clustering(
        labels=np.array([0, 0, 1]), centres=POINTS[:2], sse=0, iterations=1, converged=True
    )
    found = renumbered(two, np.array([2, 2, 0]))
    assert (found.labels.tolist(), found.centres.tolist()) == ([1, 1, 0], [[1], [0]])


@pytest.mark.parametrize("reach", [0.5, 100])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_questions_go_on_until_every_pair_is_settled(strategy, reach):
    method, truth = find("islands"), np.arange(8) // 2
    options = method.parameters(reach=reach)
    done = Plan(Problem(POINTS), truth, method.key, options, strategy, 99).hold(Control())
    assert sorted(map(sorted, done.answers.must_pairs.tolist())) == [[0, 1], [2, 3], [4, 5], [6, 7]]
    assert len({frozenset(pair) for pair in truth[done.answers.cannot_pairs].tolist()}) == 6
