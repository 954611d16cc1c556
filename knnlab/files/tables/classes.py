"""From a column of cells to classes."""

import re
from collections.abc import Iterator

import numpy as np

from knnlab.core.arrays import NONE, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.model import Document, PointClass
from knnlab.files import limits
from knnlab.files.tables.cells import JOINT, Cells
from knnlab.files.tables.text import cleaned, folded, no_class_marks
from knnlab.i18n import Message, msg, plural

_NUMERAL = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d{1,2})?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NA = re.compile(r"(?<![^\0 ])NA *(?![^\0])")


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
    missing = no_class_marks({text.strip() for text in codes})
    has_whole = any(text.strip().lstrip("+-").isdecimal() for text in codes)
    spelt = [None if text.strip() in missing else _class_name(text, has_whole) for text in codes]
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


def _class_name(cell: str, beside_whole_numbers: bool) -> str:
    """1.0 and 1.000e+00, which is how NumPy writes it, are the class 1. 1,000 may be another."""
    if beside_whole_numbers and _THOUSANDS.fullmatch(cell.strip()):
        return cleaned(cell)
    found = _NUMERAL.fullmatch(cell.strip())
    if found and found[1] and (value := float(found[0].replace(",", "."))).is_integer():
        return str(int(value))
    return cleaned(cell)


def class_order(name: str) -> tuple[float, str, str]:
    """Numbers first, by value; then words, whatever their case and accents."""
    value = float(name.replace(",", ".")) if _NUMERAL.fullmatch(name) else np.inf
    return value, folded(name), name


def class_remarks(document: Document, cells: Cells) -> Iterator[Message]:
    unlabelled = int(((document.labels == NONE) & (document.roles != Role.QUERY)).sum())
    if "NA" in document.class_names and any(map(_NA.search, cells.pieces)):
        yield msg("NA is read as a class. If it means that the class is missing, empty its cells.")
    if unlabelled:
        yield plural("{count} row has no class.", "{count} rows have no class.", unlabelled)
        if "NA" not in document.class_names and any(map(_NA.search, cells.pieces)):
            yield msg("NA is read as a missing class. If it is a class, write it as 'NA.")
    spellings: dict[str, str] = {}
    for name in document.class_names:
        if (other := spellings.setdefault(folded(name), name)) != name and name[0].isalpha():
            yield msg(
                "“{one}” and “{other}” are two classes. If they are the same, correct the table.",
                one=other,
                other=name,
            )
