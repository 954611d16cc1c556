"""The Neighbours tab: the k nearest points of the pointer, of typed coordinates, or of a step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QScrollArea, QSizePolicy, QTableView, QWidget

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.exhibits import Overlay, Table
from knnlab.core.predictor import ExplainingPredictor
from knnlab.core.problem import Role
from knnlab.core.scaling import require_directions
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.document.space import Space, categories_by_position
from knnlab.i18n import Text, msg, number
from knnlab.scene.decision import trained
from knnlab.ui import widgets
from knnlab.ui.canvas.icons import class_icon
from knnlab.ui.state.session import Session
from knnlab.ui.typed import typed_point
from knnlab.ui.widgets import soon

KIND = "probe"
_LINES_IN_VIEW = 5  # however long the remarks under the table are
Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class TypedQuery:
    text: str = ""


@dataclass(frozen=True, eq=False)
class _Reading:
    """What the tab shows. Rows are the document's."""

    heading: Text = ""
    table: Table | None = None
    remarks: Text = ""
    overlays: tuple[Overlay, ...] = ()


def _as_point(parts: Sequence[object]) -> object:
    """The first few coordinates, with the separator of the reader's language."""
    shown = [*parts[:4], "…"] if len(parts) > 4 else parts
    return reduce(lambda a, b: msg("{coordinates}, {next}", coordinates=a, next=b), shown)


def _probe(document: Document, place: Floats | int, control: Control) -> _Reading:
    """`place` is a row, or values in the user's units."""
    predictor, space = trained(document)
    assert isinstance(predictor, ExplainingPredictor)
    values = space.values[place] if isinstance(place, int) else place
    if np.isnan(values).any():
        raise InputError(msg("This point has a missing value."))
    if space.scaler.to_unit:
        require_directions(values[None], lambda _: msg("the query"))
    control.check()
    why = predictor.explain(space.scaler.apply(values), document.name)
    answer = document.classes[why.label].name
    if not isinstance(place, int):
        parts: list[object] = list(values)
        for feature, names in categories_by_position(document).items():
            parts[feature] = names[int(space.scaler.with_whole_codes(values)[feature])]
        shown = _as_point(parts)
        heading = msg("A query at ({place}) gets “{label}”.", place=shown, label=answer)
    elif space.training[place]:
        heading = msg("A query on {name} gets “{label}”.", name=document.name(place), label=answer)
    else:
        heading = msg("{name} gets “{label}”.", name=document.name(place), label=answer)
    return _Reading(heading, why.table, why.remarks, why.overlays)


