"""Links from a table's own columns, as an edit of its document."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import NONE, Ints
from knnlab.core.constraints.from_columns import codes_of, links_from_columns
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.files import limits
from knnlab.files.links.forms import link_keys
from knnlab.files.tables.guess.roles import find_column
from knnlab.files.tables.text import NO_TEXT
from knnlab.i18n import Message, msg


@dataclass(frozen=True)
class LinkColumns:
    same: Sequence[str] = ()  # rows with one value in such a column must link
    apart: Sequence[str] = ()  # rows with one value in such a column cannot link
    labels: bool = False  # rows must link within a class, and cannot link across classes

    def __bool__(self) -> bool:
        return bool(self.same or self.apart or self.labels)


def link_by_columns(document: Document, columns: LinkColumns, control: Control) -> Document:
    """Add the links between data rows that the columns give, less those already in use."""
    if not columns:
        return document
    rows = np.flatnonzero(document.roles == Role.DATA)
    if columns.labels and (document.labels[rows] == NONE).all():
        raise InputError(msg("No row has a class, so the classes give no links."))
    # A row with a missing value may be left out of a run. It goes last, so no group hangs on it.
    rows = rows[np.argsort(np.isnan(document.values[rows]).any(axis=1), kind="stable")]
    links = links_from_columns(
        len(rows),
        same=[_codes(document, name)[rows] for name in columns.same],
        apart=[_codes(document, name)[rows] for name in columns.apart],
        classes=document.labels[rows] if columns.labels else None,
        limit=limits.MAX_LINKS,
        control=control,
    ).renumbered(rows)
    links = links[~np.isin(link_keys(links), link_keys(document.links[document.links.active]))]
    limits.check_links(len(document.links) + len(links))
    return edits.add_links(document, links)


def idle_column_notes(document: Document, columns: LinkColumns) -> list[Message]:
    """A note on each column in which no value repeats: it was probably chosen by mistake."""
    return [
        msg("No two rows have the same value in “{name}”, so it gives no links.", name=name)
        for name in (*columns.same, *columns.apart)
        if np.bincount(_codes(document, name) + 1)[1:].max(initial=0) < 2
    ]


def _codes(document: Document, name: str) -> Ints:
    """A code for each row's value in the named column, or NONE where it is missing."""
    cells = dict(zip(document.features, document.values.T, strict=True))
    cells |= {column.name: column.cells for column in document.other_columns}
    if document.names is not None:
        cells.setdefault(document.name_title, document.names)
    label = [document.label_title] if document.classes else []
    names = [*cells, *label]
    at = find_column(names, name)
    if at == len(cells):
        return document.labels
    return codes_of(None if cell in NO_TEXT else cell for cell in cells[names[at]].tolist())
