"""The table of the Neighbours tab. A neighbour's picture or text comes before its numbers."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QTableView

from knnlab.core.narration.exhibits import Table
from knnlab.document.model import Document
from knnlab.i18n import msg, number
from knnlab.scene.rows.words import row_text, shortened
from knnlab.ui.canvas.painter import class_icon, colour
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import describe, tooltip
from knnlab.ui.widgets.row_preview import point_tooltip, row_icon
from knnlab.ui.widgets.table import Index, ItemRole, Selecting, Sizing, TableModel, set_up_table

NO_TABLE = Table("", (), ())
_LINES_IN_VIEW = 5  # however long the remarks under the table are
_PICTURE_SIDE = 28
_MARKER_SIDE = 14
_TEXT_LINES = 3
_WIDEST_CLASS = 110


class _NeighbourModel(TableModel):
    """A line for each neighbour; where the rows are texts, two: its text, then its cells."""

    def __init__(self, session: Session, parent: QTableView) -> None:
        super().__init__(parent)
        self._session = session
        self.load(NO_TABLE, session.document)

    def load(self, table: Table, document: Document) -> None:
        """Show a `Table`: a column for each of its `headers`, a line of `cells` for each row."""
        self.beginResetModel()
        self.table, self.titles, self.document = table, table.headers, document
        self.has_pictures = document.has_pictures and bool(table.rows)
        self.lines_each = 2 if document.text_column is not None and table.rows else 1
        self.endResetModel()

    def row_of(self, line: int) -> int:
        return self.table.rows[line // self.lines_each]

    def is_text(self, line: int) -> bool:
        return self.lines_each == 2 and line % 2 == 0

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.cells) * self.lines_each

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        line, column = index.row(), index.column()
        cell = self.table.cells[line // self.lines_each][column]
        if self.is_text(line):
            cell = "" if column else shortened(row_text(self.document, self.row_of(line)), 400)
        if role == ItemRole.DisplayRole:
            return number(cell) if isinstance(cell, float) else str(cell)
        if role == ItemRole.ToolTipRole:
            if column == 0 and self.table.rows and self.document is self._session.document:
                return point_tooltip(self._session, self.row_of(line))
            return tooltip(number(cell, ".17g") if isinstance(cell, float) else cell)
        if role == ItemRole.DecorationRole and self.table.rows and not self.is_text(line):
            if column == int(self.has_pictures):
                return self._marker(int(self.document.labels[self.row_of(line)]))
            if column == 0:
                return row_icon(self.document, self.row_of(line), _PICTURE_SIDE)
        if role == ItemRole.ForegroundRole and self.lines_each == 2 and not self.is_text(line):
            return colour(self._session.appearance.theme.muted)
        return None

    def _marker(self, label: int) -> QIcon:
        """A class's icon, which must not grow to the size of the pictures beside it."""
        icon = class_icon(self._session.appearance, self.document.classes, label)
        return QIcon(icon.pixmap(_MARKER_SIDE)) if self.has_pictures else icon

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Horizontal or role != ItemRole.DisplayRole:
            return super().headerData(section, orientation, role)
        return "" if section % self.lines_each else str(section // self.lines_each + 1)


class NeighbourTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False)
        set_up_table(self, "", 1, Selecting.ExtendedSelection, is_headed=True)
        self._session, self._lines = session, _NeighbourModel(session, self)
        describe(self, msg("Neighbours"), msg("Select a line to find its point."))
        self.setModel(self._lines)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setSectionResizeMode(Sizing.ResizeToContents)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.selectionModel().selectionChanged.connect(self._select_points)

    def show_table(self, table: Table) -> None:
        model, header, lines = self._lines, self.horizontalHeader(), self.verticalHeader()
        self.clearSpans()
        model.load(table, self._session.document)
        has_texts, plain = model.lines_each == 2, self.fontMetrics().height() + 3
        side = _PICTURE_SIDE if model.has_pictures else _MARKER_SIDE
        self.setIconSize(QSize(side, side))
        self.setWordWrap(has_texts)
        # Names often differ only at the end.
        elision = Qt.TextElideMode
        self.setTextElideMode(elision.ElideRight if has_texts else elision.ElideMiddle)
        lines.setDefaultSectionSize(max(plain, side + 2))
        # The name takes the width that the rest leaves; under a text, the class does.
        for column in range(min(2, header.count())):
            header.setSectionResizeMode(column, Sizing.Stretch)
        if header.count() > 1 and not has_texts:
            header.setSectionResizeMode(1, Sizing.Interactive)
            needed = max(self.sizeHintForColumn(1), header.sectionSizeHint(1))
            header.resizeSection(1, min(needed, _WIDEST_CLASS))
        if has_texts:
            header.setSectionResizeMode(0, Sizing.Interactive)
            header.resizeSection(0, 70 + side)
            for line in range(0, model.rowCount(), 2):
                self.setSpan(line, 0, 1, model.columnCount())
        self._fit_texts()
        height = min(lines.length(), _LINES_IN_VIEW * plain)
        self.setMinimumHeight(height + header.sizeHint().height() + 4)

    def sizeHint(self) -> QSize:
        """No more than the minimum: the table grows into whatever room is left."""
        return self.minimumSize()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_texts()

    def _fit_texts(self) -> None:
        metrics, width = self.fontMetrics(), self.viewport().width() - 12
        for line in filter(self._lines.is_text, range(self._lines.rowCount())):
            text = self._lines.index(line, 0).data()
            needed = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height()
            self.setRowHeight(line, min(needed, _TEXT_LINES * metrics.lineSpacing()) + 4)

    def _select_points(self) -> None:
        if self._lines.document is self._session.document:
            lines = self.selectionModel().selectedRows()
            self._session.select(sorted({self._lines.row_of(line.row()) for line in lines}))
