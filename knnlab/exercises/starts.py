"""Starting centres from which every right program takes the same path to the same clusters."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from knnlab.core.arrays import NONE, Floats
from knnlab.core.control import Control
from knnlab.core.methods.cop.textbook import close
from knnlab.core.neighbours.metrics import METRICS
from knnlab.core.numerics.centres import cluster_means, starting_centres
from knnlab.exercises.exercise import TIE

_MOST_ITERATIONS, _NUDGES, _DRAWS = 100, 8, 150
_MOST_COMPARED, _LONG_ENOUGH = 40, 4
Pairs = list[tuple[int, int]]


class LinkGroups:
    """The must-link groups and the cannot-links between them. Without links each row is a group."""

    def __init__(self, count: int, must: Pairs, cannot: Pairs) -> None:
        self.must, self.cannot = must, cannot
        self.group = close(count, must)  # the first row of each row's group
        self.apart: dict[int, set[int]] = {}  # by group, the groups that it cannot join
        for i, j in [*cannot, *(pair[::-1] for pair in cannot)]:
            self.apart.setdefault(self.group[i], set()).add(self.group[j])

    def rivals(self, row: int) -> list[int]:
        """The groups, placed before a row, that it cannot join."""
        return sorted(other for other in self.apart.get(self.group[row], ()) if other < row)

    def allowed(self, row: int, labels: list[int], k: int) -> list[int]:
        taken = {labels[other] for other in self.rivals(row)}
        return [cluster for cluster in range(k) if cluster not in taken]


@dataclass(frozen=True, eq=False)
class LloydRun:
    """The centres and labels of each iteration from one start. The last changes nothing."""

    centres: list[Floats]
    labels: list[list[int]]
    starts_like_lab: bool


def lengths_to(points: Floats, centres: Floats) -> Floats:
    return np.column_stack([METRICS["euclidean"].between(points, c[None]) for c in centres])


def _tie_free_runs(
    points: Floats, k: int, links: LinkGroups, lab_start: Floats | None, control: Control
) -> Iterator[LloydRun]:
    """The runs that meet no tie, dead end or empty cluster, from the lab's own start first."""
    for attempt, start in enumerate(_starts(points, k, lab_start)):
        control.check()
        centres, labels = [start], list[list[int]]()
        while len(labels) < _MOST_ITERATIONS:
            assigned = _assigned(points, centres[-1], links)
            if assigned is None or len(set(assigned)) < k:
                break
            labels.append(assigned)
            if labels[-2:-1] == [assigned]:
                yield LloydRun(centres, labels, lab_start is not None and attempt == 0)
                break
            centres.append(cluster_means(points, np.array(assigned), k))


def runs_to_check(
    points: Floats, k: int, links: LinkGroups, lab_start: Floats | None, control: Control
) -> list[LloydRun]:
    """The first run, and another that is long enough to expose a loop that stops too soon."""
    found = _tie_free_runs(points, k, links, lab_start, control)
    first, others = list(islice(found, 1)), []
    for run in islice(found, _MOST_COMPARED):
        others.append(run)
        if len(run.labels) >= _LONG_ENOUGH:
            break
    return first + sorted(others, key=lambda run: len(run.labels))[-1:]


def _starts(points: Floats, k: int, lab_start: Floats | None) -> Iterator[Floats]:
    """Starting centres to try. On a grid, those on points meet ties at once, so they are nudged."""
    rng, spread = np.random.default_rng(0), np.ptp(points, axis=0)
    # Four significant digits of the narrowest column, so that the centres are short to write.
    digits = 3 - int(np.floor(np.log10(spread[spread > 0].min() if spread.any() else 1)))

    def rounded(centres: Floats) -> Floats:
        return np.array([[round(value, digits) for value in row] for row in centres.tolist()])

    def nudged(centres: Floats) -> Floats:
        return rounded(centres + rng.uniform(-0.01, 0.01, centres.shape) * spread)

    if lab_start is not None:
        yield rounded(lab_start)
        yield from (nudged(lab_start) for _ in range(_NUDGES))
    for draw in range(_DRAWS):
        yield nudged(starting_centres(points, k, ("kmeans++", "random")[draw % 2], rng))


def _assigned(points: Floats, centres: Floats, links: LinkGroups) -> list[int] | None:
    """COP-k-means' assignment step, or None at a tie or a dead end."""
    labels = [NONE] * len(points)
    for row, lengths in enumerate(lengths_to(points, centres).tolist()):
        if (first := links.group[row]) != row:
            labels[row] = labels[first]
            continue
        free = sorted(links.allowed(row, labels, len(centres)), key=lengths.__getitem__)
        if not free or (len(free) > 1 and lengths[free[1]] <= lengths[free[0]] * (1 + TIE)):
            return None
        labels[row] = free[0]
    return labels
