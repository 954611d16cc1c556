"""“Copy as Python” is tested by running what it writes."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from knnlab import i18n
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.methods import KEYS
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Column, PointClass
from knnlab.document.run import run_document
from knnlab.document.view import Lab
from knnlab.examples.samples import course_example, make_sample
from knnlab.files.lab import save_lab
from knnlab.library.reports import clustering_report
from knnlab.library.script import python_script

AWKWARD_NAMES = ("z'\"\n1/0 #", "nan {x} \\", "Mêlée " * 20)
PREPARATIONS = (("none", "omit"), ("standard", "mean"), ("minmax", "median"))
OPTIONS = {
    "knn": {"k": 4, "metric": "manhattan", "ties": "last"},
    "choose_k": {"k_max": 9, "ties": "first"},
    "cop": {"k": 5, "group_by": "mean", "restarts": 2},
    "spectral": {"k": 5, "alpha": 0.4, "neighbours": 8},
    "pck": {"k": 5, "link_weight": 0.5},
    "mpck": {"k": 5, "restarts": 2, "propagate": False},
    "search": {"k": 5, "effort": 0.01},
}


def untidy_document(key, scale, missing):
    """With missing values, a constant column, every role, and weighted and inactive links."""
    rng = np.random.default_rng(0)
    document = make_sample("course", 50)
    values = np.column_stack([document.values * [1, 30], np.ones(50)])
    values[[3, 41, 47], [0, 1, 0]] = np.nan
    pairs = rng.permutation(48).reshape(-1, 2)
    must = document.labels[pairs[:, 0]] == document.labels[pairs[:, 1]]
    document = replace(
        document,
        values=values,
        features=AWKWARD_NAMES,
        classes=tuple(map(PointClass, AWKWARD_NAMES)),
        links=Links.of(pairs, must, rng.choice([0.01, 1, 9], 24), np.arange(24) % 5 > 0),
        start=values[10:12] + 0.5,
    )
    document = edits.set_role(document, np.arange(35, 42), Role.VALIDATION)
    document = edits.set_role(document, np.arange(42, 50), Role.QUERY)
    document = edits.relabel(document, [7], -1)
    document = edits.configure(document, algorithm=key, scale=scale, missing=missing, seed=7)
    return edits.set_options(document, **OPTIONS.get(key, {"k": 5}))


def executed(run, path):
    if path is not None:
        save_lab(Lab(run.document), path)
    names = {}
    exec(python_script(run, path), names)
    return names


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("key", "scale", "missing", "saved"),
    # Each method and each preparation is tried both saved and not.
    [(key, *how, place % 2 == 0) for place, (key, how) in enumerate(product(KEYS, PREPARATIONS))],
)
def test_the_script_gives_the_result_again(tmp_path, key, scale, missing, saved):
    run = run_document(untidy_document(key, scale, missing), record=False)
    result, problem = run.required_result(), run.prepared.problem
    names = executed(run, tmp_path / "l’été's.knnlab" if saved else None)
    np.testing.assert_allclose(names["X"], problem.points, atol=1e-12)
    if not run.document.settings.method.gives_labels:
        assert names["report"]["must_link"] == problem.links.must.sum()
    elif problem.class_names:
        expected = [problem.class_names[label] for label in result.labels[result.answers.queries]]
        assert names["labels"].tolist() == expected
    else:
        assert names["labels"].tolist() == result.labels.tolist()
    if key == "knn":
        assert names["accuracy"] == result.answers.right / len(result.answers.tested)
    if key == "choose_k":
        assert names["scores"]["accuracy"] == result.accuracy


def test_a_row_that_the_run_leaves_out_ties_nothing_in_the_script(tmp_path):
    document = untidy_document("cop", "none", "omit")
    run = run_document(replace(document, links=Links.of([(0, 3), (3, 1), (4, 5)])), record=False)
    assert executed(run, tmp_path / "a.knnlab")["must_link"] == [(3, 4)]


@pytest.mark.parametrize("key", ["knn", "cop"])
def test_rows_of_length_one_are_reproduced(key):
    run = run_document(untidy_document(key, "unit", "mean"), record=False)
    np.testing.assert_allclose(executed(run, None)["X"], run.prepared.problem.points)


@pytest.mark.parametrize("key", ["knn", "choose_k", "mpck"])
def test_categories_are_reproduced(key):
    document = untidy_document(key, "standard", "mean")
    values = document.values.copy()
    values[:, 2] = np.where(np.arange(50) == 9, np.nan, np.arange(50) % 5 % 3)
    categories = {AWKWARD_NAMES[2]: ("a", "b", "c")}
    run = run_document(replace(document, values=values, categories=categories, start=None))
    names, result = executed(run, None), run.required_result()
    np.testing.assert_allclose(names["X"], run.prepared.problem.points, atol=1e-12)
    if key == "mpck":
        assert names["labels"].tolist() == result.labels.tolist()
        assert {each[2] for each in clustering_report(run, Control())["centres"]} <= set("abc")
    else:
        assert names["labels"].tolist() == [
            AWKWARD_NAMES[c] for c in result.labels[result.answers.queries]
        ]
    if key == "choose_k":
        assert names["scores"]["accuracy"] == result.accuracy


def test_folds_by_group_are_reproduced():
    track = Column("track", np.arange(40.0) // 5)
    document = replace(make_sample("course", 40), other_columns=(track,))
    run = run_document(edits.configure(document, algorithm="choose_k", group="track"))
    assert executed(run, None)["scores"]["accuracy"] == run.result.accuracy


def test_the_course_is_reproduced_on_its_own_validation_set():
    run = run_document(course_example().document, record=False)
    assert executed(run, None)["scores"]["accuracy"] == run.result.accuracy


def test_a_french_script_runs_and_needs_no_query():
    i18n.set_language("fr")
    document = edits.set_values(make_sample("blobs", 12), [0], np.nan)
    names = executed(run_document(document), None)
    assert names["rows"] == list(range(1, 12))
    assert names["model"].classes_.tolist() == ["A", "B", "C"]


def test_large_data_must_be_saved_first(tmp_path):
    run = run_document(make_sample("blobs", 3000), record=False)
    with pytest.raises(InputError, match="Save the lab first"):
        python_script(run, None)
    assert len(python_script(run, tmp_path / "a.knnlab").splitlines()) < 15


@pytest.mark.parametrize("saved", [True, False])
@pytest.mark.parametrize("missing", ["omit", "mean"])
def test_the_script_treats_a_wild_cell_as_the_run_did(tmp_path, missing, saved):
    document = untidy_document("kmeans", "standard", missing)
    values = document.values.copy()
    values[20, 0] = 1e9
    run = run_document(replace(document, values=values), record=False)
    names = executed(run, tmp_path / "wild.knnlab" if saved else None)
    assert names["X"] == pytest.approx(run.prepared.problem.points)
