"""The feasibility check: does it decide the published instances, and how does it scale?

Every published instance is feasible. The check sees its points and links, never its classes, and
the colouring that it returns is verified here. The large cases are random links between planted
classes, which are easy: they measure the linear part. Their baseline is SciPy's connected
components on the same links, the least that any check must do.
"""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from knnlab.core.constraints.feasibility import check_feasibility
from knnlab.core.constraints.random_links import random_links
from knnlab.core.control import Control
from knnlab.core.problem import Problem
from tests.benchmarks.harness import Line, duration, instances, median_time

MILLION = 10**6


def is_solved(problem: Problem, k: int) -> bool:
    colours = check_feasibility(problem, k, Control()).colours
    return (
        colours is not None
        and len(set(colours)) == k
        and not problem.links.broken_by(colours).any()
    )


def published(shared: Path) -> Iterator[Line]:
    solved, times = 0, []
    for instance in instances(shared):
        start = time.perf_counter()
        solved += is_solved(Problem(instance.points, instance.links), instance.k)
        times.append(time.perf_counter() - start)
    yield Line.figure("Published instances found feasible", solved, at_least=len(times))
    yield Line("Feasibility, median instance", duration(float(np.median(times))))
    yield Line("Feasibility, slowest instance", duration(max(times)))


def components(n: int, pairs: np.ndarray) -> None:
    connected_components(coo_array((np.ones(len(pairs)), tuple(pairs.T)), (n, n)), directed=False)


def run(shared: Path | None) -> Iterator[Line]:
    if shared is None:
        yield Line.skipped("Published instances found feasible", "no folder of instances")
    else:
        yield from published(shared)
    for k in (2, 10):
        links = random_links(np.arange(MILLION) % k, MILLION, seed=0)
        problem = Problem(np.zeros((MILLION, 1)), links)
        ours = median_time(partial(check_feasibility, problem, k, Control()), 3)
        floor = median_time(partial(components, MILLION, links.pairs), 3)
        work = f"Feasibility, a million points and links, k = {k}"
        yield Line(work, duration(ours), duration(floor), f"{ours / floor:.1f}×")
