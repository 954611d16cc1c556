"""Unsaved work is copied to a file of its own, which brings it back after a crash or a kill.

Each window locks its copy. One whose lock can be taken was left by a window that died.
"""

import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale, QLockFile, QObject, QStandardPaths
from PySide6.QtWidgets import QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.view import Lab
from knnlab.files.atomic import atomic_path
from knnlab.files.lab import SUFFIX, read_lab, save_lab
from knnlab.files.reading import READING
from knnlab.i18n import language, msg, tr
from knnlab.ui.state.origin import Origin, work_name
from knnlab.ui.state.session import REFIT_JOB, Session
from knnlab.ui.widgets import application, tell, timer
from knnlab.ui.widgets.dialog import ask
from knnlab.ui.widgets.typed import commit_editors

_KIND = "autosave"
_DELAY_MS = 1000
_VALUES_PER_MS = 50  # a large lab waits longer, so that copying it takes a small share of the time


def recovery_folder() -> Path:
    place = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(QStandardPaths.writableLocation(place)) / "recovery"


class _RecoveryCopy:
    """A lab file, a record of the user's own files beside it, and their lock."""

    def __init__(self, path: Path) -> None:
        self.path, self._origin = path, path.with_suffix(".origin")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale when its process is gone, and never by age
        self._writing = threading.Lock()
        self._ended = False

    def claim(self) -> bool:
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        if self._lock.isLocked() or self._lock.tryLock(0):
            return True
        # Qt cannot tell whether another computer's process is gone, as on a roaming profile.
        # The system can: it lets nobody remove the lock of a living window.
        return self._lock.removeStaleLockFile() and self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def files(self) -> tuple[Path | None, Origin]:
        """The lab file that Save would write, and where the work came from."""
        try:
            record = os.fsdecode(self._origin.read_bytes())
        except (OSError, ValueError):
            record = ""
        try:
            path, source, inputs, digests = json.loads(record)
        except (ValueError, TypeError):  # the first release wrote the path alone
            path, source, inputs, digests = record, None, [], {}
        origin = Origin(Path(source) if source else None, list(map(Path, inputs)), digests)
        return Path(path) if path else None, origin

    def write(self, lab: Lab, path: Path | None, origin: Origin, control: Control) -> None:
        with self._writing:
            if not self._ended:
                # Work is never paired with another lab's path, which Save would overwrite.
                if path != self.files()[0]:
                    self._erase()
                record = [path, origin.source, origin.inputs, dict(origin.digests)]
                with atomic_path(self._origin) as temporary:
                    temporary.write_text(json.dumps(record, default=str), encoding="ascii")
                save_lab(lab, self.path, control)

    def erase(self, _: Control) -> None:
        with self._writing:
            self._erase()

    def _erase(self) -> None:
        half_written = self.path.parent.glob(f".{self.path.stem}-*")
        with suppress(OSError):
            for each in (self.path, self._origin, *half_written):
                each.unlink(missing_ok=True)

    def end(self) -> None:
        """Remove it for good, once a write under way has stopped."""
        with self._writing:
            self._ended = True
            self._erase()
        self.release()


def _modified(path: Path) -> float:
    with suppress(OSError):  # another window may just have removed it
        return path.stat().st_mtime
    return 0


class Recovery(QObject):
    """Keeps this window's recovery copy, and offers those that dead windows left."""

    def __init__(self, session: Session, parent_widget: QWidget) -> None:
        super().__init__(parent_widget)
        self._session, self._widget = session, parent_widget
        self._copy = _RecoveryCopy(recovery_folder() / f"{os.urandom(8).hex()}{SUFFIX}")
        self._in_use = self._warned = False
        self._timer = timer(self, self._autosave)
        session.watch(self._follow, "document", "path", "modified")
        application().commitDataRequest.connect(self.copy_now)

    def _follow(self) -> None:
        if not self._session.modified:
            self._timer.stop()
            if self._in_use:
                self._in_use = False
                self._session.jobs.submit(_KIND, self._copy.erase, essential=True)
        elif not self._timer.isActive():  # not restarted, so that steady work is copied too
            document = self._session.document
            size = document.values.size + len(document.links)
            self._timer.start(_DELAY_MS + min(size // _VALUES_PER_MS, 60_000))

    def _autosave(self) -> None:
        if not any(map(self._session.jobs.control, (_KIND, REFIT_JOB))):
            self._session.jobs.submit(_KIND, self._copying(), failed=self._warn)
        else:
            self._timer.start()

    def _copying(self) -> Callable[[Control], None]:
        self._copy.claim()
        self._in_use, session = True, self._session
        return partial(self._copy.write, session.lab, session.path, session.origin)

    def copy_now(self, *_: object) -> None:
        """Write the copy at log-off, since the system may end the program without a question."""
        commit_editors(self._widget)
        if self._session.modified:
            self._session.jobs.cancel(_KIND)
            with suppress(InputError):
                self._copying()(Control())

    def _warn(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            self._session.say(msg("No recovery copy is being kept. {why}", why=error.message))

    def close(self) -> None:
        """Remove the copy: the window closes as the user wished."""
        self._timer.stop()
        self._session.jobs.cancel(_KIND)
        self._copy.end()

    def offer(self) -> None:
        """Offer the latest work that a dead window left, if there is any."""
        paths = sorted(recovery_folder().glob(f"[!.]*{SUFFIX}"), key=_modified, reverse=True)
        copies = (_RecoveryCopy(path) for path in paths if path != self._copy.path)
        left = next((copy for copy in copies if copy.claim() and copy.path.exists()), None)
        if left is None:
            return
        moment = QDateTime.fromSecsSinceEpoch(int(_modified(left.path)))
        locale = QLocale("fr_FR" if language() == "fr" else "en_GB")
        question = tr(
            "knnlab stopped before “{name}” was saved. Recover it as it was on {time}?",
            name=work_name(*left.files()) or tr("Untitled"),
            time=locale.toString(moment, QLocale.FormatType.ShortFormat),
        )
        recover = {tr("Recover"): partial(self._restore, left)}
        discard = {tr("Discard"): partial(self._discard, left)}
        later = tr("Later"), left.release
        ask(self._widget, tr("Recover unsaved work"), question, recover, discard, refusal=later)

    def _discard(self, left: _RecoveryCopy) -> None:
        left.end()
        self.offer()

    def _restore(self, left: _RecoveryCopy) -> None:
        session = self._session

        def done(lab: Lab) -> None:
            if session.modified:
                left.release()
                session.say(msg("This window has new work. The old is kept for the next start."))
                return
            # The window takes the copy over, so the work is never without one.
            self._copy.end()
            self._copy, self._in_use = left, True
            path, origin = left.files()
            session.open(lab, path, unsaved=True, origin=origin)

        def failed(error: InputError) -> None:
            left.release()
            tell(self._widget, tr("The work could not be recovered"), error.message)

        work = partial(read_lab, left.path)
        session.jobs.submit(
            "recover", work, done, failed=failed, cancelled=left.release, title=READING
        )