class _TableModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = Table("", (), ())
        self._icons: list[QIcon] = []

    def load(self, table: Table, icons: list[QIcon]) -> None:
        self.beginResetModel()
        self.table, self._icons = table, icons
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.cells)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.headers)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        cell = self.table.cells[index.row()][index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return number(cell) if isinstance(cell, float) else str(cell)
        if role == Qt.ItemDataRole.ToolTipRole:
            return widgets.tooltip(number(cell, ".17g") if isinstance(cell, float) else cell)
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 0 and self._icons:
            return self._icons[index.row()]
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        across = orientation is Qt.Orientation.Horizontal
        return str(self.table.headers[section] if across else section + 1)


class ProbePanel(QScrollArea):
    """It follows the pointer first, then the typed query, then the step, then the last probe."""

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self._last_place: Floats | int | None = None
        self._asked: tuple[object, ...] = ()
        self._document = session.document  # the one that the table speaks of
        self.field = QLineEdit(clearButtonEnabled=True)
        widgets.describe(
            self.field,
            msg("Coordinates of a query"),
            msg("One number for each feature, separated by spaces or semicolons."),
        )
        self.add = widgets.button(
            msg("Place"), msg("Add the typed query to the canvas, as a star."), self._add_query
        )
        self.heading = widgets.label(tone="heading", wrap=True)
        self.remarks = widgets.label(tone="muted", wrap=True)
        self._model = _TableModel(self)
        self.table = self._table_view()
        parts = widgets.row(self.field, self.add), self.heading, self.table, self.remarks
        self.setWidget(widgets.holder(layout := widgets.column(*parts, None, margin=4)))
        layout.setStretchFactor(self.table, 100)
        self.field.setText(session.panel_state(TypedQuery).text)
        self.field.textChanged.connect(self._keep_text)
        self.field.returnPressed.connect(self.add.click)
        session.watch(self._forget, "lab_number")
        session.watch(self._follow_document, "document")
        step = "picture.step", "picture.run", "playback.quiz"
        session.watch(self._refresh, "pointer", "pointer_row", *step, TypedQuery)

    def _keep_text(self, text: str) -> None:
        self._session.set_panel_state(TypedQuery(text))

    def _table_view(self) -> QTableView:
        view = QTableView(showGrid=False, wordWrap=False)
        view.setTabKeyNavigation(False)
        view.setIconSize(QSize(14, 14))
        widgets.describe(view, msg("Neighbours"), msg("Select a line to find its point."))
        view.setModel(self._model)
        view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ only at the end
        view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        view.verticalHeader().setMinimumSectionSize(1)
        view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 3)
        view.selectionModel().selectionChanged.connect(self._select_points)
        return view

    def showEvent(self, event: QShowEvent) -> None:
        # Hiding parts in the middle of the first showing would leave the panel at the wrong size.
        soon(self, self._refresh)

    def hideEvent(self, event: QHideEvent) -> None:
        self._asked = ()
        self._session.jobs.drop(KIND)
        self._session.set_probe(())

    def _forget(self) -> None:
        self._last_place = None
        self.field.clear()

    def _follow_document(self) -> None:
        place, width = self._last_place, len(self._session.document.features)
        if isinstance(place, int) or (place is not None and len(place) != width):
            self._last_place = None  # the row may now be another point
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session, document = self._session, self._session.document
        self.field.setPlaceholderText(
            str(msg("Type a query: {features}", features=_as_point(document.features)))
        )
        typed, fault = self._typed()
        widgets.enable(self.add, fault)
        display = session.display
        hovered = display.pointer if display.pointer_row is None else int(display.pointer_row)
        if not document.settings.method.explains:
            self._show_now(_Reading())
        elif display.playback.quiz:  # the probe would give the answer away
            self._show_now(self._of_step() or _Reading())
        elif hovered is not None:
            self._last_place = hovered
            self._ask(hovered, drawn=True)
        elif typed is not None:
            self._ask(typed, drawn=True)
        elif fault and self.field.text().strip():
            self._show_now(_Reading(remarks=fault))
        elif reading := self._of_step():
            self._show_now(reading)
        elif self._last_place is not None:
            self._ask(self._last_place, drawn=False)
        else:
            hint = msg(
                "Move the pointer over the canvas to see the k nearest points and their votes."
            )
            self._show_now(_Reading(remarks=hint))

    def _typed(self) -> tuple[Floats | None, Text | None]:
        """The coordinates in the field, or else what is wrong with them."""
        if not self.field.text().strip():
            return None, msg("Type the query’s coordinates first.")
        try:
            return np.array(typed_point(self.field.text(), self._session.document.features)), None
        except InputError as error:
            return None, error.message

    def _of_step(self) -> _Reading | None:
        run, step = self._session.run, self._session.step
        for table in step.exhibits if step else ():
            if isinstance(table, Table) and run is not None:
                rows = tuple(int(run.prepared.rows[row]) for row in table.rows)
                return _Reading(table.title, replace(table, rows=rows))
        return None

    def _ask(self, place: Floats | int, *, drawn: bool) -> None:
        document = self._session.document
        request = document, place if isinstance(place, int) else tuple(place), drawn
        if request == self._asked:
            return
        self._asked = request
        if not drawn:
            self._session.set_probe(())
        show = partial(self._show_reply, document)
        work = partial(_probe, document, place)
        self._session.jobs.submit(KIND, work, show, failed=self._show_error, late=show)

    def _show_reply(self, document: Document, reading: _Reading) -> None:
        """A late reply is shown too, so that a moving pointer does not starve the table."""
        if self._asked and document is self._session.document:
            self._show(reading if self._asked[-1] else replace(reading, overlays=()))

    def _show_error(self, error: InputError) -> None:
        self._show(_Reading(remarks=error.message))

    def _show_now(self, reading: _Reading) -> None:
        self._asked = ()
        self._session.jobs.drop(KIND)
        self._show(reading)

    def _show(self, reading: _Reading) -> None:
        session, table = self._session, reading.table or Table("", (), ())
        self._document = document = session.document
        labels = [int(document.labels[row]) for row in table.rows]
        icons = {
            each: class_icon(session.appearance, document.classes, each) for each in set(labels)
        }
        self._model.load(table, [icons[each] for each in labels])
        self._fit_table()
        self.table.setVisible(reading.table is not None)
        for label, text in ((self.heading, reading.heading), (self.remarks, reading.remarks)):
            label.setText(str(text))
            label.setVisible(bool(str(text)))
        session.set_probe(reading.overlays)

    def _fit_table(self) -> None:
        """The name and the class share the width that the numbers leave."""
        header, lines = self.table.horizontalHeader(), self.table.verticalHeader()
        for column in range(min(2, header.count())):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        height = min(lines.count(), _LINES_IN_VIEW) * lines.defaultSectionSize()
        self.table.setMinimumHeight(height + header.sizeHint().height() + 4)

    def _select_points(self) -> None:
        if self._document is self._session.document:
            lines = self.table.selectionModel().selectedRows()
            self._session.select(sorted(self._model.table.rows[line.row()] for line in lines))

    def _add_query(self) -> None:
        typed, _ = self._typed()
        if typed is not None:
            document = self._session.document
            typed = Space.of(document).scaler.with_whole_codes(typed)
            document = edits.add_points(document, typed, role=Role.QUERY)
            self._session.edit(msg("Add a query"), document)
            self._last_place = typed
            self.field.clear()
