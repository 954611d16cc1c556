import random

import numpy as np
import pytest

from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.run import run_document
from knnlab.examples.samples import SAMPLES, course_example, make_sample
from tests.core.neighbours.oracle import ranked, vote

DRAWN = [name for name, sample in SAMPLES.items() if not sample.real]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_labelled_and_ready_to_cluster(name):
    document = make_sample(name)
    assert document.values.shape == (SAMPLES[name].default_size, len(document.features))
    assert set(document.labels) == set(range(len(document.classes)))
    assert edits.configure(document, algorithm="kmeans").settings.parameters.k == len(
        document.classes
    )
    assert bool(document.credit) == SAMPLES[name].real
    assert [len(make_sample(name, n)) for n in (1, 7)] == [1, 7]


@pytest.mark.parametrize("name", DRAWN)
def test_a_drawn_sample_is_seeded_fills_the_square_and_can_be_learnt(name):
    document = make_sample(name, seed=3)
    assert np.array_equal(document.values, make_sample(name, seed=3).values)
    assert not np.array_equal(document.values, make_sample(name, seed=4).values)
    assert 3 < np.abs(document.values - 5).max() < 6
    accuracy = run_document(edits.configure(document, algorithm="choose_k")).result.accuracy
    assert accuracy[3] > 0.85


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("cubes",), "The samples are course, blobs"),
        (("moons", 0), "not 0"),
        (("iris", 151), "1 to 150 points"),
        (("moons", 5, -1), "seed"),
    ],
)
def test_bad_requests_are_explained(arguments, words):
    with pytest.raises(InputError, match=words):
        make_sample(*arguments)


def test_the_course_example_is_what_a_pupils_program_finds():
    document = course_example().document
    rng, names, rule = random.Random(0), document.class_names, document.settings.parameters
    points = np.array([(rng.random() * 10, rng.random() * 10) for _ in range(160)])
    colours = ["red" if x >= 8 or y < 2 else "orange" if y - 2 <= x else "green" for x, y in points]
    labels = [names.index(colour) for colour in colours]
    assert np.array_equal(document.values, points)
    assert document.roles.tolist() == [Role.DATA] * 100 + [Role.VALIDATION] * 20 + [Role.QUERY] * 40
    orders = [ranked(points[:100], point, "euclidean") for point in points]

    def guess(row, k):
        return vote(orders[row][:k], labels, names, rule)[0]

    result = run_document(document).result
    assert result.accuracy == {
        k: sum(guess(row, k) == labels[row] for row in range(100, 120)) / 20 for k in range(2, 50)
    }
    assert (result.best_k, result.best_ks, result.accuracy[10]) == (10, (3, 5, 7, 9, 10), 0.9)
    assert result.labels[120:].tolist() == [guess(row, 10) for row in range(120, 160)]


def test_the_course_example_starts_at_its_best_k():
    document = course_example().document
    assert (
        document.settings.parameters.k == run_document(document, record=False).result.answers.rule.k
    )
