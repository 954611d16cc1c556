"""How much `spread` gets from few links, and how soon the next question comes.

The scores are mean ARIs over the tables of `questions/`, whose classes give the answers. Its
constants were chosen on those tables; the held-out ones played no part. Times are CPU times.
"""

import csv
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph
from sklearn.semi_supervised import LabelSpreading

from knnlab import Questioner, SpreadClustering
from tests.benchmarks.harness import GB, Line, in_fresh_process, median_of, median_time

SEEDS = range(3)
NOISY_SEEDS = range(5)
HELD_OUT = (
    "heart",
    "ionosphere",
    "movement_libras",
    "sonar",
    "led7digit",
    "circles",
    "spiral",
    "moons",
)


def read(path: Path):
    cells = np.loadtxt(path, dtype=str, delimiter=",", skiprows=1)
    return cells[:, :-1].astype(float), np.unique(cells[:, -1], return_inverse=True)[1]


def after_questions(points, truth, seed: int, wrong: float = 0.0) -> list[float]:
    """The ARI after 30 questions, and after 100."""
    questioner, rng, scores = Questioner(points, random_state=seed), np.random.default_rng(seed), []
    for count in (30, 70):
        for _ in range(count):
            if pair := questioner.next_pair():
                same = truth[pair[0]] == truth[pair[1]]
                questioner.answer(*pair, same=same != (rng.random() < wrong))
        scores.append(adjusted_rand_score(truth, questioner.labels))
    return scores


def from_pairs(points, truth, pairs, k: int | None) -> tuple[float, int]:
    """The ARI, and the number of broken links."""
    same = truth[pairs[:, 0]] == truth[pairs[:, 1]]
    model = SpreadClustering(k).fit(points, must_link=pairs[same], cannot_link=pairs[~same])
    return adjusted_rand_score(truth, model.labels_), len(model.broken_links_)


def accuracy(tables, title: str, targets: bool) -> Iterator[Line]:
    right, noisy, with_k, without_k = [], [], [], []
    for points, truth in tables:
        right += [after_questions(points, truth, seed) for seed in SEEDS]
        noisy += [after_questions(points, truth, seed, 0.05)[1] for seed in NOISY_SEEDS]
        for seed in SEEDS:
            pairs = np.random.default_rng(seed).integers(0, len(truth), (100, 2))
            with_k.append(from_pairs(points, truth, pairs, int(truth.max()) + 1))
            without_k.append(from_pairs(points, truth, pairs, None))
    for work, scores, target in (
        ("30 questions, k unknown", np.array(right)[:, 0], 0.78),
        ("100 questions, k unknown", np.array(right)[:, 1], 0.89),
        ("100 questions, 5% of answers wrong", noisy, 0.81),
        ("100 random links, k known", np.array(with_k)[:, 0], 0.77),
        ("100 random links, k unknown", np.array(without_k)[:, 0], None),
    ):
        yield Line.figure(f"{title}: {work}", np.mean(scores), at_least=target if targets else None)
    broken = sum(count for _, count in with_k + without_k)
    yield Line.figure(f"{title}: random links broken", broken, at_most=0)


def from_labelled_rows() -> Line:
    """Against the best of several settings of `LabelSpreading`."""
    points, truth = load_digits(return_X_y=True)
    ours, theirs = [], []
    for seed in range(10):
        rows = np.random.default_rng(seed).choice(len(truth), 50, replace=False)
        pairs = rows[np.column_stack(np.triu_indices(len(rows), 1))]
        ours.append(from_pairs(points, truth, pairs, None)[0])
        known = np.where(np.isin(np.arange(len(truth)), rows), truth, -1)
        peers = [
            LabelSpreading(kernel="knn", n_neighbors=count, alpha=alpha, max_iter=1000)
            for count in (7, 10)
            for alpha in (0.2, 0.9, 0.99)
        ]
        theirs.append(
            [adjusted_rand_score(truth, p.fit(points, known).transduction_) for p in peers]
        )
    best = np.mean(theirs, axis=0).max()
    work = "Digits from 50 labelled rows, against LabelSpreading"
    return Line.figure(work, np.mean(ours), at_least=best, baseline=best)


def timed(points, truth, answers: int, **settings) -> tuple[float, float]:
    """The time to the first question, and the mean time of an answer."""
    start = time.process_time()
    questioner = Questioner(points, **settings)
    pair, asked = questioner.next_pair(), time.process_time()
    for _ in range(answers):
        questioner.answer(*pair, same=truth[pair[0]] == truth[pair[1]])
        pair = questioner.next_pair()
    each = (time.process_time() - asked) / answers
    assert len(questioner.labels) == len(truth)  # so that its memory counts
    return asked - start, each


def blobs(n: int, seed: int = 0):
    return make_blobs(n, 20, centers=10, cluster_std=5, random_state=seed)


def timed_on_blobs(n: int) -> tuple[float, float]:
    """Each run has its own points, because the last graph is kept."""
    seeds = iter(SEEDS)
    return median_of(lambda: timed(*blobs(n, next(seeds)), 100), len(SEEDS))


def speed() -> Iterator[Line]:
    digits = load_digits(return_X_y=True)
    ours = median_of(lambda: timed(*digits, 100))[1]
    theirs = median_of(lambda: timed(*digits, 10, algorithm="mpck", n_clusters=10))[1]
    yield Line.faster("An answer on digits, against mpck", ours, theirs, 10)
    (_, small), _ = in_fresh_process(timed_on_blobs, 2000)
    (first, large), peak = in_fresh_process(timed_on_blobs, 100_000)
    yield Line.at_most("An answer at 100,000 × 20, against 2,000", large, small, 10, peak)
    yield Line.figure("Memory at 100,000 × 20", peak / GB, at_most=1.5, unit="GB", peak=peak)
    theirs = median_time(partial(kneighbors_graph, blobs(100_000)[0], 10), 3, time.process_time)
    work = "The first question at 100,000 × 20, against kneighbors_graph"
    yield Line.at_most(work, first, theirs, 2, peak)


def run(shared: Path | None) -> Iterator[Line]:
    if shared is None:
        yield Line.skipped("spread on the published tables", "needs their folder")
    else:
        with (shared / "questions" / "index.csv").open(encoding="utf-8", newline="") as file:
            names = [row["set"] for row in csv.DictReader(file)]
        tables = [read(shared / "questions" / f"{name}.csv") for name in names]
        yield from accuracy(tables, f"{len(tables)} tables", targets=True)
        tables = [read(shared / "benchmark" / "data" / f"col1_{name}.csv") for name in HELD_OUT]
        yield from accuracy(tables, f"{len(tables)} held-out tables", targets=False)
    yield from_labelled_rows()
    yield from speed()
