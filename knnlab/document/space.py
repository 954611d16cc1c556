"""From a document's rows to what an algorithm sees: filled in, scaled, and grouped for folds."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, Self, TypeVar
from weakref import ref

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.errors import InputError
from knnlab.core.numerics.scaling import FITTED_SCALES, Scaler, refuse_categories
from knnlab.core.numerics.wild_cells import wild_cells
from knnlab.core.problem import Role
from knnlab.document.model import Column, Document
from knnlab.i18n import msg

T = TypeVar("T")

_FEW_COLUMNS = 16  # NumPy is slow to reduce across short rows
_MOST_INDICATOR_CELLS = 100_000_000
_MOST_DEALT = 30  # categories in a column


@dataclass(frozen=True, eq=False)
class Space:
    """A document's values made ready for distances, with one entry for each of its rows.

    Filling in and scaling are fitted on the training rows alone, so a query moves no other point.
    """

    values: Floats  # in the user's units, filled in if the settings say so
    usable: Bools  # no value is missing from `values`
    training: Bools  # usable data rows; for classification, the labelled ones
    scaler: Scaler
    wild: Ints  # (any, 2) the row and feature of each wild cell that was filled in like a gap

    @classmethod
    def of(cls, document: Document) -> Self:
        settings, values = document.settings, document.values
        categories = categories_by_position(document)
        training = document.roles == Role.DATA
        if settings.task is Task.CLASSIFY:
            training &= document.labels >= 0
        wild = np.empty((0, 2), dtype=int)
        if settings.missing != "omit" and len(wild := wild_cells_of(document)):
            values = values.copy()
            values[*wild.T] = np.nan
        usable = np.ones(len(values), dtype=bool)
        if len(wild) or len(incomplete_rows(document)):
            if settings.missing != "omit":
                typical = _typical(values[training], settings.missing, categories)
                values = np.where(np.isnan(values), typical, values)
            usable &= ~np.isnan(values).any(axis=1)
        training &= usable
        fitted_on = values[training] if settings.scale in FITTED_SCALES else values[:0]
        scaler = Scaler.fit(settings.scale, fitted_on, categories)
        if categories and not scaler.to_unit:
            counts = {feature: max(1, len(names)) for feature, names in categories.items()}
            indicators = settings.task is Task.CLUSTER and not _has_too_many_categories(document)
            scaler = replace(scaler, categories=counts, indicators=indicators)
        return cls(values, usable, training, scaler, wild)

    def column_names(self, document: Document) -> tuple[str, ...]:
        """The name of each column of the points: its feature, or “sex = male” for an indicator."""
        split = document.categories if self.scaler.indicators else {}
        return tuple(
            feature if category is None else f"{feature} = {category}"
            for feature in document.features
            for category in split.get(feature) or [None]
        )


def per_table(scan: Callable[[Document], T]) -> Callable[[Document], T]:
    """Keep the result of a scan of the cells until they change: most edits leave them alone."""
    latest: list[tuple[list[ref[Any]], object, T]] = []

    @wraps(scan)
    def recall(document: Document) -> T:
        parts = [document.values, document.roles, document.source]
        columns = document.features, set(document.categories)
        for known, named, result in latest:
            if named == columns and all(a() is b for a, b in zip(known, parts, strict=True)):
                return result
        latest[:] = [(list(map(ref, parts)), columns, result := scan(document))]
        return result

    return recall


@per_table
def incomplete_rows(document: Document) -> Ints:
    gaps = np.isnan(document.values)
    return np.flatnonzero(gaps.any(axis=1) if gaps.any() else [])


def data_values(document: Document) -> Floats:
    """The values of the data rows, laid out for the quickest scan of each column."""
    rows = document.roles == Role.DATA
    values = document.values if rows.all() else document.values[rows]
    return np.asfortranarray(values) if values.shape[1] <= _FEW_COLUMNS else values


@per_table
def wild_cells_of(document: Document) -> Ints:
    """(any, 2) The row and the feature of each value that is absurdly far from its column's others.

    A query may lie anywhere, and so may a pixel.
    """
    if not document.source.is_readable:
        return np.empty((0, 2), dtype=int)
    wild = wild_cells(data_values(document))
    wild[:, list(categories_by_position(document))] = False
    cells = np.argwhere(wild) if wild.any() else np.empty((0, 2), dtype=int)
    cells[:, 0] = np.flatnonzero(document.roles == Role.DATA)[cells[:, 0]]
    return cells


def categories_by_position(document: Document) -> dict[int, tuple[str, ...]]:
    known = document.categories
    return {place: known[name] for place, name in enumerate(document.features) if name in known}


def dealt_columns(document: Document, rows: Ints) -> dict[str, Ints]:
    """For mixed groups, the codes of these rows in the class and in other columns of categories."""
    # Not through `parameters`, which may refuse the options: that is for the run to report.
    settings = document.settings
    is_asked = settings.options.get(settings.task, {}).get("mix")
    if not (is_asked and "mix" in settings.method.parameters.options()):
        return {}
    columns = {document.label_title: document.labels} | {
        column.name: column.cells.astype(str)
        for column in document.other_columns
        if column.cells.dtype == object
    }
    coded = {name: np.unique(c[rows], return_inverse=True)[1] for name, c in columns.items()}
    most = min(_MOST_DEALT, len(rows) // 2)
    return {name: codes for name, codes in coded.items() if 0 < codes.max(initial=0) < most}


def require_usable_categories(document: Document) -> None:
    categories = categories_by_position(document)
    if document.settings.scale == "unit":
        refuse_categories([document.features[place] for place in categories])
    if document.settings.task is Task.CLUSTER and _has_too_many_categories(document):
        place = max(categories, key=lambda place: len(categories[place]))
        raise InputError(
            msg(
                "“{name}” has {count} categories, too many to cluster this many rows. "
                "Leave it out of the features.",
                name=document.features[place],
                count=len(categories[place]),
            )
        )


def _has_too_many_categories(document: Document) -> bool:
    count = sum(map(len, categories_by_position(document).values()))
    return count * len(document) > _MOST_INDICATOR_CELLS


def _typical(values: Floats, rule: str, categorical: Collection[int]) -> Floats:
    """What fills each column's gaps: its mean or median, or its commonest category."""

    def of(feature: int, column: Floats) -> float:
        if not len(column):
            return np.nan
        if feature in categorical:
            return float(np.bincount(column.astype(int)).argmax())
        return float(np.mean(column) if rule == "mean" else np.median(column))

    return np.array([of(place, column[~np.isnan(column)]) for place, column in enumerate(values.T)])


def group_column(document: Document) -> Column | None:
    """The column whose equal values keep rows in one fold, if the method makes folds."""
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
