"""What each column looks like, and so which holds the classes, and which are ids or codes."""

import re
from functools import cached_property
from itertools import islice

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.files.tables import titles
from knnlab.files.tables.cells import RawTable, TableColumn, Use
from knnlab.files.tables.formats.kinds import are_picture_paths
from knnlab.files.tables.text import folded

FEW_CLASSES = 20
_MANY_CLASSES = 200
_FEW_NAMES = 5
_SAMPLE = 3000
_ID_NAME = re.compile(r"(?i:id([ _.].*)?|.*[ _.]id|n°.*)|.*[a-z]I[dD]")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b")
_FEW_ROWS = 6
# Digits with a capital, other than the O and I that are typed for 0 and 1; or a range, or a date.
_CODE = re.compile(r"(?=.*\d)(?=.*[A-HJ-NP-Z])|\d+[-/]\d")
# No slip of the finger: a prefix before a serial number, a French department, a date, postcodes.
_SURE_CODE = re.compile(r"[A-Z]{1,4}([ -]\d\d|\d{4})|2[AB](\d{3})?$|\d{4,}-\d|\d+/\d+/\d")


class Profile:
    """What a column looks like, from a sample of its rows."""

    def __init__(self, at: int, column: TableColumn, rows: int) -> None:
        self.at, self.column, self.heading = at, column, column.heading
        self.word = folded(column.name)
        self._stride = max(1, rows // _SAMPLE)

    @cached_property
    def texts(self) -> list[str]:
        return self.column.cells.sample()

    @cached_property
    def values(self) -> Floats:
        """Its numbers, or none if it is a column of words, or of categories such as 1, 2, other."""
        numbers = self.column.numbers
        if numbers is None or self.heading.nominal:
            return np.empty(0)
        has_words = len(numbers.faults) > max(1, len(numbers.values) / 10)
        if has_words and len(set(self.texts)) <= min(FEW_CLASSES, len(self.texts) / 2):
            return np.empty(0)
        sample = numbers.values[:: self._stride]
        present: Floats = sample[~np.isnan(sample)]
        return present if len(present) else numbers.values[~np.isnan(numbers.values)]

    @property
    def numeric(self) -> bool:
        return len(self.values) > 0

    @cached_property
    def whole(self) -> bool:
        return self.numeric and bool((self.values == np.round(self.values)).all())

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self.values)) if self.numeric else len(set(self.texts))

    @property
    def size(self) -> int:
        return len(self.values) or len(self.texts)

    @property
    def is_date(self) -> bool:
        return 2 * sum(bool(_DATE.match(text)) for text in self.texts[:20]) >= min(self.size, 20)

    @property
    def is_called_id(self) -> bool:
        return self.word in titles.CODE or _ID_NAME.fullmatch(self.column.name) is not None

    @property
    def holds_names(self) -> bool:
        few_declared = self.declares_categories and self.distinct <= _FEW_NAMES
        return not self.numeric and self.varied and not self.is_date and not few_declared

    @property
    def holds_categories(self) -> bool:
        few = FEW_CLASSES if self.numeric else _MANY_CLASSES
        return 0 < self.distinct <= min(few, self.size / 2) and (self.whole or not self.numeric)

    @property
    def declares_categories(self) -> bool:
        return bool(self.heading.nominal) and not self.heading.free_text and self.size > 0

    @property
    def offers_categories(self) -> bool:
        """Whether it could be a feature of categories. Names, ids and dates never are."""
        if self.numeric or self.heading.free_text or self.heading.use is Use.IGNORED:
            return False
        if self.holds_names or self.word in titles.NAME or self.is_called_id:
            return False
        repeats = self.holds_categories or self.distinct <= FEW_CLASSES
        return self.declares_categories or (repeats and self.distinct > 1 and not self.is_date)

    @property
    def holds_sentences(self) -> bool:
        if self.numeric or not self.size or self.declares_categories or self.word in titles.NAME:
            return False
        if self.heading.use is Use.TEXT:
            return True
        is_long = sum(text.count(" ") for text in self.texts) >= 4 * self.size
        # A survey's answers may be long too, but they repeat.
        return not self.holds_categories and (is_long or self.word in titles.TEXT)

    @property
    def holds_pictures(self) -> bool:
        return not self.numeric and are_picture_paths(self.texts)

    @property
    def varied(self) -> bool:
        """Whether nearly all its values are different."""
        return self.distinct > 0.8 * self.size

    @property
    def is_flag(self) -> bool:
        return self.distinct == 2 and self.numeric and set(self.values) in ({0, 1}, {-1, 1})


def profiles_of(table: RawTable) -> list[Profile]:
    return [Profile(at, column, len(table)) for at, column in enumerate(table.columns)]


def named_label(free: list[Profile]) -> Profile | None:
    """The column that the file declares as its class, or else one that is called so."""
    found = [each for each in free if each.heading.use is Use.LABEL]
    found += [each for word in titles.LABEL for each in free if each.word == word]
    found += _mentioning(titles.SURE_LABEL, free)
    for each in found:
        few = 0 < each.distinct <= max(FEW_CLASSES, min(each.size / 2, 1000))
        if few and (each.whole or not each.numeric):
            return each
    return None


