from dataclasses import replace

import numpy as np
from sklearn.metrics import silhouette_samples

from knnlab.analysis.cluster_profiles import cluster_profiles, silhouettes_of
from knnlab.core.control import Control
from knnlab.document import edits
from knnlab.document.model import new_document
from knnlab.document.run import run_document
from knnlab.document.sources import Words

# Row 0 is left out. Row 4 lies between the two groups, and "flat" tells nothing.
VALUES = [[np.nan, 0, 0], [0, 1, 0], [1, 1, 0], [2, 1, 0], [5.5, 1, 0], [10, 1, 1], [11, 1, 1]]


def clustered(values, **fields):
    document = edits.configure(new_document(np.array(values), **fields), algorithm="search")
    return run_document(edits.set_options(document, k=2, effort=0.01))


def test_members_are_the_document_s_rows_and_traits_are_in_its_words():
    run = clustered(VALUES, features=("age", "flat", "sex"), categories={"sex": ("f", "m")})
    young, old = sorted(cluster_profiles(run, Control()), key=lambda each: -each.size)
    assert (young.typical.tolist(), young.doubtful.tolist()) == ([3, 2, 1], [4])
    assert list(map(str, old.traits)) == [
        "sex = m: 100% against 0% elsewhere",
        "↑ age: 10.5 against 2.125 elsewhere",
    ]


def test_a_method_s_own_doubt_decides_who_is_doubtful():
    run = run_document(edits.configure(clustered(VALUES).document, algorithm="spread"))
    doubt = np.array([0, 0, 0, 0, 0, 0.9])
    run = replace(run, result=replace(run.result, labels=np.arange(6) // 4, doubt=doubt))
    assert [each.doubtful.tolist() for each in cluster_profiles(run, Control())] == [[], [6]]


def test_texts_are_told_by_their_words():
    values = [[1, 0.2, 0], [0.9, 0.4, 0], [0, 0.1, 1], [0, 0, 1]]
    run = clustered(values, features=("card", "lost", "loan"), source=Words((1, 1, 1)))
    traits = {str(each.traits[0]) for each in cluster_profiles(run, Control())}
    assert traits == {"Words: card, lost", "Words: loan"}


def test_each_row_has_its_own_silhouette():
    run = clustered(VALUES)
    found = silhouettes_of(run, Control())
    expected = silhouette_samples(run.prepared.problem.points, run.result.labels)
    np.testing.assert_allclose(found.values, expected[found.rows - 1])
    assert (np.diff(found.values)[np.diff(found.clusters) == 0] <= 0).all()
