"""Columns of numbers that measure nothing: ids and codes."""

import re
from itertools import islice

import numpy as np

from knnlab.files.tables.profiles import FEW_CLASSES, Profile
from knnlab.files.tables.words import COORDINATE_WORDS, ID_WORDS, LABEL_WORDS

_FEW_ROWS = 6
_ID_NAME = re.compile(r"(?i:id[ _.].*|.*[ _.]id|n°.*)|.*[a-z]I[dD]")
# Digits and a capital, other than the O and I that are typed for 0 and 1.
_CODE = re.compile(r"(?=.*\d)(?=.*[A-HJ-NP-Z])")
# No slip of the finger: a prefix before a serial number, or Corsica among French departments.
_SURE_CODE = re.compile(r"[A-Z]{1,4}[ -]\d{2,}|[A-Z]{1,4}\d{4,}|2[AB](\d{3})?")


def _other_numbers(each: Profile, profiles: list[Profile]) -> list[Profile]:
    """Those that could be features in its place; none if it cannot be an id."""
    coordinate = each.word in COORDINATE_WORDS and not each.heading.unnamed
    if each.heading.use is not None or coordinate or not each.whole:
        return []
    rest = (other for other in profiles if other is not each and other.word not in LABEL_WORDS)
    return list(islice((other for other in rest if other.numeric), 20))


def is_id(each: Profile, profiles: list[Profile]) -> bool:
    """Whether it numbers the rows: in a file sorted by class, that gives the classes away."""
    if not (others := _other_numbers(each, profiles)):
        return False
    if _ID_NAME.fullmatch(each.column.name) or _is_padded(each, digits=4):
        return True
    if not each.varied:
        return False
    assert each.column.numbers is not None
    values, first = each.column.numbers.values, each.at == 0
    if each.word in ID_WORDS or (first and _is_padded(each)):
        return True
    if len(values) < 3:
        return False
    steps = np.diff(values)
    counts = values.min() in (0, 1) and (np.diff(np.sort(values)) == 1).all()
    rises = bool((steps > 0).all())
    # In a small table typed by hand, 1, 2, 3 may well be a coordinate.
    enough = len(values) >= _FEW_ROWS or len(others) > 2
    if counts and (len(values) >= FEW_CLASSES or (first and rises and enough)):
        return True
    if not (first and each.heading.unnamed and len(profiles) > 2):
        return False
    if not profiles[1].heading.unnamed:  # the index that pandas and R write
        return True
    if len(values) < FEW_CLASSES:
        return False
    # A sorted measurement looks much the same, so only a count with gaps or a far larger serial
    # number, nearly in order, is sure enough.
    in_order = max(np.mean(steps > 0), np.mean(steps < 0)) > 0.85
    least = 1e5 if each.distinct == each.size else 1e6  # repeats speak against an id
    is_serial = in_order and np.median(values) >= least and _dwarfs(each, others, 10_000)
    return bool((rises and np.median(steps) == 1) or is_serial)


def may_be_id(each: Profile, profiles: list[Profile]) -> bool:
    """All different, and rising or large: so are ids, but so are some measurements."""
    if (
        each.size < 10
        or each.distinct < each.size
        or not (others := _other_numbers(each, profiles))
    ):
        return False
    one_length = len(str(int(each.values.min()))) == len(str(int(each.values.max())))
    rises = each.at == 0 and each.heading.unnamed and bool((np.diff(each.values) > 0).all())
    return rises or _is_padded(each) or (one_length and _dwarfs(each, others, 100))


def code_among(each: Profile, profiles: list[Profile]) -> str | None:
    """A cell such as 2A, if it shows that a column of whole numbers holds codes.

    A lone one could be a typo, unless its form is sure, or the column has zeros in front or stands
    before the measurements, as keys do.
    """
    numbers = each.column.numbers
    if numbers is None or not len(numbers.faults) or numbers.unit:
        return None
    if not (others := _other_numbers(each, profiles)):
        return None
    odd = [each.column.cells.at(int(row)).strip() for row in numbers.faults[:20]]
    codes = sorted(filter(_CODE.match, odd))
    if 2 * len(codes) <= len(odd):
        return None
    is_key = _is_padded(each) or (each.varied and each.at < others[0].at)
    return codes[0] if is_key or len(codes) > 1 or _SURE_CODE.fullmatch(codes[0]) else None


def _is_padded(each: Profile, digits: int = 2) -> bool:
    """With zeros in front, as codes are. Two digits may also be an hour or a month."""
    padded = re.compile(rf" *0\d{{{digits - 1},}} *")
    return any(map(padded.fullmatch, each.column.cells.first(200)))


def _dwarfs(each: Profile, others: list[Profile], times: int) -> bool:
    typical = np.median(each.values)
    return all(typical > times * np.abs(other.values).max() for other in others)
