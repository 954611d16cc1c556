"""The table of links. It reads the document's arrays, and its selection is the canvas's."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from knnlab.analysis.link_study import Measures, link_name
from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.document.run import Run
from knnlab.i18n import Text, msg, number, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import tooltip
from knnlab.ui.widgets.table import (
    Index,
    ItemRole,
    LineTable,
    PatientEditors,
    Sizing,
    TableModel,
    TypedKeys,
    in_full,
)
from knnlab.ui.widgets.typed import typed_number

Flag = Qt.ItemFlag
_TICK_BOX_WIDTH = 30  # with the cell's margins
_ELIDE = Qt.TextElideMode.ElideMiddle


class LinkColumn(IntEnum):
    LINK = 0
    WEIGHT = 1
    OUTCOME = 2
    INFORMATIVENESS = 3
    COHERENCE = 4


@dataclass(frozen=True)
class LinkSorting:
    column: LinkColumn = LinkColumn.LINK
    direction: Qt.SortOrder = Qt.SortOrder.AscendingOrder


_TIPS: dict[Text, Text] = {
    msg("Link"): msg("= is a must-link, ≠ a cannot-link. Untick a link to switch it off."),
    msg("Weight"): msg("What breaking the link costs a soft method. Hard methods keep every link."),
    msg("Result"): msg(
        "Whether the result keeps the link. One that a soft method breaks may be wrong."
    ),
    msg("Inform."): msg("Informativeness: the share of 20 runs without links that break this one."),
    msg("Coher."): msg(
        "Coherence: the share of links of the other kind that this one does not overlap."
    ),
}


class LinkModel(TableModel):
    titles = tuple(_TIPS)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.document = session.document
        self.order: Ints = np.arange(len(self.document.links))  # the link on each line
        self._values: dict[LinkColumn, Floats] = {}  # one a link; NaN where there is none
        self._outdated = False
        self._sorted_by: Floats | None = None
        self._run: Run | None = None

    def follow(self, measures: Measures | None) -> None:
        """Show the session's document and run. Measures of the same pairs stay on, greyed."""
        before, self.document = self.document, self._session.document
        links = self.document.links
        same_pairs = np.array_equal(before.links.pairs, links.pairs)
        if not same_pairs:
            self._values = {}
        self._values[LinkColumn.WEIGHT] = links.weights
        self._follow_run()
        self._outdated = measures is None or not measures.are_of(self.document)
        if measures is not None and not self._outdated:
            self._values[LinkColumn.INFORMATIVENESS] = measures.each_informativeness
            self._values[LinkColumn.COHERENCE] = measures.each_coherence
        self._arrange(keep_order=same_pairs)

    def _follow_run(self) -> None:
        run = self._session.run
        if run is None or run.result is None or not self.document.settings.method.gives_labels:
            self._values.pop(LinkColumn.OUTCOME, None)
        elif run is not self._run or LinkColumn.OUTCOME not in self._values:
            links, labels = self.document.links, run.prepared.by_document_row(run.result.labels)
            first, second = (labels >= 0)[links.pairs].T
            judged = links.active & first & second
            self._values[LinkColumn.OUTCOME] = np.where(judged, links.broken_by(labels), np.nan)
        self._run = run

    @property
    def broken(self) -> Ints:
        return np.flatnonzero(self._values.get(LinkColumn.OUTCOME, np.empty(0)) == 1)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._session.set_panel_state(LinkSorting(LinkColumn(max(column, 0)), order))
        self._arrange(keep_order=False)

    def _arrange(self, *, keep_order: bool) -> None:
        """Sort the lines. They do not move while the values to sort by are being computed."""
        sorting = self._session.panel_state(LinkSorting)
        count = len(self.document.links)
        sign = 1 if sorting.direction is Qt.SortOrder.AscendingOrder else -1
        values = self._values.get(sorting.column)
        if values is not None and np.isnan(values).all():
            values = None
        if keep_order and (values is None or values is self._sorted_by):
            order = self.order
        elif values is None:
            order = np.arange(count)[::sign]
        else:
            order = np.argsort(sign * values, kind="stable")
        self._sorted_by = values
        if not np.array_equal(order, self.order):
            self.beginResetModel()
            self.order = order
            self.endResetModel()
        else:
            self.redraw()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == ItemRole.InitialSortOrderRole and section != LinkColumn.LINK:
            return Qt.SortOrder.DescendingOrder.value  # the broken and the informative come first
        if role == ItemRole.ToolTipRole:
            return tooltip(_TIPS[self.titles[section]])
        return super().headerData(section, orientation, role)

    def flags(self, index: Index) -> Flag:
        flags = Flag.ItemIsEnabled | Flag.ItemIsSelectable
        if index.column() == LinkColumn.LINK:
            return flags | Flag.ItemIsUserCheckable
        return flags | Flag.ItemIsEditable if index.column() == LinkColumn.WEIGHT else flags

    def data(self, index: Index, role: int = 0) -> Any:
        position, column = int(self.order[index.row()]), LinkColumn(index.column())
        links = self.document.links
        match role:
            case ItemRole.DisplayRole:
                return self._text(position, column)
            case ItemRole.EditRole if column is LinkColumn.WEIGHT:
                return in_full(float(links.weights[position]))
            case ItemRole.CheckStateRole if column is LinkColumn.LINK:
                return Qt.CheckState.Checked if links.active[position] else Qt.CheckState.Unchecked
            case ItemRole.UserRole:
                first, second = map(self.document.name, links.pairs[position])
                return first, "=" if links.must[position] else "≠", second
            case ItemRole.ToolTipRole if column is LinkColumn.LINK:
                return tooltip(self._in_words(position))
            case ItemRole.AccessibleTextRole if column is LinkColumn.LINK:
                return str(self._in_words(position))
            case ItemRole.TextAlignmentRole if column is not LinkColumn.LINK:
                return Qt.AlignmentFlag.AlignCenter
            case ItemRole.ForegroundRole:
                return self._colour(position, column)
        return None

    def _value(self, position: int, column: LinkColumn) -> float:
        return float(self._values[column][position]) if column in self._values else np.nan

    def _text(self, position: int, column: LinkColumn) -> str:
        if column is LinkColumn.LINK:
            return link_name(self.document, position)
        if np.isnan(value := self._value(position, column)):
            return ""
        if column is LinkColumn.OUTCOME:
            return tr("broken") if value else tr("kept")
        return number(value, "" if column is LinkColumn.WEIGHT else ".0%")

    def _in_words(self, position: int) -> Text:
        a, b = (self.document.name(row) for row in self.document.links.pairs[position])
        if self.document.links.must[position]:
            return msg("Must-link: {a} and {b} belong in the same cluster.", a=a, b=b)
        return msg("Cannot-link: {a} and {b} belong in different clusters.", a=a, b=b)

    def _colour(self, position: int, column: LinkColumn) -> QColor | None:
        theme = self._session.appearance.theme
        if column is LinkColumn.OUTCOME and self._value(position, column) == 1:
            return QColor(theme.bad)
        outdated = self._outdated and column >= LinkColumn.INFORMATIVENESS
        return QColor(theme.muted) if outdated or not self.document.links.active[position] else None

    def setData(self, index: Index, value: Any, role: int = ItemRole.EditRole) -> bool:
        """Switch or weigh a link, and all the selected links if it is one of them."""
        session, position = self._session, int(self.order[index.row()])
        selected, document = session.selection.links, session.document
        which = selected if position in selected else np.array([position])
        if role == ItemRole.CheckStateRole:
            active = Qt.CheckState(value) is Qt.CheckState.Checked
            title = msg("Switch links on") if active else msg("Switch links off")
            session.edit(title, edits.change_links(document, which, active=active))
            return True
        try:
            if (weight := typed_number(value)) <= 0:
                raise InputError(msg("A weight must be above 0. Untick a link to switch it off."))
        except InputError as error:
            session.say(error.message)
            return False
        if (document.links.weights[which] != weight).any():
            session.edit(msg("Weigh links"), edits.change_links(document, which, weights=weight))
        return True


