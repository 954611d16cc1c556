"""Rows that each give one link: two points, by number or by name, perhaps a kind and a weight."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from knnlab.core.arrays import Bools, Floats
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.document.model import Document
from knnlab.files import limits
from knnlab.files.tables.cells import Batch, Row, ragged
from knnlab.files.tables.numbers import parse
from knnlab.files.tables.text import cleaned, excerpt, folded
from knnlab.i18n import Message, joined, msg

_MUST = {"ml", "must link", "mustlink", "must", "obligatoire", "lien obligatoire"}
_CANNOT = {"cl", "cannot link", "cannotlink", "cannot", "interdit", "lien interdit"}
_KIND_HEADERS = {"kind", "type", "link", "lien", "constraint", "contrainte"}
_WEIGHT_HEADERS = {"weight", "poids", "w", "confidence", "confiance", "proba", "probability"}
_MUST_WORD, _CANNOT_WORD = 2, -2
ASK_FOR_KIND = msg(
    "If the file holds links of one kind, choose that kind (--must-link or --cannot-link)."
)
_INDEX = re.compile(r"-?\d{1,15}(?:[.,]0*)?|\d(?:[.,]\d{1,20})?[eE]\+?(0?\d)")


def number_in(cell: str) -> float:
    found = parse(cell, "," if "," in cell else ".")
    return np.nan if found is None or found[1] else found[0]


def is_index(cell: str) -> bool:
    return _INDEX.fullmatch(cell.strip()) is not None and number_in(cell).is_integer()


def _kind(cell: str) -> float:
    """What the cell writes: 1, 0, −1, `_MUST_WORD` or `_CANNOT_WORD`; or else NaN."""
    word, value = folded(cell), number_in(cell)
    if word in _MUST | _CANNOT:
        return _MUST_WORD if word in _MUST else _CANNOT_WORD
    return value if value in (-1, 0, 1) else np.nan


def kind_position(row: Row) -> int | None:
    """Where a row gives its link's kind: in words anywhere, as a number only after the points."""
    if len(row) < 3:
        return None
    words = [at for at, cell in enumerate(row[:4]) if folded(cell) in _MUST | _CANNOT]
    return words[-1] if words else None if np.isnan(_kind(row[2])) else 2


def is_header(row: Row) -> bool:
    words = set(map(folded, row))
    if len(row) < 3:
        return words == {"i", "j"}
    is_indexed = not row[0].strip()  # by pandas or R
    return is_indexed or bool(words & (_KIND_HEADERS | _WEIGHT_HEADERS)) or {"i", "j"} <= words


def rows_by_name(document: Document) -> dict[str, float]:
    """Each name's row, or -1 for a name that several points have."""
    rows: dict[str, float] = {}
    for row in range(len(document)):
        name = document.name(row)
        rows[name] = -1 if name in rows else row
    return rows


