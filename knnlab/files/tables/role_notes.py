"""What the user is told about the roles that were guessed."""

from collections.abc import Iterator
from itertools import islice

from knnlab.files.tables.cells import MEASURED, Use
from knnlab.files.tables.ids import may_be_id
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.profiles import FEW_CLASSES, Profile
from knnlab.files.tables.text import excerpt, quoted
from knnlab.files.tables.words import LABEL_WORDS, RESULT_WORDS, SURE_LABEL_WORDS
from knnlab.i18n import Message, msg, plural


def role_choices(
    profiles: list[Profile], uses: dict[int, Use], options: ReadOptions
) -> Iterator[Message]:
    def having(*wanted: Use) -> list[str]:
        return [each.column.name for each in profiles if uses[each.at] in wanted]

    if options.guesses_label:
        if labels := having(Use.LABEL):
            yield msg("Label: {name}.", name=quoted(labels))
        else:
            yield msg("No column is taken as the label.")
    if options.name_column is None and (names := having(Use.NAME)):
        yield msg("Names of the points: {name}.", name=quoted(names))
    if options.features is not None or not (features := having(*MEASURED)):
        return
    yield msg("Features: {names}.", names=quoted(features))
    if unused := having(Use.IGNORED):
        yield msg("Not used: {names}.", names=quoted(unused))


def label_rivals(label: Profile, candidates: list[Profile]) -> Iterator[Message]:
    if label.heading.use is Use.LABEL:
        return
    if label.word in SURE_LABEL_WORDS:  # a class may be a ticket's or a pupil's, after the outcome
        flags = list(islice((each for each in candidates if each.is_flag), 2))
        candidates = flags if flags == candidates[:1] else []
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


def role_cautions(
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
    if Use.LABEL not in uses.values() and (outcome := _possible_outcome(profiles, uses)):
        yield msg(
            "“{name}” is a feature, but it holds only a few whole numbers. If they are classes, "
            "choose it as the label.",
            name=outcome.column.name,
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


def _possible_outcome(profiles: list[Profile], uses: dict[int, Use]) -> Profile | None:
    """A feature of a few whole numbers: the last column, or the only one of 0s and 1s."""
    flags = list(islice((each for each in profiles if each.is_flag), 2))
    candidates = profiles[-1:] + (flags if len(flags) == 1 else [])
    features = (each for each in candidates if uses[each.at] is Use.FEATURE)
    return next((each for each in features if each.holds_categories), None)


def unused_categories(columns: list[Profile]) -> Iterator[Message]:
    if columns:
        yield plural(
            "{names} holds categories, and is used only if you choose it as a feature.",
            "{names} hold categories, and are used only if you choose them as features.",
            len(columns),
            names=quoted([each.column.name for each in columns]),
        )
