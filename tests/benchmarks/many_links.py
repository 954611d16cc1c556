"""Many links on many rows: MNIST beside scikit-learn, and a sweep of the number of links.

The published SSE on MNIST, 4.42e7, breaks 936 links (Baumann and Hochbaum,
doi:10.1287/ijoc.2023.0419). A run of the sweep *collapses* if its SSE is above that of the true
classes by 2%, and its ARI below that of k-means without links. Times are CPU times, and leave out
compilation.
"""

import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from knnlab import SearchKMeans, SpreadClustering
from knnlab.core.constraints.random_links import random_links
from tests.benchmarks.harness import Line, duration
from tests.benchmarks.search import warm_up

LINKS_A_ROW = (0.1, 1, 3.5, 10, 20, 50)
METHODS = {"search": SearchKMeans, "spread": SpreadClustering}


def sse(points, labels) -> float:
    clusters = (points[labels == label] for label in np.unique(labels))
    return sum(float(cluster.var(axis=0).sum() * len(cluster)) for cluster in clusters)


def broken(labels, must_link, cannot_link) -> int:
    parted, joined = np.not_equal(*labels[must_link].T), np.equal(*labels[cannot_link].T)
    return int(parted.sum() + joined.sum())


def timed_labels(model, points, **links) -> tuple[np.ndarray, float]:
    start = time.process_time()
    return model.fit(points, **links).labels_, time.process_time() - start


def mnist(path: Path) -> Iterator[Line]:
    with np.load(path) as file:
        points, truth = scale(file["X"].astype(float)), file["y"]
        links = {kind: file[kind] for kind in ("must_link", "cannot_link")}
    plain, baseline = timed_labels(KMeans(10, n_init=1, random_state=0), points)
    plain_score = adjusted_rand_score(truth, plain)
    for key, method in METHODS.items():
        labels, seconds = timed_labels(method(10, random_state=0), points, **links)
        work, cost = f"`{key}`, MNIST with its links:", sse(points, labels)
        if key == "search":
            yield Line(f"{work} SSE", f"{cost:.4e}", "", f"{cost:.4e}", "≤ 4.42e7", cost <= 4.42e7)
        yield Line.at_most(f"{work} time (baseline: `KMeans`, one start)", seconds, baseline, 3)
        yield Line.figure(f"{work} broken links", broken(labels, **links), at_most=0)
        yield Line.figure(f"{work} ARI", adjusted_rand_score(truth, labels), baseline=plain_score)


def sweep(name: str, points, truth) -> Iterator[Line]:
    k, true_sse = int(truth.max()) + 1, sse(points, truth)
    floor = adjusted_rand_score(truth, KMeans(k, n_init=10, random_state=0).fit_predict(points))
    for key, method in METHODS.items():
        ratios, failures, longest = [], 0, 0.0
        for density, with_must in product(LINKS_A_ROW, (True, False)):
            drawn = random_links(truth, round(density * len(truth)), seed=1)
            must = drawn.must_pairs if with_must else drawn.must_pairs[:0]
            links = {"must_link": must, "cannot_link": drawn.cannot_pairs}
            labels, seconds = timed_labels(method(k, random_state=0), points, **links)
            ratios.append(sse(points, labels) / true_sse)
            collapsed = ratios[-1] > 1.02 and adjusted_rand_score(truth, labels) < floor
            failures += collapsed or broken(labels, **links) > 0
            longest = max(longest, seconds)
        work = f"`{key}`, {name}, 0.1 to 50 links a row, of both kinds or cannot-links only:"
        yield Line.figure(f"{work} runs that collapse or break a link", failures, at_most=0)
        yield Line.figure(f"{work} highest SSE over that of the classes", max(ratios))
        yield Line(f"{work} longest run", duration(longest))


def run(shared: Path | None) -> Iterator[Line]:
    warm_up()
    if shared is None:
        yield Line.skipped("MNIST with its links", "needs --shared")
    else:
        yield from mnist(shared / "large" / "mnist.npz")
    yield from sweep("digits", *load_digits(return_X_y=True))
    blobs = make_blobs(3000, 10, centers=8, cluster_std=9, random_state=1)
    yield from sweep("overlapping blobs", *blobs)
