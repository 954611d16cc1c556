"""Saving the lab and closing the window, without losing its work or anyone else's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject
from PySide6.QtGui import QSessionManager
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.document.model import Document
from knnlab.document.view import Lab
from knnlab.files.lab import SUFFIX, save_lab
from knnlab.files.outputs import with_sources
from knnlab.i18n import msg, tr
from knnlab.ui.exporting.files import EXPORT_JOB, after_jobs, ask_output
from knnlab.ui.state.jobs import Job
from knnlab.ui.state.origin import work_name
from knnlab.ui.state.preferences import remember_file
from knnlab.ui.state.session import REFIT_JOB, Session
from knnlab.ui.widgets import Action, soon, tell, timer
from knnlab.ui.widgets.dialog import ask
from knnlab.ui.widgets.typed import TEXT_JOB, commit_editors

SAVE_JOB = "save"
AfterSave = Action | None
_EDITING_JOBS = TEXT_JOB, REFIT_JOB


class LabSaver(QObject):
    """Save and Save as, with their questions about unsaved work and files changed by others."""

    def __init__(self, session: Session, window: QWidget, reload: Callable[[Path], None]) -> None:
        super().__init__(window)
        self._session, self._window, self._reload = session, window, reload

    @property
    def _name(self) -> str:
        return work_name(self._session.path, self._session.origin) or tr("Untitled")

    def at_risk(self) -> bool:
        """Whether the window holds the only copy of the work."""
        session = self._session
        return session.modified or bool(session.path and session.origin.vanished(session.path))

    def when_safe(self, then: Action) -> None:
        """Call `then` once the work is saved or given up, and never if the user cancels."""
        commit_editors(self._window)
        if any(map(self._session.jobs.control, _EDITING_JOBS)):
            after_jobs(self._session, _EDITING_JOBS, partial(self.when_safe, then))
            return
        if not self.at_risk():
            then()
            return
        question = (
            tr("“{name}” has unsaved changes. Save them?", name=self._name)
            if self._session.modified
            else tr("The file of “{name}” was moved or deleted. Save it again?", name=self._name)
        )
        save = {tr("Save"): partial(self.save, partial(self.when_safe, then))}
        ask(self._window, tr("Unsaved changes"), question, save, {tr("Discard"): then})

    def save(self, then: AfterSave = None) -> None:
        path = self._session.path
        if path is None or self._session.origin.vanished(path):
            self.save_as(then)
        else:
            self._save_to(then, path)

    def save_as(self, then: AfterSave = None, name: str = "") -> None:
        beside = self._session.path or self._session.origin.source
        folder = beside.parent if beside and beside.parent.is_dir() else Path()
        formats, suggestion = {SUFFIX: tr("Lab files")}, folder / ((name or self._name) + SUFFIX)
        write = partial(self._save_to, then)
        ask_output(self._session, self._window, tr("Save as"), formats, suggestion, write)

    def _save_to(self, then: AfterSave, path: Path) -> None:
        after_jobs(self._session, _EDITING_JOBS, partial(self._write, then, path))

    def _write(self, then: AfterSave, path: Path, *, overwrite: bool = False) -> None:
        session = self._session
        lab, origin = session.lab, session.origin

        def work(control: Control) -> bool:
            if not overwrite and origin.changed(path):
                return False
            save_lab(Lab(with_sources(lab.document, origin.inputs), lab.view), path, control)
            origin.record(path)  # here, since the next save may begin before `done` is called
            return True

        def done(written: bool) -> None:
            still_open = origin is session.origin
            if not written:
                if still_open:
                    self._ask_about_change(then, path)
                else:
                    self._failed(InputError(_changed_on_disk(path)))
                return
            remember_file(path)
            session.say(msg("“{name}” is saved.", name=path.name))
            if still_open:
                session.mark_saved(lab.document, path)
                if then is not None:
                    then()

        session.jobs.submit(
            SAVE_JOB, work, done, failed=self._failed, title=msg("Saving"), essential=True
        )

    def _ask_about_change(self, then: AfterSave, path: Path) -> None:
        choice = tr(
            "Save a copy to keep both versions. Reload drops your changes, "
            "and Overwrite drops the other ones."
        )
        copy = {
            tr("Save a copy…"): partial(self.save_as, then, tr("{name} (copy)", name=path.stem))
        }
        drops = {
            tr("Reload"): partial(self._reload, path),
            tr("Overwrite"): partial(self._write, then, path, overwrite=True),
        }
        question = f"{_changed_on_disk(path)}\n\n{choice}"
        ask(self._window, tr("The file has changed"), question, copy, drops)

    def _failed(self, error: InputError) -> None:
        tell(self._window, tr("The file could not be saved"), error.message)


def _changed_on_disk(path: Path) -> str:
    return tr("“{name}” has been changed by another window or program.", name=path.name)


class Closing(QObject):
    """Lets the window close only once no file is being written and no work would be lost."""

    def __init__(self, session: Session, window: QWidget, saver: LabSaver) -> None:
        super().__init__(window)
        self._session, self._window, self._saver = session, window, saver
        self._given_up: Document | None = None  # the user need not be asked about it again
        self._awaited: list[Job] = []
        self._after_writing: Action | None = None
        session.jobs.changed.connect(self._follow_jobs)

    def may_close(self) -> bool:
        """Whether all is settled. If not, the user is asked, and the window then closes again."""
        if self._settled():
            return True
        if not self._asking():
            self._settle(partial(soon, self, self._window.close))
        return False

    def log_off(self, manager: QSessionManager) -> None:
        """Settle all before a log-off. The system goes on at the return, so this one blocks."""
        if self._settled() or not manager.allowsInteraction():
            return
        if not self._asking():
            self._settle(lambda: None)
        loop = QEventLoop()

        def stop_when_answered() -> None:
            if not (self._asking() or self._writing()):
                loop.quit()

        (poll := timer(loop, stop_when_answered, 50, repeats=True)).start()
        loop.exec()
        poll.stop()
        if self._settled():
            manager.release()
        else:
            manager.cancel()

    def _writing(self) -> list[Job]:
        kinds = SAVE_JOB, EXPORT_JOB, *_EDITING_JOBS
        return [job for job in self._session.jobs.active() if job.kind in kinds]

    def _asking(self) -> bool:
        return isinstance(QApplication.activeModalWidget(), QMessageBox | QFileDialog)

    def _settled(self) -> bool:
        commit_editors(self._window)
        safe = self._session.document is self._given_up or not self._saver.at_risk()
        return safe and not self._writing()

    def _settle(self, then: Action) -> None:
        """Wait for the files being written, then ask about any work that is still unsaved."""
        self._after_writing = None
        jobs = self._writing()
        exports = [job for job in jobs if job.kind == EXPORT_JOB and not job.control.cancelled]
        if exports:
            self._ask_about_exports(exports, then)
        elif jobs:
            self._wait(jobs, then)
        else:
            self._saver.when_safe(partial(self._give_up, then))

    def _give_up(self, then: Action) -> None:
        self._given_up = self._session.document
        then()

    def _ask_about_exports(self, exports: list[Job], then: Action) -> None:
        jobs = self._writing()

        def wait() -> None:
            self._session.say(msg("knnlab will close when the export is finished."))
            self._wait(jobs, then)

        def cancel() -> None:
            for job in exports:
                job.control.cancel()
            self._wait(jobs, then)

        question = tr("An export is not finished. If you cancel it, no file is written.")
        waiting, cancelling = {tr("Wait, then quit"): wait}, {tr("Cancel it and quit"): cancel}
        stay = tr("Do not quit"), lambda: None
        ask(self._window, tr("Quit"), question, waiting, cancelling, refusal=stay)

    def _wait(self, jobs: list[Job], then: Action) -> None:
        self._awaited, self._after_writing = jobs, then
        self._follow_jobs()

    def _follow_jobs(self) -> None:
        if self._after_writing is None or self._writing():
            return
        then, awaited = self._after_writing, self._awaited
        self._after_writing, self._awaited = None, []
        # After a failure the window stays, so that its message can be read.
        if not self._asking() and all(isinstance(job.error, Cancelled | None) for job in awaited):
            self._settle(then)
