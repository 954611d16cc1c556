"""Bringing features to comparable scales."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from knnlab.core.arrays import Bools, Floats
from knnlab.i18n import msg

SCALES = {
    "none": msg("No scaling"),
    "standard": msg("Standard (mean 0, deviation 1)"),
    "minmax": msg("Min-max (0 to 1)"),
}
_ROUNDING = 1e-13


def varying_columns(points: Floats) -> Bools:
    """False where the values agree to 13 digits, like 0.3 and 0.1 + 0.2, and differ by under ½."""
    low, high = points.min(axis=0), points.max(axis=0)
    return np.asarray(high - low > np.minimum(_ROUNDING * np.maximum(high, -low), 0.5))


@dataclass(frozen=True, eq=False)
class Scaler:
    offset: Floats
    spread: Floats

    @classmethod
    def fit(cls, scale: str, training: Floats) -> Self:
        """Fit on the training rows alone. A constant column is shifted but not stretched."""
        if scale == "none" or not len(training):
            return cls(np.zeros(training.shape[1]), np.ones(training.shape[1]))
        extent, varies = np.ptp(training, axis=0), varying_columns(training)
        if scale == "standard":
            # A power of two changes no digit, and keeps the squares of tiny values from vanishing.
            unit = np.ldexp(1.0, np.frexp(extent)[1])
            deviation = (training / unit).std(axis=0) * unit
            return cls(training.mean(axis=0), np.where(varies & (deviation > 0), deviation, 1.0))
        return cls(training.min(axis=0), np.where(varies, extent, 1.0))

    def apply(self, values: Floats) -> Floats:
        if not self.offset.any() and (self.spread == 1).all():
            return values
        return (values - self.offset) / self.spread

    def undo(self, points: Floats) -> Floats:
        return points * self.spread + self.offset
