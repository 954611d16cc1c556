"""The Data tab: the points as a table that can be edited, sorted and filtered."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QMenu, QWidget

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.document.columns import delete_column
from knnlab.document.model import MISSING_RULES, Document
from knnlab.document.view import Lab
from knnlab.files.columns import change_use, column_uses, keep_features
from knnlab.files.comparing import new_words
from knnlab.files.opening import Opened
from knnlab.files.tables.cells import USE_NAMES, Use
from knnlab.files.tables.options import GUESS
from knnlab.i18n import Message, Text, msg, plural, tr
from knnlab.scene.rows.words import shortened
from knnlab.ui.data.fields import CLASS, RESULT, DataField
from knnlab.ui.data.order import DataOrder
from knnlab.ui.data.table import DataModel, DataTable
from knnlab.ui.importing.comparing import finish_opening
from knnlab.ui.state import editing
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import (
    button,
    choose,
    column,
    combo,
    describe,
    enable,
    fill,
    holder,
    label,
    literal,
    row,
    say_or_hide,
    soon,
)
from knnlab.ui.widgets.panel import Panel


class ColumnRoles(QObject):
    refused = Signal(object)  # why

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._widget = session, parent

    def use_of(self, field: DataField | None) -> Use | None:
        uses = column_uses(self._session.document)
        return None if field is None or field.column is None else uses[field.column][1]

    def fill(self, menu: QMenu, field: DataField | None) -> None:
        """List the roles that a column may take. Not pictures: a lab opens no stored path."""
        menu.clear()
        if field is None or field.column is None:
            return
        present = self.use_of(field)
        unfit = (Use.PICTURE, *((Use.TEXT, Use.WORDS) if field.holds_numbers else ()))
        for use in (each for each in USE_NAMES if each not in unfit):
            action = menu.addAction(str(USE_NAMES[use]))
            action.setCheckable(True)
            action.setChecked(use is present)
            if use is not present:
                action.triggered.connect(partial(self._change, field.column, use))
        menu.addSeparator()
        menu.addAction(tr("Delete the column"), partial(self._delete, field.column))

    def _delete(self, column: int) -> None:
        document = self._session.document
        name = column_uses(document)[column][0]
        self._edit(msg("Delete a column"), lambda _: delete_column(document, name))

    def _change(self, column: int, use: Use) -> None:
        work = partial(change_use, self._session.document, column, use)
        self._edit(msg("Change the role of a column"), work)

    @property
    def can_keep_two(self) -> bool:
        document, axes = self._session.document, self._session.view.axes
        return len(document.features) > 2 and axes is not None and document.source.is_readable

    def keep_two(self) -> None:
        axes = list(self._session.view.axes or ())
        self._edit(msg("Keep two columns"), partial(keep_features, self._session.document, axes))

    def _edit(self, title: Message, work: Callable[[Control], Document]) -> None:
        session, before = self._session, self._session.document

        def done(after: Document) -> None:
            if session.document is not before:
                return
            session.edit(title, after)
            if after.values is not before.values:
                axes = session.view.axes
                if not after.source.in_table or len(after.features) <= 2:
                    axes = None if len(after.features) > 2 else (0, 1)
                session.set_view(axes=axes, bounds=None)

        def with_meaning(after: Document) -> None:
            opened = Opened(Lab(after), plain=new_words(before, after))
            finish_opening(session, self._widget, opened, GUESS, lambda x: done(x.lab.document))

        session.jobs.submit("columns", work, with_meaning, failed=self._refuse, title=title)

    def _refuse(self, error: InputError) -> None:
        self.refused.emit(error.message)


class DataPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "document", DataOrder)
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
        self.missing = holder(row(self.missing_count, self.rule, stretch={self.rule: 1}))
        self.problem, self.credit = label(tone="bad", wrap=True), label(tone="muted", wrap=True)
        top = row(self.size_label, None, self.add, self.delete)
        middle = self._filters(), self.table, self._role_buttons()
        notes = self.problem, self.missing, self.credit
        self.setLayout(column(top, *middle, *notes, margin=(0, 6, 0, 0)))
        self.model.answered.connect(self._show_problem)
        self.model.relisted.connect(self._follow_filter)
        session.watch(self._follow_selection, "selection")
        session.watch(self._follow_step, "drawn.run", "drawn.step", "run_state")
        session.watch(self._show_roles, "view.axes")

    def _filters(self) -> QLayout:
        self.search = QLineEdit(placeholderText=tr("Filter…"), clearButtonEnabled=True)
        tip = tr("Show the rows that hold this text, or that pass a test such as age > 30.")
        describe(self.search, tr("Filter"), tip)
        self.search.textChanged.connect(self._set_search)
        tip = tr("Show only the rows of one class or cluster.")
        self.group = combo(tr("Rows to show"), tip, {}, self._set_group)
        self.group.setMinimumContentsLength(15)
        self._groups: dict[str, str] = {}
        return row(self.search, self.group)

    def _role_buttons(self) -> QLayout:
        self.roles, self.role_menu = ColumnRoles(self._session, self), QMenu(self)
        self.roles.refused.connect(self._show_problem)
        tip = tr(
            "Change what the column of the current cell is for. A right click on its title does "
            "too."
        )
        self.role = button(tr("Role of the column"), tip, self._offer_current_roles)
        self.role.setMinimumWidth(1)
        tip = tr("Measure distances only on the two columns on show. The others stay in the table.")
        self.keep_two = button(tr("Keep the two on show"), tip, self.roles.keep_two)
        header = self.table.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._offer_roles_at)
        self.table.column_changed.connect(self._show_roles)
        return row(self.role, None, self.keep_two)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        soon(self, lambda: self.table.scrollTo(self.table.currentIndex()))  # once it has its size

    def refresh(self) -> None:
        document = self._session.document
        self.model.follow_document()
        self.table.fit_columns()
        self.table.show_order()
        if self.search.text() != self.model.order.search:
            self.search.setText(self.model.order.search)
        self._follow_rows()
        self._show_groups()
        self._show_roles()
        if document.values is not self._counted:
            self._counted, count = document.values, np.count_nonzero(np.isnan(document.values))
            text = plural("{count} missing value:", "{count} missing values:", int(count))
            self.missing_count.setText(str(text))
            self.missing.setVisible(bool(count))
        choose(self.rule, document.settings.missing)
        say_or_hide(self.credit, document.credit)
        self._show_problem("")

    def _follow_filter(self) -> None:
        if self.table.hides_rows and self.model.document is self._session.document:
            self.table.keep_listed(self._session.selection.rows)
        self._follow_rows()

    def _follow_rows(self) -> None:
        shown, count = self.model.rowCount(), len(self.model.document)
        rows = plural("{count} row", "{count} rows", count)
        self.size_label.setText(
            str(rows) if shown == count else tr("{shown} of {rows}", shown=shown, rows=count)
        )
        self._follow_selection()

    def _follow_selection(self) -> None:
        if self.isVisible() and self.model.document is self._session.document:
            self.table.follow_selection()
            enable(self.delete, editing.needs_points(self._session))

    def _follow_step(self) -> None:
        if self.isVisible():
            self.model.follow_step()
            self._show_groups()

    def _show_groups(self) -> None:
        groups, chosen = {"": tr("All rows")}, self.model.order.group
        for field in (self.model.field(RESULT), self.model.field(CLASS)):
            for code, name in enumerate(field.names or ()):
                groups[f"{field.key} {code}"] = tr(
                    "{column}: {value}", column=field.title, value=name
                )
        key = "" if chosen is None else f"{chosen[0]} {chosen[1]}"
        groups.setdefault(key, self._groups.get(key, "?"))  # it stays while a run is awaited
        if groups != self._groups:
            self._groups = groups
            fill(self.group, groups)
            self.group.view().setMinimumWidth(self.group.view().sizeHintForColumn(0) + 30)
        choose(self.group, key)

    def _set_group(self, choice: str) -> None:
        key, _, code = choice.partition(" ")
        group = (key, int(code)) if choice else None
        self.remember(DataOrder, group=group)

    def _set_search(self, search: str) -> None:
        if search != self.model.order.search:
            self.remember(DataOrder, search=search)

    def _show_roles(self) -> None:
        if self.model.document is not self._session.document:
            return
        field, title = self.table.current_field, tr("Role of the column")
        if (use := self.roles.use_of(field)) is not None and field is not None:
            title = tr("{column}: {value}", column=shortened(field.title, 12), value=USE_NAMES[use])
        self.role.setText(f"{literal(title)} ▾")
        enable(self.role, None if use else tr("Click a column of the table first."))
        # Points that were placed by hand have no roles to change.
        document = self._session.document
        self.role.setVisible(
            len(document.features) != 2 or bool(document.other_columns or document.column_order)
        )
        self.keep_two.setVisible(self.roles.can_keep_two)

    def _offer_current_roles(self) -> None:
        self.roles.fill(self.role_menu, self.table.current_field)
        self.role_menu.popup(self.role.mapToGlobal(self.role.rect().bottomLeft()))

    def _offer_roles_at(self, spot: QPoint) -> None:
        header = self.table.horizontalHeader()
        if (position := header.logicalIndexAt(spot)) >= 0:
            self.roles.fill(self.role_menu, self.model.fields[position])
            if not self.role_menu.isEmpty():
                self.role_menu.popup(header.mapToGlobal(spot))

    def _show_problem(self, problem: Text) -> None:
        say_or_hide(self.problem, problem)

    def _select_incomplete(self) -> None:
        self.table.keep_listed(np.flatnonzero(np.isnan(self._session.document.values).any(axis=1)))
        self.table.setFocus()

    def _set_rule(self, rule: str) -> None:
        document = edits.configure(self._session.document, missing=rule)
        self._session.edit(msg("Change the rule for missing values"), document)
