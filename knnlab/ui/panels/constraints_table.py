"""The table of links, whose selection is the canvas's."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from knnlab.i18n import tr
from knnlab.ui.panels.constraints_model import WEIGHTS, Column, Index, LinkModel
from knnlab.ui.session import Session

# Qt is slow with a selection in many pieces; past this the table shows only the first ones.
MOST_RANGES = 1000


class _WeightDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QDoubleSpinBox(parent, decimals=3, frame=False)
        editor.setRange(*WEIGHTS)
        editor.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        editor.setAccessibleName(tr("Weight"))
        return editor


class LinkTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._mirroring = False
        self.links = LinkModel(session, self)
        self.setModel(self.links)
        self.setAccessibleName(tr("Links"))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setItemDelegateForColumn(Column.WEIGHT, _WeightDelegate(self))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setMinimumHeight(4 * self.fontMetrics().height())
        self._set_up_headers()
        self.selectionModel().selectionChanged.connect(self._share_selection)
        self.links.modelReset.connect(self.mirror_selection)

    def _set_up_headers(self) -> None:
        lines, columns = self.verticalHeader(), self.horizontalHeader()
        lines.hide()
        lines.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        lines.setDefaultSectionSize(self.fontMetrics().height() + 6)
        # A header that shares the selection asks about every selected cell whenever it paints.
        columns.setSelectionModel(QItemSelectionModel(self.links, self))
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        columns.setSectionResizeMode(Column.LINK, QHeaderView.ResizeMode.Stretch)
        for column in list(Column)[1:]:
            title = self.links.headerData(column, Qt.Orientation.Horizontal)
            columns.resizeSection(column, self.fontMetrics().horizontalAdvance(title) + 20)
        columns.setSortIndicator(Column.LINK, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)

    def _share_selection(self) -> None:
        if self._mirroring:
            return
        chosen = np.zeros(len(self.links.order), dtype=bool)
        for part in self.selectionModel().selection():
            chosen[self.links.order[part.top() : part.bottom() + 1]] = True
        self._mirroring = True
        self._session.select(links=np.flatnonzero(chosen))
        self._mirroring = False

    def mirror_selection(self) -> None:
        if self._mirroring or self.links.document is not self._session.document:
            return
        chosen = np.zeros(len(self.links.order), dtype=bool)
        chosen[self._session.selection.links] = True
        bounds = np.flatnonzero(np.diff(chosen[self.links.order], prepend=False, append=False))
        selection = QItemSelection()
        for top, end in bounds.reshape(-1, 2)[:MOST_RANGES].tolist():
            selection.select(self.links.index(top, 0), self.links.index(end - 1, len(Column) - 1))
        model, flags = self.selectionModel(), QItemSelectionModel.SelectionFlag
        self._mirroring = True
        model.select(selection, flags.ClearAndSelect)
        if len(bounds) and not selection.contains(self.currentIndex()):
            model.setCurrentIndex(self.links.index(int(bounds[0]), 0), flags.NoUpdate)
        self._mirroring = False
