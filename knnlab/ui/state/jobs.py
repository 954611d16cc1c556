"""Work off the GUI thread: a QThread for each kind of job, so no kind waits for another."""

import ctypes
import gc
import sys
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal
from shiboken6 import isValid

from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.i18n import Text, msg

T = TypeVar("T")

# A replaced job may run this long, so that a drag does not starve the display.
_GRACE_SECONDS = 0.1
_LIBRARY_MODULES = 20  # more new modules than this mean that a library is being loaded
_STACK_BYTES = 16 * 2**20  # LAPACK overflows the default stack of macOS
# Has glibc give back what was freed: it would keep the most that each thread ever used.
_MALLOC_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def free_memory(generation: int = 2) -> None:
    """Collect the garbage up to a generation, and give its memory back. For the GUI thread only."""
    gc.collect(generation)
    if generation > 0 and _MALLOC_TRIM:
        Thread(target=_MALLOC_TRIM, args=(ctypes.c_size_t(0),)).start()  # it can take long


class JobControl(Control):
    """A job's progress, written by its worker, and the orders to stop or pause that it reads."""

    def __init__(self) -> None:
        super().__init__(self._remember)
        self.started = time.monotonic()
        self.replaced = False
        self.resume_at = 0.0  # on the clock of `started`
        self.share: float | None = None
        self.activity: Text = ""

    def _remember(self, share: float | None, activity: Text) -> None:
        self.share, self.activity = share, activity

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    def wait_if_paused(self) -> None:
        if (left := self.resume_at - time.monotonic()) > 0:
            time.sleep(left)

    def check(self) -> None:
        self.wait_if_paused()
        if self.cancelled or (self.replaced and self.age > _GRACE_SECONDS):
            raise Cancelled


@dataclass(eq=False)
class Job:
    """One request of `Jobs.submit`, and its outcome."""

    kind: str
    work: Callable[[Control], Any]
    done: Callable[[Any], None] | None
    failed: Callable[[InputError], None] | None
    cancelled: Callable[[], None] | None
    late: Callable[[Any], None] | None
    title: Text | None
    essential: bool
    control: JobControl = field(default_factory=JobControl)
    result: Any = None
    error: Exception | None = None


class _Worker(QThread):
    """The thread of one kind of job."""

    replied = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self.inbox: SimpleQueue[Job | None] = SimpleQueue()
        # The GUI thread alone touches this; its first job is the one running.
        self.jobs: deque[Job] = deque()

    def run(self) -> None:
        while (job := self.inbox.get()) is not None:
            job.control.wait_if_paused()
            job.control.started = time.monotonic()
            try:
                job.result = job.work(job.control)
            except Exception as error:
                job.error = error
            del job
            self.replied.emit()


