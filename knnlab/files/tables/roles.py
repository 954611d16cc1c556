"""The second stage: what each column is for, as far as the user has not said."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knnlab.core.errors import InputError
from knnlab.files.lab_blocks import ROLE_WORDS
from knnlab.files.tables.cells import MEASURED, RawTable, Use
from knnlab.files.tables.ids import code_among, is_id
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.profiles import FEW_CLASSES, Profile, profiles_of
from knnlab.files.tables.role_notes import (
    label_rivals,
    role_cautions,
    role_choices,
    unused_categories,
)
from knnlab.files.tables.text import folded, quoted
from knnlab.files.tables.words import (
    LABEL_WORDS,
    NAME_WORDS,
    RESULT_WORDS,
)
from knnlab.i18n import Message, msg

NEEDS_TEXT = msg("Words come from a text: also say which column holds it, with --text.")
_TRUTH = {"true", "false", "vrai", "faux", "yes", "no", "oui", "non"}


@dataclass(frozen=True)
class Roles:
    uses: tuple[Use, ...]  # of each column
    order: tuple[int, ...] = ()  # of the features, if it is not the table's
    choices: tuple[Message, ...] = ()
    cautions: tuple[Message, ...] = ()

    @property
    def features(self) -> Sequence[int]:
        return self.order or [at for at, use in enumerate(self.uses) if use in MEASURED]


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


def chosen_uses(names: Sequence[str], options: ReadOptions) -> dict[int, Use]:
    """The columns that the options name, with the features in the order given."""
    wanted: list[tuple[str | None, Use]] = [(name, Use.FEATURE) for name in options.features or ()]
    chosen: dict[int, Use] = {}
    wanted += [(options.label, Use.LABEL), (options.name_column, Use.NAME)]
    wanted += [(options.text, Use.WORDS if options.words else Use.TEXT)]
    for name, use in [*wanted, (options.pictures, Use.PICTURE)]:
        if name is not None:
            if (at := find_column(names, name)) in chosen:
                raise InputError(msg("Column “{name}” is chosen twice.", name=name))
            chosen[at] = use
    for name in () if options.ignore is None else options.ignore:
        if chosen.get(at := find_column(names, name), Use.FEATURE) is Use.FEATURE:
            chosen[at] = Use.IGNORED
    return chosen


def guess_roles(table: RawTable, options: ReadOptions, *, previewed: bool = False) -> Roles:
    """A guess that is `previewed` also takes texts, pictures and declared categories."""
    if options.words and options.text is None:
        raise InputError(NEEDS_TEXT)
    chosen = chosen_uses(table.names, options)
    profiles = profiles_of(table)
    uses = dict(chosen)

    def free() -> list[Profile]:
        return [each for each in profiles if each.at not in uses]

    def give(use: Use, found: Profile | None) -> None:
        if found is not None and use not in uses.values():
            uses[found.at] = use

    give(Use.ROLE, next((each for each in free() if _holds_roles(each)), None))
    if previewed:
        give(Use.PICTURE, next((each for each in free() if each.holds_pictures), None))
        if not options.words:
            give(Use.TEXT, next((each for each in free() if each.holds_sentences), None))
    ids = [each for each in free() if is_id(each, profiles)]
    uses |= {each.at: Use.IGNORED for each in ids}
    codes = {each: code for each in free() if (code := code_among(each, profiles))}
    uses |= {each.at: Use.IGNORED for each in codes if not each.holds_categories}
    candidates = free()
    label = _named_label(candidates)
    if label is None and options.label is None:
        label = _likely_label(free(), profiles)
    if label is not None:
        # Without a label, one that is sure to be the truth must still not become a feature.
        unwanted = not options.guesses_label
        if not unwanted or label.heading.use is Use.LABEL or _label_rank(label) is not None:
            uses[label.at] = Use.IGNORED if unwanted else Use.LABEL
    uses |= {each.at: Use.IGNORED for each in free() if each in codes}
    give(Use.NAME, _name_column(free()))
    order = tuple(at for at, use in chosen.items() if use is Use.FEATURE)
    uses |= {at: measured_as(profiles[at]) for at in order}
    rest = [each for each in free() if each.word not in RESULT_WORDS]
    uses |= {each.at: Use.IGNORED for each in free()}
    cautions: list[Message] = []
    if options.features is None and not options.words:
        uses |= _guessed_features(rest, uses, previewed)
        cautions += role_cautions(profiles, uses, ids, codes)
        unused = [each for each in rest if uses[each.at] is Use.IGNORED]
        cautions += unused_categories([each for each in unused if each.offers_categories])
    if label is not None and options.guesses_label:
        others = [each for each in candidates if uses[each.at] is not Use.NAME]
        cautions += label_rivals(label, others)
    return Roles(
        tuple(uses[each.at] for each in profiles),
        order,
        tuple(role_choices(profiles, uses, options)),
        tuple(cautions),
    )


def measured_as(column: Profile) -> Use:
    """For a chosen feature. Declared categories that are numbers stay so, as scripts rely on."""
    numbers = column.column.numbers
    if numbers is None or (len(numbers.faults) and column.offers_categories):
        return Use.CATEGORY
    return Use.FEATURE


def _guessed_features(rest: list[Profile], uses: dict[int, Use], previewed: bool) -> dict[int, Use]:
    found = {
        each.at: Use.FEATURE
        for each in rest
        if each.numeric and each.heading.use in (None, Use.FEATURE)
    }
    if not found and Use.PICTURE in uses.values():
        return {}  # the pixels are the features
    takes_all = not found
    for each in rest:
        if each.offers_categories and (takes_all or (previewed and each.declares_categories)):
            found[each.at] = Use.CATEGORY
    if previewed and not found:
        return {at: Use.WORDS for at, use in uses.items() if use is Use.TEXT}
    return found


def _holds_roles(each: Profile) -> bool:
    return each.word == "role" and bool(each.texts) and set(each.texts) <= set(ROLE_WORDS)


def _label_rank(each: Profile) -> int | None:
    """How surely its name says that it is the label: the lower, the surer."""
    if each.word in LABEL_WORDS:
        return LABEL_WORDS.index(each.word)
    ranks = [LABEL_WORDS.index(word) for word in each.word.split() if word in LABEL_WORDS]
    return len(LABEL_WORDS) + min(ranks) if ranks and each.holds_categories else None


def _named_label(free: list[Profile]) -> Profile | None:
    def plausible(each: Profile) -> bool:
        few = each.distinct <= max(FEW_CLASSES, min(each.size / 2, 1000))
        return few and (each.whole or not each.numeric)

    declared = [each for each in free if each.heading.use is Use.LABEL and plausible(each)]
    named = [each for each in free if _label_rank(each) is not None and plausible(each)]
    return next(iter(declared + sorted(named, key=lambda each: _label_rank(each) or 0)), None)


def _likely_label(free: list[Profile], profiles: list[Profile]) -> Profile | None:
    """The last column of repeated words, a 0/1 outcome, or else a few whole numbers at one end."""
    free = [each for each in free if each.heading.use is None and each.word not in NAME_WORDS]
    words = [each for each in free if not each.numeric and each.distinct > 1 and not each.is_date]
    numeric = [each for each in profiles if each.numeric]
    after_numbers = [each for each in words if numeric and each.at > numeric[0].at]
    categories = [each for each in words if each.holds_categories] or [
        each
        for each in after_numbers
        if each.distinct <= FEW_CLASSES and not each.heading.free_text
        if each.declares_categories or not each.varied
    ]
    if categories:
        # Unless there are other such columns, which makes it one fact among several.
        flags = [each for each in free if each.is_flag]
        if flags == profiles[-1:]:
            categories.append(profiles[-1])
        elif flags == free[:1] and len(categories) > 1:  # no column of words stands out
            return flags[0]
        return max(
            categories,
            key=lambda each: (
                each.word not in RESULT_WORDS,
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


def _name_column(free: list[Profile]) -> Profile | None:
    named = [each for each in free if each.word in NAME_WORDS and each.size]
    unique = [
        each
        for each in free
        if not each.numeric and each.varied and not each.is_date
        if each.word not in RESULT_WORDS
    ]
    return next(iter(named + unique), None)
