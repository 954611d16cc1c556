"""The guess of what each column is for, as far as the user has not said."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from knnlab.core.errors import InputError
from knnlab.files.lab.blocks import ROLE_WORDS
from knnlab.files.tables import titles
from knnlab.files.tables.cells import MEASURED, RawTable, Use
from knnlab.files.tables.guess.profiles import (
    FEW_CLASSES,
    Profile,
    holds_codes,
    is_id,
    likely_label,
    named_label,
    profiles_of,
)
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.text import folded, quoted
from knnlab.i18n import Message, msg

NEEDS_TEXT = msg("Words come from a text: also say which column holds it (--text).")
NEEDS_CONTENT = msg(
    "Meaning comes from texts or pictures: say which column holds them (--text or --pictures)."
)


@dataclass(frozen=True)
class Roles:
    """What each column of a table is for, and what to tell the user about it."""

    uses: tuple[Use, ...]  # of each column
    order: tuple[int, ...] = ()  # of the features, if it is not the table's
    choices: tuple[Message, ...] = ()
    cautions: tuple[Message, ...] = ()

    @property
    def features(self) -> Sequence[int]:
        return self.order or [at for at, use in enumerate(self.uses) if use in MEASURED]


def find_column(names: Sequence[str], wanted: str) -> int:
    """A column's position, by its exact name, or else whatever its case and accents."""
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


def guess_roles(table: RawTable, options: ReadOptions) -> Roles:
    """The one guess behind the preview, the commands and `load`."""
    chosen, profiles = chosen_uses(table.names, options), profiles_of(table)
    order = tuple(at for at, use in chosen.items() if use is Use.FEATURE)
    # The chosen features join last, so that the label does not depend on them.
    uses = {at: use for at, use in chosen.items() if at not in order}

    def free() -> list[Profile]:
        return [each for each in profiles if each.at not in uses]

    def give(use: Use, candidates: Iterable[Profile]) -> None:
        if use not in uses.values() and (found := next(iter(candidates), None)):
            uses[found.at] = use

    give(Use.ROLE, filter(_holds_roles, free()))
    give(Use.PICTURE, (each for each in free() if each.holds_pictures))
    if Use.WORDS not in uses.values():
        give(Use.TEXT, sorted((each for each in free() if each.holds_sentences), key=_text_rank))
    uses |= {each.at: Use.IGNORED for each in free() if is_id(each, profiles)}
    if options.guesses_label:
        give(Use.LABEL, filter(None, [named_label(free()) or likely_label(free())]))
    elif options.label is None and (truth := named_label(free())):
        uses[truth.at] = Use.IGNORED  # it would give the classes away
    uses |= {each.at: Use.IGNORED for each in free() if holds_codes(each, profiles)}
    uses |= {at: _measured_as(profiles[at]) for at in order}
    uses |= {each.at: Use.IGNORED for each in free() if each.word in titles.RESULT}
    give(Use.NAME, (each for each in free() if each.word in titles.NAME and each.size))
    give(Use.NAME, (each for each in free() if each.holds_names))
    text = next((profiles[at] for at, use in uses.items() if use in (Use.TEXT, Use.WORDS)), None)
    has_pictures = Use.PICTURE in uses.values()
    # Meaning is that of the pictures, if there are any, unless only the text is named.
    of_text = not has_pictures or (options.text is not None and options.pictures is None)
    if options.words or (options.asks_meaning and of_text):
        if (text := text or _short_text(profiles, uses, chosen)) is None:
            raise InputError(NEEDS_TEXT if options.words else NEEDS_CONTENT)
        uses[text.at] = Use.WORDS
    elif options.features is None and not _is_compared_otherwise(options, has_pictures):
        uses |= _features(free(), text, has_pictures)
    found = tuple(uses.get(each.at, Use.IGNORED) for each in profiles)
    return Roles(found, order, tuple(_role_choices(profiles, found, options)))


def _is_compared_otherwise(options: ReadOptions, has_pictures: bool) -> bool:
    return options.vectors is not None or options.asks_meaning or (options.pixels and has_pictures)