def likely_label(free: list[Profile]) -> Profile | None:
    """An outcome at one end, or the last column of repeated words, or a few numbers at one end."""
    free = [
        each
        for each in free
        if each.size and each.heading.use is None and each.word not in titles.NAME
    ]
    if not free:
        return None
    first, last = free[0], free[-1]
    words = [each for each in free if each.offers_categories]
    words.sort(key=lambda each: (each.word not in titles.RESULT, each.holds_categories))
    # Where no name helps, as in ARFF or without a header, the custom is to put the class last.
    by_custom = last.heading.unnamed or last.heading.nominal is not None
    if (last.is_flag or by_custom) and _stands_out(last, free):
        return last
    if hinted := _mentioning(titles.LABEL, free):
        return hinted[0]
    flags = [each for each in free[:100] if each.is_flag]
    # Words in the middle of a table describe its rows: a flag at an end says what became of them.
    for end in [last, first] if words not in ([], [last]) and not by_custom else ():
        if end in flags and (flags == [end] or set(end.word.split()) & set(titles.OUTCOME)):
            return end
    if words:
        return words[-1]
    ends = [last, first] if first.heading.unnamed else [last]
    return next((each for each in ends if _stands_out(each, free)), None)


def _mentioning(words: tuple[str, ...], free: list[Profile]) -> list[Profile]:
    named = (each for word in words for each in free if word in each.word.split())
    return [each for each in named if each.holds_categories]


def _stands_out(each: Profile, free: list[Profile]) -> bool:
    """Whether it holds a few whole numbers, where the other columns of numbers vary much more."""
    if len(free) < 3 or not (each.numeric and each.holds_categories and each.distinct > 1):
        return False
    if each.values.min() > each.distinct and not each.heading.unnamed:  # ages or years, not codes
        return False
    others = [other.distinct for other in free[:100] if other.numeric and other is not each]
    return not others or bool(2 * each.distinct <= np.median(others))


def is_id(each: Profile, profiles: list[Profile]) -> bool:
    """Whether it numbers the rows: in a file sorted by class, that gives the classes away."""
    if not _could_be_key(each, profiles):
        return False
    if each.is_called_id or (each.heading.nominal is None and _is_padded(each, digits=4)):
        return True
    if not each.varied:
        return False
    assert each.column.numbers is not None
    values, first = each.column.numbers.values, each.at == 0
    if each.word in titles.ID or (first and _is_padded(each)):
        return True
    if len(values) < 3:
        return False
    steps = np.diff(values)
    rises = first and bool((steps > 0).all())
    if values.min() in (0, 1) and (np.diff(np.sort(values)) == 1).all():
        # In a small table typed by hand, 1, 2, 3 may well be a coordinate.
        enough = len(values) >= _FEW_ROWS or len(profiles) > 4
        if len(values) >= FEW_CLASSES or (rises and enough):
            return True
    if not (first and each.heading.unnamed and len(profiles) > 2):
        return False
    if not profiles[1].heading.unnamed:  # the index that pandas and R write
        return True
    # A sorted measurement looks much the same, so only a count with gaps or a far larger serial
    # number, nearly in order, is sure enough.
    in_order = max(np.mean(steps > 0), np.mean(steps < 0)) > 0.85
    largest = max(np.abs(other.values).max(initial=0) for other in profiles[1:20])
    least = 1e5 if each.distinct == each.size else 1e6  # repeats speak against an id
    is_serial = in_order and np.median(each.values) >= max(least, 10_000 * largest)
    return len(values) >= FEW_CLASSES and bool(is_serial or (rises and np.median(steps) == 1))


def holds_codes(each: Profile, profiles: list[Profile]) -> bool:
    """Whether cells such as 2A or 06100-06200 show that its whole numbers are codes or dates.

    A lone one could be a typo, unless its form is sure, or the column has zeros in front or comes
    first, as keys do.
    """
    numbers = each.column.numbers
    if numbers is None or not len(numbers.faults) or numbers.unit:
        return False
    odd = [each.column.cells.at(int(row)).strip() for row in numbers.faults[:20]]
    codes = list(filter(_CODE.match, odd))
    if 2 * len(codes) <= len(odd) or not _could_be_key(each, profiles):
        return False
    leads = each.varied and not any(other.numeric for other in profiles[: each.at])
    return len(codes) > 1 or leads or _is_padded(each) or bool(_SURE_CODE.match(codes[0]))


def _could_be_key(each: Profile, profiles: list[Profile]) -> bool:
    """Whether it holds whole numbers, and some other column can place the rows."""
    coordinate = each.word in titles.COORDINATE and not each.heading.unnamed
    if each.heading.use is not None or coordinate or not each.whole:
        return False
    rest = (other for other in profiles if other is not each and other.word not in titles.LABEL)
    others = list(islice(rest, 100))
    if any(other.numeric or other.holds_sentences or other.holds_pictures for other in others):
        return True
    return each.is_called_id or sum(other.offers_categories for other in others) > 1


def _is_padded(each: Profile, digits: int = 2) -> bool:
    """Whether it has zeros in front, as codes do. Two digits may also be an hour or a month."""
    padded = re.compile(rf" *0\d{{{digits - 1},}} *")
    return any(map(padded.fullmatch, each.column.cells.first(200)))
