"""From a table and the roles of its columns to a document: its values, classes and categories."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.columns import spelling_key
from knnlab.document.model import Column, Document, PointClass, new_document
from knnlab.files import limits
from knnlab.files.lab.blocks import ROLE_WORDS
from knnlab.files.tables.cells import JOINT, Cells, RawTable, TableColumn, Use, lone_digits
from knnlab.files.tables.guess.roles import Roles
from knnlab.files.tables.numbers import read_numbers
from knnlab.files.tables.repairs import ROUNDING
from knnlab.files.tables.text import cleaned, excerpt, folded, no_class_marks, quoted
from knnlab.i18n import Message, msg, plural

# A number that would not be written back in the same way: 007, +1, 1.50, 1e3, 1 200, NA.
_OWN_SPELLING = re.compile(
    r"[^-\d.,\0]|(?<![^\0-])(0\d|[.,]|0[.,]0000)|[.,]\d*(?<![1-9])(?!\d)|-(?!\d)|\d{16}"
)
_CORNER = 200
_NUMERAL = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d{1,2})?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NO_CLASS = {mark: re.compile(rf"(?<![^\0 ]){mark}(\.0+)? *(?![^\0])") for mark in ("NA", "-1")}


def build_document(
    table: RawTable, roles: Roles, control: Control
) -> tuple[Document, list[Message]]:
    """The document, without words or pictures yet, and how its values were read."""
    if not roles.order:
        _refuse_matrix(table)
    features = [table.columns[at] for at in roles.features]
    by_use = dict(zip(roles.uses, table.columns, strict=True))
    label, name = by_use.get(Use.LABEL), by_use.get(Use.NAME)
    text = by_use.get(Use.TEXT) or by_use.get(Use.WORDS)
    columns, categories = [np.empty((len(table), 0))], {}
    for at, each in zip(roles.features, features, strict=True):
        if roles.uses[at] is Use.CATEGORY:
            codes, categories[each.name] = read_categories(each.name, each.cells, control)
            columns.append(codes)
        else:
            columns.append(_feature_values(each, table.lines, control))
    labels: Ints = np.full(len(table), NONE, dtype=np.int32)
    classes: tuple[PointClass, ...] = ()
    if label is not None:
        labels, classes = read_classes(label.name, label.cells, control)
    row_roles: Ints = np.zeros(len(table), dtype=np.int8)
    if Use.ROLE in by_use:
        row_roles = _row_roles(by_use[Use.ROLE], table.lines, control)
    document = new_document(
        np.column_stack(columns),
        categories=categories,
        text_column=None if text is None else text.name,
        features=tuple(each.name for each in features),
        labels=np.where(row_roles == Role.QUERY, NONE, labels),
        roles=row_roles,
        classes=classes,
        names=None if name is None else name.cells.texts(control),
        label_column=None if label is None else label.name,
        name_column=None if name is None else name.name,
        other_columns=tuple(
            Column(column.name, _kept(column, use, control))
            for column, use in zip(table.columns, roles.uses, strict=True)
            if use in (Use.IGNORED, Use.TEXT, Use.WORDS, Use.PICTURE)
        ),
        column_order=tuple(table.names),
    )
    choices = [
        msg("“{name}” is in {unit}.", name=each.name, unit=each.numbers.unit)
        for each in features
        if each.name not in categories and each.numbers is not None and each.numbers.unit
    ]
    if categories:
        choices.append(msg("Compared as categories: {names}.", names=quoted([*categories], 5)))
    return document, choices + ([] if label is None else [*class_remarks(document, label.cells)])


def _feature_values(column: TableColumn, lines: Ints, control: Control) -> Floats:
    """A feature's numbers. The first cell that is not one is refused, with its line."""
    numbers = column.numbers or read_numbers(column.cells, ".", control)

    huge = np.flatnonzero(np.abs(numbers.values) > limits.MAX_MAGNITUDE)
    for row in map(int, [*numbers.faults[:1], *huge[:1]]):
        cell = excerpt(column.cells.at(row))
        place = {"line": str(lines[row]), "column": excerpt(column.name), "cell": cell}
        if not len(numbers.faults):
            said = msg(
                "Line {line}: “{cell}” in column “{column}” is infinite or too large for "
                "distances to be computed."
            )
        elif np.isnan(numbers.values[row]):
            said = msg(
                "Line {line}: “{cell}” in column “{column}” is not a number. Correct it, "
                "check the decimal mark, or leave this column out of the features."
            )
        else:
            said = msg(
                "Line {line}: “{cell}” in column “{column}” is not in {unit} like the others."
            )
        raise InputError(Message(said.text, place | {"unit": numbers.unit}))
    return numbers.values


