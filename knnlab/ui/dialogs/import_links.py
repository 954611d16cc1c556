"""The preview of a constraint file: which points it joins, for the index base chosen."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.document.model import Document
from knnlab.files import limits
from knnlab.files.constraints import ReadLinks, read_constraints
from knnlab.files.link_forms import link_keys
from knnlab.i18n import joined, msg, number, plural, tr
from knnlab.ui import widgets
from knnlab.ui.dialogs.import_preview import Preview
from knnlab.ui.state.session import Session

_SHOWN_LINKS = 100


def _read(
    path: Path, document: Document, base: int | None, add: bool, control: Control
) -> tuple[ReadLinks, Links]:
    """What the file holds, and the links that the document would have."""
    read = read_constraints(path, document, base, control)
    if not len(read.links):
        raise InputError(msg("The file holds no links."))
    if not add:
        return read, read.links
    kept = document.links[~np.isin(link_keys(document.links), link_keys(read.links))]
    limits.check_links(len(kept) + len(read.links))
    return read, kept + read.links


class ImportLinks(Preview):
    def __init__(self, session: Session, path: Path, parent: QWidget) -> None:
        super().__init__(session, tr("Import “{name}”", name=path.name), tr("Import"), parent)
        self._path = path
        self._base: int | None = None
        self._links: Links | None = None
        self.base = widgets.combo(
            tr("Index base"),
            tr("The number that the file gives to the first point."),
            {base: tr("Rows count from {base}", base=base) for base in (0, 1)},
            self._set_base,
        )
        self.mode = widgets.combo(
            tr("Present links"),
            tr("What becomes of the links that the lab already has."),
            {"add": tr("Keep them and add"), "replace": tr("Replace them")},
            lambda _: self._read(),
        )
        for menu in (self.base, self.mode):
            menu.setMinimumContentsLength(17)
        none_yet = not len(session.document.links)
        widgets.enable(self.mode, tr("The lab has no links yet.") if none_yet else None)
        base, mode = (widgets.label(menu.accessibleName()) for menu in (self.base, self.mode))
        self.arrange(widgets.row(base, self.base, None, mode, self.mode))
        self._model = QStandardItemModel(self)
        self._model.setHorizontalHeaderLabels([tr("Point"), tr("Point"), tr("Link"), tr("Weight")])
        self.grid.setModel(self._model)
        self.grid.verticalHeader().hide()
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.resize(700, 480)
        session.document_changed.connect(self._read)
        self._read()

    def _set_base(self, base: int) -> None:
        self._base = base
        self._read()

    def _read(self) -> None:
        self._links = None
        self._model.setRowCount(0)
        add = self.mode.currentData() == "add"
        work = partial(_read, self._path, self.session.document, self._base, add)
        self.work_out(work, self._show)

    def _show(self, found: tuple[ReadLinks, Links]) -> None:
        read, self._links = found
        widgets.choose(self.base, read.index_base)
        unnumbered = tr("This file does not give the points by number.")
        widgets.enable(self.base, unnumbered if read.index_base is None else None)
        shown, name = read.links[:_SHOWN_LINKS], self.session.document.name
        for (i, j), must, weight in zip(shown.pairs, shown.must, shown.weights, strict=True):
            cells = name(i), name(j), tr("Must-link") if must else tr("Cannot-link"), number(weight)
            self._model.appendRow(list(map(QStandardItem, cells)))
        musts = int(read.links.must.sum())
        counts = [
            plural("{count} must-link", "{count} must-links", musts),
            plural("{count} cannot-link", "{count} cannot-links", len(read.links) - musts),
        ]
        self.show_ready(joined(counts, " · "), read.guesses)

    def accept(self) -> None:
        if self._links is not None:
            self.session.document_changed.disconnect(self._read)
            super().accept()
            self.session.edit(
                msg("Import links"), replace(self.session.document, links=self._links)
            )
