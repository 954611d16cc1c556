"""What follows each edit on a worker: the run of the algorithm, and the points' projection."""

import time
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.model import Document, new_document
from knnlab.document.run import Run, run_document
from knnlab.document.view import View
from knnlab.i18n import msg
from knnlab.scene.projections import is_immediate, project, what_matters
from knnlab.scene.projections.projection import Projection
from knnlab.ui.state.jobs import Jobs

RUN_JOB = "run"
# A run that computes for longer than this waits for Run instead of following each edit.
LIVE_SECONDS = 1.5
# After an edit the last result stays drawn for this long, so that a quick rerun does not flicker.
HOLD_MILLISECONDS = 120
_PATIENT_HOLD_MILLISECONDS = 4000
_PROJECTION_JOB = "projection"


class RunState(Enum):
    NOT_RUN = auto()
    RUNNING = auto()
    DONE = auto()
    OUT_OF_DATE = auto()
    CANCELLED = auto()


def _timed_run(document: Document, control: Control) -> tuple[Run, float]:
    began = time.thread_time()
    return run_document(document, control), time.thread_time() - began


class Runner(QObject):
    """Keeps `run` up to date. It is always a run of `document`, which may lag behind an edit."""

    changed = Signal()  # on a reply or a timeout; not on a call, whose caller knows

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._latest = self.document = new_document()
        self.run: Run | None = None
        self.state = RunState.NOT_RUN
        self.live = False  # Run has been pressed, so edits rerun
        self._too_slow: set[str] = set()
        self._hold = QTimer(self, singleShot=True)
        self._hold.timeout.connect(self._stop_holding)

    def reset(self, document: Document, *, live: bool) -> None:
        self._latest, self.live = document, live
        self._too_slow.clear()
        self._jobs.drop(RUN_JOB)
        if live:
            self._submit()
        self._show(None, RunState.RUNNING if live else RunState.NOT_RUN)

    def start(self) -> None:
        self.live = True
        self._submit()
        self._show(None, RunState.RUNNING)

    def follow(self, document: Document, *, patient: bool, unseen: bool) -> None:
        """Rerun after an edit, unless the run would be `unseen`.

        If `patient`, even a slow method does, and its last run stays.
        """
        # Passing from classifying to clustering begins another exercise.
        if not self.live or document.settings.task is not self._latest.settings.task:
            self.reset(document, live=False)
            return
        before, self._latest = self._latest, document
        run = self.run
        if run and run.document is before and not differences(before, document, ANNOTATIONS):
            # Only annotations have changed, so the run still holds.
            prepared = replace(run.prepared, document=document)
            self._show(replace(run, prepared=prepared), RunState.DONE)
            return
        if unseen or (document.settings.algorithm in self._too_slow and not patient):
            self._jobs.drop(RUN_JOB)
            self._show(None, RunState.OUT_OF_DATE)
            return
        self._submit()
        if self.run is None:
            self._show(None, RunState.RUNNING)
            return
        longest = _PATIENT_HOLD_MILLISECONDS if patient else HOLD_MILLISECONDS
        if not self._hold.isActive() or self._hold.interval() > longest:
            self._hold.start(longest)

    def _submit(self) -> None:
        self._jobs.submit(
            RUN_JOB,
            partial(_timed_run, self._latest),
            self._finished,
            failed=self._failed,
            cancelled=self._cancelled,
            late=self._finished_late,
        )

    def _finished(self, reply: tuple[Run, float]) -> None:
        run, seconds = reply
        self._too_slow.discard(key := run.document.settings.algorithm)
        if seconds > LIVE_SECONDS:
            self._too_slow.add(key)
        self._show(run, RunState.DONE)
        self.changed.emit()

    def _finished_late(self, reply: tuple[Run, float]) -> None:
        """In a drag, show the run of a moment ago while the next is computed."""
        if self._hold.isActive():
            self._show(reply[0], RunState.DONE)
            self._hold.start()
            self.changed.emit()

    def _failed(self, error: InputError) -> None:
        self._cancelled()
        self._jobs.refused.emit(error)

    def _cancelled(self) -> None:
        self._too_slow.add(self._latest.settings.algorithm)
        self._show(None, RunState.CANCELLED)
        self.changed.emit()

    def _stop_holding(self) -> None:
        self._show(None, RunState.RUNNING)
        self.changed.emit()

    def _show(self, run: Run | None, state: RunState) -> None:
        self._hold.stop()
        self.document = self._latest if run is None else run.document
        self.run, self.state = run, state


class Projector(QObject):
    """Projects on a worker. Until it answers, the points stay where they were."""

    finished = Signal(object)  # the projection's `places`
    abandoned = Signal()  # cancelled or refused

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        # The latest request, and its answer or a stand-in for it.
        self._latest: tuple[Document, View, Projection] | None = None

    def forget(self) -> None:
        self._latest = None

    def follow(self, document: Document, view: View) -> Projection:
        """The projection or, if it is slow, a stand-in until `finished` is emitted."""
        if (projection := self._known(document, view)) is None:
            projection = self.at_once(document, view)
            self._jobs.drop(_PROJECTION_JOB)
            if projection.pending:
                self._jobs.submit(
                    _PROJECTION_JOB,
                    partial(project, document, view),
                    partial(self._finish, document, view),
                    failed=self._fail,
                    cancelled=self.abandoned.emit,
                    title=msg("Projecting the points"),
                )
        self._latest = document, view, projection
        return projection

    def at_once(self, document: Document, view: View) -> Projection:
        """The best projection that can be had without waiting."""
        if known := self._known(document, view):
            return known
        if is_immediate(document, view):
            return project(document, view)
        if self._latest is None or self._latest[0].features != document.features:
            return Projection.blank(document)
        return self._latest[2].carried(self._latest[0], document)

    def _known(self, document: Document, view: View) -> Projection | None:
        if self._latest is None:
            return None
        earlier, earlier_view, projection = self._latest
        untouched = document is earlier and view is earlier_view
        same = untouched or what_matters(document, view) == what_matters(earlier, earlier_view)
        return projection if same else None

    def _finish(self, document: Document, view: View, projection: Projection) -> None:
        self._latest = document, view, projection
        self.finished.emit(projection.places)

    def _fail(self, error: InputError) -> None:
        self.abandoned.emit()
        self._jobs.refused.emit(error)
