"""A table of whole lines that stays quick at a million, and whose selection is the canvas's."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from knnlab.core.arrays import Bools
from knnlab.i18n import Text, number

Index = QModelIndex | QPersistentModelIndex
ItemRole, Sizing = Qt.ItemDataRole, QHeaderView.ResizeMode
Selecting = QAbstractItemView.SelectionMode

# Qt is slow with a selection in many pieces; past this it is told only of those near the view.
MOST_RANGES = 200


def in_full(value: float) -> str:
    """The fewest digits that give the same float back."""
    forms = (f".{digits}g" for digits in (15, 16, 17))
    exact = next((form for form in forms if float(format(value, form)) == value), None)
    return "" if exact is None else number(value, exact)


def set_up_table(
    table: QTableView, name: Text, pitch: int, selecting: Selecting, *, is_headed: bool = False
) -> None:
    """Give a table lines `pitch` pixels high, with headers if it `is_headed`. Tab leaves it."""
    table.setAccessibleName(str(name))
    table.setSelectionMode(selecting)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    lines = table.verticalHeader()
    lines.setVisible(is_headed)
    lines.setMinimumSectionSize(1)
    lines.setDefaultSectionSize(pitch)


class TableModel(QAbstractTableModel):
    """A table with `titles` for its columns. A subclass gives `rowCount` and `data`."""

    titles: Sequence[Text] = ()

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == ItemRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return str(self.titles[section]) if is_title else None

    def redraw(self) -> None:
        """Tell the view that the cells have changed, but not the lines."""
        if count := self.rowCount():
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(self.titles) - 1))


class PatientEditors(QStyledItemDelegate):
    """Keeps what is being typed: Qt would put the cell's text back whenever a result arrives."""

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not (isinstance(editor, QLineEdit) and editor.isModified()):
            super().setEditorData(editor, index)


class TypedKeys(QObject):
    """Lets the keys that pass a test begin an edit in a table, though they are shortcuts too."""

    def __init__(self, table: QTableView, test: Callable[[QKeyEvent], bool]) -> None:
        super().__init__(table)
        self._test = test
        table.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_offered = event.type() == QEvent.Type.ShortcutOverride
        if is_taken := is_offered and isinstance(event, QKeyEvent) and self._test(event):
            event.accept()
        return is_taken


class LineTable(QTableView):
    picked = Signal(object)  # the user changed the selection: a truth value for each line

    def __init__(self, name: Text, model: QAbstractTableModel) -> None:
        super().__init__()
        self._chosen: Bools = np.zeros(0, dtype=bool)
        self._partial = False  # Qt does not hold the whole of `_chosen`
        self.setModel(model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        set_up_table(self, name, self.fontMetrics().height() + 6, Selecting.ExtendedSelection)
        self.setMinimumHeight(4 * self.fontMetrics().height())
        self.verticalHeader().setSectionResizeMode(Sizing.Fixed)
        # A header that shares the selection asks about every selected cell whenever it paints.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(model, self))
        self.selectionModel().selectionChanged.connect(self._share)
        self.verticalScrollBar().valueChanged.connect(self._select_around_the_view)

    @property
    def hides_rows(self) -> bool:
        """Whether a filter leaves some out."""
        return False

    def show_selection(self, chosen: Bools, column: int = 0) -> None:
        """Select these lines, and bring the first into sight unless the cursor is on one."""
        if np.array_equal(chosen, self._chosen) and np.array_equal(chosen, self._selected()):
            return
        self._chosen, current = chosen, self.currentIndex()
        if chosen.any() and not (current.isValid() and chosen[current.row()]):
            column = current.column() if current.isValid() else column
            first = self.model().index(int(chosen.argmax()), column)
            self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
        self._partial = True
        self._select_around_the_view()

    def _select_around_the_view(self) -> None:
        if not self._partial:
            return
        runs = np.flatnonzero(np.diff(self._chosen, prepend=False, append=False)).reshape(-1, 2)
        self._partial = len(runs) > MOST_RANGES
        first = max(0, int(np.searchsorted(runs[:, 1], self.rowAt(0))) - MOST_RANGES // 2)
        model, selection = self.model(), QItemSelection()
        for top, end in runs[first:][:MOST_RANGES].tolist() if self._partial else runs.tolist():
            selection.select(model.index(top, 0), model.index(end - 1, model.columnCount() - 1))
        # Qt says the same whether the user or the program has selected.
        self.selectionModel().selectionChanged.disconnect(self._share)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.selectionModel().selectionChanged.connect(self._share)

    def _selected(self) -> Bools:
        chosen = np.zeros(self.model().rowCount(), dtype=bool)
        selection = self.selectionModel().selection()
        for part in map(selection.at, range(selection.size())):
            chosen[part.top() : part.bottom() + 1] = True
        return chosen

    def pick_all(self) -> None:
        """Select every line, which also unselects the rows that the table does not list."""
        self.picked.emit(np.ones(self.model().rowCount(), dtype=bool))

    def _share(self) -> None:
        self._chosen, self._partial = self._selected(), False
        self.picked.emit(self._chosen)
