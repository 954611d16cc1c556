"""Opening whatever DATA can be: a lab file, or a table in any of its forms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import DEFAULT_KEYS
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Column, Document, Settings
from knnlab.document.view import Lab
from knnlab.files import limits
from knnlab.files.columns import pick_columns, with_labels
from knnlab.files.lab import is_lab, read_lab
from knnlab.files.reading import about_file, read_bytes
from knnlab.files.tables.build import build_document
from knnlab.files.tables.cells import RawTable, Use
from knnlab.files.tables.libsvm import with_features
from knnlab.files.tables.options import GUESS, ReadOptions
from knnlab.files.tables.read import read_table
from knnlab.files.tables.roles import Roles, guess_roles
from knnlab.files.tables.text import folded, quoted
from knnlab.i18n import Message, msg

__all__ = ["Opened", "ReadOptions", "append_table", "open_data", "open_table", "open_text"]


@dataclass(frozen=True, eq=False)
class Opened:
    lab: Lab
    choices: Sequence[Message] = ()  # the separator, the header and the roles that were guessed
    cautions: Sequence[Message] = ()  # what was skipped, missing or doubtful

    @property
    def guesses(self) -> list[Message]:
        """Everything that the user should check."""
        return [*self.choices, *self.cautions]


def open_data(
    path: Path | str, options: ReadOptions = GUESS, control: Control | None = None
) -> Opened:
    control = control or Control()
    with about_file(path):
        if is_lab(path):
            lab = pick_columns(read_lab(path, control), options, control)
            if options.labels is None:
                return Opened(lab)
            document, remarks = with_labels(lab.document, options.labels, control)
            return Opened(replace(lab, document=document), cautions=remarks)
        table = read_table(read_bytes(path, limits.MAX_TABLE_BYTES, control), options, control)
        return open_table(table, guess_roles(table, options), control, options.labels)


def open_text(text: str, options: ReadOptions = GUESS, control: Control | None = None) -> Opened:
    control = control or Control()
    table = read_table(text, options, control)
    return open_table(table, guess_roles(table, options), control, options.labels)


def open_table(
    table: RawTable, roles: Roles, control: Control, labels: Path | str | None = None
) -> Opened:
    document, remarks = build_document(table, roles, control)
    if labels is not None:
        document, more = with_labels(document, labels, control)
        document = replace(document, settings=Settings(DEFAULT_KEYS[Task.CLASSIFY]))
        remarks += more
    return Opened(
        Lab(document),
        [*table.choices, *roles.choices],
        [*table.cautions, *roles.cautions, *remarks],
    )


def append_table(
    document: Document,
    path: Path | str,
    role: Role,
    options: ReadOptions = GUESS,
    control: Control | None = None,
) -> Opened:
    """Add the rows of a second table after the document's own, as queries or a validation set.

    Columns are matched by name, or by position if either table has no header.
    """
    control = control or Control()
    with about_file(path):
        if is_lab(path):
            wanted = ReadOptions(features=document.features)
            opened = Opened(pick_columns(read_lab(path, control), wanted, control))
        else:
            table = read_table(read_bytes(path, limits.MAX_TABLE_BYTES, control), options, control)
            table = with_features(table, document.features) if table.is_sparse else table
            opened = open_table(table, _matching_roles(table, document, role), control)
        if role is Role.VALIDATION and (opened.lab.document.labels == NONE).all():
            raise InputError(msg("A validation set needs a column that gives each row’s class."))
        joined = _joined(document, opened.lab.document, role)
        limits.check_document(joined)
    cautions = list(opened.cautions)
    if new := joined.class_names[len(document.classes) :]:
        cautions.append(
            msg("These classes are not in the first table: {names}.", names=quoted(new))
        )
    return Opened(Lab(joined), opened.choices, cautions)


def _matching_roles(table: RawTable, document: Document, role: Role) -> Roles:
    names = {folded(name): name for name in table.names} | {name: name for name in table.names}

    def match(name: str | None) -> str | None:
        return None if name is None else names.get(name) or names.get(folded(name))

    features = [found for name in document.features if (found := match(name))]
    label = match(document.label_column)
    width, cautions = len(document.features), []
    if len(features) < width or not (table.header or _same_columns(table, document, role)):
        features, label = _by_position(table, document, role), None
    if not table.header or list(map(folded, features)) != list(map(folded, document.features)):
        cautions.append(
            msg(
                "Columns {found} are taken for {features}, in that order.",
                found=quoted(features),
                features=quoted(document.features),
            )
        )
    if role is Role.VALIDATION and label is None:
        rest = [name for name in table.names if name not in features]
        label = rest[0] if len(rest) == 1 else None
    wanted = ReadOptions(
        features=features,
        label=label if role is not Role.QUERY else None,
        no_label=role is Role.QUERY,
    )
    roles = guess_roles(table, wanted)
    uses = [
        Use.IGNORED if use is Use.ROLE or (use is Use.NAME and name == label) else use
        for name, use in zip(table.names, roles.uses, strict=True)
    ]
    return Roles(tuple(uses), roles.order, roles.choices, tuple(cautions))


def _same_columns(table: RawTable, document: Document, role: Role) -> bool:
    """Only then does a name made from a position, such as x2, mean the same in both."""
    width = len(document.features) + len(document.other_columns) + (document.names is not None)
    labelled = width + (document.label_column is not None)
    return len(table.columns) == labelled or (role is Role.QUERY and len(table.columns) == width)


def _by_position(table: RawTable, document: Document, role: Role) -> list[str]:
    width = len(document.features)
    numeric = [column.name for column in table.columns if column.numbers is not None]
    unnamed = all(name[:1] == "x" and name[1:].isdecimal() for name in document.features)
    if (unnamed or not table.header) and width <= len(numeric) <= width + (role is not Role.QUERY):
        return numeric[:width]
    raise InputError(
        msg(
            "The table must have the columns {features}, but its columns are {found}.",
            features=quoted(document.features, limit=30),
            found=quoted(table.names, limit=30),
        )
    )


def _joined(document: Document, extra: Document, role: Role) -> Document:
    size = len(document)
    joined = edits.add_points(document, extra.values, role=role)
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
    other_columns = (
        Column(
            c.name,
            np.concatenate([c.cells[:size], more.get((c.name, c.cells.dtype), c.cells[size:])]),
        )
        for c in joined.other_columns
    )
    return replace(joined, other_columns=tuple(other_columns))