def _short_text(
    profiles: list[Profile], uses: dict[int, Use], chosen: dict[int, Use]
) -> Profile | None:
    """Where no column holds sentences: the only one with varied words, such as titles."""
    spare = (each for each in profiles if uses.get(each.at, Use.NAME) is Use.NAME)
    found = [
        each
        for each in spare
        if each.at not in chosen and each.size and not (each.numeric or each.holds_categories)
    ]
    return found[0] if len(found) == 1 else None


def _measured_as(column: Profile) -> Use:
    """For a chosen feature: numbers are numbers, even grades that the file calls categories."""
    numbers = column.column.numbers
    if numbers is None or (len(numbers.faults) and column.offers_categories):
        return Use.CATEGORY
    return Use.FEATURE


def _features(free: list[Profile], text: Profile | None, has_pictures: bool) -> dict[int, Use]:
    """The features among the columns that are left: numbers, categories, or the words of a text."""
    numbers = [each for each in free if each.numeric and each.heading.use in (None, Use.FEATURE)]
    # A measured target is no class, but it is still what is to be predicted.
    numbers = [
        each for each in numbers if each.whole or each.word not in titles.SURE_LABEL
    ] or numbers
    categories = [each for each in free if each.offers_categories]
    if not numbers and has_pictures:
        return {}
    # Beside many categories, a text is a survey's comment, unless its name says otherwise.
    if not numbers and text and (len(categories) < 2 or text.word in titles.TEXT):
        return {text.at: Use.WORDS}
    if len(categories) <= len(numbers):
        categories = [each for each in categories if each.declares_categories]
    return {each.at: Use.FEATURE if each.numeric else Use.CATEGORY for each in numbers + categories}


def _holds_roles(each: Profile) -> bool:
    return each.word == "role" and bool(each.texts) and set(each.texts) <= set(ROLE_WORDS)


def _text_rank(each: Profile) -> tuple[bool, bool, int]:
    """The declared text first, then one that is named so, then the longest."""
    return (
        each.heading.use is not Use.TEXT,
        each.word not in titles.TEXT,
        -sum(map(len, each.texts)),
    )


def _role_choices(
    profiles: list[Profile], uses: Sequence[Use], options: ReadOptions
) -> Iterator[Message]:
    """One quiet line for each role that was guessed, with the flag that undoes it."""

    def having(*wanted: Use) -> list[str]:
        return [each.column.name for each in profiles if uses[each.at] in wanted]

    if options.guesses_label:
        yield _label_choice(profiles, uses)
    if options.name_column is None and (names := having(Use.NAME)):
        yield msg("Names of the points: {name} (--name-column).", name=quoted(names))
    if options.pictures is None and (names := having(Use.PICTURE)):
        yield msg("Pictures: {name} (--pictures, --ignore).", name=quoted(names))
    if options.features is not None or (options.words and options.text is not None):
        return
    if names := having(Use.WORDS):
        yield msg("Texts to compare: {name} (--text, --features).", name=quoted(names))
    elif names := having(*MEASURED):
        yield msg("Features: {names} (--features, --ignore).", names=quoted(names, limit=5))
    if names := having(Use.IGNORED, Use.TEXT):
        yield msg("Not used: {names} (--features).", names=quoted(names, limit=5))


def _label_choice(profiles: list[Profile], uses: Sequence[Use]) -> Message:
    """The line about the label. It offers the other candidates, those of two values first."""
    label = [each for each in profiles if uses[each.at] is Use.LABEL]
    names = quoted([each.column.name for each in label])
    rivals = [
        each
        for each in profiles[:100]
        if uses[each.at] in (*MEASURED, Use.IGNORED) and each.holds_categories
        if 1 < each.distinct <= (2 if each.numeric and each is not profiles[-1] else FEW_CLASSES)
    ]
    rivals.sort(key=lambda each: (each.distinct > 2, not each.numeric))
    others = quoted([each.column.name for each in rivals], limit=3)
    if not label:
        if rivals:
            return msg("No label. It could be {names} (--label).", names=others)
        return msg("No label (--label).")
    if rivals and label[0].heading.use is not Use.LABEL:
        return msg("Label: {name}, rather than {names} (--label).", name=names, names=others)
    return msg("Label: {name} (--label, --no-label).", name=names)
