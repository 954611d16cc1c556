"""Rows that each give one link: two points, by number or by name, a kind and a weight."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.document.model import Document
from knnlab.files import limits
from knnlab.files.tables.cells import Batch, Row
from knnlab.files.tables.layout import ragged
from knnlab.files.tables.numbers import parse
from knnlab.files.tables.text import cleaned, excerpt, folded
from knnlab.i18n import Message, msg

_MUST = {"ml", "must link", "mustlink", "must", "obligatoire", "lien obligatoire"}
_CANNOT = {"cl", "cannot link", "cannotlink", "cannot", "interdit", "lien interdit"}
_KIND_HEADERS = {"kind", "type", "link", "lien", "constraint", "contrainte"}
_WEIGHT_HEADERS = {"weight", "poids", "w", "confidence", "confiance", "proba", "probability"}
_INDEX = re.compile(r"-?\d{1,15}(?:[.,]0*)?|\d\.\d{1,20}[eE]\+?(0?\d)")


def number_in(cell: str) -> float:
    found = parse(cell, "," if "," in cell else ".")
    return np.nan if found is None or found[1] else found[0]


def is_index(cell: str) -> bool:
    return _INDEX.fullmatch(cell.strip()) is not None and number_in(cell).is_integer()


def _kind(cell: str) -> float:
    """1 for a must-link, -1 for a cannot-link, or NaN."""
    word, value = folded(cell), number_in(cell)
    return 1 if word in _MUST else -1 if word in _CANNOT else value if abs(value) == 1 else np.nan


def kind_position(row: Row) -> int | None:
    """A kind in words may stand anywhere; ±1 only after the two points."""
    if len(row) < 3:
        return None
    words = [at for at, cell in enumerate(row[:4]) if folded(cell) in _MUST | _CANNOT]
    return words[-1] if words else 2 if abs(_kind(row[2])) == 1 else None


def is_header(row: Row) -> bool:
    words = set(map(folded, row))
    return len(row) > 2 and bool(words & (_KIND_HEADERS | _WEIGHT_HEADERS) or {"i", "j"} <= words)


class PairReader:
    """Rows of two points, a kind and perhaps a weight, in the order that the first rows show."""

    def __init__(self, header: Row, rows: list[Row], document: Document) -> None:
        self._document = document
        words = [folded(cell) for cell in header]
        self._width = max(len(words), 4)
        kinds = [at for at, word in enumerate(words) if word in _KIND_HEADERS]
        shown = (at for row in rows if (at := kind_position(row)) is not None)
        self._kind = kinds[0] if kinds else next(shown, 2)
        weights = [at for at, word in enumerate(words) if word in _WEIGHT_HEADERS]
        unnamed = [at for at, word in enumerate(words) if not word]  # the index of pandas or R
        rest = [at for at in range(self._width) if at not in (self._kind, *weights, *unnamed)]
        self._ends = list(map(words.index, "ij")) if {"i", "j"} <= set(words) else rest[:2]
        self._weight = next(iter(weights if words else rest[2:]), None)
        if len(self._ends) < 2:
            raise InputError(msg("The header must name two points and a kind: i,j,kind."))
        self._needed = max(self._kind, *self._ends) + 1
        cells = [row[at] for row in rows for at in self._ends if at < len(row)]
        self.by_name = 2 * sum(map(is_index, cells)) < len(cells)
        self.unused = [header[at] for at in rest if at < len(header) and at not in self._ends]

    @cached_property
    def _rows_by_name(self) -> dict[str, float]:
        """-1 for a name that several points have."""
        rows: dict[str, float] = {}
        for row in range(len(self._document)):
            name = self._document.name(row)
            rows[name] = -1 if name in rows else row
        return rows

    def read(self, batch: Batch) -> Links:
        for row, line in zip(*batch, strict=True):
            if not self._needed <= len(row) <= self._width:
                raise ragged(int(line), len(row), min(max(len(row), self._needed), self._width))
        kinds = _column(batch, self._kind, _kind, msg("is not a kind of link: ML, CL, 1 or −1"))
        weights: Floats | float = 1.0
        if self._weight is not None:
            weights = _column(batch, self._weight, _weight, msg("is not a positive weight"))
        return Links.of(
            np.column_stack([self._points(batch, at) for at in self._ends]), kinds > 0, weights
        )

    def _points(self, batch: Batch, at: int) -> Floats:
        if not self.by_name:
            return _column(batch, at, _index, msg("is not a row number"))
        known = self._rows_by_name
        rows = _column(
            batch,
            at,
            lambda cell: known.get(cleaned(cell), np.nan),
            msg("is not the name of a point"),
        )
        if (rows < 0).any():
            raise _fault(
                batch, int(rows.argmin()), at, msg("is the name of several points: use row numbers")
            )
        return rows


def _index(cell: str) -> float:
    if cell.isascii() and cell.isdecimal() and len(cell) < 16:
        return int(cell)
    return number_in(cell) if is_index(cell) else np.nan


def _weight(cell: str) -> float:
    value = number_in(cell) if cell.strip() else 1.0
    return value if 0 < value <= limits.MAX_MAGNITUDE else np.nan


def _column(batch: Batch, at: int, meaning_of: Callable[[str], float], problem: Message) -> Floats:
    cells = [row[at] if at < len(row) else "" for row in batch.rows]
    meaning = {cell: meaning_of(cell) for cell in set(cells)}
    values = np.fromiter(map(meaning.__getitem__, cells), float, len(cells))
    if np.isnan(values).any():
        raise _fault(batch, int(np.isnan(values).argmax()), at, problem)
    return values


def _fault(batch: Batch, row: int, at: int, problem: Message) -> InputError:
    line, cell = str(batch.lines[row]), excerpt(batch.rows[row][at])
    return InputError(
        msg("Line {line}: “{cell}” {problem}.", line=line, cell=cell, problem=problem)
    )