class _WeightDelegate(PatientEditors):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setStyleSheet("padding: 0; border-radius: 0; min-height: 0;")
        editor.setAccessibleName(tr("Weight"))
        return editor


class _LinkDelegate(QStyledItemDelegate):
    """Shortens the two names, and never the sign between them."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        metrics = option.fontMetrics
        room = option.rect.width() - _TICK_BOX_WIDTH
        if metrics.horizontalAdvance(option.text) > room:
            first, sign, second = index.data(ItemRole.UserRole)
            half = (room - metrics.horizontalAdvance(sign)) // 2
            names = (metrics.elidedText(name, _ELIDE, half) for name in (first, second))
            option.text = sign.join(names)


class LinkTable(LineTable):
    def __init__(self, session: Session) -> None:
        links = LinkModel(session)
        super().__init__(tr("Links"), links)
        links.setParent(self)
        self.links, self._session = links, session
        self.setItemDelegateForColumn(LinkColumn.WEIGHT, _WeightDelegate(self))
        self.setItemDelegateForColumn(LinkColumn.LINK, _LinkDelegate(self))
        self.setShowGrid(False)
        header = self.horizontalHeader()
        header.setSectionResizeMode(LinkColumn.LINK, Sizing.Stretch)
        for column in list(LinkColumn)[1:]:
            title = links.headerData(column, Qt.Orientation.Horizontal)
            margin = 16 if column >= LinkColumn.INFORMATIVENESS else 10  # room for a sort arrow
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(title) + margin)
        self._show_sorting()
        self.setSortingEnabled(True)
        session.watch(self._show_sorting, LinkSorting)
        self.picked.connect(self._share_selection)
        links.modelReset.connect(self.mirror_selection)
        TypedKeys(self, self._begins_a_weight)

    def _begins_a_weight(self, key: QKeyEvent) -> bool:
        return key.text().isdecimal() and self.currentIndex().column() == LinkColumn.WEIGHT

    def _show_sorting(self) -> None:
        sorting = self._session.panel_state(LinkSorting)
        self.horizontalHeader().setSortIndicator(sorting.column, sorting.direction)

    def _share_selection(self, lines: Bools) -> None:
        self._session.select(links=np.sort(self.links.order[lines]))

    def mirror_selection(self) -> None:
        if self.links.document is self._session.document:
            chosen = np.zeros(len(self.links.order), dtype=bool)
            chosen[self._session.selection.links] = True
            self.show_selection(chosen[self.links.order])
