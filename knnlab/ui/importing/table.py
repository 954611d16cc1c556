"""The preview of a table: it shows the guess, and lets the user correct it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QComboBox, QLayout, QWidget

from knnlab.core.arrays import NONE
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.files.comparing import likely_sizes
from knnlab.files.opening import Opened, needs_model, open_table
from knnlab.files.tables.cells import MEASURED, USE_NAMES, RawTable, Row, Use, reassigned
from knnlab.files.tables.formats.arrays import holds_arrays
from knnlab.files.tables.guess.roles import Roles, guess_roles
from knnlab.files.tables.options import (
    DECIMAL_MARKS,
    ENCODINGS,
    SEPARATORS,
    ReadOptions,
    UnreadTable,
)
from knnlab.files.tables.read import first_lines, read_table
from knnlab.files.tables.text import excerpt
from knnlab.i18n import Text, joined, msg, plural, tr
from knnlab.ui.importing.preview import FirstLines, FirstRows, ImportPreview
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, choose, combo, fill, label, tick_box
from knnlab.ui.widgets.dialog import ask_path
from knnlab.ui.widgets.layout import holder, row, show_all

_COLUMN_WIDTH = 124
_COLUMN_OPTIONS = ("label", "features", "ignore", "name_column", "text", "pictures", "grid")
_OF_TEXT = (Use.TEXT, Use.WORDS, Use.PICTURE)


def _read(content: bytes | str, options: ReadOptions, control: Control) -> tuple[RawTable, Roles]:
    table = read_table(content, options, control)
    return table, guess_roles(table, options)


class ImportTable(ImportPreview):
    """Reads in two stages: the choices of format give cells, then the columns' roles give a lab."""

    imported = Signal(object)  # the Lab, before any model has seen its texts or pictures

    def __init__(self, session: Session, given: UnreadTable, parent: QWidget) -> None:
        super().__init__(session, given.name, parent, pitch=26)
        self._content, self.options = given.content, given.options
        self._folder = given.folder
        self._table: RawTable | None = None
        self._uses: list[Use] = []
        self._before_words: list[Use] = []
        self.outcome: Opened | None = (
            None  # what Import gives; some `options` remain to be followed
        )
        self.role_menus: dict[int, QComboBox] = {}
        self._make_choices(given.sheets)
        self.grid.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        self.grid.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.grid.horizontalScrollBar().valueChanged.connect(self._add_menus)
        self.grid.verticalHeader().sectionClicked.connect(self._take_header)
        self.grid.clicked.connect(self._click_cell)
        self._set_labels(given.options.labels)
        self.resize(880, 560)
        self._change()

    def _make_choices(self, sheets: tuple[str, ...]) -> None:
        content = self._content
        arrays = isinstance(content, bytes) and holds_arrays(content)
        name, tip = tr("Sheet"), tr("The sheet of the workbook that holds the table.")
        if arrays:
            name, tip = tr("Array"), tr("The array that holds the features.")
        names = {name: name for name in sheets}
        self.sheet, sheet = self._option("sheet", name, tip, names, header=None, header_line=None)
        tip = tr("What stands between two cells of a line.")
        self.separator, separator = self._option("separator", tr("Separator"), tip, SEPARATORS)
        tip = tr("Whether one and a half is written 1.5 or 1,5.")
        self.decimal, decimal = self._option("decimal", tr("Numbers"), tip, DECIMAL_MARKS)
        tip = tr("Try another if accents or letters look wrong.")
        self.encoding, encoding = self._option("encoding", tr("Encoding"), tip, ENCODINGS)
        self.encoding.setMinimumContentsLength(11)
        self.header = tick_box(
            tr("The first row names the columns"),
            "",
            lambda on: self._change(header=on, header_line=None),
        )
        self.header.setToolTip(tr("To take another line, click its number."))
        tip = tr("If the features are the pixels of a picture, its width and height.")
        self.pixels = combo(tr("Pixels"), tip, {}, self._set_grid, letters=17)
        choices = row(sheet, separator, decimal, self.header, None, spacing=18)
        self.arrange(choices, row(encoding), self._label_choices(), row(self.pixels))
        self.pixels.hide()
        (separator if sheets else sheet).hide()
        is_plain = isinstance(content, str) or (content.isascii() and 0 not in content)
        encoding.setHidden(is_plain or bool(sheets) or arrays)
        # These mean nothing for arrays.
        self._text_only = [decimal, self.header] if sheets else [separator, decimal, self.header]

    def _option(
        self, field: str, name: str, tip: str, choices: Mapping[str, Text], **also: None
    ) -> tuple[QComboBox, QWidget]:
        """The menu of one of the `ReadOptions`, alone and with its label."""
        menu = combo(name, tip, choices, lambda key: self._change(**{field: key}, **also), None, 13)
        return menu, holder(row(label(name), menu))

    def _label_choices(self) -> QLayout:
        tip = tr("Take the classes from another file, which has one a line.")
        choose_file = partial(ask_path, self, tr("File of classes"), self.take_labels)
        self.choose_labels = button(tr("Classes from a file…"), tip, choose_file)
        self._labels_name = label()
        tip = tr("Do not take the classes from this file.")
        self.drop_labels = button(tr("Remove"), tip, partial(self.take_labels, None), "flat")
        return row(self.choose_labels, self._labels_name, self.drop_labels)

    # The first stage: cells

    def _change(self, **changes: Any) -> None:
        if changes:  # the columns may be others now, so their roles are guessed again
            columns: dict[str, Any] = dict.fromkeys(_COLUMN_OPTIONS)
            self.options = replace(self.options, **changes, **columns, words=False)
        self._table = self.outcome = None
        self.grid.setEnabled(False)
        work = partial(_read, self._content, self.options)
        self.work_out(work, self._show_table, self._offer_lines)

    def _offer_lines(self, error: InputError) -> None:
        """Show the raw lines of a table that cannot be read: it may only need its header chosen."""

        def show(lines: list[tuple[int, Row]]) -> None:
            self.grid.setModel(FirstLines(lines, self))
            self.share_width()
            self.grid.setEnabled(True)
            self.show_problem(error)

        work = partial(first_lines, self._content, self.options)
        self.work_out(work, show, lambda _: self.show_problem(error))

    def _take_header(self, row: int) -> None:
        model = self.grid.model()
        if isinstance(model, FirstLines) and (line := model.line_to_take(row)):
            self._change(header_line=line, header=None)

    def _click_cell(self, index: QModelIndex) -> None:
        """Only a line left out becomes the header: a stray click must not reset the roles."""
        model = self.grid.model()
        if isinstance(model, FirstLines) and model.is_left_out(index.row()):
            self._take_header(index.row())

    def _show_table(self, found: tuple[RawTable, Roles]) -> None:
        table, roles = found
        self._table, self._uses, self.role_menus = table, list(roles.uses), {}
        self._before_words = []
        choose(self.sheet, table.sheet)
        choose(self.separator, table.separator)
        choose(self.decimal, table.decimal)
        choose(self.encoding, table.encoding)
        self.header.setChecked(table.header)
        self.header.setText(
            tr("The first row names the columns")
            if table.header_line in (None, 1)
            else tr("Line {n} names the columns", n=str(table.header_line))
        )
        show_all(table.is_text, *self._text_only)
        faint = self.palette().color(QPalette.ColorRole.PlaceholderText)
        self.grid.setModel(FirstRows(table, self._uses, faint, self))
        self.grid.setRowHeight(0, 34)
        self.share_width()
        self.grid.setEnabled(True)
        self._add_menus()
        self._build(roles)

    # The second stage: roles

    def _add_menus(self) -> None:
        """Give the columns in sight their menu of roles: there may be thousands of others."""
        if self._table is None:
            return
        first = max(0, self.grid.columnAt(0))
        for at in range(max(0, first - 2), min(first + 40, len(self._uses))):
            if at not in self.role_menus:
                menu = self.role_menus[at] = combo(
                    tr("Role of “{name}”", name=self._table.columns[at].name),
                    tr(
                        "Features and categories place the points, and so does a compared text. "
                        "The label gives their class. A name, a text or a picture shows each row. "
                        "An ignored column is kept, but not used."
                    ),
                    self._offered_uses(self._table, at),
                    partial(self._set_use, at),
                    self._uses[at].name,
                )
                self.grid.setIndexWidget(self.grid.model().index(0, at), menu)

    def _offered_uses(self, table: RawTable, at: int) -> dict[str, Text]:
        names = USE_NAMES | ({Use.ROLE: msg("Role")} if self._uses[at] is Use.ROLE else {})
        is_text = table.columns[at].numbers is None or self._uses[at] in _OF_TEXT
        return {use.name: name for use, name in names.items() if is_text or use not in _OF_TEXT}

    def _set_use(self, column: int, word: str) -> None:
        use = Use[word]
        if use is Use.FEATURE and self._table and self._table.columns[column].numbers is None:
            use = Use.CATEGORY
        # Passing through Words in the menu must not cost the other columns their roles.
        if use is Use.WORDS:
            self._before_words = list(self._uses)
        elif self._uses[column] is Use.WORDS:
            for at, earlier in enumerate(self._before_words):
                if earlier in MEASURED and self._uses[at] is Use.IGNORED:
                    self._uses[at] = earlier
        self._uses[:] = reassigned(self._uses, column, use)
        if use is Use.LABEL:
            self._set_labels(None)
        self._show_uses()

    def take_labels(self, path: Path | None) -> None:
        self._set_labels(path)
        if self._table is None:
            self._change()
            return
        if path is not None and Use.LABEL in self._uses:
            self._uses[self._uses.index(Use.LABEL)] = Use.IGNORED
        self._show_uses()

    def _set_labels(self, path: Path | str | None) -> None:
        if path is not None:
            self.options = replace(self.options, label=None, no_label=False)
            self._labels_name.setText(excerpt(Path(path).name))
        self.options = replace(self.options, labels=path)
        show_all(path is not None, self._labels_name, self.drop_labels)

    def _show_uses(self) -> None:
        for at, menu in self.role_menus.items():
            choose(menu, self._uses[at].name)
        self.grid.viewport().update()
        measured = (at for at, use in enumerate(self._uses) if use in MEASURED)
        self._build(Roles(tuple(self._uses), tuple(measured)))

    def _offer_grids(self) -> None:
        count = 0 if Use.CATEGORY in self._uses else self._uses.count(Use.FEATURE)
        sizes = likely_sizes(count)
        if self.options.grid_size not in sizes:
            self.options = replace(self.options, grid=None)
        titles = {
            f"{width} {height}": tr("Pictures of {width} × {height}", width=width, height=height)
            for width, height in sizes
        }
        chosen = " ".join(map(str, self.options.grid or ()))
        fill(self.pixels, {"": tr("Not pictures"), **titles}, chosen)
        self.pixels.setVisible(bool(sizes))

    def _set_grid(self, size: str) -> None:
        self.options = replace(self.options, grid=tuple(map(int, size.split())) or None)
        self._show_uses()

    def _build(self, roles: Roles) -> None:
        assert self._table is not None
        self.outcome = None
        self._offer_grids()
        work = partial(open_table, self._table, roles, options=self.options, folder=self._folder)
        self.work_out(work, self._show_opened)

    def _show_opened(self, opened: Opened) -> None:
        self.outcome, document = opened, opened.lab.document
        counts = [
            plural("{count} row", "{count} rows", len(document)),
            msg("compared by meaning")
            if needs_model(opened, self.options)
            else plural("{count} feature", "{count} features", len(document.features)),
        ]
        if document.label_column is not None:  # it is often out of sight, on the right
            classes = plural("{count} class", "{count} classes", len(document.classes))
            name = excerpt(document.label_column)
            counts.append(msg("{classes} in “{name}”", classes=classes, name=name))
            if bare := int(((document.labels == NONE) & (document.roles != Role.QUERY)).sum()):
                counts.append(msg("{count} without a class", count=bare))
        self.show_ready(joined(counts, " · "), opened.cautions)

    def accept(self) -> None:
        if self.outcome is not None:
            super().accept()
            self.imported.emit(self.outcome.lab)
