"""How useful links are: informativeness and coherence (Davidson, Wagstaff and Basu 2006)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knnlab.core.algorithm import Algorithm
from knnlab.core.algorithms import find
from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.options import Parameters
from knnlab.core.problem import Problem
from knnlab.core.steps import finish
from knnlab.i18n import msg

RUNS = 20
MOST_PAIRS = 1_000_000
LEAST_SAMPLE = 50
_BLOCK_CELLS = 100_000
# Overlaps shorter than this share of a segment are rounding errors.
_TOLERANCE = 1e-9


def unconstrained_runs(
    problem: Problem,
    algorithm: Algorithm,
    parameters: Parameters,
    control: Control,
    runs: int = RUNS,
) -> list[Ints]:
    """The labels found without any link: from the problem's own start, then from later seeds."""
    if not algorithm.gives_labels:
        algorithm = find("kmeans")
        parameters = algorithm.parameters.from_settings(vars(parameters))
    labelings: list[Ints] = []
    for run in range(runs):
        control.report(run / runs, msg("Clustering without the links"))
        start = None if run else problem.start
        free = replace(problem, links=Links.of(), seed=problem.seed + run, start=start)
        labelings.append(finish(algorithm.steps(free, parameters, control)).labels.astype(np.int16))
    return labelings


def informativeness(links: Links, labelings: Sequence[Ints]) -> tuple[float | None, Floats]:
    """The share of the links that the first run breaks, and the share of runs that break each."""
    broken = np.array([links.broken_by(labels) for labels in labelings])
    return float(broken[0].mean()) if len(links) else None, broken.mean(axis=0)


def coherence(points: Floats, links: Links, control: Control) -> tuple[float | None, Floats]:
    """The share of (must, cannot) pairs that do not overlap, for the set and for each link.

    Without both kinds it is undefined: None, and NaN for each link. Beyond `MOST_PAIRS` pairs,
    each link is compared with a fixed sample of the other kind.
    """
    each = np.full(len(links), np.nan)
    if links.must.all() or not links.must.any():
        return None, each
    for kind in (links.must, ~links.must):
        own, others = links.pairs[kind], links.pairs[~kind]
        sample = max(MOST_PAIRS // len(own), LEAST_SAMPLE)
        if len(others) > sample:
            others = others[np.random.default_rng(0).choice(len(others), sample, replace=False)]
        each[kind] = _clear_shares(points, own, others, control)
    # The more numerous kind meets the larger share of the other, so its mean is the better one.
    kind = links.must if links.must.mean() >= 0.5 else ~links.must
    return float(each[kind].mean()), each


def _clear_shares(points: Floats, own: Ints, others: Ints, control: Control) -> Floats:
    origin = points[own[0, 0]]
    theirs = points[others] - origin
    shares = []
    for block in np.array_split(own, min(len(own), 1 + len(own) * len(others) // _BLOCK_CELLS)):
        control.check()
        mine = points[block] - origin
        shares.append(1 - (_covered(mine, theirs) | _covered(theirs, mine).T).mean(axis=1))
    return np.concatenate(shares)


def _covered(targets: Floats, shadows: Floats) -> Bools:
    """For segments of shape (m, 2, d): does each shadow, projected on each target, overlap it?"""
    direction = targets[:, 1] - targets[:, 0]
    length = np.einsum("ij,ij->i", direction, direction)[:, None]
    offset = np.einsum("ij,ij->i", direction, targets[:, 0])[:, None]
    a, b = (np.clip(direction @ shadows[:, end].T - offset, 0, length) for end in (0, 1))
    overlaps: Bools = np.abs(a - b) > _TOLERANCE * length
    return overlaps
