"""Two repairs that need the whole table: a row of totals is dropped, one-hot classes are joined."""

from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from knnlab.document.model import unused_name
from knnlab.files.tables import titles
from knnlab.files.tables.cells import Cells, Heading, RawTable, TableColumn, Use
from knnlab.files.tables.formats.kinds import are_picture_paths
from knnlab.files.tables.text import folded
from knnlab.i18n import msg

ROUNDING = 0.005  # published figures are rounded, so their total is a little off
_COLUMNS_TRIED = 50
_BY_CHANCE = 12  # small whole numbers often add up to one another
_SURE_DIGITS = 4


def without_total(table: RawTable) -> RawTable:
    row = _total_row(table)
    if row is None:
        return table
    said = msg(
        "Line {line} is the sum of the other rows, and is left out.", line=str(table.lines[row])
    )
    return replace(
        table,
        columns=tuple(_without(column, row) for column in table.columns),
        lines=np.delete(table.lines, row),
        cautions=[*table.cautions, said],
    )


def _total_row(table: RawTable) -> int | None:
    """The row that adds up the others, whatever it is called.

    It is the sum in half of the columns if it has a name of its own, and otherwise in all. One
    column may add up by chance, so alone it needs a name that says so, or many exact digits.
    """
    columns = [c.numbers.values for c in table.columns if c.numbers][:_COLUMNS_TRIED]
    votes, exact = Counter[int](), set[int]()
    for column in columns:
        is_sound = -1e150 < column.min() <= column.max() < 1e150
        values = column if is_sound else np.where(abs(column) < 1e150, column, 0)
        row = int(values.argmax())  # a total is the largest value, and equals the sum of the rest
        total = values[row]
        error = abs(values.sum() - 2 * total)
        if error < 1e-9 * total and len(f"{total:.9g}".replace(".", "").strip("0")) >= _SURE_DIGITS:
            exact.add(row)
        if (
            error <= ROUNDING * total
            and (values > 0).sum() > 3
            and (total > _BY_CHANCE or (values % 1).any())
        ):
            votes[row] += 1
    if not votes:
        return None
    [(row, count)] = votes.most_common(1)
    texts = [list(c.cells) for c in table.columns if not c.numbers]
    if any(cells[row].strip() and cells.count(cells[row]) > 1 for cells in texts):
        return None  # it is in a class with others
    present = sum(not np.isnan(column[row]) for column in columns)
    if not texts:
        return row if count == present > 1 else None
    words = folded(" ".join(cells[row] for cells in texts)).split()
    is_sure = row in exact or not words or not set(words).isdisjoint(titles.WHOLE)
    is_total = count > 1 or (is_sure and row in (0, len(table) - 1))
    return row if is_total and 2 * count >= present else None


def _without(column: TableColumn, row: int) -> TableColumn:
    cells = list(column.cells)
    del cells[row]
    numbers = column.numbers
    if numbers is not None:
        faults = numbers.faults[numbers.faults != row]
        numbers = replace(
            numbers, values=np.delete(numbers.values, row), faults=faults - (faults > row)
        )
    return TableColumn(column.heading, Cells.of(cells), numbers)


def with_class_column(table: RawTable) -> RawTable:
    """A list of pictures with a column of 0s and 1s for each class gets one column of classes."""
    others = [each for each in table.columns if each.numbers is None]
    if not table.header or len(others) != 1 or len(table.columns) < 3:
        return table
    if not are_picture_paths(others[0].cells.sample()):
        return table
    names = [each.name for each in table.columns if each.numbers]
    flags = np.column_stack([each.numbers.values for each in table.columns if each.numbers])
    # A few pictures may show nothing or two things, but not most of them.
    if not np.isin(flags, (0, 1)).all() or np.mean(flags.sum(axis=1) == 1) < 0.8:
        return table
    classes = Cells.of([" + ".join(compress(names, row)) for row in flags])
    heading = Heading(unused_name("class", table.names), Use.LABEL, nominal=True)
    aside = (
        replace(each, heading=replace(each.heading, use=Use.IGNORED)) if each.numbers else each
        for each in table.columns
    )
    return replace(table, columns=(*aside, TableColumn(heading, classes, None)))
