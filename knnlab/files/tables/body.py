"""The rows below the header, gathered into columns, without notes, blanks or other tables."""

from collections.abc import Iterator
from itertools import compress, count, pairwise
from operator import not_

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.files import limits
from knnlab.files.tables import titles
from knnlab.files.tables.cells import JOINT, Batch, Block, Cells, Row, extent, filled, ragged
from knnlab.files.tables.layout import Layout
from knnlab.files.tables.numbers import is_number, is_word
from knnlab.files.tables.text import COMMENT_MARKS, folded
from knnlab.i18n import Message, listing, plural

_FOOTER_ROWS = 10
_MOST_WAITING = 10_000  # counting the blank lines below a lone column
_LINES_PER_ROW = 4  # blank and comment lines count towards the limit too, but less
_LEAST_ROWS = 3
_REACH = 10  # from an empty line to the next header, past titles


class Body:
    """The columns of a table, filled batch by batch, and the lines that call for a caution."""

    def __init__(self, layout: Layout, spaces: bool) -> None:
        self.columns = [Cells() for _ in range(layout.shape.width)]
        self.skipped: list[int] = []  # lines of comments, notes, totals and repeated headers
        self.marked: list[int] = []  # lines of data that start like comments
        self.padded: list[int] = []  # lines that stop before their last text cells
        self._shape, self._header, self._spaces = layout.shape, layout.header_row, spaces
        self._lines: list[Ints] = []
        self._count = 0

    def gather(self, batches: Iterator[Batch]) -> Ints:
        """Fill the columns, and return the line of each row that they hold."""
        # The last rows wait, because a footer is only known by what does not follow it.
        held, is_wide = Batch(), self._shape.width > 1
        for batch in batches:
            limits.check_shape(int(batch.lines.max(initial=0)) // _LINES_PER_ROW, 0)
            if isinstance(batch, Block):
                self._add(held)
                held = batch
                continue
            held += batch.where(batch.rows) if is_wide and not all(batch.rows) else batch
            end = _last_content(held.rows)
            ready = max(0, end - _FOOTER_ROWS, len(held) - _MOST_WAITING)
            self._add(held[:ready])
            held = held[ready : end if is_wide else None]
        rows = held.rows
        end = _last_content(rows)
        while end and self._is_footer(rows[end - 1], rows[: end - 1]):
            self.skipped.append(int(held.lines[end - 1]))
            end = _last_content(rows[: end - 1])
        self._add(held[:end])
        return np.concatenate(self._lines)

    def cautions(self) -> Iterator[Message]:
        if skipped := sorted(self.skipped):
            yield plural(
                "Line {lines} is not data, and is skipped.",
                "Lines {lines} are not data, and are skipped.",
                len(skipped),
                lines=listing(map(str, skipped[:6]), len(skipped)),
            )
        if self.marked:
            yield plural(
                "Line {lines} starts like a comment, but is read as data.",
                "Lines {lines} start like comments, but are read as data.",
                len(self.marked),
                lines=listing(map(str, self.marked[:6]), len(self.marked)),
            )
        if self.padded:
            yield plural(
                "Line {lines} ends early: its last cells are taken as empty.",
                "Lines {lines} end early: their last cells are taken as empty.",
                len(self.padded),
                lines=listing(map(str, self.padded[:6]), len(self.padded)),
            )

    def _is_footer(self, row: Row, earlier: list[Row]) -> bool:
        cells, shape = filled(row), self._shape
        if shape.is_comment(row):
            return True
        if shape.width == 1 or not is_word(cells[0]):
            return False
        if folded(cells[0]) in titles.TOTAL:  # unless it is a class, like other rows'
            return all(cells[0] not in other for other in earlier)
        if len(row) != shape.width:
            return not shape.has_number(row)
        return cells == [row[0].strip()] and (0 in shape.numeric or ":" in cells[0])

    def _add(self, batch: Batch) -> None:
        pieces = self._regular(batch)
        if pieces is None:
            fitted = [self._fit(row, line) for line, row in batch]
            batch = Batch(fitted, batch.lines).where(fitted)
            pieces = list(map(JOINT.join, zip(*batch.rows, strict=True)))
        for column, piece in zip(self.columns, pieces, strict=False):
            column.pieces.append(piece)
        self._lines.append(batch.lines)
        self._count += len(batch)
        limits.check_shape(self._count, self._shape.width)

    def _regular(self, batch: Batch) -> list[str] | None:
        """The columns, if no row needs a look of its own."""
        if isinstance(batch, Block):
            pieces = batch.pieces
        elif set(map(len, batch.rows)) == {self._shape.width}:
            columns = list(zip(*batch.rows, strict=True))
            pieces = list(map(JOINT.join, columns))
            if not any(all(map(str.strip, cells)) for cells in columns):
                return None
            if any(mark[0] in pieces[0] for mark in COMMENT_MARKS):
                return None
        else:
            return None
        header = self._header
        repeats = header and all(map(str.__contains__, pieces, header)) and header in batch.rows
        return pieces if len(pieces) == self._shape.width and not repeats else None

    def _fit(self, row: Row, line: int) -> Row:
        """The row at the table's width, or nothing if it is not data."""
        shape = self._shape
        if not any(map(str.strip, row)):
            if len(row) == shape.width > 1:  # another program may count it as a row
                self.skipped.append(line)
            return [""] if shape.width == 1 else []  # in a lone column, a missing value
        if shape.is_comment(row) or (row == self._header and shape.words(row)):
            self.skipped.append(line)
            return []
        if row[0].lstrip().startswith(COMMENT_MARKS) and is_word(row[0]):
            self.marked.append(line)
        if len(row) < shape.width:
            if not shape.fits(row) or not shape.is_data(row) or self._spaces:
                raise ragged(line, len(row), shape.width)
            self.padded.append(line)
        elif len(row) > shape.width and extent(row) > shape.width:
            raise ragged(line, extent(row), shape.width)
        return (row + [""] * (shape.width - len(row)))[: shape.width]


def _last_content(rows: list[Row]) -> int:
    """The number of rows up to the last that is not empty."""
    return next((end for end in range(len(rows), 0, -1) if "".join(rows[end - 1]).strip()), 0)


def _is_full(row: Row) -> bool:
    return len(filled(row)) > 1 and not row[0].startswith(COMMENT_MARKS)


def _breaks(rows: list[Row], header: Row | None) -> Iterator[tuple[int, int]]:
    """The positions of each empty line that ends a table, and of the header that follows it."""
    start = 0
    for gap in compress(count(), map(not_, map(any, rows))):
        near = range(gap + 1, min(gap + _REACH, len(rows) - 1))
        at = next((at for at in near if _is_full(rows[at])), None)
        if at is None or gap < start or any(map(is_number, rows[at])):
            continue
        if rows[at] == header and not any(map(any, rows[gap:at])):  # the same table goes on
            continue
        if gap > 1 and not any(rows[gap - 2]) and any(map(is_number, rows[gap - 1])):
            continue  # there is an empty line after every row
        pairs = zip(rows[at], rows[at + 1], strict=False)
        names_numbers = any(is_word(name) and is_number(cell) for name, cell in pairs)
        if names_numbers and sum(map(_is_full, rows[start:gap])) >= _LEAST_ROWS:
            yield gap, at
            start = at


class StackedTables:
    """Tables that stand one below another, with an empty line between them, of which one is read.

    That is the `largest` that starts in `head`, or else the first.
    """

    def __init__(self, head: Batch, largest: bool) -> None:
        rows = head.rows
        top = next((at for at, row in enumerate(rows) if _is_full(row)), 0)
        edges = [(0, top), *_breaks(rows, rows[top]), (len(rows), 0)]
        sizes = [sum(len(filled(row)) for row in rows[a:b]) for (_, a), (b, _) in pairwise(edges)]
        chosen = sizes.index(max(sizes)) if largest else 0
        # The headers of the other tables, with their lines.
        self.others = [(int(head.lines[at]), rows[at]) for _, at in edges[:-1]]
        self._header = self.others.pop(chosen)[1]
        self.head = head[edges[chosen][0] : edges[chosen + 1][0]]
        self._goes_on = chosen == len(sizes) - 1

    def rows(self, start: int, more: Iterator[Batch]) -> Iterator[Batch]:
        """The chosen table's rows, from the position `start` in its head to the next table."""
        held = self.head[start:]
        for batch in more if self._goes_on else ():
            if isinstance(batch, Block) and (isinstance(held, Block) or all(map(any, held.rows))):
                yield held  # no table ends without an empty line
                held = batch
                continue
            held += batch
            if found := next(_breaks(held.rows, self._header), None):
                self.others.append((int(held.lines[found[1]]), held.rows[found[1]]))
                held = held[: found[0]]
                break
            yield held[: -2 * _REACH]
            held = held[-2 * _REACH :]
        yield held
