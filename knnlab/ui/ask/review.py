"""The two pages that look back: the clusters so far, to name, and the answers, to change."""

from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QObject, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QListView, QTableWidget, QTableWidgetItem, QWidget

from knnlab.analysis.answers import AnswerProgress, short_name
from knnlab.core.arrays import NONE, Ints
from knnlab.document import edits
from knnlab.document.clusters import Partition, cluster_names
from knnlab.document.view import blind_name
from knnlab.i18n import msg, number, tr
from knnlab.scene.rows.words import row_text
from knnlab.ui.ask.loop import QuestionLoop
from knnlab.ui.ask.question import PairView, SingleClickButton
from knnlab.ui.canvas.painter import cluster_icon
from knnlab.ui.state import cluster_edits, editing
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, describe, enable, label, tooltip
from knnlab.ui.widgets.layout import column, row
from knnlab.ui.widgets.panel import Panel
from knnlab.ui.widgets.row_preview import row_icon
from knnlab.ui.widgets.table import Index, ItemRole, Selecting, Sizing, TypedKeys, set_up_table

_ICON_SIDE = 22


class ClusterColumn(IntEnum):
    NAME = 0
    EXAMPLE = 1
    SIZE = 2


class _ClusterTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__(0, len(ClusterColumn))
        pitch = max(self.fontMetrics().height(), _ICON_SIDE) + 3
        set_up_table(self, tr("Clusters"), pitch, Selecting.SingleSelection)
        self.setHorizontalHeaderLabels([tr("Name"), tr("Example"), tr("Points")])
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setIconSize(QSize(_ICON_SIDE, _ICON_SIDE))
        self.setShowGrid(False)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.resizeSection(ClusterColumn.NAME, 104)
        header.setSectionResizeMode(ClusterColumn.EXAMPLE, Sizing.Stretch)
        header.setSectionResizeMode(ClusterColumn.SIZE, Sizing.ResizeToContents)
        self.currentCellChanged.connect(self._stay_on_names)
        TypedKeys(self, _begins_a_name)

    def _stay_on_names(self, line: int, place: int) -> None:
        if place > ClusterColumn.NAME:
            self.setCurrentCell(line, ClusterColumn.NAME)


def _begins_a_name(key: QKeyEvent) -> bool:
    commands = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    return key.text().isalnum() and not key.modifiers() & commands


class ClustersPage(Panel):
    def __init__(self, session: Session, loop: QuestionLoop) -> None:
        super().__init__(session, "selection")
        self._loop = loop
        self._partition: Partition | None = None
        self._clusters: list[int] = []  # of each line
        self._names: list[str] = []
        self.table = _ClusterTable()
        self.table.itemChanged.connect(self._rename)
        self.table.itemSelectionChanged.connect(self.refresh_if_shown)
        tip = tr("Put the selected points into the chosen cluster.")
        self.put = button(tr("Put the selection"), tip, self._put_selection)
        tip = tr("Turn the clusters into classes, and go to KNN.")
        self.classes = button(tr("Make classes"), tip, self._make_classes)
        hint = label(tr("Type on a cluster to name it."), "muted", wrap=True)
        self.setLayout(column(hint, self.table, row(self.put, self.classes)))
        loop.changed.connect(self.refresh_if_shown)

    @property
    def _chosen(self) -> int | None:
        lines = self.table.selectionModel().selectedRows()
        return self._clusters[lines[0].row()] if lines else None

    def refresh(self) -> None:
        session, progress = self._session, self._loop.progress
        partition = None if progress is None else progress.partition
        names = [] if partition is None else cluster_names(session.document, partition.labels)
        # A result that arrives meanwhile must not wipe out a name being typed.
        is_typing = partition is not None and self.table.state() is self.table.State.EditingState
        if names != self._names or (partition is not self._partition and not is_typing):
            self._partition, self._names = partition, names
            with QSignalBlocker(self.table):
                self._fill()
        no_clusters = None if partition else msg("There are no clusters yet.")
        unchosen = no_clusters or (msg("Choose a cluster first.") if self._chosen is None else None)
        enable(self.put, unchosen or editing.needs_points(session))
        enable(self.classes, no_clusters)

    def _fill(self) -> None:
        document, partition = self._session.document, self._partition
        self._clusters = [] if partition is None else sorted(partition.representatives)
        self.table.setRowCount(len(self._clusters))
        if partition is None:
            return
        sizes = np.bincount(partition.labels[partition.labels != NONE])
        for line, cluster in enumerate(self._clusters):
            example = partition.representatives[cluster]
            words = row_text(document, example) or blind_name(document, example)
            name, shown, size = (self._item(line, place) for place in ClusterColumn)
            name.setText(self._names[cluster])
            name.setIcon(cluster_icon(self._session.appearance, cluster))
            shown.setText(words)
            shown.setToolTip(tooltip(words))
            shown.setData(ItemRole.DecorationRole, row_icon(document, example, _ICON_SIDE))
            size.setText(number(int(sizes[cluster]), "d"))
            size.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def _item(self, line: int, place: ClusterColumn) -> QTableWidgetItem:
        if (item := self.table.item(line, place)) is None:
            self.table.setItem(line, place, item := QTableWidgetItem())
            if place is not ClusterColumn.NAME:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        return item

    def _rename(self, item: QTableWidgetItem) -> None:
        if self._partition is not None:
            self._names = []  # what was typed gives way to the name that it leads to
            cluster = self._clusters[item.row()]
            cluster_edits.rename(self._session, self._partition, cluster, item.text())
            self.refresh_if_shown()

    def _put_selection(self) -> None:
        if self._partition is not None:
            rows = self._session.selection.rows
            cluster_edits.put_into(self._session, self._partition, rows, self._chosen)

    def _make_classes(self) -> None:
        if self._partition is not None:
            cluster_edits.make_classes(self._session, self._partition)


