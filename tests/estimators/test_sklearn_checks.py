"""Every one of scikit-learn's checks applies to every estimator, and passes."""

import pytest
from sklearn.utils.estimator_checks import check_estimator

import knnlab
from knnlab.core.methods.search import solver

ESTIMATORS = [
    knnlab.KNNClassifier(),
    knnlab.BalancedKMeans(n_init=1),
    knnlab.FixedKMeans(),
    knnlab.COPKMeans(),
    knnlab.ConstrainedKMedoids(),
    knnlab.ConstrainedSpectral(n_init=2),
    knnlab.PCKMeans(),
    knnlab.MPCKMeans(n_init=2),
    knnlab.SearchKMeans(effort=0.01),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_scikit_learn_s_checks(estimator, monkeypatch):
    monkeypatch.setattr(solver, "PATIENCE", 2)  # a short search: the checks make many fits
    results = check_estimator(estimator, on_fail=None)
    assert len(results) > 40
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
