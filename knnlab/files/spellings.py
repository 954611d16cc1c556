"""Cells as they came, such as 07000 and NA, while their column is read as numbers or classes.

No edit keeps `Document.spellings` up to date: a cell counts only while it still stands for the
value that its row has.
"""

import math
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import Bools
from knnlab.core.control import Control
from knnlab.document.columns import feature_columns, named, spelling_key
from knnlab.document.model import Column, Document
from knnlab.files.tables.cells import JOINT, RawTable, TableColumn, lone_digits
from knnlab.files.tables.numbers import parse
from knnlab.files.tables.text import NO_TEXT, number_text

# In a larger table, the text of every measurement would take many times the room of its value.
_MOST_CELLS = 200_000
_CODE = re.compile(r"\x00(?:0\d|NA\b)")
_NUMERAL = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
_NO_CLASS = NO_TEXT | {"-1"}


def with_spellings(document: Document, table: RawTable, control: Control) -> Document:
    """The document, keeping the cells of each column that would be written back otherwise."""
    read = feature_columns(document)
    if document.label_column is not None:
        classes = named(document.labels, document.class_names)
        read.append(Column(document.label_column, classes))
    sources, spellings = {each.name: each for each in table.columns}, []
    is_small = len(table) * len(read) <= _MOST_CELLS
    for column in read:
        source = sources.get(column.name)
        if source is not None and (is_small or (table.is_text and _holds_codes(column, source))):
            cells = source.cells.texts(control)
            mark = source.numbers.mark if source.numbers else "."
            if cells.tolist() != [_plain_text(each, mark) for each in column.cells.tolist()]:
                spellings.append(Column(column.name, cells))
    return replace(document, spellings=tuple(spellings))


def _holds_codes(column: Column, source: TableColumn) -> bool:
    """Whether it has cells such as 07000 or NA, and is not a column of measurements."""
    are_measured = column.cells.dtype != object and (column.cells[:1000] % 1 > 0).any()
    pieces = (piece for piece in source.cells.pieces if lone_digits(piece) is None)
    return not are_measured and any(_CODE.search(JOINT + piece) for piece in pieces)


def _plain_text(value: str | float, mark: str) -> str:
    return value if isinstance(value, str) else number_text(value, mark)


def as_it_came(document: Document, column: Column, blanked: Bools | None = None) -> Column:
    """The column with its own cells, but for those edited since. `blanked` rows were not."""
    if (cells := _spelt(document, column)) is None:
        return column
    holds = _still_hold(cells, column.cells)
    if blanked is not None:
        holds |= blanked
    if holds.all():
        return Column(column.name, cells)
    mark = "," if cells.dtype == object and any("," in each for each in cells[holds]) else "."
    merged = np.where(holds, cells.astype(object), column.cells.astype(object))
    return Column(column.name, np.array([_plain_text(each, mark) for each in merged], dtype=object))


def for_export(document: Document, column: Column, mark: str) -> Column:
    """The column as it came, with this decimal mark, and without units or thousands marks."""
    cells = _spelt(document, column)
    if cells is None or cells.dtype != object:
        return column
    holds, values = _still_hold(cells, column.cells), column.cells
    if values.dtype == object:
        return Column(column.name, np.where(holds, cells, values))

    def written(cell: str, value: float) -> str | float:
        is_bare = _NUMERAL.fullmatch(cell) and float(cell.replace(",", ".")) == value
        return re.sub("[.,]", mark, cell) if is_bare else cell if math.isnan(value) else value

    merged = values.astype(object)
    merged[holds] = np.array(list(map(written, cells[holds], merged[holds])), dtype=object)
    return Column(column.name, merged)


def _spelt(document: Document, column: Column) -> NDArray[Any] | None:
    return next((each.cells for each in document.spellings if each.name == column.name), None)


def _still_hold(cells: NDArray[Any], values: NDArray[Any]) -> Bools:
    """Which cells still stand for the value that their row has."""
    names = set(values.tolist()) if values.dtype == object else set()
    holds = lru_cache(4096)(lambda cell, value: _stands_for(_plain_text(cell, "."), value, names))
    return np.array(list(map(holds, cells.tolist(), values.tolist())), dtype=bool)


def _stands_for(cell: str, value: str | float, names: set[str]) -> bool:
    if cell == value or cell in names:
        return cell == value
    if value == "":
        return cell in _NO_CLASS
    if isinstance(value, str) and spelling_key(value) in ("true", "false"):
        return spelling_key(cell) == spelling_key(value)
    meanings = (found[0] for mark in ".," if (found := parse(cell, mark)))
    return any(_plain_text(each, ".") == _plain_text(value, ".") for each in meanings)
