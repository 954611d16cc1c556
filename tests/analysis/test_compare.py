from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from knnlab.analysis.compare import (
    BASELINE,
    comparable_methods,
    outcome_of,
    renumbered,
    told_classes,
)
from knnlab.core.algorithm import Task
from knnlab.core.control import Control
from knnlab.core.errors import InfeasibleError
from knnlab.core.links import Links
from knnlab.core.narration.exhibits import Mark
from knnlab.document import edits
from knnlab.document.model import PointClass, Settings, new_document
from knnlab.document.run import run_document


@pytest.fixture
def document():
    """Three clear blobs after a row that is left out; a cannot-link pushes the last point away."""
    centres = np.repeat([[0, 0], [9, 0], [0, 12]], 8, axis=0)
    values = centres + np.random.default_rng(0).normal(scale=0.4, size=(24, 2))
    values = np.vstack([[np.nan, 0], values, [4, 0]])
    links = Links.of([(1, 25)], False)
    return new_document(values, links=links, settings=Settings("cop", {Task.CLUSTER: {"k": 3}}))


def outcomes(document, *keys):
    baseline = outcome_of(document, BASELINE, None, Control())
    return baseline, *(outcome_of(document, key, baseline, Control()) for key in keys)


def test_methods_that_need_k_get_the_one_that_the_method_in_use_finds():
    centres = np.repeat([[0, 0], [9, 0], [0, 12], [9, 12]], 12, axis=0)
    values = centres + np.random.default_rng(0).normal(scale=0.4, size=centres.shape)
    apart = Links.of(list(combinations(range(0, 48, 12), 2)), False)
    document = new_document(values, links=apart, settings=Settings("spread"))
    for outcome in outcomes(document, "cop", "spectral", "spread"):
        assert np.bincount(outcome.step.labels).tolist() == [12] * 4


def test_for_a_curve_only_a_missing_k_is_the_number_of_classes():
    classes = tuple(map(PointClass, "ABCDEF"))
    document = new_document(np.eye(6), classes=classes, settings=Settings("spread"))
    document = edits.relabel(document, np.arange(5), np.arange(5))
    assert told_classes(document, "cop").settings.parameters.k == 5
    assert told_classes(document, "spread").settings.parameters.k is None
    assert told_classes(edits.set_options(document, k=2), "cop").settings.parameters.k == 2


def test_the_points_that_the_links_move_are_marked(document):
    baseline, cop = outcomes(document, "cop")
    assert (baseline.moved, baseline.scores.broken.tolist()) == (None, [0])
    assert (cop.run.prepared.rows[cop.moved].tolist(), cop.scores.broken.tolist()) == ([25], [])
    assert [(each.mark, each.rows.tolist()) for each in cop.step.exhibits] == [(Mark.MOVED, [24])]


@pytest.mark.parametrize("key", [method.key for method in comparable_methods()])
def test_a_method_gives_what_it_gives_alone_in_the_baselines_numbers(document, key):
    baseline, outcome = outcomes(document, key)
    alone = run_document(edits.configure(document, algorithm=key)).result
    labels = outcome.step.labels
    assert len(set(zip(labels, alone.labels, strict=True))) == 3
    assert labels[1:24].tolist() == baseline.step.labels[1:24].tolist()
    if alone.centres is not None:
        assert np.array_equal(outcome.step.centres[labels], alone.centres[alone.labels])


def test_what_differs_from_k_means_is_not_blamed_on_the_links():
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    rings = new_document(np.vstack([ring, 4 * ring]), links=Links.of([(0, 1)]))
    rings = edits.set_options(edits.configure(rings, algorithm="cop"), k=2)
    baseline, spectral = outcomes(rings, "spectral")
    assert (spectral.step.labels != baseline.step.labels).sum() > 20
    assert spectral.moved.tolist() == []


def test_renumbering_takes_the_centres_along(document):
    result = run_document(document).result
    turned = renumbered(result, (result.labels + 1) % 3)
    assert turned.labels.tolist() == ((result.labels + 1) % 3).tolist()
    assert np.array_equal(turned.centres[turned.labels], result.centres[result.labels])


def test_a_method_that_fails_keeps_its_message(document):
    document = replace(document, links=document.links + Links.of([(1, 25)]))
    baseline, cop = outcomes(document, "cop")
    assert baseline.scores is not None
    assert isinstance(cop.run.error, InfeasibleError)
    assert (cop.run.error.rows, cop.scores, cop.step) == ([1, 25], None, None)
