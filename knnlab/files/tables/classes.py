"""From a column of cells to classes, or to a feature of categories."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.categories import spelling_key
from knnlab.document.model import Document, PointClass
from knnlab.files import limits
from knnlab.files.tables.cells import JOINT, Cells, lone_digits
from knnlab.files.tables.text import cleaned, folded, no_class_marks
from knnlab.i18n import Message, msg, plural

_NUMERAL = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d{1,2})?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NO_CLASS = {mark: re.compile(rf"(?<![^\0 ]){mark}(\.0+)? *(?![^\0])") for mark in ("NA", "-1")}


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