def _row_roles(column: TableColumn, lines: Ints, control: Control) -> Ints:
    words, roles = column.cells.texts(control), np.full(len(lines), NONE, dtype=np.int8)
    for word, role in [("", Role.DATA), *zip(ROLE_WORDS, Role, strict=True)]:
        roles[words == word] = role
    if (roles == NONE).any():
        line = str(lines[roles.argmin()])
        raise InputError(msg("Line {line}: the role must be data, validation or query.", line=line))
    return roles


def _kept(column: TableColumn, use: Use, control: Control) -> Floats | Texts:
    """An ignored column's numbers, if they will be written back as they came. Or else its text."""
    numbers, cells = column.numbers, column.cells
    if use is not Use.IGNORED or numbers is None or len(numbers.faults):
        return cells.texts(control)
    has_other_mark = cells.holds("," if numbers.mark == "." else ".")
    is_respelt = has_other_mark or any(map(_OWN_SPELLING.search, cells.pieces))
    return cells.texts(control) if is_respelt else numbers.values


def _refuse_matrix(table: RawTable) -> None:
    """Refuse a matrix of distances or similarities, which reads well but measures no points.

    It is symmetric, or half of one, with 0 or 1 all along its diagonal.
    """
    columns = [column.numbers.values for column in table.columns if column.numbers is not None]
    size = len(table)
    if size < 3 or not size <= len(columns) <= size + 2:
        return
    for start in range(len(columns) - size + 1):  # there may be an id before it, or a label after
        matrix = np.array([each[:_CORNER] for each in columns[start : start + min(size, _CORNER)]])
        blank, matrix = np.isnan(matrix), np.nan_to_num(matrix)
        mirrored = np.isclose(matrix, matrix.T, rtol=ROUNDING, atol=0) | blank | blank.T
        above, below = np.triu(matrix, 1).any(), np.tril(matrix, -1).any()
        is_flat = any(np.allclose(matrix.diagonal(), value, atol=1e-6) for value in (0, 1))
        if is_flat and (above != below or (above and mirrored.all())):
            raise InputError(
                msg(
                    "This is a matrix of distances or similarities between the rows, and knnlab "
                    "needs each row’s own measurements. If these columns are measurements, give "
                    "them their role (--features)."
                )
            )


def read_classes(name: str, cells: Cells, control: Control) -> tuple[Ints, tuple[PointClass, ...]]:
    """Each row's class, and the classes in order. As in scikit-learn, −1 can stand for none."""
    refusal = msg(
        "Column “{name}” has more different values than the limit of {n} classes. "
        "Choose another label.",
        name=name,
        n=limits.MAX_CLASSES,
    )
    codes, names = _read_values(cells, refusal, control)
    if len(names) > 2 and names[0] == "-1" and all(map(str.isdecimal, names[1:])):
        is_scale = (
            names == ["-1", "0", "1"] and np.mean(codes == 0) < 2 / 3
        )  # against, neutral, for
        if not is_scale and not cells.holds("'-1"):
            codes, names = np.where(codes > 0, codes - 1, NONE).astype(np.int32), names[1:]
    return codes, tuple(map(PointClass, names))


