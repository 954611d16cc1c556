"""The kernels without the compiler, for tables that are searched sooner than it would finish.

They run as the Python that they are written in, on a `view` of the state: a memoryview gives one
number far sooner than an array does. NumPy does the loops defined here.
"""

from functools import partial
from types import FunctionType, ModuleType

import numpy as np

from knnlab.core.methods.search import moves, trials
from knnlab.core.methods.search.state import HUGE, NOISE, WORK, SearchState


def distance(s: SearchState, view: SearchState, group: int, cluster: int) -> float:
    gap = s.points[group] - s.centres[:, cluster]
    return float(gap.dot(gap))


def measure(s: SearchState, view: SearchState, group: int) -> None:
    gaps = s.centres.T - s.points[group]
    np.vecdot(gaps, gaps, out=s.costs)
    view.tally[WORK] += 150


def cheapest_but(s: SearchState, view: SearchState, barred: int) -> int:
    view.costs[barred] = HUGE
    return int(s.costs.argmin())


def evaluate(s: SearchState, view: SearchState, group: int) -> None:
    own, weight, row = view.labels[group], view.weights[group], view.penalty_row[group]
    measure(s, view, group)
    squares, size = s.costs.tolist(), view.sizes[own]
    stay = squares[own] * weight * size / max(size - weight, 1.0) + view.penalties[row, own]
    np.add(s.costs * weight * s.sizes / (s.sizes + weight), s.penalties[row], out=s.costs)
    other = view.second[group] = cheapest_but(s, view, own)
    view.gaps[group] = view.costs[other] - stay + moves.TOLERANCE * abs(stay) + NOISE
    view.slopes[group] = 2 * weight * max(squares[own], squares[other]) ** 0.5
    view.seen_drift[group] = view.drift[own] + view.drift[other]


def _add(s: SearchState, view: SearchState, group: int, cluster: int, weight: float) -> None:
    view.sizes[cluster] += weight
    s.sums[cluster] += weight * s.points[group]
    s.centres[:, cluster] = s.sums[cluster] / max(view.sizes[cluster], 1.0)


def _note_drift(s: SearchState, view: SearchState) -> None:
    gaps = s.centres - s.last_centres
    s.drift[:] += np.sqrt(np.add.reduce(gaps * gaps))
    s.last_centres[:] = s.centres
    view.tally[WORK] += 100


def _cost_regions(s: SearchState, view: SearchState) -> None:
    gaps, k = s.points - s.centres.T[s.labels], len(s.sizes)
    squares = np.where(s.clashes, HUGE, s.weights * np.vecdot(gaps, gaps))
    s.costs[:] = np.bincount(s.labels, squares, k)
    s.changes[:] = np.bincount(s.parents, s.costs - s.kept_costs, k)


def kernels(state: SearchState, compiled: bool) -> tuple[ModuleType, SearchState]:
    """Every kernel in one module, and the state as they take it. Unless `compiled`, as Python."""
    names = vars(found := ModuleType("kernels"))
    names |= vars(moves) | vars(trials)
    if compiled:
        return found, state
    for name, value in names.items():
        if hasattr(value, "py_func"):
            own = globals().get(name)
            names[name] = partial(own, state) if own else FunctionType(value.__code__, names)
    return found, SearchState._make(array.data for array in state)
