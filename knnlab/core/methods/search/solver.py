"""The starts of the search. They stop by work done, not by time, so that a seed repeats."""

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.clustering import require_enough_points
from knnlab.core.constraints.beliefs import MANY_LINKS, likely_clusters
from knnlab.core.constraints.feasibility import require_feasible
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import UndecidedError
from knnlab.core.methods.search.state import Cause, SearchRecord, empty_state, is_lower
from knnlab.core.numerics.centres import cluster_means
from knnlab.core.problem import Problem
from knnlab.i18n import msg

# A start is given up after PATIENCE × (k + 2) trials without a gain.
PATIENCE = 25
# The search stops once this many starts end on the best SSE; twice as many if any ends elsewhere.
AGREEING_STARTS = 5
# Up to so many groups, or so many groups and cannot-links together, nothing is compiled.
FEW_GROUPS, FEW_GROUPS_AND_LINKS = 100, 600
# The second holds only up to this many groups × clusters: beyond, it needs the compiled budget.
FEW_PLACES = 4000
INTERPRETED_WORK = 6e6
_REPORT_EVERY = 20_000_000  # of work


def search_groups(
    problem: Problem, k: int, effort: float, control: Control
) -> tuple[Groups, SearchRecord]:
    """Search for the best clustering of the groups. If cancelled, it returns any found so far."""
    require_enough_points(problem, k)
    groups, record = Groups.of(len(problem.points), problem.links), SearchRecord()
    forced = k == 1 or groups.count <= k
    # In these cases the check is quick and always decides, so nothing need be compiled to fail.
    if forced or k == 2 or len(groups.contradictory):
        colours = require_feasible(problem, k, control)
    if forced:
        record.offer(colours[groups.first], 0.0, Cause.START)
        record.settled = True
        return groups, record
    try:
        MultiStart(problem, groups, k, effort, control).run(record)
    except Cancelled:
        if not record.improvements:
            raise
        record.cancelled = True
    return groups, record


def usual_work(groups: Groups, k: int, width: int) -> float:
    """The budget at an effort of 1. It levels off, but always allows some full sweeps."""
    cells = groups.count * k
    return max(min(1e9 + 4000 * cells + 1e5 * len(groups.apart), 4e9), 10 * cells * (width + 4))


class MultiStart:
    """Runs one start after another into a `SearchRecord`, which outlives a cancellation."""

    def __init__(
        self, problem: Problem, groups: Groups, k: int, effort: float, control: Control
    ) -> None:
        from knnlab.core.methods.search.local_search import LocalSearch  # which loads Numba

        self._problem, self._groups, self._k, self._control = problem, groups, k, control
        usual = usual_work(groups, k, problem.points.shape[1])
        most_groups = min(FEW_GROUPS_AND_LINKS - len(groups.apart), FEW_PLACES / k)
        is_small = groups.count <= max(FEW_GROUPS, most_groups)
        compiled = effort > 1 or not is_small
        self._budget = min(effort * usual, np.inf if compiled else INTERPRETED_WORK)
        self._starts_to_agree = effort * AGREEING_STARTS
        means = _normalised_means(problem.points, groups, narrow=not compiled)
        state = empty_state(means, groups, k)
        rng = np.random.default_rng(problem.seed)
        longest = usual / 4 if compiled else INTERPRETED_WORK
        self._search = LocalSearch(state, rng, longest, control, compiled)
        self._colouring: Ints | UndecidedError | None = None
        self._next_report = 0

    def run(self, record: SearchRecord) -> None:
        if self._search.must_compile:
            self._control.report(None, msg("Compiling the search. Only the first run is slow…"))
        ends: list[float] = []
        while self._has_work() and not self._agreed(ends, record.cost):
            record.starts += 1
            if cause := self._start(record.starts):
                ends.append(self._finish(self._improve(record, cause), record))
        if not record.improvements:
            assert isinstance(self._colouring, UndecidedError)
            raise self._colouring

    def _has_work(self) -> bool:
        return self._search.work < self._budget

    def _agreed(self, ends: list[float], best: float) -> bool:
        agreeing = sum(not is_lower(best, cost) for cost in ends)
        return agreeing >= self._starts_to_agree * (1 if agreeing == len(ends) else 2)

    def _start(self, number: int) -> Cause | None:
        """Reach valid labels by beliefs or by prices or, failing that, by the feasibility check."""
        if number == 1 and len(self._groups.apart) >= MANY_LINKS:
            places, rng = self._search.state.points, np.random.default_rng(self._problem.seed)
            likely, _ = likely_clusters(self._groups, places, self._k, rng, self._control)
            if self._search.begin(likely):
                return Cause.BELIEFS
        elif self._search.begin():
            return Cause.START
        if self._colouring is None:
            try:
                colours = require_feasible(self._problem, self._k, self._control)
                self._colouring = colours[self._groups.first]
            except UndecidedError as error:
                self._colouring = error
        if isinstance(self._colouring, UndecidedError):
            return None
        self._search.adopt(self._colouring)
        self._search.polish()
        return Cause.START

    def _improve(self, record: SearchRecord, cause: Cause) -> Ints:
        """Make trials until they stop paying. Returns the best labels of this start."""
        search, kept = self._search, self._search.state.kept
        record.offer(kept, search.cost, cause)
        best, lowest, idle = kept.copy(), search.cost, 0
        while idle < PATIENCE * (self._k + 2) and self._has_work():
            self._report()
            cause = search.try_once()
            record.trials += 1
            idle += 1
            if is_lower(search.cost, lowest):
                best, lowest, idle = kept.copy(), search.cost, 0
                record.offer(best, lowest, cause)
        return best

    def _finish(self, labels: Ints, record: SearchRecord) -> float:
        """Polish a start's best labels, and cross them with the record. Returns their own cost."""
        search, kept = self._search, self._search.state.kept
        search.adopt(labels)
        search.polish()
        own_cost = search.cost
        record.offer(kept, search.cost, Cause.POLISH)
        search.cross(record.improvements[-1].labels)
        settled = search.polish()
        record.offer(kept, search.cost, Cause.CROSSING)
        record.settled |= settled and not is_lower(record.cost, search.cost)
        return own_cost

    def _report(self) -> None:
        if (work := self._search.work) >= self._next_report:
            self._next_report = work + _REPORT_EVERY
            self._control.report(work / self._budget, msg("Searching for a lower SSE…"))


def _normalised_means(points: Floats, groups: Groups, *, narrow: bool) -> Floats:
    """The groups' means, shifted and shrunk to lie between -1 and 1, which changes no choice."""
    means = cluster_means(points - points.mean(axis=0), groups.of_point, groups.count)
    if narrow and means.shape[1] > len(means):  # so many axes hold every distance
        means = np.linalg.qr(means.T).R.T
    means /= np.abs(means).max() or 1.0
    return means
