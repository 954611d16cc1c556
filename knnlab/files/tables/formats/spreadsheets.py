"""Rows from xlsx, xls and ods files, through calamine."""

import io
import math
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import time, timedelta
from itertools import islice
from statistics import median_low
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import numpy as np

from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.files import limits
from knnlab.files.reading import READING
from knnlab.files.tables.cells import FIRST_ROWS, JOINT, Batch, FileRows, Row, batch_size
from knnlab.files.tables.formats.kinds import ZIP, zip_members
from knnlab.files.tables.numbers import parse
from knnlab.files.tables.text import number_text
from knnlab.i18n import listing, msg

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_XLSX_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
# Programs that write formulas without computing them give them no value, or 0.
_XLSX_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})\d+"[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v>(?!0?<)([^<]))?'
)
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)([ />][^<>]*)")
_ODS_COPIES = re.compile(rb'-repeated="(\d{1,18})')
_SAMPLE = 50
_LARGEST_SHARE = 2  # a column of percentages holds 0.35 or 35


def is_spreadsheet(content: bytes) -> bool:
    return content.startswith((ZIP, _OLD_EXCEL))


@contextmanager
def _workbook(content: bytes, control: Control) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineWorkbook

    control.report(None, READING)
    try:
        if content.startswith(ZIP):
            _check_archive(content, control)
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except (InputError, Cancelled, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a damaged file can make Rust panic, which is no Exception
        raise InputError(
            msg("This is not a spreadsheet, or it is damaged or protected by a password.")
        ) from error


def sheet_names(content: bytes, control: Control) -> tuple[str, ...]:
    with _workbook(content, control) as book:
        return tuple(book.sheet_names)


def spreadsheet_rows(
    content: bytes, wanted: str | None, control: Control, decimal: str | None = None
) -> FileRows:
    with _workbook(content, control) as book:
        sheet = _choose_sheet(book, wanted, control)
        uncomputed = _uncomputed_columns(content, sheet.name, control)
    cells = SheetCells(sheet, decimal, control)
    return FileRows(
        cells.batches(control),
        sheets=tuple(book.sheet_names),
        sheet=sheet.name,
        uncomputed=frozenset(column - cells.left for column in uncomputed),
        choices=[msg("Times are read as seconds.")] if cells.has_times else [],
    )


def _uncomputed_columns(content: bytes, sheet: str, control: Control) -> set[int]:
    """Those of an xlsx sheet whose formulas have no result. calamine does not tell of formulas."""
    if "xl/workbook.xml" not in zip_members(content):
        return set()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        book = archive.read("xl/workbook.xml")
        if b"fullCalcOnLoad" not in book:  # a spreadsheet saved it, so its zeros are results
            return set()
        tags = ElementTree.fromstring(book).iterfind(".//{*}sheet")
        ids = next(tag.attrib.values() for tag in tags if tag.get("name") == sheet)
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") in ids)
        part = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    control.check()
    formulas = set(_XLSX_FORMULA.findall(part))
    computed = {letters for letters, result in formulas if result}
    return {_column_number(letters) - 1 for letters, _ in formulas if letters not in computed}


def _check_archive(content: bytes, control: Control) -> None:
    """Refuse a sheet past the limits: calamine fills its rectangle, and aborts without memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_bytes(sum(f.file_size for f in archive.infolist()), limits.MAX_TABLE_BYTES)
        for name in archive.namelist():
            if name == "content.xml":
                _check_ods(_pieces(archive, name, control))
            elif "worksheets/" in name and name.endswith(".xml"):
                _check_xlsx(_pieces(archive, name, control))


def _pieces(archive: zipfile.ZipFile, name: str, control: Control) -> Iterator[bytes]:
    """A member of the archive, in pieces that end between two tags."""
    with archive.open(name) as part:
        rest = b""
        while piece := part.read(2**17):
            control.check()
            whole, mark, rest = (rest + piece).rpartition(b">")
            rest = rest[-limits.MAX_LINE :]
            yield whole + mark


def _check_xlsx(pieces: Iterator[bytes]) -> None:
    height = width = 0
    for piece in pieces:
        if cells := _XLSX_CELL.findall(piece):
            height = max(height, *(int(row) for _, row in cells))
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            limits.check_shape(height, width)
            limits.check_cells(height * width, limits.MAX_SHEET_CELLS)


def _check_ods(pieces: Iterator[bytes]) -> None:
    """Count the cells of all the sheets, where a row or a cell may stand for many copies."""
    earlier = height = width = row = column = 0
    for piece in pieces:
        for kind, attributes in _ODS_TAG.findall(piece):
            copies = int(found[1]) if (found := _ODS_COPIES.search(attributes)) else 1
            if not kind:
                earlier, height, width, row = earlier + height * width, 0, 0, 0
            elif kind == b"-row":
                row, column = row + copies, 0
            else:
                column += copies
                if b"value" in attributes:
                    height, width = row, max(width, column)
        limits.check_cells(earlier + height * width, limits.MAX_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * int(26**power) for power, letter in enumerate(letters[::-1]))


def _choose_sheet(
    book: "CalamineWorkbook", wanted: str | None, control: Control
) -> "CalamineSheet":
    """Unless one is named, the first visible sheet that is at least half as full as any other."""
    from python_calamine import SheetVisibleEnum

    names = book.sheet_names
    if wanted is not None:
        if wanted not in names:
            raise InputError(
                msg(
                    "There is no sheet “{name}”. The sheets are {names}.",
                    name=wanted,
                    names=listing(names, limit=20),
                )
            )
        return book.get_sheet_by_name(wanted)
    visible = [m.name for m in book.sheets_metadata if m.visible == SheetVisibleEnum.Visible]
    sizes = {}
    for name in visible or names:
        control.check()
        sheet = book.get_sheet_by_name(name)
        sizes[name] = sum(len(row) - row.count("") for row in sheet.to_python(nrows=FIRST_ROWS))
        if sheet.height >= FIRST_ROWS:  # no notes are so long, and sheets are slow to read
            break
    chosen = next(name for name, size in sizes.items() if 2 * size >= max(sizes.values()))
    return sheet if sheet.name == chosen else book.get_sheet_by_name(chosen)


class SheetCells:
    """A sheet's cells as text, in which each number has only one reading.

    A number that was typed as text is put on the scale of its column's true numbers.
    """

    def __init__(self, sheet: "CalamineSheet", decimal: str | None, control: Control) -> None:
        limits.check_shape(sheet.height, sheet.width)
        self._sheet, self._decimal = sheet, decimal
        self.left = sheet.start[1] if sheet.start else 0
        self.has_times = False
        numbers: dict[int, list[float]] = defaultdict(list)
        for rows in self._rows():
            control.check()
            for column, cells in enumerate(zip(*rows, strict=True)):
                self.has_times |= not {time, timedelta}.isdisjoint(map(type, cells))
                if len(numbers[column]) < _SAMPLE:
                    numbers[column] += [abs(c) for c in cells if type(c) in (int, float) and c]
        # One whole number alone may be a heading, such as a year.
        self._usual = {c: median_low(n) for c, n in numbers.items() if len(n) > 1 or sum(n) % 1}

    def _rows(self) -> Iterator[Sequence[Sequence[object]]]:
        cells, size = self._sheet.iter_rows() if self._sheet.end else iter(()), FIRST_ROWS
        while rows := list(islice(cells, size)):
            yield rows
            size = batch_size(self._sheet.width)

    def batches(self, control: Control) -> Iterator[Batch]:
        merged: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for (top, left), (bottom, _) in self._sheet.merged_cell_ranges or ():
            if 0 <= left - self.left < self._sheet.width:
                merged[top].append((left - self.left, bottom))
        done, previous = 0, Row()
        running: list[tuple[int, int]] = []  # a merged cell's value holds for each of its rows
        for cells in self._rows():
            control.report(0.6 * done / (self._sheet.total_height + 1), READING)
            rows = [[self._text(cell, column) for column, cell in enumerate(row)] for row in cells]
            for at, row in enumerate(rows if merged else (), done):
                running = [(column, bottom) for column, bottom in running if at <= bottom]
                for column, _ in running:
                    row[column] = previous[column]
                running, previous = running + merged.get(at, []), row
            yield Batch(rows, done + 1 + np.arange(len(rows)))
            done += len(rows)

    def _text(self, cell: object, column: int) -> str:
        if isinstance(cell, time):
            cell = cell.hour * 3600 + cell.minute * 60 + cell.second + cell.microsecond / 1e6
        elif isinstance(cell, timedelta):
            cell = cell.total_seconds()
        if isinstance(cell, float):
            return number_text(cell, self._decimal or ".")
        text = str(cell).replace(JOINT, "")
        if column in self._usual and ("," in text or "%" in text):
            return self._typed(text, self._usual[column])
        return text

    def _typed(self, text: str, usual: float) -> str:
        readings = [found for mark in self._decimal or ".," if (found := parse(text, mark))]
        if not readings or not math.isfinite(readings[0][0]):
            return text
        # Of 1,850 as 1.85 or 1850, the reading whose ratio to the usual size is nearest to 1.
        number, unit = min(readings, key=lambda r: abs(math.log(abs(r[0]) / usual or 1)))
        if unit == "%" and usual < _LARGEST_SHARE:
            number, unit = float(f"{number / 100:.15g}"), ""
        return f"{number_text(number, self._decimal or '.')} {unit}".strip()
