"""Bringing features to comparable scales."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from knnlab.core.arrays import Bools, Floats
from knnlab.core.errors import InputError
from knnlab.i18n import Text, listing, msg

SCALES = {
    "none": msg("No scaling"),
    "standard": msg("Standard (mean 0, deviation 1)"),
    "minmax": msg("Min-max (0 to 1)"),
    "unit": msg("Rows of length 1"),
}
FITTED_SCALES = ("standard", "minmax")  # they depend on the training rows
_ROUNDING = 1e-13


def varying_columns(points: Floats) -> Bools:
    """False where the values agree to 13 digits, like 0.3 and 0.1 + 0.2, and differ by under ½."""
    low, high = points.min(axis=0), points.max(axis=0)
    return np.asarray(high - low > np.minimum(_ROUNDING * np.maximum(high, -low), 0.5))


def by_largest(points: Floats) -> Floats:
    """Each row over its largest value. Rows in proportion become equal, and safe to square."""
    largest = np.abs(points).max(axis=-1, keepdims=True)
    return np.asarray(points / np.where(largest > 0, largest, 1))


def unit_rows(points: Floats) -> Floats:
    """A row of zeros stays as it is: see `require_directions`."""
    points = by_largest(points)
    return np.asarray(points / np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), 1))


def require_directions(points: Floats, name: Callable[[int], Text]) -> None:
    if len(rows := np.flatnonzero(~points.any(axis=1))):
        raise InputError(
            msg(
                "A row of zeros has no direction, so its angles cannot be measured: {names}. "
                "Remove it, or choose another distance or scaling.",
                names=listing([name(int(row)) for row in rows[:4]], len(rows)),
            ),
            rows,
        )


@dataclass(frozen=True, eq=False)
class Scaler:
    offset: Floats
    spread: Floats
    to_unit: bool = False  # each row gets length 1, which is not linear and cannot be undone

    @classmethod
    def fit(cls, scale: str, training: Floats) -> Self:
        """Fit on the training rows alone. A constant column is shifted but not stretched."""
        if scale not in FITTED_SCALES or not len(training):
            return cls(np.zeros(training.shape[1]), np.ones(training.shape[1]), scale == "unit")
        extent, varies = np.ptp(training, axis=0), varying_columns(training)
        if scale == "standard":
            # A power of two changes no digit, and keeps the squares of tiny values from vanishing.
            unit = np.ldexp(1.0, np.frexp(extent)[1])
            deviation = (training / unit).std(axis=0) * unit
            return cls(training.mean(axis=0), np.where(varies & (deviation > 0), deviation, 1.0))
        return cls(training.min(axis=0), np.where(varies, extent, 1.0))

    def apply(self, values: Floats) -> Floats:
        if self.to_unit:
            return unit_rows(values)
        if not self.offset.any() and (self.spread == 1).all():
            return values
        return (values - self.offset) / self.spread

    def undo(self, points: Floats) -> Floats:
        return points * self.spread + self.offset
