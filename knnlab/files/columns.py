"""Choosing other features or another label among a document's own columns."""

from dataclasses import replace

import numpy as np

from knnlab.core.arrays import NONE, Floats, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.model import Column, Document
from knnlab.document.view import Lab
from knnlab.files.csv_out import cell_texts, label_column
from knnlab.files.lab_blocks import slices
from knnlab.files.limits import MAX_MAGNITUDE
from knnlab.files.tables.build import read_classes
from knnlab.files.tables.cells import JOINT, Cells, Use
from knnlab.files.tables.numbers import read_numbers
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.roles import chosen_uses
from knnlab.i18n import msg


def pick_columns(lab: Lab, options: ReadOptions, control: Control) -> Lab:
    """No column is lost: those that are no longer used join the other columns."""
    old = lab.document
    if options.features is options.label is options.name_column is None and not options.no_label:
        return lab
    columns = [*map(Column, old.features, old.values.T), *old.other_columns]
    old_label = len(old.features) if old.classes else None
    if old_label is not None:
        columns.insert(old_label, label_column(old))
    if old.names is not None:
        columns.append(Column(old.name_column or "name", old.names))
    chosen = chosen_uses([column.name for column in columns], options)
    if options.features is None:
        chosen = dict.fromkeys(range(len(old.features)), Use.FEATURE) | chosen
    if old_label is not None and options.label is None and not options.no_label:
        chosen.setdefault(old_label, Use.LABEL)
    if options.name_column is None and old.names is not None:
        chosen.setdefault(len(columns) - 1, Use.NAME)
    where = {use: at for at, use in chosen.items()}
    features = [columns[at] for at, use in chosen.items() if use is Use.FEATURE]
    if not features:
        raise InputError(msg("At least one column must be a feature."))
    name = columns[where[Use.NAME]] if Use.NAME in where else None
    new = replace(
        old,
        features=tuple(column.name for column in features),
        values=np.column_stack([_numbers(column, control) for column in features]),
        names=None if name is None else _texts(name, control),
        name_column=name.name if name and options.name_column else old.name_column,
        other_columns=tuple(column for at, column in enumerate(columns) if at not in chosen),
    )
    if where.get(Use.LABEL) != old_label:
        new = _relabelled(new, columns[where[Use.LABEL]] if Use.LABEL in where else None, control)
    if new.features == old.features:
        return Lab(new, lab.view)
    return Lab(replace(new, start=None), replace(lab.view, axes=(0, 1), bounds=None, step=None))


def _relabelled(document: Document, label: Column | None, control: Control) -> Document:
    if label is None:
        labels = np.full(len(document), NONE, dtype=np.int32)
        return replace(document, labels=labels, classes=(), label_column=None)
    codes, classes = read_classes(label.name, _cells(label), control)
    codes = np.where(document.roles == Role.QUERY, NONE, codes)
    return replace(document, labels=codes, classes=classes, label_column=label.name)


def _cells(column: Column) -> Cells:
    parts = (cell_texts(column.cells[rows], ".") for rows in slices(len(column.cells), 1))
    return Cells([JOINT.join(text.replace(JOINT, "") for text in part) for part in parts])


def _texts(column: Column, control: Control) -> Texts:
    return column.cells if column.cells.dtype == object else _cells(column).texts(control)


def _numbers(column: Column, control: Control) -> Floats:
    if column.cells.dtype != object:
        return column.cells
    numbers = read_numbers(_cells(column), ".", control)
    if len(numbers.faults) or (np.abs(numbers.values) > MAX_MAGNITUDE).any():
        raise InputError(
            msg(
                "Column “{name}” cannot be a feature: it holds more than numbers.", name=column.name
            )
        )
    return numbers.values
