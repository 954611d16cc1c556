"""Where the table starts: telling the title, the header and the data apart in the first rows."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from knnlab.files import limits
from knnlab.files.tables import titles
from knnlab.files.tables.cells import Batch, FileRows, Heading, Row, extent, filled, ragged
from knnlab.files.tables.formats.toolkits import heading_of, orange_header
from knnlab.files.tables.numbers import UNIT, is_number, is_word
from knnlab.files.tables.text import COMMENT_MARKS, folded, is_missing_number
from knnlab.i18n import Message, msg

_SAMPLE_CELLS = 5000
_MOST_TITLES = 10
_BRACKETED = re.compile(r"[(\[].*[)\]]|units?|unités?", re.I)


@dataclass(frozen=True)
class RowShape:
    """What a row of data looks like."""

    width: int
    numeric: frozenset[int]  # the positions that hold numbers

    def words(self, row: Row) -> int:
        """How many words stand where numbers are expected."""
        return sum(is_word(row[c]) for c in self.numeric if c < len(row))

    def has_number(self, row: Row) -> bool:
        return any(is_number(row[c]) for c in self.numeric if c < len(row))

    def fits(self, row: Row) -> bool:
        return extent(row) <= self.width and len(row) > max(self.numeric, default=0)

    def is_data(self, row: Row) -> bool:
        return self.fits(row) and self.has_number(row) and not self.words(row)

    def is_comment(self, row: Row) -> bool:
        """Whether it is a comment. A row like the others is data, even if named # 12 or #ff0000."""
        first = row[0].strip()
        if not first.startswith(COMMENT_MARKS) or is_missing_number(first):
            return False
        if 0 in self.numeric or len(row) != self.width:
            return True
        if not first[1:2].strip() and self.words(row):
            return True
        return not (self.has_number(row) or (len(filled(row)) > 1 and not self.words(row)))


@dataclass(frozen=True)
class Layout:
    """Where the header and the data stand among the first rows."""

    shape: RowShape
    start: int  # the first row after the header
    headings: list[Heading] | None = None
    header_row: Row | None = None
    header_line: int | None = None
    skipped: list[int] = field(default_factory=list)  # lines of titles, comments and units
    choices: list[Message] = field(default_factory=list)
    is_orange: bool = False


def find_layout(source: FileRows, head: Batch, header: bool | None, at_top: bool) -> Layout:
    """Find the header and the first row of data. `at_top` says that the header is the first row."""
    rows = head.rows
    if source.headings:
        return Layout(_shape(rows, len(source.headings)), 0, list(source.headings))
    if header is not False and (orange := orange_header(rows)):
        headings, start = orange
        return Layout(_shape(rows[start:], len(headings)), start, headings, is_orange=True)
    shape = _shape(rows)
    content = [at for at, row in enumerate(rows) if filled(row) and not shape.is_comment(row)]
    if at_top:
        if names := _commented_header(rows[:1], shape):
            return Layout(shape, 1, names, rows[0], int(head.lines[0]))
        return _with_header(head, 0, content, shape)
    first = next((at for at in content if shape.is_data(rows[at])), len(rows))
    above = [at for at in content if at < first]
    found = _best_header(rows, above if shape.numeric else _top(rows, above, shape), shape)
    if header is None and found is not None and not shape.numeric:
        header = False if _recurs(rows[found], rows[found + 1 :]) else None
    if found is None and first < len(rows):
        following = [rows[at] for at in content if at > first]
        if header or (header is None and _numbers_as_names(rows[first], following, shape)):
            found = first
    if found is not None and header is not False:
        return _with_header(head, found, content, shape)
    # What is left above the data is a title, unless it is a row that lacks its numbers.
    start = next((at for at in above if at == found or _is_sparse_data(rows[at], shape)), first)
    titled = any(at < start for at in above)
    named = None if header is False or titled else _commented_header(rows[:start], shape)
    return Layout(shape, start, named, skipped=_filled_lines(head, start - (named is not None)))


def _top(rows: list[Row], content: list[int], shape: RowShape) -> list[int]:
    """The rows that could be the header in a table without numbers: up to the first full one."""
    least = max(min(2, shape.width), shape.width - 1)
    full = (place for place, at in enumerate(content) if len(filled(rows[at])) >= least)
    return content[: next(full, len(content)) + 1]


