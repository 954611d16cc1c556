"""The document as a table model that reads its arrays a cell at a time, whatever their size."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor

from knnlab.core.arrays import NONE
from knnlab.core.errors import InputError
from knnlab.i18n import msg, number, tr
from knnlab.scene.appearance import channels
from knnlab.ui.canvas.icons import class_icon
from knnlab.ui.panels.data_fields import fields_of
from knnlab.ui.panels.table import Index, in_full
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import tooltip

Role, Flag, Align = Qt.ItemDataRole, Qt.ItemFlag, Qt.AlignmentFlag
_NO_PARENT = QModelIndex()
_ROLES = frozenset(
    (
        Role.DisplayRole,
        Role.EditRole,
        Role.ToolTipRole,
        Role.TextAlignmentRole,
        Role.BackgroundRole,
        Role.ForegroundRole,
    )
)


def _in_short(value: float) -> str:
    return "" if math.isnan(value) else number(value, ".6g" if abs(value) < 1e5 else ".12g")


class DataModel(QAbstractTableModel):
    answered = Signal(object)  # to something typed: why it is refused, or "" if it is taken

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.document, self.fields = session.document, fields_of(session)

    def follow_document(self) -> None:
        before, after, fields = self.document, self._session.document, fields_of(self._session)
        same_titles = [each.title for each in fields] == [each.title for each in self.fields]
        if same_titles and (before.ids is after.ids or np.array_equal(before.ids, after.ids)):
            self.document, self.fields = after, fields
            self._changed(0, len(fields) - 1)
        else:
            self.beginResetModel()
            self.document, self.fields = after, fields
            self.endResetModel()

    def follow_step(self) -> None:
        column = next(column for column, field in enumerate(self.fields) if field.is_result)
        self._changed(column, column)

    def _changed(self, first: int, last: int) -> None:
        if len(self.document):
            self.dataChanged.emit(self.index(0, first), self.index(len(self.document) - 1, last))

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.document)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        field = self.fields[section]
        if role == Role.TextAlignmentRole:
            return Align.AlignVCenter | (Align.AlignRight if field.is_feature else Align.AlignLeft)
        if role == Role.ToolTipRole:
            return tooltip(field.title)
        return field.title if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Flag.ItemIsEnabled | Flag.ItemIsSelectable
        editable = index.isValid() and self.fields[index.column()].write is not None
        return flags | Flag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field, row, appearance = self.fields[index.column()], index.row(), self._session.appearance
        if role == Role.DecorationRole and field.is_class:
            label = int(self.document.labels[row])
            return None if label == NONE else class_icon(appearance, self.document.classes, label)
        if role not in _ROLES:
            return None
        cell = field.read(self.document, row)
        if isinstance(cell, str):
            if role == Role.ToolTipRole:
                return tooltip(cell)
            return cell if role in (Role.DisplayRole, Role.EditRole) else None
        if role == Role.TextAlignmentRole:
            return Align.AlignVCenter | Align.AlignRight
        if role == Role.EditRole:
            return in_full(cell)
        if math.isnan(cell) and field.is_feature:
            return self._missing(role)
        if role == Role.ToolTipRole:
            return tooltip(in_full(cell))
        return _in_short(cell) if role == Role.DisplayRole else None

    def _missing(self, role: int) -> Any:
        bad = self._session.appearance.theme.bad
        if role == Role.ToolTipRole:
            return tooltip(tr("This value is missing."))
        if role == Role.BackgroundRole:
            return QColor(*channels(bad)[:3], 36)
        return QColor(bad) if role == Role.ForegroundRole else "?"

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        write, session = self.fields[index.column()].write, self._session
        if write is None or self.document is not session.document:
            return False
        if value != self.data(index, Role.EditRole):
            try:
                session.edit(msg("Edit a cell"), write(self.document, index.row(), value))
            except InputError as error:
                self.answered.emit(error.message)
                return False
        self.answered.emit("")
        return True
