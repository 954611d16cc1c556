"""The second stage: what each column is for, as far as the user has not said."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError
from knnlab.files.lab_blocks import ROLE_WORDS
from knnlab.files.tables.cells import JOINT, RawTable, TableColumn, Use
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.text import NO_TEXT, excerpt, folded
from knnlab.files.tables.words import (
    COORDINATE_WORDS,
    ID_WORDS,
    LABEL_WORDS,
    NAME_WORDS,
    RESULT_WORDS,
)
from knnlab.i18n import Message, listing, msg

_SAMPLE = 3000
_FEW_ROWS = 6
_FEW_CLASSES = 20
_MANY_CLASSES = 200
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b")
_ID_NAME = re.compile(r"(?i:id[ _.].*|.*[ _.]id|n°.*)|.*[a-z]I[dD]")
_TRUTH = {"true", "false", "vrai", "faux", "yes", "no", "oui", "non"}


@dataclass(frozen=True)
class Roles:
    uses: tuple[Use, ...]  # of each column
    order: tuple[int, ...] = ()  # of the features, if it is not the table's
    choices: tuple[Message, ...] = ()
    cautions: tuple[Message, ...] = ()

    @property
    def features(self) -> Sequence[int]:
        return self.order or [at for at, use in enumerate(self.uses) if use is Use.FEATURE]


def find_column(names: Sequence[str], wanted: str) -> int:
    """By its exact name, or else whatever its case and accents."""
    if wanted in names:
        return names.index(wanted)
    alike = [at for at, name in enumerate(names) if folded(name) == folded(wanted)]
    if len(alike) != 1:
        raise InputError(
            msg(
                "There is no column “{name}”. The columns are {names}.",
                name=wanted,
                names=quoted(names, limit=30),
            )
        )
    return alike[0]


def quoted(names: Sequence[str], limit: int = 8) -> Message:
    shown = [msg("“{name}”", name=excerpt(name)) for name in names[:limit]]
    return listing(shown, len(names), limit)


def chosen_uses(names: Sequence[str], options: ReadOptions) -> dict[int, Use]:
    """The columns that the options name, with the features in the order given."""
    wanted = [(name, Use.FEATURE) for name in options.features or ()]
    chosen: dict[int, Use] = {}
    for name, use in [*wanted, (options.label, Use.LABEL), (options.name_column, Use.NAME)]:
        if name is not None:
            if (at := find_column(names, name)) in chosen:
                raise InputError(msg("Column “{name}” is chosen twice.", name=name))
            chosen[at] = use
    return chosen


class _Profile:
    """What a column looks like, from a sample of its rows."""

    def __init__(self, at: int, column: TableColumn, rows: int) -> None:
        self.at, self.column, self.heading = at, column, column.heading
        self.word = folded(column.name)
        self._stride = max(1, rows // _SAMPLE)

    @cached_property
    def texts(self) -> list[str]:
        pieces = self.column.cells.pieces
        some = pieces[:: max(1, len(pieces) // 20)]
        cells = (cell.strip() for piece in some for cell in piece.split(JOINT)[:1000])
        return [cell for cell in cells if cell not in NO_TEXT]

    @cached_property
    def values(self) -> Floats:
        """Its numbers, or none if it is a column of words, or of categories such as 1, 2, other."""
        numbers = self.column.numbers
        if numbers is None or self.heading.nominal:
            return np.empty(0)
        odd = len(numbers.faults)
        if odd > max(1, len(numbers.values) / 10) and _repeats(self.texts):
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
        return all(map(_DATE.match, self.texts[:20]))

    @property
    def holds_categories(self) -> bool:
        few = _FEW_CLASSES if self.numeric else _MANY_CLASSES
        return 0 < self.distinct <= min(few, self.size / 2) and (self.whole or not self.numeric)


def _repeats(texts: list[str]) -> bool:
    return len(set(texts)) <= min(_FEW_CLASSES, len(texts) / 2)


def guess_roles(table: RawTable, options: ReadOptions) -> Roles:
    chosen = chosen_uses(table.names, options)
    profiles = [_Profile(at, column, len(table)) for at, column in enumerate(table.columns)]
    uses = dict(chosen)

    def free() -> list[_Profile]:
        return [each for each in profiles if each.at not in uses]

    def give(use: Use, found: _Profile | None) -> None:
        if found is not None and use not in uses.values():
            uses[found.at] = use

    give(Use.ROLE, next((each for each in free() if _holds_roles(each)), None))
    ids = [each for each in free() if _is_id(each, profiles)]
    uses |= {each.at: Use.IGNORED for each in ids}
    label = _named_label(free())
    if label is None and options.label is None:
        label = _likely_label(free(), profiles)
    if label is not None:
        # Without a label, one that is sure to be the truth must still not become a feature.
        unwanted = options.no_label or options.label is not None
        if not unwanted or label.heading.use is Use.LABEL or _label_rank(label) is not None:
            uses[label.at] = Use.IGNORED if unwanted else Use.LABEL
    give(Use.NAME, _name_column(free()))
    for each in free():
        usable = each.numeric and each.heading.use is None and each.word not in RESULT_WORDS
        uses[each.at] = Use.FEATURE if usable and options.features is None else Use.IGNORED
    order = tuple(at for at, use in chosen.items() if use is Use.FEATURE)
    return Roles(
        tuple(uses[each.at] for each in profiles),
        order,
        tuple(_choices(profiles, uses, options)),
        tuple(_cautions(profiles, uses, ids)) if options.features is None else (),
    )


def _holds_roles(each: _Profile) -> bool:
    return each.word == "role" and bool(each.texts) and set(each.texts) <= set(ROLE_WORDS)


def _is_id(each: _Profile, profiles: list[_Profile]) -> bool:
    """Whether it numbers the rows: in a file sorted by class, that gives the classes away."""
    if not each.whole or (each.word in COORDINATE_WORDS and not each.heading.unnamed):
        return False
    rest = (other for other in profiles if other is not each and other.word not in LABEL_WORDS)
    others = list(islice((other for other in rest if other.numeric), 20))
    if not others:
        return False
    varied = each.distinct > 0.8 * each.size
    if _ID_NAME.fullmatch(each.column.name) or (each.word in ID_WORDS and varied):
        return True
    assert each.column.numbers is not None
    values, first = each.column.numbers.values, each.at == 0
    if not varied or len(values) < 3:
        return False
    counts = values.min() in (0, 1) and (np.diff(np.sort(values)) == 1).all()
    rises = (np.diff(values) > 0).all()
    # In a small table typed by hand, 1, 2, 3 may well be a coordinate.
    enough = len(values) >= _FEW_ROWS or len(others) > 2
    if counts and (len(values) >= _FEW_CLASSES or (first and rises and enough)):
        return True
    if not (first and each.heading.unnamed and len(profiles) > 2):
        return False
    if not profiles[1].heading.unnamed:  # the index that pandas and R write
        return True
    typical = np.median(each.values)
    dwarfs = all(typical > 100 * np.abs(other.values).max() for other in others)
    return len(values) >= _FEW_CLASSES and bool(rises or dwarfs)


def _label_rank(each: _Profile) -> int | None:
    """How surely its name says that it is the label: the lower, the surer."""
    if each.word in LABEL_WORDS:
        return LABEL_WORDS.index(each.word)
    ranks = [LABEL_WORDS.index(word) for word in each.word.split() if word in LABEL_WORDS]
    return len(LABEL_WORDS) + min(ranks) if ranks and each.holds_categories else None


def _named_label(free: list[_Profile]) -> _Profile | None:
    def plausible(each: _Profile) -> bool:
        few = each.distinct <= max(_FEW_CLASSES, min(each.size / 2, 1000))
        return few and (each.whole or not each.numeric)

    declared = [each for each in free if each.heading.use is Use.LABEL and plausible(each)]
    named = [each for each in free if _label_rank(each) is not None and plausible(each)]
    return next(iter(declared + sorted(named, key=lambda each: _label_rank(each) or 0)), None)


def _likely_label(free: list[_Profile], profiles: list[_Profile]) -> _Profile | None:
    """The last column of repeated words; or else a few whole numbers at either end."""
    free = [each for each in free if each.heading.use is None and each.word not in NAME_WORDS]
    words = [each for each in free if not each.numeric and each.texts and not each.is_date]
    numeric = [each for each in profiles if each.numeric]
    after_numbers = [each for each in words if numeric and each.at > numeric[0].at]
    categories = [each for each in words if each.holds_categories] or [
        each for each in after_numbers if each.distinct <= _FEW_CLASSES and each.size <= 40
    ]
    if categories:
        return max(
            categories,
            key=lambda each: (
                each.word not in RESULT_WORDS,
                each.distinct > 1,
                not {text.lower() for text in each.texts} <= _TRUTH,
                each.at,
            ),
        )
    ends = [each for each in free if each.numeric and each.heading.nominal is None]
    for each in ends[-1:] + [first for first in ends[:1] if first.heading.unnamed]:
        others = [other.distinct for other in numeric[:100] if other is not each]
        stands_out = len(others) > 1 and 2 * each.distinct <= np.median(others)
        if each.holds_categories and each.distinct > 1 and stands_out:
            return each
    return None


def _name_column(free: list[_Profile]) -> _Profile | None:
    named = [each for each in free if each.word in NAME_WORDS and each.size]
    unique = [
        each
        for each in free
        if not each.numeric and each.distinct > 0.8 * each.size and not each.is_date
        if each.word not in RESULT_WORDS
    ]
    return next(iter(named + unique), None)


def _choices(
    profiles: list[_Profile], uses: dict[int, Use], options: ReadOptions
) -> Iterator[Message]:
    def having(use: Use) -> list[str]:
        return [each.column.name for each in profiles if uses[each.at] is use]

    if options.label is None and not options.no_label:
        if labels := having(Use.LABEL):
            yield msg("Label: {name}.", name=quoted(labels))
        else:
            yield msg("No column is taken as the label.")
    if options.name_column is None and (names := having(Use.NAME)):
        yield msg("Names of the points: {name}.", name=quoted(names))
    if options.features is not None or not (features := having(Use.FEATURE)):
        return
    yield msg("Features: {names}.", names=quoted(features))
    if unused := having(Use.IGNORED):
        yield msg("Not used: {names}.", names=quoted(unused))


def _cautions(
    profiles: list[_Profile], uses: dict[int, Use], ids: list[_Profile]
) -> Iterator[Message]:
    for each in ids:
        yield msg("“{name}” looks like an id, so it is not a feature.", name=each.column.name)
    last = profiles[-1]
    if uses[last.at] is Use.FEATURE and last.holds_categories and Use.LABEL not in uses.values():
        yield msg(
            "“{name}” is a feature, but it holds only a few whole numbers. If they are classes, "
            "choose it as the label.",
            name=last.column.name,
        )
    for each in profiles:
        if uses[each.at] is Use.FEATURE and each.word in LABEL_WORDS:
            yield msg(
                "“{name}” is a feature, though it is named like a label. Leave it out if it is "
                "what you want to predict.",
                name=each.column.name,
            )
