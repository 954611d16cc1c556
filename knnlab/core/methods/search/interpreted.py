"""The kernels without the compiler, for tables that are searched sooner than it would finish.

They run as the Python that they are written in, except that NumPy does the loops defined here.
"""

from types import FunctionType, ModuleType

import numpy as np

from knnlab.core.methods.search import moves, trials
from knnlab.core.methods.search.state import HUGE, NOISE, WORK, SearchState


def distance(s: SearchState, group: int, cluster: int) -> float:
    gap = s.points[group] - s.centres[:, cluster]
    return float(gap.dot(gap))


def measure(s: SearchState, group: int) -> None:
    gaps = s.centres.T - s.points[group]
    np.vecdot(gaps, gaps, out=s.costs)
    s.tally[WORK] += 150


def cheapest_but(s: SearchState, barred: int) -> int:
    s.costs[barred] = HUGE
    return int(s.costs.argmin())


def evaluate(s: SearchState, group: int) -> None:
    own, weight, penalties = s.labels[group], s.weights[group], s.penalties[s.penalty_row[group]]
    measure(s, group)
    squares, size = s.costs.copy(), s.sizes[own]
    stay = squares[own] * weight * size / max(size - weight, 1.0) + penalties[own]
    s.costs[:] = squares * weight * s.sizes / (s.sizes + weight) + penalties
    other = s.second[group] = cheapest_but(s, own)
    s.gaps[group] = s.costs[other] - stay + moves.TOLERANCE * abs(stay) + NOISE
    s.slopes[group] = 2 * weight * max(squares[own], squares[other]) ** 0.5
    s.seen_drift[group] = s.drift[own] + s.drift[other]


def _add(s: SearchState, group: int, cluster: int, weight: float) -> None:
    s.sizes[cluster] += weight
    s.sums[cluster] += weight * s.points[group]
    s.centres[:, cluster] = s.sums[cluster] / max(s.sizes[cluster], 1.0)


def _note_drift(s: SearchState) -> None:
    s.drift[:] += np.linalg.norm(s.centres - s.last_centres, axis=0)
    s.last_centres[:] = s.centres
    s.tally[WORK] += 100


def _cost_regions(s: SearchState) -> None:
    gaps, k = s.points - s.centres.T[s.labels], len(s.sizes)
    squares = np.where(s.clashes, HUGE, s.weights * np.vecdot(gaps, gaps))
    s.costs[:] = np.bincount(s.labels, squares, k)
    s.changes[:] = np.bincount(s.parents, s.costs - s.kept_costs, k)


def kernels(compiled: bool) -> ModuleType:
    """Every kernel in one module. Unless `compiled`, they call each other as plain Python."""
    found = ModuleType("kernels")
    for module in (moves, trials):
        for name, value in vars(module).items():
            if hasattr(value, "py_func") and not compiled:
                value = globals().get(name) or FunctionType(value.py_func.__code__, vars(found))
            setattr(found, name, value)
    return found
