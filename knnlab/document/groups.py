"""The rows that a test split must keep together: those with one value in the `group` column."""

import numpy as np

from knnlab.core.arrays import Bools, Ints
from knnlab.core.errors import InputError
from knnlab.document.model import Column, Document
from knnlab.i18n import msg


def group_column(document: Document) -> Column | None:
    """None too if the method makes no folds."""
    settings = document.settings
    name = settings.group if settings.method.takes_groups else None
    return next((column for column in document.other_columns if column.name == name), None)


def require_group_column(document: Document) -> None:
    settings = document.settings
    if settings.method.takes_groups and settings.group is not None and not group_column(document):
        raise InputError(
            msg(
                "There is no column “{name}” to group the rows by. "
                "It must be neither a feature nor the label.",
                name=settings.group,
            )
        )


def blanks(column: Column) -> Bools:
    cells = column.cells
    return np.asarray(cells == "" if cells.dtype == object else np.isnan(cells))


def fold_groups(document: Document) -> Ints | None:
    """For each row, the first row with its value. A row with a blank is a group of its own."""
    if (column := group_column(document)) is None:
        return None
    first: dict[object, int] = {}
    groups = [first.setdefault(cell, row) for row, cell in enumerate(column.cells.tolist())]
    return np.where(blanks(column), np.arange(len(document)), np.array(groups, dtype=int))
