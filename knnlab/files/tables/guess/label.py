"""Which column holds the classes."""

import numpy as np

from knnlab.files.tables.cells import Use
from knnlab.files.tables.guess.profiles import FEW_CLASSES, Profile
from knnlab.files.tables.text import (
    LABEL_WORDS,
    NAME_WORDS,
    OUTCOME_WORDS,
    RESULT_WORDS,
    SURE_LABEL_WORDS,
)


def named_label(free: list[Profile]) -> Profile | None:
    """The column that the file declares as its class, or else one that is called so."""
    found = [each for each in free if each.heading.use is Use.LABEL]
    found += [each for word in LABEL_WORDS for each in free if each.word == word]
    found += _mentioning(SURE_LABEL_WORDS, free)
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
        if each.size and each.heading.use is None and each.word not in NAME_WORDS
    ]
    if not free:
        return None
    first, last = free[0], free[-1]
    words = [each for each in free if each.offers_categories]
    words.sort(key=lambda each: (each.word not in RESULT_WORDS, each.holds_categories))
    # Where no name helps, as in ARFF or without a header, the custom is to put the class last.
    by_custom = last.heading.unnamed or last.heading.nominal is not None
    if (last.is_flag or by_custom) and _stands_out(last, free):
        return last
    if hinted := _mentioning(LABEL_WORDS, free):
        return hinted[0]
    flags = [each for each in free[:100] if each.is_flag]
    # Words in the middle of a table describe its rows: a flag at an end says what became of them.
    for end in [last, first] if words not in ([], [last]) and not by_custom else ():
        if end in flags and (flags == [end] or set(end.word.split()) & set(OUTCOME_WORDS)):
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