def _read_values(cells: Cells, refusal: Message, control: Control) -> tuple[Ints, list[str]]:
    """Each row's code, and the different values in order. Too many raise the `refusal`."""
    codes: dict[str, int] = defaultdict(count().__next__)
    parts = [np.empty(0, dtype=np.int32)]
    for piece in cells.pieces:
        control.check()
        if (digits := lone_digits(piece)) is None:
            parts.append(np.fromiter(map(codes.__getitem__, piece.split(JOINT)), np.int32))
        else:
            present = [codes[str(digit)] if str(digit) in piece else NONE for digit in range(10)]
            parts.append(np.array(present, dtype=np.int32).take(digits))
        if len(codes) > 10 * limits.MAX_CLASSES:  # a class may be spelt in several ways
            raise InputError(refusal)
    missing = no_class_marks({text.strip() for text in codes})
    has_whole = any(text.strip().lstrip("+-").isdecimal() for text in codes)
    spelt = [None if text.strip() in missing else _class_name(text, has_whole) for text in codes]
    written = np.concatenate(parts)
    spelt = _in_one_case(spelt, np.bincount(written, minlength=len(spelt)))
    names = sorted({each for each in spelt if each}, key=class_order)
    if len(names) > limits.MAX_CLASSES:
        raise InputError(refusal)
    position: dict[str | None, int] = {each: at for at, each in enumerate(names)}
    recode = np.array([position.get(each, NONE) for each in spelt], dtype=np.int32)
    return recode[written], names


def _in_one_case(names: list[str | None], counts: Ints) -> list[str | None]:
    """Yes, yes and YES take the commonest spelling. Case is kept in codes, such as AA, Aa, aa."""
    words = [name for name in names if name]
    if max(map(len, words), default=0) < 3:
        return names
    usual: dict[str, str] = {}
    for _, name in sorted((-n, name) for n, name in zip(counts, names, strict=True) if name):
        is_plain = name in (name.lower(), name.upper(), name.capitalize(), name.title())
        if usual.setdefault(name.lower(), name) != name and not (is_plain and len(name) > 1):
            return names
    return [name and usual[name.lower()] for name in names]


def _class_name(cell: str, beside_whole_numbers: bool) -> str:
    """The class that a cell names. 1.0 and 1.000e+00 are the class 1, but 1,000 may be another."""
    if cell.strip() == "'-1":
        return "-1"
    if beside_whole_numbers and _THOUSANDS.fullmatch(cell.strip()):
        return cleaned(cell)
    found = _NUMERAL.fullmatch(cell.strip())
    if found and found[1] and (value := float(found[0].replace(",", "."))).is_integer():
        return str(int(value))
    return cleaned(cell)


def class_order(name: str) -> tuple[float, str, str]:
    """The sort key of a class: numbers first, by value; then words, whatever case and accents."""
    value = float(name.replace(",", ".")) if _NUMERAL.fullmatch(name) else np.inf
    return value, folded(name), name


def class_remarks(document: Document, cells: Cells) -> Iterator[Message]:
    """What the user should know about the rows without a class."""
    unlabelled = int(((document.labels == NONE) & (document.roles != Role.QUERY)).sum())
    if unlabelled:
        yield plural("{count} row has no class.", "{count} rows have no class.", unlabelled)
    for mark, pattern in _NO_CLASS.items():
        if (
            unlabelled
            and mark not in document.class_names
            and any(map(pattern.search, cells.pieces))
        ):
            yield msg("{mark} is read as no class. If it is one, write '{mark}.", mark=mark)
    if "NA" in document.class_names and any(map(_NO_CLASS["NA"].search, cells.pieces)):
        yield msg("NA is read as a class. If it means that the class is missing, empty its cells.")


def read_categories(name: str, cells: Cells, control: Control) -> tuple[Floats, tuple[str, ...]]:
    """Each row's code, or NaN, and the names in order. They are read as classes are."""
    refusal = msg(
        "Column “{name}” has more different values than the limit of {n} categories. "
        "Leave it out of the features.",
        name=name,
        n=limits.MAX_CLASSES,
    )
    codes, names = _read_values(cells, refusal, control)
    keys = list(map(spelling_key, names))
    if set(keys) == {"false", "true"}:  # however each is spelt
        codes = np.array([*(key == "true" for key in keys), NONE])[codes]
        names = [names[keys.index("false")], names[keys.index("true")]]
    return np.where(codes == NONE, np.nan, codes), tuple(names)
