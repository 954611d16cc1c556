"""The options of choosing k."""

from dataclasses import dataclass

from knnlab.core.errors import InputError
from knnlab.core.neighbours.parameters import MAX_K, KNNParameters
from knnlab.core.options import option
from knnlab.i18n import msg


@dataclass(frozen=True, kw_only=True)
class ChooseKParameters(KNNParameters):
    method: str = option(
        "kfold",
        msg("Validation"),
        msg("Which points are hidden from the training set to test each k."),
        choices={
            "holdout": msg("Hold-out (80/20)"),
            "kfold": msg("5 folds"),
            "loo": msg("Leave one out"),
        },
        main=True,
    )
    k_min: int = option(1, msg("Smallest k"), msg("The first k to try."), minimum=1, maximum=MAX_K)
    k_max: int = option(49, msg("Largest k"), msg("The last k to try."), minimum=1, maximum=MAX_K)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k_min > self.k_max:
            raise InputError(
                msg(
                    "The smallest k, {low}, is above the largest k, {high}.",
                    low=self.k_min,
                    high=self.k_max,
                )
            )
