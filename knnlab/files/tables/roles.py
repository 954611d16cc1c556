"""The second stage: what each column is for, as far as the user has not said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from knnlab.core.errors import InputError
from knnlab.files.lab_blocks import ROLE_WORDS
from knnlab.files.tables.cells import RawTable, Use
from knnlab.files.tables.ids import code_among, is_id, may_be_id
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.profiles import FEW_CLASSES, Profile
from knnlab.files.tables.text import excerpt, folded, quoted
from knnlab.files.tables.words import (
    LABEL_WORDS,
    NAME_WORDS,
    RESULT_WORDS,
    SURE_LABEL_WORDS,
)
from knnlab.i18n import Message, msg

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


def chosen_uses(names: Sequence[str], options: ReadOptions) -> dict[int, Use]:
    """The columns that the options name, with the features in the order given."""
    wanted = [(name, Use.FEATURE) for name in options.features or ()]
    chosen: dict[int, Use] = {}
    for name, use in [*wanted, (options.label, Use.LABEL), (options.name_column, Use.NAME)]:
        if name is not None:
            if (at := find_column(names, name)) in chosen:
                raise InputError(msg("Column “{name}” is chosen twice.", name=name))
            chosen[at] = use
    for name in () if options.ignore is None else options.ignore:
        if chosen.get(at := find_column(names, name), Use.FEATURE) is Use.FEATURE:
            chosen[at] = Use.IGNORED
    return chosen


def guess_roles(table: RawTable, options: ReadOptions) -> Roles:
    chosen = chosen_uses(table.names, options)
    profiles = [Profile(at, column, len(table)) for at, column in enumerate(table.columns)]
    uses = dict(chosen)

    def free() -> list[Profile]:
        return [each for each in profiles if each.at not in uses]

    def give(use: Use, found: Profile | None) -> None:
        if found is not None and use not in uses.values():
            uses[found.at] = use

    give(Use.ROLE, next((each for each in free() if _holds_roles(each)), None))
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
    for each in free():
        usable = (
            each.numeric
            and each.heading.use in (None, Use.FEATURE)
            and each.word not in RESULT_WORDS
        )
        uses[each.at] = Use.FEATURE if usable and options.features is None else Use.IGNORED
    order = tuple(at for at, use in chosen.items() if use is Use.FEATURE)
    cautions: list[Message] = []
    if options.features is None:
        cautions += _cautions(profiles, uses, ids, codes)
    if label is not None and options.guesses_label:
        cautions += _rivals(label, [each for each in candidates if uses[each.at] is not Use.NAME])
    return Roles(
        tuple(uses[each.at] for each in profiles),
        order,
        tuple(_choices(profiles, uses, options)),
        tuple(cautions),
    )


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
    """The last column of repeated words or a final 0/1; or else a few whole numbers at one end."""
    free = [each for each in free if each.heading.use is None and each.word not in NAME_WORDS]
    words = [each for each in free if not each.numeric and each.distinct > 1 and not each.is_date]
    numeric = [each for each in profiles if each.numeric]
    after_numbers = [each for each in words if numeric and each.at > numeric[0].at]
    categories = [each for each in words if each.holds_categories] or [
        each for each in after_numbers if each.distinct <= FEW_CLASSES and not each.varied
    ]
    if categories:
        # Unless there are other such columns, which makes it one fact among several.
        if [each for each in free if each.is_flag] == profiles[-1:]:
            categories.append(profiles[-1])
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


def _choices(
    profiles: list[Profile], uses: dict[int, Use], options: ReadOptions
) -> Iterator[Message]:
    def having(use: Use) -> list[str]:
        return [each.column.name for each in profiles if uses[each.at] is use]

    if options.guesses_label:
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


def _rivals(label: Profile, candidates: list[Profile]) -> Iterator[Message]:
    if label.heading.use is Use.LABEL or label.word in SURE_LABEL_WORDS:
        return
    rivals = [
        each
        for each in candidates
        if each is not label and each.heading.use is None and each.word not in RESULT_WORDS
        if each.holds_categories and 1 < each.distinct <= FEW_CLASSES
        if each.is_flag or not each.numeric
    ]
    if rivals:
        yield msg(
            "“{name}” is taken as the label. Other columns that could be: {names}.",
            name=label.column.name,
            names=quoted([each.column.name for each in rivals]),
        )


def _cautions(
    profiles: list[Profile], uses: dict[int, Use], ids: list[Profile], codes: dict[Profile, str]
) -> Iterator[Message]:
    for each, code in codes.items():
        if uses[each.at] is Use.IGNORED:
            yield msg(
                "“{name}” holds codes such as “{code}”, so it is not a feature.",
                name=each.column.name,
                code=excerpt(code),
            )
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
        if uses[each.at] is Use.FEATURE and may_be_id(each, profiles):
            yield msg(
                "“{name}” is a feature, but it looks like an id. Ignore it if it is one.",
                name=each.column.name,
            )
        if uses[each.at] is Use.FEATURE and each.word in LABEL_WORDS:
            yield msg(
                "“{name}” is a feature, though it is named like a label. Leave it out if it is "
                "what you want to predict.",
                name=each.column.name,
            )
