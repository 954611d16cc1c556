"""Numbers that read well, but are not the measurements of points."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.document.model import Document
from knnlab.files.tables.cells import RawTable
from knnlab.i18n import Message, msg

_ROUNDING = 0.005  # published figures are rounded, so their total is a little off
_COLUMNS_TRIED = 50


def oddities(table: RawTable, document: Document) -> Iterator[Message]:
    diagonal = _symmetric_diagonal(table)
    if diagonal == 0:
        yield msg(
            "This looks like a matrix of distances between the rows. knnlab needs the points’ own "
            "measurements: it takes these columns for features, so its distances are not these."
        )
    elif diagonal is not None:
        yield msg(
            "This looks like a matrix of similarities between the rows. knnlab needs the points’ "
            "own measurements: it takes these columns for features."
        )
    elif (row := _total_row(document.values)) is not None:
        yield msg(
            "Line {line}, “{name}”, is the sum of the other rows. If it is a total, delete it: "
            "it counts as a point.",
            line=str(table.lines[row]),
            name=document.name(row),
        )


def _symmetric_diagonal(table: RawTable) -> float | None:
    """0 or 1, if the numbers are a symmetric matrix, or half of one, with that on its diagonal."""
    columns = [column.numbers.values for column in table.columns if column.numbers is not None]
    size = len(table)
    if size < 3 or not size <= len(columns) <= size + 2:
        return None
    for start in range(len(columns) - size + 1):  # there may be an id before it, or a label after
        matrix = np.array([each[:200] for each in columns[start : start + min(size, 200)]])
        blank = np.isnan(matrix)
        mirrored = np.isclose(matrix, matrix.T, rtol=_ROUNDING, atol=0) | blank | blank.T
        if mirrored.all() or not np.triu(matrix).any() or not np.tril(matrix).any():
            for value in (0, 1):
                if np.allclose(np.nan_to_num(matrix.diagonal()), value, atol=1e-6):
                    return value
    return None


def _total_row(values: Floats) -> int | None:
    """The row that is the sum of the others in at least half of the columns."""
    if len(values) < 4:
        return None
    columns = values.T[:_COLUMNS_TRIED]
    votes: Counter[int] = Counter()
    for column in map(np.nan_to_num, columns):
        # Such a row holds half of its column's sum. Of only two equal values, either would.
        rows = np.flatnonzero(np.isclose(2 * column, column.sum(), rtol=_ROUNDING, atol=0))
        if len(rows) == 1 and column[rows[0]]:
            votes[int(rows[0])] += 1
    row, count = max(votes.items(), key=lambda vote: vote[1], default=(0, 0))
    at_an_end = row in (0, len(values) - 1)
    return row if 2 * count >= len(columns) and (count > 1 or (count and at_an_end)) else None
