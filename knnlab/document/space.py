"""From a document's values to the points that an algorithm sees."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import Bools, Floats
from knnlab.core.problem import Role
from knnlab.core.scaling import Scaler
from knnlab.document.model import Document


@dataclass(frozen=True, eq=False)
class Space:
    """Filling in and scaling, both fitted on the training rows alone. One entry a document row."""

    values: Floats  # in the user's units, filled in if the settings say so
    usable: Bools  # no value is missing from `values`
    training: Bools  # usable data rows; for classification, the labelled ones
    scaler: Scaler

    @classmethod
    def of(cls, document: Document) -> Self:
        settings, values = document.settings, document.values
        training = document.roles == Role.DATA
        if settings.task is Task.CLASSIFY:
            training &= document.labels >= 0
        usable = np.ones(len(values), dtype=bool)
        if np.isnan(values).any():
            if settings.missing != "omit":
                values = np.where(
                    np.isnan(values), _typical(values[training], settings.missing), values
                )
            usable &= ~np.isnan(values).any(axis=1)
        training &= usable
        fitted_on = values[:0] if settings.scale == "none" else values[training]
        return cls(values, usable, training, Scaler.fit(settings.scale, fitted_on))


def _typical(values: Floats, rule: str) -> Floats:
    average = np.mean if rule == "mean" else np.median
    present = (column[~np.isnan(column)] for column in values.T)
    return np.array([average(column) if len(column) else np.nan for column in present])
