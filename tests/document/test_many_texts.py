"""A table with enough texts for its words to be held sparse."""

from dataclasses import replace

import numpy as np
import pytest

from knnlab import load
from knnlab.analysis.cluster_profiles import cluster_profiles
from knnlab.core.constraints.random_links import random_links
from knnlab.core.control import Control
from knnlab.core.methods import KEYS
from knnlab.core.numerics.sparse import SparseRows, is_sparse
from knnlab.core.scores import adjusted_rand_index, score_clustering
from knnlab.document import edits
from knnlab.document.features import add_text_query, set_text
from knnlab.document.run import run_document
from knnlab.document.sources.words import NO_WORDS
from knnlab.document.view import Lab, View
from knnlab.files.lab import save_lab
from knnlab.scene.projections import project
from tests.texts import write_texts


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = write_texts(tmp_path_factory.mktemp("texts"), 400, 3)
    return load(path, text="text", words=True, label="topic")


@pytest.fixture
def document(data):
    document = add_text_query(data._document, data._document.texts[0])
    assert is_sparse(document.values)
    return edits.add_links(document, random_links(data._document.labels, 30, seed=0))


def with_method(document, key):
    return edits.set_options(edits.configure(document, algorithm=key), k=3)


def test_python_users_get_an_array(data):
    assert type(data.X) is np.ndarray and np.allclose(np.linalg.norm(data.X, axis=1), 1)


@pytest.mark.parametrize("key", ["knn", "choose_k", "kmeans", "hierarchical", "cop"])
def test_a_method_finds_what_it_finds_in_an_array(document, key):
    document = with_method(document, key)
    found, expected = (
        run_document(each).required_result().labels
        for each in (document, replace(document, values=np.asarray(document.values)))
    )
    assert adjusted_rand_index(expected, found) == 1


@pytest.mark.parametrize("key", ["knn", "kmeans", "hierarchical"])
def test_the_table_is_never_made_dense(document, key, monkeypatch):
    as_array, sizes = SparseRows.__array__, [0]

    def watched(self, *arguments, **options):
        sizes.append(len(self))
        return as_array(self, *arguments, **options)

    monkeypatch.setattr(SparseRows, "__array__", watched)
    document = with_method(set_text(document, 1, "?"), key)
    run = run_document(document)
    project(document, View(axes=None))
    if KEYS[key] == "cluster":
        score_clustering(run.prepared.problem, run.required_result(), None, Control())
        cluster_profiles(run, Control())
    assert run.error is None and max(sizes) < 390


def test_a_text_without_words_has_its_own_feature(document):
    edited = set_text(set_text(document, 1, "?"), 2, "!")
    assert edited.features[-1] == NO_WORDS
    assert np.flatnonzero(edited.values[:, -1]).tolist() == [1, 2]
    assert np.array_equal(edited.values[3:, :-1], document.values[3:])


def test_a_lab_keeps_the_texts_and_weighs_them_again(document, tmp_path):
    document, path = set_text(document, 1, "?"), tmp_path / "texts.knnlab"
    save_lab(Lab(document), path)
    assert path.stat().st_size < document.values.size / 5
    assert np.array_equal(load(path).X, document.values)
