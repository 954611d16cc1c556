"""The table of the Data tab. It reads the document's arrays a cell at a time, at any size."""

import math
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QStyleOptionViewItem, QWidget
from shiboken6 import isValid

from knnlab.core.arrays import NONE, Bools, Ints
from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.document.sources import Content
from knnlab.i18n import msg, number, tr
from knnlab.ui.canvas.painter import class_icon
from knnlab.ui.data.fields import (
    CLASS,
    RESULT,
    ROLE,
    DataField,
    TypedTexts,
    fields_of,
    result_field,
    retype,
)
from knnlab.ui.data.order import DataOrder, listed_rows
from knnlab.ui.state.runner import RunState
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import tint, tooltip
from knnlab.ui.widgets.row_preview import row_icon
from knnlab.ui.widgets.table import (
    Index,
    ItemRole,
    LineTable,
    PatientEditors,
    TableModel,
    TypedKeys,
    in_full,
)

Flag, Align = Qt.ItemFlag, Qt.AlignmentFlag
PICTURE_SIDE = 32
_MOST_ICONS = 500
_LISTING = "listing"
_TEXT_ROLES = (ItemRole.DisplayRole, ItemRole.EditRole, ItemRole.ToolTipRole)
_STYLE_ROLES = (ItemRole.TextAlignmentRole, ItemRole.BackgroundRole, ItemRole.ForegroundRole)
_COMMAND_MODIFIERS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_EDITING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Backspace)


def _in_short(value: float) -> str:
    return "" if math.isnan(value) else number(value, ".6g" if abs(value) < 1e5 else ".12g")


class DataModel(TableModel):
    """The fields of the `rows` that are listed, which a worker sorts and filters."""

    answered = Signal(object)  # to something typed: why it is refused, or "" if it is taken
    relisted = Signal()  # the worker has changed the rows

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.document, self.fields = session.document, fields_of(session)
        self.titles = [each.title for each in self.fields]
        self.rows: Ints = np.arange(len(self.document))
        self._icons: dict[int, QIcon | None] = {}
        session.watch(self.redraw, TypedTexts)

    @property
    def order(self) -> DataOrder:
        return self._session.panel_state(DataOrder)

    def follow_document(self) -> None:
        before, after, rows = self.document, self._session.document, self.rows
        if not self.order:
            rows = np.arange(len(after))
        elif before.ids is not after.ids:  # until the worker answers, those that were listed
            places = np.searchsorted(after.ids, before.ids)
            remains = np.append(after.ids, NONE)[places] == before.ids
            rows = places[rows[remains[rows]]]
        self._icons.clear()
        self._show(after, fields_of(self._session), rows)
        self._relist()

    def follow_step(self) -> None:
        if self.document is self._session.document:
            result = result_field(self._session)
            fields = [result if each.key == RESULT else each for each in self.fields]
            self._show(self.document, fields, self.rows)
            if self._goes_by_result() or self.order.search:
                self._relist()

    def field(self, key: str) -> DataField:
        return next(each for each in self.fields if each.key == key)

    def _goes_by_result(self) -> bool:
        return RESULT in (self.order.sort, *(self.order.group or ()))

    def _relist(self) -> None:
        document, jobs = self.document, self._session.jobs
        is_waiting = self._session.display.run_state is RunState.RUNNING
        if not self.order or (self._goes_by_result() and is_waiting):
            jobs.drop(_LISTING)
            return

        def done(rows: Ints) -> None:
            if isValid(self) and self.document is document and not np.array_equal(rows, self.rows):
                self._show(document, self.fields, rows)
                self.relisted.emit()

        jobs.submit(_LISTING, partial(listed_rows, document, self.fields, self.order), done)

    def _show(self, document: Document, fields: list[DataField], rows: Ints) -> None:
        titles = [each.title for each in fields]
        has_same_rows = np.array_equal(self.document.ids[self.rows], document.ids[rows])
        if titles == self.titles and has_same_rows:
            self.document, self.fields, self.rows = document, fields, rows
            self.redraw()
        else:
            self.beginResetModel()
            self.document, self.fields, self.rows, self.titles = document, fields, rows, titles
            self.endResetModel()

    def _picture(self, row: int) -> QIcon | None:
        if row not in self._icons:
            if len(self._icons) > _MOST_ICONS:
                self._icons.clear()
            self._icons[row] = row_icon(self.document, row, PICTURE_SIDE)
        return self._icons[row]

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == ItemRole.TextAlignmentRole:
            side = Align.AlignRight if self.fields[section].holds_numbers else Align.AlignLeft
            return Align.AlignVCenter | side
        if role == ItemRole.ToolTipRole:
            return tooltip(self.titles[section])
        return super().headerData(section, orientation, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Flag.ItemIsEnabled | Flag.ItemIsSelectable
        editable = index.isValid() and self.fields[index.column()].write is not None
        return flags | Flag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        field, row = self.fields[index.column()], int(self.rows[index.row()])
        if role == ItemRole.DecorationRole and index.column() == 0:
            return self._picture(row)
        if role == ItemRole.DecorationRole and field.key == CLASS:
            appearance = self._session.appearance
            label = int(self.document.labels[row])
            return None if label == NONE else class_icon(appearance, self.document.classes, label)
        if role not in _TEXT_ROLES and role not in _STYLE_ROLES:
            return None
        cell = field.read(self.document, row)
        if field.is_text:
            cell = self._session.panel_state(TypedTexts).by_id.get(self.document.ids[row], cell)
        if isinstance(cell, str):
            if role == ItemRole.ToolTipRole:
                return tooltip(cell)
            return cell if role in _TEXT_ROLES else None
        if role == ItemRole.TextAlignmentRole:
            return Align.AlignVCenter | Align.AlignRight if field.holds_numbers else None
        if role == ItemRole.EditRole:
            return in_full(cell)
        if math.isnan(cell) and field.is_feature:
            return self._missing(role)
        if role == ItemRole.ToolTipRole:
            return tooltip(in_full(cell))
        return _in_short(cell) if role == ItemRole.DisplayRole else None

    def _missing(self, role: int) -> Any:
        bad = self._session.appearance.theme.bad
        if role == ItemRole.ToolTipRole:
            return tooltip(tr("This value is missing."))
        if role == ItemRole.BackgroundRole:
            return tint(bad, 36 / 255)
        return QColor(bad) if role == ItemRole.ForegroundRole else "?"

    def setData(self, index: Index, value: Any, role: int = ItemRole.EditRole) -> bool:
        field, session = self.fields[index.column()], self._session
        if field.write is None or self.document is not session.document:
            return False
        row, is_new = int(self.rows[index.row()]), value != self.data(index, ItemRole.EditRole)
        if is_new and field.is_text and self.document.source.reads is Content.TEXT:
            typed = session.panel_state(TypedTexts).by_id
            retype(session, {**typed, int(self.document.ids[row]): value})
        elif is_new:
            try:
                session.edit(msg("Edit a cell"), field.write(self.document, row, value))
            except InputError as error:
                self.answered.emit(error.message)
                return False
        self.answered.emit("")
        return True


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
