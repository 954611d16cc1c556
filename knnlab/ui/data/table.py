"""The table of the Data tab: its editors, keys, sorting and selection."""

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QStyleOptionViewItem, QWidget

from knnlab.core.arrays import Bools, Ints
from knnlab.document import edits
from knnlab.i18n import msg, tr
from knnlab.ui.data.fields import (
    CLASS,
    ROLE,
    DataField,
)
from knnlab.ui.data.model import PICTURE_SIDE, DataModel
from knnlab.ui.data.order import DataOrder
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import style_popup
from knnlab.ui.widgets.table import (
    Index,
    ItemRole,
    LineTable,
    PatientEditors,
    TypedKeys,
)

_COMMAND_MODIFIERS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_EDITING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Backspace)


def _is_for_the_table(key: QKeyEvent) -> bool:
    is_own = bool(key.text()) or key.key() in (Qt.Key.Key_Insert, Qt.Key.Key_Delete)
    return is_own and key.key() != Qt.Key.Key_Escape and not key.modifiers() & _COMMAND_MODIFIERS


class _Editors(PatientEditors):
    """A list for a column that has choices; Qt's line of text for the others."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = index.model()
        assert isinstance(model, DataModel)
        field = model.fields[index.column()]
        if field.names is None:
            editor = super().createEditor(parent, option, index)
        else:
            editor = choices = QComboBox(parent, editable=field.key != ROLE)
            choices.addItems([*field.names] if field.key == ROLE else ["", *field.names])
            if (completer := choices.completer()) is not None:
                # Completing in place would turn a new name into an old one that it begins.
                completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
                completer.setCaseSensitivity(Qt.CaseSensitivity.CaseSensitive)
                style_popup(completer, parent)
        editor.setAccessibleName(field.title)
        return editor

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        super().updateEditorGeometry(editor, option, index)
        if isinstance(editor, QComboBox) and (table := editor.parentWidget()) is not None:
            width = max(editor.width(), editor.fontMetrics().horizontalAdvance("0") * 15)
            editor.resize(width, editor.height())
            editor.move(min(editor.x(), table.width() - width), editor.y())

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column() == 0 and not option.icon.isNull():
            option.decorationSize = QSize(PICTURE_SIDE, PICTURE_SIDE)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        super().setEditorData(editor, index)
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findText(index.data(ItemRole.EditRole)))
            if (line := editor.lineEdit()) is not None:
                line.selectAll()


class DataTable(LineTable):
    column_changed = Signal()

    def __init__(self, session: Session, model: DataModel) -> None:
        super().__init__(tr("Data"), model)
        self._session, self._model = session, model
        self.setItemDelegate(_Editors(self))
        self.setHorizontalScrollMode(LineTable.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.picked.connect(self._select)
        self._titles: list[object] = []
        self._column = 0  # of the cursor, which a reset of the model loses
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sectionClicked.connect(self._sort)
        TypedKeys(self, _is_for_the_table)

    @property
    def current_field(self) -> DataField | None:
        return self._model.fields[self._column] if self._column < len(self._model.fields) else None

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.column() != self._column:
            self._column = current.column()
            self.column_changed.emit()

    def _sort(self, position: int) -> None:
        """Sort by a column: rising, then falling, then back in the table's own order."""
        order, key = self._model.order, self._model.fields[position].key
        again, self._column = order.sort == key, position
        is_over = again and order.descending
        sort, descending = None if is_over else key, again and not is_over
        self._session.remember(DataOrder, sort=sort, descending=descending)

    def show_order(self) -> None:
        order, keys = self._model.order, [field.key for field in self._model.fields]
        way = Qt.SortOrder.DescendingOrder if order.descending else Qt.SortOrder.AscendingOrder
        position = keys.index(order.sort) if order.sort in keys else -1
        self.horizontalHeader().setSortIndicator(position, way)

    def _select(self, chosen: Bools) -> None:
        self._session.select(np.sort(self._model.rows[chosen]))

    @property
    def hides_rows(self) -> bool:
        return self._model.rowCount() < len(self._model.document)

    def keep_listed(self, rows: Ints) -> None:
        """Select those of these rows that are listed, so that no command reaches a hidden one."""
        self._session.select(np.intersect1d(rows, self._model.rows))

    def follow_selection(self) -> None:
        chosen = np.zeros(len(self._model.document), dtype=bool)
        chosen[self._session.selection.rows] = True
        self.show_selection(chosen[self._model.rows], self._column)

    def fit_columns(self) -> None:
        """Size the columns from their titles and a few rows: every cell would take seconds."""
        model, titles = self._model, self._model.titles
        side = PICTURE_SIDE if model.document.has_pictures else 0
        if [side, *titles] == self._titles:
            return
        self._titles, width = [side, *titles], self.fontMetrics().horizontalAdvance
        lines = 2 if model.fields[0].is_text else 1
        self.setWordWrap(lines > 1)
        height = max(lines * self.fontMetrics().lineSpacing() + 6, side + 4)
        self.verticalHeader().setDefaultSectionSize(height)
        rows = range(0, model.rowCount(), max(1, model.rowCount() * len(titles) // 400))
        for position, field in enumerate(model.fields):
            texts = [f"{field.title}▾ ", "−0.000000" if field.holds_numbers else "X000"]
            texts += [model.data(model.index(line, position)) for line in rows]
            texts += (field.names or ())[:20]
            widest = min(max(map(width, texts)), width("0") * (26 if field.is_text else 18))
            icon = side + 4 if side and position == 0 else 20 if field.key == CLASS else 0
            self.setColumnWidth(position, widest + icon + 12)

    def add_row(self) -> None:
        document = self._session.document
        blank = np.full(len(document.features), np.nan)
        self._session.set_panel_state(DataOrder())  # or the new row might not be listed
        self._session.edit(msg("Add a point"), edits.add_points(document, blank))
        are_typed = [each.is_feature or each.is_text for each in self._model.fields]
        self._go_to(len(document), are_typed.index(True))
        self.edit(self.currentIndex())

    def delete_rows(self) -> None:
        """Delete the selected rows that are listed, and go to the row that takes their place."""
        lines = np.flatnonzero(np.isin(self._model.rows, self._session.selection.rows))
        if len(lines):
            self._session.apply(msg("Delete"), edits.delete_points, self._model.rows[lines])
            self._go_to(min(int(lines[0]), self._model.rowCount() - 1), self._column)

    def _go_to(self, line: int, position: int) -> None:
        self.setFocus()
        self._session.select([self._model.rows[line]] if line >= 0 else [])
        self.setCurrentIndex(self._model.index(line, position))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the current row in sight when a message about it appears below."""
        super().resizeEvent(event)
        if event.size().height() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        idle = self.state() != LineTable.State.EditingState
        if idle and event.key() == Qt.Key.Key_Insert:
            self.add_row()
        elif idle and event.key() == Qt.Key.Key_Delete:
            self.delete_rows()
        elif idle and event.key() in _EDITING_KEYS:
            if self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
                self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)
