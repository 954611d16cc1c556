"""How much 30 questions help, when the class column answers them.

Each figure is the mean ARI over seeds 0 to 9, on the features of a `col1_` file, starting without
any link. The methods have their defaults. The baseline is the same method with no questions, or
with random pairs where the line says so. The defaults of `mpck` were chosen with iris and wine
among the data sets in view, so these are not held-out figures.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from knnlab.core.asking.curve import Plan, interviews
from knnlab.core.asking.strategies import DEFAULT_STRATEGY, STRATEGIES, needs_clustering
from knnlab.core.control import Control
from knnlab.core.methods import find
from knnlab.core.problem import Problem
from tests.benchmarks.harness import Instance, Line, instances

QUESTIONS = 30
SEEDS = range(10)


def before_and_after(instance: Instance, key: str, strategy: str) -> tuple[float, float]:
    method, problem = find(key), Problem(instance.points)
    parameters = method.parameters(k=instance.k)
    plan = Plan(problem, instance.truth, key, parameters, strategy, QUESTIONS)
    done = interviews([plan.seeded(seed) for seed in SEEDS], Control())
    return tuple(np.mean([each.ari[[0, -1]] for each in done], axis=0))


def run(shared: Path | None) -> Iterator[Line]:
    if shared is None:
        yield Line.skipped("asking on the published data sets", "needs their folder")
        return
    for name, target in (("iris", 0.90), ("wine", 0.94)):
        instance, scores = next(instances(shared, f"col1_{name}_")), {}
        for strategy in filter(needs_clustering, STRATEGIES):
            before, scores[strategy] = before_and_after(instance, "mpck", strategy)
            yield Line.figure(
                f"mpck on {name}, ARI after {QUESTIONS} {strategy} questions, against none",
                scores[strategy],
                at_least=target if strategy == DEFAULT_STRATEGY else None,
                baseline=before,
            )
        lead = scores[DEFAULT_STRATEGY] - scores["random"]
        yield Line.figure(f"mpck on {name}, lead over random pairs", lead, at_least=0.05)
    moons = next(instances(shared, "col1_moons_"))
    before, after = before_and_after(moons, "spectral", DEFAULT_STRATEGY)
    work = f"spectral on moons, ARI after {QUESTIONS} {DEFAULT_STRATEGY} questions, against none"
    yield Line.figure(work, after, at_least=0.98, baseline=before)
