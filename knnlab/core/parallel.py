"""Independent jobs on several processors. The results, and any error, are those of a plain loop."""

import math
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from threading import Event
from typing import ClassVar, Generic, TypeVar

from knnlab.core.control import Cancelled, Control
from knnlab.i18n import Text

T = TypeVar("T")
_PATIENCE = 1.0  # seconds: shorter work is over before a process has started


def in_parallel(jobs: Sequence[Callable[[Control], T]], most: int, control: Control) -> list[T]:
    """Do the jobs in order, while up to `most` helpers take them from the other end."""
    with ExitStack() as stack:
        return _Batch(jobs, most, control, stack).results()


class _Overtaken(Exception):
    """A helper has finished the job first."""


class _Batch(Control, Generic[T]):
    """The jobs and their results. It is also the `Control` of the job in the caller's thread."""

    def __init__(
        self, jobs: Sequence[Callable[[Control], T]], most: int, whole: Control, stack: ExitStack
    ) -> None:
        super().__init__()
        self._jobs, self._most, self._whole, self._stack = jobs, most, whole, stack
        self._left, self._done = deque(range(len(jobs))), dict[int, T]()
        self._current = 0
        self._call_at = time.monotonic() + _PATIENCE

    def check(self) -> None:
        self._whole.check()
        if self._current in self._done:
            raise _Overtaken

    def report(self, share: float | None, activity: Text = "") -> None:
        finished = len(self._done)
        self.check()
        self._whole.report((finished + (share or 0)) / len(self._jobs), activity)
        if self._left and time.monotonic() >= self._call_at:
            self._call_at = math.inf
            self._call_helpers()

    def results(self) -> list[T]:
        """Every job's result. One that a helper has not finished is done here too: the helper may
        be slow to start, or have met an error, which only this thread can put in the user's words.
        """
        for number, job in enumerate(self._jobs):
            self._current = number
            with suppress(ValueError):
                self._left.remove(number)
            with suppress(_Overtaken):
                self.check()
                self._done[number] = job(self)
        return [self._done[number] for number in range(len(self._jobs))]

    def _call_helpers(self) -> None:
        from joblib.externals import loky

        if not (count := min(self._most, len(self._left), loky.cpu_count() - 1)):
            return
        threads = ThreadPoolExecutor(count)
        self._stack.callback(threads.shutdown, wait=False)
        if getattr(sys, "frozen", False):  # the portable build has no Python to start
            control = Control()
            self._stack.callback(control.cancel)
            work = partial(self._help, lambda job: job(control))
        else:
            # Unlike multiprocessing, loky does not run the caller's script again.
            stop = loky.backend.get_context().Event()
            pool = loky.ProcessPoolExecutor(count, timeout=10, initializer=_enlist, initargs=[stop])
            self._stack.callback(pool.shutdown, wait=False)
            self._stack.callback(stop.set)
            work = partial(self._help_from, pool)
        for _ in range(count):
            threads.submit(work)

    def _help_from(self, pool: Executor) -> None:
        pool.submit(int).result()  # no job is taken until a process is ready for it
        self._help(lambda job: pool.submit(job, _Remote()).result())

    def _help(self, do: Callable[[Callable[[Control], T]], T]) -> None:
        while self._left:
            number = self._left.pop()
            self._done[number] = do(self._jobs[number])


class _Remote(Control):
    """The `Control` of a job in another process."""

    stop: ClassVar[Event]

    def check(self) -> None:
        if self.stop.is_set():
            raise Cancelled


def _enlist(stop: Event) -> None:
    _Remote.stop = stop
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the first process to handle
    import_module("knnlab.core.methods")
