"""The decision map and the choice of k, beside scikit-learn. Both sides use one thread.

Map: 512 by 512 pixels over the samples' square, k = 5. Our time runs from a new document to the
coloured image, so it includes building the search trees; scikit-learn's is `predict` alone.
Every pixel is compared with scikit-learn's, under its tie rule. The map saves time by skipping
the inside of each region, so its worst case, listed without a target, is classes that are mixed
everywhere. Shading by vote share and weighted votes are also listed without a target.

Choice of k: k = 1 to 49 over the same five folds as `GridSearchCV`, without its final refit.

Wide tables: `fit` then `predict` on both sides, on ten overlapping Gaussian classes.
The largest are also timed beside faiss's flat index (`add` then `search`), if it is installed.
Those lines and the weighted votes take turns with their baseline, and count processor time.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from knnlab import KNNClassifier
from knnlab.core.methods.choose_k.folds import held_out_rows
from knnlab.core.methods.choose_k.solver import score_ks
from knnlab.core.neighbours.metrics import METRICS
from knnlab.document import edits
from knnlab.document.run import Prepared, run_document
from knnlab.document.view import View
from knnlab.examples.samples import make_sample
from knnlab.scene.appearance import Appearance
from knnlab.scene.canvas.decision import decision_map, map_regions
from tests.benchmarks.harness import Line, duration, median_time

BOUNDS = (0.0, 10.0, 0.0, 10.0)
SIDE = 512
# Rows, features, queries, k, and at most how many times scikit-learn's time.
WIDE_TABLES = (
    (20_000, 784, 1000, 5, 1),
    (10_000, 384, 2000, 15, 1),
    (2000, 784, 200, 49, 3),
    (300, 5000, 60, 49, 3),
    (4000, 64, 300, 5, 3, "one cell at 1e12"),
    (300, 5000, 60, 49, None, "0 and 1"),
    (300, 5000, 60, 49, 3, "weighted"),
    (10_000, 384, 2000, 15, None, "cosine"),
    (2000, 784, 200, 5, None, "hamming"),
    (2000, 784, 200, 5, None, "manhattan"),
)


def run(shared: Path | None) -> Iterator[Line]:
    for n in (100, 10_000):
        for name in ("course", "blobs", "moons", "spirals"):
            yield from _map(f"{name}, {n:,} points", make_sample(name, n), target=8)
    course = make_sample("course", 10_000)
    yield from _map("course, 10,000 points, shaded", course, View(shade_map=True))
    yield from _map(
        "course, 10,000 points, weighted", edits.set_options(course, weights="distance")
    )
    mixed = replace(course, labels=np.random.default_rng(0).permutation(course.labels))
    yield from _map("classes at random, 10,000 points", mixed)
    yield from _choice_of_k(course)
    for case in WIDE_TABLES:
        yield from _wide_table(*case)
    yield _weighted_votes(300, 5000, 60, 49)
    yield _weighted_votes(20_000, 784, 1000, 5)
    for shape, kind, k in product([(20_000, 784), (100_000, 384)], ("float32", "float64"), (5, 15)):
        yield _beside_faiss(*shape, kind, k)


def _map(title, document, view=None, target=None):
    document, view = edits.set_options(document, k=5, ties="first"), view or View()
    centres = (np.arange(SIDE) + 0.5) * (10 / SIDE)
    pixels = np.column_stack([np.tile(centres, SIDE), np.repeat(centres, SIDE)])
    peer = KNeighborsClassifier(5, weights=document.settings.parameters.weights)
    peer.fit(document.values, document.labels)

    def draw():
        fresh = replace(document, values=document.values.copy())
        decision_map(fresh, view, Appearance(), BOUNDS, (SIDE, SIDE))

    yield _ratio(
        f"Map: {title}", median_time(draw), median_time(lambda: peer.predict(pixels), 3), target
    )
    labels = map_regions(document, view, BOUNDS, (SIDE, SIDE)).labels
    wrong = np.count_nonzero(labels.ravel() != peer.predict(pixels))
    yield Line.figure(f"Map: {title}: wrong pixels", wrong, at_most=0)


def _choice_of_k(document):
    document = edits.set_options(edits.configure(document, algorithm="choose_k"), ties="first")
    problem, rule = Prepared.of(document).problem, document.settings.parameters
    everyone = np.arange(len(document))
    folds = [(np.setdiff1d(everyone, fold), fold) for fold in held_out_rows(problem, "kfold")]
    grid = {"n_neighbors": range(1, 50)}
    peer = GridSearchCV(KNeighborsClassifier(), grid, cv=folds, refit=False)
    baseline = median_time(lambda: peer.fit(document.values, document.labels), 3)
    title = "Score k = 1…49, 5 folds, 10,000 points"
    yield _ratio(title, median_time(lambda: score_ks(problem, rule)), baseline, 30)
    whole_run = median_time(lambda: run_document(document))
    yield _ratio(f"{title}, with the training error and the steps", whole_run, baseline, None)
    agrees = np.isclose(score_ks(problem, rule).shares_right, peer.cv_results_["mean_test_score"])
    yield Line.figure(f"{title}: scores that differ", np.count_nonzero(~agrees), at_most=0)


def _ratio(work, ours, baseline, target):
    if target is None:
        return Line(work, duration(ours), duration(baseline), f"{baseline / ours:.2g}× faster")
    return Line.faster(work, ours, baseline, target)


def _classes(rows, features):
    rng = np.random.default_rng(0)
    labels = rng.integers(10, size=rows)
    return rng.normal(size=(10, features))[labels] / 4 + rng.normal(size=(rows, features)), labels


def _answers(model, values, labels, rows):
    return model.fit(values[:rows], labels[:rows]).predict(values[rows:])


def _in_turns(*works):
    times = [[median_time(work, 1, time.process_time) for work in works] for _ in range(7)]
    return np.median(times, axis=0)


def _weighted_votes(rows, features, queries, k):
    table = *_classes(rows + queries, features), rows
    models = KNNClassifier(k, weights="distance"), KNNClassifier(k)
    times = _in_turns(*(partial(_answers, model, *table) for model in models))
    return _ratio(f"Weighted votes beside plain ones: {rows:,} × {features:,}", *times, None)


def _beside_faiss(rows, features, kind, k):
    title = f"Fit and predict beside faiss: {rows:,} × {features}, {kind}, 1,000 queries, k = {k}"
    if find_spec("faiss") is None:
        return Line.skipped(title, "pip install faiss-cpu")
    import faiss

    values, labels = _classes(rows + 1000, features)
    values = values.astype(kind)

    def search():
        index = faiss.IndexFlatL2(features)
        index.add(values[:rows])
        index.search(values[rows:], k)

    ours = partial(_answers, KNNClassifier(k), values, labels, rows)
    return Line.at_most(title, *_in_turns(ours, search), 1)


def _wide_table(rows, features, queries, k, target, kind="blobs"):
    values, labels = _classes(rows + queries, features)
    if kind == "one cell at 1e12":
        values[7, 3] = 1e12
    elif kind == "0 and 1":
        values = (values > 1).astype(float)
    metric = kind if kind in METRICS else "euclidean"
    weights = "distance" if kind == "weighted" else "uniform"
    ours = KNNClassifier(k, metric=metric, weights=weights, ties="first")
    peer = KNeighborsClassifier(k, metric=metric, weights=weights)
    answers = partial(_answers, values=values, labels=labels, rows=rows)
    title = f"Fit and predict: {rows:,} × {features:,}, {kind}, {queries:,} queries, k = {k}"
    times = [median_time(partial(answers, model), 3) for model in (ours, peer)]
    yield _ratio(title, *times, None) if target is None else Line.at_most(title, *times, target)
    if target is not None:
        differ = np.count_nonzero(answers(ours) != answers(peer))
        yield Line.figure(f"{title}: answers that differ", differ, at_most=0)