class AnswerModel(QAbstractListModel):
    """The doubtful links, then the others from the latest."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.document = session.document
        self.order: Ints = np.empty(0, dtype=int)  # the link on each line
        self._doubtful = self._broken = self.order

    def follow(self, progress: AnswerProgress | None) -> None:
        self.beginResetModel()
        self.document = self._session.document
        links = self.document.links
        self._doubtful = self._broken = np.empty(0, dtype=int)
        if progress is not None and np.array_equal(progress.document.links.pairs, links.pairs):
            self._doubtful, self._broken = progress.doubtful_links, progress.broken_links
        latest = np.arange(len(links))[::-1]
        self.order = np.append(self._doubtful, latest[~np.isin(latest, self._doubtful)])
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def data(self, index: Index, role: int = 0) -> Any:
        position, links = int(self.order[index.row()]), self.document.links
        is_doubtful, theme = index.row() < len(self._doubtful), self._session.appearance.theme
        if role == ItemRole.ForegroundRole and (is_doubtful or not links.active[position]):
            return QColor(theme.bad if is_doubtful else theme.muted)
        if role != ItemRole.DisplayRole:
            return None
        first, second = (short_name(self.document, each) for each in links.pairs[position])
        text = f"{position + 1}.  {first} {'=' if links.must[position] else '≠'} {second}"
        if is_doubtful:
            text += " · " + (tr("overruled") if position in self._broken else tr("doubtful"))
        return text


class AnswersPage(QWidget):
    chosen_changed = Signal()

    def __init__(self, session: Session, loop: QuestionLoop) -> None:
        super().__init__()
        self._session, self._loop = session, loop
        self._progress: AnswerProgress | None = None
        self.answers = AnswerModel(session, self)
        self.list = QListView(uniformItemSizes=True)
        self.list.setModel(self.answers)
        self.list.setMinimumHeight(40)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(self.list, tr("Answers"), tr("The doubtful answers come first, then the latest."))
        self.list.selectionModel().currentChanged.connect(self._show_chosen)
        self.pair = PairView()
        tip = tr("Change this answer.")
        self.same = button(tr("Same"), tip, partial(self._change, True), checkable=True)
        self.different = button(tr("Different"), tip, partial(self._change, False), checkable=True)
        self.delete = SingleClickButton(tr("Delete"), tr("Take this answer back."), self._delete)
        buttons = row(self.same, self.different, self.delete)
        self.setLayout(column(self.list, self.pair, buttons, stretch={self.list: 1, self.pair: 1}))
        loop.changed.connect(self._refresh)

    @property
    def chosen(self) -> int | None:
        """The answer that the cursor is on, as a position in the document's links."""
        index = self.list.currentIndex()
        is_current = index.isValid() and self.answers.document is self._session.document
        return int(self.answers.order[index.row()]) if is_current else None

    def showEvent(self, event: QShowEvent) -> None:
        self._list(None)

    def _refresh(self) -> None:
        answers, document, index = self.answers, self._session.document, self.list.currentIndex()
        is_shown = answers.document is document and self._loop.progress is self._progress
        if self.isVisible() and not is_shown:
            stays = index.isValid() and len(answers.document.links) == len(document.links)
            self._list(int(answers.order[index.row()]) if stays else None)

    def _list(self, chosen: int | None) -> None:
        self._progress = self._loop.progress
        self.answers.follow(self._progress)
        line = 0 if chosen is None else int(np.argmax(self.answers.order == chosen))
        self.list.setCurrentIndex(self.answers.index(line))
        self._show_chosen()

    def _show_chosen(self) -> None:
        document, chosen = self._session.document, self.chosen
        if chosen is None:
            self.pair.clear()
        else:
            self.pair.show_rows(document, document.links.pairs[chosen].tolist())
        self.same.setChecked(chosen is not None and bool(document.links.must[chosen]))
        self.different.setChecked(chosen is not None and not document.links.must[chosen])
        for widget in (self.same, self.different, self.delete):
            enable(widget, msg("There are no answers yet.") if chosen is None else None)
        self.chosen_changed.emit()

    def _change(self, same: bool) -> None:
        document, chosen = self._session.document, self.chosen
        if chosen is not None and document.links.must[chosen] != same:
            self._session.edit(msg("Change an answer"), edits.flip_links(document, [chosen]))
        self._show_chosen()

    def _delete(self) -> None:
        if (chosen := self.chosen) is not None:
            self._session.apply(msg("Delete an answer"), edits.delete_links, [chosen])
