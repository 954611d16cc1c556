"""The File menu's work. Files are read and written on a worker; a failure changes nothing.

The readers and their dialogs are imported on first use, so that the window opens sooner.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.view import Lab
from knnlab.files import limits
from knnlab.files.lab import SUFFIX, is_lab, save_lab
from knnlab.files.reading import READING, about_file, read_bytes
from knnlab.files.tables.options import GUESS, Given, ReadOptions
from knnlab.i18n import Message, joined, msg, plural, tr
from knnlab.ui.dialogs.questions import ask, ask_path
from knnlab.ui.state.session import Session, blank_lab
from knnlab.ui.widgets import tell

if TYPE_CHECKING:
    from knnlab.files.opening import Opened

T = TypeVar("T")
_RECENT, _MOST_RECENT = "files/recent", 8
_TABLES = "*.csv *.tsv *.txt *.data *.dat *.tab *.arff *.xlsx *.xls *.ods *.gz"
_Button = QMessageBox.ButtonRole


def _load(path: Path, options: ReadOptions, control: Control) -> Lab | Given:
    from knnlab.files.opening import open_data
    from knnlab.files.tables.spreadsheets import sheet_names

    with about_file(path):
        if is_lab(path):
            return open_data(path, options, control).lab
        content = read_bytes(path, limits.MAX_TABLE_BYTES, control)
        return Given(path.name, content, sheet_names(content, control), options)


class FileController(QObject):
    def __init__(self, session: Session, parent_widget: QWidget) -> None:
        super().__init__(parent_widget)
        self._session, self._widget = session, parent_widget
        self.source: Path | None = None  # the table that the work came from, to suggest names
        self._opened = 0  # how many labs so far: a late reply must not touch the next one
        session.opened.connect(self._forget_source)

    def _forget_source(self) -> None:
        self.source, self._opened = None, self._opened + 1

    # Keeping unsaved work

    def when_safe(self, then: Callable[[], None]) -> None:
        """Call `then` once the work is saved or given up, and never if the user cancels."""
        if not self._session.modified:
            then()
            return
        ask(
            self._widget,
            tr("Unsaved changes"),
            tr("“{name}” has unsaved changes. Save them?", name=self._suggestion(SUFFIX).stem),
            [
                (
                    tr("Save"),
                    _Button.AcceptRole,
                    partial(self._save, partial(self.when_safe, then)),
                ),
                (tr("Discard"), _Button.DestructiveRole, then),
                (tr("Cancel"), _Button.RejectRole, None),
            ],
        )

    # In

    def new(self) -> None:
        self.when_safe(partial(self._session.open, blank_lab()))

    def open(self) -> None:
        kinds = [tr("Labs and tables") + f" (*{SUFFIX} {_TABLES})", tr("All files") + " (*)"]
        ask_path(self._widget, tr("Open"), kinds, self.open_path)

    def open_path(self, path: Path | str, options: ReadOptions = GUESS) -> None:
        path = Path(path).absolute()
        self._session.jobs.submit(
            "open",
            partial(_load, path, options),
            partial(self._loaded, path),
            failed=self._not_opened,
            title=READING,
        )

    def _loaded(self, path: Path, found: Lab | Given) -> None:
        if isinstance(found, Lab):
            self._take(path, found, is_table=False)
        else:
            self._preview(found, partial(self._take, path, is_table=True))

    def _preview(self, given: Given, then: Callable[[Lab], None]) -> None:
        from knnlab.ui.dialogs.import_table import ImportTable

        dialog = ImportTable(self._session, given, self._widget)
        dialog.imported.connect(then)
        dialog.open()

    def _take(self, path: Path, lab: Lab, *, is_table: bool) -> None:
        # Asked only now: the user may have edited while the file was being read.
        def replace_work() -> None:
            self._remember(path)
            self._session.open(lab, None if is_table or path.suffix == ".gz" else path)
            self.source = path
            self._session.file_changed.emit()

        self.when_safe(replace_work)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if text.strip():
            self._preview(Given(tr("Clipboard"), text), self._take_pasted)
        else:
            self._session.say(msg("There is no text to paste. Copy some cells of a table first."))

    def _take_pasted(self, lab: Lab) -> None:
        self.when_safe(partial(self._session.open, lab, unsaved=True))

    def _not_opened(self, error: InputError) -> None:
        tell(self._widget, tr("The file could not be opened"), error.message)

    def import_links(self) -> None:
        if not len(self._session.document):
            self._session.say(msg("Open or place the points first, then import their links."))
            return
        kinds = [tr("All files") + " (*)"]
        ask_path(self._widget, tr("Import links"), kinds, self.import_links_from)

    def import_links_from(self, path: Path) -> None:
        from knnlab.ui.dialogs.import_links import ImportLinks

        ImportLinks(self._session, path, self._widget).open()

    def import_queries(self) -> None:
        self._ask_rows(msg("Import queries"), Role.QUERY)

    def import_validation(self) -> None:
        self._ask_rows(msg("Import a validation set"), Role.VALIDATION)

    def _ask_rows(self, title: Message, role: Role) -> None:
        kinds = [tr("Labs and tables") + f" (*{SUFFIX} {_TABLES})", tr("All files") + " (*)"]
        ask_path(self._widget, title, kinds, partial(self._append, title, role))

    def _append(self, title: Message, role: Role, path: Path) -> None:
        from knnlab.files.opening import append_table

        document, lab_number = self._session.document, self._opened

        def done(opened: "Opened") -> None:
            if self._session.document is document:
                self._session.edit(title, opened.lab.document)
                count = len(opened.lab.document) - len(document)
                added = plural("{count} row is added.", "{count} rows are added.", count)
                self._session.say(joined([added, *opened.cautions]))
            elif lab_number == self._opened:  # edited meanwhile
                self._append(title, role, path)

        work = partial(append_table, document, path, role, GUESS)
        self._session.jobs.submit("append", work, done, failed=self._not_opened, title=READING)

    # Out

    def save(self) -> None:
        self._save(None)

    def save_as(self) -> None:
        self._ask_where(None)

    def _save(self, then: Callable[[], None] | None) -> None:
        if self._session.path is None:
            self._ask_where(then)
        else:
            self._save_to(then, self._session.path)

    def _ask_where(self, then: Callable[[], None] | None) -> None:
        kinds, write = [tr("Lab files") + f" (*{SUFFIX})"], partial(self._save_to, then)
        ask_path(self._widget, tr("Save as"), kinds, write, save_as=self._suggestion(SUFFIX))

    def _save_to(self, then: Callable[[], None] | None, path: Path) -> None:
        lab, lab_number = self._session.lab, self._opened

        def done(_: None) -> None:
            self._remember(path)
            self._written(path)
            if lab_number == self._opened:
                self._session.mark_saved(lab.document, path)
                if then is not None:
                    then()

        self._write(partial(save_lab, lab, path), done)

    def export_links(self) -> None:
        from knnlab.files.constraints import write_constraints

        def write(path: Path) -> None:
            links = self._session.document.links
            self._write(partial(write_constraints, links, path), partial(self._written, path))

        self._ask_csv(tr("Export links"), tr("links"), write)

    def export_table(self) -> None:
        self._ask_csv(tr("Export the table"), tr("results"), self._export_table_to)

    def _export_table_to(self, path: Path) -> None:
        from knnlab.files.csv_out import result_column, write_table

        document, run = self._session.document, self._session.run

        def work(control: Control) -> list[Message]:
            if run is None or run.result is None or not document.settings.method.gives_labels:
                write_table(document, path, None, control)
                return [msg("It has no column of results, because there is no result yet.")]
            write_table(document, path, result_column(run), control)
            return []

        self._write(work, partial(self._written, path))

    def _ask_csv(self, title: str, ending: str, then: Callable[[Path], None]) -> None:
        suggestion = self._suggestion(f"-{ending}.csv")
        ask_path(self._widget, title, ["CSV (*.csv)"], then, save_as=suggestion)

    def _write(self, work: Callable[[Control], T], done: Callable[[T], None]) -> None:
        self._session.jobs.submit(
            "save", work, done, failed=self._not_written, title=msg("Saving"), essential=True
        )

    def _written(self, path: Path, notes: Sequence[Message] = ()) -> None:
        self._session.say(joined([msg("“{name}” is saved.", name=path.name), *notes]))

    def _not_written(self, error: InputError) -> None:
        tell(self._widget, tr("The file could not be saved"), error.message)

    def _suggestion(self, ending: str) -> Path:
        origin = self._session.path or self.source or Path(tr("Untitled"))
        return origin.with_name(Path(origin.name.removesuffix(".gz")).stem + ending)

    # Recent files

    def recent(self) -> list[Path]:
        """The latest first. They are not looked for here: a network drive could stall the menu."""
        stored = QSettings().value(_RECENT, [], list)
        return [Path(str(name)) for name in stored] if isinstance(stored, list) else []

    def _remember(self, path: Path) -> None:
        paths = [path, *(other for other in self.recent() if other != path)]
        QSettings().setValue(_RECENT, [str(each) for each in paths[:_MOST_RECENT]])
