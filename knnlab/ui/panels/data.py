"""The Data tab: the points as a table that can be edited, with the mouse or without."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from knnlab.core.arrays import Bools, Floats
from knnlab.document import edits
from knnlab.document.model import MISSING_RULES
from knnlab.i18n import Text, msg, plural, tr
from knnlab.ui.panels.data_model import DataModel
from knnlab.ui.panels.table import Index, LineTable
from knnlab.ui.state import editing
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, choose, column, combo, enable, holder, label, row

_COMMAND_MODIFIERS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_EDITING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Backspace)


class _Editors(QStyledItemDelegate):
    """A list for a column that has choices; Qt's line of text for the others."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = index.model()
        assert isinstance(model, DataModel)
        field = model.fields[index.column()]
        if field.choices is None:
            editor = super().createEditor(parent, option, index)
        else:
            editor = choices = QComboBox(parent, editable=field.is_class)
            choices.addItems(field.choices(model.document))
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

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        super().setEditorData(editor, index)
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findText(index.data()))
            if (line := editor.lineEdit()) is not None:
                line.selectAll()


class DataTable(LineTable):
    def __init__(self, session: Session, model: DataModel) -> None:
        super().__init__(model)
        self._session, self._model = session, model
        self.setAccessibleName(tr("Data"))
        self.setItemDelegate(_Editors(self))
        self.setHorizontalScrollMode(LineTable.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.picked.connect(self._select)
        self._titles: list[str] = []

    def _select(self, chosen: Bools) -> None:
        self._session.select(np.flatnonzero(chosen))

    def follow_selection(self) -> None:
        chosen = np.zeros(len(self._model.document), dtype=bool)
        chosen[self._session.selection.rows] = True
        self.show_selection(chosen)

    def fit_columns(self) -> None:
        """From the titles and a few rows: measuring every cell would take seconds."""
        model, titles = self._model, [field.title for field in self._model.fields]
        if titles == self._titles:
            return
        self._titles, width = titles, self.fontMetrics().horizontalAdvance
        rows = range(0, model.rowCount(), max(1, model.rowCount() * len(titles) // 400))
        for position, field in enumerate(model.fields):
            texts = [field.title, "−0.000000" if field.is_feature else "X000"]
            texts += [model.data(model.index(line, position)) for line in rows]
            texts += field.choices(model.document)[:20] if field.choices else []
            widest = min(max(map(width, texts)), width("0") * 18)
            self.setColumnWidth(position, widest + (32 if field.is_class else 12))

    def add_row(self) -> None:
        document = self._session.document
        blank = np.full(len(document.features), np.nan)
        self._session.edit(msg("Add a point"), edits.add_points(document, blank))
        self._go_to(len(document), 1)
        self.edit(self.currentIndex())

    def delete_rows(self) -> None:
        """The cursor goes to the row that takes their place, so Delete can be pressed again."""
        rows, position = self._session.selection.rows, max(self.currentIndex().column(), 0)
        editing.delete_selection(self._session)
        if len(rows):
            self._go_to(min(int(rows.min()), self._model.rowCount() - 1), position)

    def _go_to(self, line: int, position: int) -> None:
        self.setFocus()
        self._session.select([line] if line >= 0 else [])
        self.setCurrentIndex(self._model.index(line, position))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A message that appears below must not hide the row that it is about."""
        super().resizeEvent(event)
        if event.size().height() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def event(self, event: QEvent) -> bool:
        """Letters and digits are the window's shortcuts, but here they begin an edit."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            own = event.text() or event.key() in (Qt.Key.Key_Insert, Qt.Key.Key_Delete)
            if (
                own
                and event.key() != Qt.Key.Key_Escape
                and not event.modifiers() & _COMMAND_MODIFIERS
            ):
                event.accept()
                return True
        return super().event(event)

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


class DataPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._counted: Floats | None = None
        self.model = DataModel(session, self)
        self.table = DataTable(session, self.model)
        self.size_label = label(tone="muted")
        self.add = button(
            tr("Add a row"), tr("Add a row and type its values (Insert)."), self.table.add_row
        )
        self.delete = button(
            tr("Delete"), tr("Delete the selected rows (Delete)."), self.table.delete_rows
        )
        tip = tr("Select the rows that lack a value.")
        self.missing_count = button(tr("Missing values"), tip, self._select_incomplete, "flat")
        tip = tr("What the algorithms do with a row that lacks a value. The table is not changed.")
        self.rule = combo(tr("Missing values"), tip, MISSING_RULES, self._set_rule)
        choice = row(self.missing_count, self.rule)
        choice.setStretch(1, 1)
        self.missing = holder(choice)
        self.problem, self.credit = label(tone="bad", wrap=True), label(tone="muted", wrap=True)
        top = row(self.size_label, None, self.add, self.delete)
        layout = column(top, self.table, self.problem, self.missing, self.credit)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)
        self.model.answered.connect(self._show_problem)
        session.watch(self._follow_document, "document")
        session.watch(self._follow_selection, "document", "selection")
        session.watch(self._follow_step, "picture.run", "picture.step")

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_document()
        self._follow_selection()

    def _follow_document(self) -> None:
        if not self.isVisible():
            return
        document = self._session.document
        self.model.follow_document()
        self.table.fit_columns()
        self.size_label.setText(str(plural("{count} row", "{count} rows", len(document))))
        if document.values is not self._counted:
            self._counted, count = document.values, np.count_nonzero(np.isnan(document.values))
            text = plural("{count} missing value:", "{count} missing values:", int(count))
            self.missing_count.setText(str(text))
            self.missing.setVisible(bool(count))
        choose(self.rule, document.settings.missing)
        self.credit.setText(document.credit)
        self.credit.setVisible(bool(document.credit))
        self._show_problem("")

    def _follow_selection(self) -> None:
        if self.isVisible():
            self.table.follow_selection()
            enable(self.delete, editing.needs_points(self._session))

    def _follow_step(self) -> None:
        if self.isVisible():
            self.model.follow_step()

    def _show_problem(self, problem: Text) -> None:
        self.problem.setText(str(problem))
        self.problem.setVisible(bool(problem))

    def _select_incomplete(self) -> None:
        self._session.select(np.flatnonzero(np.isnan(self._session.document.values).any(axis=1)))
        self.table.setFocus()

    def _set_rule(self, rule: str) -> None:
        document = edits.configure(self._session.document, missing=rule)
        self._session.edit(msg("Change the rule for missing values"), document)
