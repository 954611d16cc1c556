"""Opening and importing. Files are read on a worker; a failure changes nothing.

The readers and their dialogs are imported on first use, so that the window opens sooner.
"""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.model import Document
from knnlab.document.sources import Content
from knnlab.document.view import Lab
from knnlab.files import limits
from knnlab.files.lab import SUFFIX, is_lab
from knnlab.files.reading import READING, about_file, read_bytes
from knnlab.files.tables.formats.kinds import PICTURE_SUFFIXES, SUFFIXES
from knnlab.files.tables.options import GUESS, ReadOptions, UnreadTable
from knnlab.i18n import Message, joined, msg, plural, tr
from knnlab.ui.filing.saving import Closing, LabSaver
from knnlab.ui.state.origin import Origin
from knnlab.ui.state.preferences import remember_file
from knnlab.ui.state.session import Session, blank_lab
from knnlab.ui.widgets import lazily, tell
from knnlab.ui.widgets.dialog import ask_path

if TYPE_CHECKING:
    from knnlab.files.opening import Opened


_COMPARING = "knnlab.ui.importing.comparing"
_finish_opening = lazily(f"{_COMPARING}:finish_opening")
_ADDING = {
    Role.DATA: msg("Add rows"),
    Role.QUERY: msg("Import queries"),
    Role.VALIDATION: msg("Import a validation set"),
}


def _file_filters(pictures: bool = False) -> list[str]:
    suffixes = (SUFFIX, *SUFFIXES, *(PICTURE_SUFFIXES if pictures else ()))
    title = tr("Pictures, labs and tables") if pictures else tr("Labs and tables")
    return [f"{title} ({' '.join(f'*{each}' for each in suffixes)})", tr("All files") + " (*)"]


def _load(
    path: Path, options: ReadOptions, origin: Origin, control: Control
) -> "Opened | UnreadTable":
    from knnlab.files.opening import open_plainly
    from knnlab.files.tables.read import sheets_or_arrays

    import_module(_COMPARING)  # here, or it would add to the opening's stall
    with about_file(path):
        if path.is_dir() or path.suffix.lower() in PICTURE_SUFFIXES:
            return open_plainly(path, options, control)
        if is_lab(path):
            origin.record(path)  # first, so that a change during the reading is noticed
            return open_plainly(path, options, control)
        content = read_bytes(path, limits.MAX_TABLE_BYTES, control)
        sheets = sheets_or_arrays(content, control)
        return UnreadTable(path.name, content, sheets, options, path.parent)


