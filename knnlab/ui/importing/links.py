"""The preview of constraint files: which points they join, for the kinds and the base chosen."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.document.model import Document
from knnlab.files import limits
from knnlab.files.links.constraint_files import LinkFile, ReadLinks, read_constraints
from knnlab.files.links.forms import link_keys
from knnlab.files.tables.text import excerpt
from knnlab.i18n import joined, msg, number, plural, tr
from knnlab.ui.importing.preview import ImportPreview
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, choose, combo, enable, label, set_tone
from knnlab.ui.widgets.dialog import ask_path
from knnlab.ui.widgets.layout import column, row
from knnlab.ui.widgets.table import Sizing

_SHOWN_LINKS = 100
_MUST = {"given": None, "must": True, "cannot": False}


def _read(
    files: list[LinkFile], document: Document, base: int | None, add: bool, control: Control
) -> tuple[ReadLinks, Links]:
    """What the files hold, and the links that the document would have."""
    read = read_constraints(files, document, base, control)
    if not len(read.links):
        raise InputError(msg("The file holds no links."))
    if not add:
        return read, read.links
    kept = document.links[~np.isin(link_keys(document.links), link_keys(read.links))]
    limits.check_links(len(kept) + len(read.links))
    return read, kept + read.links


class ImportLinks(ImportPreview):
    """Imports one or more files of links, in addition to the lab's links or in their place."""

    def __init__(self, session: Session, path: Path, parent: QWidget) -> None:
        super().__init__(session, path.name, parent, pitch=30)
        self.kinds: dict[Path, QComboBox] = {}
        self._files = QGridLayout()
        self._files.setColumnStretch(2, 1)
        self._base: int | None = None
        self._links: Links | None = None
        tip = tr("The number that the file gives to the first point.")
        bases = {base: tr("Rows count from {base}", base=base) for base in (0, 1)}
        self.base = combo(tr("Index base"), tip, bases, self._set_base, letters=17)
        tip = tr("What becomes of the links that the lab already has.")
        modes = {"add": tr("Keep them and add"), "replace": tr("Replace them")}
        self.mode = combo(tr("Present links"), tip, modes, lambda _: self._read(), letters=17)
        none_yet = not len(session.document.links)
        enable(self.mode, tr("The lab has no links yet.") if none_yet else None)
        base, mode = (label(menu.accessibleName()) for menu in (self.base, self.mode))
        tip = tr("Import another file with this one. They count their rows in the same way.")
        choose_file = partial(ask_path, self, tr("Import links"), self._add_file)
        self.another = button(tr("Add a file…"), tip, choose_file)
        self._files.addWidget(self.another, 0, 3)
        self.arrange(column(self._files, row(base, self.base, None, mode, self.mode)))
        self._model = QStandardItemModel(self)
        self._model.setHorizontalHeaderLabels([tr("Point"), tr("Point"), tr("Link"), tr("Weight")])
        self.grid.setModel(self._model)
        self.grid.verticalHeader().hide()
        self.grid.horizontalHeader().setSectionResizeMode(Sizing.Stretch)
        self.resize(700, 480)
        session.watch(self._read, "document")
        self._add_file(path)

    def _add_file(self, path: Path) -> None:
        if path in self.kinds:
            return
        tip = tr("Whether the file gives the kind of each link, or holds links of one kind.")
        kinds = {
            "given": tr("The file gives each link’s kind"),
            "must": tr("All are must-links"),
            "cannot": tr("All are cannot-links"),
        }
        kind = combo(tr("Kind of link"), tip, kinds, lambda _: self._read(), letters=26)
        line: list[QWidget] = [label(excerpt(path.name)), kind]
        if self.kinds:
            remove = partial(self._remove_file, path, line)
            line.append(button(tr("Remove"), tr("Do not import this file."), remove, "flat"))
        down = self._files.rowCount() if self.kinds else 0
        for across, widget in zip((0, 1, 3), line, strict=False):
            self._files.addWidget(widget, down, across)
        self.kinds[path] = kind
        self._session.origin.inputs.append(path)  # no export may overwrite it
        kind.setFocus()
        self._read()

    def _remove_file(self, path: Path, line: list[QWidget]) -> None:
        del self.kinds[path]
        for widget in line:
            widget.deleteLater()
        self._read()

    def _set_base(self, base: int) -> None:
        self._base = base
        self._read()

    def _read(self) -> None:
        if self.result():  # the edit is this dialog's own
            return
        self._links = None
        self._model.setRowCount(0)
        add = self.mode.currentData() == "add"
        files = [LinkFile(path, _MUST[kind.currentData()]) for path, kind in self.kinds.items()]
        work = partial(_read, files, self._session.document, self._base, add)
        self.work_out(work, self._show)

    def _show(self, found: tuple[ReadLinks, Links]) -> None:
        read, self._links = found
        choose(self.base, read.index_base)
        unnumbered = tr("This file does not give the points by number.")
        enable(self.base, unnumbered if read.index_base is None else None)
        shown, name = read.links[:_SHOWN_LINKS], self._session.document.name
        for (i, j), must, weight in zip(shown.pairs, shown.must, shown.weights, strict=True):
            cells = name(i), name(j), tr("Must-link") if must else tr("Cannot-link"), number(weight)
            self._model.appendRow(list(map(QStandardItem, cells)))
        musts = int(read.links.must.sum())
        counts = [
            plural("{count} must-link", "{count} must-links", musts),
            plural("{count} cannot-link", "{count} cannot-links", len(read.links) - musts),
        ]
        self.show_ready(joined(counts, " · "), [*read.cautions, *read.choices])
        set_tone(self.remarks, "" if read.cautions else "muted")

    def accept(self) -> None:
        if self._links is not None:
            super().accept()
            self._session.apply(msg("Import links"), replace, links=self._links)
