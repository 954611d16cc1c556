"""Bringing features to comparable scales."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.i18n import msg

SCALES = {
    "none": msg("No scaling"),
    "standard": msg("Standard (mean 0, deviation 1)"),
    "minmax": msg("Min-max (0 to 1)"),
}


@dataclass(frozen=True, eq=False)
class Scaler:
    offset: Floats
    spread: Floats

    @classmethod
    def fit(cls, scale: str, training: Floats) -> Self:
        """Fit on the training rows alone. A constant column is shifted but not stretched."""
        if scale == "none" or not len(training):
            return cls(np.zeros(training.shape[1]), np.ones(training.shape[1]))
        extent = np.ptp(training, axis=0)
        if scale == "standard":
            # A constant's deviation may round above 0, and that of tiny values down to it.
            deviation = training.std(axis=0)
            varies = (extent > 0) & (deviation > 0)
            return cls(training.mean(axis=0), np.where(varies, deviation, 1.0))
        return cls(training.min(axis=0), np.where(extent > 0, extent, 1.0))

    def apply(self, values: Floats) -> Floats:
        if not self.offset.any() and (self.spread == 1).all():
            return values
        return (values - self.offset) / self.spread

    def undo(self, points: Floats) -> Floats:
        return points * self.spread + self.offset