class FileController(QObject):
    """The File menu's commands that read, with the window's `saver` and its `closing`."""

    def __init__(self, session: Session, parent_widget: QWidget) -> None:
        super().__init__(parent_widget)
        self._session, self._widget = session, parent_widget
        self.saver = LabSaver(session, parent_widget, self._reload)
        self.closing = Closing(session, parent_widget, self.saver)
        self.when_safe = self.saver.when_safe

    def new(self) -> None:
        self.when_safe(partial(self._session.open, blank_lab()))

    def open(self) -> None:
        ask_path(self._widget, tr("Open"), self.open_path, *_file_filters())

    def open_path(self, path: Path | str, options: ReadOptions = GUESS) -> None:
        """Open a file or a folder. A picture given to rows of pictures becomes a query."""
        path = Path(path).absolute()
        reads = self._session.document.source.reads
        if path.suffix.lower() in PICTURE_SUFFIXES and reads is Content.PICTURE:
            self._append(Role.QUERY, path)
        else:
            self._read(path, options, None)

    def open_folder(self) -> None:
        title = tr("Open a folder of pictures or texts")
        ask_path(self._widget, title, self.open_path, folder=True)

    def _reload(self, path: Path) -> None:
        self._read(path, GUESS, given_up=self._session.document)

    def _read(self, path: Path, options: ReadOptions, given_up: Document | None) -> None:
        origin = Origin(path, [path])

        def loaded(found: "Opened | UnreadTable") -> None:
            if isinstance(found, UnreadTable):
                self._preview(found, origin, partial(take, None))
            else:
                _finish_opening(self._session, self._widget, found, options, finished)

        def finished(found: "Opened") -> None:
            is_saved_here = origin.digest_of(path) is not None and path.suffix != ".gz"
            take(path if is_saved_here else None, found.lab, [*found.cautions, *found.choices])

        def take(lab_file: Path | None, lab: Lab, notes: Sequence[Message] = ()) -> None:
            def replace_work() -> None:
                self._session.open(lab, lab_file, origin=origin)
                # The settings are written to the disk, which would add to the opening's stall.
                self._session.jobs.submit("recent", lambda _: remember_file(path), essential=True)
                if notes:
                    self._session.say(joined(notes))

            def unless_just_saved() -> None:
                # If the answer was to save over this very file, what was read is out of date.
                if self._session.origin.digest_of(path) == known:
                    replace_work()

            known = self._session.origin.digest_of(path)
            # Asked only now: the user may have edited while the file was being read.
            if self._session.document is given_up:
                replace_work()
            else:
                self.when_safe(unless_just_saved)

        work = partial(_load, path, options, origin)
        self._session.jobs.submit("open", work, loaded, failed=self._not_opened, title=READING)

    def _preview(self, given: UnreadTable, origin: Origin, then: Callable[[Lab], None]) -> None:
        from knnlab.ui.importing.table import ImportTable

        def imported(_: Lab) -> None:
            outcome, options = dialog.outcome, dialog.options
            if options.labels:
                origin.inputs.append(Path(options.labels))
            _finish_opening(self._session, self._widget, outcome, options, lambda x: then(x.lab))

        dialog = ImportTable(self._session, given, self._widget).opened()
        dialog.imported.connect(imported)

    def paste(self) -> None:
        text, origin = QGuiApplication.clipboard().text(), Origin()

        def take(lab: Lab) -> None:
            self.when_safe(partial(self._session.open, lab, unsaved=True, origin=origin))

        if text.strip():
            self._preview(UnreadTable(tr("Clipboard"), text), origin, take)
        else:
            self._session.say(msg("There is no text to paste. Copy some cells of a table first."))

    def _not_opened(self, error: InputError) -> None:
        tell(self._widget, tr("The file could not be opened"), error.message)

    def import_links(self) -> None:
        if len(self._session.document):
            ask_path(self._widget, tr("Import links"), self.import_links_from)
        else:
            self._session.say(msg("Open or place the points first, then import their links."))

    def import_links_from(self, path: Path) -> None:
        from knnlab.ui.importing.links import ImportLinks

        ImportLinks(self._session, path, self._widget).open()

    def add_rows(self, role: Role, *, folder: bool = False) -> None:
        """Ask for a file or a `folder`, and add its rows with this role."""
        pictures = self._session.document.source.reads is Content.PICTURE
        filters = [] if folder else _file_filters(pictures)
        ask_path(self._widget, _ADDING[role], partial(self._append, role), *filters, folder=folder)

    def _append(self, role: Role, path: Path) -> None:
        from knnlab.files.opening import append_table
        from knnlab.ui.importing.comparing import ModelDialog

        document, origin = self._session.document, self._session.origin

        def done(opened: "Opened") -> None:
            if self._session.document is document:
                origin.inputs.append(path)
                self._session.edit(_ADDING[role], opened.lab.document)
                count = len(opened.lab.document) - len(document)
                if count == 1:  # so that Neighbours shows it
                    self._session.select([len(document)])
                added = plural("{count} row is added.", "{count} rows are added.", count)
                self._session.say(joined([added, *opened.cautions]))
            elif self._session.origin is origin:  # edited meanwhile
                self._append(role, path)

        work = partial(append_table, document, path, role, GUESS)
        if document.source.family == "meaning":
            ModelDialog(self._session, self._widget, lambda _, control: work(control), done)
        else:
            self._session.jobs.submit("append", work, done, failed=self._not_opened, title=READING)
