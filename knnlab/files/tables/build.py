"""From a table and the roles of its columns to a document."""

import re
from collections.abc import Iterator

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import DEFAULT_KEYS
from knnlab.core.problem import Role
from knnlab.document.model import Column, Document, PointClass, Settings, new_document
from knnlab.files import limits
from knnlab.files.lab_blocks import ROLE_WORDS
from knnlab.files.tables.cells import JOINT, Cells, RawTable, TableColumn, Use
from knnlab.files.tables.numbers import read_numbers
from knnlab.files.tables.roles import Roles
from knnlab.files.tables.text import NO_TEXT, cleaned, excerpt, folded
from knnlab.i18n import Message, msg, plural

_NUMERAL = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d{1,2})?")
_LEADING_ZERO = re.compile(r"(?<![^\0])0\d")


def build_document(
    table: RawTable, roles: Roles, control: Control
) -> tuple[Document, list[Message]]:
    """The document, and what the user should know about its values."""
    features = [table.columns[at] for at in roles.features]
    if not features:
        raise InputError(
            msg("No column of numbers is a feature. Check the separator and the decimal mark.")
        )
    by_use = dict(zip(roles.uses, table.columns, strict=True))
    label, name = by_use.get(Use.LABEL), by_use.get(Use.NAME)
    values = np.column_stack([feature_values(each, table.lines, control) for each in features])
    labels: Ints = np.full(len(table), NONE, dtype=np.int32)
    classes: tuple[PointClass, ...] = ()
    if label is not None:
        labels, classes = read_classes(label.name, label.cells, control)
    row_roles: Ints = np.zeros(len(table), dtype=np.int8)
    if Use.ROLE in by_use:
        row_roles = _row_roles(by_use[Use.ROLE], table.lines, control)
    document = new_document(
        values,
        features=tuple(each.name for each in features),
        labels=np.where(row_roles == Role.QUERY, NONE, labels),
        roles=row_roles,
        classes=classes,
        names=None if name is None else name.cells.texts(control),
        label_column=None if label is None else label.name,
        name_column=None if name is None else name.name,
        other_columns=tuple(
            _kept(column, control)
            for column, use in zip(table.columns, roles.uses, strict=True)
            if use is Use.IGNORED
        ),
        settings=Settings(DEFAULT_KEYS[Task.CLUSTER if label is None else Task.CLASSIFY]),
    )
    return document, list(_remarks(document, features))


def feature_values(column: TableColumn, lines: Ints, control: Control) -> Floats:
    numbers = column.numbers or read_numbers(column.cells, ".", control)

    def place(row: int) -> dict[str, str]:
        cell = excerpt(column.cells.at(row))
        return {"line": str(lines[row]), "column": excerpt(column.name), "cell": cell}

    if len(numbers.faults):
        row = int(numbers.faults[0])
        if not np.isnan(numbers.values[row]):
            raise InputError(
                msg(
                    "Line {line}: “{cell}” in column “{column}” is not in {unit} like the others.",
                    unit=numbers.unit,
                    **place(row),
                )
            )
        raise InputError(
            msg(
                "Line {line}: “{cell}” in column “{column}” is not a number. Correct it, "
                "check the decimal mark, or leave this column out of the features.",
                **place(row),
            )
        )
    if (huge := np.abs(numbers.values) > limits.MAX_MAGNITUDE).any():
        raise InputError(
            msg(
                "Line {line}: “{cell}” in column “{column}” is infinite or too large for "
                "distances to be computed.",
                **place(int(huge.argmax())),
            )
        )
    return numbers.values


def read_classes(name: str, cells: Cells, control: Control) -> tuple[Ints, tuple[PointClass, ...]]:
    """Each row's class, and the classes in order."""
    codes: dict[str, int] = {}
    parts = [np.empty(0, dtype=np.int32)]
    for piece in cells.pieces:
        control.check()
        texts = piece.split(JOINT)
        for text in set(texts) - codes.keys():
            codes[text] = len(codes)
        if len(codes) > 10 * limits.MAX_CLASSES:  # a class may be spelt in several ways
            break
        parts.append(np.fromiter(map(codes.__getitem__, texts), np.int32, len(texts)))
    spelt = [None if text.strip() in NO_TEXT else _class_name(text) for text in codes]
    names = sorted({each for each in spelt if each}, key=class_order)
    if max(len(names), len(codes) // 10) > limits.MAX_CLASSES:
        raise InputError(
            msg(
                "Column “{name}” has more different values than the limit of {n} classes. "
                "Choose another label.",
                name=name,
                n=limits.MAX_CLASSES,
            )
        )
    position: dict[str | None, int] = {each: at for at, each in enumerate(names)}
    recode = np.array([position.get(each, NONE) for each in spelt], dtype=np.int32)
    return recode[np.concatenate(parts)], tuple(map(PointClass, names))


def _class_name(cell: str) -> str:
    """1.0 and 1.000e+00, which is how NumPy writes it, are the class 1."""
    found = _NUMERAL.fullmatch(cell.strip())
    if found and found[1] and (value := float(found[0].replace(",", "."))).is_integer():
        return str(int(value))
    return cleaned(cell)


def class_order(name: str) -> tuple[float, str, str]:
    """Numbers first, by value; then words, whatever their case and accents."""
    value = float(name.replace(",", ".")) if _NUMERAL.fullmatch(name) else np.inf
    return value, folded(name), name


def _row_roles(column: TableColumn, lines: Ints, control: Control) -> Ints:
    words, roles = column.cells.texts(control), np.full(len(lines), NONE, dtype=np.int8)
    for word, role in [("", Role.DATA), *zip(ROLE_WORDS, Role, strict=True)]:
        roles[words == word] = role
    if (roles == NONE).any():
        line = str(lines[roles.argmin()])
        raise InputError(msg("Line {line}: the role must be data, validation or query.", line=line))
    return roles


def _kept(column: TableColumn, control: Control) -> Column:
    """As numbers only if that loses nothing: no unit, leading zero or digit of a long code."""
    numbers = column.numbers
    if (
        numbers is None
        or numbers.unit
        or len(numbers.faults)
        or (np.abs(numbers.values) >= 1e15).any()
        or any(map(_LEADING_ZERO.search, column.cells.pieces))
    ):
        return Column(column.name, column.cells.texts(control))
    return Column(column.name, numbers.values)


def _remarks(document: Document, features: list[TableColumn]) -> Iterator[Message]:
    for each in features:
        if each.numbers is not None and each.numbers.unit:
            yield msg("“{name}” is in {unit}.", name=each.name, unit=each.numbers.unit)
    if missing := int(np.isnan(document.values).sum()):
        yield plural("{count} value is missing.", "{count} values are missing.", missing)
    unlabelled = int(((document.labels == NONE) & (document.roles != Role.QUERY)).sum())
    if unlabelled and document.label_column is not None:
        yield plural("{count} row has no class.", "{count} rows have no class.", unlabelled)
    spellings: dict[str, str] = {}
    for name in document.class_names:
        if (other := spellings.setdefault(folded(name), name)) != name and name[0].isalpha():
            yield msg(
                "“{one}” and “{other}” are two classes. If they are the same, correct the table.",
                one=other,
                other=name,
            )
