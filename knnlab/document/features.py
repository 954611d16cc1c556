"""Edits that go through the document's source: making features, and adding rows that have them."""

from dataclasses import replace

import numpy as np

from knnlab.core.arrays import NONE
from knnlab.core.control import Control
from knnlab.core.numerics.sparse import stacked
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.columns import coded
from knnlab.document.model import Column, Document
from knnlab.document.sources.base import Content, Features
from knnlab.document.sources.words import data_texts


def with_features(document: Document, made: Features) -> Document:
    """The same rows, with other features."""
    return completed(replace(_holding(document, made), categories={}, start=None))


def is_outdated(before: Document, after: Document) -> bool:
    """Whether an edit has changed the texts that the source learnt from."""
    if before.source.key != after.source.key or after.source.reads is not Content.TEXT:
        return False
    return not np.array_equal(data_texts(before), data_texts(after))


def follow_rows(before: Document, after: Document, most: int) -> Document:
    """`after`, with the features that it would have if its rows had been there from the start."""
    made = after.source.refit(after, most) if is_outdated(before, after) else None
    return after if made is None else with_features(after, made)


def completed(document: Document) -> Document:
    """The document once its source has mended the rows that were just encoded."""
    if (made := document.source.complete(document)) is None:
        return document
    added, start = len(made.names) - len(document.features), document.start
    if added and start is not None:
        start = np.pad(start, ((0, 0), (0, added)))
    return replace(_holding(document, made), start=start)


def _holding(document: Document, made: Features) -> Document:
    return replace(document, source=made.source, features=made.names, values=made.values)


def set_text(document: Document, row: int, text: str) -> Document:
    """Change a row's text, and its features if they are made from it."""
    document = _with_text(document, row, text)
    if document.source.reads is not Content.TEXT:
        return document
    values, _ = document.source.encode(document, document.texts[[row]], Control())
    values = stacked([document.values[:row], values, document.values[row + 1 :]])
    return completed(replace(document, values=values))


def add_text_query(document: Document, text: str) -> Document:
    values = document.source.encode_sentence(document, text)
    added = edits.add_points(document, values, role=Role.QUERY)
    return _with_text(added, len(document), text.strip())


def _with_text(document: Document, row: int, text: str) -> Document:
    texts = document.texts.copy()
    texts[row] = text
    columns = (
        Column(c.name, texts) if c.name == document.text_column else c
        for c in document.other_columns
    )
    return replace(document, other_columns=tuple(columns))


def appended(document: Document, extra: Document, role: Role) -> Document:
    """The document, then the rows of `extra` in this role.

    Categories, classes and other columns are matched by name. New categories and classes are added.
    """
    size, values = len(document), extra.values.copy() if document.categories else extra.values
    for at, (feature, own) in enumerate(zip(document.features, extra.features, strict=True)):
        if feature in document.categories:
            document, codes = coded(document, feature, extra.categories[own])
            given = ~np.isnan(values[:, at])
            values[given, at] = np.array(codes)[values[given, at].astype(int)]
    joined = _with_added_spellings(edits.add_points(document, values, role=role), extra)
    if document.pictures is not None and extra.pictures is not None:
        joined = replace(joined, pictures=np.concatenate([document.pictures, extra.pictures]))
    if role is not Role.QUERY:
        known = set(document.class_names)
        classes = (*document.classes, *(each for each in extra.classes if each.name not in known))
        position = {each.name: at for at, each in enumerate(classes)}
        recode = np.array([*(position[name] for name in extra.class_names), NONE], dtype=np.int32)
        labels = np.concatenate([document.labels, recode[extra.labels]])
        joined = replace(joined, classes=classes, labels=labels)
    if extra.names is not None:
        names = np.full(size, "", dtype=object) if document.names is None else document.names
        name_column = document.name_column or extra.name_column
        joined = replace(
            joined, names=np.concatenate([names, extra.names]), name_column=name_column
        )
    more = {(column.name, column.cells.dtype): column.cells for column in extra.other_columns}
    if document.text_column is not None and extra.text_column is not None:
        more[document.text_column, np.dtype(object)] = extra.texts
    other_columns = (
        Column(
            c.name,
            np.concatenate([c.cells[:size], more.get((c.name, c.cells.dtype), c.cells[size:])]),
        )
        for c in joined.other_columns
    )
    marks = document.file_marks | extra.file_marks
    return completed(replace(joined, other_columns=tuple(other_columns), file_marks=marks))


def _with_added_spellings(document: Document, added: Document) -> Document:
    """The document's last rows came from `added`, and take its cells."""
    spellings = {each.name: each for each in document.spellings}
    for each in added.spellings:
        known = spellings.get(each.name)
        cells = np.full(len(document), "", dtype=object) if known is None else known.cells.copy()
        if cells.dtype == each.cells.dtype:
            cells[len(document) - len(added) :] = each.cells
            spellings[each.name] = Column(each.name, cells)
    return replace(document, spellings=tuple(spellings.values()))
