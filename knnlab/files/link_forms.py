"""The forms of a constraint file, each read into links that still count rows as the file does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.document.model import Document
from knnlab.files import limits
from knnlab.files.lab_blocks import join_links
from knnlab.files.tables.cells import Batch, Row, Source
from knnlab.files.tables.delimited import COMMENT_MARKS
from knnlab.files.tables.layout import extent, ragged
from knnlab.files.tables.numbers import parse
from knnlab.files.tables.text import cleaned, excerpt, folded
from knnlab.i18n import Message, listing, msg, plural

_MUST = {"ml", "must link", "mustlink", "must", "obligatoire", "lien obligatoire"}
_CANNOT = {"cl", "cannot link", "cannotlink", "cannot", "interdit", "lien interdit"}
_KIND_HEADERS = {"kind", "type", "link", "lien", "constraint", "contrainte"}
_WEIGHT_HEADERS = {"weight", "poids", "confidence"}
_INDEX = re.compile(r"-?\d{1,15}(?:[.,]0*)?|\d\.\d{1,20}[eE]\+?(0?\d)")
_JSON_KINDS = {"ml": True, "sml": True, "cl": False, "scl": False}


@dataclass(frozen=True, eq=False)
class Listed:
    links: Links
    places: Ints  # the line of each link, or else its rank
    in_lines: bool = True
    numbered: bool = True  # False when `links` already holds the document's rows
    from_zero: bool = False  # the form itself says that rows count from 0
    guesses: tuple[Message, ...] = ()

    def place(self, at: int) -> Message:
        number = str(self.places[at])
        return msg("Line {n}", n=number) if self.in_lines else msg("Link {n}", n=number)


def link_keys(links: Links) -> Ints:
    """Equal for two links of the same kind between the same points."""
    first, second = links.pairs.T
    keys: Ints = (np.minimum(first, second) << 32 | np.maximum(first, second)) * 2 + links.must
    return keys


def from_json(fields: dict[str, Any]) -> Listed:
    """PCCC's form: `ml` and `cl`, and the soft `sml` and `scl` with their confidence."""
    known = [*_JSON_KINDS, "sml_proba", "scl_proba"]
    if not fields.keys() & _JSON_KINDS.keys():
        raise InputError(msg("The JSON has none of the keys {keys}.", keys=listing(_JSON_KINDS)))
    links = join_links([_json_links(fields, key) for key in _JSON_KINDS])
    limits.check_links(len(links))
    guesses = []
    if soft := len(fields.get("sml") or ()) + len(fields.get("scl") or ()):
        guesses.append(
            plural(
                "{count} soft link has its confidence as its weight. Hard methods always keep it.",
                "{count} soft links have their confidence as their weight. Hard methods always "
                "keep them.",
                soft,
            )
        )
    if unknown := [excerpt(key) for key in fields if key not in known]:
        guesses.append(msg("Not used: {names}.", names=listing(unknown)))
    return Listed(links, np.arange(len(links)) + 1, in_lines=False, guesses=tuple(guesses))


def _json_links(fields: dict[str, Any], key: str) -> Links:
    pairs = [] if fields.get(key) is None else fields[key]
    if not isinstance(pairs, list) or not all(
        isinstance(pair, list) and len(pair) == 2 and all(map(_is_json_row, pair)) for pair in pairs
    ):
        raise InputError(msg("“{key}” must be a list of pairs of row numbers.", key=key))
    weights = fields.get(f"{key}_proba", [1] * len(pairs)) if pairs else []
    if (
        not isinstance(weights, list)
        or len(weights) != len(pairs)
        or not all(type(w) in (int, float) and 0 < w <= limits.MAX_MAGNITUDE for w in weights)
    ):
        raise InputError(
            msg("“{key}” must hold one positive number for each pair.", key=f"{key}_proba")
        )
    return Links.of(pairs, _JSON_KINDS[key], weights)


