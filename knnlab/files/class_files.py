"""Classes from another file: a list with one a line, or a table that names the rows' files."""

from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np

from knnlab.core.arrays import NONE, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.model import Document
from knnlab.files import limits
from knnlab.files.outputs import with_sources
from knnlab.files.pictures.folder import FILE_COLUMN, matches, tables_in
from knnlab.files.reading import decoded, read_bytes
from knnlab.files.tables import titles
from knnlab.files.tables.build import read_classes
from knnlab.files.tables.cells import Cells, RawTable, Row, Use, filled
from knnlab.files.tables.formats.arrays import array_table, holds_arrays
from knnlab.files.tables.formats.delimited import delimited_rows
from knnlab.files.tables.formats.kinds import refuse_unreadable
from knnlab.files.tables.formats.spreadsheets import is_spreadsheet, spreadsheet_rows
from knnlab.files.tables.guess.profiles import profiles_of
from knnlab.files.tables.guess.roles import guess_roles
from knnlab.files.tables.numbers import is_word
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.read import read_table
from knnlab.files.tables.text import COMMENT_MARKS, cleaned, folded, quoted
from knnlab.i18n import Message, msg, plural


def read_labels(path: Path | str, size: int, control: Control) -> tuple[str | None, Cells]:
    """A list of classes: its header, if it has one, and a cell for each of `size` rows."""
    rows = list(map(filled, _rows(read_bytes(path, limits.MAX_TABLE_BYTES, control), control)))
    follows_gap = False
    if len(rows) != size:
        above = list(takewhile(lambda row: not row or row[0].startswith(COMMENT_MARKS), rows))
        rows, follows_gap = rows[len(above) :], above[-1:] == [[]]
    if any(len(row) > 1 for row in rows):
        raise InputError(msg("A file of classes must have one column, with one class a line."))
    cells = ["".join(row) for row in rows]
    given = [cell for cell in cells if cell]
    header = None
    if len(cells) > 1 and cells.count(cells[0]) == 1 and is_word(cells[0]):
        named = folded(cells[0]) in titles.LABEL or not any(map(is_word, set(given[1:])))
        if named or len(given) == size + 1:
            header = cleaned(cells.pop(0))
            del given[0]
    # An empty line is a row without a class, unless every row has its class without it.
    cells = given if len(given) == size else cells
    if len(cells) < size or any(cells[size:]):
        raise InputError(
            msg(
                "It gives {classes}, but the table has {rows}.",
                classes=plural(
                    "the class of {count} row", "the classes of {count} rows", len(given)
                ),
                rows=plural("{count} row", "{count} rows", size),
            )
        )
    if follows_gap and header is None and not any(cells[size - 1 :]):
        raise InputError(
            msg(
                "The empty line before its first class may be a row or not. "
                "Remove it, or write ? for each row without a class."
            )
        )
    return header, Cells.of(cells[:size])


def _rows(content: bytes, control: Control) -> list[Row]:
    if holds_arrays(content):
        table = array_table(content, None, control)
        columns = [each.cells.texts(control) for each in table.columns[:2]]
        return list(map(list, zip(*columns, strict=True)))
    refuse_unreadable(content)
    if is_spreadsheet(content):
        return list(spreadsheet_rows(content, None, control))
    text = decoded(content)[0]
    lines = text.splitlines()
    # A class may hold spaces or a comma: only a mark that is on every line separates columns.
    body = [line for line in lines if line.strip() and not line.startswith(COMMENT_MARKS)]
    separator = next((mark for mark in ",;" if all(mark in line for line in body)), "\t")
    rows = list(delimited_rows(text, separator, control))
    return rows + [[]] * (len(lines) - len(text.rstrip("\r\n ").splitlines()))


def classes_by_file(document: Document, path: Path, control: Control) -> Texts | None:
    """Each row's class or a blank; None unless the rows are files and the table names them."""
    files = next((c.cells for c in document.other_columns if c.name == FILE_COLUMN), None)
    if files is None or files.dtype != object:
        return None
    return _classes_of(files.tolist(), path, control)


def _classes_of(files: list[str], path: Path, control: Control) -> Texts | None:
    """Each file's class or a blank, from the table at `path`. None if it names no such files."""
    content = read_bytes(path, limits.MAX_TABLE_BYTES, control)
    try:
        table = read_table(content, ReadOptions(header=False), control)
    except InputError:
        return None  # the reader of plain lists says what is wrong with it
    if len(table.columns) < 2:
        return None
    found = [matches(each.cells.texts(control).tolist(), files) for each in table.columns[:20]]
    counts = [len(set(each) - {None}) for each in found]
    key = int(np.argmax(counts))
    if 2 * counts[key] < min(len(files), len(table)):
        if any(each.holds_pictures for each in profiles_of(table)):
            said = msg(
                "Most of the files that it names are not in the folder, which holds {names}.",
                names=quoted(files, limit=3),
            )
            raise InputError(said)
        return None
    if found[key][0] is None:
        table = read_table(content, ReadOptions(header=True), control)
    rows = matches(table.columns[key].cells.texts(control).tolist(), files)
    classes = np.full(len(files), "", dtype=object)
    given = table.columns[_class_column(table, key)].cells.texts(control)
    for row, name in zip(rows, given, strict=True):
        if row is not None and name:
            if classes[row] not in ("", name):
                raise InputError(msg("It gives two classes to “{name}”.", name=files[row]))
            classes[row] = name
    return classes


def _class_column(table: RawTable, key: int) -> int:
    if len(table.columns) == 2:
        return 1 - key
    uses = guess_roles(table, ReadOptions(name_column=table.names[key])).uses
    if Use.LABEL not in uses:
        raise InputError(
            msg(
                "Name “class” the column that holds the classes, among {names}.",
                names=quoted(table.names),
            )
        )
    return uses.index(Use.LABEL)


def with_listed_classes(
    rows: Document, folder: Path, control: Control
) -> tuple[Document, list[Message]]:
    """The rows, with the classes that the folder's tables give to files beside or below them."""
    files = next(c.cells for c in rows.other_columns if c.name == FILE_COLUMN)
    classes, used = np.full(len(rows), "", dtype=object), []
    for path in tables_in(folder):
        start = "" if path.parent == folder else f"{path.parent.name}/"
        below = np.flatnonzero([file.startswith(start) for file in files])
        try:
            found = _classes_of(files[below].tolist(), path, control) if len(below) else None
        except (InputError, OSError):
            continue  # nobody asked for this table
        # Of two tables about the same files, such as the truth and a model's answers, one counts.
        if found is not None and not any(classes[below][found != ""]):
            classes[below[found != ""]] = found[found != ""]
            rows = with_sources(rows, [path])
            used.append(path.relative_to(folder).as_posix())
    if not used:
        return rows, []
    labels, named = read_classes("class", Cells.of(classes.tolist()), control)
    roles = np.where((rows.roles == Role.QUERY) & (labels != NONE), Role.VALIDATION, rows.roles)
    rows = replace(rows, labels=labels, classes=named, roles=roles.astype(rows.roles.dtype))
    return rows, [msg("The classes come from {names}.", names=quoted(used))]
