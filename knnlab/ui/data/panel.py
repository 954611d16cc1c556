"""The Data tab: the points as a table that can be edited, sorted and filtered."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QMenu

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
from knnlab.ui.data.model import DataModel
from knnlab.ui.data.order import DataOrder
from knnlab.ui.data.table import DataTable
from knnlab.ui.importing.comparing import finish_opening
from knnlab.ui.state import editing
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import (
    button,
    choose,
    combo,
    describe,
    enable,
    fill,
    label,
    say,
    say_or_hide,
    soon,
)
from knnlab.ui.widgets.layout import column, holder, row
from knnlab.ui.widgets.panel import Panel


class DataPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "document", DataOrder)
        self._counted: Floats | None = None
        self.model = DataModel(session, self)
        self.table = DataTable(session, self.model)
        self.size_label = label(tone="muted")
        tip = tr("Add a row and type its values (Insert).")
        self.add = button(tr("Add a row"), tip, self.table.add_row)
        tip = tr("Delete the selected rows (Delete).")
        self.delete = button(tr("Delete"), tip, self.table.delete_rows)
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
        self.search.textChanged.connect(lambda text: self._session.remember(DataOrder, search=text))
        tip = tr("Show only the rows of one class or cluster.")
        self.group = combo(tr("Rows to show"), tip, {}, self._set_group, letters=15)
        self._groups: dict[str, str] = {}
        return row(self.search, self.group)

    def _role_buttons(self) -> QLayout:
        self.role_menu = QMenu(self)
        tip = tr(
            "Change what the column of the current cell is for. A right click on its title does "
            "too."
        )
        self.role = button(tr("Role of the column"), tip, self._offer_current_roles, minimumWidth=1)
        tip = tr("Measure distances only on the two columns on show. The others stay in the table.")
        self.keep_two = button(tr("Keep the two on show"), tip, self._keep_two)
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
            self._counted, count = document.values, int(np.isnan(document.values).sum())
            say(
                self.missing_count,
                plural("{count} missing value:", "{count} missing values:", count),
            )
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
        some = msg("{shown} of {rows}", shown=shown, rows=count)
        say(self.size_label, rows if shown == count else some)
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
                title = tr("{column}: {value}", column=field.title, value=name)
                groups[f"{field.key} {code}"] = title
        key = "" if chosen is None else f"{chosen[0]} {chosen[1]}"
        groups.setdefault(key, self._groups.get(key, "?"))  # it stays while a run is awaited
        if groups != self._groups:
            self._groups = groups
            fill(self.group, groups)
            self.group.view().setMinimumWidth(self.group.view().sizeHintForColumn(0) + 30)
        choose(self.group, key)

    def _set_group(self, choice: str) -> None:
        key, _, code = choice.partition(" ")
        self._session.remember(DataOrder, group=(key, int(code)) if choice else None)

    def _show_problem(self, problem: Text) -> None:
        say_or_hide(self.problem, problem)

    def _select_incomplete(self) -> None:
        self.table.keep_listed(np.flatnonzero(np.isnan(self._session.document.values).any(axis=1)))
        self.table.setFocus()

    def _set_rule(self, rule: str) -> None:
        self._session.apply(
            msg("Change the rule for missing values"), edits.configure, missing=rule
        )

    # The roles of the columns

    def _show_roles(self) -> None:
        document, field, use = self._session.document, self.table.current_field, None
        if self.model.document is not document:
            return
        title = tr("Role of the column")
        if field is not None and field.column is not None:
            use = column_uses(document)[field.column][1]
            title = tr("{column}: {value}", column=shortened(field.title, 12), value=USE_NAMES[use])
        say(self.role, f"{title} ▾")
        enable(self.role, None if use else tr("Click a column of the table first."))
        # Points that were placed by hand have no roles to change.
        is_table = len(document.features) != 2 or document.other_columns or document.column_order
        self.role.setVisible(bool(is_table))
        has_more = len(document.features) > 2 and document.source.is_readable
        self.keep_two.setVisible(has_more and self._session.view.axes is not None)

    def _offer_current_roles(self) -> None:
        self._offer_roles(
            self.table.current_field, self.role.mapToGlobal(self.role.rect().bottomLeft())
        )

    def _offer_roles_at(self, spot: QPoint) -> None:
        header = self.table.horizontalHeader()
        if (position := header.logicalIndexAt(spot)) >= 0:
            self._offer_roles(self.model.fields[position], header.mapToGlobal(spot))

    def _offer_roles(self, field: DataField | None, place: QPoint) -> None:
        """List the roles that a column may take. Not pictures: a lab opens no stored path."""
        self.role_menu.clear()
        if field is None or field.column is None:
            return
        name, present = column_uses(self._session.document)[field.column]
        unfit = (Use.PICTURE, *((Use.TEXT, Use.WORDS) if field.holds_numbers else ()))
        for use in (each for each in USE_NAMES if each not in unfit):
            action = QAction(
                str(USE_NAMES[use]), self.role_menu, checkable=True, checked=use is present
            )
            self.role_menu.addAction(action)
            if use is not present:
                action.triggered.connect(partial(self._change_role, field.column, use))
        self.role_menu.addSeparator()
        self.role_menu.addAction(tr("Delete the column"), partial(self._delete_column, name))
        self.role_menu.popup(place)

    def _delete_column(self, name: str) -> None:
        document = self._session.document
        self._edit_columns(msg("Delete a column"), lambda _: delete_column(document, name))

    def _change_role(self, position: int, use: Use) -> None:
        work = partial(change_use, self._session.document, position, use)
        self._edit_columns(msg("Change the role of a column"), work)

    def _keep_two(self) -> None:
        work = partial(keep_features, self._session.document, list(self._session.view.axes or ()))
        self._edit_columns(msg("Keep two columns"), work)

    def _edit_columns(self, title: Message, work: Callable[[Control], Document]) -> None:
        session, before = self._session, self._session.document

        def done(opened: Opened) -> None:
            if session.document is not before:
                return
            session.edit(title, after := opened.lab.document)
            if after.values is not before.values:
                axes = session.view.axes
                if not after.source.in_table or len(after.features) <= 2:
                    axes = None if len(after.features) > 2 else (0, 1)
                session.set_view(axes=axes, bounds=None)

        def with_meaning(after: Document) -> None:
            opened = Opened(Lab(after), plain=new_words(before, after))
            finish_opening(session, self, opened, GUESS, done)

        session.jobs.submit("columns", work, with_meaning, failed=self._refuse, title=title)

    def _refuse(self, error: InputError) -> None:
        self._show_problem(error.message)
