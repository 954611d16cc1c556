"""The soft methods: the quality of `spectral`, and the speed of `spectral` and `pck`.

Quality: `spectral` with its defaults and seeds 0 to 4, on eight published instances.

`spectral` at 50,000 points: two moons with noise 0.05, 500 random links typed by the moons, and
α = 0.5. The baseline is scikit-learn's SpectralClustering on its 10-neighbour graph, without links.

`pck` against `PCKMeans` of active-semi-supervised-clustering, both with their defaults: 10,000
points in five overlapping blobs of ten dimensions, 1,000 random links, seeds 0 to 4. The peer is
not a dependency; without it, those lines are skipped. It runs in a process of its own, because
importing it changes NumPy's error mode. A seed on which it fails is left out of its figures.

`pck` at a million points uses the data and the timing of the hard methods' benchmark.

`pck` is also run without its pilot starts, which the peer does not have.

Hard cases, by CPU time: `mpck` at k = 100 beside as many starts of `kmeans`, and `pck` on every
pair of 1,000 points, truly linked, beside the same with one wrong link added.
"""

import time
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from knnlab.core.constraints.random_links import random_links
from knnlab.core.links import Links
from knnlab.core.problem import Problem
from tests.benchmarks.hard_methods import timed_run
from tests.benchmarks.harness import GB, Line, in_fresh_process, instances, median_time
from tests.core.clustering_tools import solve

QUALITY_SETS = ("iris", "wine", "heart", "sonar", "moons", "circles", "spiral", "tae")
SEEDS = range(5)
BLOBS = 5


def spectral_quality(shared: Path) -> Iterator[Line]:
    means = []
    for name in QUALITY_SETS:
        instance = next(instances(shared, f"col1_{name}_10"))
        problems = (Problem(instance.points, instance.links, seed) for seed in SEEDS)
        found = [solve("spectral", problem, k=instance.k).labels for problem in problems]
        means.append(np.mean([adjusted_rand_score(instance.truth, labels) for labels in found]))
        yield Line.figure(f"spectral, ARI on {instance.name}", means[-1])
    yield Line.figure("spectral, mean ARI of the eight", np.mean(means), at_least=0.78)


def moons():
    return make_moons(50_000, noise=0.05, random_state=0)


def spectral_on_moons() -> tuple[float, float]:
    points, truth = moons()
    problem, found = Problem(points, random_links(truth, 500, 0)), []
    seconds = median_time(lambda: found.append(solve("spectral", problem, k=2, alpha=0.5)), 3)
    return seconds, adjusted_rand_score(truth, found[0].labels)


def spectral_speed() -> Iterator[Line]:
    (seconds, ari), peak = in_fresh_process(spectral_on_moons)
    peer, points = SpectralClustering(2, affinity="nearest_neighbors", random_state=0), moons()[0]
    with warnings.catch_warnings(action="ignore"):  # it warns that the moons are not joined
        baseline = median_time(lambda: peer.fit(points), 3)
    work = "spectral, one α, 50,000 points and 500 links"
    yield Line.at_most(f"{work}, against scikit-learn’s", seconds, baseline, 1, peak)
    yield Line.figure(f"{work}: ARI", ari, at_least=0.99)
    yield Line.figure(f"{work}: memory", peak / GB, at_most=1, unit="GB")


def our_labels(problem: Problem):
    return solve("pck", problem, k=BLOBS).labels


def unpiloted_labels(problem: Problem):
    return solve("pck", problem, k=BLOBS, pilot=False).labels


def peer_labels(problem: Problem):
    from active_semi_clustering.exceptions import EmptyClustersException
    from active_semi_clustering.semi_supervised.pairwise_constraints import PCKMeans

    np.random.seed(problem.seed)  # noqa: NPY002 - the peer draws from the global generator
    must, cannot = problem.links.must_pairs.tolist(), problem.links.cannot_pairs.tolist()
    try:
        return PCKMeans(BLOBS).fit(problem.points, ml=must, cl=cannot).labels_
    except EmptyClustersException:
        return None


def on_blobs(labels_of) -> tuple[float, float]:
    """The median time and the mean ARI over the seeds."""
    points, truth = make_blobs(10_000, n_features=10, centers=BLOBS, cluster_std=4, random_state=0)
    labels_of(Problem(points[:100], random_links(truth[:100], 10, 0)))  # loads the libraries
    figures = []
    for seed in SEEDS:
        problem, start = Problem(points, random_links(truth, 1000, seed), seed), time.perf_counter()
        if (labels := labels_of(problem)) is not None:
            figures.append((time.perf_counter() - start, adjusted_rand_score(truth, labels)))
    times, scores = zip(*figures, strict=True)
    return np.median(times), np.mean(scores)


def pck_against_peer() -> Iterator[Line]:
    work = "pck, 10,000 points and 1,000 links, against active-semi-supervised-clustering"
    if find_spec("active_semi_clustering") is None:
        yield Line.skipped(work, "pip install active-semi-supervised-clustering")
        return
    (seconds, ari), peak = in_fresh_process(on_blobs, our_labels)
    (peer_seconds, peer_ari), _ = in_fresh_process(on_blobs, peer_labels)
    yield Line.faster(work, seconds, peer_seconds, 30, peak)
    yield Line.figure(f"{work}: ARI", ari, at_least=peer_ari, baseline=peer_ari)
    (_, unpiloted), _ = in_fresh_process(on_blobs, unpiloted_labels)
    yield Line.figure(f"{work}: ARI without the pilot starts", unpiloted, baseline=peer_ari)


def pck_scaling() -> Iterator[Line]:
    (small, _), _ = in_fresh_process(timed_run, "pck", 100_000)
    (large, _), peak = in_fresh_process(timed_run, "pck", 1_000_000)
    work = "pck, an iteration at 1,000,000 points against 100,000"
    yield Line.at_most(work, large, small, 13, peak)
    yield Line.figure("pck, memory at 1,000,000 points", peak / GB, at_most=2, unit="GB")


def cpu_time(key: str, problem: Problem, **options) -> float:
    solve(key, Problem(problem.points[:200], Links.of([(0, 1)])), k=2)  # loads the libraries
    return median_time(lambda: solve(key, problem, **options), 3, time.process_time)


def hard_cases() -> Iterator[Line]:
    points, truth = make_blobs(2000, n_features=10, centers=100, cluster_std=3, random_state=0)
    problem = Problem(points, random_links(truth, 2000, 0))
    ours, plain = (cpu_time(key, problem, k=100, restarts=10) for key in ("mpck", "kmeans"))
    work = "mpck, k = 100, 2,000 points and 2,000 links, against kmeans"
    yield Line.figure(work, ours, unit="s", baseline=plain)
    points, truth = make_blobs(1000, n_features=10, centers=BLOBS, cluster_std=6, random_state=0)
    pairs = np.column_stack(np.triu_indices(len(points), 1))
    links = Links.of(pairs, truth[pairs[:, 0]] == truth[pairs[:, 1]])
    wrong = Links.of(links.cannot_pairs[:1], must=True)
    ours, clean = (
        cpu_time("pck", Problem(points, each), k=BLOBS) for each in (links + wrong, links)
    )
    work = "pck, one wrong link among 499,500, against none"
    yield Line.figure(work, ours, unit="s", baseline=clean)


def run(shared: Path | None) -> Iterator[Line]:
    if shared is None:
        yield Line.skipped("spectral on the published instances", "needs their folder")
    else:
        yield from spectral_quality(shared)
    yield from spectral_speed()
    yield from pck_against_peer()
    yield from pck_scaling()
    yield from hard_cases()
