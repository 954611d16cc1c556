import io
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.model_selection import cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

import knnlab
from knnlab import COPKMeans, InfeasibleError, KNNClassifier, PCKMeans, UndecidedError
from knnlab.core.algorithm import Task
from knnlab.core.methods import find
from knnlab.estimators.arguments import SKLEARN_NAMES
from knnlab.estimators.clusterers import ESTIMATORS
from knnlab.library.settings import keys_for

LINE = np.array([[0.0], [1], [2], [10], [11], [12]])
CLOUD = np.random.default_rng(0).normal(size=(60, 3))


def test_the_public_names_load_without_qt_and_only_when_used():
    script = (
        "import sys, knnlab\n"
        "assert 'numpy' not in sys.modules\n"
        "from knnlab import *\n"
        "assert 'PySide6' not in sys.modules\n"
        "print(*sorted(knnlab.__all__))"
    )
    names = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2])
    assert " ".join(names.decode().split()) == (
        "BalancedKMeans "
        "COPKMeans ConstrainedAgglomerative ConstrainedKMedoids ConstrainedSpectral FixedKMeans "
        "InfeasibleError KNNClassifier MPCKMeans PCKMeans Questioner SearchKMeans "
        "SpreadClustering UndecidedError check_constraints choose_clusters choose_k "
        "learning_curve load"
    )
    assert not hasattr(knnlab, "KMeans")


@pytest.mark.parametrize("key", [key for key in keys_for(Task.CLUSTER) if key != "kmeans"])
def test_an_estimator_has_its_algorithm_s_options_and_defaults(key):
    names = SKLEARN_NAMES | {"k": "n_clusters"}
    declared = {names.get(n, n): o.default for n, o in find(key).parameters.options().items()}
    if key == "balanced":  # 3 is what its automatic k comes to, without sizes
        declared["n_clusters"] = 3
    assert ESTIMATORS[key]().get_params() == declared | {"random_state": 0}


@pytest.mark.parametrize("kind", dict.fromkeys(ESTIMATORS.values()))
def test_links_pass_through_a_pipeline_that_can_be_pickled(kind):
    points = [[0, 0], [0, 1], [1, 0], [1, 1.1]]
    for together, apart in [((0, 1), (0, 2)), ((0, 2), (0, 1))]:
        pipeline = Pipeline([("scale", StandardScaler()), ("cluster", kind(2))])
        links = {"cluster__must_link": [(*together, 50)], "cluster__cannot_link": [(*apart, 50)]}
        labels = pipeline.fit_predict(points, **links)
        assert labels[together[1]] == labels[0] != labels[apart[1]]
    copy = pickle.loads(pickle.dumps(pipeline))
    assert copy[-1].labels_.tolist() == labels.tolist()
    assert copy[-1].broken_links_ == []


def test_without_links_cop_is_lloyd_s_k_means():
    ours = COPKMeans(4, init=CLOUD[:4]).fit(CLOUD)
    theirs = KMeans(4, init=CLOUD[:4], n_init=1, tol=0).fit(CLOUD)
    assert ours.labels_.tolist() == theirs.labels_.tolist()
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.cluster_centers_ == pytest.approx(theirs.cluster_centers_)
    assert ours.predict(-CLOUD).tolist() == theirs.predict(-CLOUD).tolist()


@pytest.mark.parametrize("state", [int, np.random.RandomState, np.random.default_rng])
def test_the_random_state_decides_the_start(state):
    def labels(seed):
        return COPKMeans(6, init="k-means++", random_state=state(seed)).fit_predict(CLOUD).tolist()

    assert labels(1) == labels(1) != labels(2)


def test_a_weight_decides_which_of_two_opposed_links_is_broken():
    def broken(must, cannot):
        links = {"must_link": [(2, 3, must)], "cannot_link": np.array([[2, 3, cannot]])}
        return PCKMeans(2, propagate=False).fit(LINE, **links).broken_links_

    assert broken(1000, 1) == [(2, 3, "CL")]
    assert broken(1, 1000) == [(2, 3, "ML")]


def test_impossible_links_raise_an_error_that_prints_and_pickles():
    with pytest.raises(InfeasibleError, match=r"X\[2\]") as caught:
        COPKMeans(2).fit(LINE, must_link={(0, 1), (1, 2), (4, 4)}, cannot_link=iter([(0, 2)]))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert sorted(copy.conflict) == [(0, 1, "ML"), (0, 2, "CL"), (1, 2, "ML")]
    assert (type(copy), str(copy)) == (InfeasibleError, str(caught.value))
    assert "Message" not in repr(copy)


def test_stopping_at_a_dead_end_is_undecided():
    with pytest.raises(UndecidedError):
        model = COPKMeans(2, init=[[0], [10]], dead_end="stop")
        model.fit([[0], [10], [5]], cannot_link=[(2, 0), (2, 1)])


