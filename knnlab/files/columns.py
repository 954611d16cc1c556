"""Choosing other features or another label among a document's own columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from knnlab.core.arrays import NONE, Floats, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.columns import feature_columns
from knnlab.document.model import Column, Document
from knnlab.document.sources import Columns, Content
from knnlab.document.view import Lab, first_view
from knnlab.files import limits
from knnlab.files.class_files import classes_by_file, read_labels
from knnlab.files.comparing import with_content_features, with_grid
from knnlab.files.csv_out import cell_texts, label_column
from knnlab.files.lab.blocks import slices
from knnlab.files.reading import about_file
from knnlab.files.spellings import as_it_came
from knnlab.files.tables.build import class_remarks, read_categories, read_classes
from knnlab.files.tables.cells import JOINT, MEASURED, Cells, Use, reassigned
from knnlab.files.tables.guess.roles import NEEDS_TEXT, chosen_uses
from knnlab.files.tables.numbers import looks_numeric, proven_mark, read_numbers
from knnlab.files.tables.options import ReadOptions
from knnlab.i18n import Message, msg


def pick_columns(lab: Lab, options: ReadOptions, control: Control) -> Lab:
    """The lab with the columns that the options choose. Unused ones join the other columns."""
    old = lab.document
    if options.pictures is not None and old.pictures is None:
        raise InputError(
            msg("A lab never opens the paths that it holds. Take the pictures from the table.")
        )
    named = (options.features, options.ignore or None, options.name_column, options.text)
    new = old
    if any(each is not None for each in named) or options.words or not options.guesses_label:
        new = with_uses(old, _chosen(old, replace(options, pictures=None)), control)
    # With --pixels, the grid is the size to which the pictures are then reduced.
    if options.grid_size is not None and (
        new.source.grid or not options.pixels or new.pictures is None
    ):
        new = with_grid(new, options.grid_size)
    if new.features == old.features:
        return Lab(new, lab.view)
    return Lab(new, replace(lab.view, axes=first_view(new).axes, bounds=None, step=None))


def column_uses(document: Document) -> list[tuple[str, Use]]:
    """The name and the use of each column, in the order by which `with_uses` numbers them."""
    uses = [
        (name, Use.CATEGORY if name in document.categories else Use.FEATURE)
        for name in (document.features if document.source.in_table else ())
    ]
    if document.classes:
        uses.append((document.label_title, Use.LABEL))
    text = Use.WORDS if document.source.reads is Content.TEXT else Use.TEXT
    uses += [
        (column.name, text if column.name == document.text_column else Use.IGNORED)
        for column in document.other_columns
    ]
    if document.names is not None:
        uses.append((document.name_title, Use.NAME))
    return uses


def _columns(document: Document) -> list[Column]:
    """Every column, in the order of `column_uses`, with its cells as they came."""
    label = [label_column(document)] if document.classes else []
    names = [] if document.names is None else [Column(document.name_title, document.names)]
    queries = document.roles == Role.QUERY
    return [
        as_it_came(document, each, queries if each in label else None)
        for each in (*feature_columns(document), *label, *document.other_columns, *names)
    ]


def _chosen(document: Document, options: ReadOptions) -> dict[int, Use]:
    """What the options say, and the present use of each column that they leave alone."""
    if options.words and options.text is None:
        if document.text_column is None:
            raise InputError(NEEDS_TEXT)
        options = replace(options, text=document.text_column)
    present = column_uses(document)
    chosen = chosen_uses([name for name, _ in present], options)
    for at, column in enumerate(_columns(document)):
        if chosen.get(at) is Use.FEATURE and column.cells.dtype == object:
            is_words = present[at][1] is Use.CATEGORY or not looks_numeric(_cells(column))
            chosen[at] = Use.CATEGORY if is_words else Use.FEATURE
    has_features = options.features is not None or options.words
    stays = dict.fromkeys(MEASURED, not has_features) | {
        Use.LABEL: options.guesses_label,
        Use.NAME: options.name_column is None,
        Use.TEXT: options.text is None,
        Use.WORDS: options.text is None,
    }
    for at, (_, use) in enumerate(present):
        if use is Use.WORDS and chosen.get(at) is Use.TEXT and not has_features:
            chosen[at] = use
        elif stays.get(use):
            chosen.setdefault(at, Use.TEXT if use is Use.WORDS and has_features else use)
    return chosen if has_features else dict(sorted(chosen.items()))


def change_use(document: Document, column: int, use: Use, control: Control) -> Document:
    """Give one column another use. One of words that is made a feature becomes categories."""
    cells = _columns(document)[column]
    if use is Use.FEATURE and cells.cells.dtype == object and not looks_numeric(_cells(cells)):
        use = Use.CATEGORY
    uses = reassigned([each for _, each in column_uses(document)], column, use)
    return with_uses(document, dict(enumerate(uses)), control)


def keep_features(document: Document, kept: Sequence[int], control: Control) -> Document:
    """Keep these features, in this order. The others join the other columns."""
    uses = dict(enumerate(use for _, use in column_uses(document)))
    others = {at: use for at, use in uses.items() if use not in MEASURED}
    return with_uses(document, {at: uses[at] for at in kept} | others, control)


def with_uses(old: Document, chosen: Mapping[int, Use], control: Control) -> Document:
    """Give the columns these uses, features in the order of `chosen`. The rest are ignored."""
    columns, before = _columns(old), [use for _, use in column_uses(old)]
    where = {use: at for at, use in chosen.items()}
    text, name = where.get(Use.WORDS, where.get(Use.TEXT)), where.get(Use.NAME)
    # A text does not always say which number it was read as: 1,250 may be two.
    numbers = {
        at: Column(columns[at].name, old.values[:, at])
        for at, use in enumerate(before)
        if use is Use.FEATURE
    } | {
        at: each
        for at, each in enumerate(old.other_columns, len(feature_columns(old)) + bool(old.classes))
        if each.cells.dtype != object
    }
    others, spellings = [], []
    for at, column in enumerate(columns):
        use, is_text = chosen.get(at, Use.IGNORED), column.cells.dtype == object
        if at == text:
            others.append(Column(column.name, _texts(column, control)))
        elif use is not Use.IGNORED:
            spellings += [column] if _loses_cells(old, column, before[at], use) else []
        elif is_text and at in numbers and not _reads_as(column, numbers[at].cells, control):
            others.append(numbers[at])
            spellings.append(column)
        else:
            others.append(column)
    new = replace(
        old,
        names=None if name is None else _texts(columns[name], control),
        name_column=None if name is None else columns[name].name,
        text_column=None if text is None else columns[text].name,
        other_columns=tuple(others),
        spellings=tuple(spellings),
    )
    if name is not None and before[name] is Use.NAME:
        new = replace(new, name_column=old.name_column)
    if all(column.name != old.settings.group for column in new.other_columns):
        new = replace(new, settings=replace(old.settings, group=None))
    if (label := where.get(Use.LABEL)) is None and old.classes:
        unlabelled = np.full(len(new), NONE, dtype=np.int32)
        new = replace(new, labels=unlabelled, classes=(), label_column=None)
    elif label is not None and before[label] is not Use.LABEL:
        new = _relabelled(new, columns[label].name, _cells(columns[label]), control)
    if Use.WORDS in where:
        are_same = before[where[Use.WORDS]] is Use.WORDS
        return new if are_same else with_content_features(new, Content.TEXT, None, control)[0]
    features = [(at, use) for at, use in chosen.items() if use in MEASURED]
    if not features and (old.source.in_table or old.source.reads is Content.TEXT):
        raise InputError(msg("At least one column must be a feature."))
    if features == [(at, use) for at, use in enumerate(before) if use in MEASURED]:
        return new
    values, categories = [], {}
    for at, use in features:
        column = columns[at]
        if use is Use.FEATURE:
            values.append(_numbers(numbers.get(at, column), control))
        elif before[at] is Use.CATEGORY:
            values.append(old.values[:, at])
            categories[column.name] = old.categories[column.name]
        else:
            codes, categories[column.name] = read_categories(column.name, _cells(column), control)
            values.append(codes)
    return replace(
        new,
        features=tuple(columns[at].name for at, _ in features),
        values=np.column_stack(values),
        categories=categories,
        source=Columns(),
        start=None,
    )


def _loses_cells(document: Document, column: Column, before: Use, use: Use) -> bool:
    """Whether the column's cells might not be found again from what they are read as."""
    if use is before:
        return any(each.name == column.name for each in document.spellings)
    return use is not (Use.NAME if column.cells.dtype == object else Use.FEATURE)


def _reads_as(column: Column, values: Floats, control: Control) -> bool:
    try:
        return np.array_equal(_numbers(column, control), values, equal_nan=True)
    except InputError:
        return False


def with_labels(
    document: Document, path: Path | str | None, control: Control
) -> tuple[Document, list[Message]]:
    """The document with the classes that a file gives, if any, and what the user should know."""
    if path is None:
        return document, []
    with about_file(path):
        if (listed := classes_by_file(document, Path(path), control)) is None:
            header, cells = read_labels(path, len(document), control)
        else:
            header, cells = None, Cells.of(listed.tolist())
        name = replace(document, label_column=None).unused_title(header or "class")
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
    if len(numbers.faults) or (np.abs(numbers.values) > limits.MAX_MAGNITUDE).any():
        raise InputError(
            msg(
                "Column “{name}” cannot be a feature: it holds more than numbers.", name=column.name
            )
        )
    return numbers.values
