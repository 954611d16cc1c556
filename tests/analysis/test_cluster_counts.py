from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from knnlab.analysis.cluster_counts import counting_keys, scan_counts, with_trial
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.document import edits
from knnlab.document.model import new_document
from knnlab.document.run import run_document
from knnlab.examples.samples import make_sample

TRIANGLE = Links.of([(0, 1), (1, 2), (0, 2)], False)


@pytest.mark.parametrize("key", counting_keys())
def test_each_score_is_that_of_the_run_that_its_k_gives(key):
    document = edits.configure(make_sample("blobs", 30), algorithm=key, scale="standard")
    document = edits.set_options(document, effort=0.01, restarts=2)
    scan = scan_counts(document, 1, 4, Control())
    assert (scan.best.k, scan.trials[0].silhouette) == (3, None)
    for trial in scan.trials[1:]:
        chosen = with_trial(document, trial)
        run = run_document(chosen, record=False)
        assert scan.holds_for(chosen) and trial.sse == pytest.approx(run.result.sse)
        expected = silhouette_score(run.prepared.problem.points, run.result.labels)
        assert trial.silhouette == pytest.approx(expected)
    assert not scan.holds_for(edits.add_links(document, TRIANGLE))


@pytest.mark.parametrize("key", ["cop", "hierarchical"])
def test_links_forbid_too_few_clusters_and_too_many(key):
    document = new_document(np.arange(5.0)[:, None] ** 2, links=TRIANGLE + Links.of([(3, 4)]))
    scan = scan_counts(edits.configure(document, algorithm=key), 2, 6, Control())
    assert [trial.status[0] for trial in scan.trials] == list("iffii")
    assert [trial.sse is None for trial in scan.trials] == [True, False, False, True, True]


def test_a_merging_that_stops_above_a_possible_k_leaves_it_undecided():
    # 0 and 3 merge first, after which 1 and 2 can join nothing; {0, 2} and {1, 3} would do.
    links = Links.of([(0, 1), (1, 2), (2, 3)], False)
    document = replace(new_document(np.array([[0.0], [10], [20], [1]])), links=links)
    scan = scan_counts(edits.configure(document, algorithm="hierarchical"), 2, 3, Control())
    assert [trial.status for trial in scan.trials] == ["undecided", "feasible"]
    assert "may still exist" in " ".join(map(str, scan.notes))


@pytest.mark.parametrize("key", ["kmeans", "cop", "pck"])
def test_an_unlucky_start_does_not_move_the_elbow_of_iris(key):
    document = edits.configure(make_sample("iris"), algorithm=key)
    (trial,) = scan_counts(document, 3, 3, Control()).trials
    assert trial.sse == pytest.approx(78.85, abs=0.01)  # the known optimum; one start gives 142.8
    assert run_document(with_trial(document, trial)).result.sse == pytest.approx(trial.sse)


def test_the_starts_are_announced_unless_the_user_has_set_them():
    document = edits.configure(make_sample("iris"), algorithm="kmeans")
    assert "best of 10 starts" in str(scan_counts(document, 3, 3, Control()).notes[-1])
    single = scan_counts(edits.set_options(document, restarts=1), 3, 3, Control())
    assert single.trials[0].sse == pytest.approx(142.75, abs=0.01) and not single.notes
