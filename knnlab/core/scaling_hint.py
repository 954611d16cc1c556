"""Warnings that a feature decides the distances almost alone, or was left unscaled."""

from collections.abc import Iterable, Sequence

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.scaling import noise_around_zero, varying_columns
from knnlab.i18n import Message, listing, msg

_UNEVEN_RANGES = 5
_FEWEST_IDS = 10
_SHORTEST_CODE = 6  # digits


def scaling_hint(
    training: Floats, names: Sequence[str], categorical: Iterable[int]
) -> Message | None:
    """If one feature's range would drown another's. Constants and categories do not count."""
    if not len(training):
        return None
    ranges = np.ptp(training, axis=0) * varying_columns(training)
    ranges[list(categorical)] = 0
    if not ranges.any():
        return None
    wide, narrow = int(ranges.argmax()), int(np.where(ranges > 0, ranges, np.inf).argmin())
    ratio = float(ranges[wide]) / float(ranges[narrow])  # Python's floats overflow quietly
    if round(ratio, 9) < _UNEVEN_RANGES:
        return None
    if _looks_like_id(training[:, wide]):
        return msg(
            "“{name}” looks like an id, not a measurement, and it dominates the distances. "
            "If it is one, leave it out of the features.",
            name=names[wide],
        )
    return msg(
        "The range of “{wide}” is {ratio} times that of “{narrow}”, so it dominates the "
        "distances. Standard or min-max scaling would let each feature count.",
        wide=names[wide],
        narrow=names[narrow],
        ratio=round(ratio, 0),
    )


def noise_hint(training: Floats, names: Sequence[str]) -> Message | None:
    """A feature in a tiny unit could look the same as noise, so the guess is stated."""
    if not len(training):
        return None
    noisy = np.flatnonzero(noise_around_zero(training.min(axis=0), training.max(axis=0)))
    if not len(noisy):
        return None
    return msg(
        "These features are not scaled, because they seem to hold only rounding errors around 0: "
        "{names}. If their values are real, write them in a smaller unit.",
        names=listing([msg("“{label}”", label=names[each]) for each in noisy[:4]], len(noisy)),
    )


def _looks_like_id(column: Floats) -> bool:
    """Whole numbers, all different and not all round: a counter, or long codes of one length."""
    low, high, count = column.min(), column.max(), len(column)
    if count < _FEWEST_IDS or low < 0 or (column % 1).any() or not (column % 10).any():
        return False
    is_counter = high - low < 2 * count
    are_codes = len(f"{low:.0f}") == len(f"{high:.0f}") >= _SHORTEST_CODE
    return (is_counter or are_codes) and len(np.unique(column)) == count