def test_a_doubtful_result_comes_with_a_warning():
    with pytest.warns(UserWarning, match="2 distinct points"):
        COPKMeans(3).fit([[0], [0], [1], [1]])


@pytest.mark.parametrize(
    ("arguments", "links", "cause"),
    [
        ({}, {"must_link": [(0, 1), (0, 6)]}, r"must_link\[1\] = \(0, 6\).* 0 to 5"),
        ({}, {"must_link": [(0, -1)]}, "0 to 5"),
        ({}, {"must_link": [(0, 1.5)]}, "whole numbers"),
        ({}, {"must_link": [(0, 1, 0)]}, "weight"),
        ({}, {"must_link": [(0, 1, np.nan)]}, "finite"),
        ({}, {"must_link": (0, 1)}, "list of"),
        ({}, {"must_link": [(0, 1, "ML")]}, "list of"),
        ({}, {"must_link": [(0, 1), (0, 1, 2, 3)]}, "list of"),
        ({}, {"cannot_link": [(3, 3)]}, "itself"),
        ({"n_clusters": 7}, {}, "only 6 points"),
        ({"n_clusters": 2.5}, {}, "n_clusters must be"),
        ({"max_iter": 0}, {}, "max_iter must be"),
        ({"init": "best"}, {}, "init must be"),
        ({"init": [[0, 1]]}, {}, "init must be"),
        ({"random_state": -1}, {}, "random_state must be"),
    ],
)
def test_a_bad_argument_is_named(arguments, links, cause):
    with pytest.raises(ValueError, match=cause):
        COPKMeans(**arguments).fit(LINE, **links)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_the_rule_first_agrees_with_scikit_learn(metric, weights):
    classes = np.array([2, 10, -1])[np.arange(60) % 3]
    ours = KNNClassifier(4, metric=metric, weights=weights, ties="first").fit(CLOUD, classes)
    theirs = KNeighborsClassifier(4, metric=metric, weights=weights).fit(CLOUD, classes)
    assert ours.predict(-CLOUD).tolist() == theirs.predict(-CLOUD).tolist()
    assert ours.predict_proba(-CLOUD) == pytest.approx(theirs.predict_proba(-CLOUD))
    assert ours.kneighbors(-CLOUD)[1].tolist() == theirs.kneighbors(-CLOUD)[1].tolist()


def test_the_shares_agree_with_the_winner_of_a_tie():
    model = KNNClassifier(2).fit([[1], [3]], ["B", "A"])
    assert model.predict([[0]]).tolist() == ["B"]
    assert model.predict_proba([[0]]).argmax() == 1
    with pytest.raises(ValueError, match="only 2 training points"):
        model.set_params(n_neighbors=3).predict([[0]])


@pytest.mark.parametrize("kind", [KNNClassifier, *dict.fromkeys(ESTIMATORS.values())])
def test_a_pickle_names_no_class_of_knnlab_but_the_estimator(kind):
    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            assert module.startswith("numpy") or name == kind.__name__, f"{module}.{name}"
            return super().find_class(module, name)

    model = kind(2).fit(LINE, [0, 0, 0, 1, 1, 1])
    again = Reader(io.BytesIO(pickle.dumps(model))).load()
    assert again.get_params() == model.get_params()
    assert again.predict(LINE + 4.5).tolist() == model.predict(LINE + 4.5).tolist()


def test_links_with_a_table_whose_index_is_not_its_positions_are_warned_of(recwarn):
    class Frame:
        def __init__(self, index):
            self.index = np.array(index)

        def __array__(self, dtype=None, copy=None):
            return LINE

    COPKMeans(2).fit(Frame(range(6)), must_link=[(0, 1)])
    COPKMeans(2).fit(Frame([0, 1, 3, 4, 5, 6]), same=[1, 1, None, None, None, None])
    assert not recwarn
    with pytest.warns(UserWarning, match="positions"):
        COPKMeans(2).fit(Frame([0, 1, 3, 4, 5, 6]), must_link=[(0, 1)])


def test_same_and_apart_stay_on_their_rows_through_cross_validation():
    same, apart = [None] * 60, [None] * 60
    same[10] = same[20] = same[55] = "track"
    apart[20] = apart[21] = apart[40] = 7
    folds = cross_validate(
        COPKMeans(3),
        CLOUD,
        scoring=lambda *_: 0,
        params={"same": same, "apart": apart},
        return_estimator=True,
        return_indices=True,
    )
    for model, rows in zip(folds["estimator"], folds["indices"]["train"], strict=True):
        assert len(set(model.labels_[np.isin(rows, [10, 20, 55])])) == 1
        parted = model.labels_[np.isin(rows, [20, 21, 40])]
        assert len(set(parted)) == len(parted)
    with pytest.raises(ValueError, match="one value for each row"):
        COPKMeans(3).fit(CLOUD, same=[(0, 1)])


def test_mpck_is_still_a_kind_of_pck():
    assert isinstance(ESTIMATORS["mpck"](), ESTIMATORS["pck"])
