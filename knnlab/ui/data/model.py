"""The cells of the Data tab, read from the document's arrays one at a time, at any size."""

import math
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon
from shiboken6 import isValid

from knnlab.core.arrays import NONE, Ints
from knnlab.core.errors import InputError
from knnlab.document.model import Document
from knnlab.document.sources import Content
from knnlab.i18n import msg, number, tr
from knnlab.ui.canvas.painter import class_icon
from knnlab.ui.data.fields import (
    CLASS,
    RESULT,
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
    TableModel,
    in_full,
)

Flag, Align = Qt.ItemFlag, Qt.AlignmentFlag
PICTURE_SIDE = 32
_MOST_ICONS = 500
_LISTING = "listing"
_TEXT_ROLES = (ItemRole.DisplayRole, ItemRole.EditRole, ItemRole.ToolTipRole)
_STYLE_ROLES = (ItemRole.TextAlignmentRole, ItemRole.BackgroundRole, ItemRole.ForegroundRole)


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