def _is_json_row(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 2**53 and value == int(value)


def from_rows(source: Source, document: Document, control: Control) -> Listed:
    batches = filter(lambda batch: batch.rows, map(_content, source.batches))
    head = next(batches, None)
    if head is None:
        raise InputError(msg("There is nothing in it."))
    if _is_matrix(head.rows, len(document)):
        return _from_matrix(chain([head], batches), len(document), control)
    start = next((at for at, row in enumerate(head.rows) if _kind_position(row) is not None), None)
    if start is None and len(head.rows[-1]) < 3:
        raise InputError(
            msg(
                "Line {line}: a link needs two points and a kind, ML or CL.",
                line=str(head.lines[-1]),
            )
        )
    start = len(head.rows) if start is None else start
    # What stands above the first link is a title or a header, unless it names rows.
    start = next((at for at in range(start) if sum(map(_is_index, head.rows[at])) > 1), start)
    header = [folded(cell) for cell in head.rows[start - 1]] if start else []
    body = Batch(head.rows[start:], head.lines[start:])
    reader = _PairReader(header, body.rows, document)
    parts, places, count = [], [np.empty(0, dtype=int)], 0
    for batch in chain([body], batches):
        control.check()
        limits.check_links(count := count + len(batch.rows))
        parts.append(reader.read(batch))
        places.append(batch.lines)
    guesses = []
    if reader.by_name:
        guesses.append(msg("The constraints give the points by name."))
    if skipped := [str(line) for line in head.lines[: start - reader.has_header]]:
        guesses.append(
            msg("These lines are not links, and are skipped: {lines}.", lines=listing(skipped))
        )
    return Listed(
        join_links(parts),
        np.concatenate(places),
        numbered=not reader.by_name,
        from_zero=header[:3] == ["i", "j", "kind"],
        guesses=tuple(guesses),
    )


def _content(batch: Batch) -> Batch:
    """Without comments, empty rows and empty cells at the end of a row."""
    rows = [row if row and row[-1].strip() else row[: extent(row)] for row in batch.rows]
    kept = [at for at, row in enumerate(rows) if row and not row[0].startswith(COMMENT_MARKS)]
    return Batch([rows[at] for at in kept], batch.lines[np.array(kept, dtype=int)])


def _number(cell: str) -> float:
    found = parse(cell, "," if "," in cell else ".")
    return np.nan if found is None or found[1] else found[0]


def _is_index(cell: str) -> bool:
    return _INDEX.fullmatch(cell.strip()) is not None and _number(cell).is_integer()


def _kind(cell: str) -> float:
    """1 for a must-link, -1 for a cannot-link, or NaN."""
    word, value = folded(cell), _number(cell)
    return 1 if word in _MUST else -1 if word in _CANNOT else value if abs(value) == 1 else np.nan


def _kind_position(row: Row) -> int | None:
    """A kind in words may stand anywhere; ±1 only after the two points."""
    if len(row) < 3:
        return None
    words = [at for at, cell in enumerate(row[:4]) if folded(cell) in _MUST | _CANNOT]
    return words[-1] if words else 2 if abs(_kind(row[2])) == 1 else None


def _is_matrix(rows: list[Row], size: int) -> bool:
    """Three rows of `i j ±1` hold an index above 1, and a matrix of three points never does."""
    width = len(rows[0])
    square = width == len(rows) == size or width > 4
    return square and all(_number(cell) in (-1, 0, 1) for row in rows[:4] for cell in set(row))


def _from_matrix(batches: Iterator[Batch], size: int, control: Control) -> Listed:
    parts, places, done, count = [], [], 0, 0
    wrong_size = InputError(
        msg("The matrix must have {n} rows and {n} columns, one for each point.", n=size)
    )
    for batch in batches:
        for row, line in zip(*batch, strict=True):
            control.check()
            if len(row) != size:
                raise ragged(int(line), len(row), size) if done else wrong_size
            meaning = {cell: _number(cell) for cell in set(row)}
            if odd := [cell for cell, value in meaning.items() if value not in (-1, 0, 1)]:
                raise InputError(
                    msg(
                        "Line {line}: “{cell}” is not 1, 0 or −1.",
                        line=str(line),
                        cell=excerpt(min(odd)),
                    )
                )
            values = np.fromiter(map(meaning.__getitem__, row), float, size)
            others = np.flatnonzero(values)
            parts.append(
                Links.of(np.column_stack([np.full(len(others), done), others]), values[others] > 0)
            )
            places.append(np.full(len(others), line))
            done, count = done + 1, count + len(others)
            limits.check_links(count // 2)
    if done != size:
        raise wrong_size
    links, lines = join_links(parts), np.concatenate(places)
    # Each link stands on both sides of the diagonal, or on either.
    _, once = np.unique(link_keys(links), return_index=True)
    once = once[np.not_equal(*links.pairs[once].T) | ~links.must[once]]
    guess = msg("The constraints are a matrix: 1 is a must-link and −1 a cannot-link.")
    return Listed(links[once], lines[once], numbered=False, guesses=(guess,))


class _PairReader:
    """Rows of two points, a kind and perhaps a weight, in the order that the first rows show."""

    def __init__(self, header: Row, rows: list[Row], document: Document) -> None:
        self._document = document
        shown = (at for row in rows if (at := _kind_position(row)) is not None)
        self.has_header = len(header) >= 3
        header = header if self.has_header else []
        self._kind = next(
            (at for at, word in enumerate(header) if word in _KIND_HEADERS), next(shown, 2)
        )
        self._width = max(len(header), 4)
        weights = [at for at, word in enumerate(header) if word in _WEIGHT_HEADERS]
        # pandas and R put a column without a name first.
        rest = [
            at
            for at in range(self._width)
            if at != self._kind and at not in weights and header[at : at + 1] != [""]
        ]
        self._ends = (
            [header.index("i"), header.index("j")] if {"i", "j"} <= set(header) else rest[:2]
        )
        self._weight = next(iter(weights or ([] if header else rest[2:])), None)
        if len(self._ends) < 2:
            raise InputError(msg("The header must name two points and a kind: i,j,kind."))
        self._needed = max(self._kind, *self._ends) + 1
        cells = [row[at] for row in rows for at in self._ends if at < len(row)]
        self.by_name = 2 * sum(map(_is_index, cells)) < len(cells)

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
    return _number(cell) if _is_index(cell) else np.nan


def _weight(cell: str) -> float:
    value = _number(cell) if cell.strip() else 1.0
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