class PairReader:
    """Rows of two points, a kind and perhaps a weight, in the order that the first rows show.

    If the user has said that they are all must-links, or all cannot-links, the rows need no kind.
    """

    def __init__(self, header: Row, rows: list[Row], document: Document, must: bool | None) -> None:
        self._header, self._must = header, must
        words = [folded(cell) for cell in header]
        self._kind = _kind_column(words, rows, must)
        self._width = max(len(words), 3 if self._kind is None else 4)
        weights = [at for at, word in enumerate(words) if word in _WEIGHT_HEADERS]
        unnamed = [at for at, word in enumerate(words) if not word]  # the index of pandas or R
        rest = [at for at in range(self._width) if at not in (self._kind, *weights, *unnamed)]
        self._ends = _ends(words, rest)
        self._weight = next(iter(weights if words else rest[2:]), None)
        if len(self._ends) < 2:
            raise InputError(msg("The header must name two points and a kind: i,j,kind."))
        cells = [row[at] for row in rows for at in self._ends if at < len(row)]
        self.by_name = 2 * sum(map(is_index, cells)) < len(cells)
        self._rows_by_name = rows_by_name(document) if self.by_name else {}
        self.unused = [header[at] for at in rest if at < len(header) and at not in self._ends]
        self.kinds_written: set[float] = set()  # as `_kind` gives them

    def read(self, batch: Batch) -> Links:
        needed = max(self._ends) + 1
        for line, row in batch:
            if not needed <= len(row) <= self._width:
                raise ragged(line, len(row), min(max(len(row), needed), self._width))
        must = self._are_must_links(batch)
        weights: Floats | float = 1.0
        if self._weight is not None:
            weights = _column(batch, self._weight, _weight, msg("is not a positive weight"))
        return Links.of(
            np.column_stack([self._points(batch, at) for at in self._ends]), must, weights
        )

    def _are_must_links(self, batch: Batch) -> Bools | bool:
        at = self._kind
        if at is None or (self._must is not None and all(_lacks(row, at) for row in batch.rows)):
            return bool(self._must)
        for line, row in batch:
            if _lacks(row, at):
                raise self._no_kind(batch, at, row, line)
        try:
            kinds = _column(batch, at, _kind, msg("is not a kind of link: ML, CL, 1, 0 or −1"))
        except InputError as error:
            if self._must is None:
                raise InputError(joined([error.message, ASK_FOR_KIND])) from error
            raise
        self.kinds_written.update(np.unique(kinds).tolist())
        if 0 in self.kinds_written and min(self.kinds_written) < 0:
            problem = msg("is unclear, since the file has both 0 and another sign for cannot-links")
            raise _fault(batch, int((kinds <= 0).argmax()), at, problem)
        return kinds > 0

    def _no_kind(self, batch: Batch, at: int, row: Row, line: int) -> InputError:
        if at < len(self._header):
            name = excerpt(self._header[at])
            fault = msg("Line {line}: the column “{name}” is empty.", line=str(line), name=name)
        elif all(_lacks(each, at) for each in batch.rows):
            fault = lacks_kind(line)
        else:
            return ragged(line, len(row), max(at, *self._ends) + 1)
        return InputError(fault if self._must is not None else joined([fault, ASK_FOR_KIND]))

    def _points(self, batch: Batch, at: int) -> Floats:
        if not self.by_name:
            return _column(batch, at, _index, msg("is not a row number"))
        known = self._rows_by_name
        problem = msg("is not the name of a point")
        rows = _column(batch, at, lambda cell: known.get(cleaned(cell), np.nan), problem)
        if (rows < 0).any():
            problem = msg("is the name of several points: use row numbers")
            raise _fault(batch, int(rows.argmin()), at, problem)
        return rows


def lacks_kind(line: int) -> Message:
    return msg("Line {line}: a link needs two points and a kind, ML or CL.", line=str(line))


def _kind_column(words: list[str], rows: list[Row], must: bool | None) -> int | None:
    """The column of kinds, or None if only the user gives the kind. `words` are the header's."""
    if named := [at for at, word in enumerate(words) if word in _KIND_HEADERS]:
        return named[0]
    for row in rows:
        if (at := kind_position(row)) is not None and abs(_kind(row[at])) > 1:  # in words
            return at
    # A kind in figures follows the two points.
    free = [at for at, word in enumerate(words) if word and word not in _WEIGHT_HEADERS]
    after = [at for at in free if at > max(_ends(words, free))] if words else [2]
    if must is None:
        return after[0] if after else len(words)
    width = len(words) or 3
    for row in rows if after else ():
        if len(row) > width or (not _lacks(row, after[0]) and _kind(row[after[0]]) < 1):
            return after[0]
    return None  # numbers that could all be weights


def _ends(words: list[str], free: list[int]) -> list[int]:
    """The columns of the two points: those called i and j, or else the first two that are free."""
    return list(map(words.index, "ij")) if {"i", "j"} <= set(words) else free[:2]


def _lacks(row: Row, at: int) -> bool:
    return at >= len(row) or not row[at].strip()


def _index(cell: str) -> float:
    if cell.isascii() and cell.isdecimal() and len(cell) < 16:
        return int(cell)
    return number_in(cell) if is_index(cell) else np.nan


def _weight(cell: str) -> float:
    value = number_in(cell) if cell.strip() else 1.0
    return value if 0 < value <= limits.MAX_MAGNITUDE else np.nan


def _column(batch: Batch, at: int, meaning_of: Callable[[str], float], problem: Message) -> Floats:
    """A column as numbers. The first cell whose meaning is NaN is refused with the `problem`."""
    cells = [row[at] if at < len(row) else "" for row in batch.rows]
    values = np.fromiter(map(cache(meaning_of), cells), float, len(cells))
    if np.isnan(values).any():
        raise _fault(batch, int(np.isnan(values).argmax()), at, problem)
    return values


def _fault(batch: Batch, row: int, at: int, problem: Message) -> InputError:
    line, cell = str(batch.lines[row]), excerpt(batch.rows[row][at])
    return InputError(
        msg("Line {line}: “{cell}” {problem}.", line=line, cell=cell, problem=problem)
    )
