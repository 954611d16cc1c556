"""Choosing other features or another label among a document's own columns."""

from dataclasses import replace
from pathlib import Path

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
from knnlab.files.reading import about_file
from knnlab.files.tables.cells import JOINT, Cells, Use
from knnlab.files.tables.classes import class_remarks, read_classes
from knnlab.files.tables.label_file import read_labels
from knnlab.files.tables.numbers import looks_numeric, proven_mark, read_numbers
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.roles import chosen_uses
from knnlab.files.tables.text import unused_name
from knnlab.i18n import Message, msg


def pick_columns(lab: Lab, options: ReadOptions, control: Control) -> Lab:
    """No column is lost: those that are no longer used join the other columns."""
    old = lab.document
    if options.features is options.ignore is options.name_column is None and options.guesses_label:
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
    if old_label is not None and options.guesses_label:
        chosen.setdefault(old_label, Use.LABEL)
    if options.name_column is None and old.names is not None:
        chosen.setdefault(len(columns) - 1, Use.NAME)
    chosen = {at: use for at, use in chosen.items() if use is not Use.IGNORED}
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
    if all(column.name != old.settings.group for column in new.other_columns):
        new = replace(new, settings=replace(old.settings, group=None))
    if Use.LABEL not in where and old_label is not None:
        unlabelled = np.full(len(new), NONE, dtype=np.int32)
        new = replace(new, labels=unlabelled, classes=(), label_column=None)
    elif where.get(Use.LABEL) != old_label:
        label = columns[where[Use.LABEL]]
        new = _relabelled(new, label.name, _cells(label), control)
    if new.features == old.features:
        return Lab(new, lab.view)
    return Lab(replace(new, start=None), replace(lab.view, axes=(0, 1), bounds=None, step=None))


def with_labels(
    document: Document, path: Path | str, control: Control
) -> tuple[Document, list[Message]]:
    """With the classes that a file gives, and what the user should know about them."""
    with about_file(path):
        header, cells = read_labels(path, len(document), control)
        taken = {*document.features, document.name_column}
        name = unused_name(header or "class", taken | {c.name for c in document.other_columns})
        document = _relabelled(document, name, cells, control)
    remarks = list(class_remarks(document, cells))
    if header:
        said = msg("The first line of the file of classes, “{name}”, is its header.", name=header)
        remarks.insert(0, said)
    return document, remarks


def _relabelled(document: Document, name: str, cells: Cells, control: Control) -> Document:
    codes, classes = read_classes(name, cells, control)
    codes = np.where(document.roles == Role.QUERY, NONE, codes)
    return replace(document, labels=codes, classes=classes, label_column=name)


def _cells(column: Column) -> Cells:
    parts = (cell_texts(column.cells[rows], ".", str) for rows in slices(len(column.cells), 1))
    return Cells([JOINT.join(text.replace(JOINT, "") for text in part) for part in parts])


def _texts(column: Column, control: Control) -> Texts:
    return column.cells if column.cells.dtype == object else _cells(column).texts(control)


def _numbers(column: Column, control: Control) -> Floats:
    if column.cells.dtype != object:
        return column.cells
    cells = _cells(column)
    mark = proven_mark(cells)
    if mark is None and cells.holds(",") and looks_numeric(cells):
        raise InputError(
            msg(
                "Column “{name}” cannot be a feature: its numbers could be read in two ways. "
                "Import the table again with it as a feature.",
                name=column.name,
            )
        )
    numbers = read_numbers(cells, mark or ".", control)
    if len(numbers.faults) or (np.abs(numbers.values) > MAX_MAGNITUDE).any():
        raise InputError(
            msg(
                "Column “{name}” cannot be a feature: it holds more than numbers.", name=column.name
            )
        )
    return numbers.values