def _recurs(row: Row, following: list[Row]) -> bool:
    """Whether most of its words come again in their columns, as categories do and names do not."""
    others = [other for other in following if len(other) == len(row) and other != row]
    if {folded(cell) for cell in row} & {*titles.SURE_LABEL, *titles.NAME, *titles.TEXT}:
        return False
    again = sum(any(other[at] == cell for other in others) for at, cell in enumerate(row))
    return 2 * again > len(row)


def _filled_lines(head: Batch, end: int) -> list[int]:
    return [line for line, row in head[:end] if filled(row)]


def _shape(rows: list[Row], width: int | None = None) -> RowShape:
    """The commonest width, and the columns that hold more numbers than words."""
    present = [row for row in rows if filled(row)]
    body = [row for row in present if not row[0].lstrip().startswith(COMMENT_MARKS)]
    body = body if len(body) > 1 else present
    if width is None:
        with_numbers = [row for row in body if any(map(is_number, row))] or body
        lengths = Counter(map(len, with_numbers))
        # Of two lengths as frequent, the one that a header has too.
        width = max(lengths, key=lambda n: (lengths[n], sum(len(r) == n for r in body)), default=1)
    limits.check_shape(0, width)
    sample = [row for row in body if len(row) == width and any(map(is_number, row))]
    sample = sample[-max(5, _SAMPLE_CELLS // width) :]
    wordy = [row for row in body if len(row) == width and not any(map(is_number, row))]
    numeric = (
        position
        for position, cells in enumerate(zip(*sample, strict=True))
        if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
        # Among sentences, one that is a number does not make titles of the others.
        if sum(is_word(row[position]) for row in wordy) <= _MOST_TITLES + 3 * len(cells)
    )
    return RowShape(width, frozenset(numeric))


def _is_units(row: Row) -> bool:
    """Whether it holds units, with dashes where there is none, or only underlines the header."""
    cells = filled(row)
    units = sum(bool(UNIT.fullmatch(cell) or _BRACKETED.fullmatch(cell)) for cell in cells)
    dashes = sum(not cell.strip("-–—=") for cell in cells)
    return 2 * units > len(cells) or (units + dashes == len(cells) and len(row) > 1)


def _is_sparse_data(row: Row, shape: RowShape) -> bool:
    marked = len(filled(row)) > 1 or is_missing_number(filled(row)[0])
    return len(row) == shape.width and marked and not shape.words(row)


def _best_header(rows: list[Row], above: list[int], shape: RowShape) -> int | None:
    """The row above the data that names the most columns."""

    def merit(at: int) -> tuple[int, ...]:
        row = rows[at]
        fits = extent(row) <= shape.width and len(row) >= shape.width - 1
        gaps_before = sum(not filled(earlier) for earlier in rows[:at])
        return fits, not _is_units(row), len(set(filled(row))), gaps_before, -at

    def names_columns(row: Row) -> bool:
        lone = len(filled(row)) == 1 and shape.width > 1 and (row[0].strip() or shape.width > 2)
        return not lone and (shape.words(row) > 0 or not shape.numeric)

    return max((at for at in above if names_columns(rows[at])), key=merit, default=None)


def _numbers_as_names(row: Row, following: list[Row], shape: RowShape) -> bool:
    """Whether a row of numbers is a header: `country,2019,2020`, or the `0,1,2` of pandas."""
    words = {folded(cell) for cell in row if is_word(cell)} & {*titles.LABEL, *titles.NAME}
    if words - {folded(cell) for other in following[:20] for cell in other[:50]}:
        return True

    def counts_from(cells: Row) -> int | None:
        texts = [cells[c].strip() for c in sorted(shape.numeric) if c < len(cells)]
        run = [int(text) for text in texts if text.isdecimal() and len(text) < 5]
        whole = len(run) >= max(2, len(filled(texts)))
        return run[0] if whole and all(b == a + 1 for a, b in pairwise(run)) else None

    start = counts_from(row)
    if start is None or not following or counts_from(following[0]) is not None:
        return False
    fractions = all("." in cell for cell in following[0][:3])
    return 1900 <= start <= 2100 or (start == 0 and (not row[0] or (fractions and len(row) > 2)))


def _commented_header(above: list[Row], shape: RowShape) -> list[Heading] | None:
    """The names in the last comment above the data, where NumPy writes them, or `% fat,age`."""
    if not above or not above[-1] or not above[-1][0].startswith(("#", "%")):
        return None
    row = above[-1]
    whole = len(row) == shape.width and (row[0] == "#" or row[0][0] == "%")
    names = row if whole else filled([row[0][1:], *row[1:]])
    if len(names) == shape.width > 1 and all(map(is_word, names)):
        return [Heading(name) for name in names]
    return None


def _continues_header(names: Row, rows: list[Row], shape: RowShape) -> bool:
    """Whether the first row holds units, or a survey's questions: nothing like what is below."""
    row, *others = rows
    if shape.has_number(row) or not others:
        return False
    if row == names or (shape.numeric and _is_units(row)):
        return True
    below = {cell for other in others for cell in filled(other)}
    if _is_units(row) and below.isdisjoint(filled(row)) and 2 * len(below) < len(others) * len(row):
        return True  # among categories, where a dash or a letter could be one
    strangers = len({row[c] for c in shape.numeric if c < len(row) and is_word(row[c])})
    columns = zip(*(other for other in others if len(other) == len(row)), strict=True)
    for position, cells in enumerate(columns):
        are_categories = position not in shape.numeric and 3 * len(set(cells)) <= len(cells)
        if are_categories and is_word(row[position]):
            if row[position] in cells:
                return False
            strangers += 1
    return strangers > 1


def _joined_names(groups: Row, parts: Row, keep: Row) -> Row:
    """The names of a header on two lines, where a group's name is over its first column."""
    groups, parts = (
        [*map(str.strip, row), *[""] * len(keep)][: len(keep)] for row in (groups, parts)
    )
    spread = list(groups)
    for at in range(1, len(spread)):
        spread[at] = spread[at] or spread[at - 1]
    sizes = Counter(spread)
    return [
        f"{group} {part}".strip() if part and sizes[group] > 1 else name or part or own
        for own, group, part, name in zip(groups, spread, parts, keep, strict=True)
    ]


def _with_header(head: Batch, at: int, content: list[int], shape: RowShape) -> Layout:
    """The layout whose header is row `at`. `content` is the rows that are no blanks or comments."""
    names, start, choices = head.rows[at], at + 1, []
    skipped = _filled_lines(head, at)
    below = [other for other in content if other > at]
    under = []
    while below and _continues_header(names, [head.rows[other] for other in below], shape):
        under.append(head.rows[below[0]])
        start = below.pop(0) + 1
    skipped += [line for line in _filled_lines(head, start) if line > head.lines[at]]
    if len(set(filled(names[1:]))) < extent(names) - 1:  # they do not tell the columns apart
        if at and len(filled(head.rows[at - 1])) > 1:
            names = _joined_names(head.rows[at - 1], names, keep=names)
        elif under and not _is_units(under[0]):
            names = _joined_names(names, under[0], keep=names)
    body = [head.rows[other] for other in below if len(head.rows[other]) == shape.width]
    used = sorted(map(extent, body))[len(body) // 2] if body else 0
    if used == len(names) + 1 and _are_row_names([row[0] for row in body]):
        names = ["", *names]
        choices.append(msg("The header is one name short, so the first column names the rows."))
    elif used > len(names):
        line = next(head.lines[other] for other in below if extent(head.rows[other]) >= used)
        raise ragged(int(line), used, len(names))
    width = max(shape.width, extent(names))
    headings = [heading_of(name.strip()) for name in [*names, *[""] * width][:width]]
    is_orange = any(heading.use or heading.nominal is not None for heading in headings)
    shape, line = RowShape(width, shape.numeric), int(head.lines[at])
    return Layout(shape, start, headings, head.rows[at], line, skipped, choices, is_orange)


def _are_row_names(cells: list[str]) -> bool:
    """Whether they name rows as R does: all different, and words or rising whole numbers."""
    if all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return len(cells) > 1 and all(int(a) < int(b) for a, b in pairwise(cells))
    return len(set(cells)) == len(cells) and all(map(is_word, cells))