class Jobs(QObject):
    """Runs work on threads, and its callbacks on the GUI thread unless their widget is gone."""

    changed = Signal()  # a job began or ended
    refused = Signal(object)  # the InputError of a job without `failed`

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._workers: dict[str, _Worker] = {}
        self._closed = False
        # Collected on a worker, a discarded QObject that owns a timer crashes the process.
        gc.disable()
        self._modules: int | None = None  # how many were loaded at the last freeze
        self._resume_at = 0.0
        self._collector = QTimer(self, interval=500)
        self._collector.timeout.connect(self._collect_garbage)
        self._collector.start()

    def submit(
        self,
        kind: str,
        work: Callable[[Control], T],
        done: Callable[[T], None] | None = None,
        *,
        failed: Callable[[InputError], None] | None = None,
        cancelled: Callable[[], None] | None = None,
        late: Callable[[T], None] | None = None,
        title: Text | None = None,
        essential: bool = False,
    ) -> None:
        """Run `work` on the worker of `kind`, in place of that kind's earlier requests.

        A replaced job calls nothing back, except `late` if it finished all the same. An
        `essential` job, such as a save, is never replaced, and closing waits for it. With a
        `title`, the status bar shows the job's progress and a Cancel button.
        """
        if self._closed:
            return
        self.drop(kind)
        if kind not in self._workers:
            self._workers[kind] = _Worker(self)
            self._workers[kind].replied.connect(self._deliver)
            self._workers[kind].start()
        worker = self._workers[kind]
        worker.jobs.append(Job(kind, work, done, failed, cancelled, late, title, essential))
        worker.jobs[-1].control.resume_at = self._resume_at
        if len(worker.jobs) == 1:
            worker.inbox.put(worker.jobs[0])
        self.changed.emit()

    def drop(self, kind: str) -> None:
        """Give up on the requests of a kind, silently: they are out of date."""
        if (worker := self._workers.get(kind)) and worker.jobs:
            running, *waiting = worker.jobs
            running.control.replaced = not running.essential
            worker.jobs = deque([running, *(job for job in waiting if job.essential)])
            self.changed.emit()

    def cancel(self, kind: str) -> None:
        """Stop work, as the user asked. If it returns its best so far, `done` is still called."""
        for job in self.active():
            if job.kind == kind:
                job.control.cancel()

    def pause(self, seconds: float) -> None:
        """Leave the GIL to the GUI thread, which works at half its speed beside a busy worker."""
        self._resume_at = time.monotonic() + seconds
        for job in self.active():
            job.control.resume_at = self._resume_at

    def active(self) -> list[Job]:
        everything = (job for worker in self._workers.values() for job in worker.jobs)
        return [job for job in everything if not job.control.replaced]

    def control(self, kind: str) -> JobControl | None:
        """The progress of the current job of a kind, if there is one."""
        return next((job.control for job in self.active() if job.kind == kind), None)

    @property
    def idle(self) -> bool:
        return not any(worker.jobs for worker in self._workers.values())

    def close(self) -> None:
        """Interrupt and join every thread: Qt aborts if one outlives the window."""
        self._closed = True
        for worker in self._workers.values():
            for position, job in enumerate(worker.jobs):
                if not job.essential:
                    job.control.cancel()
                elif position:
                    worker.inbox.put(job)
            worker.inbox.put(None)
        for worker in self._workers.values():
            worker.wait()
            worker.jobs.clear()
        self._collector.stop()
        gc.enable()

    def freeze_libraries(self) -> None:
        """Spare the garbage collector the libraries loaded now or later, which stay for good."""
        gc.freeze()
        self._modules = len(sys.modules)

    def _collect_garbage(self) -> None:
        """Do on the GUI thread what Python's collector would have done by itself."""
        if self._modules is not None and len(sys.modules) - self._modules > _LIBRARY_MODULES:
            self.freeze_libraries()
        due = zip(gc.get_count(), gc.get_threshold(), strict=True)
        generations = [generation for generation, (count, limit) in enumerate(due) if count > limit]
        if generations:
            free_memory(max(generations))

    def _deliver(self) -> None:
        worker = self.sender()
        if self._closed or not isinstance(worker, _Worker):
            return
        job = worker.jobs.popleft()
        if worker.jobs:
            worker.inbox.put(worker.jobs[0])
        try:
            self._call_back(job)
        finally:
            self.changed.emit()

    def _call_back(self, job: Job) -> None:
        error = job.error
        if isinstance(error, MemoryError):
            error = InputError(msg("There is not enough memory for this. Try with less data."))
        if error is not None and not isinstance(error, Cancelled | InputError):
            raise error
        if job.control.replaced:
            _call(job.late if error is None else None, job.result)
        elif isinstance(error, Cancelled):
            _call(job.cancelled)
        elif error is not None:
            _call(job.failed or self.refused.emit, error)
        else:
            _call(job.done, job.result)


def _call(callback: Callable[..., None] | None, *arguments: object) -> None:
    """Call back, unless it is a method, or a `partial` of one, of a deleted QObject."""
    owner = getattr(getattr(callback, "func", callback), "__self__", None)
    if callback is not None and (not isinstance(owner, QObject) or isValid(owner)):
        callback(*arguments)
