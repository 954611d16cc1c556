"""What the benchmarks share: a line of the report, timers, and the published instances."""

import csv
import gc
import math
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from knnlab.core.links import Links

MB = 10**6
GB = 10**9
LONG_SECONDS = 20  # a measure is not repeated once it has taken this long


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{_rounded(seconds / size)} {unit}"
    return f"{_rounded(seconds * 1e6)} µs"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Line:
    """A row of the report. Times are given in seconds, and memory in bytes."""

    work: str
    ours: str = ""
    baseline: str = ""
    result: str = ""  # the ratio, or the figure that the target is about
    target: str = ""
    met: bool | None = None  # None if there is no target, or nothing was measured
    peak: int | None = None  # if None, the runner puts the peak of the topic's process so far

    @classmethod
    def faster(
        cls, work: str, ours: float, baseline: float, times: float, peak: int | None = None
    ) -> Self:
        """Ours must be at least `times` faster than the baseline."""
        ratio = baseline / ours
        result, target = f"{_rounded(ratio)}× faster", f"≥ {times:g}× faster"
        return cls(work, duration(ours), duration(baseline), result, target, ratio >= times, peak)

    @classmethod
    def at_most(
        cls, work: str, ours: float, baseline: float, times: float, peak: int | None = None
    ) -> Self:
        """Ours must take at most `times` as long as the baseline."""
        ratio = ours / baseline
        result, target = f"{_rounded(ratio)}×", f"≤ {times:g}×"
        return cls(work, duration(ours), duration(baseline), result, target, ratio <= times, peak)

    @classmethod
    def figure(
        cls,
        work: str,
        value: float,
        *,
        at_least: float | None = None,
        at_most: float | None = None,
        unit: str = "",
        baseline: float | str = "",
        peak: int | None = None,
    ) -> Self:
        """A score, a count or a size, against its bounds if it has any."""

        def shown(number: float) -> str:
            return f"{_rounded(number)} {unit}".strip()

        bounds = {"≥": at_least, "≤": at_most}
        target = ", ".join(f"{sign} {shown(b)}" for sign, b in bounds.items() if b is not None)
        low = -math.inf if at_least is None else at_least
        high = math.inf if at_most is None else at_most
        met = bool(low <= value <= high) if target else None
        other = baseline if isinstance(baseline, str) else shown(baseline)
        return cls(work, shown(value), other, shown(value), target, met, peak)

    @classmethod
    def skipped(cls, work: str, reason: str) -> Self:
        return cls(work, result=f"skipped: {reason}", peak=0)


def median_of(measure: Callable, repeats: int = 3):
    """The median of each figure that `measure` returns. Long work evens out its own noise."""
    figures, start = [], time.perf_counter()
    while len(figures) < repeats and time.perf_counter() - start < LONG_SECONDS:
        figures.append(measure())
    return np.median(figures, axis=0)


def median_time(work: Callable[[], object], repeats: int = 5, clock=time.perf_counter) -> float:
    def seconds() -> float:
        start = clock()
        work()
        return clock() - start

    return float(median_of(seconds, repeats))


def resident() -> int:
    """The memory that this process has resident now, in bytes. Linux only."""
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def peak_so_far() -> int:
    """The most memory that this process has had resident, in bytes; 0 on Windows."""
    if sys.platform == "win32":
        return 0
    if sys.platform == "linux":
        # Unlike ru_maxrss, this does not start from the peak of the parent process.
        status = Path("/proc/self/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _with_peak(function, arguments):
    return function(*arguments), peak_so_far()


def in_fresh_process(function: Callable, *arguments) -> tuple:
    """`(function(*arguments), peak memory)` from a new interpreter, whose libraries count too.

    The function must be defined at the top of a module, and its arguments and result must pickle.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, arguments).result()


@dataclass(frozen=True, eq=False)
class Instance:
    row: dict[str, str]  # its line of index.csv
    points: np.ndarray
    links: Links
    truth: np.ndarray  # the class column as integers: for scores, never for a method

    @property
    def name(self) -> str:
        return self.row["id"]

    @property
    def k(self) -> int:
        return int(self.row["k"])


def instances(shared: Path, prefix: str = "") -> Iterator[Instance]:
    """The instances of `shared/benchmark` whose name starts with `prefix`, read one at a time."""
    folder = shared / "benchmark"
    for row in _records(folder / "index.csv"):
        if row["id"].startswith(prefix):
            cells = np.loadtxt(folder / row["data"], dtype=str, delimiter=",", skiprows=1)
            given = _records(folder / row["constraints"])
            links = Links.of(
                [(int(link["i"]), int(link["j"])) for link in given],
                [link["kind"] == "ML" for link in given],
            )
            truth = np.unique(cells[:, -1], return_inverse=True)[1]
            yield Instance(row, cells[:, :-1].astype(float), links, truth)


def _records(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
