"""What the two import dialogs share: a preview that is worked out again after each choice."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialogButtonBox, QLayout, QTableView, QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files.reading import READING
from knnlab.files.tables.cells import RawTable, Row, Use
from knnlab.files.tables.text import excerpt
from knnlab.i18n import Text, joined, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import describe, enable, label, say, tooltip
from knnlab.ui.widgets.dialog import Buttons, JobDialog, JobProgress
from knnlab.ui.widgets.layout import column, row
from knnlab.ui.widgets.table import Index, ItemRole, Selecting, Sizing, set_up_table

T = TypeVar("T")
_KIND = "preview"
_MOST_REMARKS = 8
_FEW_COLUMNS = 7
_SHOWN_ROWS = 12
_LONGEST = 200


class ImportPreview(JobDialog):
    """Choices, a grid and a summary. Import is enabled only while what is shown can be imported."""

    def __init__(self, session: Session, name: str, parent: QWidget, pitch: int) -> None:
        super().__init__(session, parent, tr("Import “{name}”", name=name), _KIND)
        self.grid = QTableView()
        set_up_table(self.grid, tr("Preview"), pitch, Selecting.NoSelection, is_headed=True)
        self.grid.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.grid.verticalHeader().setSectionResizeMode(Sizing.Fixed)
        self.summary = label(tone="heading", wrap=True)
        self.remarks = label(tone="muted", wrap=True)
        self._progress = JobProgress(session, _KIND)
        self._progress.setMaximumWidth(200)
        self._buttons, roles = self.standard_buttons(Buttons.NoButton), QDialogButtonBox.ButtonRole
        self.confirm = describe(
            self._buttons.addButton(tr("Import"), roles.AcceptRole), tr("Import")
        )
        self.confirm.setProperty("tone", "primary")
        self.confirm.setDefault(True)
        self._buttons.addButton(tr("Cancel"), roles.RejectRole).setAutoDefault(False)

    def arrange(self, choices: QLayout, *beside_buttons: QLayout) -> None:
        bottom = row(*beside_buttons, self._progress, None, self._buttons)
        parts = choices, self.grid, self.summary, self.remarks, bottom
        self.setLayout(column(*parts, margin=14, spacing=10))

    def share_width(self) -> None:
        """A few columns fill the table, so that texts can be read and nothing scrolls."""
        header = self.grid.horizontalHeader()
        is_few = header.count() <= _FEW_COLUMNS
        header.setSectionResizeMode(Sizing.Stretch if is_few else Sizing.Interactive)

    def work_out(
        self,
        work: Callable[[Control], T],
        done: Callable[[T], None],
        failed: Callable[[InputError], None] | None = None,
    ) -> None:
        """Read on a worker, with Import disabled until `show_ready` is called."""
        self._set_state(READING, "muted", [], unless=READING)
        self._session.jobs.submit(_KIND, work, done, failed=failed or self.show_problem)

    def show_ready(self, summary: Text, remarks: Iterable[Text]) -> None:
        self._set_state(summary, "heading", list(remarks)[:_MOST_REMARKS], unless=None)

    def show_problem(self, error: InputError) -> None:
        self._set_state(error.message, "bad", [], unless=error.message)

    def _set_state(self, text: Text, tone: str, remarks: list[Text], unless: Text | None) -> None:
        say(self.summary, text, tone)
        say(self.remarks, joined(remarks))
        enable(self.confirm, unless)


class FirstLines(QAbstractTableModel):
    """Numbered lines of a file, before they have columns."""

    def __init__(self, lines: Sequence[tuple[int, Row]], parent: QWidget) -> None:
        super().__init__(parent)
        self._lines = lines

    def line_to_take(self, row: int) -> int:
        """The line of the file that this row shows, or 0 if it cannot be the header."""
        return self._lines[row][0]

    def is_left_out(self, row: int) -> bool:
        return True

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._lines)

    def columnCount(self, parent: Index | None = None) -> int:
        return max((len(cells) for _, cells in self._lines), default=0)

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        cells = self._lines[index.row()][1]
        if role == ItemRole.DisplayRole and index.column() < len(cells):
            return " ".join(cells[index.column()][:_LONGEST].split())
        if role == ItemRole.ToolTipRole and self.is_left_out(index.row()):
            return self.headerData(index.row(), Qt.Orientation.Vertical, role)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            return None
        if role == ItemRole.ToolTipRole and self.line_to_take(section):
            return tr("Click to take this line as the header.")
        if role == ItemRole.DisplayRole:
            line = self._lines[section][0]
            return tr("Line {n}", n=str(line)) if line else tr("Role")
        return None


class FirstRows(FirstLines):
    """A row left empty for the menus of roles, then the first data among the lines left out."""

    def __init__(self, table: RawTable, uses: list[Use], faint: QColor, parent: QWidget) -> None:
        cells = zip(*(column.cells.first(_SHOWN_ROWS) for column in table.columns), strict=True)
        data = zip(table.lines[:_SHOWN_ROWS].tolist(), map(list, cells), strict=True)
        super().__init__([(0, []), *sorted([*table.asides, *data])], parent)
        self._table, self._uses, self._faint = table, uses, faint

    def line_to_take(self, row: int) -> int:
        return super().line_to_take(row) if self._table.is_text else 0

    def is_left_out(self, row: int) -> bool:
        return self._lines[row] in self._table.asides

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._table.columns)

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        if role == ItemRole.ForegroundRole:
            is_unused = self._uses[index.column()] is Use.IGNORED or self.is_left_out(index.row())
            return self._faint if is_unused else None
        return super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return super().headerData(section, orientation, role)
        name = self._table.columns[section].name
        if role == ItemRole.ToolTipRole:
            return tooltip(name)
        return excerpt(name) if role == ItemRole.DisplayRole else None
